"""This module fits least-squares polynomials in one variable.

Powers of x are nearly parallel, so the fit uses another basis: each term is the last one times (x − node), scaled to
a peak of 1, and the next node is the training x at that peak (Newton's basis on Leja points). That stays well
conditioned whatever the offset or clustering of x, and one factorisation gives every degree.

A penalty is on the coefficients of u, u², …, where u is x scaled to −1..1. Those powers are the same kind of basis,
with every node at the middle of the range of x.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Floats, as_numbers
from guiapp.model.core.learner import Card, SizedSettings
from guiapp.model.core.sweep import Size
from guiapp.model.learners import penalties
from guiapp.model.notation import power, rounded
from guiapp.model.progress import checkpoint
from guiapp.model.settings import Setting

HIGHEST_DEGREE = 15
DEGREE = Setting("Degree", "The highest power of x. A higher degree lets the curve bend more often.", 0, HIGHEST_DEGREE)
STRENGTH = Setting(
    "Penalty λ",
    "The price of large coefficients. A larger λ gives a calmer curve.",
    1e-8,
    1e3,
    1e-8,
    log=True,
    open_ended=True,
    any_positive=True,  # the lasso's λ is in the units of t
)
_SIZE_BY = Setting(
    "Size axis",
    "The setting that a sweep varies.",
    choices=(("degree", "Degree"), ("ridge", "Ridge λ"), ("lasso", "Lasso λ")),
)
LARGEST = 1e100
"""This limit on x and t keeps squared errors finite."""


def as_pairs(x: ArrayLike, t: ArrayLike) -> tuple[Floats, Floats]:
    """Convert x and t to two (m,) arrays of finite floats, or raise ValueError."""
    x, t = _as_column(x, "x"), _as_column(t, "t")
    if len(x) != len(t):
        raise ValueError(f"x has {len(x)} values but t has {len(t)}")
    return x, t


def _as_column(values: ArrayLike, name: str) -> Floats:
    column = as_numbers(values, name)
    if column.ndim != 1:
        raise ValueError(f"{name} must have shape (m,), not {column.shape}")
    if np.abs(column).max(initial=0) > LARGEST:
        raise ValueError(f"{name} holds a value beyond the limit of ±{LARGEST:g}")
    return column


def _terms(x: Floats, nodes: Floats, peaks: Floats) -> Floats:
    """Return the (..., terms, n) basis at (..., n) places, given (..., terms − 1) nodes and peaks."""
    terms = np.ones((*nodes.shape[:-1], nodes.shape[-1] + 1, x.shape[-1]))
    for k in range(nodes.shape[-1]):
        terms[..., k + 1, :] = terms[..., k, :] * (x - nodes[..., k, None]) / peaks[..., k, None]
    return terms


@dataclass(frozen=True, eq=False)
class Curve:
    """A curve is a fitted polynomial."""

    nodes: Floats
    peaks: Floats
    weights: Floats
    note: str = ""
    """This sentence tells the user when the points cannot fix every coefficient."""
    penalised: bool = False
    """If this is True, `weights` are the coefficients of 1, u, u², …, where u = (x − node) / peak."""

    @property
    def degree(self) -> int:
        """Return the degree. It is lower than was asked for when there are too few different values of x."""
        return len(self.nodes)

    def predict(self, x: ArrayLike) -> Floats:
        return self.at(_as_column(x, "x"))

    def at(self, x: Floats) -> Floats:
        """Return the curve's values at places that are already checked."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self.weights @ _terms(x, self.nodes, self.peaks)

    def coefficients(self, centre: float = 0.0, unit: float = 1.0) -> Floats:
        """Return the coefficients of the powers of (x − centre) / unit, lowest first."""
        powers = self.weights[-1:]
        for node, peak, weight in zip(self.nodes[::-1], self.peaks[::-1], self.weights[-2::-1], strict=True):
            powers = np.convolve(powers, [(centre - node) / peak, unit / peak])
            powers[0] += weight
        return powers


@dataclass(frozen=True, eq=False)
class Curves:
    """These are the fits at several sizes. Any leading axes run over training sets."""

    nodes: Floats  # (..., highest)
    peaks: Floats  # (..., highest): infinite once the different values of x are used up
    weights: Floats  # (..., sizes, terms)
    training_error: Floats  # (..., sizes)
    sizes: tuple[Size, ...]

    def at(self, x: Floats) -> Floats:
        """Return the (..., sizes, n) values of the curves at n places."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self.weights @ _terms(x, self.nodes, self.peaks)

    def errors(self, x: Floats, t: Floats) -> Floats:
        """Return the (..., sizes) mean squared errors on at least one example."""
        return _mean_square(self.at(x) - t, t)

    def of_degree(self, degree: int) -> Curve:
        """Return the curve of one degree, if these came from `fit_curves` on a single training set."""
        used = min(degree, int(np.isfinite(self.peaks).sum()))
        note = ""
        if used < degree:
            note = (
                f"Degree {degree} has {degree + 1} coefficients, but the training points have only {used + 1} "
                f"different x. Many curves fit equally well; this is the one of lowest degree, {used}."
            )
        return Curve(self.nodes[:used], self.peaks[:used], self.weights[used, : used + 1], note)


def _mean_square(residuals: Floats, t: Floats) -> Floats:
    """Return the mean square along the last axis. What is only the rounding of t counts as 0."""
    with np.errstate(over="ignore", invalid="ignore"):
        mean = np.einsum("...i,...i", residuals, residuals) / residuals.shape[-1]
    rounding = (4 * np.spacing(np.abs(t).max(axis=-1, keepdims=True))) ** 2
    return np.where(mean <= rounding, 0.0, np.where(np.isnan(mean), np.inf, mean))


def fit_curves(x: Floats, t: Floats, highest: int = HIGHEST_DEGREE) -> Curves:
    """Fit degrees 0 to `highest` to (..., m) examples, with m at least 1."""
    sets = x.shape[:-1]
    terms = np.ones((*sets, highest + 1, x.shape[-1]))  # (..., terms, m)
    nodes, peaks = np.empty((*sets, highest)), np.empty((*sets, highest))
    top = x.argmin(axis=-1, keepdims=True)
    for k in range(highest):
        checkpoint()
        node = np.take_along_axis(x, top, -1)
        term = terms[..., k, :] * (x - node)
        top = np.abs(term).argmax(axis=-1, keepdims=True)
        peak = np.take_along_axis(term, top, -1)
        peak[peak == 0] = np.inf
        np.divide(term, peak, out=terms[..., k + 1, :])
        nodes[..., k], peaks[..., k] = node[..., 0], peak[..., 0]

    # A term that is 0 on every point gets a 1 on the diagonal, and so a weight of 0.
    gram = terms @ terms.mT
    gram = np.where(gram == 0, np.eye(highest + 1), gram)
    # Row k holds the k-th orthonormal polynomial in terms of the basis; degree d uses rows 0 to d.
    orthonormal = np.tril(np.linalg.inv(np.linalg.cholesky(gram)))
    weights = np.zeros_like(gram)
    weights[..., 0] = t[..., :1]
    residuals = (t - t[..., :1])[..., None, :]
    for _ in range(2):  # the second pass wins back the digits that the normal equations lose
        checkpoint()
        moments = np.broadcast_to(residuals @ terms.mT, gram.shape)
        weights += np.tril(moments @ orthonormal.mT) @ orthonormal
        residuals = weights @ terms
        np.subtract(t[..., None, :], residuals, out=residuals)
    return Curves(nodes, peaks, weights, _mean_square(residuals, t), tuple(range(highest + 1)))


def _fit_powers(x: Floats, t: Floats, learners: Sequence["PolynomialRegression"], sizes: Sequence[Size]) -> Curves:
    """Fit each of these learners to (..., m) examples, in powers of u."""
    highest = max(learner.degree for learner in learners)
    low, high = x.min(axis=-1, keepdims=True), x.max(axis=-1, keepdims=True)
    # u = (x − centre) / reach. If x never varies, the reach is infinite, so that every power of u is 0.
    centre = (low + high) / 2
    reach = np.where(high / 2 > low / 2, high / 2 - low / 2, np.inf)
    nodes, peaks = centre.repeat(highest, axis=-1), reach.repeat(highest, axis=-1)
    terms = _terms(x, nodes, peaks)

    # Centring frees the constant. The QR factor of [powers, t] has the same least squares in a few rows.
    columns = np.concatenate([terms[..., 1:, :], t[..., None, :]], axis=-2)
    means = columns.mean(axis=-1)
    columns -= means[..., None]
    factors = np.asarray(np.linalg.qr(columns.mT, mode="r"))

    weights = np.zeros((*x.shape[:-1], len(learners), highest + 1))  # (..., learners, terms)
    for sample in np.ndindex(x.shape[:-1]):
        checkpoint()
        factor, sample_centre, sample_reach = factors[sample], centre[sample][0], reach[sample][0]
        for row, learner in zip(weights[sample], learners, strict=True):
            if learner.degree == 0 or not np.isfinite(sample_reach):
                continue  # The fit is only a constant.
            powers, targets = factor[:, : learner.degree], factor[:, -1]
            if learner.ridge:
                coefficients = penalties.ridge(powers, targets, learner.ridge)
            elif learner.lasso:
                coefficients = penalties.lasso(powers, targets, learner.lasso)
            else:
                coefficients = learner.fit(x[sample], t[sample]).coefficients(sample_centre, sample_reach)[1:]
            row[1 : len(coefficients) + 1] = coefficients

    # The constant makes the mean of each fit equal the mean of t.
    mean_powers, mean_t = means[..., None, :-1], means[..., -1:]
    weights[..., 0] = mean_t - np.vecdot(weights[..., 1:], mean_powers)
    residuals = weights @ terms - t[..., None, :]
    return Curves(nodes, peaks, weights, _mean_square(residuals, t), tuple(sizes))


class PolynomialRegression(SizedSettings, frozen=True):
    """This learner finds the polynomial h with the least Σ(t − h)² + ridge·Σw² + lasso·Σ|w|."""

    degree: Annotated[int, DEGREE] = 3
    ridge: Annotated[float, replace(STRENGTH, label="Ridge λ", low=0)] = 0.0
    lasso: Annotated[float, replace(STRENGTH, label="Lasso λ", low=0)] = 0.0
    size_by: Annotated[str, _SIZE_BY] = "degree"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ridge and self.lasso:
            raise ValueError("at most one of ridge and lasso can be above 0")

    @property
    def card(self) -> Card:
        space = f"Polynomials of degree at most {self.degree}"
        if self.lasso:
            return Card(space, "Find which coefficients are 0, and solve for the rest", "Squared errors + λ·Σ|w|")
        return Card(space, "Solve linear equations", "Squared errors + λ·Σw²" if self.ridge else "Mean squared error")

    def fit(self, x: ArrayLike, t: ArrayLike) -> Curve:
        x, t = _examples(x, t)
        if not (self.ridge or self.lasso):
            return fit_curves(x, t, self.degree).of_degree(self.degree)
        curves = _fit_powers(x, t, [self], [self.size])
        used = int(np.isfinite(curves.peaks).sum())
        return Curve(curves.nodes[:used], curves.peaks[:used], curves.weights[0, : used + 1], penalised=True)

    @property
    def size_name(self) -> str:
        return "degree" if self.size_by == "degree" else "λ"

    @property
    def larger_is_simpler(self) -> bool:
        return self.size_by != "degree"

    def sweep_seconds(self, m: int) -> float:
        return 3e-7 * m

    def with_size(self, size: Size) -> Self:
        """Return a copy at another size. If the size is one penalty's λ, the other penalty is set to 0."""
        if self.size_by == "degree":
            return super().with_size(size)
        return self.but(**{"ridge": 0.0, "lasso": 0.0, self.size_by: size})

    def sweep(self, x: ArrayLike, t: ArrayLike, sizes: Sequence[Size] | None = None) -> Curves:
        """Fit at each of these sizes (by default, all that are worth plotting)."""
        x, t = _examples(x, t)
        if sizes is None and self.size_by != "degree":
            sizes = strength_range(self, x, t).stops((1, 3))
        return self.sweeps(x, t, sizes)

    def sweeps(self, x: Floats, t: Floats, sizes: Sequence[Size] | None = None) -> Curves:
        """Fit at each of these sizes to (..., m) examples that are already checked."""
        sizes = self.sizes(x.shape[-1]) if sizes is None else sizes
        learners = [self.with_size(size) for size in sizes]
        if self.size_by != "degree" or self.ridge or self.lasso:
            return _fit_powers(x, t, learners, sizes)
        degrees = [learner.degree for learner in learners]
        every = fit_curves(x, t, max(degrees))
        chosen = every.weights[..., degrees, :], every.training_error[..., degrees]
        return Curves(every.nodes, every.peaks, *chosen, tuple(sizes))


def strengths_for(learner: PolynomialRegression, x: Floats, t: Floats) -> list[float]:
    """Return values of λ from almost no penalty to one that flattens the curve through these points."""
    return strength_range(learner, x, t).stops((1, 2, 5))


def strength_range(learner: PolynomialRegression, x: Floats, t: Floats) -> Setting:
    """Return the range of the λ that is the learner's size. It is the usual range wherever that suits the points."""
    if learner.size_by == "ridge":
        # Ridge's λ competes with sums of squares of u, which grow with the number of points and ignore the units of t.
        low = _least_ridge(x, t, learner.degree)
        return replace(STRENGTH, low=low, step=low, high=max(STRENGTH.high, _decade_above(10 * len(x))))
    flattening = 2 * abs(t - t.mean()).sum()  # from here on, the lasso sets every coefficient to 0
    if flattening < 1 / LARGEST or 1 <= flattening <= STRENGTH.high:
        return STRENGTH
    high = _decade_above(flattening)
    low = rounded(high * STRENGTH.low / STRENGTH.high, 1)
    return replace(STRENGTH, low=low, high=high, step=low)


def _least_ridge(x: Floats, t: Floats, degree: int) -> float:
    """Return the λ at which ridge's search starts.

    At a high degree, even the usual least λ changes the fit. If generalised cross-validation prefers a λ near it or
    below it, the search starts well below that λ, or where λ no longer matters.
    """
    if not degree or x.min() == x.max():
        return STRENGTH.low
    u = (x - x.min()) / np.ptp(x) * 2 - 1
    powers = np.vander(u, degree + 1)[:, :-1]
    directions, singular, _ = np.linalg.svd(powers - powers.mean(axis=0), full_matrices=False)
    kept = singular > 1e-12 * singular[0]  # The others come from rounding, where there are few different x.
    directions, eigenvalues = directions[:, kept], singular[kept] ** 2
    # A λ far below the least eigenvalue changes nothing.
    negligible = _decade_above(eigenvalues[-1] * 1e-8)
    if negligible >= STRENGTH.low:
        return STRENGTH.low
    strengths = np.array(replace(STRENGTH, low=negligible, step=negligible).stops((1,)))
    best = strengths[_generalised_cross_validation(t, directions, eigenvalues, strengths).argmin()]
    if best <= 10 * STRENGTH.low:
        return max(negligible, rounded(best / 1000, 1))
    return STRENGTH.low


def _generalised_cross_validation(t: Floats, directions: Floats, eigenvalues: Floats, strengths: Floats) -> Floats:
    """Return ridge's score at each λ: its sum of squared residuals over the square of their degrees of freedom.

    The directions are the left singular vectors of the centred powers, and the eigenvalues are σ² for each.
    """
    centred = t - t.mean()
    components = centred @ directions
    # (strengths, directions): the share of each component that λ takes away.
    shrunk = strengths[:, None] / (eigenvalues + strengths[:, None])
    never_fitted = ((centred - directions @ components) ** 2).sum()
    squared_residuals = never_fitted + ((shrunk * components) ** 2).sum(axis=1)
    freedom = len(t) - 1 - len(eigenvalues) + shrunk.sum(axis=1)
    return squared_residuals / freedom**2


def _decade_above(value: float) -> float:
    return float(f"1e{math.ceil(math.log10(value))}")


def paths_of(curves: Curves) -> penalties.CoefficientPaths:
    """Return the coefficients' paths in a sweep of λ on one training set. The constant is free, and has no path."""
    names = tuple(power("u", exponent) for exponent in range(1, curves.weights.shape[-1]))
    return penalties.CoefficientPaths(np.array(curves.sizes), names, curves.weights[:, 1:])


def _examples(x: ArrayLike, t: ArrayLike) -> tuple[Floats, Floats]:
    x, t = as_pairs(x, t)
    if not len(x):
        raise ValueError("a curve needs at least one example")
    return x, t
