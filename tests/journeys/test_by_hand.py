import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from guiapp.model.geometry import Rect
from guiapp.model.theory.version_space import version_space
from guiapp.model.worlds.world import TRUE_BOX
from guiapp.session.text.phrases import percent
from tests.journeys.test_learners import table


def gain(y, left):
    return mutual_info_score(y, left) / np.log(2)


def shown_tree(user):
    return user.page.result.analysis.hypothesis


def test_draw_a_box_and_drag_its_edges(user):
    user.click("learner=box")
    best = round(user.page.result.analysis.errors.training * 210)
    user.click("classify.activity=build")
    plane, training = user.page.plane, user.document.data.training
    user.drag(plane, (0.3, 50), (0.7, 150))
    user.drag(plane, (0.7, 100), (0.8, 110), release=False)
    box = Rect(0.3, 0.8, 50, 150)
    assert user.document.classify.box == pytest.approx(box)
    assert f"Your box makes {(box.contains(training.X) != training.y).sum()} training" in user.text()
    assert f"The best box makes {best} training" in user.text()
    user.release(plane, (0.8, 110))
    user.drag(plane, (0.5, 100), (0.4, 110))
    assert user.document.classify.box == pytest.approx((0.2, 0.7, 60, 160))
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.document.classify.box == pytest.approx((0.3, 0.7, 50, 150))
    user.click("tool=brush")
    user.drag(plane, (0.5, 100))
    user.click("take_tool")
    user.drag(plane, (0.9, 10), (0.95, 20))
    assert len(user.document.data.points) > 300 and user.document.classify.box.left == pytest.approx(0.9)


def test_build_drag_finish_and_prune_a_tree(user):
    user.click("classify.activity=build")
    plane, training = user.page.plane, user.document.data.training
    user.drag(plane, (0.3, 100), (0.2, 100), release=False)
    assert f"Gain {gain(training.y, training.X[:, 0] <= 0.2):.3f}" in user.text()
    user.release(plane, (0.2, 100))
    user.click("line=level")
    user.drag(plane, (0.6, 40))
    user.click("line=slanted")
    user.drag(plane, (0.6, 190), (0.9, 120))
    assert shown_tree(user).leaf_count == 4 and shown_tree(user).weights[shown_tree(user).node_at("RR")].all()
    user.drag(plane, (0.2, 100), (0.25, 100))
    assert shown_tree(user).leaf_count == 4 and shown_tree(user).threshold[0] == pytest.approx(0.25)
    user.click("classify.finished")
    finished = shown_tree(user)
    assert finished.leaf_count > 20 and finished.threshold[0] == pytest.approx(0.25)
    user.click("classify.activity=prune")
    user.keys("End")
    assert "YOUR TREE" in user.text() and f"from {finished.leaf_count} leaves" in user.text()
    user.click("classify.activity=build")
    user.click("start_again")
    assert shown_tree(user).leaf_count == 1


def test_a_split_cannot_be_dragged_out_of_its_leaf(user):
    user.click("classify.activity=build")
    user.drag(user.page.plane, (0.3, 100))
    user.drag(user.page.plane, (0.1, 100), (0.8, 100))
    assert 0.28 < shown_tree(user).threshold[shown_tree(user).node_at("L")] < 0.3


def test_turn_a_slanted_split_and_remove_it(user):
    user.click("classify.activity=build")
    user.click("line=slanted")
    user.drag(user.page.plane, (0.4, 80), (0.6, 120))
    pivot, handle = user.page.plane.marks("activity")[-1].places
    user.drag(user.page.plane, handle, (0.7, 60))
    tree = shown_tree(user)
    assert np.array([pivot, (0.7, 60)]) @ tree.weights[0] == pytest.approx([tree.threshold[0]] * 2)
    user.click("unsplit")
    assert shown_tree(user).leaf_count == 1


def test_why_this_split_shows_the_curves_and_the_arithmetic(new_user):
    # Eight + and nine −, of which five − lie below the cut: the textbook case with a gain of 0.349.
    y = [0] * 5 + [1, 1, 0] * 4
    user = new_user(table([(index * 7 % 17, index) for index in range(17)], y))
    user.click("classify.activity=why")
    assert "−8/17·log₂(8/17) − 9/17·log₂(9/17) = 0.998" in user.text()
    assert "0.998 − 5/17·0.000 − 12/17·0.918 = 0.349" in user.text()
    above, beside = user.page.plane.strips
    assert [mark.shape for mark in beside.marks if hasattr(mark, "shape")][-1] == "star"
    assert [mark.shape for mark in above.marks if hasattr(mark, "shape")][-1] == "o"
    diagram = user.page.diagram
    user.drag_pixels(diagram, [diagram.pixel_of(shown_tree(user).right[0])])
    assert "All: 8+ 4−" in user.text()
    user.click("learner=oblique")
    assert len(user.find("angle_plot").series[0].x) > 8


def test_gain_by_angle_has_slants_with_many_points_too(user):
    user.slide("data.examples", 2000)
    user.click("learner=oblique")
    user.click("classify.activity=why")
    (series,) = user.find("angle_plot").series
    assert len(series.x) > 8


def test_the_version_space_shrinks_and_then_shows_what_emptied_it(user):
    user.click("learner=box")
    user.click("classify.activity=versions")
    assert "the version space is empty" in user.text()
    user.keys("Home")
    training, shares = user.document.data.training, []
    while "is empty" not in user.page.activity.message.title.text():
        shares.append(user.page.result.analysis.detail.undecided)
        assert len(user.page.plane.marks("points")[0].marks[0].X) == len(shares) - 1
        user.keys("Right")
    assert shares == sorted(shares, reverse=True) and shares[0] == 1
    culprits = version_space(training.X[: len(shares)], training.y[: len(shares)]).culprits
    for key in ("Ctrl+1", "End"):
        user.keys(key)
        assert np.array_equal(user.page.plane.marks("activity")[-1].places, training.X[culprits])
        assert f"Example {len(shares)} emptied it" in user.text()
    user.click("true_box")
    user.keys("End")
    assert "40 of 40 examples" in user.text() and "undecided" in user.text()


def test_ask_the_world_for_labels(user):
    user.click("learner=box")
    user.click("classify.activity=versions")
    user.click("guessing_game")
    places = [(0.29, 100), (0.81, 100), (0.5, 48), (0.5, 152), (0.31, 52), (0.79, 148)]
    for place in places:
        user.drag(user.page.plane, place)
    data = user.document.data
    assert np.array_equal(data.training.y[1:], TRUE_BOX.contains(np.array(places)))
    assert "You have asked 6 questions" in user.text()
    assert (
        percent(version_space(data.training.X, data.training.y).undecided_share(data.frame))
        in user.page.activity.message.title.text()
    )
