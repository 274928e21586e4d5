"""A model with its data, and its likelihood in an orthonormal basis, where units, origin and aliasing are settled."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.glm.constraints import Constraints
from tui_infer.core.glm.families import GAMMA, GAUSSIAN, Family, Rows
from tui_infer.core.glm.links import IDENTITY, Link
from tui_infer.core.numerics import Basis, orthogonalise

_CACHED = 25_000  # cells of the basis that are worked on at once
_FAR = 100  # times its range from zero: a response that would lose two digits to its origin
_FEWEST_ROWS = 1000  # in such a block, or a wide model would spend its time adding blocks up


class Quadratic(NamedTuple):
    """A function to be minimised, at a point, with its derivatives. Leading axes are a batch."""

    loss: Array
    gradient: Array
    hessian: Array


class Criterion(Protocol):
    """What a fit minimises: half the deviance, or Firth's penalised one. It is infinite where a mean is impossible."""

    @property
    def concave(self) -> bool:
        """Whether minus it is sure to be."""

    def loss(self, z: Array) -> Array: ...

    def slope(self, z: Array) -> tuple[Array, Array]:
        """The loss and its gradient."""

    def at(self, z: Array) -> Quadratic: ...


@dataclass(frozen=True)
class Glm:
    """`y` is a proportion or a rate, with `weights` its trials or exposure times its count. `linear_model` makes one.

    Points z are coordinates in `basis`. The model is its own `Criterion`, half the deviance.
    """

    matrix: Array
    y: Array
    weights: Array
    family: Family
    link: Link
    origin: float = 0.0  # taken from `y`, and so owed to the intercept
    offset: Array | None = None  # the known part of η
    counts: Array | None = None  # how many rows each stands for, if not one

    @property
    def n(self) -> int:
        """The rows that these stand for."""
        return len(self.matrix) if self.counts is None else int(self.counts.sum())

    @cached_property
    def basis(self) -> Basis:
        return orthogonalise(self.matrix)

    @cached_property
    def constraints(self) -> Constraints | None:
        """Where the link could carry a mean out of its range, if it can."""
        low, high = self.family.predictor_range(self.link)
        if np.isinf(low) and np.isinf(high):
            return None
        return Constraints.between(self.basis.q, low, high, self.link.predictor(self.y), self.known)

    @property
    def known(self) -> Array | float:
        return 0.0 if self.offset is None else self.offset

    @property
    def concave(self) -> bool:
        """Whether the log likelihood is (Wedderburn, 1976), so that it has one peak, and each profile too."""
        return (
            self.link is IDENTITY if self.family is GAUSSIAN else not (self.family is GAMMA and self.link is IDENTITY)
        )

    def about_origin(self) -> Glm:
        """With a response that is far from zero measured from its first value, where the intercept can take that up."""
        movable = self.family is GAUSSIAN and self.link is IDENTITY and (self.matrix[:, :1] == 1).all()
        if not (movable and self.matrix.size and abs(self.y[0]) > _FAR * np.ptp(self.y)):
            return self
        return replace(self, y=self.y - self.y[0], origin=float(self.y[0]))

    def only(self, rows: Mask) -> Self:
        return self if rows.all() else self.taking(np.flatnonzero(rows))

    def taking(self, rows: Integers) -> Self:
        offset, counts = (None if each is None else each[rows] for each in (self.offset, self.counts))
        return replace(
            self, matrix=self.matrix[rows], y=self.y[rows], weights=self.weights[rows], offset=offset, counts=counts
        )

    def columns(self, kept: ArrayLike) -> Self:
        return replace(self, matrix=self.matrix[:, np.asarray(kept, dtype=int)])

    def narrowed(self, matrix: Array, offset: Array | None) -> Self:
        """Another formula's model of the same responses. One with no intercept owes the `origin` to its offset."""
        if self.origin and not (matrix[:, 0] == 1).all():
            offset = np.full(len(matrix), -self.origin) + (0 if offset is None else offset)
        return replace(self, matrix=matrix, offset=offset)

    def predictor(self, z: Array) -> Array:
        eta = z @ self.basis.q.T
        return eta if self.offset is None else eta + self.offset

    def magnitude(self, z: Array) -> Array:
        """The size of what is added up in each η, which sets its rounding error."""
        return np.abs(self.basis.q @ z) + np.abs(self.known)

    def rows(self, z: Array, y: Array | None = None) -> Rows:
        """Each row's part in the likelihood, for the model's own responses or others."""
        rows = self.family.rows(self.y if y is None else y, self.predictor(z), self.link)
        return Rows(*(part * self.weights for part in rows)) if self._weighted else rows

    def deviances(self, z: Array) -> Array:
        """Each row's part in the deviance."""
        return 2 * np.maximum(self.rows(z).loss, 0)

    def information(self, weights: Array) -> Array:
        """QᵀWQ."""
        q, rows = self.basis.q, max(_CACHED // (self.basis.q.shape[1] or 1), _FEWEST_ROWS)
        total = (q[:rows].T * weights[..., None, :rows]) @ q[:rows]
        for at in range(rows, len(q), rows):
            total += (q[at : at + rows].T * weights[..., None, at : at + rows]) @ q[at : at + rows]
        return total

    def loss(self, z: Array) -> Array:
        return self._total(z, self.rows(z))

    def slope(self, z: Array) -> tuple[Array, Array]:
        rows = self.rows(z)
        return self._total(z, rows), -rows.score @ self.basis.q

    def at(self, z: Array) -> Quadratic:
        rows = self.rows(z)
        loss = rows.loss.sum(axis=-1)  # a solver keeps to the constraints itself
        return Quadratic(
            np.where(np.isnan(loss), np.inf, loss), -rows.score @ self.basis.q, self.information(rows.observed)
        )

    def rough_predictor(self, shrinkage: float = 0.5) -> Array:
        """The link of each response, moved towards their mean so that it is nearly always finite, less the offset."""
        middle = (1 - shrinkage) * self.y + shrinkage * (self.y @ self.weights)[..., None] / self.weights.sum()
        eta = self.link.predictor(np.abs(middle) if self.link.unit else middle)
        return np.where(np.isfinite(eta), eta, 0.0) - self.known

    def _total(self, z: Array, rows: Rows) -> Array:
        loss = rows.loss.sum(axis=-1)
        return np.where(~np.isnan(loss) & (self.constraints.satisfied(z) if self.constraints else True), loss, np.inf)

    @cached_property
    def _weighted(self) -> bool:
        return bool((self.weights != 1).any())


def linear_model(
    matrix: ArrayLike,
    y: ArrayLike,
    family: Family,
    link: Link | None = None,
    size: ArrayLike = 1.0,
    offset: Array | None = None,
    counts: Array | None = None,
) -> Glm:
    """The model in which `y` has mean size × g⁻¹(matrix @ β + offset). The link g is the canonical one by default.

    `size` is the trials or the exposure, and `counts` says how often each row occurs. Both are positive.
    """
    matrix = np.asarray(matrix, dtype=float)
    sizes = np.broadcast_to(np.asarray(size, dtype=float), len(matrix))
    weights = sizes**family.size_power * (1 if counts is None else counts)
    return Glm(
        matrix, np.asarray(y, dtype=float) / sizes, weights, family, link or family.links[0], 0.0, offset, counts
    )


def pearson_residuals(rows: Rows) -> Array:
    """(y − μ)/√V, with the sign reversed under the inverse link."""
    return np.where((rows.score == 0) | ~(rows.expected > 0), 0.0, rows.score / np.sqrt(rows.expected))
