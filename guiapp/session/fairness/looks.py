"""This module opens a test set, and records the looks at it."""

from collections.abc import Iterable
from functools import cache

from guiapp.model.evaluation.judging import Judgement
from guiapp.session.data.points import Points
from guiapp.session.document import Document
from guiapp.session.paths import put

_no_points = cache(Points.none)


def is_open(document: Document, page: str) -> bool:
    """Tell whether the user has opened the test set on this page. A visit to another page spends no look."""
    return getattr(document, page).test_open and len(document.data_of(page).test) > 0


def opened(document: Document, page: str) -> Document:
    return put(document, f"{page}.test_open", True) if len(document.data_of(page).test) else document


def seen_test(document: Document) -> Points:
    """Return the test points of Classify and Compare, or none while they are sealed. Every view asks here."""
    if is_open(document, "classify") or is_open(document, "compare"):
        return document.data.test
    return _no_points(len(document.data.features))


def was_seen(document: Document, page: str) -> bool:
    """Tell whether any model's error has been seen on any of this page's test rows."""
    return bool(document.usage.looks_at(document.data_of(page).test.rows))


def was_seen_again(document: Document, page: str) -> bool:
    """Tell whether another model's error has been seen on this page's test rows since the first look."""
    looks = document.usage.looks_at(document.data_of(page).test.rows)
    return any(len(each.models) > each.seen_first for each in looks)


def after_seeing(document: Document, page: str, judgements: Iterable[Judgement]) -> Document:
    """Record that these test errors were seen together."""
    usage = document.usage.seeing(document.data_of(page).test.rows, (each.model for each in judgements))
    return put(document, "usage", usage)


def after_command(document: Document, page: str, judgement: Judgement | None) -> Document:
    """Record a run of the command line, which cannot know what its other runs did with the same rows.

    A run that only repeats a look that is on record adds no doubt about the test rows.
    """
    data = document.data_of(page)
    seen = after_seeing(document, page, [judgement] if judgement else [])
    usage = seen.usage.with_unrecorded(data.points.rows)
    if seen is not document:
        usage = usage.with_unrecorded(data.test.rows)
    return put(document, "usage", usage)
