"""What the Regression page shows: the fits, their errors by degree and by λ, and what those mean."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.sweep import Size, simplest_within
from guiapp.model.evaluation.judging import Judgement, judge_curve
from guiapp.model.geometry import Rect
from guiapp.model.learners.penalties import CoefficientPaths
from guiapp.model.learners.regression import Curve, Curves, paths_of, strengths_for
from guiapp.session.choosing.folds import Folding, without_fold
from guiapp.session.data.choices import Choices, Sample, SizeChoice, choice_of, used_test_rows, with_choice
from guiapp.session.data.points import PAINTED
from guiapp.session.ranges import log_range
from guiapp.session.regression.equation import equation
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import counted, number


@dataclass(frozen=True, eq=False)
class Fit:
    """One degree. An error is None where there is nothing to measure it on."""

    degree: int
    curve: Curve
    errors: dict[str, float | None]
    """Mean squared errors, by "training", "validation" and "true"."""
    chosen: str
    """What the validation points chose: "the degree", "λ", "the degree and λ" or ""."""
    equation: str
    training: Floats  # (m, 2): x and t
    training_residuals: Floats  # (m, 2): x and t − h(x)
    validation_residuals: Floats
    test: Judgement | None = None
    """None while the test set is sealed."""

    @property
    def optimistic(self) -> bool:
        return bool(self.chosen)


class ErrorsBySize(NamedTuple):
    sizes: tuple[Size, ...]
    errors: dict[str, Floats]
    """(sizes,) for each of "training", "validation" and "true" that can be measured."""
    larger_is_simpler: bool = False

    def simplest_first(self, role: str) -> Floats:
        return self.errors[role][:: -1 if self.larger_is_simpler else 1]

    def best(self, role: str) -> Size:
        """The simplest size with the least error of this kind, or None."""
        if (errors := self.errors.get(role)) is None:
            return None
        return simplest_within(np.array(self.sizes), errors, errors.min(), self.larger_is_simpler)


_NO_ERRORS = ErrorsBySize((), {})


@dataclass(frozen=True, eq=False)
class RegressionAnalysis:
    state: RegressionState
    fits: tuple[Fit, ...] = ()
    """One for each degree on show, or none without training points."""
    by_degree: ErrorsBySize = _NO_ERRORS
    """At the chosen λ."""
    by_strength: ErrorsBySize = _NO_ERRORS
    """At the chosen degree. Empty without a penalty."""
    paths: CoefficientPaths | None = None

    @property
    def errors(self) -> dict[str, Floats]:
        return self.by_degree.errors

    @property
    def plotted(self) -> ErrorsBySize:
        return self.by_strength if self.state.by_strength else self.by_degree

    def best_degree(self, role: str) -> int | None:
        return self.by_degree.best(role)


def on_show(state: RegressionState) -> RegressionState:
    """While a fold is held out, it is the validation set, and its fit is no model for the test set to judge."""
    if not state.fold:
        return state
    points = without_fold(state.points, state.choosing.count(len(state.points)), state.shuffles, state.fold)
    return state.but(points=points, looks=())


def analyse(state: RegressionState) -> RegressionAnalysis:
    state = on_show(state)
    training, validation = state.training.X, state.validation.X
    if not len(training):
        return RegressionAnalysis(state)
    x, t = np.ascontiguousarray(training.T)

    def errors_of(curves: Curves) -> dict[str, Floats]:
        errors = {"training": curves.training_error}
        if len(validation):
            errors["validation"] = curves.errors(*np.ascontiguousarray(validation.T))
        if world := state.known_world:
            errors["true"] = world.true_errors(curves.at)
        return errors

    learner = state.learner.but(size_by="degree")
    curves = learner.sweep(x, t)
    by_degree, fits = ErrorsBySize(curves.sizes, errors_of(curves)), []
    for degree in state.degrees:
        curve = learner.with_size(degree).fit(x, t) if state.penalised else curves.of_degree(degree)
        fits.append(_fit(state, curve, degree, by_degree.errors, training, validation))
    if not state.penalised:
        return RegressionAnalysis(state, tuple(fits), by_degree)
    curves = learner.but(size_by=state.penalty).sweep(x, t, strengths_for(state.penalty, x, t))
    by_strength = ErrorsBySize(curves.sizes, errors_of(curves), larger_is_simpler=True)
    return RegressionAnalysis(state, tuple(fits), by_degree, by_strength, paths_of(curves))


def _sample(state: RegressionState) -> Sample:
    return Sample(state.title or f"{state.function} {state.seed}", state)


def _pick(state: RegressionState) -> tuple[str, float, Sample]:
    return state.penalty if state.by_strength else "polynomial", state.learner.size, _sample(state)


def choices_after_pick(state: RegressionState, shown: RegressionAnalysis) -> Choices:
    """The user has just set the size that is plotted, with these errors on show."""
    if state.by_strength != shown.state.by_strength or state.learner.size != shown.plotted.best("validation"):
        return state.choices
    return with_choice(state.choices, *_pick(state))


def choices_after_folds(state: RegressionState, rule: str) -> Choices:
    """The size that is plotted has just been taken from the folds, by this rule."""
    return with_choice(state.choices, *_pick(state), state.choosing.count(len(state.points)), rule)


def folding(state: RegressionState) -> Folding:
    learner, points, sizes = state.learner, state.points, None
    if state.by_strength and len(points):
        sizes = tuple(strengths_for(state.penalty, *points.X.T))
    # The curve covers every size, so the chosen one is no part of the question.
    return Folding(learner.with_size(1), points, state.choosing.count(len(points)), state.shuffles, False, sizes)


def taking(state: RegressionState, size: Size, rule: str) -> RegressionState:
    """With the size that the folds chose by this rule, refitted to all but the test points."""
    state = state.with_size(size).all_training()
    return state.but(choices=choices_after_folds(state, rule), choosing=state.choosing.but(fold=None))


def _picks(state: RegressionState, degree: int) -> dict[str, tuple[str, float, Sample]]:
    return {"degree": ("polynomial", degree, _sample(state)), "λ": (state.penalty, state.strength, _sample(state))}


def size_choices(state: RegressionState, degree: int) -> dict[str, SizeChoice]:
    """What chose the degree and λ, if anything did."""
    return {name: found for name, pick in _picks(state, degree).items() if (found := choice_of(state.choices, *pick))}


def _phrase(names: Iterable[str]) -> str:
    return " and ".join(name.replace("degree", "the degree") for name in names)


def _fit(
    state: RegressionState, curve: Curve, degree: int, errors: dict[str, Floats], training: Floats, validation: Floats
) -> Fit:
    own = {role: float(errors[role][degree]) if role in errors else None for role in ("training", "validation", "true")}
    residuals = (np.column_stack([X[:, 0], X[:, 1] - curve.at(X[:, 0])]) for X in (training, validation))
    chosen = _phrase(size_choices(state, degree)) if len(validation) else ""
    text = equation(curve, Rect.around(training), validation[:, 0])
    test = judge_curve(curve, *state.test.X.T) if state.test_looks and not state.side_by_side else None
    if test:
        used = (name for name, pick in _picks(state, degree).items() if used_test_rows(state.choices, *pick))
        test = test._replace(helped_choose=_phrase(used))
    training_residuals, validation_residuals = residuals
    return Fit(degree, curve, own, chosen, text, training, training_residuals, validation_residuals, test)


def trace(curve: Curve, view: Rect) -> Floats:
    """(n, 2) places along the curve across a view. They include its nodes, so that a steep curve meets its points."""
    x = np.union1d(np.linspace(view.left, view.right, 300), curve.nodes)
    return np.column_stack([x, curve.at(x)])


def error_range(analysis: RegressionAnalysis) -> tuple[float, float]:
    """For a log axis that fits the errors, but for those near 0 and those far above the error of a constant."""
    errors = np.array([analysis.plotted.simplest_first(role) for role in analysis.plotted.errors])
    start = float(np.clip(errors[:, 0].max(), 1e-200, 1e250)) if errors[:, 0].any() else 1.0
    least = errors[errors > start * 1e-6].min(initial=start)
    return log_range(least / (1 if errors.all() else 2), float(np.clip(errors.max(), start, start * 10)))


def residual_reach(analysis: RegressionAnalysis) -> float:
    """How far from 0 to plot. A wild curve's validation residuals may be left off, rather than flatten the rest."""
    fit, height = analysis.fits[0], float(analysis.state.frame.span[1])
    training, validation = (np.abs(each[:, 1]) for each in (fit.training_residuals, fit.validation_residuals))
    reach = max(training.max(), validation[validation < height].max(initial=height * 1e-6))
    decade = 10.0 ** math.floor(math.log10(reach))
    return 1.1 * next(lead * decade for lead in (1, 2, 5, 10, 20) if lead * decade >= reach)


def verdict(analysis: RegressionAnalysis) -> tuple[str, str]:
    """A title and a sentence or two about the size on show."""
    if not analysis.fits:
        return "Nothing to fit yet", "Paint some training points, or choose a true function."
    fit = analysis.fits[0]
    if fit.curve.note:
        return "More coefficients than points", fit.curve.note
    # Painted points need not follow the true function, so their own validation points are the fairer judge.
    judges = ("validation", "true") if (analysis.state.points.origins == PAINTED).any() else ("true", "validation")
    role = next((role for role in judges if role in analysis.errors), None)
    if analysis.state.by_strength:
        return _penalty_verdict(analysis, role)
    if role is None:
        return (
            "Training error cannot choose a degree",
            "It favours a high degree. Raise the validation share to see which degree predicts new points best.",
        )
    best, errors = analysis.best_degree(role) or 0, analysis.errors[role]
    least = f"Degree {best} has the least {role} error, {number(errors[best])}."
    if errors[fit.degree] <= errors[best] * 1.15:
        caveat = " An error that was used to choose is optimistic." * (role == "validation")
        return "About right", least + caveat
    # Below the best degree, a curve can still swing: it fits its own points closely, yet a stiffer one does better.
    swings = errors[fit.degree] > 1.5 * errors[: fit.degree + 1].min()
    if fit.degree < best and not (swings and analysis.errors["training"][fit.degree] < errors[best]):
        return "Underfitting", f"The curve is too stiff to follow the pattern. {least}"
    spent = counted(fit.degree + 1, "coefficient")
    return "Overfitting", f"With {spent} the curve follows the accidents of these training points. {least}"


def _penalty_verdict(analysis: RegressionAnalysis, role: str | None) -> tuple[str, str]:
    fit, state = analysis.fits[0], analysis.state
    zeros = f" Coefficients at exactly 0: {zero_coefficients(fit)} of {fit.degree}." * (state.penalty == "lasso")
    if role is None:
        return "Training error cannot choose λ", f"It never falls as λ grows. Raise the validation share.{zeros}"
    best, error = analysis.by_strength.best(role), analysis.by_strength.errors[role].min()
    least = f"λ = {number(best)} has the least {role} error, {number(error)}.{zeros}"
    if (fit.errors[role] or 0.0) <= error * 1.15:
        return "About right", least + " An error that was used to choose is optimistic." * (role == "validation")
    if state.strength > best:
        return "Underfitting", f"The penalty holds the curve too flat. {least}"
    return "Overfitting", f"The penalty is too weak to calm the curve. {least}"


def zero_coefficients(fit: Fit) -> int:
    """Of a penalised fit, not counting the constant."""
    return fit.degree - int(np.count_nonzero(fit.curve.weights[1:]))
