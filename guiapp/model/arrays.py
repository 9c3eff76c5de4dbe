"""This module has the array types, and the checks that turn a caller's input into them."""

from contextlib import suppress
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.intp]


def as_whole(value: object, name: str, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """Convert values of any shape to finite floats, or raise ValueError."""
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold numbers only, in rows of equal length") from error
    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} holds NaN or infinity")
    return numbers


def as_points(X: ArrayLike, features: int | None = 2) -> Floats:
    """Convert points to an (m, features) array of finite floats, or raise ValueError. None allows any number."""
    points = as_numbers(X, "X")
    if points.shape == (0,):
        return points.reshape(0, features or 2)
    if points.ndim != 2 or not points.shape[1]:
        raise ValueError(f"X must have shape (m, {features or 'd'}), not {points.shape}")
    if features not in (None, points.shape[1]):
        raise ValueError(f"X must have shape (m, {features}), with one column for each feature, not {points.shape}")
    return points


def as_labels(y: ArrayLike) -> Bools:
    """Convert labels that are booleans, 0/1 or −1/+1 to booleans, or raise ValueError."""
    labels = np.asarray(y)
    if labels.ndim != 1:
        raise ValueError(f"y must have shape (m,), not {labels.shape}")
    if labels.dtype == np.bool_:
        return labels
    if labels.dtype.kind in "iufO":
        with suppress(TypeError):  # a missing value of pandas refuses to be compared
            positive = labels == 1
            if (positive | (labels == 0)).all() or (positive | (labels == -1)).all():
                return positive
    raise ValueError("labels must be True/False, 1/0 or +1/−1, with none missing")


def as_examples(X: ArrayLike, y: ArrayLike, features: int | None = 2) -> tuple[Floats, Bools]:
    points, labels = as_points(X, features), as_labels(y)
    if len(points) != len(labels):
        raise ValueError(f"X has {len(points)} rows but y has {len(labels)} labels")
    return points, labels


def as_samples(samples: ArrayLike, labels: ArrayLike, features: int | None = 2) -> tuple[Floats, Bools]:
    """Convert several training sets to (sets, m, features) points and (sets, m) booleans, or raise ValueError."""
    points, shape = as_numbers(samples, "samples"), np.shape(labels)
    if points.ndim != 3 or points.shape[:2] != shape or features not in (None, points.shape[2]):
        wanted = f"(sets, m, {features or 'd'})"
        raise ValueError(f"samples must be {wanted} and labels (sets, m), not {points.shape} and {shape}")
    return points, as_label_grid(labels)


def as_label_grid(labels: ArrayLike) -> Bools:
    """Convert labels of any shape to booleans of that shape, or raise ValueError."""
    grid = np.asarray(labels)
    return as_labels(grid.ravel()).reshape(grid.shape)
