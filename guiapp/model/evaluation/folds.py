"""k-fold cross-validation of one fit, or of every size, for classifiers and for regression."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from guiapp.model.arrays import Floats, Ints, as_whole
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.sweep import Size, simplest_within, size_array
from guiapp.model.evaluation.inputs import NAME_A_SETTING, Data, SizeAxis, checked_inputs, fit_once, size_axis
from guiapp.model.evaluation.metrics import ERROR, Metric
from guiapp.model.evaluation.results import Confusion, MeanErrors, Results
from guiapp.model.evaluation.tree_folds import tree_fold_results
from guiapp.model.learners.trees import TreeLearner
from guiapp.model.processes.parallel import Sharing, in_parallel
from guiapp.model.progress import part
from guiapp.model.streams import Stream

_ROUNDING = 1e-11
"""A regression's residual is only rounding if it is below this share of the targets' range."""


@dataclass(frozen=True)
class CrossValidation:
    errors: tuple[float, ...]
    """The metric on each fold, of the fit to all the other folds."""

    @property
    def mean(self) -> float:
        return float(np.mean(self.errors))

    @property
    def spread(self) -> float:
        """Return the sample standard deviation over the folds."""
        return float(np.std(self.errors, ddof=1))


@dataclass(frozen=True, eq=False)
class CrossValidationCurve:
    complexity: NDArray[Any]
    errors: Floats
    """(folds, sizes): the metric on each fold, of the fit to all the other folds."""
    larger_is_simpler: bool = False
    metric: Metric = ERROR

    @cached_property
    def mean(self) -> Floats:
        return self.errors.mean(axis=0)

    @cached_property
    def standard_error(self) -> Floats:
        """Return the folds' sample standard deviation / √folds."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.nan_to_num(self.errors.std(axis=0, ddof=1), nan=np.inf, posinf=np.inf) / len(self.errors) ** 0.5

    @property
    def best(self) -> Size:
        """Return the simplest size with the best mean."""
        return self.metric.best_size(self.complexity, self.mean, self.larger_is_simpler)

    @property
    def limit(self) -> float:
        """Return the mean that is one standard error worse than the best size's."""
        at = self.index(self.best)
        reach = self.standard_error[at]
        return float(self.mean[at] - reach if self.metric.larger_is_better else self.mean[at] + reach)

    @property
    def within_one_error(self) -> Size:
        """Return the simplest size whose mean is within one standard error of the best size's."""
        loss = self.metric.loss
        return simplest_within(self.complexity, loss(self.mean), loss(self.limit), self.larger_is_simpler)

    def index(self, size: Size) -> int:
        return self.complexity.tolist().index(size)

    def joined(self, other: "CrossValidationCurve") -> "CrossValidationCurve":
        """Return this curve with the other one's sizes too, in rising order."""
        sizes = np.concatenate([self.complexity, other.complexity])
        order = sizes.argsort()
        return replace(self, complexity=sizes[order], errors=np.hstack([self.errors, other.errors])[:, order])


class FoldResults(NamedTuple):
    """Each fold has the results of the fits to all the other folds. They serve every metric that needs their kind."""

    sizes: Sequence[Size]
    results: Sequence[Results]
    """There is one for each fold, or a single one whose arrays are (folds, sizes)."""
    larger_is_simpler: bool = False
    rounding: float = 0.0
    """A squared error below this counts as 0, so that rounding does not choose among exact fits."""

    def values(self, metric: Metric) -> Floats:
        """Return the (folds, sizes) values of the metric."""
        values = np.vstack([metric.of(results) for results in self.results])
        if np.isnan(values).any():
            raise CannotFit(f"The {metric.name} cannot be measured on a fold that lacks a class. Use fewer folds.")
        return np.where(abs(values) <= self.rounding, 0.0, values)

    def curve(self, metric: Metric) -> CrossValidationCurve:
        return CrossValidationCurve(size_array(self.sizes), self.values(metric), self.larger_is_simpler, metric)

    def of_one_fit(self, metric: Metric) -> CrossValidation:
        return CrossValidation(tuple(self.values(metric)[:, 0].tolist()))


def fold_numbers(y: NDArray[Any], folds: int, seed: int) -> Ints:
    """Return each example's fold. There are no more folds than examples.

    Each class is shuffled and shared out in turn, so the folds have like sizes and mixes. A regression's targets
    count as one class.
    """
    classes = y if y.dtype == bool else np.zeros(len(y), dtype=bool)
    order = np.lexsort([Stream.FOLDS.generator(seed).random(len(y)), classes])
    numbers = np.empty(len(y), dtype=np.intp)
    numbers[order] = np.arange(len(y)) % min(folds, len(y))
    return numbers


def _checked_fold_numbers(y: NDArray[Any], folds: int, seed: int) -> Ints:
    as_whole(folds, "folds", 2)
    if len(y) < 2:
        raise ValueError("Cross-validation needs at least two examples.")
    return fold_numbers(y, folds, seed)


def _on_fold(
    fit: Callable[[Any, Any], Any], examples: Data, numbers: Ints, needs: type[Results], fold: int
) -> tuple[Sequence[Size], Results]:
    """Fit to all but one fold. Return the sizes of the fits, and their results on that fold."""
    X, y = examples
    held = numbers == fold
    fits = fit(X[~held], y[~held])
    return fits.sizes, needs.on_examples(fits, X[held], y[held])


def _rounding(y: NDArray[Any]) -> float:
    return 0.0 if y.dtype == bool else float(_ROUNDING * np.ptp(y)) ** 2


def hold_out_each_fold(
    fit: Callable[[Any, Any], Any], examples: Data, folds: int, seed: int, needs: type[Results], sharing: Sharing
) -> FoldResults:
    """Fit to all but one fold, and run the fits on that fold, for each fold in turn. `fit` returns a row of fits."""
    numbers = _checked_fold_numbers(examples[1], folds, seed)
    found = in_parallel(partial(_on_fold, fit, examples, numbers, needs), range(numbers.max() + 1), sharing)
    sizes, results = zip(*found, strict=True)
    return FoldResults(sizes[0], results, rounding=_rounding(examples[1]))


def fold_results_by_size(axis: SizeAxis, examples: Data, folds: int, seed: int, needs: type[Results]) -> FoldResults:
    """Cross-validate every size on the axis, with the same folds for all."""
    numbers = _checked_fold_numbers(examples[1], folds, seed)
    if isinstance(axis.learner, TreeLearner) and axis.setting is None:
        # By default, the sizes are the depths, or the α, of the tree on all the examples.
        axis = axis._replace(values=axis.values or axis.fit(*examples).sizes)
        if needs in (MeanErrors, Confusion):
            results = tree_fold_results(axis.learner, *examples, numbers, axis.values, needs)  # type: ignore[arg-type]
            return FoldResults(axis.values or (), [results], axis.larger_is_simpler)

    # The first fit settles the sizes. It has the fewest examples, so every other fit has enough for them.
    count = int(numbers.max()) + 1
    with part(0, count):
        sizes, first = _on_fold(axis.fit, examples, numbers, needs, 0)
    on_fold = partial(_on_fold, axis._replace(values=sizes).fit, examples, numbers, needs)
    with part(1, count, count - 1):
        others = [results for _, results in in_parallel(on_fold, range(1, count), axis.learner.sharing)]
    return FoldResults(sizes, [first, *others], axis.larger_is_simpler, _rounding(examples[1]))


def cross_validation(
    learner: Any,
    X: ArrayLike,
    y: ArrayLike,
    folds: int = 5,
    seed: int = 0,
    *,
    metric: str | Metric = "error",
    miss_cost: float = 1.0,
) -> CrossValidation:
    """Return the metric on each of k folds, which hold each class in proportion."""
    learner, examples, _, metric = checked_inputs(learner, X, y, None, None, metric, miss_cost)
    results = hold_out_each_fold(partial(fit_once, learner), examples, folds, seed, metric.needs, learner.sharing)
    return results.of_one_fit(metric)


def cross_validation_curve(
    learner: Any,
    X: ArrayLike,
    y: ArrayLike,
    folds: int = 5,
    seed: int = 0,
    setting: str | None = None,
    values: Iterable[Any] | None = None,
    metric: str | Metric = "error",
    miss_cost: float = 1.0,
) -> CrossValidationCurve:
    """Return the metric on each of k folds, at each size of a learner or at these values of any setting.

    The other settings stay as they are. With as many folds as examples, it is leave-one-out.
    """
    learner, examples, _, metric = checked_inputs(learner, X, y, None, None, metric, miss_cost)
    if not (setting or learner.size_setting):
        raise ValueError(NAME_A_SETTING)
    return fold_results_by_size(size_axis(learner, setting, values), examples, folds, seed, metric.needs).curve(metric)
