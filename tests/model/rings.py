import numpy as np


def filled(rings, points):
    """The even-odd rule, by counting crossings to the right."""
    crossings = np.zeros(len(points), dtype=int)
    x, y = points.T[:, :, None]
    for ring in rings:
        (x0, y0), (x1, y1) = ring.T, np.roll(ring, -1, axis=0).T
        spans = (y0 > y) != (y1 > y)
        crossings += (spans & (x < x0 + (y - y0) / np.where(y0 == y1, 1, y1 - y0) * (x1 - x0))).sum(axis=1)
    return crossings % 2 == 1
