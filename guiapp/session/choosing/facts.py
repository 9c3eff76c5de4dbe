"""What lessons may check and quote of cross-validation, on the Classify and Regression pages."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from guiapp.model.evaluation.choosing_study import WAYS, ChoosingStudy
from guiapp.model.evaluation.folds import CrossValidationCurve
from guiapp.session.choosing.folds import Folds, whole_study
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.facts import COUNT, NUMBER, SHARE, Fact, Reading


class ChoosingReading(Reading):
    page: ClassVar[str]

    @cached_property
    def procedure(self) -> Procedure:
        """Return the procedure with its world, because a hidden truth is hidden only from the student."""
        procedure = Procedure.of(self.document, self.page)
        return procedure._replace(world=procedure.data.world)

    @property
    def can_choose(self) -> bool:
        return self.procedure.is_choosing and len(self.procedure.data.points) > 1

    @cached_property
    def folds(self) -> Folds | None:
        return self.procedure.folds_on_show()

    @cached_property
    def study(self) -> ChoosingStudy | None:
        question = self.procedure.study_question()
        return whole_study(question) if question and self.can_choose else None


def choosing_facts(kind: str) -> dict[str, Fact]:
    """Return the facts of a page whose errors are of this kind."""
    typical = np.mean if kind == SHARE else np.median

    def of_curve(read: Callable[[CrossValidationCurve], Any]) -> Callable[[Any], Any]:
        return lambda r: r.folds and read(r.folds.curve)

    def of_study(field: str, way: int, r: ChoosingReading) -> float | None:
        return float(typical(getattr(r.study, field)[:, way])) if r.study else None

    facts = {
        "folds": Fact(COUNT, lambda r: r.procedure.fold_count if r.can_choose else None),
        "cross_validation_error": Fact(kind, lambda r: r.folds and r.folds.errors.mean()),
        "least_cross_validation_error": Fact(kind, of_curve(lambda curve: curve.mean[curve.index(curve.best)])),
        "standard_error": Fact(kind, of_curve(lambda curve: curve.standard_error[curve.index(curve.best)])),
        "cross_validation_size": Fact(NUMBER, of_curve(lambda curve: curve.best)),
        "one_error_size": Fact(NUMBER, of_curve(lambda curve: curve.within_one_error)),
    }
    for at, way in enumerate(WAYS):
        facts[f"{way}_true_error"] = Fact(kind, partial(of_study, "true", at))
        facts[f"{way}_reported_error"] = Fact(kind, partial(of_study, "reported", at))
    return facts
