"""A kernel says how alike two points are. Each can sum itself over the support vectors, and write itself out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.smooth import signed
from guiapp.model.notation import power, written


@dataclass(frozen=True)
class LinearKernel:
    """K(a, b) = a·b. Its sum over the vectors is one weight for each feature, so it needs no matrix."""

    source = "sum(a * b for a, b in zip(point, vector))"

    @property
    def solver_arguments(self) -> dict[str, Any]:
        return {"kernel": "linear"}


@dataclass(frozen=True)
class PolynomialKernel:
    """K(a, b) = (1 + a·b)^degree."""

    degree: int

    @property
    def solver_arguments(self) -> dict[str, Any]:
        return {"kernel": "poly", "degree": self.degree, "gamma": 1.0, "coef0": 1.0}

    @property
    def source(self) -> str:
        return f"(1 + {LinearKernel.source}) ** {self.degree}"

    def matrix(self, features: Sequence[Floats], vectors: Floats) -> Floats:
        """Return K with a row for each point and a column for each vector."""
        base = np.transpose(features) @ vectors.T + 1
        result = base.copy()
        for _ in range(self.degree - 1):  # numpy's power is many times slower
            result *= base
        return result

    def written(self, letters: Sequence[str], vector: Floats) -> str:
        products = " ".join(f"{signed(value)}·{letter}" for letter, value in zip(letters, vector, strict=True))
        return power(f"(1 {products})", self.degree)


@dataclass(frozen=True)
class RbfKernel:
    """K(a, b) = exp(−γ‖a − b‖²)."""

    gamma: float

    @property
    def solver_arguments(self) -> dict[str, Any]:
        return {"kernel": "rbf", "gamma": self.gamma}

    @property
    def source(self) -> str:
        return f"exp(-{self.gamma!r} * sum((a - b) ** 2 for a, b in zip(point, vector)))"

    def matrix(self, features: Sequence[Floats], vectors: Floats) -> Floats:
        """Return K with a row for each point and a column for each vector."""
        if len(features) == 1:
            squares = np.subtract.outer(features[0], np.ascontiguousarray(vectors[:, 0]))
            squares *= squares
        else:
            from scipy.spatial.distance import cdist

            squares = cdist(np.column_stack(features), vectors, "sqeuclidean")
        squares *= -self.gamma
        np.maximum(squares, -300, out=squares)  # Products of smaller numbers are subnormal, and slow.
        return np.exp(squares, out=squares)

    def written(self, letters: Sequence[str], vector: Floats) -> str:
        squares = " + ".join(f"({letter} {signed(-value)})²" for letter, value in zip(letters, vector, strict=True))
        return f"exp(−{written(self.gamma)}·({squares}))"


Kernel = LinearKernel | PolynomialKernel | RbfKernel
