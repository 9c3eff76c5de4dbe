"""This module declares the network's settings, and fits it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec.structs import force_setattr

from guiapp.model.arrays import Bools, Floats, as_whole
from guiapp.model.core.learner import CannotFit, Card
from guiapp.model.core.scaling import STANDARDISE, Scaling, card_with_units
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.learners.network.activations import ACTIVATIONS
from guiapp.model.learners.network.trained import TrainedNetwork
from guiapp.model.learners.network.training import Architecture, Schedule, train
from guiapp.model.learners.stepwise import StepSweep, StepwiseLearner
from guiapp.model.settings import Setting

MOST_LAYERS, MOST_UNITS = 4, 128
MOST_WORK = 2 * 10**9
"""This limit on examples × hidden units × epochs is about half a minute of work."""
MOST_NUMBERS = 25_000_000
"""This limit on the history of the weights, and on the units' outputs, is 200 MB."""
MOST_STEPS = 300_000
"""This limit on mini-batches × epochs is about half a minute of work."""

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
EPOCHS = Setting("Epochs", "Each epoch goes downhill once, using all the training points.", 1, 5000, log=True)
DECAY = Setting("Weight decay", "A penalty on large weights, which keeps the boundary smooth.", 0, 100, 0.001, log=True)
RATE = Setting("Learning rate", "The size of each step downhill.", 0.0001, 1, 0.0001, log=True, rare=True)
ACTIVATION = Setting(
    "Activation",
    "The function that each hidden unit applies. Linear units can draw only a straight boundary.",
    choices=tuple((key, f"Activation: {each.name}") for key, each in ACTIVATIONS.items()),
)
BATCH = Setting(
    "Batch size",
    "How many training points each step uses. Smaller batches give more steps, and noisier ones.",
    1,
    256,
    log=True,
    open_ended=True,
    none="all",
    rare=True,
)
DROPOUT = Setting(
    "Dropout", "The chance that a hidden unit is silenced in a step of training.", 0, 0.9, 0.05, percent=True, rare=True
)


class Network(StepwiseLearner, frozen=True, tag="network"):
    title = "Neural network"
    activities = ("fit_network", "weights")
    size_setting = "epochs"
    size_name = "epoch"
    many_features = True

    layers: Annotated[str | tuple[int, ...], LAYERS] = "16,16"
    """The widths are given as (16, 16) or "16,16". They are kept as that text, which a list or an option can hold."""
    epochs: Annotated[int, EPOCHS] = 500
    weight_decay: Annotated[float, DECAY] = 0.0
    learning_rate: Annotated[float, RATE] = 0.02
    seed: int = 0
    """This seeds all that is random. It has no control, because on the command line --seed is that of the split."""
    activation: Annotated[str, ACTIVATION] = "tanh"
    batch: Annotated[int | None, BATCH] = None
    dropout: Annotated[float, DROPOUT] = 0.0
    standardise: Annotated[bool, STANDARDISE] = True

    def __post_init__(self) -> None:
        given = self.layers if isinstance(self.layers, tuple | list) else str(self.layers).split(",")
        force_setattr(self, "layers", ",".join(str(width).strip() for width in given))
        super().__post_init__()
        as_whole(self.seed, "seed", 0)

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(map(int, str(self.layers).split(",")))

    def _architecture(self, features: int) -> Architecture:
        return Architecture(features, self.widths, ACTIVATIONS[self.activation])

    @property
    def card(self) -> Card:
        return self.card_for(2)

    def card_for(self, features: int) -> Card:
        architecture = self._architecture(features)
        space = f"Networks of {architecture.activation.name} units, with {architecture.weight_count:,} weights"
        search = "Gradient descent (Adam), from random weights"
        if self.batch:
            search = f"Gradient descent (Adam) in batches of {self.batch:,}, from random weights"
        cures = [name for name, used in (("weight decay", self.weight_decay), ("dropout", self.dropout)) if used]
        score = f"Log loss, with {' and '.join(cures)}" if cures else "Log loss"
        return card_with_units(Card(space, search, score), self.standardise)

    @property
    def vc_dimension(self) -> str:
        return self.vc_dimension_for(2)

    def vc_dimension_for(self, features: int) -> str:
        is_flat = self.widths == (1,) or self.activation == "linear"
        return str(features + 1) if is_flat else ""

    def _steps(self, m: int) -> int:
        """Return how many steps of Adam the training on m points takes."""
        return self.epochs * (math.ceil(m / self.batch) if self.batch else 1)

    def sweep_seconds(self, m: int) -> float:
        return 1e-8 * (m * self.epochs + 300 * self._steps(m)) * (sum(self.widths) + 4)

    def learn(self, X: Floats, y: Bools) -> TrainedNetwork:
        X, y = self.checked(X, y)
        if y.any() and not y.all():
            return self._learn_together(X[None], y[None])[0]
        architecture, scaling = self._architecture(X.shape[1]), Scaling.for_training(X, self.standardise)
        weights = np.zeros(architecture.weight_count)
        weights[-1] = _SURE if y.any() else -_SURE
        history = np.broadcast_to(weights, (self.epochs + 1, len(weights)))
        return TrainedNetwork(scaling, architecture, history, X.copy(), y.copy())

    def sweeps(self, samples: Floats, labels: Bools, sizes: Sequence[int]) -> list[SizeSweep]:
        samples, labels = self.checked_samples(samples, labels)
        if (labels.all(axis=1) | ~labels.any(axis=1)).any():  # A sample of one class needs no training.
            return super().sweeps(samples, labels, sizes)
        longest = self.with_size(max(sizes, default=1))
        return [StepSweep(run, sizes) for run in longest._learn_together(samples, labels)]

    def _learn_together(self, samples: Floats, labels: Bools) -> list[TrainedNetwork]:
        """Train a network on each of the (sets, m, d) samples. Each has both classes."""
        architecture = self._architecture(samples.shape[2])
        self._check_work(samples.shape[1], architecture)
        scalings = [Scaling.for_training(X, self.standardise) for X in samples]
        scaled, in_order = zip(*map(self._as_trained_on, scalings, samples, labels), strict=True)
        schedule = Schedule(self.epochs, self.learning_rate, self.weight_decay, self.batch, self.dropout, self.seed)
        histories = train(np.array(scaled), np.array(in_order), architecture, schedule).swapaxes(0, 1)
        return [
            TrainedNetwork(scaling, architecture, history, X.copy(), y.copy())
            for scaling, history, X, y in zip(scalings, histories, samples, labels, strict=True)
        ]

    def _as_trained_on(self, scaling: Scaling, X: Floats, y: Bools) -> tuple[Floats, Bools]:
        """Round and sort the examples. Training magnifies any difference that their order or their units leave."""
        scaled = np.rint(scaling(X) * 2**20) / 2**20 if self.standardise else X
        order = np.lexsort([y, *scaled.T])
        return scaled[order], y[order]

    def _check_work(self, m: int, architecture: Architecture) -> None:
        """Raise CannotFit if training on m points would take too long or need too much memory."""
        outputs = m * (sum(self.widths) + architecture.features + 2)
        if outputs * self.epochs > MOST_WORK or max(outputs, architecture.weight_count * self.epochs) > MOST_NUMBERS:
            raise CannotFit(
                f"Training this network to epoch {self.epochs:,} on {m:,} points would take too much time or "
                "memory. Use fewer epochs, fewer units or fewer points."
            )
        if self._steps(m) > MOST_STEPS:
            raise CannotFit(
                f"Training would take {self._steps(m):,} steps, and the limit is {MOST_STEPS:,}. "
                "Use fewer epochs or larger batches."
            )
