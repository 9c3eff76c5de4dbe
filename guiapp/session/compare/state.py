"""What the user has chosen on the Compare page."""

from typing import Annotated, Any, NamedTuple, Self

from guiapp.model import (
    AxisTree,
    Boosting,
    Box,
    Forest,
    NaiveBayes,
    NearestNeighbours,
    Network,
    ObliqueTree,
    Polynomial,
    SupportVectors,
)
from guiapp.model.core.learner import Learner
from guiapp.model.core.registry import AnyLearner
from guiapp.model.settings import Setting, settings_of
from guiapp.session.paths import State
from guiapp.session.text.phrases import percent
from guiapp.session.text.sizes import size_text

FEWEST, MOST = 2, 6
LETTERS = "ABCDEF"

TUNING = Setting(
    "Use of validation",
    "Let the validation points shape this hypothesis. Its validation error is then optimistic.",
    choices=(
        ("none", "Fit with these settings"),
        ("prune", "Prune by validation"),
        ("size", "Best size by validation"),
    ),
)


def tunings_for(learner: Learner) -> tuple[str, ...]:
    offered = {"none": True, "prune": learner.prunable, "size": learner.size_setting}
    return tuple(tuning for tuning, applies in offered.items() if applies)


def _setting_text(setting: Setting, value: Any) -> str:
    """Word one setting for a panel's title, such as "minimum leaf 10" or "C = 3"."""
    if choice := dict(setting.choices).get(value):
        return choice
    if setting.percent:
        text = percent(value, 0)
    elif isinstance(value, float):
        text = f"{value:g}"
    else:
        text = str(value)
    return f"{setting.label} = {text}" if len(setting.label) == 1 else f"{setting.label.lower()} {text}"


class Entry(State, frozen=True):
    """Each panel has a learner, and what it may do with the validation points."""

    learner: AnyLearner
    tuning: Annotated[str, TUNING] = "none"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tuning not in tunings_for(self.learner):
            raise ValueError(f"the {self.learner.key()} learner has no tuning {self.tuning!r}")

    def changing(self, field: str, value: Any) -> Self:
        if field == "learner" and self.tuning not in tunings_for(value):
            return self.but(learner=value, tuning="none")
        return self.but(**{field: value})

    def title(self, chosen: float | None = None) -> str:
        """Name the learner and whatever sets it apart. `chosen` is the size that validation chose."""
        learner, usual = self.learner, self.learner.with_defaults()
        parts = []
        for name, setting in settings_of(learner.__class__).items():
            value = getattr(learner, name)
            if name == learner.size_setting:
                if self.tuning == "size":
                    best = f"best {learner.size_name}"
                    parts.append(best if chosen is None else f"{best} ({chosen:g})")
                elif value is not None:
                    parts.append(size_text(learner, value))
            elif value != getattr(usual, name) and name not in ("size_by", *learner.unused_settings):
                parts.append(_setting_text(setting, value))
        if self.tuning == "prune":
            parts.append("pruned")
        if learner.prunable and not parts:
            parts.append("unpruned")
        return ", ".join([learner.title, *parts])


class Preset(NamedTuple):
    title: str
    tip: str
    entries: tuple[Entry, ...]


PRESETS = {
    "depths": Preset(
        "Depths",
        "A stump, a tree of depth 2 and a tree of depth 12.",
        tuple(Entry(AxisTree(max_depth=depth)) for depth in (1, 2, 12)),
    ),
    "degrees": Preset(
        "Degrees",
        "Polynomials of degree 1, 3 and 9.",
        tuple(Entry(Polynomial(degree)) for degree in (1, 3, 9)),
    ),
    "pruning": Preset(
        "Pruning",
        "One tree unpruned, stopped early and pruned.",
        (Entry(AxisTree()), Entry(AxisTree(min_leaf=10)), Entry(AxisTree(), "prune")),
    ),
    "oblique": Preset(
        "Oblique",
        "An axis-parallel and an oblique tree of the same depth.",
        (Entry(AxisTree(max_depth=4)), Entry(ObliqueTree(max_depth=4))),
    ),
    "ensembles": Preset(
        "One tree, bagged, boosted",
        "An unpruned tree, the vote of 100 such trees, and 100 boosted stumps.",
        (Entry(AxisTree()), Entry(Forest()), Entry(Boosting())),
    ),
    "cures": Preset(
        "Four cures",
        "Against overfitting: a penalty, an ensemble, a margin and stopping early.",
        (Entry(Polynomial(12, ridge=10.0)), Entry(Forest()), Entry(SupportVectors()), Entry(Network(), "size")),
    ),
    "all": Preset(
        "Six kinds of learner",
        "A box, a polynomial, two trees, neighbours and naive Bayes.",
        tuple(map(Entry, (Box(), Polynomial(), AxisTree(4), ObliqueTree(4), NearestNeighbours(), NaiveBayes()))),
    ),
}
OWN = "own"

PRESET = Setting(
    "Set of learners",
    "Replace the panels with a ready-made set.",
    choices=(*((name, preset.title) for name, preset in PRESETS.items()), (OWN, "Your own")),
)
FOLDS = Setting("Cross-validation folds", "The points are cut into this many parts, and each is tested in turn.", 2, 20)
COUNTED = Setting(
    "Matrices count",
    "The points that the confusion matrices count.",
    choices=(("training", "Training"), ("validation", "Validation")),
)
CELLS = {
    "true_positive": (True, True),
    "false_negative": (True, False),
    "false_positive": (False, True),
    "true_negative": (False, False),
}
"""Each cell of a confusion matrix has a label and an answer of the hypothesis. They are listed row by row."""
LIT = Setting(
    "Lit points",
    "The cell of the confusion matrices whose points are lit.",
    choices=(("none", "None"), *((cell, f"{cell.replace('_', ' ').capitalize()}s") for cell in CELLS)),
)
CURVES = Setting(
    "Curves",
    "Lay the learners' curves over each other, on the points that the matrices count.",
    choices=(("none", "No curves"), ("roc", "ROC curves"), ("precision_recall", "Precision–recall curves")),
)
RESAMPLES = Setting("Resamples", "How many boundaries Resample lays over each other.", 2, 100, log=True)


class CompareState(State, frozen=True):
    preset: Annotated[str, PRESET] = "pruning"
    entries: tuple[Entry, ...] = PRESETS["pruning"].entries
    selected: Annotated[int, Setting("Panel", "The panel whose settings are on show.", 0, MOST - 1)] = 0
    folds: Annotated[int, FOLDS] = 5
    counted: Annotated[str, COUNTED] = "validation"
    lit: Annotated[str, LIT] = "none"
    curves: Annotated[str, CURVES] = "none"
    test_open: bool = False
    """The user has opened the test set on this page. Undo does not seal it again."""
    resample: bool = False
    resamples: Annotated[int, RESAMPLES] = 20
    resample_seed: Annotated[int, Setting("Seed", "The seed of the resamples.", 0, 99, open_ended=True)] = 0
    by_useless: bool = False
    """In a world, the errors are plotted against the number of useless features."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not FEWEST <= len(self.entries) <= MOST:
            raise ValueError(f"a comparison has {FEWEST} to {MOST} learners, not {len(self.entries)}")
        if self.selected >= len(self.entries):
            raise ValueError(f"there is no panel {self.selected}; they go from 0 to {len(self.entries) - 1}")

    def changing(self, field: str, value: Any) -> Self:
        if field == "preset" and value in PRESETS:
            return self.changing("entries", PRESETS[value].entries)
        if field == "entries":
            entries = tuple(value)
            preset = next((name for name, known in PRESETS.items() if known.entries == entries), OWN)
            return self.but(entries=entries, preset=preset, selected=min(self.selected, max(len(entries) - 1, 0)))
        return self.but(**{field: value})

    def adding(self) -> Self:
        """Add a copy of the selected panel at the end, and select it."""
        return self.changing("entries", (*self.entries, self.entries[self.selected])).but(selected=len(self.entries))

    def without(self, index: int) -> Self:
        kept = self.but(selected=self.selected - 1) if index < self.selected else self
        return kept.changing("entries", self.entries[:index] + self.entries[index + 1 :])
