"""The Classify page's hypothesis and its errors. The window, the command line and the lessons all ask here."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import cast

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.hypothesis import Hypothesis, Names
from guiapp.model.core.threshold import Thresholds
from guiapp.model.evaluation.curves import Errors
from guiapp.model.evaluation.judging import Judgement
from guiapp.model.evaluation.metrics import Metric
from guiapp.model.learners.trees import Tree
from guiapp.model.learners.trees.nodes import Nodes
from guiapp.model.learners.trees.wording import Wording
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation, measure
from guiapp.session.choosing.procedure import Procedure, evaluation_of
from guiapp.session.classify.activities import ACTIVITIES
from guiapp.session.classify.judging import judged
from guiapp.session.classify.stage import Stage, TreeStage
from guiapp.session.data.points import Examples, Points
from guiapp.session.data.usage import SizeChoice
from guiapp.session.document import Document
from guiapp.session.fairness.looks import is_open, seen_test
from guiapp.session.fairness.optimism import chosen_on_validation, size_choices
from guiapp.session.fairness.verdict import Fairness, verdict_on
from guiapp.session.text.phrases import listed, one_line
from guiapp.session.threshold.measures import Measures, measures_by_role


@dataclass(frozen=True, eq=False)
class Analysis:
    document: Document
    hypothesis: Hypothesis
    """This is the one on show: fitted, hand-built, or part way through growing or pruning."""
    scorer: Hypothesis
    """This is the same one without the user's threshold. It stays the same object while that moves."""
    evaluation: Evaluation
    errors: Errors
    wrong: Floats
    """The misclassified points lie at these places on the plane."""
    detail: Stage
    """The current activity adds this."""
    test: Judgement | None
    """None while the test set is sealed."""
    training_mistakes: int
    """The first this many of the misclassified points are training points."""

    @property
    def metric(self) -> Metric:
        return self.evaluation.metric

    def measures(self) -> dict[str, Measures]:
        """Return the measures by role. The test points have theirs only while that set is open."""
        test = self.document.seen_by_classify.data.test if self.test else None
        return measures_by_role(self.scorer, self.evaluation, self.document.classify.choosing.miss_cost, test)

    @property
    def verdict(self) -> Fairness | None:
        """Say whether the test error is fair, if there is one."""
        return verdict_on(self.document, "classify", [self.test]) if self.test else None

    @property
    def choices(self) -> dict[str, SizeChoice]:
        """Return what chose its size, by the size's name."""
        state = self.document.classify
        unfinished = self.detail.unfinished or (state.by_hand and not state.finished)
        return {} if unfinished else size_choices(self.document, "classify")

    @property
    def validation_uses(self) -> tuple[str, ...]:
        """List what the validation points did, such as "guided the pruning". With any, their error is optimistic."""
        chosen = chosen_on_validation(self.document, "classify")
        uses = [f"chose {listed(chosen)}" if chosen else "", self.detail.validation_use]
        return tuple(use for use in uses if use)

    def rules(self) -> str:
        """Return the hypothesis in words that are right for every point on show."""
        data = self.document.data
        names = tuple(type(name)(one_line(name)) for name in data.feature_names)
        return self.hypothesis.rules(names, np.concatenate([data.validation.X, seen_test(self.document).X]))

    @property
    def wording(self) -> Wording:
        """Return words for the diagram's tests that are right for every point on show."""
        data, diagram = self.document.data, self.detail.diagram
        assert diagram
        tree = self.scorer if diagram.tree is self.hypothesis else diagram.tree  # No threshold changes a test.
        return _wording(cast(Tree, tree).grown, data.feature_names, data.validation, seen_test(self.document))


@cached(2)
def _wording(grown: Nodes, names: Names, validation: Examples, test: Points) -> Wording:
    return Wording(grown, names, np.concatenate([validation.X, test.X]))


_thresholds = cached(2)(Thresholds)


@cached(2)
def _at_threshold(scorer: Hypothesis, threshold: float | None) -> Hypothesis:
    return _thresholds(scorer).at(threshold)


@cached(2)
def analyse(document: Document) -> Analysis:
    procedure, state = Procedure.of(document), document.classify
    data = procedure.data_on_plane
    document = document if data is document.data else document.but(data=data)
    staging = ACTIVITIES[state.activity_name].stage or ACTIVITIES[state.learner.activities[0]].stage
    stage = resolve_name(f"guiapp.session.classify.{staging}")(document)
    evaluation = evaluation_of(document)._replace(training=stage.learned_from(data.training))
    measured = measure(stage.hypothesis, evaluation)
    # A fold's fit is no model for the test set to judge.
    judging = is_open(document, "classify") and len(data.training) and not procedure.fold
    test = judged(stage.hypothesis, data.test, data.points, procedure.metric) if judging else None
    mistakes = int(np.count_nonzero((measured.said != measured.y)[: len(evaluation.training)]))
    scorer = stage.hypothesis
    hypothesis = _at_threshold(scorer, evaluation.metric.threshold)
    if isinstance(stage, TreeStage) and hypothesis is not scorer:  # The diagram's leaves follow the threshold too.
        stage = replace(stage, hypothesis=cast(Tree, hypothesis))
    return Analysis(
        document, hypothesis, scorer, evaluation, measured.errors, data.places(measured.wrong), stage, test, mistakes
    )
