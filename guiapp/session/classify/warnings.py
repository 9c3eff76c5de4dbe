"""These sentences warn where the Classify page's errors would mislead by themselves."""

import math

from guiapp.model import Logistic, NearestNeighbours, Network, Perceptron, SupportVectors
from guiapp.model.core.scaling import Scaling
from guiapp.session.choosing.baseline import Baseline, Measured, unbeaten_baseline
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.versions import VersionStage
from guiapp.session.data.world_settings import SHIFT_REMARKS
from guiapp.session.document import Document
from guiapp.session.text.phrases import number, one_line, shortened

_STANDARDISING = (NearestNeighbours, SupportVectors, Network, Perceptron, Logistic)
_SWAMPING = 10
"""A feature whose deviation is this many times another's has about 99 % of their squared distances."""


def baseline_unbeaten_by(analysis: Analysis) -> Baseline | None:
    """Return the rule that always says the commoner class, if the hypothesis on show does no better."""
    data, errors = analysis.document.data, analysis.errors
    training = Measured(analysis.detail.learned_from(data.training).y, errors.training)
    test = Measured(data.test.y, analysis.test.error) if analysis.test else None
    return unbeaten_baseline(analysis.metric, training, Measured(data.validation.y, errors.validation), test)


def _unequal_spreads(document: Document) -> str:
    """Name the feature that can swamp another, if a built-in learner has been told not to standardise."""
    learner, data = document.classify.learner, document.data
    if not isinstance(learner, _STANDARDISING) or learner.standardise:
        return ""
    spreads = Scaling.standard(data.training.X).spread.tolist()
    varying = sorted((spread, name) for spread, name in zip(spreads, data.features, strict=True) if spread < math.inf)
    if not varying or not _SWAMPING <= (ratio := varying[-1][0] / varying[0][0]) < math.inf:
        return ""
    narrow, wide = (shortened(one_line(name), 24) for _, name in (varying[0], varying[-1]))
    return f"Without standardising, {wide} spreads {number(ratio)} times as widely as {narrow}, and can swamp it."


def warnings_on(analysis: Analysis) -> list[str]:
    document, warnings = analysis.document, []
    # A version space chooses no box, so there is no model to compare.
    if not isinstance(analysis.detail, VersionStage) and (baseline := baseline_unbeaten_by(analysis)):
        warnings.append(baseline.remark())
    if unequal := _unequal_spreads(document):
        warnings.append(unequal)
    if document.known_world and document.data.is_shifted:
        warnings.append(SHIFT_REMARKS[document.data.shift])
    return warnings
