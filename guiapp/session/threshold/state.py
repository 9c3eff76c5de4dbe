"""What the user has on show in the Threshold activity. None of it changes a model."""

from typing import Annotated

from guiapp.model.settings import Setting
from guiapp.session.compare.state import COUNTED, LIT
from guiapp.session.paths import State

PLOT = Setting(
    "Plot",
    "What the plot under the confusion matrix shows.",
    choices=(
        ("roc", "ROC curve"),
        ("precision_recall", "Precision–recall curve"),
        ("by_threshold", "Error by threshold"),
        ("by_size", "Error by size"),
        ("calibration", "Calibration"),
    ),
)


class MeasuresState(State, frozen=True):
    plot: Annotated[str, PLOT] = "roc"
    counted: Annotated[str, COUNTED] = "validation"
    lit: Annotated[str, LIT] = "none"
