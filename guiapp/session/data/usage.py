"""This module holds the record of what each row has been used for.

The record only ever grows: Undo cannot make anyone forget what they have seen.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

from msgspec import Struct, structs

from guiapp.model.evaluation.metrics import as_metric
from guiapp.session.data.identity import NO_ROWS, RowSet, shared_count, union
from guiapp.session.text.metrics import best_word


class Use(NamedTuple):
    """These rows were in use while something was chosen."""

    choice: str
    """This names it in a sentence, such as "the depth"."""
    rows: RowSet


class Looks(NamedTuple):
    """The errors of these models have been seen on these test rows."""

    rows: RowSet
    models: tuple[str, ...]
    """Each is a digest of a model's predictions."""
    seen_first: int
    """This many of them were seen together at the first look, as they are on Compare."""


class Usage(Struct, frozen=True, forbid_unknown_fields=True):
    uses: tuple[Use, ...] = ()
    looks: tuple[Looks, ...] = ()
    unrecorded: RowSet = NO_ROWS
    """These rows may have had other uses that no record holds, such as other runs of `overfit-lab fit`."""

    def choices_on(self, rows: RowSet) -> tuple[str, ...]:
        """List what was chosen while any of these rows were in use."""
        return tuple(use.choice for use in self.uses if shared_count(use.rows, rows))

    def looks_at(self, rows: RowSet) -> tuple[Looks, ...]:
        """List the looks at the test sets that share a row with these."""
        return tuple(looks for looks in self.looks if shared_count(looks.rows, rows))

    def choosing(self, choice: str, rows: RowSet) -> Self:
        """Record that this was chosen while these rows were in use."""
        known = dict(self.uses)
        earlier = known.get(choice, NO_ROWS)
        known[choice] = union(earlier, rows)
        if known[choice] is earlier:
            return self
        return structs.replace(self, uses=tuple(Use(*each) for each in known.items()))

    def seeing(self, rows: RowSet, models: Iterable[str]) -> Self:
        """Record that the errors of these models were seen together on these test rows."""
        models = tuple(dict.fromkeys(models))
        return self._with_looks(Looks(rows, models, len(models))) if models else self

    def _with_looks(self, new: Looks) -> Self:
        earlier = next((looks for looks in self.looks if looks.rows == new.rows), None)
        if earlier is None:
            return structs.replace(self, looks=(*self.looks, new))
        both = earlier._replace(models=tuple(dict.fromkeys(earlier.models + new.models)))
        if both == earlier:
            return self
        return structs.replace(self, looks=tuple(both if looks is earlier else looks for looks in self.looks))

    def with_unrecorded(self, rows: RowSet) -> Self:
        unrecorded = union(self.unrecorded, rows)
        return self if unrecorded is self.unrecorded else structs.replace(self, unrecorded=unrecorded)

    def merged(self, other: "Usage") -> Self:
        """Return all that the two records hold. It is this very record if the other adds nothing."""
        if other is self:
            return self
        usage = self.with_unrecorded(other.unrecorded)
        for choice, rows in other.uses:
            usage = usage.choosing(choice, rows)
        for looks in other.looks:
            usage = usage._with_looks(looks)
        return usage

    def without_samples(self) -> "Usage":
        """Leave out the points of worlds' samples. Each lesson and scene presents its sample as a new one."""
        uses = tuple(Use(choice, rows.without_samples) for choice, rows in self.uses if len(rows.without_samples))
        looks = tuple(looks for looks in self.looks if len(looks.rows.without_samples))
        return Usage(uses, looks, self.unrecorded.without_samples)


class SizeChoice(NamedTuple):
    """The user took this size from the folds, or had the validation points pick it."""

    model: str
    setting: str
    """This setting of the model was its size."""
    size: float | None
    rows: RowSet
    folds: int = 0
    """This many folds chose it. It is 0 if the validation points did."""
    rule: str = "best"
    """The other rule is "within_one_error"."""
    metric: str = "error"

    def how(self, points: int) -> str:
        """Say how it was chosen, such as "5-fold cross-validation, by the least mean error"."""
        metric = as_metric(self.metric)
        if not self.folds:
            return f"the validation points, by the {best_word(metric)} {metric.name}"
        if self.rule == "best":
            rule = f"the {best_word(metric)} mean {metric.name}"
        elif self.metric == "error":
            rule = "the one-standard-error rule"
        else:
            rule = f"the one-standard-error rule on the {metric.name}"
        return f"{folds_name(self.folds, points)} cross-validation, by {rule}"


def folds_name(folds: int, points: int) -> str:
    return "leave-one-out" if folds >= points else f"{folds:,}-fold"
