"""What lessons may check and quote on the Classify page."""

from functools import cached_property
from typing import Any

from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.threshold import boundary_of
from guiapp.model.evaluation.curves import ErrorCurve, Errors
from guiapp.model.evaluation.metrics import ERROR, ErrorRate
from guiapp.model.learners.box.learner import Box
from guiapp.model.learners.trees import Tree
from guiapp.session.choosing.baseline import Baseline
from guiapp.session.choosing.evaluation import error_rates, fitted
from guiapp.session.choosing.facts import ChoosingReading, choosing_facts
from guiapp.session.classify import bayes_facts, cure_facts, linear_facts, tree_facts, version_facts
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.by_hand import split_contest
from guiapp.session.classify.warnings import baseline_unbeaten_by
from guiapp.session.data.points import Examples
from guiapp.session.facts import COUNT, NUMBER, POINTS, SHAPE, SHARE, Fact
from guiapp.session.inside.facts import INSIDE_FACTS
from guiapp.session.many_features.facts import FEATURE_FACTS
from guiapp.session.threshold.facts import MEASURES
from guiapp.session.threshold.measures import Measures
from guiapp.session.threshold.summary import threshold_summary


class PageReading(ChoosingReading):
    page = "classify"

    @cached_property
    def shown(self) -> Any:
        """Return the analysis with its true error, because a hidden truth is hidden only from the student."""
        return analyse(self.document.but(truth_hidden=False))

    @cached_property
    def errors(self) -> Errors:
        return error_rates(self.shown.scorer, self.shown.evaluation)

    @cached_property
    def measures(self) -> dict[str, Measures]:
        return self.shown.measures()

    @cached_property
    def curve(self) -> ErrorCurve | None:
        return self.procedure.size_curve()

    @cached_property
    def error_curve(self) -> ErrorCurve | None:
        """Return the curve of the shares of mistakes, whatever the metric is."""
        return self.procedure._replace(metric=ErrorRate(self.procedure.metric.threshold)).size_curve()

    @cached_property
    def root(self) -> Any:
        state: Any = self.document.classify.but(node="")
        return split_contest(self.document.but(classify=state)) if state.learner.prunable else None

    @cached_property
    def best_box(self) -> Any:
        return None if self.document.data.has_many_features else fitted(Box(), self.training)


def _mistakes(hypothesis: Hypothesis, examples: Examples) -> int:
    return hypothesis.mistakes(examples.X, examples.y)


def _copies(reading: PageReading) -> Examples:
    """Return the validation points that equal a training point in every feature."""
    seen, validation = set(map(tuple, reading.training.X.tolist())), reading.validation
    copied = [at for at, row in enumerate(validation.X.tolist()) if tuple(row) in seen]
    return Examples(validation.X[copied], validation.y[copied])


def _slanted(tree: Tree) -> int:
    return int(tree.weights[tree.inner_nodes].all(axis=1).sum())


def _unshifted_true_error(reading: PageReading) -> float:
    return reading.shown.document.data.world.unshifted.true_error(reading.shown.hypothesis)


def _constant_error(reading: PageReading) -> float | None:
    return Baseline.on("validation", reading.validation.y, ERROR).value if len(reading.validation) else None


def _stump(reading: PageReading) -> Any:
    return reading.root and fitted(reading.document.classify.learner.but(max_depth=1, alpha=0.0), reading.training)


HYPOTHESIS = (
    POINTS
    | MEASURES
    | {
        "positives": Fact(COUNT, lambda r: int(r.training.y.sum())),
        "negatives": Fact(COUNT, lambda r: int((~r.training.y).sum())),
        "training_error": Fact(SHARE, lambda r: r.errors.training),
        "validation_error": Fact(SHARE, lambda r: r.errors.validation),
        "true_error": Fact(SHARE, lambda r: r.errors.true),
        "test_error": Fact(SHARE, lambda r: r.shown.hypothesis.error(r.owner.test.X, r.owner.test.y)),
        "training_mistakes": Fact(COUNT, lambda r: _mistakes(r.shown.hypothesis, r.training)),
        "validation_mistakes": Fact(COUNT, lambda r: _mistakes(r.shown.hypothesis, r.validation)),
        "leaves": Fact(COUNT, lambda r: r.shown.hypothesis.leaf_count),
        "depth": Fact(COUNT, lambda r: r.shown.hypothesis.depth),
        "slanted_splits": Fact(COUNT, lambda r: _slanted(r.shown.hypothesis)),
    }
)

FACTS = HYPOTHESIS | {
    "threshold": Fact(NUMBER, lambda r: boundary_of(r.shown.hypothesis)),
    "best_threshold": Fact(NUMBER, lambda r: threshold_summary(r.shown).best_threshold),
    "best_size": Fact(COUNT, lambda r: r.curve.best),
    "best_true_size": Fact(COUNT, lambda r: r.curve.complexity[r.curve.metric.loss(r.curve.true).argmin()]),
    "least_validation_error": Fact(SHARE, lambda r: r.error_curve.validation.min()),
    "least_true_error": Fact(SHARE, lambda r: r.error_curve.true.min()),
    "best_possible_error": Fact(SHARE, lambda r: r.owner.world.best_error),
    "unshifted_true_error": Fact(SHARE, _unshifted_true_error),
    "constant_error": Fact(SHARE, _constant_error),
    "beats_constant": Fact(COUNT, lambda r: int(baseline_unbeaten_by(r.shown) is None)),
    "copies": Fact(COUNT, lambda r: len(_copies(r))),
    "copy_mistakes": Fact(COUNT, lambda r: _mistakes(r.shown.hypothesis, _copies(r))),
    "best_box_mistakes": Fact(COUNT, lambda r: _mistakes(r.best_box, r.training)),
    "best_box": Fact(SHAPE, lambda r: r.best_box.rect),
    "root_gain": Fact(NUMBER, lambda r: r.root.mine.gain),
    "best_root_gain": Fact(NUMBER, lambda r: r.root.best.gain),
    "best_root_split": Fact(SHAPE, lambda r: [("", *_stump(r).tests()[""])]),
    "undecided": Fact(SHARE, lambda r: r.shown.detail.undecided),
    "general_boxes": Fact(COUNT, lambda r: len(r.shown.detail.general)),
    "version_space_empty": Fact(COUNT, lambda r: int(r.shown.detail.space.is_empty)),
    "positives_seen": Fact(COUNT, lambda r: int(r.shown.detail.seen.y.sum())),
    "questions": Fact(COUNT, lambda r: r.owner.questions),
    "pruning_steps": Fact(COUNT, lambda r: r.shown.detail.pruning.last),
    "points_reached": Fact(COUNT, lambda r: r.shown.detail.step.reached),
    "subtree_mistakes": Fact(COUNT, lambda r: r.shown.detail.step.subtree_mistakes),
    "leaf_mistakes": Fact(COUNT, lambda r: r.shown.detail.step.leaf_mistakes),
    "verdicts_given": Fact(COUNT, lambda r: r.shown.detail.score[1]),
    "verdicts_right": Fact(COUNT, lambda r: r.shown.detail.score[0]),
    "right_verdicts": Fact(
        SHAPE, lambda r: [(at, bool(step.pruned)) for at, step in enumerate(r.shown.detail.pruning.steps, 1)]
    ),
}
FACTS |= bayes_facts.FACTS | cure_facts.FACTS | linear_facts.FACTS | tree_facts.FACTS | version_facts.FACTS
FACTS |= FEATURE_FACTS | INSIDE_FACTS | choosing_facts(SHARE)
