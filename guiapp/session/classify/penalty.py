"""The penalty activity shows the errors and the coefficients at every λ."""

from typing import NamedTuple, cast

from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.learners.penalties import CoefficientPaths
from guiapp.model.learners.polynomial.learner import Polynomial
from guiapp.session.choosing.curves import by_size
from guiapp.session.choosing.evaluation import Evaluation
from guiapp.session.classify.curves import CurveQuestion, curve_question
from guiapp.session.document import Document
from guiapp.session.paths import put
from guiapp.session.text.metrics import best_word, metric_text
from guiapp.session.text.phrases import number


class PenaltySweep(NamedTuple):
    curve: ErrorCurve | None
    paths: CoefficientPaths | None


def by_strength(document: Document) -> Polynomial:
    """Return the page's learner, with λ as its size."""
    return cast(Polynomial, document.classify.learner).but(size_by="ridge")


def _sized_by_strength(document: Document) -> Document:
    return put(document, "classify.learner", by_strength(document))


def penalty_question(document: Document) -> CurveQuestion:
    return curve_question(_sized_by_strength(document))


def penalty_sweep(learner: Polynomial, evaluation: Evaluation) -> PenaltySweep:
    """Fit at every λ. That is too slow to be part of the stage, which must keep up with the brush."""
    training = evaluation.training
    return PenaltySweep(by_size(learner, evaluation), learner.paths(training.X, training.y))


def verdict(sweep: PenaltySweep, strength: float) -> tuple[str, str]:
    """Return a title and a sentence or two about this λ."""
    curve = sweep.curve
    if curve is None or sweep.paths is None:
        return "Nothing to shrink yet", "Paint training points of both classes."
    advice = "Drag λ in either plot. A larger λ shrinks the coefficients, which calms the boundary."
    if curve.best is None or curve.validation is None:
        return "Training error cannot choose λ", f"Raise the validation share. {advice}"
    metric, best = curve.metric, curve.at(curve.best).validation
    if strength in curve.complexity[curve.validation == best]:
        title = "No λ does better on validation"
    elif strength < curve.best:
        title = "Try a larger λ"
    else:
        title = "Try a smaller λ"
    starred, value = number(curve.best), metric_text(metric, best)
    return title, f"λ = {starred} has the {best_word(metric)} validation {metric.name}, {value}. {advice}"
