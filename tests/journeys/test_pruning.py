import pytest

from guiapp.model.learners.trees import prune
from guiapp.session.text.phrases import percent


def expected(user, **options):
    data = user.document.data
    tree = user.document.classify.learner.fit(data.training.X, data.training.y)
    return prune(tree, data.validation.X, data.validation.y, **options)


def leaves(user):
    return int(user.find("figure=size").value.text())


@pytest.mark.parametrize("key", ["tree", "oblique"])
def test_step_through_pruning_forward_and_back(user, key):
    user.click(f"learner={key}")
    user.click("classify.activity=prune")
    pruning, validation = expected(user), user.document.data.validation
    for number, step in enumerate(pruning.steps[:12], 1):
        user.click("forward")
        assert f"Step {number} of {len(pruning.steps)}: {'prune' if step.pruned else 'keep'}" in user.text()
        if step.reached:
            assert f"subtree gets {step.subtree_mistakes} wrong" in user.text()
            assert f"leaf gets {step.leaf_mistakes} wrong" in user.text()
        assert user.page.diagram.scene.spotlight == step.node
        assert len(user.page.plane.marks("activity")[-1].places) == step.reached
        assert leaves(user) == pruning.tree_after(number).leaf_count
        assert len(user.page.plots.second.series[0].x) == number + 1
    user.click("back")
    assert "Step 11 of" in user.text()
    user.click("last")
    assert leaves(user) == pruning.tree.leaf_count < pruning.full.leaf_count
    assert user.find("figure=validation").value.text() == percent(pruning.tree.error(validation.X, validation.y))
    assert "optimistic" in user.text()
    user.click("first")
    assert leaves(user) == pruning.full.leaf_count


def test_keys_scrubber_and_play(user, qtbot):
    user.slide("classify.learner.max_depth", 2)
    user.click("classify.activity=prune")
    last, steps = len(expected(user).steps), []
    for key in ("Right", "Right", "Left", "End", "PgUp", "Home"):
        user.keys(key)
        steps.append(user.document.classify.prune_step)
    assert steps == [1, 2, 1, last, last - 1, 0]
    stepper = user.find("classify.prune_step")
    user.drag_pixels(stepper.track, [stepper.track.rect().topRight().toPointF()])
    assert user.document.classify.prune_step == last
    user.keys("Left", "Left", "P")
    assert stepper.playing
    qtbot.waitUntil(lambda: not stepper.playing)
    assert user.document.classify.prune_step == last


def test_the_arrows_step_even_after_a_slider_was_clicked(user):
    user.find("classify.learner.max_depth").track.setFocus()
    user.click("classify.activity=prune")
    user.keys("Right")
    assert (user.document.classify.prune_step, user.document.classify.learner.max_depth) == (1, 12)


def test_without_validation_points_it_says_why_and_offers_some(user):
    user.slide("data.validation_share", 0.0)
    user.click("classify.activity=prune")
    assert "Pruning needs validation points" in user.text() and not user.sees("forward")
    user.click("hold_out")
    user.click("forward")
    assert "Step 1 of" in user.text()


def test_editing_the_data_restarts_and_undo_comes_back(user):
    user.click("classify.activity=prune")
    user.keys("Right", "Right", "Right")
    user.drag(user.page.plane, (0.1, 20))
    assert "to judge" in user.text() and leaves(user) == expected(user).full.leaf_count
    user.keys("Ctrl+Z")
    assert "Step 3 of" in user.text()


def test_ask_me_first_hides_the_verdict_and_keeps_score(user):
    user.click("classify.activity=prune")
    user.click("classify.ask_first")
    pruning = expected(user)
    user.click("forward")
    assert "prune or keep?" in user.text() and leaves(user) == pruning.full.leaf_count
    user.click("answer=prune" if pruning.steps[0].pruned else "answer=keep")
    assert "You were right: score 1 of 1" in user.text()
    user.keys("Right", "N" if pruning.steps[1].pruned else "Y")
    assert "You were wrong: score 1 of 2" in user.text() and ", so " in user.text()


def test_the_ties_switch(user):
    user.click("classify.activity=prune")
    user.click("classify.ties_prune")
    user.keys("End")
    assert leaves(user) == expected(user, ties_prune=False).tree.leaf_count > expected(user).tree.leaf_count


def test_click_a_node_to_prune_and_restore_it(user):
    user.click("classify.activity=prune")
    full, diagram = expected(user).full, user.page.diagram
    node = next(node for node in full.inner_nodes[1:])
    user.drag_pixels(diagram, [diagram.pixel_of(node)])
    assert leaves(user) == full.collapsed([node]).leaf_count and "Pruned by hand" in user.text()
    user.drag_pixels(diagram, [diagram.pixel_of(node)])
    assert leaves(user) == full.leaf_count


def test_step_through_growth(user):
    user.slide("classify.learner.max_depth", 1)
    user.click("classify.activity=grow")
    assert leaves(user) == 1
    user.keys("Right")
    assert leaves(user) == 2 and "it is at the maximum depth" in user.text()
    assert user.page.plots.second.curve.training[1] == user.page.result.analysis.errors.training
