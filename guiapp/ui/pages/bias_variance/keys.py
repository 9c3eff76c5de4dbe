"""These keys say how each part of the error is drawn."""

from guiapp.ui.plots.canvas.legend import Key

PART_KEYS = {
    "bias2": Key("bias²", "positive", "dash-dot"),
    "variance": Key("variance", "negative", "dashed"),
    "noise": Key("noise", "faint", "solid"),
    "true": Key("total: true error", "true", "dotted"),
    "training": Key("training error", "training", "solid"),
}
