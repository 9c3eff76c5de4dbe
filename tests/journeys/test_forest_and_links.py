import numpy as np
import pytest

from guiapp.model.learners.trees import Forest, cost_complexity, prune
from guiapp.session.text.phrases import number, percent


def figure(user, name):
    return user.find(f"figure={name}").value.text()


def test_step_through_a_forest(user):
    user.click("learner=forest")
    data, activity = user.document.data, user.page.activity
    forest = Forest().fit(data.training.X, data.training.y)
    assert percent(forest.out_of_bag_error) in activity.message.title.text()
    curves = {series.key.text: series.y for series in activity.errors.series}
    assert curves["out of bag"][-1] == forest.out_of_bag_error
    assert figure(user, "true") == percent(curves["true"][-1]) == percent(data.world.true_error(forest))

    user.click("first")
    assert "100 trees to grow" in user.text() and user.page.diagram.scene is None
    for count in (1, 2, 3):
        user.click("forward")
        left_out = data.training.X[forest.times_drawn(count - 1) == 0]
        assert f"left out {len(left_out)}." in user.text()
        assert np.array_equal(user.page.plane.marks("activity")[0].places, left_out)
        assert user.page.diagram.scene.tree.tests() == forest.tree(count - 1).tests()
        assert figure(user, "validation") == percent(forest.first(count).error(data.validation.X, data.validation.y))

    user.drag(activity.errors, (9, 0.2))
    assert figure(user, "size") == "9"
    user.click("last")
    assert user.document.classify.run_step is None and figure(user, "size") == "100"


@pytest.mark.parametrize("key", ["tree", "oblique"])
def test_step_through_the_weakest_links_and_drag_alpha(user, key):
    user.click(f"learner={key}")
    user.click("classify.activity=links")
    data, activity = user.document.data, user.page.activity
    full, m = user.document.classify.learner.fit(data.training.X, data.training.y), len(data.training)
    path = cost_complexity(full)
    for step in range(1, len(path.alphas)):
        user.click("forward")
        link = max(path.links(step), key=lambda link: link.leaves)
        arithmetic = f"({link.leaf_mistakes}/{m} − {link.subtree_mistakes}/{m}) / ({link.leaves} − 1)"
        assert f"{arithmetic} = {number(path.alphas[step])}" in user.text()
        assert figure(user, "size") == str(path.trees[step].leaf_count)

    user.drag(activity.by_alpha, (path.alphas[2], 0.2))
    assert figure(user, "size") == str(path.trees[2].leaf_count)
    user.drag(activity.by_alpha, (activity.by_alpha.curve.best, 0.2))
    assert "optimistic" in user.text()

    rival = prune(full, data.validation.X, data.validation.y).tree
    assert f"Reduced-error pruning: {rival.leaf_count} leaves" in user.text()
    user.click("rival_cuts")
    assert len(user.page.plane.marks("activity")[-1].lines) == rival.leaf_count - 1


def test_alpha_is_a_setting_and_a_size_axis(user):
    user.unfold()
    user.click("classify.learner.size_by=alpha")
    user.slide("classify.learner.alpha", 0.01)
    data = user.document.data
    full = user.document.classify.learner.but(alpha=0).fit(data.training.X, data.training.y)
    assert figure(user, "size") == str(cost_complexity(full).tree_for(0.01).leaf_count)
    assert user.page.plots.by_size.x_name == "α"
