"""This module has the polynomial of any number of features. Two features have quicker code of their own."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.hypothesis import Axes, Names
from guiapp.model.core.printing import Draft, arguments_of
from guiapp.model.core.scaling import Scaling
from guiapp.model.core.smooth import SmoothHypothesis, SmoothSlice, scaled_names, signed
from guiapp.model.learners.polynomial.logistic import TIE, PolynomialLoss, chebyshev, term_count
from guiapp.model.notation import power, rounded
from guiapp.model.progress import checkpoint

Term = tuple[tuple[int, int], ...]
"""A term is a product of factors, each of which is (feature, order). The constant has none."""

_VALUES_AT_ONCE = 1 << 18


@cache
def terms_of(features: int, degree: int) -> tuple[Term, ...]:
    """Return every term whose orders add up to at most the degree, lowest total first."""
    return tuple(
        tuple(Counter(chosen).items())
        for total in range(degree + 1)
        for chosen in combinations_with_replacement(range(features), total)
    )


@cache
def _factor_rows(features: int, degree: int) -> Ints:
    """Return the (factors, terms) rows of a flat Chebyshev table to multiply. Row 0 is all ones, and fills gaps."""
    rows = np.zeros((min(features, degree), term_count(features, degree)), dtype=np.intp)
    for column, term in enumerate(terms_of(features, degree)):
        rows[: len(term), column] = [feature * (degree + 1) + order for feature, order in term]
    return rows


def design_matrix(features: Floats, degree: int) -> Floats:
    """Return the (terms, points) values of the terms, given the (d, points) scaled features."""
    table = chebyshev(features, degree).reshape(-1, features.shape[1])
    first, *others = _factor_rows(len(features), degree)
    design = table[first]
    for rows in others:
        design *= table[rows]
    return design


class ManyFeatureLoss(PolynomialLoss):
    """The terms are in the order of `terms_of`. There is one training set, because its matrices may be large."""

    def __init__(self, Z: Floats, y: Bools, highest: int) -> None:
        super().__init__(Z, y, highest)
        (points,) = Z
        self._design = design_matrix(points.T, highest)

    def _scores(self, sets: Ints, degree: int, coefficients: Floats) -> Floats:
        return coefficients @ self._design[: coefficients.shape[1]]

    def _derivatives(self, sets: Ints, degree: int, slopes: Floats, curvatures: Floats) -> tuple[Floats, Floats]:
        checkpoint()
        design = self._design[: term_count(self._Z.shape[2], degree)]
        weighted = design * np.sqrt(curvatures)
        return slopes @ design.T, (weighted @ weighted.T)[None]


@dataclass(frozen=True, eq=False)
class ManyFeaturePolynomial(SmoothHypothesis):
    scaling: Scaling
    degree: int
    coefficients: Floats
    """Each multiplies one of the `terms`, whose factors are Chebyshev polynomials of the scaled features."""
    training: Floats

    @property
    def terms(self) -> tuple[Term, ...]:
        return terms_of(self.feature_count, self.degree)

    def value(self, *features: Floats) -> Floats:
        values, at_once = np.empty(len(features[0])), _VALUES_AT_ONCE // len(self.coefficients)
        for start in range(0, len(values), at_once):
            checkpoint()
            some = slice(start, start + at_once)
            values[some] = self.coefficients @ design_matrix(np.array([z[some] for z in features]), self.degree)
        return values - TIE

    def sliced(self, row: Floats, axes: Axes) -> "PolynomialSlice":
        return PolynomialSlice(self, row, axes)

    def landmarks(self, feature: int) -> Floats:
        return np.linspace(-1.1, 1.1, 8 * self.degree)

    @property
    def size(self) -> tuple[str, int]:
        return "Coefficients", len(self.coefficients)

    def _in_plain_powers(self) -> dict[Term, float]:
        """Return the coefficients of the same polynomial, where each factor's order is a plain power."""
        from numpy.polynomial.chebyshev import cheb2poly

        expansions = [list(enumerate(cheb2poly([0] * order + [1]))) for order in range(self.degree + 1)]
        plain: dict[Term, float] = defaultdict(float, {(): -TIE})
        for term, coefficient in zip(self.terms, self.coefficients, strict=True):
            for parts in product(*(expansions[order] for _, order in term)):
                powers = tuple((feature, n) for (feature, _), (n, _) in zip(term, parts, strict=True) if n)
                plain[powers] += coefficient * math.prod(weight for _, weight in parts)
        return plain

    def _draft(self, names: Names, more: int) -> Draft:
        lines, scaling = self.printed_scaling(names, 4 + more)
        lines.append("Say + where this sum is above 0:")
        letters, plain = scaled_names(self.feature_count), self._in_plain_powers()
        # High powers cancel heavily, so they need more digits.
        printed = {term: rounded(plain[term], 4 + self.degree // 2 + more) for term in self.terms}
        for term, value in printed.items():
            lines.append("·".join([f"    {signed(value)}", *(power(letters[feature], n) for feature, n in term)]))

        def total(X: Floats) -> Floats:
            Z, sums = ((X - scaling.centre) / scaling.spread).T, np.zeros(len(X))
            for term, value in printed.items():
                sums += value * math.prod(Z[feature] ** n for feature, n in term)
            return sums

        return Draft("\n".join(lines), total)

    def source(self) -> str:
        rows = "".join(f"    {row!r},\n" for row in zip(self.coefficients.tolist(), self.terms, strict=True))
        arguments = arguments_of(self.feature_count)
        return f'''"""A polynomial classifier of degree {self.degree}."""

from math import inf, prod

# Each term's coefficient and factors. The factor (i, n) is the Chebyshev polynomial T_n of scaled feature i.
TERMS = [
{rows}]
DEGREE = {self.degree}
THRESHOLD = {TIE!r}  # a score within rounding of zero is negative
{self.scaling.source()}

def chebyshev(z):
    values = [1.0, z]
    while len(values) <= DEGREE:
        values.append(2 * z * values[-1] - values[-2])
    return values


def predict({arguments}):
    tables = [chebyshev(z) for z in scale({arguments})]
    return sum(coefficient * prod(tables[i][n] for i, n in factors) for coefficient, factors in TERMS) > THRESHOLD
'''


@dataclass(frozen=True, eq=False)
class PolynomialSlice(SmoothSlice):
    """A slice is a polynomial of two features, with far fewer terms to add up over a grid."""

    whole: ManyFeaturePolynomial

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        degree, held = self.whole.degree, chebyshev(self.scaled_row, self.whole.degree)
        held[:, list(self.axes)] = 1.0
        features, orders = np.divmod(_factor_rows(self.whole.feature_count, degree), degree + 1)
        across, up = (np.where(features == axis, orders, 0).sum(axis=0) for axis in self.axes)
        # Entry [j, i] multiplies Tⱼ(v)·Tᵢ(u). The factors that are held fold into it.
        coefficients = np.zeros((degree + 1, degree + 1))
        np.add.at(coefficients, (up, across), self.whole.coefficients * held[orders, features].prod(axis=0))
        return chebyshev(v, degree).T @ coefficients @ chebyshev(u, degree) - TIE
