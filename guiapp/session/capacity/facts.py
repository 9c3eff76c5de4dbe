"""What lessons may check and quote on the Capacity page."""

from collections import Counter, deque
from functools import cached_property
from typing import Any

from guiapp.model.theory import counting
from guiapp.model.theory.shattering.arrangements import with_most_labellings
from guiapp.session.capacity.descent import fits_of, peak_error, sample_errors
from guiapp.session.capacity.leakage import leakage_runs, tables_of
from guiapp.session.capacity.noise import Sample, noise_fit
from guiapp.session.capacity.shattering import game, has_won, shattering
from guiapp.session.capacity.state import CapacityState
from guiapp.session.capacity.trials import strips_run, vc_runs
from guiapp.session.facts import COUNT, NUMBER, SHAPE, SHARE, WORDS, Fact, Reading


class PageReading(Reading):
    @property
    def state(self) -> CapacityState:
        return self.document.capacity

    @cached_property
    def result(self) -> Any:
        """The result of the experiment on show. A fact of another experiment finds no attribute."""
        state = self.state
        match state.experiment:
            case "game":
                return game(state)
            case "vc":
                return deque(vc_runs(state), maxlen=1)[0]
            case "strips":
                return strips_run(state)
            case "noise":
                return noise_fit(Sample.of(state), state.learner)
            case "leakage":
                return deque(leakage_runs(tables_of(state), state.kept_features), maxlen=1)[0]
            case "descent":
                return None  # its facts use `fits`
        return shattering(state.space, state.points, state.labelling)

    @property
    def fits(self) -> Any:
        """Double descent's facts leave out its curves, which are too slow for a lesson that tries many samples."""
        return fits_of(self.state) if self.state.experiment == "descent" else None


def _bound(reading: PageReading) -> float:
    run, state = reading.result, reading.state
    return float(run.allowed[state.strips_m] if state.experiment == "strips" else run.histogram.limit)


def _failure_rate(reading: PageReading) -> float:
    run, state = reading.result, reading.state
    return float(run.failed[state.strips_m] if state.experiment == "strips" else run.histogram.failure_rate)


def _best_points(reading: PageReading) -> list[list[int]]:
    return [list(place) for place in with_most_labellings(reading.result.space, reading.result.m)]


def _labellings_by_positives(reading: PageReading) -> str:
    positives = Counter(labelling.bit_count() for labelling in reading.result.possible.tolist())
    return " + ".join(str(positives[count]) for count in range(reading.result.m + 1))


FACTS = {
    "points": Fact(COUNT, lambda r: r.result.m),
    "labellings": Fact(COUNT, lambda r: len(r.result.possible)),
    "impossible_labellings": Fact(COUNT, lambda r: len(r.result.impossible)),
    "labellings_by_positives": Fact(WORDS, _labellings_by_positives),
    "most_labellings": Fact(COUNT, lambda r: r.result.most),
    "sauer_bound": Fact(COUNT, lambda r: counting.sauer(r.result.m, r.result.d)),
    "vc_dimension": Fact(COUNT, lambda r: r.result.d),
    "shattered": Fact(COUNT, lambda r: int(r.result.shattered)),
    "won": Fact(COUNT, lambda r: int(has_won(r.state, r.result)) if r.state.experiment == "game" else None),
    "best_points": Fact(SHAPE, _best_points),
    "impossible_labelling": Fact(SHAPE, lambda r: next(iter(r.result.impossible.tolist()), None)),
    "bound": Fact(SHARE, _bound),
    "failure_rate": Fact(SHARE, _failure_rate),
    "finite_bound": Fact(SHARE, lambda r: r.result.finite),
    "measured_gap": Fact(SHARE, lambda r: r.result.measured),
    "empty_strip_rate": Fact(SHARE, lambda r: float(r.result.empty[r.state.strips_m])),
    "examples_needed": Fact(COUNT, lambda r: r.result.sufficient),
    "shuffled_training_error": Fact(SHARE, lambda r: float(r.result.shuffled.training[0])),
    "shuffled_gap": Fact(SHARE, lambda r: float(r.result.shuffled.gap[0])),
    "real_training_error": Fact(SHARE, lambda r: float(r.result.real.training[0])),
    "real_gap": Fact(SHARE, lambda r: float(r.result.real.gap[0])),
    "training_error": Fact(NUMBER, lambda r: sample_errors(r.fits, r.state.terms)[0]),
    "true_error": Fact(NUMBER, lambda r: sample_errors(r.fits, r.state.terms)[1]),
    "coefficient_norm": Fact(NUMBER, lambda r: sample_errors(r.fits, r.state.terms)[2]),
    "peak_error": Fact(NUMBER, lambda r: peak_error(r.fits)),
    "error_selected_before": Fact(SHARE, lambda r: r.result.before),
    "error_selected_inside": Fact(SHARE, lambda r: r.result.inside),
}
