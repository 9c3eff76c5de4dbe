"""This package makes learners of scikit-learn's classifiers, learner files, and objects of the calling program."""

from contextvars import ContextVar

from guiapp.model.core.learner import Learner

in_background = ContextVar("in_background", default=False)
"""A job that can wait sets this. Outside code does such work in a second process."""

not_run: ContextVar[set[Learner] | None] = ContextVar("not_run", default=None)
"""A job that can ask the user puts a set here. It collects the learners whose code was needed but not allowed."""
