"""What the window says about trees and forests when there are more than two features."""

from guiapp.model import AxisTree
from guiapp.session.data.dataset import Dataset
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
    assert user.page.result.analysis.hypothesis.random.tries == 3
    user.start_from(put(user.document, "data.useless", 0))
    assert user.find(path).readout.text() == "all" and user.document.classify.learner.features == 3
