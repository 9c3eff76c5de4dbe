"""The settings that experiments on both pages have."""

from guiapp.model.settings import Setting

SEED = Setting("Seed", "The same seed gives the same trials.", 0, 999, open_ended=True)
TRIAL = Setting("Trial", "Which trial's examples to show, counted from 0.", 0, 19_999)
DELTA = Setting(
    "Failure probability, δ", "The bound may fail on at most this share of the random samples.", 0.01, 0.5, 0.01, True
)
EPSILON = Setting("Error allowed, ε", "The largest true error that you will accept.", 0.01, 0.25, 0.01, True)
NOISE = Setting("Label noise", "The chance that a label is flipped.", 0, 0.4, 0.01, True)
