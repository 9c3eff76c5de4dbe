"""A fitted support vector machine is a sum of one kernel for each support vector."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints, as_points
from guiapp.model.core.hypothesis import Axes, Names, Overlay, Score
from guiapp.model.core.printing import Draft, arguments_of
from guiapp.model.core.scaling import Scaling
from guiapp.model.core.smooth import SmoothBoundary, SmoothHypothesis, SmoothSlice, scaled_names, signed
from guiapp.model.geometry import Rect
from guiapp.model.learners.support_vectors.kernels import Kernel, LinearKernel, PolynomialKernel, RbfKernel
from guiapp.model.notation import rounded
from guiapp.model.progress import checkpoint

TIE = 1e-8
"""A value this small is a tie, and a tie gives −."""

_PAIRS_AT_ONCE = 1 << 18
_MANY_VECTORS = 200
_MOST_DEGREE = 80
_POINTS_TO_INTERPOLATE = range(500, 100_000)


@dataclass(frozen=True, eq=False)
class MarginBoundary(SmoothHypothesis):
    """The value is Σ coefficient·K(vector, point) + intercept. The margin lies between the values −1 and 1."""

    scaling: Scaling
    kernel: Kernel
    support: Ints
    """These are the support vectors' row numbers in the training points."""
    vectors: Floats
    """These are the (support vectors, d) scaled places."""
    coefficients: Floats
    """These are the support vectors' α·y."""
    intercept: float
    training: Floats

    @property
    def size(self) -> tuple[str, int]:
        return "Support vectors", len(self.support)

    @property
    def score(self) -> Score:
        return Score("Decision value", -1.5, 1.5, self.values)

    @property
    def margin_width(self) -> float | None:
        """Return 2/‖w‖ in the units of the scaled features, or None if the boundary is curved or w is all but 0."""
        if not isinstance(self.kernel, LinearKernel):
            return None
        weights = self.coefficients @ self.vectors
        in_deviations = weights * self.vectors.std(axis=0) if self.scaling.is_identity and weights.any() else weights
        return 2 / _length(weights) if _length(in_deviations) > 5e-3 else None

    def value(self, *features: Floats) -> Floats:
        if isinstance(self.kernel, LinearKernel):
            products = map(np.multiply, self.coefficients @ self.vectors, features)
            return reduce(np.add, products) + (self.intercept - TIE)
        count = len(features[0])
        if isinstance(self.kernel, RbfKernel) and len(features) == 2 and count > 2000:
            (us, column), (vs, row) = (np.unique(each, return_inverse=True) for each in features)
            if len(us) * len(vs) < 40 * count:  # The points lie on a grid.
                return self.value_grid(us, vs)[row, column]
        sums, batch = np.empty(count), max(1, _PAIRS_AT_ONCE // len(self.vectors))
        for start in range(0, count, batch):
            checkpoint()
            some = slice(start, start + batch)
            sums[some] = self.kernel.matrix([each[some] for each in features], self.vectors) @ self.coefficients
        return sums + (self.intercept - TIE)

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        if isinstance(self.kernel, LinearKernel):
            return self.value(u, v[:, None])
        if isinstance(self.kernel, RbfKernel):
            if degree := self._enough_degree(u, v):
                (us, across), (vs, up) = _interpolation(u, degree), _interpolation(v, degree)
                return up @ self._rbf_grid(us, vs) @ across.T
            return self._rbf_grid(u, v)
        return _interpolated_grid(self, self.kernel.degree, u, v)

    def decide(self, X: Floats) -> Bools:
        """Return `values > 0`. With many vectors, only the points that an interpolation leaves in doubt are summed."""
        X = as_points(X, self.feature_count)
        if self.feature_count == 2 and len(X) in _POINTS_TO_INTERPOLATE:
            u, v = self.scaling(X).T
            if degree := self._enough_degree(u, v):
                (us, across), (vs, up) = _interpolation(u, degree), _interpolation(v, degree)
                values = (up @ self._rbf_grid(us, vs) * across).sum(axis=1)
                doubtful = abs(values) < 1e-9 * abs(self.coefficients).sum()
                values[doubtful] = self.values(X[doubtful])
                return values > 0
        return self.values(X) > 0

    def _rbf_grid(self, u: Floats, v: Floats) -> Floats:
        """Return the values on a grid. The RBF kernel has one factor for each feature, so this is a matrix product."""
        assert isinstance(self.kernel, RbfKernel)
        across, up = self.kernel.matrix([u], self.vectors[:, :1]), self.kernel.matrix([v], self.vectors[:, 1:])
        grid = (up * self.coefficients) @ across.T
        grid += self.intercept - TIE
        return grid

    def _enough_degree(self, u: Floats, v: Floats) -> int | None:
        """Return a degree of polynomial that equals the RBF sum to within rounding, between these values.

        Return None if the plain sum is about as quick. A bell curve's nth Chebyshev coefficient is near
        exp(−n²/γw²) over a width w.
        """
        if not isinstance(self.kernel, RbfKernel) or len(self.vectors) < _MANY_VECTORS:
            return None
        degree = 14 + 6 * self.kernel.gamma**0.5 * max(np.ptp(u), np.ptp(v))
        return int(degree) if degree < min(_MOST_DEGREE, len(u), len(v)) else None

    def landmarks(self, feature: int) -> Floats:
        if not isinstance(self.kernel, RbfKernel):
            return np.linspace(-3, 3, 24)
        if self.scaling.is_identity:  # In the user's units, a bell curve may be far narrower than the view.
            return self.vectors[:200, feature]
        return np.linspace(-3, 3, 120 if self.kernel.gamma > 10 else 24)

    def sliced(self, row: Floats, axes: Axes) -> SmoothBoundary:
        """Return the slice. With the RBF kernel, the held features only weaken each vector, which draws quickly."""
        if not isinstance(self.kernel, RbfKernel):
            return MarginSlice(self, row, axes)
        held = [feature for feature in range(self.feature_count) if feature not in axes]
        squares = ((self.scaling(row[None]) - self.vectors)[:, held] ** 2).sum(axis=1)
        return replace(
            self,
            scaling=self.scaling.of_features(axes),
            vectors=self.vectors[:, list(axes)],
            coefficients=self.coefficients * np.exp(np.maximum(-self.kernel.gamma * squares, -100)),
            training=self.training[:, list(axes)],
        )

    def overlays(self, view: Rect) -> Sequence[Overlay]:
        return self.overlays_on(self, (0, 1), view)

    def overlays_on(self, plane: SmoothBoundary, axes: Axes, view: Rect) -> Sequence[Overlay]:
        """Return the margin on a plane of two features, and the support vectors as they are projected onto it."""
        places = self.training[self.support][:, list(axes)]
        marked = [Overlay("support vector", points=places)] if len(places) else []
        if isinstance(self.kernel, LinearKernel) and self.margin_width is None:
            return marked
        return [Overlay("margin", lines=plane.level_lines(view, (-1.0, 1.0))), *marked]

    def _draft(self, names: Names, more: int) -> Draft:
        lines, scaling = self.printed_scaling(names, 4 + more)
        cut = np.vectorize(partial(rounded, digits=5 + more), otypes=[float])
        intercept, letters = float(cut(self.intercept - TIE)), scaled_names(self.feature_count)
        lines += ["Say + where this sum is above 0:", f"    {signed(intercept)}"]
        if isinstance(self.kernel, LinearKernel):
            vectors, coefficients = np.eye(self.feature_count), cut(self.coefficients @ self.vectors)
            factors = list(letters)
        else:
            vectors, coefficients = cut(self.vectors), cut(self.coefficients)
            factors = [self.kernel.written(letters, vector) for vector in vectors]
        lines += [f"    {signed(weight)}·{factor}" for weight, factor in zip(coefficients, factors, strict=True)]
        printed = replace(self, scaling=scaling, vectors=vectors, coefficients=coefficients, intercept=intercept + TIE)
        return Draft("\n".join(lines), printed.values)

    def source(self) -> str:
        rows = "".join(f"    {row!r},\n" for row in np.column_stack([self.coefficients, self.vectors]).tolist())
        arguments = arguments_of(self.feature_count)
        return f'''"""A support vector machine."""

from math import exp, inf

# Each support vector's coefficient, and its scaled features.
VECTORS = [
{rows}]
INTERCEPT = {self.intercept!r}
THRESHOLD = {TIE!r}  # a value within rounding of zero is negative
{self.scaling.source()}

def kernel(point, vector):
    return {self.kernel.source}


def predict({arguments}):
    point = scale({arguments})
    return sum(coefficient * kernel(point, vector) for coefficient, *vector in VECTORS) + INTERCEPT > THRESHOLD
'''


@dataclass(frozen=True, eq=False)
class MarginSlice(SmoothSlice):
    """This is a slice of a machine whose kernel is linear or polynomial."""

    whole: MarginBoundary

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        kernel = self.whole.kernel
        return _interpolated_grid(self, kernel.degree if isinstance(kernel, PolynomialKernel) else 1, u, v)

    def overlays(self, view: Rect) -> Sequence[Overlay]:
        return self.whole.overlays_on(self, self.axes, view)


def _length(vector: Floats) -> float:
    return float(reduce(np.hypot, abs(vector)))


def _interpolated_grid(boundary: SmoothBoundary, degree: int, u: Floats, v: Floats) -> Floats:
    """Return the values of a polynomial at every pairing of u and v. Its values at (degree + 1)² places fix them."""
    (us, across), (vs, up) = _interpolation(u, degree), _interpolation(v, degree)
    return up @ SmoothBoundary.value_grid(boundary, us, vs) @ across.T


def _interpolation(values: Floats, degree: int) -> tuple[Floats, Floats]:
    """Return Chebyshev's places among some values, and the (values, places) weights that interpolate from them."""
    from numpy.polynomial.chebyshev import chebpts1, chebvander

    nodes = chebpts1(degree + 1)
    middle, reach = (values.max() + values.min()) / 2, np.ptp(values) / 2 or 1.0
    weights = chebvander((values - middle) / reach, degree) @ np.linalg.inv(chebvander(nodes, degree))
    return middle + reach * nodes, weights
