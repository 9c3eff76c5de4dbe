"""Every page that takes a world of fruit shares these settings, and the rules that keep them possible together."""

import math
from typing import Any, NamedTuple

from guiapp.model.settings import Setting
from guiapp.model.worlds.world import WORLDS

POSITIVES = Setting(
    "Share of +",
    "The share of the world's labels that are +. Flipped labels count too, so the label noise is kept to at most half"
    " of the rarer class's share.",
    0.01,
    0.99,
    0.01,
    percent=True,
    none="natural",
    rare=True,
)

NO_SHIFT = "none"
SHIFT = Setting(
    "Shift",
    "Let the test points and the true error come from another distribution than the training and validation points.",
    choices=(
        (NO_SHIFT, "No shift"),
        ("region", "Shift: a new region"),
        ("drift", "Shift: colours drift"),
        ("share", "Shift: a new share of +"),
    ),
    rare=True,
)
SHIFT_REMARKS = {
    "region": "The world is shifted to the redder half. Only true and test errors show it.",
    "drift": "The world is shifted to redder fruit. Only true and test errors show it.",
    "share": "The world is shifted to 90\u00a0% of one class. Only true and test errors show it.",
}


class Labels(NamedTuple):
    """These two settings of a world limit each other."""

    noise: float
    positives: float | None

    @property
    def most_noise(self) -> float:
        """Return half of the rarer class's share, rounded down to a whole percent."""
        if self.positives is None:
            return 0.5
        return math.floor(round(50 * min(self.positives, 1 - self.positives), 6)) / 100

    def check(self) -> None:
        if self.noise > self.most_noise:
            raise ValueError(f"with a share of + of {self.positives:g}, the noise must be at most {self.most_noise:g}")

    def changing(self, field: str, value: Any) -> "Labels":
        """Return the settings after a change to "noise", "positives" or "world_name". The other setting gives way."""
        if field == "positives":
            POSITIVES.check(field, value)
            return Labels(min(self.noise, Labels(0.0, value).most_noise), value)
        if field == "noise":
            return Labels(value, self._share_for(value))
        # Where the classes overlap, the labels are uncertain already.
        return self._replace(noise=0.0) if value in WORLDS and WORLDS[value].overlaps else self

    def _share_for(self, noise: float) -> float | None:
        """Return the nearest share of + that allows this much noise, or None if no share does."""
        if self.positives is None or noise <= self.most_noise:
            return self.positives
        if (rarer := 2 * math.ceil(round(100 * noise, 6))) > 50:
            return None
        return (rarer if self.positives < 0.5 else 100 - rarer) / 100
