"""The test set: which points it takes, and how often it has been looked at.

Test points are moved out of `points`, which is all that a fit, a fold, a curve or a frame ever reads.
"""

from collections.abc import Iterable
from typing import NamedTuple

from guiapp.model.evaluation.judging import Judgement
from guiapp.model.settings import Setting
from guiapp.session.data.points import Points
from guiapp.session.text.phrases import counted, number, percent

TEST_SHARE = Setting(
    "Test share",
    "The share of the points that is sealed away, to judge the model once you have chosen it. A world draws that many"
    " fresh points.",
    0,
    0.9,
    0.01,
    percent=True,
    rare=True,
)


def painted_source(points: Points) -> str:
    """Names points that come from no world and no table."""
    return f"painted {points.X[:1].tolist()}"


class Looks(NamedTuple):
    """A test set that has been opened."""

    source: str
    times: int = 0
    models: tuple[str, ...] = ()
    """The digests of those whose test error has been on show."""
    pages: tuple[str, ...] = ()
    """Where it has been opened. A visit to another page must not spend a look unasked."""

    def seeing(self, models: Iterable[str]) -> "Looks":
        """Models that are seen together cost one look."""
        new = tuple(model for model in dict.fromkeys(models) if model not in self.models)
        return self._replace(times=self.times + 1, models=self.models + new) if new else self

    @property
    def fair(self) -> bool:
        return self.times <= 1


def looks_at(opened: tuple[Looks, ...], source: str) -> Looks | None:
    """None while that test set is sealed."""
    return next((each for each in opened if each.source == source), None)


def with_looks(opened: tuple[Looks, ...], looks: Looks) -> tuple[Looks, ...]:
    if looks in opened:
        return opened
    return (*(each for each in opened if each.source != looks.source), looks)


def opening(opened: tuple[Looks, ...], source: str, page: str) -> tuple[Looks, ...]:
    looks = looks_at(opened, source) or Looks(source)
    return opened if page in looks.pages else with_looks(opened, looks._replace(pages=(*looks.pages, page)))


def error_text(error: float | None, share: bool) -> str:
    """A share of mistakes, or a mean squared error."""
    return percent(error) if share else number(error)


def interval_text(judgement: Judgement, share: bool) -> str:
    if judgement.interval is None:
        return ""
    low, high = judgement.interval
    return f"{100 * low:.1f} to {percent(high)}" if share else f"{number(low)} to {number(high)}"


def fairness_text(looks: Looks, helped_choose: str = "") -> str:
    if helped_choose:
        return f"not fair: test rows helped choose {helped_choose}"
    return "fair: 1 look" if looks.fair else f"no longer fair: {counted(looks.times, 'look')}"


def judgement_text(judgement: Judgement, looks: Looks, share: bool) -> str:
    """For a line of a summary or a report."""
    count, interval = judgement.points, interval_text(judgement, share)
    among = f"{round(judgement.error * count):,} of {count:,}" if share else counted(count, "point")
    within = f"; 95\u00a0% interval {interval}" * bool(interval)
    return f"{error_text(judgement.error, share)} ({among}{within}), {fairness_text(looks, judgement.helped_choose)}"
