"""Judging the Classify page's hypothesis on the test set."""

from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.evaluation.judging import Judgement, judge
from guiapp.model.evaluation.metrics import Metric
from guiapp.model.geometry import Rect
from guiapp.session.cache import cached
from guiapp.session.data.dataset import widened
from guiapp.session.data.points import Points
from guiapp.session.data.sealing import Looks, looks_at
from guiapp.session.document import Document

_SEALED = Points.none()


def looks_of(document: Document) -> Looks | None:
    """None while the test set is sealed, or there is none."""
    return looks_at(document.classify.looks, document.data.test_name) if len(document.data.test) else None


def is_open(document: Document, page: str) -> bool:
    return bool((looks := looks_of(document)) and page in looks.pages)


def seen_test(document: Document) -> Points:
    """The only way to the test points for anything that is shown."""
    return document.data.test if looks_of(document) else _SEALED


def frame_on_show(document: Document) -> Rect:
    return widened(document.data.frame, seen_test(document).X)


@cached(8)
def judged(hypothesis: Hypothesis, test: Points, points: Points, metric: Metric) -> Judgement:
    return judge(hypothesis, test.X, test.y, points.X, metric)
