"""What the user has set in the Choose activity."""

from typing import Annotated, Any, Self

from guiapp.model.evaluation.metrics import METRICS, MISS_COST, Metric, as_metric
from guiapp.model.settings import Setting
from guiapp.session.paths import State

FOLDS = Setting(
    "Folds",
    "The points are cut into this many parts. Each part in turn validates a fit to all the others.",
    2,
    20,
    open_ended=True,
    none="leave one out",
)
SAMPLES = Setting("Samples", "How many fresh samples each way of choosing is tried on.", 10, 500, log=True)
METRIC = Setting(
    "Metric",
    "What the figures and the curves measure, on Classify and Compare. Where one class is rare, the error misleads.",
    choices=tuple((key, f"Judge by {metric.name}") for key, metric in METRICS.items()),
)


class ChoosingState(State, frozen=True):
    folds: Annotated[int | None, FOLDS] = 5
    fold: Annotated[int | None, Setting("Fold", "The fold that is held out.", 0, 1, open_ended=True, none="all")] = None
    """Folds count from 1. At 0 none has been tried yet, and past the last the mean is complete."""
    study: bool = False
    """The ways of choosing are compared, in place of the curve."""
    samples: Annotated[int, SAMPLES] = 100
    metric: Annotated[str, METRIC] = "error"
    """A regression always has its squared error."""
    miss_cost: Annotated[float, MISS_COST] = 1.0
    kept: tuple[str, int | float] | None = None
    """This size of the named setting was the best when another was taken. The curve keeps it, to show why."""

    @property
    def chosen_metric(self) -> Metric:
        return as_metric(self.metric, miss_cost=self.miss_cost)

    def changing(self, field: str, value: Any) -> Self:
        changed = self.but(**{field: value})
        return changed.but(fold=None) if field in ("folds", "study") else changed

    def count(self, points: int) -> int:
        """Return how many folds that many points make."""
        return min(self.folds or points, points)

    def held_out(self, points: int) -> int:
        """Return the fold on show, counted from 1, or 0 if there is none."""
        return self.fold if self.fold and points > 1 and self.fold <= self.count(points) else 0
