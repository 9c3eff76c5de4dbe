"""This module declares the settings of support vectors, and fits them with scikit-learn's SVC."""

import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from msgspec.structs import force_setattr

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.learner import CannotFit, Card, FitStopped, Learner
from guiapp.model.core.scaling import STANDARDISE, Scaling, card_with_units
from guiapp.model.learners.polynomial.logistic import term_count
from guiapp.model.learners.support_vectors.boundary import MarginBoundary
from guiapp.model.learners.support_vectors.kernels import Kernel, LinearKernel, PolynomialKernel, RbfKernel
from guiapp.model.processes import processes_allowed
from guiapp.model.progress import checkpoint
from guiapp.model.settings import Setting

MOST_WORK = 4 * 10**9
"""This limit, in the units of `SupportVectors._work`, is about half a minute."""

_QUICK_SHARE = 1 / 30
"""This share of the most work takes about a second, which is as long as a child process takes to start."""

KERNEL = Setting(
    "Kernel",
    "The linear kernel gives a straight boundary. The RBF and polynomial kernels give curved ones.",
    choices=(("linear", "Linear"), ("rbf", "RBF"), ("polynomial", "Polynomial")),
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
DEGREE = Setting("Degree", "For the polynomial kernel, which is (1 + a·b) to this power.", 1, 5)
SIZE_BY = Setting(
    "Size axis",
    "The setting that counts as the model's size.",
    choices=(("c", "Plot by C"), ("gamma", "Plot by γ")),
    rare=True,
)


class _Solution(NamedTuple):
    support: Ints
    coefficients: Floats
    intercept: float


def _solve(scaled: Floats, y: Bools, kernel: Kernel, c: float, most_steps: int) -> _Solution | None:
    """Run scikit-learn's solver, and return None if it has not converged within this many steps."""
    from sklearn.svm import SVC

    warnings.filterwarnings("ignore", f"Solver terminated early \\(max_iter={most_steps}")
    solver = SVC(C=c, max_iter=most_steps, **kernel.solver_arguments)
    try:
        solver.fit(scaled, y)
    except ValueError:  # The kernel's values are too large for the solver's single precision.
        return None
    if solver.fit_status_:
        return None
    order = solver.support_.argsort()
    return _Solution(solver.support_[order].astype(np.intp), solver.dual_coef_[0, order], float(solver.intercept_[0]))


class SupportVectors(Learner, frozen=True, tag="svm"):
    title = "Support vectors"
    activities = ("fit_svm", "grid", "squares")
    many_features = True
    fits_sizes_apart = True

    kernel: Annotated[str, KERNEL] = "rbf"
    c: Annotated[float, COST] = 1.0
    gamma: Annotated[float, GAMMA] = None  # type: ignore[assignment]
    """If none is given, a fit to d features uses 1/d. The field then holds that of two, until `for_features`."""
    size_by: Annotated[str, SIZE_BY] = "gamma"
    degree: Annotated[int, DEGREE] = 2
    standardise: Annotated[bool, STANDARDISE] = True
    automatic_gamma: bool = False
    """This is True until γ is given a value."""

    def __post_init__(self) -> None:
        if self.gamma is None:
            force_setattr(self, "gamma", 1 / 2)
            force_setattr(self, "automatic_gamma", True)
        super().__post_init__()

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> Self:
        """Read a saved learner. One that does not say whether γ is automatic has two features, where ½ is 1/d."""
        return super().restored({"automatic_gamma": saved.get("gamma") == 1 / 2, **saved})

    def but(self, **changes: object) -> Self:
        if "gamma" in changes:
            changes.setdefault("automatic_gamma", False)
        return super().but(**changes)

    def for_features(self, features: int) -> Self:
        gamma = max(1 / features, GAMMA.low)
        return self.but(gamma=gamma, automatic_gamma=True) if self.automatic_gamma and gamma != self.gamma else self

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in super().settings.items() if name != "automatic_gamma"}

    @property
    def card(self) -> Card:
        return self.card_for(2)

    def card_for(self, features: int) -> Card:
        spaces = {
            "linear": "Straight lines" if features == 2 else "Flat boundaries",
            "polynomial": f"Polynomials of degree up to {self.degree}",
            "rbf": "Sums of bell curves around training points",
        }
        card = Card(spaces[self.kernel], "Quadratic programming, for the widest margin", "Hinge loss × C, plus ½‖w‖²")
        return card_with_units(card, self.standardise)

    @property
    def vc_dimension(self) -> str:
        return self.vc_dimension_for(2)

    def vc_dimension_for(self, features: int) -> str:
        if self.kernel == "rbf":
            return "infinite"
        return f"{term_count(features, 1 if self.kernel == 'linear' else self.degree):,}"

    @property
    def size_setting(self) -> str:
        return {"linear": "c", "polynomial": "degree", "rbf": self.size_by}[self.kernel]

    @property
    def unused_settings(self) -> tuple[str, ...]:
        if self.kernel == "rbf":
            return ("degree",)
        return ("gamma", "size_by") if self.kernel == "polynomial" else ("gamma", "size_by", "degree")

    @property
    def size_name(self) -> str:
        return {"c": "C", "gamma": "γ", "degree": "degree"}[self.size_setting]

    @property
    def _kernel(self) -> Kernel:
        if self.kernel == "rbf":
            return RbfKernel(float(self.gamma))
        return LinearKernel() if self.kernel == "linear" else PolynomialKernel(self.degree)

    def sizes(self, m: int) -> Sequence[float]:
        return self.sizes_for(m, 2)

    def sizes_for(self, rows: int, features: int) -> Sequence[float]:
        """Return the sizes worth plotting, without those that would keep the whole curve waiting."""
        # The useful values of γ are near 1/d.
        least = 0.001 if self.size_setting == "gamma" and features > 10 else 0.01
        most = 100 if self.kernel == "linear" else np.inf
        sizes = [size for size in super().sizes(rows) if least <= size <= most]
        return [size for size in sizes if self.with_size(size).is_quick(rows, features)] or sizes[:1]

    def is_quick(self, rows: int, features: int) -> bool:
        """Tell whether a fit is likely to be quick enough to be one of many."""
        return self._work(rows, features) <= MOST_WORK / 10

    def sweep_seconds(self, m: int) -> float:
        return 7.5e-9 * sum(self.with_size(size)._work(m, 2) for size in self.sizes(m))

    def _work(self, m: int, features: int) -> float:
        """Estimate the solver's work on noisy labels, as measured. Past C = 1,000 it depends on the points."""
        # Each degree makes the kernel's values larger, which slows the solver as a larger C does.
        c = self.c * 6 ** (self.degree - 1) if self.kernel == "polynomial" else self.c
        return m * m * (1 + min(c, 1000) / (20 if self.kernel == "rbf" else 10)) * max(1, (features + 8) / 10)

    def learn(self, X: Floats, y: Bools) -> MarginBoundary:
        X, y = self.checked(X, y)
        scaling, learner = Scaling.for_training(X, self.standardise), self.for_features(X.shape[1])
        if y.all() or not y.any():
            none, intercept = np.zeros(0, dtype=np.intp), 1.0 if y.any() else -1.0
            return MarginBoundary(scaling, LinearKernel(), none, X[none], np.zeros(0), intercept, X.copy())
        scaled = scaling(X)
        solution = learner._solution(scaled, y) if self._work(*X.shape) <= MOST_WORK else None
        if solution is None:
            raise CannotFit(
                f"Support vectors with C = {self.c:g} would take minutes on {len(y):,} points. {self._advice(len(y))}"
            )
        support, coefficients, intercept = solution
        return MarginBoundary(scaling, learner._kernel, support, scaled[support], coefficients, intercept, X.copy())

    def _advice(self, m: int) -> str:
        """Return what would make a refused fit to m points quicker."""
        if m * m >= MOST_WORK:
            return "Use fewer points."
        if not self.standardise:
            return "Switch standardising on, or use a smaller C."
        if self.kernel == "polynomial":
            return "Use fewer points, a lower degree or a smaller C."
        return "Use fewer points, or a smaller C."

    def _solution(self, scaled: Floats, y: Bools) -> _Solution | None:
        """Run the solver, and return None if it needs too many steps.

        It has no checkpoints, so a long run goes to a child process, which Cancel can kill. The result is the same.
        """
        checkpoint()
        solve = partial(_solve, scaled, y, self._kernel, self.c)
        most_steps = min(2 * 10**7, 10 * MOST_WORK // len(y))
        if not processes_allowed():
            return solve(most_steps)
        if self._work(*scaled.shape) <= _QUICK_SHARE * MOST_WORK and (
            solution := solve(int(_QUICK_SHARE * most_steps))
        ):
            return solution
        from guiapp.model.processes.pool import call_in_child

        try:
            return call_in_child(solve, most_steps)
        except ChildProcessError as error:
            raise FitStopped("The solver for support vectors has crashed. It may have run out of memory.") from error
