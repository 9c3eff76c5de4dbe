"""What each learner on the Compare page makes of the points. The window, reports and lessons all ask here."""

from dataclasses import dataclass
from typing import NamedTuple, cast

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Axes, Hypothesis
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.evaluation.curves import Errors
from guiapp.model.evaluation.folds import CrossValidation, FoldResults, hold_out_each_fold
from guiapp.model.evaluation.intervals import Interval
from guiapp.model.evaluation.judging import Judgement
from guiapp.model.evaluation.metrics import ERROR, Metric
from guiapp.model.evaluation.results import Results
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import Tree, prune
from guiapp.session.cache import Cache, cached
from guiapp.session.choosing.curves import by_size
from guiapp.session.choosing.evaluation import Evaluation, Measurement, fitted, measure
from guiapp.session.choosing.procedure import evaluation_of, metric_of
from guiapp.session.classify.judging import judged
from guiapp.session.compare.state import CELLS, MOST, Entry
from guiapp.session.data.points import Examples, Points
from guiapp.session.document import Document
from guiapp.session.fairness.looks import is_open
from guiapp.session.many_features.average import shade_plane
from guiapp.session.shading import Shading


class Trained(NamedTuple):
    hypothesis: Hypothesis
    tuned: bool
    """The validation points pruned it or chose its size."""
    chosen: float | None = None
    """They chose this size."""


def _trained(entry: Entry, training: Examples, validation: Examples, metric: Metric) -> Trained:
    """Fit with the entry's pruning or choice of size. Without validation points there is neither."""
    learner, tuning = entry.learner, entry.tuning if len(training) and len(validation) else "none"
    if tuning == "prune":
        return Trained(prune(cast(Tree, fitted(learner, training)), validation.X, validation.y).tree, True)
    curve = by_size(learner, Evaluation(training, validation, None, metric)) if tuning == "size" else None
    if curve is None or curve.best is None:
        return Trained(fitted(learner, training), False)
    return Trained(fitted(learner.with_size(curve.best), training), True, curve.best)


def train(entry: Entry, training: Examples, validation: Examples, metric: Metric) -> Trained:
    """Fit to a fold or a resample. Its fits are not kept, because they would push out those on show."""
    with Cache().in_use():
        return _trained(entry, training, validation, metric)


class PanelQuestion(NamedTuple):
    """This holds all that one panel's outcome depends on."""

    entry: Entry
    evaluation: Evaluation
    test: tuple[Points, Points] | None = None
    """The test points and all the others, once the test set is open."""

    @property
    def training(self) -> Examples:
        return self.evaluation.training

    @property
    def validation(self) -> Examples:
        return self.evaluation.validation


@dataclass(frozen=True, eq=False)
class Outcome:
    question: PanelQuestion
    title: str
    hypothesis: Hypothesis
    errors: Errors
    interval: Interval | None
    """The 95 % interval around the validation error, if the metric has one."""
    optimistic: bool
    cells: dict[str, dict[str, Floats]]
    """For "training" and "validation", the points in each cell of the confusion matrix."""
    test: Judgement | None = None

    @property
    def evaluation(self) -> Evaluation:
        return self.question.evaluation


def panel_question(document: Document, index: int) -> PanelQuestion:
    entry = document.compare.entries[index]
    data = document.data.seen_by(entry.learner)
    test = (data.test, data.points) if is_open(document, "compare") and len(data.training) else None
    return PanelQuestion(entry, evaluation_of(document, entry.learner), test)


@cached(MOST + 2)
def assess(question: PanelQuestion) -> Outcome:
    entry, evaluation, test = question
    training, validation, _, metric = evaluation
    hypothesis, tuned, chosen = _trained(entry, training, validation, metric)
    measured = measure(hypothesis, evaluation)
    errors, split = measured.errors, len(training)
    cells = {"training": _cells(measured, slice(split)), "validation": _cells(measured, slice(split, None))}
    interval = None if errors.validation is None else metric.interval(errors.validation, len(validation))
    title = (entry if tuned else entry.but(tuning="none")).title(chosen)
    judgement = judged(hypothesis, *test, metric) if test else None
    return Outcome(question, title, hypothesis, errors, interval, tuned, cells, judgement)


def _cells(measured: Measurement, rows: slice) -> dict[str, Floats]:
    """Sort these rows' points into the cells of the confusion matrix."""
    X, y, said = measured.X[rows], measured.y[rows], measured.said[rows]
    return {name: X[(y == label) & (said == answer)] for name, (label, answer) in CELLS.items()}


def outcomes(document: Document) -> list[Outcome]:
    """Return the outcome of each panel, in order."""
    return [assess(panel_question(document, index)) for index in range(len(document.compare.entries))]


def pictured(question: PanelQuestion, view: Rect, axes: Axes = (0, 1)) -> tuple[Outcome, Shading]:
    outcome = assess(question)
    return outcome, shade_plane(outcome.hypothesis, question.training, axes, view)


def counted_role(document: Document) -> str:
    """Return the points that the matrices count: the user's choice, unless there are no validation points."""
    return document.compare.counted if len(document.data.validation) else "training"


class PanelFolds(NamedTuple):
    """This holds all that one panel's cross-validation depends on. Every panel gets the same folds."""

    entry: Entry
    points: Points
    share: float
    """This share of the points outside a fold is held out to prune or choose with."""
    folds: int
    seed: int
    stratified: bool
    metric: Metric


def panel_folds(document: Document, index: int) -> PanelFolds:
    entry, folds = document.compare.entries[index], document.compare.folds
    data = document.data.seen_by(entry.learner)
    share = 0.0 if entry.tuning == "none" else len(data.validation) / max(len(data.points), 1)
    return PanelFolds(entry, data.points, share, folds, data.shuffles, data.stratified, metric_of(document, "compare"))


def cross_validate(question: PanelFolds) -> CrossValidation | None:
    """Cross-validate over all but the test points, or return None if there are fewer of them than folds."""
    if len(question.points) < question.folds:
        return None
    # The metric changes the fits only where it chooses their size.
    fits = question if question.entry.tuning == "size" else question._replace(metric=ERROR)
    return _fold_results(fits, question.metric.needs).of_one_fit(question.metric)


@cached(MOST)
def _fold_results(question: PanelFolds, needs: type[Results]) -> FoldResults:
    entry, points, share, folds, seed, stratified, metric = question

    def fit(X: Floats, y: Bools) -> SizeSweep:
        training, validation = Points.of(X, y, seed, stratified=stratified).split(share)
        return SizeSweep.of_one(train(entry, training, validation, metric).hypothesis)

    return hold_out_each_fold(fit, (points.X, points.y), folds, seed, needs, entry.learner.sharing)
