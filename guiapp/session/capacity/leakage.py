"""Leakage: features that are selected before the folds, and inside them, on pure noise."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.processes.parallel import Sharing, in_parallel
from guiapp.model.settings import settings_of
from guiapp.model.theory.experiments.leakage import TRUE_ERROR, FoldErrors, NoiseTables, ranked_features
from guiapp.session.cache import cached
from guiapp.session.capacity.state import CapacityState
from guiapp.session.experiments.trials import so_far
from guiapp.session.experiments.verdicts import Verdict
from guiapp.session.text.phrases import counted, percent

SAMPLES = 30
_CLEAR_GAP = 0.05
"""Two means that are closer than this could differ by chance."""


@dataclass(frozen=True, eq=False)
class LeakageRun:
    tables: NoiseTables
    sizes: Ints
    """These are the numbers of features kept."""
    kept: int
    """The user has chosen this one of the sizes."""
    errors: Floats
    """(samples, 2, sizes): the errors with selection before the folds, and inside them."""

    @property
    def curves(self) -> FoldErrors:
        return FoldErrors(*self.errors.mean(axis=0))

    @property
    def before(self) -> float:
        return float(self.curves.before[self.sizes == self.kept][0])

    @property
    def inside(self) -> float:
        return float(self.curves.inside[self.sizes == self.kept][0])


def tables_of(state: CapacityState) -> NoiseTables:
    return NoiseTables(state.leakage_m, state.noise_features, state.seed)


@cached(2)
def _errors_so_far(tables: NoiseTables, sizes: tuple[int, ...]) -> dict[int, Floats]:
    """Return the errors of the samples that are done, by their number."""
    return {}


def _errors_by_sample(tables: NoiseTables, sizes: Ints) -> Iterator[Floats]:
    known = _errors_so_far(tables, tuple(sizes.tolist()))
    missing = [index for index in range(SAMPLES) if index not in known]
    found = in_parallel(partial(tables.fold_errors, kept=sizes), missing, Sharing.IN_CHILD)
    with closing(found):
        for index in range(SAMPLES):
            if index in missing:
                known[index] = np.array([next(found)])
            yield known[index]


def leakage_runs(tables: NoiseTables, kept: int) -> Iterator[LeakageRun]:
    """Yield the results so far, until all the samples are done. No more features are kept than there are."""
    stops = settings_of(CapacityState)["kept_features"].stops()
    sizes = np.unique(np.minimum(np.array([*stops, kept]), tables.features))
    for errors in so_far(_errors_by_sample(tables, sizes), SAMPLES):
        yield LeakageRun(tables, sizes, min(kept, tables.features), errors)


def best_two_features(tables: NoiseTables) -> tuple[Floats, Bools]:
    """Return the first sample's rows, with only the two features that best match its labels."""
    X, y = tables.sample(0)
    return X[:, ranked_features(X, y)[:2]], y


def leakage_verdict(run: LeakageRun) -> Verdict:
    figures = {
        "Selected before the folds": percent(run.before),
        "Selected inside each fold": percent(run.inside),
        "True error": percent(TRUE_ERROR),
    }
    if len(run.errors) < SAMPLES:
        return Verdict("Working…", f"These are the means of the first {counted(len(run.errors), 'sample')}.", figures)
    if run.kept == run.tables.features:
        body = "Every feature is kept, so the labels choose nothing. Keep fewer features, or draw more."
        return Verdict("Nothing is selected, so nothing leaks", body, figures)
    if run.inside - run.before < _CLEAR_GAP:
        body = "The two estimates are close. The leak grows with more features to choose from, and with fewer rows."
        return Verdict("Little has leaked", body, figures)
    body = (
        "The held-out rows helped to choose the features, so they were no longer unseen. "
        "Do every step that looks at the labels inside each fold."
    )
    return Verdict(f"Selecting first reports {percent(run.before)} error on pure noise", body, figures)
