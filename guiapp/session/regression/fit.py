"""What the Regression page shows: the fits, their errors by degree and by λ, and what those mean."""

import math
from dataclasses import dataclass, replace

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.evaluation.curves import ErrorCurve, Errors, results_by_role
from guiapp.model.evaluation.judging import Judgement, judge_curve
from guiapp.model.evaluation.metrics import SQUARED_ERROR
from guiapp.model.geometry import Rect
from guiapp.model.learners.penalties import CoefficientPaths
from guiapp.model.learners.regression import STRENGTH, Curve, Curves, paths_of
from guiapp.model.settings import Setting
from guiapp.session.choosing.curves import by_size, size_fits
from guiapp.session.choosing.evaluation import data_for
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.data.points import PAINTED
from guiapp.session.ranges import log_range
from guiapp.session.regression.descent import DescentRun, descent_run
from guiapp.session.regression.equation import equation
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import counted, number


@dataclass(frozen=True, eq=False)
class Fit:
    """This is the fit of one degree, with its mean squared errors."""

    degree: int
    curve: Curve
    errors: Errors
    equation: str
    training: Floats  # (m, 2): x and t
    training_residuals: Floats  # (m, 2): x and t − h(x)
    validation_residuals: Floats
    test: Judgement | None = None
    """None while the test set is sealed."""


_NO_ERRORS = ErrorCurve.empty(SQUARED_ERROR)


@dataclass(frozen=True, eq=False)
class RegressionAnalysis:
    state: RegressionState
    fits: tuple[Fit, ...] = ()
    """There is one for each degree on show, or none without training points."""
    by_degree: ErrorCurve = _NO_ERRORS
    """This curve is at the chosen λ."""
    by_strength: ErrorCurve = _NO_ERRORS
    """This curve is at the chosen degree. It is empty without a penalty."""
    paths: CoefficientPaths | None = None
    descent: DescentRun | None = None
    """In the Descend activity, the only fit is this run's line at the step on show, and there are no curves."""

    @property
    def plotted(self) -> ErrorCurve:
        return self.by_strength if self.state.by_strength else self.by_degree

    @property
    def strength_range(self) -> Setting:
        """Return the range of λ that suits these points, which is the one that is plotted."""
        if self.paths is None:
            return STRENGTH
        low, high = self.paths.strengths[[0, -1]].tolist()
        return replace(STRENGTH, low=low, high=high, step=low)

    def best_degree(self, role: str) -> int | None:
        return self.by_degree.best_by(role)


def on_show(state: RegressionState) -> RegressionState:
    """Return the state as the plane shows it. A held-out fold's fit is no model for the test set to judge."""
    procedure = Procedure.of_regression(state)
    return procedure.data_on_plane.but(test_open=False) if procedure.fold else state


def analyse(state: RegressionState) -> RegressionAnalysis:
    state = on_show(state)
    if state.is_descending and len(state.training):
        return _descent_analysis(state)
    evaluation, learner = Procedure.of_regression(state).evaluation, state.learner.but(size_by="degree")
    if (by_degree := by_size(learner, evaluation)) is None:
        return RegressionAnalysis(state)
    fits = tuple(_fit(state, degree, _curve_of_degree(state, degree), by_degree.at(degree)) for degree in state.degrees)
    if not state.penalised:
        return RegressionAnalysis(state, fits, by_degree)
    learner = learner.but(size_by=state.penalty)
    by_strength = by_size(learner, evaluation) or _NO_ERRORS
    return RegressionAnalysis(state, fits, by_degree, by_strength, paths_of(size_fits(learner, state.training)))


def _descent_analysis(state: RegressionState) -> RegressionAnalysis:
    run = descent_run(state)
    line = run.valley.lines(run.path[run.step_of(state.descent)])
    lines = Curves(np.zeros(1), np.ones(1), line[None], np.zeros(1), (1,))
    training, validation = (data_for(state.learner, each) for each in (state.training, state.validation))
    errors = results_by_role(lines, training, validation, state.known_world, SQUARED_ERROR.needs).errors(SQUARED_ERROR)
    return RegressionAnalysis(state, (_fit(state, 1, Curve(lines.nodes, lines.peaks, line), errors),), descent=run)


def _curve_of_degree(state: RegressionState, degree: int) -> Curve:
    learner = state.learner.but(size_by="degree")
    if state.penalised:
        return learner.with_size(degree).fit(*data_for(learner, state.training))
    return size_fits(learner, state.training).of_degree(degree)


def _fit(state: RegressionState, degree: int, curve: Curve, errors: Errors) -> Fit:
    training, validation = state.training.X, state.validation.X
    residuals = (np.column_stack([X[:, 0], X[:, 1] - curve.at(X[:, 0])]) for X in (training, validation))
    text = equation(curve, Rect.around(training), validation[:, 0])
    judging = state.test_open and len(state.test) and not state.side_by_side
    test = judge_curve(curve, *state.test.X.T) if judging else None
    training_residuals, validation_residuals = residuals
    return Fit(degree, curve, errors, text, training, training_residuals, validation_residuals, test)


def trace(curve: Curve, view: Rect) -> Floats:
    """Return (n, 2) places along the curve in a view. They include its nodes, so a steep curve meets its points."""
    x = np.union1d(np.linspace(view.left, view.right, 300), curve.nodes)
    return np.column_stack([x, curve.at(x)])


def error_range(analysis: RegressionAnalysis) -> tuple[float, float]:
    """Return the ends of a log axis for the errors. It leaves off those near 0, and those far above a constant's."""
    errors = np.array(list(analysis.plotted.by_role.values()))
    simplest = errors[:, -1 if analysis.plotted.larger_is_simpler else 0]
    start = float(np.clip(simplest.max(), 1e-200, 1e250)) if simplest.any() else 1.0
    least = errors[errors > start * 1e-6].min(initial=start)
    return log_range(least / (1 if errors.all() else 2), float(np.clip(errors.max(), start, start * 10)))


def residual_reach(analysis: RegressionAnalysis) -> float:
    """Return how far from 0 to plot. A wild curve's validation residuals may be left off, to keep the rest clear."""
    fit, height = analysis.fits[0], float(analysis.state.frame.span[1])
    training, validation = (np.abs(each[:, 1]) for each in (fit.training_residuals, fit.validation_residuals))
    reach = max(training.max(), validation[validation < height].max(initial=height * 1e-6))
    decade = 10.0 ** math.floor(math.log10(reach))
    return 1.1 * next(lead * decade for lead in (1, 2, 5, 10, 20) if lead * decade >= reach)


ABOUT_RIGHT = "About right"
_OPTIMISTIC = "An error that was used to choose tends to be optimistic."
_NEAR_THE_LEAST = 1.15
"""A size is about right if its error is at most this many times the least."""
_CLEARLY_WORSE = 1.5


def verdict(analysis: RegressionAnalysis) -> tuple[str, str]:
    """Return a title and a sentence or two about the size on show."""
    if not analysis.fits:
        return "Nothing to fit yet", "Paint some training points, or choose a true function."
    if note := analysis.fits[0].curve.note:
        return "More coefficients than points", note
    # Painted points need not follow the true function, so their own validation points are the fairer judge.
    judges = ("validation", "true") if (analysis.state.points.origins == PAINTED).any() else ("true", "validation")
    role = next((role for role in judges if role in analysis.by_degree.by_role), None)
    title, sentences = (_penalty_verdict if analysis.state.by_strength else _degree_verdict)(analysis, role)
    if title == ABOUT_RIGHT and role == "validation":
        sentences.append(_OPTIMISTIC)
    return title, " ".join(sentences)


def _degree_verdict(analysis: RegressionAnalysis, role: str | None) -> tuple[str, list[str]]:
    if role is None:
        advice = "Raise the validation share to see which degree predicts new points best."
        return "Training error cannot choose a degree", ["It favours a high degree.", advice]
    degree, curve = analysis.fits[0].degree, analysis.by_degree
    best, errors = int(curve.best_by(role)), curve.by_role[role]
    least = f"Degree {best} has the least {role} error, {number(errors[best])}."
    if errors[degree] <= errors[best] * _NEAR_THE_LEAST:
        return ABOUT_RIGHT, [least]
    # Below the best degree, a curve can still swing: it fits its own points closely, yet a stiffer one does better.
    swings = errors[degree] > _CLEARLY_WORSE * errors[: degree + 1].min() and curve.training[degree] < errors[best]
    if degree < best and not swings:
        return "Underfitting", ["The curve is too stiff to follow the pattern.", least]
    coefficients = counted(degree + 1, "coefficient")
    return "Overfitting", [f"With {coefficients} the curve follows the accidents of these training points.", least]


def _penalty_verdict(analysis: RegressionAnalysis, role: str | None) -> tuple[str, list[str]]:
    fit, state, curve = analysis.fits[0], analysis.state, analysis.by_strength
    zeros = []
    if state.penalty == "lasso":
        zeros.append(f"Coefficients at exactly 0: {zero_coefficients(fit)} of {fit.degree}.")
    if role is None:
        return "Training error cannot choose λ", ["It never falls as λ grows.", "Raise the validation share.", *zeros]
    best, error = curve.best_by(role), curve.by_role[role].min()
    sentences = [f"λ = {number(best)} has the least {role} error, {number(error)}.", *zeros]
    if getattr(fit.errors, role) <= error * _NEAR_THE_LEAST:
        return ABOUT_RIGHT, sentences
    if state.strength > best:
        return "Underfitting", ["The penalty holds the curve too flat.", *sentences]
    return "Overfitting", ["The penalty is too weak to calm the curve.", *sentences]


def borderline_degrees(analysis: RegressionAnalysis) -> int:
    """Count the degrees, up to one above the best, that just miss being about right. The eye cannot tell those."""
    errors = analysis.by_degree.by_role["true"][: int(analysis.by_degree.best_by("true")) + 2]
    return int(((errors > errors.min() * _NEAR_THE_LEAST) & (errors <= errors.min() * _CLEARLY_WORSE)).sum())


def zero_coefficients(fit: Fit) -> int:
    """Return how many coefficients of a penalised fit are 0, not counting the constant."""
    return fit.degree - int(np.count_nonzero(fit.curve.weights[1:]))
