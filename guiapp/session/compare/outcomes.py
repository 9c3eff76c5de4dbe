"""What each learner on the Compare page makes of the points. The window, reports and lessons all ask here."""

from dataclasses import dataclass
from typing import NamedTuple, cast

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.evaluation.curves import error_curve
from guiapp.model.evaluation.errors import CrossValidation, Interval, confusion, cross_validation, wilson_interval
from guiapp.model.evaluation.judging import Judgement
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import Tree, prune
from guiapp.model.worlds.world import World
from guiapp.session.cache import cached
from guiapp.session.classify.choosing import is_open, judged
from guiapp.session.classify.fitting import Errors, fitted
from guiapp.session.compare.state import CELLS, MOST, Entry
from guiapp.session.data.points import Examples, Points
from guiapp.session.document import Document
from guiapp.session.shading import Shading, shade


class Trained(NamedTuple):
    hypothesis: Hypothesis
    tuned: bool
    """The validation points pruned it or chose its size."""
    chosen: float | None = None
    """That size."""


def train(entry: Entry, training: Examples, validation: Examples, *, remember: bool = False) -> Trained:
    """Fit, with the entry's pruning or choice of size. Without validation points there is neither."""
    learner, tuning = entry.learner, entry.tuning if len(training) and len(validation) else "none"
    best = error_curve(learner, training.X, training.y, validation.X, validation.y).best if tuning == "size" else None
    learner = learner.with_size(best) if tuning == "size" else learner
    hypothesis = fitted(learner, training) if remember else learner.learn(training.X, training.y)
    if tuning == "prune":
        hypothesis = prune(cast(Tree, hypothesis), validation.X, validation.y).tree
    return Trained(hypothesis, tuning != "none", best)


class Trial(NamedTuple):
    """All that one panel's outcome depends on."""

    entry: Entry
    training: Examples
    validation: Examples
    world: World | None
    test: tuple[Points, Points] | None = None
    """The test points and all the others, once the test set is open."""


@dataclass(frozen=True, eq=False)
class Outcome:
    trial: Trial
    title: str
    hypothesis: Hypothesis
    errors: Errors
    interval: Interval | None
    """Wilson's 95 % interval around the validation error."""
    optimistic: bool
    cells: dict[str, dict[str, Floats]]
    """For "training" and "validation", the (n, 2) points in each cell of the confusion matrix."""
    test: Judgement | None = None


def trial(document: Document, index: int) -> Trial:
    data = document.data
    test = (data.test, data.points) if is_open(document, "compare") and len(data.training) else None
    return Trial(document.compare.entries[index], data.training, data.validation, document.known_world, test)


@cached(MOST + 2)
def assess(trial: Trial) -> Outcome:
    entry, training, validation, world, test = trial
    hypothesis, tuned, chosen = train(entry, training, validation, remember=True)
    cells, errors = {}, []
    for role, examples in (("training", training), ("validation", validation)):
        matrix = confusion(hypothesis, examples.X, examples.y)
        cells[role] = {name: matrix[cell] for name, cell in CELLS.items()}
        mistakes = len(matrix[True, False]) + len(matrix[False, True])
        errors.append(mistakes / len(examples) if len(examples) else None)
    interval = wilson_interval(mistakes, len(validation)) if len(validation) else None
    true = world.true_error(hypothesis) if world else None
    title = (entry if tuned else entry.but(tuning="none")).title(chosen)
    judgement = judged(hypothesis, *test) if test else None
    return Outcome(trial, title, hypothesis, Errors(errors[0], errors[1], true), interval, tuned, cells, judgement)


def outcomes(document: Document) -> list[Outcome]:
    """One for each panel, in order."""
    return [assess(trial(document, index)) for index in range(len(document.compare.entries))]


def pictured(trial: Trial, view: Rect) -> tuple[Outcome, Shading]:
    outcome = assess(trial)
    return outcome, shade(outcome.hypothesis, view)


def counted_role(document: Document) -> str:
    """The points that the matrices count: the user's choice, unless there are no validation points."""
    return document.compare.counted if len(document.data.validation) else "training"


class Folding(NamedTuple):
    """All that one panel's cross-validation depends on. Every panel gets the same folds."""

    entry: Entry
    points: Points
    share: float
    """Of the points outside a fold, the share that is held out to prune or choose with."""
    folds: int
    seed: int
    stratified: bool


def folding(document: Document, index: int) -> Folding:
    data, entry = document.data, document.compare.entries[index]
    share = 0.0 if entry.tuning == "none" else len(data.validation) / max(len(data.points), 1)
    return Folding(entry, data.points, share, document.compare.folds, data.shuffles, data.stratified)


def cross_validate(question: Folding) -> CrossValidation | None:
    """Over all but the test points. None if there are fewer of them than folds."""
    entry, points, share, folds, seed, stratified = question

    def fit(X: Floats, y: Bools) -> Hypothesis:
        return train(entry, *Points.dealt(X, y, seed, stratified=stratified).split(share)).hypothesis

    return cross_validation(entry.learner, points.X, points.y, folds, seed, fit) if len(points) >= folds else None
