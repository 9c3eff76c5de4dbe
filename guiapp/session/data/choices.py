"""The model sizes that validation or cross-validation has chosen. The validation error of such a size is optimistic."""

from typing import NamedTuple, Self

import numpy as np

from guiapp.session.data.dataset import SampledPoints

OPTIMISTIC = "Validation, optimistic"
"""The caption of such an error."""

_WITNESSES = 8


class Sample(NamedTuple):
    """Points, and the name of their source: a world with its seed, or a table."""

    source: str
    data: SampledPoints


class Sealed(NamedTuple):
    """The test set at the time of a choice. With one seed, a larger test set only adds rows to a smaller one."""

    seed: int = 0
    rows: int = 0
    sampled: int = 0
    """How many points the world had given."""
    table: str = ""
    """Names the table, whichever of its columns are in use."""

    @classmethod
    def of(cls, data: SampledPoints) -> Self:
        sampled = max(int(each.origins.max(initial=-1)) for each in (data.points, data.test)) + 1
        rows = len(data.test) if data.test_share else 0
        return cls(data.test_seed, rows, sampled, data.test_source if data.title else "")

    def lacks_rows_of(self, data: SampledPoints) -> bool:
        """Whether the test share has since taken rows that were in use then."""
        old = int((data.test.origins < self.sampled).sum()) if data.test_share else 0
        return old > (self.rows if data.test_seed == self.seed else 0)


class SizeChoice(NamedTuple):
    """The user picked this size of this model while it was the best by validation, or took it from the folds."""

    model: str
    """With the setting that the size is of."""
    size: float | None
    source: str
    witnesses: tuple[float, ...]
    """The x of a few of the points. Painting or splitting again leaves some of them; new points leave none."""
    folds: int = 0
    """How many chose it, or 0 for the validation points."""
    rule: str = "best"
    """Or "within_one_error"."""
    sealed: Sealed = Sealed()

    def how(self, points: int) -> str:
        """Such as "5-fold cross-validation, by the least mean error"."""
        if not self.folds:
            return "the validation points, by the least error"
        rule = "the least mean error" if self.rule == "best" else "the one-standard-error rule"
        return f"{folds_name(self.folds, points)} cross-validation, by {rule}"


def folds_name(folds: int, points: int) -> str:
    return "leave-one-out" if folds >= points else f"{folds:,}-fold"


Choices = tuple[SizeChoice, ...]


def _was_made_on(choice: SizeChoice, sample: Sample) -> bool:
    parts = sample.data.points, sample.data.test
    return choice.source == sample.source and any(np.isin(each.X[:, 0], choice.witnesses).any() for each in parts)


def choice_of(choices: Choices, model: str, size: float | None, sample: Sample) -> SizeChoice | None:
    return next((old for old in choices if (old.model, old.size) == (model, size) and _was_made_on(old, sample)), None)


def used_test_rows(choices: Choices, model: str, size: float | None, sample: Sample) -> bool:
    """Whether rows that are now test rows helped to choose this size."""
    data = sample.data
    return any(
        (old.model, old.size) == (model, size)
        and old.sealed.lacks_rows_of(data)
        and (old.sealed.table == data.test_source if old.sealed.table else _was_made_on(old, sample))
        for old in choices
    )


def with_choice(
    choices: Choices, model: str, size: float | None, sample: Sample, folds: int = 0, rule: str = "best"
) -> Choices:
    x, sealed = sample.data.points.X[:, 0], Sealed.of(sample.data)
    new = SizeChoice(model, size, sample.source, tuple(x[:: len(x) // _WITNESSES + 1].tolist()), folds, rule, sealed)
    if (old := choice_of(choices, model, size, sample)) and (old.folds, old.rule, old.sealed) == (folds, rule, sealed):
        return choices
    return (*(old for old in choices if old.source == new.source and (old.model, old.size) != (model, size)), new)
