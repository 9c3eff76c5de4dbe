"""The polynomial classifier is logistic regression on all terms up to a total degree.

The features are scaled to −1..1, where Chebyshev polynomials keep even degree 12 well conditioned.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, cast

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_points
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import Hypothesis, Names
from guiapp.model.core.learner import CannotFit, Card, Learner
from guiapp.model.core.printing import Draft
from guiapp.model.core.scaling import Scaling
from guiapp.model.core.smooth import SmoothHypothesis, scaled_names, signed
from guiapp.model.core.sweep import Size, SizeSweep
from guiapp.model.learners.penalties import CoefficientPaths
from guiapp.model.learners.polynomial.logistic import (
    RIDGE,
    TIE,
    PolynomialLoss,
    TwoFeatureLoss,
    by_orders,
    chebyshev,
    evaluate,
    term_count,
    terms,
)
from guiapp.model.learners.polynomial.many_features import ManyFeatureLoss, ManyFeaturePolynomial, terms_of
from guiapp.model.notation import power, rounded
from guiapp.model.progress import checkpoint, part
from guiapp.model.settings import Setting

MOST_TERMS = 1000
MOST_TERM_VALUES = 10_000_000
"""With more than two features, terms × rows is at most this."""

_BATCH = 1 << 12


@dataclass(frozen=True, eq=False)
class PolynomialBoundary(SmoothHypothesis):
    scaling: Scaling
    coefficients: Floats
    """Entry [i, j] multiplies Tᵢ(u)·Tⱼ(v), the Chebyshev polynomials of the scaled features."""
    training: Floats

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    def value(self, *features: Floats) -> Floats:
        u, v = features
        return evaluate(self.coefficients, chebyshev(u, self.degree), chebyshev(v, self.degree)) - TIE

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        by_row = chebyshev(v, self.degree).T @ self.coefficients.T
        by_row[:, 0] -= TIE
        return by_row @ chebyshev(u, self.degree)

    def landmarks(self, feature: int) -> Floats:
        return np.linspace(-1.1, 1.1, 8 * self.degree)

    @property
    def size(self) -> tuple[str, int]:
        return "Coefficients", len(terms(self.degree)[0])

    def _draft(self, names: Names, more: int) -> Draft:
        from numpy.polynomial.chebyshev import cheb2poly
        from numpy.polynomial.polynomial import polyval2d

        lines, scaling = self.printed_scaling(names, 4 + more)
        lines.append("Say + where this sum is above 0:")
        # Row n of `expansion` is Tₙ in plain powers.
        expansion = np.array([np.pad(cheb2poly([0] * n + [1]), (0, self.degree - n)) for n in range(self.degree + 1)])
        plain = expansion.T @ self.coefficients @ expansion
        plain[0, 0] -= TIE
        # High powers cancel heavily, so they need more digits.
        digits = 4 + self.degree // 2 + more
        for i, j in zip(*terms(self.degree), strict=True):
            plain[i, j] = value = rounded(plain[i, j], digits)
            lines.append(f"    {signed(value)}{_factor('u', i)}{_factor('v', j)}")

        def total(X: Floats) -> Floats:
            u, v = ((X - scaling.centre) / scaling.spread).T
            return polyval2d(u, v, plain)

        return Draft("\n".join(lines), total)

    def source(self) -> str:
        rows = "\n".join(f"    {row[: self.degree + 1 - i]!r}," for i, row in enumerate(self.coefficients.tolist()))
        return f'''"""A polynomial classifier of degree {self.degree}."""

from math import inf

# COEFFICIENTS[i][j] multiplies T_i(u) * T_j(v), the Chebyshev polynomials of the scaled features.
COEFFICIENTS = [
{rows}
]
THRESHOLD = {TIE!r}  # a score within rounding of zero is negative
{self.scaling.source()}

def chebyshev(z):
    values = [1.0, z]
    while len(values) < len(COEFFICIENTS):
        values.append(2 * z * values[-1] - values[-2])
    return values


def predict(x, y):
    across, up = map(chebyshev, scale(x, y))
    return sum(a * sum(c * b for c, b in zip(row, up)) for a, row in zip(across, COEFFICIENTS)) > THRESHOLD
'''


def _factor(letter: str, exponent: int) -> str:
    return f"·{power(letter, exponent)}" if exponent else ""


def _term_names(features: int, degree: int) -> tuple[str, ...]:
    """Name each product of Chebyshev polynomials but the constant."""
    letters = scaled_names(features)
    return tuple(
        "·".join(f"T{n}({letters[feature]})" for feature, n in term) for term in terms_of(features, degree)[1:]
    )


class PolynomialSweep(SizeSweep):
    """One pair of Chebyshev tables serves every fit."""

    hypotheses: Sequence[PolynomialBoundary]

    def predictions(self, X: Floats) -> Bools:
        X = as_points(X)
        labels = np.empty((len(self.sizes), len(X)), dtype=np.bool_)
        highest = max(h.degree for h in self.hypotheses)
        for start in range(0, len(X), _BATCH):
            checkpoint()
            batch = slice(start, start + _BATCH)
            across, up = chebyshev(self.hypotheses[0].scaling(X[batch]).T, highest)
            labels[:, batch] = [evaluate(h.coefficients, across, up) > TIE for h in self.hypotheses]
        return labels


_RIDGE = Setting(
    "Ridge λ",
    "The price of large coefficients. A larger λ gives a calmer boundary.",
    1e-12,
    1e3,
    1e-12,
    log=True,
    open_ended=True,
)
_SIZE_BY = Setting(
    "Size axis",
    "The setting that the errors are plotted against.",
    choices=(("degree", "Plot by degree"), ("ridge", "Plot by λ")),
)
_STRENGTHS = (1e-12, 1e-10, 1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1e3)
"""The plotted values of λ lie closest together where the boundary changes most."""


class Polynomial(Learner, frozen=True, tag="polynomial"):
    title = "Polynomial"
    activities = ("fit", "penalty")
    many_features = True

    degree: Annotated[int, Setting("Degree", "A higher degree lets the boundary bend more often.", 1, 12)] = 3
    ridge: Annotated[float, _RIDGE] = RIDGE
    size_by: Annotated[str, _SIZE_BY] = "degree"

    @property
    def card(self) -> Card:
        return self.card_for(2)

    def card_for(self, features: int) -> Card:
        if features == 2:
            space = "Straight lines" if self.degree == 1 else f"Curves of degree up to {self.degree}"
        else:
            space = "Flat boundaries" if self.degree == 1 else f"Surfaces of degree up to {self.degree}"
        score = "Log loss, with a tiny ridge" if self.ridge <= RIDGE else "Log loss + ½·λ·Σw²"
        return Card(space, "Newton's method, downhill to the least loss", score)

    @property
    def vc_dimension(self) -> str:
        return self.vc_dimension_for(2)

    def vc_dimension_for(self, features: int) -> str:
        return f"{term_count(features, self.degree):,}"

    @property
    def size_name(self) -> str:
        return "λ" if self.size_by == "ridge" else "degree"

    @property
    def larger_is_simpler(self) -> bool:
        return self.size_by == "ridge"

    def sizes(self, m: int) -> Sequence[Size]:
        return _STRENGTHS if self.size_by == "ridge" else super().sizes(m)

    def sizes_for(self, rows: int, features: int) -> Sequence[Size]:
        sizes = self.sizes(rows)
        return [size for size in sizes if not self.with_size(size)._refusal(rows, features)] or sizes[:1]

    def _refusal(self, rows: int, features: int) -> str:
        """Return the reason why this degree has too many terms, or "" if it has not."""
        count = term_count(features, self.degree)
        if count > MOST_TERMS:
            return (
                f"Degree {self.degree} in {features:,} features has {count:,} terms, and the limit is {MOST_TERMS:,}. "
                "Use a lower degree or fewer features."
            )
        if features != 2 and count * rows > MOST_TERM_VALUES:
            return (
                f"{count:,} terms × {rows:,} rows is more than the limit of {MOST_TERM_VALUES:,} values. "
                "Use a lower degree, fewer features or fewer rows."
            )
        return ""

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        return self.sweep(X, y, [self.size]).hypotheses[0]

    def sweep(self, X: ArrayLike, y: ArrayLike, sizes: Sequence[Size] | None = None) -> SizeSweep:
        X, y = self.checked(X, y)
        return self.sweeps(X[None], y[None], self.sizes_for(*X.shape) if sizes is None else sizes)[0]

    def sweeps(self, samples: Floats, labels: Bools, sizes: Sequence[Size]) -> list[SizeSweep]:
        samples, labels = self.checked_samples(samples, labels)
        # A sample of one class keeps this constant at every size. Only the mixed samples are fitted.
        constants = (Constant(bool(y.any()), ("Coefficients", 1), "coefficient") for y in labels)
        sweeps = [SizeSweep(sizes, [constant] * len(sizes)) for constant in constants]
        mixed = np.flatnonzero(labels.any(axis=1) & ~labels.all(axis=1))
        if not (len(mixed) and len(sizes)):
            return sweeps
        simplest_first = sorted(set(sizes), reverse=self.larger_is_simpler)
        learners = {size: self.with_size(size) for size in simplest_first}
        most_flexible = list(learners.values())[-1]
        if reason := most_flexible._refusal(*samples.shape[1:]):
            raise CannotFit(reason)
        scalings = [Scaling.to_bulk(samples[row]) for row in mixed]
        scaled = np.array([scaling(samples[row]) for row, scaling in zip(mixed, scalings, strict=True)])
        if samples.shape[2] == 2:
            # With two features, all the samples are fitted side by side. With more, they are fitted one at a time.
            fits = _fit_in_turn(TwoFeatureLoss(scaled, labels[mixed], most_flexible.degree), learners)
            squares = {size: by_orders(fits[size], learner.degree) for size, learner in learners.items()}
            for index, (row, scaling) in enumerate(zip(mixed, scalings, strict=True)):
                X = samples[row].copy()
                sweeps[row] = PolynomialSweep(
                    sizes, [PolynomialBoundary(scaling, squares[size][index], X) for size in sizes]
                )
            return sweeps
        for index, (row, scaling) in enumerate(zip(mixed, scalings, strict=True)):
            with part(index, len(mixed)):
                fits = _fit_in_turn(ManyFeatureLoss(scaled[[index]], labels[[row]], most_flexible.degree), learners)
            X = samples[row].copy()
            sweeps[row] = SizeSweep(
                sizes, [ManyFeaturePolynomial(scaling, learners[size].degree, fits[size][0], X) for size in sizes]
            )
        return sweeps

    def paths(self, X: ArrayLike, y: ArrayLike) -> CoefficientPaths | None:
        """Return every coefficient but the constant, at each λ worth plotting, or None without both classes."""
        X, y = self.checked(X, y)
        if y.all() or not y.any():
            return None
        sweep = self.but(size_by="ridge").sweep(X, y)
        if isinstance(sweep, PolynomialSweep):
            values = [h.coefficients[terms(self.degree)] for h in sweep.hypotheses]
        else:
            values = [cast(ManyFeaturePolynomial, h).coefficients for h in sweep.hypotheses]
        return CoefficientPaths(np.array(sweep.sizes), _term_names(X.shape[1], self.degree), np.array(values)[:, 1:])


def _fit_in_turn(loss: PolynomialLoss, learners: dict[Size, Polynomial]) -> dict[Size, Floats]:
    """Return each size's (sets, terms) coefficients. The learners come simplest first.

    Each fit starts from the one before. The loss has one minimum, so the start changes only the time.
    """
    fits, coefficients = {}, None
    for index, (size, learner) in enumerate(learners.items()):
        with part(index, len(learners)):
            fits[size] = coefficients = loss.fit(learner.degree, coefficients, learner.ridge)
    return fits
