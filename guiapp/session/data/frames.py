"""A frame is the view of the plane that shows a dataset's points."""

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.geometry import FRUIT_PLANE, Rect


def frame_around(X: Floats) -> Rect:
    """Return a view of these points with a margin, which has an area even if they do not."""
    if not len(X):
        return FRUIT_PLANE
    tight = Rect.around(np.clip(X, -1e300, 1e300))
    margin = np.where(tight.span > 0, tight.span * 0.06, np.where(tight.low == 0, 1, np.abs(tight.low) * 0.1))
    margin = np.maximum(margin, np.maximum(np.abs(tight.low) * 1e-13, 1e-290))
    (left, bottom), (right, top) = (tight.low - margin).tolist(), (tight.high + margin).tolist()
    return Rect(left, right, bottom, top)


def widened(frame: Rect, X: Floats) -> Rect:
    """Return the frame, or a larger one that also shows these points."""
    if frame.contains(X).all():
        return frame
    return Rect.around(np.concatenate([frame.corners(), frame_around(X).corners()]))


def check_frame(frame: Rect) -> None:
    if not all(0 < span < np.inf for span in frame.span):
        raise ValueError("the frame must have a finite width and height above zero")
