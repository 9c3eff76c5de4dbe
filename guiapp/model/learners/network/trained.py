"""A trained network keeps the weights that it had after every epoch."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.contours import spaced
from guiapp.model.core.hypothesis import Names
from guiapp.model.core.printing import Draft
from guiapp.model.core.scaling import Scaling
from guiapp.model.core.smooth import SmoothHypothesis, signed
from guiapp.model.geometry import Rect
from guiapp.model.learners.network.training import layers_of
from guiapp.model.learners.stepwise import Stepwise
from guiapp.model.notation import rounded
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.world import World

_BATCH = 2048
_BLOCK = 8
"""A block has this many lattice cells a side. A block far from the boundary takes the label of its corners."""


@dataclass(frozen=True, eq=False)
class TrainedNetwork(SmoothHypothesis, Stepwise):
    """The value of a trained network is the log odds of +."""

    scaling: Scaling
    widths: tuple[int, ...]
    history: Floats
    """These are the (epochs + 1, weights) weights after each epoch. The last row is in use."""
    training: Floats

    @property
    def last(self) -> int:
        return len(self.history) - 1

    def after(self, step: int) -> "TrainedNetwork":
        if step >= self.last:
            return self
        return TrainedNetwork(self.scaling, self.widths, self.history[: step + 1], self.training)

    @cached_property
    def layers(self) -> list[Floats]:
        """Return a (units, inputs + 1) matrix for each layer, with the biases in the last column."""
        return layers_of(self.history[-1], self.widths)

    @property
    def size(self) -> tuple[str, int]:
        return "Weights", self.history.shape[1]

    def _outputs(self, u: Floats, v: Floats) -> list[Floats]:
        """Return the (units, points) outputs of each layer, ending with the log odds."""
        outputs = [np.stack([u, v])]
        for layer in self.layers:
            sums = layer[:, :-1] @ outputs[-1]
            sums += layer[:, -1:]
            outputs.append(sums if layer is self.layers[-1] else np.tanh(sums, out=sums))
        return outputs[1:]

    def value(self, u: Floats, v: Floats) -> Floats:
        values = np.empty(len(u))
        for start in range(0, len(u), _BATCH):
            checkpoint()
            some = slice(start, start + _BATCH)
            values[some] = self._outputs(u[some], v[some])[-1][0]
        return values

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        return self.value(np.tile(u, len(v)), v.repeat(len(u))).reshape(len(v), len(u))

    def landmarks(self, feature: int) -> Floats:
        return np.linspace(-3, 3, 24)

    def disagreement(self, world: World) -> float:
        """Return P(h ≠ f) on the world's lattice, which is read cell by cell only near the boundary."""
        u, v = (self.scaling.along(feature, lines) for feature, lines in enumerate(world.lattice))
        coarse = self.value_grid(*(np.append(each[::_BLOCK], each[-1]) for each in (u, v)))
        corners = np.array([coarse[:-1, :-1], coarse[:-1, 1:], coarse[1:, :-1], coarse[1:, 1:]])
        near = abs(corners).min(axis=0) <= np.ptp(corners, axis=0)
        positive, near = (
            each.repeat(_BLOCK, axis=1).repeat(_BLOCK, axis=0)[: len(v), : len(u)] for each in (corners[0] > 0, near)
        )
        rows, columns = near.nonzero()
        positive[rows, columns] = self.value(u[columns], v[rows]) > 0
        return world.lattice_disagreement(positive)

    def unit_maps(self, view: Rect, side: int) -> list[Floats]:
        """Return each hidden layer's (units, side, side) outputs over the view, with row 0 at the bottom."""
        u, v = (self.scaling.along(at, spaced(view.low[at], view.high[at], side)) for at in (0, 1))
        return [each.reshape(-1, side, side) for each in self._outputs(np.tile(u, side), v.repeat(side))[:-1]]

    def _draft(self, names: Names, more: int) -> Draft:
        lines, scaling = self.printed_scaling(names, 4 + more)
        weights = np.array([[rounded(weight, 4 + more) for weight in self.history[-1]]])
        printed, inputs = replace(self, scaling=scaling, history=weights), ["u", "v"]

        def total(row: Floats) -> str:
            terms = [f"{signed(weight)}·{name}" for weight, name in zip(row, inputs, strict=False)]
            return " ".join([signed(row[-1]), *terms]).removeprefix("+ ")

        for letter, layer in zip("abcd", printed.layers[:-1], strict=False):
            lines += [f"{letter}{unit} = tanh({total(row)})" for unit, row in enumerate(layer, 1)]
            inputs = [f"{letter}{unit + 1}" for unit in range(len(layer))]
        lines += ["Say + where this sum is above 0:", f"    {total(printed.layers[-1][0])}"]
        return Draft("\n".join(lines), printed.values)

    def source(self) -> str:
        layers = "".join(
            "    [\n" + "".join(f"        {row!r},\n" for row in layer.tolist()) + "    ],\n" for layer in self.layers
        )
        return f'''"""A neural network with tanh units, on standardised features."""

from math import inf, tanh

# For each layer, a row for each unit: its weights, and last its bias.
LAYERS = [
{layers}]
{self.scaling.source()}

def predict(x, y):
    inputs = scale(x, y)
    for layer in LAYERS:
        sums = [sum(weight * value for weight, value in zip(row, inputs)) + row[-1] for row in layer]
        inputs = [tanh(total) for total in sums]
    return sums[0] > 0
'''
