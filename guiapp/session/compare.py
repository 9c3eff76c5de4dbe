"""What the user has chosen on the Compare page."""

from guiapp.session.paths import State


class CompareState(State, frozen=True):
    pass
