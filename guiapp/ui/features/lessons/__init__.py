"""This package shows lessons beside the live page, and opens hand-ins and grading."""

from guiapp.ui.features.lessons.menu import Lessons

__all__ = ["Lessons"]
