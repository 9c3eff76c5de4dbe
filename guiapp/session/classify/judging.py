"""This module judges the Classify page's hypothesis on the test set."""

from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.evaluation.judging import Judgement, judge
from guiapp.model.evaluation.metrics import Metric
from guiapp.model.geometry import Rect
from guiapp.session.cache import cached
from guiapp.session.data.frames import widened
from guiapp.session.data.points import Points
from guiapp.session.document import Document
from guiapp.session.fairness.looks import seen_test


def frame_on_show(document: Document) -> Rect:
    return widened(document.data.frame, document.data.places(seen_test(document).X))


@cached(8)
def judged(hypothesis: Hypothesis, test: Points, points: Points, metric: Metric) -> Judgement:
    return judge(hypothesis, test.X, test.y, points.X, metric)
