"""These marks show points and curves on the Regression page and the Bias and variance page."""

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.worlds.functions import CurveWorld
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Lines, Mark
from guiapp.ui.plots.canvas.symbols import Symbols

TRAINING_KEY = Key("training", "training", "dot")
VALIDATION_KEY = Key("validation", "validation", "o")
FIT_KEY = Key("fit h", "text")
TRUTH_KEY = Key("truth f", "true", "dotted")


def dots(training: Floats, validation: Floats | None = None) -> list[Mark]:
    """Return filled dots for training points and rings for validation points. They shrink as they crowd."""
    count = len(training) + (0 if validation is None else len(validation))
    if count <= 150:
        size = 7
    elif count <= 1000:
        size = 5
    else:
        size = 3
    rings: list[Mark] = [] if validation is None else [Symbols(validation, "o", "validation", size + 1)]
    return [*rings, Symbols(training, "dot", "training", size)]


def truth_line(world: CurveWorld) -> Mark:
    x = np.linspace(-1, 1, 301)
    return Lines([np.column_stack([x, world.truth(x)])], "true", 2, "dotted")
