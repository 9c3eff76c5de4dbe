"""A trained network keeps the weights that it had after every epoch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_examples, as_points
from guiapp.model.core.contours import rings_above_zero, spaced
from guiapp.model.core.hypothesis import Axes, Names
from guiapp.model.core.printing import Draft, arguments_of
from guiapp.model.core.scaling import Scaling
from guiapp.model.core.smooth import SmoothHypothesis, scaled_names, signed
from guiapp.model.geometry import Rect
from guiapp.model.learners.network.training import Architecture
from guiapp.model.learners.stepwise import Stepwise
from guiapp.model.notation import rounded
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.world import World

_BATCH = 2048
_SINGLE_ROUNDING = float(np.finfo(np.float32).eps)
_BLOCK = 8
"""A block has this many lattice cells a side. A block far from the boundary takes the label of its corners."""


@dataclass(frozen=True, eq=False)
class TrainedNetwork(SmoothHypothesis, Stepwise):
    """The value of a trained network is the log odds of +."""

    scaling: Scaling
    architecture: Architecture
    history: Floats
    """These are the (epochs + 1, weights) weights after each epoch. The last row is in use."""
    training: Floats
    labels: Bools

    @property
    def last(self) -> int:
        return len(self.history) - 1

    def after(self, step: int) -> "TrainedNetwork":
        if step >= self.last:
            return self
        return replace(self, history=self.history[: step + 1])

    @cached_property
    def layers(self) -> list[Floats]:
        """Return a (units, inputs + 1) matrix for each layer, with the biases in the last column."""
        return self.architecture.layers_of(self.history[-1])

    @property
    def size(self) -> tuple[str, int]:
        return "Weights", self.history.shape[1]

    @cached_property
    def losses(self) -> Floats:
        """Return the mean log loss on the training points, at the start and after each epoch."""
        return self.losses_on(self.training, self.labels)

    def losses_on(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return the mean log loss on some examples, at the start and after each epoch. No examples give no values.

        It leaves out the penalty, and no unit is dropped.
        """
        X, y = as_examples(X, y, self.feature_count)
        if not len(y):
            return np.empty(0)
        return self._losses_after(range(self.last + 1), X, y)

    def _losses_after(self, epochs: Sequence[int], X: Floats, y: Bools) -> Floats:
        losses = (np.logaddexp(0, np.where(y, -log_odds, log_odds)) for log_odds in self._values_after(epochs, X))
        return np.concatenate([each.mean(axis=1) for each in losses])

    def labels_after(self, steps: Sequence[int], X: Floats) -> Iterator[Bools]:
        for values in self._values_after(steps, as_points(X, self.feature_count)):
            yield from values > 0

    def _values_after(self, epochs: Sequence[int], X: Floats) -> Iterator[Floats]:
        """Yield the (some epochs, points) log odds. The fewer the points, the more epochs go side by side."""
        features, at_once = self.scaling(X).T, max(1, _BATCH // max(len(X), 1))
        for start in range(0, len(epochs), at_once):
            weights = self.history.take(epochs[start : start + at_once], axis=0, mode="clip")
            yield self._log_odds(self.architecture.layers_of(weights), *features)

    @cached_property
    def diverged(self) -> bool:
        """Return whether the training loss has ended above its start, and above twice that of a coin."""
        if not len(self.labels):
            return False
        first, last = self._losses_after([0, self.last], self.training, self.labels)
        return bool(last > 2 * np.log(2) and last > first)

    @property
    def note(self) -> str:  # type: ignore[override]
        return "The training loss has risen instead of falling. Try a smaller learning rate." if self.diverged else ""

    def _outputs(self, layers: list[Floats], *features: Floats) -> list[Floats]:
        """Return the (units, points) outputs of each layer, ending with the log odds. Stacked layers give stacks."""
        outputs = [np.stack(features)]
        for layer in layers:
            weights = layer.astype(outputs[0].dtype, copy=False)
            sums = weights[..., :-1] @ outputs[-1]
            sums += weights[..., -1:]
            outputs.append(sums if layer is layers[-1] else self.architecture.activation.apply(sums))
        return outputs[1:]

    def _log_odds(self, layers: list[Floats], *features: Floats) -> Floats:
        values = np.empty((*layers[0].shape[:-2], len(features[0])))
        for start in range(0, len(features[0]), _BATCH):
            checkpoint()
            some = slice(start, start + _BATCH)
            values[..., some] = self._outputs(layers, *(each[some] for each in features))[-1][..., 0, :]
        return values

    def value(self, *features: Floats) -> Floats:
        return self._log_odds(self.layers, *features)

    def _rough_value(self, *features: Floats) -> Floats:
        """Return values that have the exact signs, but mostly single precision, in which tanh is several times quicker.

        A value that is within its greatest rounding error of 0 is worked out again in full.
        """
        if not (self.architecture.activation.bounded and len(features[0])):
            return self.value(*features)
        values = self.value(*np.array(features, dtype=np.float32))
        sizes = np.array([abs(each).max() for each in features])
        errors = _SINGLE_ROUNDING * sizes
        for layer in map(abs, self.layers):  # No activation magnifies an error, and its outputs are at most 1.
            rounding = _SINGLE_ROUNDING * ((len(sizes) + 2) * (layer[:, :-1] @ sizes + layer[:, -1]) + 4)
            errors, sizes = layer[:, :-1] @ errors + rounding, np.ones(len(layer))
        unsure = np.flatnonzero(abs(values) <= errors[0])
        values[unsure] = self.value(*(each[unsure] for each in features))
        return values

    def regions(self, view: Rect) -> list[Floats]:
        across, up = self._lines(0, view.left, view.right), self._lines(1, view.bottom, view.top)
        u, v = self.scaling.along(0, across), self.scaling.along(1, up)
        values = self._rough_value(np.tile(u, len(v)), v.repeat(len(u)))
        return rings_above_zero(across, up, values.reshape(len(v), len(u)))

    def sliced(self, row: Floats, axes: Axes) -> "TrainedNetwork":
        """Return a network of two features, with no history. The held features become part of the first biases."""
        (held,) = self.scaling(row[None])
        held[list(axes)] = 0
        first = self.layers[0]
        narrowed = np.column_stack([first[:, list(axes)], first[:, :-1] @ held + first[:, -1]])
        weights = np.append(narrowed, self.history[-1, first.size :])
        architecture = self.architecture._replace(features=2)
        return TrainedNetwork(
            self.scaling.of_features(axes), architecture, weights[None], self.training[:, list(axes)], self.labels
        )

    def landmarks(self, feature: int) -> Floats:
        return np.linspace(-3, 3, 24)

    def disagreement(self, world: World) -> float:
        """Return P(h ≠ f) on the world's lattice, which is read cell by cell only near the boundary."""
        if world.useless:
            return super().disagreement(world)
        u, v = (self.scaling.along(feature, lines) for feature, lines in enumerate(world.lattice))
        coarse = self.value_grid(*(np.append(each[::_BLOCK], each[-1]) for each in (u, v)))
        corners = np.array([coarse[:-1, :-1], coarse[:-1, 1:], coarse[1:, :-1], coarse[1:, 1:]])
        near = abs(corners).min(axis=0) <= np.ptp(corners, axis=0)
        positive, near = (
            each.repeat(_BLOCK, axis=1).repeat(_BLOCK, axis=0)[: len(v), : len(u)] for each in (corners[0] > 0, near)
        )
        rows, columns = near.nonzero()
        positive[rows, columns] = self._rough_value(u[columns], v[rows]) > 0
        return world.lattice_disagreement(positive)

    def unit_maps(self, view: Rect, side: int) -> list[Floats]:
        """Return each hidden layer's (units, side, side) outputs over the view, with row 0 at the bottom.

        They lie within −1 to 1. Where the activation has no bounds, each unit is divided by its largest output.
        """
        u, v = (self.scaling.along(at, spaced(view.low[at], view.high[at], side)) for at in (0, 1))
        layers = self._outputs(self.layers, np.tile(u, side), v.repeat(side))[:-1]
        if not self.architecture.activation.bounded:
            layers = [each / np.maximum(abs(each).max(axis=1, keepdims=True), 1e-300) for each in layers]
        return [each.reshape(-1, side, side) for each in layers]

    def _draft(self, names: Names, more: int) -> Draft:
        lines, scaling = self.printed_scaling(names, 4 + more)
        weights = np.array([[rounded(weight, 4 + more) for weight in self.history[-1]]])
        printed, inputs = replace(self, scaling=scaling, history=weights), list(scaled_names(self.feature_count))
        function = self.architecture.activation.name

        def total(row: Floats) -> str:
            terms = [f"{signed(weight)}·{name}" for weight, name in zip(row, inputs, strict=False)]
            return " ".join([signed(row[-1]), *terms]).removeprefix("+ ")

        for letter, layer in zip("abcd", printed.layers[:-1], strict=False):
            lines += [f"{letter}{unit} = {function}({total(row)})" for unit, row in enumerate(layer, 1)]
            inputs = [f"{letter}{unit + 1}" for unit in range(len(layer))]
        lines += ["Say + where this sum is above 0:", f"    {total(printed.layers[-1][0])}"]
        return Draft("\n".join(lines), printed.values)

    def source(self) -> str:
        layers = "".join(
            "    [\n" + "".join(f"        {row!r},\n" for row in layer.tolist()) + "    ],\n" for layer in self.layers
        )
        activation, arguments = self.architecture.activation, arguments_of(self.feature_count)
        return f'''"""A neural network with {activation.name} units."""

from math import inf, tanh

# For each layer, a row for each unit: its weights, and last its bias.
LAYERS = [
{layers}]
{self.scaling.source()}

def predict({arguments}):
    inputs = scale({arguments})
    for layer in LAYERS:
        sums = [sum(weight * value for weight, value in zip(row, inputs)) + row[-1] for row in layer]
        inputs = [{activation.source} for total in sums]
    return sums[0] > 0
'''
