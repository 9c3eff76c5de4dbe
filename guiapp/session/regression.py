"""What the user has chosen on the Regression page."""

from guiapp.session.paths import State


class RegressionState(State, frozen=True):
    pass
