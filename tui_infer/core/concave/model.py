"""A likelihood that is concave in η = matrix @ β + offset, and what becomes of it at infinity.

It never falls along a direction d if, and only if, certain linear comparisons of d are all at least 0. That is the
cone which decides separation in a logistic regression, so `core.glm` decides it here too. Far along such a direction
the likelihood tends to that of a smaller model of the same kind, whose maximum is the supremum.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.glm import BINOMIAL, LOGIT, Glm, Recession, recession
from tui_infer.core.numerics import Basis, orthogonalise_differences


class Slopes(NamedTuple):
    loglik: float
    score: Array
    information: Array  # empty unless it was asked for


@dataclass(frozen=True, kw_only=True)
class Comparisons(Glm):
    """Rows r for which r·d may not be negative, as successes; and those for which it must be 0, as halves."""

    sizes: Array | None = None  # of each column's values, if the rows are differences of them

    @classmethod
    def of(cls, rows: Array, level: Mask | bool = False, between: Array | None = None) -> Self:
        """`level` marks the rows that must be 0. `between` is the matrix whose differences they are."""
        sizes = None if between is None else np.abs(between).max(axis=0, initial=0)
        ones = np.ones(len(rows))
        return cls(rows, np.where(level, 0.5, ones), ones, BINOMIAL, LOGIT, sizes=sizes)

    @cached_property
    def basis(self) -> Basis:
        return super().basis if self.sizes is None else orthogonalise_differences(self.matrix, self.sizes)


@dataclass(frozen=True)
class Concave(ABC):
    """A point θ is coordinates in `basis`, and then any `scales`, which are positive."""

    matrix: Array
    offset: Array

    scales: ClassVar[int] = 0

    @property
    @abstractmethod
    def comparisons(self) -> Comparisons:
        """The likelihood is level along a direction just when all of these are 0 there."""

    @abstractmethod
    def beyond(self, found: Recession) -> Self:
        """The model that this one tends to, far along a direction of recession."""

    @abstractmethod
    def slopes(self, theta: Array, curvature: bool = False) -> Slopes: ...

    def recession(self) -> Recession | None:
        """A direction along which the likelihood rises for ever, if there is one."""
        return recession(self.comparisons)

    def start(self) -> Array:
        return np.zeros(len(self.basis.kept))

    @property
    def basis(self) -> Basis:
        return self.comparisons.basis

    def columns(self, kept: ArrayLike) -> Self:
        return self.with_matrix(self.matrix[:, np.asarray(kept, dtype=int)])

    def with_matrix(self, matrix: Array) -> Self:
        return replace(self, matrix=matrix)

    def limit(self, held: int | None = None) -> Self:
        """The model whose maximum is this one's supremum, when the coefficient `held` is kept finite."""
        model = self
        while found := (model if held is None else model._without(held)).recession():
            model = model.beyond(found)
        return model

    def _without(self, column: int) -> Self:
        return self.with_matrix(self.matrix * (np.arange(self.matrix.shape[1]) != column))
