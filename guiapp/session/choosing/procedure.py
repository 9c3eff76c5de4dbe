"""Classify and Regression keep their state in different places, but they split, fit and cross-validate alike."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import AnyWorld, ErrorCurve
from guiapp.model.evaluation.metrics import ERROR, SQUARED_ERROR, Metric
from guiapp.session.choosing.curves import at_any_size, by_size, usual_sizes
from guiapp.session.choosing.evaluation import Evaluation, data_for
from guiapp.session.choosing.folds import Folds, FoldsQuestion, StudyQuestion, folds_at, without_fold
from guiapp.session.choosing.state import ChoosingState
from guiapp.session.classify.activities import ACTIVITIES
from guiapp.session.classify.state import is_one_run
from guiapp.session.document import Document
from guiapp.session.regression.state import RegressionState

_USUAL_SHARE = 0.3
"""The study's single split holds out this share if the validation share is 0."""


def metric_of(document: Document, page: str = "classify") -> Metric:
    """Return the metric of every figure on Classify or Compare. A threshold belongs to Classify's learner alone."""
    state = document.classify
    if page == "compare":
        return state.choosing.chosen_metric
    if ACTIVITIES[state.activity_name].counts_mistakes:
        return ERROR
    return replace(state.choosing.chosen_metric, threshold=state.threshold)


def evaluation_of(document: Document, learner: Learner | None = None) -> Evaluation:
    """Return what the fits of this learner on Compare are measured on. Without one, it is the learner of Classify."""
    metric = metric_of(document, "compare" if learner else "classify")
    document = document.seen_by(learner) if learner else document.seen_by_classify
    return Evaluation(document.data.training, document.data.validation, document.known_world, metric)


class Procedure(NamedTuple):
    """A procedure holds what one page fits, on which points, and how the fits are measured."""

    learner: Any
    """A Learner or a PolynomialRegression."""
    data: Any
    """A Dataset or a RegressionState."""
    world: AnyWorld | None
    metric: Metric
    choosing: ChoosingState
    is_choosing: bool
    """The Choose activity is on show."""

    @classmethod
    def of(cls, document: Document, page: str = "classify") -> Self:
        if page == "regression":
            return cls.of_regression(document.regression)
        document = document.seen_by_classify
        state, world, metric = document.classify, document.known_world, metric_of(document, page)
        return cls(state.learner, document.data, world, metric, state.choosing, state.activity == "choose")

    @classmethod
    def of_regression(cls, state: RegressionState) -> Self:
        return cls(state.learner, state, state.known_world, SQUARED_ERROR, state.choosing, state.is_choosing)

    @property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.data.training, self.data.validation, self.world, self.metric)

    def size_curve(self) -> ErrorCurve | None:
        return by_size(self.learner, self.evaluation)

    @property
    def fold_count(self) -> int:
        return self.choosing.count(len(self.data.points))

    @property
    def fold(self) -> int:
        """Return the fold that is held out on the plane, counted from 1, or 0 if there is none."""
        return self.choosing.held_out(len(self.data.points)) if self.is_choosing else 0

    @property
    def data_on_plane(self) -> Any:
        """Return the data as the plane shows it. While a fold is held out, that fold is the validation set."""
        if not self.fold:
            return self.data
        return self.data.but(points=without_fold(self.data.points, self.fold_count, self.data.shuffles, self.fold))

    @property
    def size_key(self) -> str:
        """Name the learner and the setting that is its size, such as "tree max_depth"."""
        model = self.learner.key() if isinstance(self.learner, Learner) else "regression"
        return f"{model} {self.learner.size_setting}"

    @property
    def folds_question(self) -> FoldsQuestion:
        learner = at_any_size(self.learner)
        if isinstance(learner, Learner) and is_one_run(learner):
            # A run is tried for at least its usual length, so that an early stop can be chosen again.
            learner = learner.with_size(max(learner.size, learner.with_defaults().size))
        name, size = self.choosing.kept or ("", None)
        kept = size if name == self.size_key else None
        return FoldsQuestion(learner, self.data.points, self.fold_count, self.data.shuffles, self.metric, kept)

    def folds(self) -> Folds:
        return folds_at(self.folds_question, self.learner.size)

    def folds_on_show(self) -> Folds | None:
        """Return the folds, or None unless the Choose activity is on show and has enough points."""
        return self.folds() if self.is_choosing and len(self.data.points) > 1 else None

    def study_question(self) -> StudyQuestion | None:
        """Return the study of samples as large as the one on show, or None if it is off or there is no world."""
        if not (self.is_choosing and self.choosing.study and self.world):
            return None
        learner, points, folds, seed, metric, _ = self.folds_question
        m, share = len(points), self.data.validation_share or _USUAL_SHARE
        held_out = max(1, min(round(share * m), m - 1))
        sizes = usual_sizes(learner, data_for(learner, points)) if m else None
        repeats = self.choosing.samples
        return StudyQuestion(learner, self.world, m, held_out, folds, repeats, seed, tuple(sizes or ()) or None, metric)
