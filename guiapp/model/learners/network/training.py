"""This module trains tanh layers under log loss, by backpropagation and full-batch Adam.

All weights lie in one flat vector, so that a step of Adam is a few array operations and an epoch is one row of the
history. A layer is a (units, inputs + 1) matrix whose last column holds the biases. Activations are (units, points).
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.progress import checkpoint
from guiapp.model.streams import Stream

_DECAYS, _EPSILON = (0.9, 0.999), 1e-8
"""These are Adam's usual constants."""


def weight_count(widths: Sequence[int]) -> int:
    return sum(units * (inputs + 1) for inputs, units in pairwise((2, *widths, 1)))


def layers_of(flat: Floats, widths: Sequence[int]) -> list[Floats]:
    """Return each layer as a view of the flat vector, ending with the output layer."""
    layers, start = [], 0
    for inputs, units in pairwise((2, *widths, 1)):
        layers.append(flat[start : start + units * (inputs + 1)].reshape(units, inputs + 1))
        start += layers[-1].size
    return layers


def first_weights(widths: Sequence[int], seed: int) -> Floats:
    """Draw the first weights from Glorot's uniform distribution."""
    flat = Stream.NETWORK_WEIGHTS.generator(seed).uniform(-1, 1, weight_count(widths))
    for layer in layers_of(flat, widths):
        layer *= math.sqrt(6 / (sum(layer.shape) - 1))
    return flat


def train(Z: Floats, y: Bools, widths: Sequence[int], start: Floats, epochs: int, rate: float, decay: float) -> Floats:
    """Go downhill on (Σ log loss + ½·decay·Σw²) / m, and return the (epochs + 1, weights) history.

    The biases are not penalised.
    """
    m, history = len(y), np.empty((epochs + 1, len(start)))
    history[0] = start
    weights, gradient, penalty = start.copy(), np.empty_like(start), np.full_like(start, decay / m)
    layers, gradients = layers_of(weights, widths), layers_of(gradient, widths)
    for layer in layers_of(penalty, widths):
        layer[:, -1] = 0
    # Each layer's inputs, with a last row of ones for the biases.
    inputs = [np.ones((width + 1, m)) for width in (2, *widths)]
    inputs[0][:2] = Z.T
    hidden, half_signs = [each[:-1] for each in inputs[1:]], y - 0.5
    mean, square = np.zeros_like(start), np.zeros_like(start)
    for epoch in range(1, epochs + 1):
        checkpoint(epoch / epochs)
        for layer, below, units in zip(layers, inputs, hidden, strict=False):
            np.tanh(np.dot(layer, below, out=units), out=units)
        residuals = (np.tanh(np.dot(layers[-1], inputs[-1]) / 2) / 2 - half_signs) / m  # (sigmoid − y) / m
        for index in range(len(widths), -1, -1):
            np.dot(residuals, inputs[index].T, out=gradients[index])
            if index:
                residuals = np.dot(layers[index][:, :-1].T, residuals)
                residuals *= 1 - np.square(hidden[index - 1])
        if decay:
            gradient += penalty * weights
        mean += (1 - _DECAYS[0]) * (gradient - mean)
        square += (1 - _DECAYS[1]) * (np.square(gradient) - square)
        step = rate * math.sqrt(1 - _DECAYS[1] ** epoch) / (1 - _DECAYS[0] ** epoch)
        weights -= step * mean / (np.sqrt(square) + _EPSILON)
        history[epoch] = weights
    return history
