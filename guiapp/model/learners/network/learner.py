"""This module declares the network's settings, and fits it."""

import re
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec.structs import force_setattr

from guiapp.model.arrays import Bools, Floats, as_examples, as_whole
from guiapp.model.core.learner import CannotFit, Card
from guiapp.model.core.scaling import Scaling
from guiapp.model.learners.network.trained import TrainedNetwork
from guiapp.model.learners.network.training import first_weights, train, weight_count
from guiapp.model.learners.stepwise import StepwiseLearner
from guiapp.model.settings import Setting

MOST_LAYERS, MOST_UNITS = 4, 128
MOST_WORK = 2 * 10**9
"""This limit on examples × hidden units × epochs is about half a minute of work."""
MOST_NUMBERS = 25_000_000
"""This limit on the history of the weights, and on the units' outputs, is 200 MB."""

_SURE = 40.0
"""These log odds round to a probability of 1."""


@dataclass(frozen=True)
class Widths(Setting):
    """This setting allows any widths within the limits. Its choices are only those that the window offers."""

    def check(self, name: str, value: object) -> None:
        widths = str(value).split(",") if re.fullmatch(r"[1-9][0-9]{0,2}(,[1-9][0-9]{0,2})*", str(value)) else []
        if not (0 < len(widths) <= MOST_LAYERS and max(map(int, widths)) <= MOST_UNITS):
            raise ValueError(
                f"{name} must be 1 to {MOST_LAYERS} whole numbers from 1 to {MOST_UNITS}, such as 16,16, not {value!r}"
            )


LAYERS = Widths(
    "Hidden layers",
    "The number of units in each hidden layer.",
    choices=(
        ("1", "1 layer of 1 unit"),
        *((str(units), f"1 layer of {units} units") for units in (2, 3, 4, 8, 16)),
        *((f"{units},{units}", f"2 layers of {units} units") for units in (4, 8, 16, 32)),
        ("16,16,16", "3 layers of 16 units"),
    ),
)
EPOCHS = Setting("Epochs", "Each epoch is one step downhill, using all the training points.", 1, 5000, log=True)
DECAY = Setting("Weight decay", "A penalty on large weights, which keeps the boundary smooth.", 0, 100, 0.001, log=True)
RATE = Setting("Learning rate", "The size of each step downhill.", 0.0001, 1, 0.0001, log=True, rare=True)


class Network(StepwiseLearner, frozen=True, tag="network"):
    title = "Neural network"
    activities = ("fit_network",)
    size_setting = "epochs"
    size_name = "epoch"

    layers: Annotated[str | tuple[int, ...], LAYERS] = "16,16"
    """The widths are given as (16, 16) or "16,16". They are kept as that text, which a list or an option can hold."""
    epochs: Annotated[int, EPOCHS] = 500
    weight_decay: Annotated[float, DECAY] = 0.0
    learning_rate: Annotated[float, RATE] = 0.02
    seed: int = 0
    """This seeds the first weights. It has no control, because on the command line --seed is that of the split."""

    def __post_init__(self) -> None:
        given = self.layers if isinstance(self.layers, tuple | list) else str(self.layers).split(",")
        force_setattr(self, "layers", ",".join(str(width).strip() for width in given))
        super().__post_init__()
        as_whole(self.seed, "seed", 0)

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(map(int, str(self.layers).split(",")))

    @property
    def card(self) -> Card:
        space = f"Networks of tanh units, with {weight_count(self.widths):,} weights"
        score = "Log loss, with weight decay" if self.weight_decay else "Log loss"
        return Card(space, "Gradient descent (Adam), from random weights", score)

    @property
    def vc_dimension(self) -> str:
        return "3" if self.widths[0] == 1 and len(self.widths) == 1 else ""  # one unit draws a straight line

    def sweep_seconds(self, m: int) -> float:
        return 1e-8 * (m + 300) * (sum(self.widths) + 4) * self.epochs

    def learn(self, X: Floats, y: Bools) -> TrainedNetwork:
        X, y = as_examples(X, y)
        widths, scaling = self.widths, Scaling.standard(X if len(y) else np.zeros((1, 2)))
        start = first_weights(widths, self.seed)
        if y.all() or not y.any():
            start[:-1], start[-1] = 0, _SURE if y.any() else -_SURE
            return TrainedNetwork(scaling, widths, np.broadcast_to(start, (self.epochs + 1, len(start))), X.copy())
        outputs = len(y) * (sum(widths) + 4)
        if outputs * self.epochs > MOST_WORK or max(outputs, len(start) * self.epochs) > MOST_NUMBERS:
            raise CannotFit(
                f"Training this network to epoch {self.epochs:,} on {len(y):,} points would take too much time or "
                "memory. Use fewer epochs, fewer units or fewer points."
            )
        # Training magnifies the least difference. So neither the points' order nor their units may leave one.
        scaled = np.rint(scaling(X) * 2**20) / 2**20
        order = np.lexsort([y, *scaled.T])
        history = train(scaled[order], y[order], widths, start, self.epochs, self.learning_rate, self.weight_decay)
        return TrainedNetwork(scaling, widths, history, X.copy())
