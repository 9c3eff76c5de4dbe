"""Choosing the Classify page's size by cross-validation, and judging its hypothesis on the test set."""

from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.sweep import Size
from guiapp.model.evaluation.choosing import CrossValidationCurve
from guiapp.model.evaluation.judging import Judgement, judge
from guiapp.model.geometry import Rect
from guiapp.session.cache import cached
from guiapp.session.choosing.folds import Folding, curve_of, without_fold
from guiapp.session.classify.optimism import choices_after_folds
from guiapp.session.classify.state import is_one_run
from guiapp.session.data.dataset import Dataset, widened
from guiapp.session.data.points import Points
from guiapp.session.data.sealing import Looks, looks_at
from guiapp.session.document import Document
from guiapp.session.paths import put

_SEALED = Points.none()


def folding(document: Document) -> Folding:
    learner, data = document.classify.learner, document.data
    # The curve covers every size, so the chosen one is no part of the question. A run's sweep ends at its own size.
    size = max(learner.size, learner.with_defaults().size) if is_one_run(learner) else learner.sizes(1)[0]
    folds = document.classify.choosing.count(len(data.points))
    return Folding(learner.with_size(size), data.points, folds, data.shuffles)


def curve_on_show(document: Document) -> CrossValidationCurve | None:
    choosing = document.classify.activity == "choose" and len(document.data.points) > 1
    return curve_of(folding(document)) if choosing else None


def fold_on_show(document: Document) -> int:
    """From 1, or 0 if no fold is held out."""
    state = document.classify
    return state.choosing.held_out(len(document.data.points)) if state.activity == "choose" else 0


def data_on_plane(document: Document) -> Dataset:
    """While a fold is held out, it is the validation set."""
    data = document.data
    if not (fold := fold_on_show(document)):
        return data
    folds = document.classify.choosing.count(len(data.points))
    return data.but(points=without_fold(data.points, folds, data.shuffles, fold))


def taking(document: Document, size: Size, rule: str) -> Document:
    """With the size that the folds chose by this rule, refitted to all but the test points."""
    state = document.classify
    document = put(put(document, "classify.learner", state.learner.with_size(size)), "classify.choosing.fold", None)
    document = put(document, "data", document.data.all_training())
    return put(document, "classify.choices", choices_after_folds(document, rule))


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
def judged(hypothesis: Hypothesis, test: Points, points: Points) -> Judgement:
    return judge(hypothesis, test.X, test.y, points.X)
