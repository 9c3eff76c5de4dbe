"""This module defines the built-in worlds on the unit square, and the world that a user paints."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.worlds.distribution import Bilinear, Distribution


def _bump(distance: Floats, width: float) -> Floats:
    return np.exp(-0.5 * (distance / width) ** 2)


def _radius(u: Floats, v: Floats) -> Floats:
    return np.sqrt((u - 0.5) ** 2 + (v - 0.5) ** 2)


def _from_moon(u: Floats, v: Floats) -> Floats:
    """Return the distance to the upper half circle. The other moon is this one given half a turn."""
    across, up = (u - 0.37) / 0.26, (v - 0.42) / 0.36
    # Below the centre, the nearest point is a tip.
    below = up < 0
    return abs(np.hypot(abs(across) - below, up) - ~below)


def _spiral(u: Floats, v: Floats) -> Floats:
    radius = _radius(u, v)
    return radius * np.sin(np.arctan2(v - 0.5, u - 0.5) - 5 * np.pi * radius)


_CLOUD_WIDTH = 0.12
"""This is σ of the overlap world's clouds. The plane cuts off less than a thousandth of each."""
_CLOUD_OFFSET = _CLOUD_WIDTH / 2**0.5
"""Each centre lies this far from the middle along both axes, which puts the centres 2σ apart."""


def _clouds(u: Floats, v: Floats) -> Floats:
    minus, plus = (
        _bump(u - centre, _CLOUD_WIDTH) * _bump(v - centre, _CLOUD_WIDTH)
        for centre in (0.5 - _CLOUD_OFFSET, 0.5 + _CLOUD_OFFSET)
    )
    return minus + plus


def _ruled(*places: float) -> tuple[tuple[tuple[float, float], ...], ...]:
    return tuple(line for at in places for line in (((at, 0), (at, 1)), ((0, at), (1, at))))


WORLDS: dict[str, Distribution] = {
    "disc": Distribution("Ripe fruit (disc)", lambda u, v: 0.33 - _radius(u, v)),
    "box": Distribution(
        "Just right (box)",
        lambda u, v: np.minimum(np.minimum(u - 0.3, 0.8 - u), np.minimum(v - 0.25, 0.75 - v)),
        lines=(((0.3, 0.25), (0.8, 0.25), (0.8, 0.75), (0.3, 0.75), (0.3, 0.25)),),
    ),
    "diagonal": Distribution("Trade-off (diagonal)", lambda u, v: u + v - 1, lines=(((0, 1), (1, 0)),)),
    "corner": Distribution("Red and heavy (corner)", lambda u, v: 1 - ((1 - u) / 0.55) ** 2 - ((1 - v) / 0.95) ** 2),
    "xor": Distribution("Either, not both (xor)", lambda u, v: (0.5 - u) * (v - 0.5), lines=_ruled(0.5)),
    "moons": Distribution(
        "Two harvests (moons)",
        lambda u, v: _from_moon(1 - u, 1 - v) - _from_moon(u, v),
        lambda u, v: _bump(_from_moon(u, v), 0.2) + _bump(_from_moon(1 - u, 1 - v), 0.2) + 1e-3,
    ),
    "clusters": Distribution(
        "Two varieties (clusters)",
        lambda u, v: (
            ((u - 0.36) ** 2 + (v - 0.4) ** 2) / 0.17**2 - ((u - 0.66) ** 2 + (v - 0.63) ** 2) / 0.11**2 + 1.74
        ),
        lambda u, v: (
            _bump(u - 0.36, 0.17) * _bump(v - 0.4, 0.17) / 0.17**2
            + _bump(u - 0.66, 0.11) * _bump(v - 0.63, 0.11) / 0.11**2
        ),
    ),
    "ring": Distribution("Not the middle (ring)", lambda u, v: 0.1 - abs(_radius(u, v) - 0.3)),
    "spiral": Distribution("Tangled (spiral)", _spiral, lambda u, v: _bump(_radius(u, v), 0.35)),
    "stripes": Distribution("Seasons (stripes)", lambda u, v: np.sin(np.pi * (3.4 * u - 1.9 * v + 0.25))),
    "checkerboard": Distribution(
        "Patchwork (checkerboard)",
        lambda u, v: np.sin(4 * np.pi * u) * np.sin(4 * np.pi * v),
        lines=_ruled(0.25, 0.5, 0.75),
    ),
    "overlap": Distribution(
        "Hard to tell (overlap)",
        lambda u, v: 2 * _CLOUD_OFFSET * (u + v - 1) / _CLOUD_WIDTH**2,
        _clouds,
        overlaps=True,
    ),
}


@dataclass(frozen=True)
class Painting:
    """A painting is the field of a square mask. Equal masks give equal fields."""

    pixels: bytes
    side: int

    @cached_property
    def _softened(self) -> Floats:
        """Return the mask as ±1 with a border of one pixel, blurred so that its outline has no staircase."""
        mask = np.frombuffer(self.pixels, dtype=np.bool_).reshape(self.side, self.side)
        sharp = np.pad(np.where(mask, 1.0, -1.0), 3, mode="edge")
        soft = sharp
        for _ in range(4):
            soft = ((soft[:-2] + soft[2:]) / 4 + soft[1:-1] / 2).T
        # Each pixel's centre keeps its label, so a thin line survives.
        sharp = sharp[2:-2, 2:-2]
        return np.ascontiguousarray(sharp * np.maximum(soft * sharp, 0.02))

    def __call__(self, u: Floats, v: Floats) -> Floats:
        column, row = (np.clip(along, 0, 1) * self.side + 0.5 for along in (u, v))
        return Bilinear(len(self._softened), column, row)(self._softened)
