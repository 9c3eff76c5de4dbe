"""This module finds where a stroke puts points, and which it touches. `radius` is the brush's size on each axis."""

import numpy as np

from guiapp.model.arrays import Bools, Floats


def dabs(start: Floats, end: Floats, radius: Floats, density: float, owed: float) -> tuple[Floats, float]:
    """Return evenly spaced places from start to end, `density` of them for each brush width travelled.

    `owed` is the part of a dab left over from the last move, so a slow stroke paints as much as a fast one.
    """
    due = float(np.hypot(*((end - start) / radius))) / 2 * density
    along = (np.arange(1, int(owed + due) + 1) - owed) / max(due, 1e-12)
    return start + along[:, None] * (end - start), (owed + due) % 1


def scatter(centres: Floats, radius: Floats, rng: np.random.Generator) -> Floats:
    """Return one point for each centre, uniform within the brush."""
    distance, angle = np.sqrt(rng.random(len(centres))), rng.random(len(centres)) * 2 * np.pi
    return centres + radius * np.column_stack([distance * np.cos(angle), distance * np.sin(angle)])


def touched(X: Floats, start: Floats, end: Floats, radius: Floats) -> Bools:
    """Tell for each point whether the brush passes over it on its way from start to end."""
    low, high = np.minimum(start, end) - radius, np.maximum(start, end) + radius
    # Only the points in the stroke's bounding box need the exact test.
    x, y = X[:, 0], X[:, 1]
    near = (x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1])
    # Measured in radii from the start, the brush is a disc of radius 1.
    points = (X[near] - start) / radius
    stroke = (end - start) / radius
    squared_length = max(float(stroke @ stroke), 1e-12)
    share_of_stroke = np.clip(points @ stroke / squared_length, 0, 1)
    closest_on_stroke = share_of_stroke[:, None] * stroke
    near[near] = ((points - closest_on_stroke) ** 2).sum(axis=1) <= 1
    return near


def nearest(X: Floats, place: Floats, radius: Floats) -> int | None:
    """Return the index of the closest point within the radius."""
    near = np.flatnonzero(touched(X, place, place, radius))
    if not len(near):
        return None
    squared_distances = (((X[near] - place) / radius) ** 2).sum(axis=1)
    return int(near[squared_distances.argmin()])
