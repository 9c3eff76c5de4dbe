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
