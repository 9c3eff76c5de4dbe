"""The confusion matrix of one fit in each role, with the measures that follow from it and from the fit's scores."""

import math
from typing import NamedTuple

from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.evaluation.metrics import ERROR, BalancedError, Cost
from guiapp.model.evaluation.ranking import Ranking
from guiapp.model.evaluation.results import Confusion, Scores, ThresholdScores
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation, results_of
from guiapp.session.data.points import Points


class Measures(NamedTuple):
    """A measure is None where it is undefined, as precision is when nothing is called +."""

    true_positive: float
    """The four cells are counts of points, or probabilities in a world."""
    false_negative: float
    false_positive: float
    true_negative: float
    error: float | None
    recall: float | None
    precision: float | None
    false_alarm_rate: float | None
    balanced_error: float | None
    cost: float | None
    auc: float | None
    average_precision: float | None


def _measures(matrix: Confusion, ranking: Ranking, miss_cost: float) -> Measures:
    true_positive, false_negative, false_positive, true_negative = (float(cell[0]) for cell in matrix)
    of_matrix = (
        *(ERROR.of_confusion(matrix), matrix.recall, matrix.precision, matrix.false_alarm_rate),
        *(BalancedError().of_confusion(matrix), Cost(miss_cost=miss_cost).of_confusion(matrix)),
    )
    values = *(float(each[0]) for each in of_matrix), ranking.auc, ranking.average_precision
    defined = (None if math.isnan(value) else value for value in values)
    return Measures(true_positive, false_negative, false_positive, true_negative, *defined)


def rankings_by_role(scorer: Hypothesis, evaluation: Evaluation) -> dict[str, Ranking]:
    """Return the ranking for each of "training", "validation" and "true" that can be measured."""
    results = results_of(scorer, evaluation, Scores)._asdict()
    return {role: scores.rankings[0] for role, scores in results.items() if scores is not None}


def measures_by_role(
    scorer: Hypothesis, evaluation: Evaluation, miss_cost: float = 1.0, test: Points | None = None
) -> dict[str, Measures]:
    """Measure a fit at the evaluation's threshold. Give `test` only if that set is open and this look is counted."""
    threshold, rankings = evaluation.metric.threshold, rankings_by_role(scorer, evaluation)
    results = results_of(scorer, evaluation, Confusion if threshold is None else ThresholdScores)._asdict()
    if test is not None:
        own, scores = _on_test_points(scorer, test)
        results["test"], rankings["test"] = own if threshold is None else scores, scores.rankings[0]
    matrices = {role: results[role] if threshold is None else results[role].confusion(threshold) for role in rankings}
    return {role: _measures(matrices[role], rankings[role], miss_cost) for role in rankings}


@cached(2)
def _on_test_points(scorer: Hypothesis, test: Points) -> tuple[Confusion, Scores]:
    fits = SizeSweep.of_one(scorer)
    return Confusion.on_examples(fits, test.X, test.y), Scores.on_examples(fits, test.X, test.y)
