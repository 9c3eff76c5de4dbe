"""What lessons may check and quote on the Regression page."""

from functools import cached_property

from guiapp.model.evaluation.judging import Judgement, judge_curve
from guiapp.session.choosing.facts import ChoosingReading, choosing_facts
from guiapp.session.facts import COUNT, NUMBER, POINTS, Fact
from guiapp.session.regression import fit as regression_fit
from guiapp.session.regression.descent import Outcome


class PageReading(ChoosingReading):
    page = "regression"

    @cached_property
    def regression(self) -> regression_fit.RegressionAnalysis:
        return regression_fit.analyse(self.document.regression.but(truth_hidden=False))

    @property
    def penalised(self) -> regression_fit.Fit | None:
        return self.regression.fits[0] if self.document.regression.penalised else None

    def line_coefficient(self, power: int) -> float | None:
        """Return the intercept or the slope of the curve on show, or None if that is not a line."""
        fits = self.regression.fits
        return float(fits[0].curve.coefficients()[power]) if fits and fits[0].curve.degree == 1 else None

    @cached_property
    def test(self) -> Judgement | None:
        """Return the test error, because a sealed test set is sealed only for the student."""
        return judge_curve(self.regression.fits[0].curve, *self.owner.test.X.T) if len(self.owner.test) else None


FACTS = POINTS | {
    "test_error": Fact(NUMBER, lambda r: r.test.error),
    "training_error": Fact(NUMBER, lambda r: r.regression.fits[0].errors.training),
    "validation_error": Fact(NUMBER, lambda r: r.regression.fits[0].errors.validation),
    "true_error": Fact(NUMBER, lambda r: r.regression.fits[0].errors.true),
    "best_size": Fact(COUNT, lambda r: r.regression.best_degree("validation")),
    "best_true_size": Fact(COUNT, lambda r: r.regression.best_degree("true")),
    "least_validation_error": Fact(NUMBER, lambda r: r.regression.by_degree.validation.min()),
    "least_true_error": Fact(NUMBER, lambda r: r.regression.by_degree.true.min()),
    "best_strength": Fact(NUMBER, lambda r: r.regression.by_strength.best_by("validation")),
    "best_true_strength": Fact(NUMBER, lambda r: r.regression.by_strength.best_by("true")),
    "best_strength_error": Fact(NUMBER, lambda r: r.regression.by_strength.by_role["validation"].min()),
    "best_true_strength_error": Fact(NUMBER, lambda r: r.regression.by_strength.by_role["true"].min()),
    "about_right": Fact(COUNT, lambda r: int(regression_fit.verdict(r.regression)[0] == regression_fit.ABOUT_RIGHT)),
    "borderline_degrees": Fact(COUNT, lambda r: regression_fit.borderline_degrees(r.regression)),
    "zero_coefficients": Fact(COUNT, lambda r: r.penalised and regression_fit.zero_coefficients(r.penalised)),
    "largest_coefficient": Fact(NUMBER, lambda r: abs(r.penalised.curve.weights[1:]).max(initial=0)),
}
FACTS |= {
    "intercept": Fact(NUMBER, lambda r: r.line_coefficient(0)),
    "slope": Fact(NUMBER, lambda r: r.line_coefficient(1)),
    "rate_limit": Fact(NUMBER, lambda r: r.regression.descent.rate_limit),
    "arrival_step": Fact(COUNT, lambda r: r.regression.descent.arrival),
    "crossings": Fact(COUNT, lambda r: r.regression.descent.crossings),
    "diverges": Fact(COUNT, lambda r: int(r.regression.descent.outcome is Outcome.DIVERGES)),
}
FACTS |= choosing_facts(NUMBER)
