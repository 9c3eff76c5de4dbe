"""The Classify page's hypothesis and its errors. The window, the command line and the lessons all ask here."""

from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.hypothesis import Hypothesis, Names
from guiapp.model.evaluation.curves import Errors
from guiapp.model.evaluation.judging import Judgement
from guiapp.model.evaluation.metrics import Metric
from guiapp.model.learners.trees.nodes import Nodes
from guiapp.model.learners.trees.wording import Wording
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import measure
from guiapp.session.choosing.procedure import Procedure, evaluation_of, metric_of
from guiapp.session.classify.activities import ACTIVITIES
from guiapp.session.classify.choosing import is_open, judged, looks_of, seen_test
from guiapp.session.classify.optimism import choices_behind, chosen_on_test_rows, validation_uses
from guiapp.session.classify.stage import Stage
from guiapp.session.data.choices import SizeChoice
from guiapp.session.data.points import Examples, Points
from guiapp.session.data.sealing import Looks
from guiapp.session.document import Document
from guiapp.session.text.phrases import one_line


@dataclass(frozen=True, eq=False)
class Analysis:
    document: Document
    hypothesis: Hypothesis
    """The one on show: fitted, hand-built, or part way through growing or pruning."""
    errors: Errors
    wrong: Floats
    """(n, 2): the misclassified points."""
    detail: Stage
    """What the current activity has to add."""
    test: Judgement | None = None
    """None while the test set is sealed."""

    @property
    def metric(self) -> Metric:
        return metric_of(self.document)

    @property
    def looks(self) -> Looks | None:
        """At the test set, counting this one."""
        looks = looks_of(self.document)
        return looks.seeing([self.test.model]) if looks and self.test else None

    @property
    def choices(self) -> dict[str, SizeChoice]:
        """What chose its size, by the size's name."""
        return choices_behind(self.document, self.detail)

    @property
    def validation_uses(self) -> tuple[str, ...]:
        """Such as "guided the pruning". With any, the validation error is optimistic."""
        return validation_uses(self.document, self.detail)

    def rules(self) -> str:
        """Return the hypothesis in words that are right for every point on show."""
        data = self.document.data
        across, up = map(one_line, data.features)
        return self.hypothesis.rules((across, up), np.concatenate([data.validation.X, seen_test(self.document).X]))

    @property
    def wording(self) -> Wording:
        """Return words for the diagram's tests that are right for every point on show."""
        data, diagram = self.document.data, self.detail.diagram
        assert diagram
        return _wording(diagram.tree.grown, data.features, data.validation, seen_test(self.document))


@cached(2)
def _wording(grown: Nodes, names: Names, validation: Examples, test: Points) -> Wording:
    return Wording(grown, names, np.concatenate([validation.X, test.X]))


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
    if test:
        test = test._replace(helped_choose=chosen_on_test_rows(document, stage.sized(state.learner)))
    return Analysis(document, stage.hypothesis, measured.errors, measured.wrong, stage, test)
