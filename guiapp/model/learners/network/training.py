"""This module trains a network under log loss, by backpropagation and Adam.

All weights lie in one flat vector, so that a step of Adam is a few array operations and an epoch is one row of the
history. A layer is a (units, inputs + 1) matrix whose last column holds the biases. Outputs are (units, points).
Several small training sets can go side by side, which saves numpy calls. Each array then starts with an axis of sets.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.network.activations import Activation
from guiapp.model.progress import checkpoint
from guiapp.model.streams import Stream

_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-8
"""These are Adam's usual constants."""


class Architecture(NamedTuple):
    features: int
    widths: tuple[int, ...]
    """These are the numbers of units in the hidden layers."""
    activation: Activation

    @property
    def weight_count(self) -> int:
        return sum(units * (inputs + 1) for inputs, units in pairwise((self.features, *self.widths, 1)))

    def layers_of(self, flat: Floats) -> list[Floats]:
        """Return each layer as a view of the flat vector, or of a stack of them, ending with the output layer."""
        layers, start = [], 0
        for inputs, units in pairwise((self.features, *self.widths, 1)):
            stop = start + units * (inputs + 1)
            layers.append(flat[..., start:stop].reshape(*flat.shape[:-1], units, inputs + 1))
            start = stop
        return layers

    def first_weights(self, seed: int) -> Floats:
        """Draw the first weights from Glorot's uniform distribution."""
        flat = Stream.NETWORK_WEIGHTS.generator(seed).uniform(-1, 1, self.weight_count)
        for layer in self.layers_of(flat):
            layer *= math.sqrt(6 / (sum(layer.shape) - 1))
        return flat


class Backpropagation:
    """This finds the gradient of the mean log loss over a batch, at the present values of `weights`."""

    def __init__(self, architecture: Architecture, weights: Floats) -> None:
        self._architecture, self._gradient = architecture, np.empty_like(weights)
        self._layers, self._gradients = architecture.layers_of(weights), architecture.layers_of(self._gradient)
        self._outputs: list[Floats] = []
        """Each hidden layer's outputs have a last row of ones, for the next layer's biases."""

    def gradient(self, batch: Floats, y: Bools, masks: Sequence[Floats] = ()) -> Floats:
        """Return the flat gradient, which the next call overwrites. `batch` is as `with_ones` makes it.

        With dropout, each hidden layer's outputs are multiplied by a (units, points) mask.
        """
        layers, (_, widths, activation) = self._layers, self._architecture
        *sets, m = y.shape
        if not self._outputs or self._outputs[0].shape[-1] != m:
            self._outputs = [np.ones((*sets, width + 1, m)) for width in widths]
        inputs, slopes = [batch, *self._outputs], []
        for index, outputs in enumerate(self._outputs):
            units = activation.apply(np.matmul(layers[index], inputs[index], out=outputs[..., :-1, :]))
            slopes.append(activation.slope(units))
            if masks:
                units *= masks[index]
                slopes[index] *= masks[index]
        residuals = (np.tanh(layers[-1] @ inputs[-1] / 2) / 2 - (y[..., None, :] - 0.5)) / m  # (sigmoid − y) / m
        for index in range(len(widths), -1, -1):
            np.matmul(residuals, inputs[index].mT, out=self._gradients[index])
            if index:
                weights = layers[index][..., :-1].mT.copy()
                # With one unit there is nothing to sum, and a plain product is several times as fast.
                residuals = weights * residuals if weights.shape[-1] == 1 else weights @ residuals
                residuals *= slopes[index - 1]
        return self._gradient


def with_ones(Z: Floats) -> Floats:
    """Return the (d + 1, m) inputs of the first layer: a row for each feature, and a row of ones for the biases."""
    *sets, m, d = Z.shape
    inputs = np.ones((*sets, d + 1, m))
    inputs[..., :-1, :] = Z.mT
    return inputs


def dropout_masks(widths: Sequence[int], points: int, dropout: float, rng: np.random.Generator) -> list[Floats]:
    """Return a mask for each hidden layer. It is 0 with the chance `dropout`, and otherwise 1 / (1 − dropout)."""
    return [np.where(rng.random((width, points)) < dropout, 0.0, 1 / (1 - dropout)) for width in widths]


class Schedule(NamedTuple):
    """A schedule holds the settings of the search."""

    epochs: int
    rate: float
    decay: float
    batch: int | None
    dropout: float
    seed: int


def _batches(m: int, size: int | None, rng: np.random.Generator) -> Iterator[slice | Ints]:
    """Yield the points of each step of one epoch. Mini-batches take them in a new random order each time."""
    if size is None or size >= m:
        yield slice(None)
    else:
        yield from np.split(rng.permutation(m), range(size, m, size))


def train(Z: Floats, y: Bools, architecture: Architecture, schedule: Schedule) -> Floats:
    """Go downhill on (Σ log loss + ½·decay·Σw²) / m, and return the (epochs + 1, weights) history.

    The biases are not penalised. Adam moves a weight by about the rate at most, so no number can overflow.
    """
    *sets, m = y.shape
    weights = np.tile(architecture.first_weights(schedule.seed), (*sets, 1))
    history = np.empty((schedule.epochs + 1, *weights.shape))
    history[0] = weights
    penalty = np.full_like(weights, schedule.decay / m)
    for layer in architecture.layers_of(penalty):
        layer[..., -1] = 0  # The last column holds the biases.
    inputs, backpropagation = with_ones(Z), Backpropagation(architecture, weights)
    rng = Stream.NETWORK_TRAINING.generator(schedule.seed)
    # Adam keeps running means of the gradient and of its square.
    mean, mean_square, steps = np.zeros_like(weights), np.zeros_like(weights), 0
    for epoch in range(1, schedule.epochs + 1):
        for points in _batches(m, schedule.batch, rng):
            checkpoint(epoch / schedule.epochs)
            labels, dropout = y[..., points], schedule.dropout
            masks = dropout_masks(architecture.widths, labels.shape[-1], dropout, rng) if dropout else []
            gradient = backpropagation.gradient(inputs[..., points], labels, masks)
            if schedule.decay:
                gradient += penalty * weights
            steps += 1
            mean += (1 - _BETA_1) * (gradient - mean)
            mean_square += (1 - _BETA_2) * (np.square(gradient) - mean_square)
            # Both means start at 0, so they are too small at first. The rate corrects for that.
            corrected_rate = schedule.rate * math.sqrt(1 - _BETA_2**steps) / (1 - _BETA_1**steps)
            weights -= corrected_rate * mean / (np.sqrt(mean_square) + _EPSILON)
        history[epoch] = weights
    return history
