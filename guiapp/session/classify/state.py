"""This module holds what the user has chosen and built on the Classify page."""

import math
from typing import Annotated, Any, NamedTuple, Self

from msgspec import field

from guiapp.model.core.learner import Learner
from guiapp.model.core.registry import AnyLearner, learner_kind
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import AxisTree
from guiapp.model.settings import Setting
from guiapp.session.choosing.state import ChoosingState
from guiapp.session.classify.activities import ACTIVITIES
from guiapp.session.paths import State
from guiapp.session.threshold.state import MeasuresState

ACTIVITY = Setting(
    "Activity",
    "What to do with this learner.",
    choices=tuple({each.value: each.title for each in ACTIVITIES.values()}.items()),
)
SECOND_PLOT = Setting(
    "Second plot",
    "What the second plot shows the errors against.",
    choices=(("examples", "Error by examples"), ("steps", "Error by step"), ("edits", "Error by edit")),
)
THRESHOLD = Setting(
    "Threshold", "The model says + where its score is above this.", 0, 1, 0.01, unbounded=True, none="usual"
)
STEP = Setting("Step", "How many steps have been taken.", 0, 1, open_ended=True)


class Test(NamedTuple):
    """The user placed the test `across·x + up·y ≤ threshold` at the node with this path of L and R."""

    path: str
    across: float
    up: float
    threshold: float


class Answer(NamedTuple):
    step: int
    prune: bool


def activities_for(learner: Learner, many_features: bool = True) -> dict[str, str]:
    """Return the names of a learner's activities, by the values that a session saves."""
    evaluating = ("choose", "threshold") if learner.size_setting else ("threshold",)
    exploring = ("features",) if many_features and learner.many_features else ()
    return {ACTIVITIES[name].value: name for name in (*learner.activities, *exploring, *evaluating)}


def is_one_run(learner: Learner) -> bool:
    """Tell whether the learner's size is a number of steps, so that its curve by size ends at its own size."""
    return ACTIVITIES[learner.activities[0]].one_run


class ClassifyState(State, frozen=True):
    learner: AnyLearner = field(default_factory=lambda: AxisTree(max_depth=12))
    shelved: tuple[AnyLearner, ...] = ()
    """These are the other learners, as the user left them."""
    test_open: bool = False
    """The user has opened the test set on this page. Undo does not seal it again."""
    choosing: ChoosingState = field(default_factory=ChoosingState)
    threshold: Annotated[float | None, THRESHOLD] = None
    """This is in the units of the learner's score, so it does not pass to another learner. None is the usual one."""
    measures: MeasuresState = field(default_factory=MeasuresState)
    activity: Annotated[str, ACTIVITY] = "fit"
    second_plot: Annotated[str, SECOND_PLOT] = "examples"
    confidence: bool = False
    """The plane is shaded by the hypothesis's score, if it has one."""
    true_probability: bool = False
    """The plane is shaded by the world's P(+ | x) instead, unless the truth is hidden."""
    node: str = ""
    """This is the path of the chosen node."""
    slice_row: tuple[float, ...] = ()
    """With many features, the plane shows the slice through these values. Without them, it shows the average."""

    by_hand: bool = False
    """The tree that is grown, explained or pruned is the user's own."""
    tests: tuple[Test, ...] = ()
    finished: bool = False
    """The learner grows whatever the user has not."""
    box: Rect | None = None

    grow_step: Annotated[int, STEP] = 0
    examples_seen: Annotated[int | None, Setting("Examples seen", "", 0, 1, open_ended=True, none="all")] = None
    run_step: Annotated[int | None, Setting("Step", "", 0, 1, open_ended=True, none="all")] = None
    """A learner that works in steps has this many of its trees, rounds or epochs on show."""

    link_step: Annotated[int, STEP] = 0
    prune_step: Annotated[int, STEP] = 0
    ties_prune: bool = True
    ask_first: bool = False
    answers: tuple[Answer, ...] = ()
    toggled: tuple[str, ...] = ()
    """The user has pruned or restored the nodes at these paths since the last step."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.activity not in activities_for(self.learner):
            raise ValueError(f"the {self.learner.key()} learner has no activity {self.activity!r}")
        if not all(map(math.isfinite, self.slice_row)):
            raise ValueError("a slice needs a finite value for each feature")
        if any(test.path.strip("LR") or not (test.across or test.up) for test in self.tests):
            raise ValueError("a hand-built test needs a path of L and R, and a weight that is not zero")

    @property
    def activity_name(self) -> str:
        return activities_for(self.learner)[self.activity]

    @property
    def keeps_to_plane(self) -> bool:
        """Tell whether the model sees only the plane's two features. A tree that is built by hand does."""
        return self.by_hand or not self.learner.many_features

    def changing(self, field: str, value: Any) -> Self:
        if field == "learner":
            return self._with_learner(value)
        changed = self.but(**{field: value})
        if field == "activity":
            by_hand = value == "build" or (
                self.by_hand and value not in ("fit", "features", "choose", "threshold") and bool(self.tests)
            )
            stepping = ACTIVITIES[changed.activity_name].has_steps
            plot = "steps" if stepping else "examples" if self.second_plot == "steps" else self.second_plot
            run_step = None if value in ("choose", "threshold") else self.run_step
            return changed.but(second_plot=plot, run_step=run_step).changing("by_hand", by_hand)
        if field == "prune_step":
            return changed.but(toggled=())
        if field in ("by_hand", "tests", "finished", "ties_prune") and changed != self:
            return changed.restarted()
        return changed

    def _with_learner(self, learner: Learner) -> Self:
        if learner.key() == self.learner.key() and self.activity in activities_for(learner):
            resized = (learner.size_setting, learner.size) != (self.learner.size_setting, self.learner.size)
            return self.but(learner=learner, run_step=None if resized else self.run_step).restarted()
        shelved = tuple(old for old in (self.learner, *self.shelved) if old.key() != learner.key())
        state = self if self.activity in activities_for(learner) else self.changing("activity", "fit")
        return state.but(learner=learner, shelved=shelved, node="", run_step=None, threshold=None).restarted()

    def learner_called(self, key: str) -> Learner:
        """Return that learner with the settings that the user last gave it."""
        return next((old for old in (self.learner, *self.shelved) if old.key() == key), None) or learner_kind(key)()

    def restarted(self) -> Self:
        """Put the pruning back at its start, because the tree or the points that judge it have changed."""
        return self.but(prune_step=0, answers=(), toggled=())

    def with_test(self, test: Test) -> Self:
        return self.changing("tests", (*(old for old in self.tests if old.path != test.path), test))

    def without_subtree(self, path: str) -> Self:
        return self.changing("tests", tuple(old for old in self.tests if not old.path.startswith(path)))

    def toggling(self, path: str) -> Self:
        others = tuple(old for old in self.toggled if old != path)
        return self.but(toggled=others if path in self.toggled else (*others, path))

    def answering(self, step: int, prune: bool) -> Self:
        return self.but(answers=(*(old for old in self.answers if old.step != step), Answer(step, prune)))
