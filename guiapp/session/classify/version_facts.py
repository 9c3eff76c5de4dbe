"""Words what the version space says about the next example, for a lesson's working."""

import numpy as np

from guiapp.model.theory.version_space import version_space
from guiapp.session.facts import WORDS, Fact, Reading
from guiapp.session.text.phrases import number


def _next_label(reading: Reading) -> str:
    return "+" if reading.validation.y[0] else "−"


def _next_votes(reading: Reading) -> str | None:
    """Say what the boxes that fit the training points say at the first validation point, and why."""
    X, y, place = reading.training.X, reading.training.y, reading.validation.X[:1]
    space = version_space(X, y) if X.shape[1] == 2 else None
    if space is None or space.specific is None or space.is_empty:
        return None
    if space.specific.contains(place)[0]:
        return "It is inside S. Every box holds S, so they all say + there."
    grown = version_space(np.vstack([X, place]), np.append(y, True)).specific
    assert grown
    reach = "It is outside S. The smallest box that holds both S and this point"
    if not len(in_the_way := X[~y & grown.contains(X)]):
        return f"{reach} holds none of the earlier − examples. So some boxes say + there, and others say −."
    across, up = map(number, in_the_way[0])
    return f"{reach} also holds the − at ({across}, {up}). So no box can reach it, and they all say − there."


FACTS = {"next_label": Fact(WORDS, _next_label), "next_votes": Fact(WORDS, _next_votes)}
