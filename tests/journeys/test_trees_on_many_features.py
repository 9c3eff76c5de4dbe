"""What the window says about trees and forests when there are more than two features."""

import re

import numpy as np

from guiapp.files.exports.hypotheses import graphviz_file
from guiapp.model import AxisTree, Forest
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.points import Points
from guiapp.session.document import Document
from guiapp.session.paths import put


def test_the_card_gives_a_finite_vc_dimension_only_on_the_plane(user):
    stump = put(
        Document(data=Dataset(world_name="disc", examples=40).sampled()), "classify.learner", AxisTree(max_depth=1)
    )
    user.start_from(stump)
    assert "VC dimension" in user.text(user.find("card"))
    user.start_from(put(stump, "data.useless", 3))
    assert "VC dimension" not in user.text(user.find("card"))


def test_the_slider_of_features_to_try_stops_at_the_features_that_there_are(user):
    path = "classify.learner.features"
    user.click("learner=forest")
    assert user.find(path).stops == [1, None]
    user.start_from(put(user.document, "data.useless", 3))
    assert user.find(path).stops == [1, 2, 3, 4, None] and user.find(path).readout.text() == "all"
    user.slide(path, 3)
    forest = user.page.result.analysis.hypothesis
    assert forest.tree(0).tests() == Forest(1, features=3).fit(forest.X, forest.y).tree(0).tests()
    user.start_from(put(user.document, "data.useless", 0))
    assert user.find(path).readout.text() == "all" and user.document.classify.learner.features == 3


def test_yes_goes_left_when_a_tree_asks_about_a_yes_or_no_feature(user):
    X = np.array([[1, 1, 1], [2, 1, 1], [3, 1, 1], [1, 1, 0], [2, 1, 0], [3, 1, 0]], dtype=float)
    points = Points.of(X, np.array([1, 1, 1, 0, 0, 1], dtype=bool), 0)
    data = Dataset(points=points, features=("age", "mass", "sex is female"), yes_no=(2,), validation_share=0.0)
    user.start_from(Document(data=data))
    analysis, drawing = user.page.result.analysis, user.page.diagram.drawing
    tree, across = analysis.hypothesis, drawing.layout.centres[drawing.index, 0]
    assert analysis.wording.test(0) == "sex is female"
    female, young, old = (across[leaf] for leaf in tree.leaf_of(X[[0, 3, 5]]))
    assert female < young < old
    assert re.search(r'n0 -> (n\d) \[label=" yes"\].*\1 \[label="say \+', graphviz_file(analysis).decode(), re.DOTALL)
    user.click("classify.activity=why")
    assert "Yes: 3+ 0−" in user.text()
    user.click("classify.activity=grow")
    user.click("first")
    user.click("forward")
    assert "Yes (3 + and 0 −) stops" in user.text()
