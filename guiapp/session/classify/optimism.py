"""Whether the validation points, or rows that are now test rows, have had a say in the Classify page's hypothesis."""

from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.settings import settings_of
from guiapp.session.classify.stage import Stage
from guiapp.session.data.choices import Choices, Sample, SizeChoice, choice_of, used_test_rows, with_choice
from guiapp.session.document import Document
from guiapp.session.text.sizes import size_phrase


def _pick(document: Document, learner: Learner) -> tuple[str, float | None, Sample]:
    data = document.data
    size = learner.size if learner.size_setting else None
    return (
        f"{learner.key()} {learner.size_setting}",
        size,
        Sample(data.title or f"{data.world_name} {data.seed}", data),
    )


def choices_after_pick(document: Document, curve: ErrorCurve) -> Choices:
    """The user has just set the learner's size, with this curve of errors by size on show."""
    model, size, sample = _pick(document, document.classify.learner)
    largest = curve.complexity[-1]
    starred = curve.best == (largest if size is None else min(size, largest))
    return with_choice(document.classify.choices, model, size, sample) if starred else document.classify.choices


def choices_after_stop(document: Document, curve: ErrorCurve, step: int) -> Choices:
    """The user has just stopped a run at this step, with this curve of errors by step on show."""
    state = document.classify
    if step != curve.best:
        return state.choices
    return with_choice(state.choices, *_pick(document, state.learner.with_size(step)))


def choices_after_folds(document: Document, rule: str) -> Choices:
    """The learner's size has just been taken from the folds, by this rule."""
    folds = document.classify.choosing.count(len(document.data.points))
    return with_choice(document.classify.choices, *_pick(document, document.classify.learner), folds, rule)


def _by_each_size(learner: Learner) -> list[Learner]:
    axis = settings_of(type(learner)).get("size_by")
    return [learner.but(size_by=name) for name, _ in axis.choices] if axis else [learner]


def size_choices(document: Document, learner: Learner) -> dict[str, SizeChoice]:
    """What chose each of the learner's sizes, by the size's name, whichever of them is on the axis now."""
    choices = document.classify.choices
    found = {each.size_name: choice_of(choices, *_pick(document, each)) for each in _by_each_size(learner)}
    return {name: choice for name, choice in found.items() if choice}


def chosen_on_test_rows(document: Document, *learners: Learner) -> str:
    """Those of their sizes that rows of the test set helped to choose, such as "the degree and λ", or ""."""
    sized = (each for learner in learners for each in _by_each_size(learner))
    used = (size_phrase(each) for each in sized if used_test_rows(document.classify.choices, *_pick(document, each)))
    return " and ".join(dict.fromkeys(used))


def size_was_chosen(document: Document, learner: Learner) -> bool:
    return bool(len(document.data.validation) and size_choices(document, learner))


def choices_behind(document: Document, stage: Stage) -> dict[str, SizeChoice]:
    """Those of the hypothesis at this stage."""
    state = document.classify
    unfinished = stage.unfinished or (state.by_hand and not state.finished)
    return {} if unfinished else size_choices(document, state.learner)


def validation_uses(document: Document, stage: Stage) -> tuple[str, ...]:
    """What the validation points did for the hypothesis at this stage. If anything, their error is optimistic."""
    chosen = choices_behind(document, stage) if len(document.data.validation) else {}
    sizings = _by_each_size(document.classify.learner) if chosen else []
    sized = [f"chose {size_phrase(each)}" for each in sizings if each.size_name in chosen]
    return tuple(dict.fromkeys(filter(None, [*sized, stage.validation_use])))
