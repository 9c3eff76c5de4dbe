"""The soft-margin support vector machine is scikit-learn's SVC, on standardised features."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints, as_examples
from guiapp.model.core.hypothesis import Names, Overlay, Score
from guiapp.model.core.learner import CannotFit, Card, FitStopped, Learner
from guiapp.model.core.printing import Draft
from guiapp.model.core.scaling import Scaling
from guiapp.model.core.smooth import SmoothHypothesis, signed
from guiapp.model.geometry import Rect
from guiapp.model.notation import rounded, written
from guiapp.model.processes import processes_allowed
from guiapp.model.progress import checkpoint
from guiapp.model.settings import Setting

TIE = 1e-8
"""A value this small is a tie, and a tie gives −."""

MOST_WORK = 4 * 10**9
"""This limit, in the units of `SupportVectors._work`, is about half a minute."""

_QUICK_SHARE = 1 / 30
"""This share of the most work takes about a second, which is as long as a child process takes to start."""

_PAIRS_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class MarginBoundary(SmoothHypothesis):
    """The value is Σ coefficient·K(vector, point) + intercept. The margin lies between the values −1 and 1."""

    scaling: Scaling
    gamma: float | None
    """This is None for the linear kernel."""
    support: Ints
    """These are the support vectors' row numbers in the training points."""
    vectors: Floats
    """These are the (support vectors, 2) standardised places."""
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
        """Return 2/‖w‖ in standard deviations, or None if the boundary is curved or w is all but 0."""
        length = float(np.hypot(*(self.coefficients @ self.vectors)))
        return 2 / length if self.gamma is None and length > 5e-3 else None

    def _kernel_factor(self, feature: int, values: Floats) -> Floats:
        """Return one feature's factor of the RBF kernel, with a row for each value and a column for each vector."""
        exponents = -(self.gamma or 0.0) * (values[:, None] - self.vectors[:, feature]) ** 2
        return np.exp(np.maximum(exponents, -300))  # Products of smaller numbers are subnormal, and very slow.

    def value(self, u: Floats, v: Floats) -> Floats:
        if self.gamma is None:
            across, up = self.coefficients @ self.vectors
            return across * u + up * v + (self.intercept - TIE)
        if len(u) > 2000:
            (us, column), (vs, row) = np.unique(u, return_inverse=True), np.unique(v, return_inverse=True)
            if len(us) * len(vs) < 40 * len(u):  # The points lie on a grid.
                return self.value_grid(us, vs)[row, column]
        sums, batch = np.empty(len(u)), max(1, _PAIRS_AT_ONCE // len(self.vectors))
        for start in range(0, len(u), batch):
            checkpoint()
            some = slice(start, start + batch)
            squares = (u[some, None] - self.vectors[:, 0]) ** 2 + (v[some, None] - self.vectors[:, 1]) ** 2
            sums[some] = np.exp(np.maximum(-self.gamma * squares, -300)) @ self.coefficients
        return sums + (self.intercept - TIE)

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        """The RBF kernel is a product of one factor for each feature, so a whole grid is one matrix product."""
        if self.gamma is None:
            return self.value(u, v[:, None])
        grid = (self._kernel_factor(1, v) * self.coefficients) @ self._kernel_factor(0, u).T
        grid += self.intercept - TIE
        return grid

    def landmarks(self, feature: int) -> Floats:
        return np.linspace(-3, 3, 120) if self.gamma and self.gamma > 10 else np.linspace(-3, 3, 24)

    def overlays(self, view: Rect) -> Sequence[Overlay]:
        marked = [Overlay("support vector", points=self.training[self.support])] if len(self.support) else []
        if self.gamma is None and self.margin_width is None:
            return marked
        return [Overlay("margin", lines=self.level_lines(view, (-1.0, 1.0))), *marked]

    def _draft(self, names: Names, more: int) -> Draft:
        lines, scaling = self.printed_scaling(names, 4 + more)
        cut = np.vectorize(partial(rounded, digits=5 + more), otypes=[float])
        intercept = float(cut(self.intercept - TIE))
        lines += ["Say + where this sum is above 0:", f"    {signed(intercept)}"]
        if self.gamma is None:
            vectors, coefficients = np.eye(2), cut(self.coefficients @ self.vectors)
            lines += [f"    {signed(weight)}·{letter}" for weight, letter in zip(coefficients, "uv", strict=True)]
        else:
            vectors, coefficients = cut(self.vectors), cut(self.coefficients)
            lines += [
                f"    {signed(weight)}·exp(−{written(self.gamma)}·((u {signed(-u)})² + (v {signed(-v)})²))"
                for weight, (u, v) in zip(coefficients, vectors, strict=True)
            ]
        printed = replace(self, scaling=scaling, vectors=vectors, coefficients=coefficients, intercept=intercept + TIE)
        return Draft("\n".join(lines), printed.values)

    def source(self) -> str:
        rows = "".join(f"    {row!r},\n" for row in np.column_stack([self.coefficients, self.vectors]).tolist())
        kernel = "u * a + v * b" if self.gamma is None else f"exp(-{self.gamma!r} * ((u - a) ** 2 + (v - b) ** 2))"
        return f'''"""A support vector machine on standardised features."""

from math import exp, inf

# Each support vector's coefficient, and its two standardised features.
VECTORS = [
{rows}]
INTERCEPT = {self.intercept!r}
THRESHOLD = {TIE!r}  # a value within rounding of zero is negative
{self.scaling.source()}

def predict(x, y):
    u, v = scale(x, y)
    return sum(coefficient * ({kernel}) for coefficient, a, b in VECTORS) + INTERCEPT > THRESHOLD
'''


KERNEL = Setting(
    "Kernel",
    "The linear kernel gives a straight boundary, and the RBF kernel a curved one.",
    choices=(("linear", "Linear"), ("rbf", "RBF")),
)
COST = Setting(
    "C",
    "The cost of a point on the wrong side of the margin. A larger C gives a narrower margin.",
    0.001,
    1000,
    0.001,
    log=True,
    open_ended=True,
)
GAMMA = Setting(
    "γ",
    "For the RBF kernel. With a larger γ, each support vector reaches less far, and the boundary bends more.",
    0.001,
    100,
    0.001,
    log=True,
    open_ended=True,
)
SIZE_BY = Setting(
    "Size axis",
    "The setting that counts as the model's size.",
    choices=(("c", "Plot by C"), ("gamma", "Plot by γ")),
)


class _Solution(NamedTuple):
    support: Ints
    coefficients: Floats
    intercept: float


def _solve(scaled: Floats, y: Bools, kernel: str, c: float, gamma: float, most_steps: int) -> _Solution | None:
    """Run scikit-learn's solver, and return None if it has not converged within this many steps."""
    from sklearn.svm import SVC

    warnings.filterwarnings("ignore", f"Solver terminated early \\(max_iter={most_steps}")
    solver = SVC(kernel=kernel, C=c, gamma=gamma, max_iter=most_steps).fit(scaled, y)
    if solver.fit_status_:
        return None
    order = solver.support_.argsort()
    return _Solution(solver.support_[order].astype(np.intp), solver.dual_coef_[0, order], float(solver.intercept_[0]))


class SupportVectors(Learner, frozen=True, tag="svm"):
    title = "Support vectors"
    activities = ("fit_svm",)

    kernel: Annotated[str, KERNEL] = "rbf"
    c: Annotated[float, COST] = 1.0
    gamma: Annotated[float, GAMMA] = 0.5
    size_by: Annotated[str, SIZE_BY] = "gamma"

    @property
    def card(self) -> Card:
        space = "Straight lines" if self.kernel == "linear" else "Sums of bell curves around training points"
        return Card(space, "Quadratic programming, for the widest margin", "Hinge loss × C, plus ½‖w‖²")

    @property
    def vc_dimension(self) -> str:
        return "3" if self.kernel == "linear" else "infinite"

    @property
    def size_setting(self) -> str:
        return "c" if self.kernel == "linear" else self.size_by

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return ("gamma", "size_by") if self.kernel == "linear" else ()

    @property
    def size_name(self) -> str:
        return "C" if self.size_setting == "c" else "γ"

    def sizes(self, m: int) -> Sequence[float]:
        """Return the sizes worth plotting, without those that would keep the whole curve waiting."""
        most = 100 if self.kernel == "linear" else np.inf
        sizes = [size for size in super().sizes(m) if 0.01 <= size <= most]
        return [size for size in sizes if self.with_size(size)._work(m) <= MOST_WORK / 10] or sizes[:1]

    def sweep_seconds(self, m: int) -> float:
        return 7.5e-9 * sum(self.with_size(size)._work(m) for size in self.sizes(m))

    def _work(self, m: int) -> float:
        """Estimate the solver's work on noisy labels, as measured. Past C = 1,000 it depends on the points."""
        return m * m * (1 + min(self.c, 1000) / (10 if self.kernel == "linear" else 20))

    def learn(self, X: Floats, y: Bools) -> MarginBoundary:
        X, y = as_examples(X, y)
        scaling = Scaling.standard(X if len(y) else np.zeros((1, 2)))
        if y.all() or not y.any():
            none = np.zeros(0, dtype=np.intp)
            return MarginBoundary(scaling, None, none, X[none], np.zeros(0), 1.0 if y.any() else -1.0, X.copy())
        scaled = scaling(X)
        solution = self._solution(scaled, y) if self._work(len(y)) <= MOST_WORK else None
        if solution is None:
            advice = "Use fewer points, or a smaller C." if len(y) ** 2 < MOST_WORK else "Use fewer points."
            raise CannotFit(f"Support vectors with C = {self.c:g} would take minutes on {len(y):,} points. {advice}")
        support, coefficients, intercept = solution
        gamma = None if self.kernel == "linear" else float(self.gamma)
        return MarginBoundary(scaling, gamma, support, scaled[support], coefficients, intercept, X.copy())

    def _solution(self, scaled: Floats, y: Bools) -> _Solution | None:
        """Run the solver, and return None if it needs too many steps.

        It has no checkpoints, so a long run goes to a child process, which Cancel can kill. The result is the same.
        """
        checkpoint()
        solve = partial(_solve, scaled, y, self.kernel, self.c, self.gamma)
        most_steps = min(2 * 10**7, 10 * MOST_WORK // len(y))
        if not processes_allowed():
            return solve(most_steps)
        if self._work(len(y)) <= _QUICK_SHARE * MOST_WORK and (solution := solve(int(_QUICK_SHARE * most_steps))):
            return solution
        from guiapp.model.processes.pool import call_in_child

        try:
            return call_in_child(solve, most_steps)
        except ChildProcessError as error:
            raise FitStopped("The solver for support vectors has crashed. It may have run out of memory.") from error
