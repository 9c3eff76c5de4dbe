"""A hidden unit applies an activation function to the weighted sum of its inputs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats


class Activation(NamedTuple):
    name: str
    """The rules call the function by this name."""
    apply: Callable[[Floats], Floats]
    """This overwrites an array of sums with the units' outputs, and returns it."""
    slope: Callable[[Floats], Floats]
    """This gives the function's derivative from its outputs."""
    source: str
    """This is the function of `total` in Python."""
    bounded: bool
    """This is True if the outputs stay within −1 to 1."""


def _sigmoid(sums: Floats) -> Floats:
    sums[...] = (1 + np.tanh(sums / 2)) / 2  # This form cannot overflow.
    return sums


ACTIVATIONS = {
    "tanh": Activation(
        "tanh", lambda sums: np.tanh(sums, out=sums), lambda out: 1 - np.square(out), "tanh(total)", True
    ),
    "relu": Activation("ReLU", lambda sums: np.maximum(sums, 0, out=sums), np.sign, "max(total, 0)", False),
    "sigmoid": Activation("sigmoid", _sigmoid, lambda out: out * (1 - out), "(1 + tanh(total / 2)) / 2", True),
    "linear": Activation("linear", lambda sums: sums, np.ones_like, "total", False),
}
