"""Some learners have a number of steps, such as rounds or epochs, as their size. One run holds every size."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_examples
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import Learner
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.world import World

_LARGEST_PLOTTED = 1000


class Stepwise(Hypothesis):
    """This hypothesis remembers the steps that led to it."""

    @property
    @abstractmethod
    def last(self) -> int:
        """Return the number of steps that it took."""

    @abstractmethod
    def after(self, step: int) -> "Stepwise":
        """Return the hypothesis as it was after that many steps. Past the last step, it stays as it is."""

    def labels_after(self, steps: Sequence[int], X: Floats) -> Iterator[Bools]:
        """Yield the points' labels after each of these steps, which must rise."""
        return (self.after(step).decide(X) for step in steps)

    def disagreements_after(self, steps: Sequence[int], world: World) -> Iterator[float]:
        """Yield P(h ≠ f) after each of these steps, which must rise."""
        return (self.after(step).disagreement(world) for step in steps)


class StepSweep(SizeSweep):
    def __init__(self, run: Stepwise, sizes: Sequence[int]) -> None:
        super().__init__(sizes, [run.after(size) for size in sizes])
        rising, self._back = np.unique(np.minimum(self.sizes, run.last).astype(np.intp), return_inverse=True)
        self._run, self._steps = run, rising.tolist()

    def _gathered(self, results: Iterator[object]) -> np.ndarray:
        found = []
        for result in results:
            found.append(result)
            checkpoint(len(found) / len(self._steps))
        return np.array(found)[self._back]

    def predictions(self, X: Floats) -> Bools:
        return self._gathered(self._run.labels_after(self._steps, X))

    def errors(self, X: Floats, y: Bools) -> Floats:
        X, y = as_examples(X, y, self._run.feature_count)
        return self._gathered(np.count_nonzero(said != y) for said in self._run.labels_after(self._steps, X)) / len(y)

    def disagreements(self, world: World) -> Floats:
        return self._gathered(self._run.disagreements_after(self._steps, world))


class StepwiseLearner(Learner, frozen=True):
    def learn(self, X: Floats, y: Bools) -> Stepwise:
        raise NotImplementedError

    def sizes(self, m: int) -> Sequence[int]:
        assert self.size_range
        return [size for size in self.size_range.stops((1, 2, 5)) if size <= _LARGEST_PLOTTED]

    def sweep(self, X: ArrayLike, y: ArrayLike, sizes: Sequence[int] | None = None) -> SizeSweep:
        """Fit once, and keep these steps. By default, keep every step up to the number that the learner is set to."""
        sizes = range(1, self.size + 1) if sizes is None else sizes
        return StepSweep(self.with_size(max(sizes, default=1)).learn(*self.checked(X, y)), sizes)
