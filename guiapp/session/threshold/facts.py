"""What lessons may check and quote of the confusion matrix and the scores, on the Classify and Compare pages."""

from functools import partial
from typing import Any

from guiapp.session.compare.state import CELLS
from guiapp.session.facts import COUNT, NUMBER, SHARE, Fact

_KINDS = {
    **dict.fromkeys(("recall", "precision", "false_alarm_rate", "balanced_error"), SHARE),
    **dict.fromkeys(("cost", "auc", "average_precision"), NUMBER),
}


def _measure(role: str, name: str, reading: Any) -> float | None:
    return getattr(reading.measures.get(role), name, None)


def _count(role: str, cell: str, reading: Any) -> int | None:
    count = _measure(role, cell, reading)
    return None if count is None else round(count)


MEASURES = {
    f"{role}_{name}": Fact(kind, partial(_measure, role, name))
    for role in ("training", "validation", "true")
    for name, kind in _KINDS.items()
} | {
    f"{role}_{cell}s": Fact(COUNT, partial(_count, role, cell)) for role in ("training", "validation") for cell in CELLS
}
