"""A page declares here what reports, slides and decks take from it besides its panels."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox

from guiapp.ui.widgets.basic import Figure, Message
from guiapp.ui.widgets.stepper import Stepper


class Readouts(NamedTuple):
    """These are for the page's present document. One that the page has hidden is left out of an export."""

    numbers: Sequence[Figure] = ()
    """These are the headline numbers."""
    messages: Sequence[Message] = ()
    """A slide repeats the first that says anything, and a report repeats them all."""
    stepper: Stepper | None = None
    """Decks and animations go through its steps."""
    picks: Sequence[QComboBox] = ()
    """These lists only choose what to look at, so a scene's layout keeps their choices."""
