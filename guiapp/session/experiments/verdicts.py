"""What an experiment found, and the wording that all experiments share."""

from typing import NamedTuple

from guiapp.session.text.phrases import counted, number


class Verdict(NamedTuple):
    title: str
    body: str
    figures: dict[str, str]
    """The headline numbers, by caption."""


def chance(share: float) -> str:
    """Return a probability in per cent. A rare event is never shown as 0 %."""
    return "< 0.001\u00a0%" if 0 < share < 1e-5 else f"{number(100 * share)}\u00a0%"


def out_of(count: int, done: int) -> str:
    """Return a count of trials, such as "3 of 100 trials (3 %)"."""
    if 0 < count < done:
        return f"{count:,} of {counted(done, 'trial')} ({chance(count / done)})"
    return f"{count:,} of {counted(done, 'trial')}"


def what_bound_allows(measured: float, allowed: float, bound: str) -> str:
    """Return a sentence that sets the measured share of failures beside the share that a bound allows."""
    if measured <= allowed:
        return f"{bound} allows {chance(allowed)}."
    return f"{bound} allows {chance(allowed)}; a run of finitely many trials can pass that by chance."
