"""Every learner. To add one, write its module and list its class here."""

from typing import TYPE_CHECKING, Union

from guiapp.model.bayes import NaiveBayes
from guiapp.model.box import Box
from guiapp.model.learner import Learner
from guiapp.model.neighbours import NearestNeighbours
from guiapp.model.polynomial import Polynomial
from guiapp.model.trees import AxisTree, ObliqueTree

_IN_ORDER: tuple[type[Learner], ...] = (
    Box,
    Polynomial,
    AxisTree,
    ObliqueTree,
    NearestNeighbours,
    NaiveBayes,
)

LEARNERS: dict[str, type[Learner]] = {learner.key(): learner for learner in _IN_ORDER}

if TYPE_CHECKING:
    AnyLearner = Learner
else:
    # A tagged union, from which msgspec picks the class that a saved learner names.
    AnyLearner = Union[_IN_ORDER]  # noqa: UP007
