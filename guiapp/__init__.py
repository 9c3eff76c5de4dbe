"""Overfit Lab: why machines can learn, and why they overfit."""

from pkgutil import resolve_name
from typing import Any

__version__ = "3.0.0"


def show(X: Any = None, y: Any = None, model: Any = None) -> None:
    """Open the window on these points and labels, with this learner. Every argument is optional.

    X is an array or a data frame, and its first two columns of numbers are the axes. The model is one of our
    learners or any object with `fit` and `predict`, and is never changed. In a script, this returns when the window
    closes. In IPython or Jupyter it returns at once.
    """
    resolve_name("guiapp.cli.show:show")(X, y, model)  # by name, so that importing this package loads no Qt
