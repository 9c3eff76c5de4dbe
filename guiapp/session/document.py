"""This module holds all of the user's work, as one frozen value."""

from functools import cache
from typing import Annotated, Any, NamedTuple, Self

from msgspec import field
from msgspec.structs import force_setattr

from guiapp.model.core.learner import Learner
from guiapp.model.settings import declared
from guiapp.model.worlds.world import World
from guiapp.session.bias_variance.state import BiasVarianceState
from guiapp.session.bounds.state import BoundsState
from guiapp.session.capacity.state import CapacityState
from guiapp.session.classify.state import ClassifyState
from guiapp.session.compare.state import CompareState
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.usage import SizeChoice, Usage
from guiapp.session.paths import State
from guiapp.session.regression.state import RegressionState


class PageSpec(NamedTuple):
    """A PageSpec makes a field of the Document a page.

    Its view is in `ui/pages/<field>/page.py`, and the facts that lessons may use are in `session/<field>/facts.py`.
    """

    title: str
    points: str = ""
    """This field holds the points on show, if there are any."""
    learner: str = "classify.learner"
    """This is the path of the learner that a card on the page describes."""


class Document(State, frozen=True):
    page: str = "classify"
    data: Dataset = field(default_factory=Dataset)
    truth_hidden: bool = False
    classify: Annotated[ClassifyState, PageSpec("Classify", "data")] = field(default_factory=ClassifyState)
    compare: Annotated[CompareState, PageSpec("Compare", "data")] = field(default_factory=CompareState)
    regression: Annotated[RegressionState, PageSpec("Regression", "regression", "regression")] = field(
        default_factory=RegressionState
    )
    bias_variance: Annotated[BiasVarianceState, PageSpec("Bias and variance")] = field(
        default_factory=BiasVarianceState
    )
    bounds: Annotated[BoundsState, PageSpec("Bounds")] = field(default_factory=BoundsState)
    capacity: Annotated[CapacityState, PageSpec("Capacity", learner="capacity.learner")] = field(
        default_factory=CapacityState
    )
    size_choices: tuple[SizeChoice, ...] = ()
    """These say how a report should describe the sizes that were taken from the folds."""
    usage: Usage = field(default_factory=Usage)
    """This says what each row has been used for. `History` writes it at each edit, and Undo leaves it as it is."""

    def __post_init__(self) -> None:
        if self.page not in PAGES:
            raise ValueError(f"page must be one of {', '.join(PAGES)}, not {self.page!r}")
        self._suit_learners_to_data()

    def _suit_learners_to_data(self) -> None:
        """Set the defaults that follow the number of features, so that controls and reports show what a fit uses."""
        features = len(self.data.features)
        if (learner := self.classify.learner.for_features(features)) is not self.classify.learner:
            force_setattr(self, "classify", self.classify.but(learner=learner))
        if any(entry.learner.for_features(features) is not entry.learner for entry in self.compare.entries):
            entries = tuple(entry.but(learner=entry.learner.for_features(features)) for entry in self.compare.entries)
            force_setattr(self, "compare", self.compare.but(entries=entries))

    @property
    def spec(self) -> PageSpec:
        """Describe the page on show."""
        return PAGES[self.page]

    @property
    def data_on_show(self) -> Dataset | RegressionState:
        return self.data_of(self.page)

    def data_of(self, page: str) -> Dataset | RegressionState:
        """Return the shared data, unless this page has points of its own."""
        return getattr(self, PAGES[page].points or "data")

    @property
    def known_world(self) -> World | None:
        """Return the world, unless its truth is hidden. Every true error and true boundary comes through here."""
        return None if self.truth_hidden else self.data.world

    @property
    def on_plane(self) -> Self:
        """Return the document whose data has only the plane's two features. Views draw its points and its truth."""
        return self.but(data=self.data.on_plane) if self.data.has_many_features else self

    def features_offered(self, path: str) -> int:
        """Return how many features the page offers to the learner at this path."""
        if path.startswith(("classify.", "compare.")):
            return len(self.data.features)
        if path.startswith("bias_variance.classifier."):
            return 2 + self.bias_variance.classifier.useless
        return 2

    def seen_by(self, learner: Learner) -> Self:
        """Return the document whose data is what this learner gets: every feature, or only the plane's two."""
        return self if learner.many_features else self.on_plane

    @property
    def seen_by_classify(self) -> Self:
        """Return the document whose data is what the model of Classify gets."""
        return self.on_plane if self.classify.keeps_to_plane else self

    def is_same_work(self, other: "Document") -> bool:
        """Tell whether the two differ at most in what the user is looking at, or has seen before."""
        if len(self.compare.entries) != len(other.compare.entries):
            return False
        compare = self.compare.but(selected=other.compare.selected, lit=other.compare.lit)
        return self.but(page=other.page, compare=compare, usage=other.usage) == other

    def changing(self, field: str, value: Any) -> Self:
        if field != "data":
            return self.but(**{field: value})
        state, old = self.classify, self.data
        only_view = value.axes != old.axes and value.points is old.points and value.test is old.test
        if only_view and not state.keeps_to_plane:
            return self.but(data=value, classify=state.but(tests=(), box=None))
        classify = state.restarted()
        if value.features != old.features:
            classify = classify.but(slice_row=())
        if (value.frame, value.axis_names) != (old.frame, old.axis_names):
            # What was built by hand is in the old plane's units.
            classify = classify.but(tests=(), box=None, node="", by_hand=classify.activity == "build")
        if value.test_share and value.test != self.data.test:  # the new test rows may have chosen where to stop
            classify = classify.but(link_step=0)
        return self.but(data=value, classify=classify)

    def resealed(self) -> Self:
        """Seal every test set, for an export that shows other models than the one that was judged."""
        pages = {"classify": self.classify, "compare": self.compare, "regression": self.regression}
        return self.but(**{page: state.but(test_open=False) for page, state in pages.items()})


PAGES: dict[str, PageSpec] = declared(Document, PageSpec)
"""These are in the order of their tabs."""


@cache
def first_scene() -> Document:
    """Return a noisy world and a deep tree, whose training error falls with depth while the other two turn up."""
    return Document(data=Dataset(world_name="disc", examples=300, noise=0.15, seed=9).sampled())
