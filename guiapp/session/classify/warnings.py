"""These sentences warn where the Classify page's errors would mislead by themselves."""

from guiapp.session.choosing.baseline import Baseline, Measured, unbeaten_baseline
from guiapp.session.classify.analysis import Analysis
from guiapp.session.data.world_settings import SHIFT_REMARKS


def baseline_unbeaten_by(analysis: Analysis) -> Baseline | None:
    """Return the rule that always says the commoner class, if the hypothesis on show does no better."""
    data, errors = analysis.document.data, analysis.errors
    training = Measured(analysis.detail.learned_from(data.training).y, errors.training)
    test = Measured(data.test.y, analysis.test.error) if analysis.test else None
    return unbeaten_baseline(analysis.metric, training, Measured(data.validation.y, errors.validation), test)


def warnings_on(analysis: Analysis) -> list[str]:
    document, warnings = analysis.document, []
    if baseline := baseline_unbeaten_by(analysis):
        warnings.append(baseline.remark())
    if document.known_world and document.data.is_shifted:
        warnings.append(SHIFT_REMARKS[document.data.shift])
    return warnings
