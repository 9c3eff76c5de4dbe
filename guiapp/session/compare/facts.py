"""What lessons may check and quote on the Compare page."""

from functools import cached_property
from typing import Any

from guiapp.model.evaluation.curves import Errors
from guiapp.session.choosing.evaluation import error_rates
from guiapp.session.classify.facts import HYPOTHESIS
from guiapp.session.compare.outcomes import assess, cross_validate, panel_folds, panel_question
from guiapp.session.facts import SHARE, Fact, Reading
from guiapp.session.threshold.measures import Measures, measures_by_role


class PageReading(Reading):
    @cached_property
    def shown(self) -> Any:
        return assess(panel_question(self.document.but(truth_hidden=False), self.panel))

    @cached_property
    def errors(self) -> Errors:
        return error_rates(self.shown.hypothesis, self.shown.evaluation)

    @cached_property
    def measures(self) -> dict[str, Measures]:
        return measures_by_role(self.shown.hypothesis, self.shown.evaluation, self.document.classify.choosing.miss_cost)

    @cached_property
    def folds(self) -> Any:
        return cross_validate(panel_folds(self.document, self.panel))


FACTS = HYPOTHESIS | {
    "cross_validation_error": Fact(SHARE, lambda r: r.folds.mean),
    "interval_low": Fact(SHARE, lambda r: r.shown.interval and r.shown.interval[0]),
    "interval_high": Fact(SHARE, lambda r: r.shown.interval and r.shown.interval[1]),
}
