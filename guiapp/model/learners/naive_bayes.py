"""This module implements Gaussian naive Bayes."""

from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import Hypothesis, Names
from guiapp.model.core.learner import Card, Learner
from guiapp.model.core.printing import Draft, arguments_of
from guiapp.model.core.scaling import Scaling
from guiapp.model.core.smooth import SmoothHypothesis
from guiapp.model.notation import rounded, written

SMOOTHING = 1e-9
"""This is added to each standardised variance, so that a class with no spread still has a bell curve."""


@dataclass(frozen=True, eq=False)
class NormalCurves(SmoothHypothesis):
    """Each class has a bell curve for each standardised feature. The arrays are (feature, class), − first."""

    scaling: Scaling
    means: Floats
    variances: Floats
    prior: float
    """This is the share of + among the training examples."""
    training: Floats

    @property
    def _base(self) -> float:
        """Return the part of the log odds that is the same everywhere, less a trace so that a tie gives −."""
        widths = np.log(self.variances[:, 0] / self.variances[:, 1]).sum() / 2
        return float(np.log(self.prior / (1 - self.prior)) + widths - self.scaling.blur)

    def _evidence(self, feature: int, z: Floats) -> Floats:
        """Return what one feature adds to the log odds of +. A difference within rounding favours −."""
        mean, variance = self.means[feature], self.variances[feature]
        return ((z - mean[0]) ** 2 / variance[0] - (abs(z - mean[1]) + self.scaling.blur) ** 2 / variance[1]) / 2

    def value(self, *features: Floats) -> Floats:
        log_odds = self._base + self._evidence(0, features[0])
        for feature in range(1, len(features)):
            log_odds = log_odds + self._evidence(feature, features[feature])
        return log_odds

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        return self.value(u, v[:, None])

    def bell_curves(self, feature: int) -> tuple[Floats, Floats] | None:
        """Return the means and the deviations of − and + in the user's units, or None if the feature never varied."""
        if not np.isfinite(spread := self.scaling.spread[feature]):
            return None
        return self.scaling.restore(feature, self.means[feature]), np.sqrt(self.variances[feature]) * spread

    def log_densities(self, feature: int, values: Floats) -> Floats:
        """Return the (2, n) log densities of − and + in the user's units. A feature that never varied gives 0."""
        if not np.isfinite(spread := self.scaling.spread[feature]):
            return np.zeros((2, len(values)))
        means, variances = self.means[feature, :, None], self.variances[feature, :, None]
        squares = (self.scaling.along(feature, values) - means) ** 2
        return -(squares / variances + np.log(2 * np.pi * variances)) / 2 - np.log(spread)

    def landmarks(self, feature: int) -> Floats:
        narrower = self.variances[feature].argmin()
        return self.means[feature, narrower] + np.sqrt(self.variances[feature, narrower]) * np.linspace(-8, 8, 49)

    @property
    def size(self) -> tuple[str, int]:
        return "Parameters", self.means.size + self.variances.size + 1

    def _draft(self, names: Names, more: int) -> Draft:
        if self.feature_count == 2:
            lines = ["Say + where its share × its two bell curves is larger than the same for −."]
        else:
            lines = ["Say + where its share × its bell curve for each feature is larger than the same for −."]
        base, curves = 0.0, []
        for label, sign, share in ((1, "+", self.prior), (0, "−", 1 - self.prior)):
            side, percentage = 2 * label - 1, rounded(100 * share, 3 + more)
            base += side * np.log(percentage)
            lines.append(f"{sign}: {written(percentage)}% of the examples")
            for feature, name in enumerate(names):
                if bells := self.bell_curves(feature):
                    means, deviations = bells
                    mean = self.scaling.rounded(feature, means[label], 4 + more)
                    deviation = rounded(deviations[label], 4 + more)
                    curves.append((side, feature, mean, deviation))
                    lines.append(f"    {name}: mean {written(mean)}, deviation {written(deviation)}")
                else:
                    lines.append(f"    {name}: ignored, as it never varied")

        def log_odds(X: Floats) -> Floats:
            total = np.full(len(X), base - 1e-12)  # a tie must not hang on this sum's own rounding
            for side, feature, mean, deviation in curves:
                total -= side * (np.log(deviation) + ((X[:, feature] - mean) / deviation) ** 2 / 2)
            return total

        return Draft("\n".join(lines), log_odds)

    def _restated(self, line: str, level: float, more: int) -> str:
        if not line.startswith("Say + where its share"):
            return line
        factor = written(rounded(float(np.exp(level)), 7 + more))
        return line.replace("larger than the same", f"larger than {factor} × the same")

    def source(self) -> str:
        arguments = arguments_of(self.feature_count)
        return f'''"""Gaussian naive Bayes on standardised features."""

from math import inf

# For each feature: (negative class, positive class).
MEANS = {self.means.tolist()!r}
VARIANCES = {self.variances.tolist()!r}
BASE = {self._base!r}  # log odds from the class shares and the curves' widths
BLUR = {self.scaling.blur!r}  # a difference within rounding favours the negative class
{self.scaling.source()}

def predict({arguments}):
    log_odds = BASE
    for z, mean, variance in zip(scale({arguments}), MEANS, VARIANCES):
        log_odds += ((z - mean[0]) ** 2 / variance[0] - (abs(z - mean[1]) + BLUR) ** 2 / variance[1]) / 2
    return log_odds > 0
'''


class NaiveBayes(Learner, frozen=True, tag="bayes"):
    title = "Naive Bayes"
    activities = ("fit_bayes",)
    many_features = True

    @property
    def card(self) -> Card:
        return Card(
            "One bell curve for each class and feature",
            "None: take each class's means and variances",
            "Likelihood of the training examples",
        )

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        X, y = self.checked(X, y)
        if y.all() or not y.any():
            return Constant(bool(y.any()), ("Parameters", 1), "parameter")
        scaling = Scaling.standard(X)
        groups = [(z[~y], z[y]) for z in scaling(X).T]
        means = np.array([[values.mean() for values in feature] for feature in groups])
        variances = np.array([[values.var() for values in feature] for feature in groups])
        return NormalCurves(scaling, means, variances + SMOOTHING, float(y.mean()), X.copy())
