"""All that the Threshold activity shows of one fit. The window and the lessons both ask here."""

from dataclasses import dataclass

from guiapp.model.arrays import Floats
from guiapp.model.core.threshold import boundary_of
from guiapp.model.evaluation.metrics import BalancedError, ConfusionMetric
from guiapp.session.choosing.evaluation import Measurement, measure
from guiapp.session.classify.analysis import Analysis
from guiapp.session.compare.state import CELLS
from guiapp.session.threshold.curves import ScoreCurves, score_curves
from guiapp.session.threshold.measures import Measures


@dataclass(frozen=True, eq=False)
class ThresholdSummary:
    analysis: Analysis
    measures: dict[str, Measures]
    curves: ScoreCurves
    measured: Measurement

    @property
    def metric(self) -> ConfusionMetric:
        """Return the metric that picks a threshold. No threshold changes AUC, so the balanced error stands in."""
        metric = self.analysis.metric
        return metric if isinstance(metric, ConfusionMetric) else BalancedError(metric.threshold)

    @property
    def threshold(self) -> float | None:
        """Return the user's threshold, or else the model's own. It is None if the model has no score."""
        return boundary_of(self.analysis.hypothesis)

    @property
    def chooser(self) -> str:
        """Return the role whose points pick the best threshold."""
        return "validation" if "validation" in self.measures else "training"

    @property
    def counted(self) -> str:
        """Return the role whose points the histograms and the matrix count."""
        return "training" if self.chooser == "training" else self.analysis.document.classify.measures.counted

    @property
    def usual_threshold(self) -> float | None:
        return boundary_of(self.analysis.scorer)

    @property
    def best_threshold(self) -> float | None:
        if (usual := self.usual_threshold) is None or self.chooser not in self.measures:
            return None
        return self.metric.best_threshold(self.curves.rankings[self.chooser], usual)

    @property
    def best_place(self) -> tuple[float, float] | None:
        """Return the best threshold, and the metric there."""
        if (best := self.best_threshold) is None:
            return None
        ranking = self.curves.rankings[self.chooser]
        return best, float(self.metric.by_cut(ranking)[ranking.cut_at(best)])

    def next_threshold(self, threshold: float | None, step: int) -> float | None:
        """Return the nearest threshold, down (−1) or up (1), that gives a counted point another label."""
        threshold = self.usual_threshold if threshold is None else threshold
        if threshold is None:
            return None
        ranking = self.curves.rankings[self.counted]
        cut = int(ranking.cut_at(threshold)) + step
        return ranking.threshold_at(cut) if 0 <= cut <= len(ranking.scores) else None

    def places_in(self, cell: str) -> Floats:
        """Return where the points of one cell of the matrix lie on the plane."""
        analysis, (label, answer) = self.analysis, CELLS[cell]
        measured, split = self.measured, len(analysis.evaluation.training)
        rows = slice(split) if self.counted == "training" else slice(split, None)
        in_cell = (measured.y[rows] == label) & (measured.said[rows] == answer)
        return analysis.document.data.places(measured.X[rows][in_cell])


def threshold_summary(analysis: Analysis) -> ThresholdSummary:
    scorer, evaluation = analysis.scorer, analysis.evaluation
    return ThresholdSummary(
        analysis, analysis.measures(), score_curves(scorer, evaluation), measure(scorer, evaluation)
    )
