"""What the user has chosen on the Bias and variance page."""

from guiapp.session.paths import State


class BiasVarianceState(State, frozen=True):
    pass
