"""Which rows a model can fit perfectly by sending coefficients to infinity.

A row whose response lies at a limit of the link may have its η sent towards that limit at no cost; any other row's η
must stay put. So separation is a fact about the cone of directions that do only that, and not about any fit. They are
the likelihood's directions of recession (Geyer, 2009).
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.glm.model import Glm
from tui_infer.core.numerics import SUM_ROUNDING
from tui_infer.errors import UserError

_ROUNDING = 1e-12  # of a sum of rows of the orthonormal basis
_CLEAR = 100  # times the rounding error: a move in η that is surely a move
_MOST_STEPS = 100  # for each column: the method ends in a few, unless rounding makes it cycle


@dataclass(frozen=True)
class Recession:
    rows: Mask  # those that a direction separates
    direction: Array  # in the model's coefficients
    least: float  # the move in η along it that is surely no rounding error


def outward(model: Glm) -> Array:
    """The way, −1, 0 or 1, in which each row's η is free to run."""
    low, high = model.link.limits
    return (model.y == high) * 1.0 - (model.y == low)


def rules_out_separation(model: Glm, z: Array) -> bool:
    """Whether the scores u at z prove that there is none.

    A unit direction d that separates has Σ|uᵢ||qᵢ·d| = |uᵀQd| ≤ ‖Qᵀu‖. No |qᵢ·d| exceeds 1, so that sum is at least the
    least eigenvalue of Qᵀ|u|Q. Rows that must stay put have qᵢ·d = 0, and may be given any weight.
    """
    free = outward(model) != 0
    if not free.any() or not len(z):
        return True
    score = model.rows(z).score
    score = score / (np.abs(score).max() or 1.0)  # or its square could underflow
    weights = np.where(free, np.abs(score), 1.0)
    if not np.isfinite(weights).all():
        return False
    least = np.linalg.eigvalsh(model.information(weights))[0]
    return bool(least > 2 * np.linalg.norm(score @ model.basis.q) + _ROUNDING * np.linalg.norm(weights))


def recession(model: Glm) -> Recession | None:
    """A direction that separates at least one row, if there is one.

    Either positive multiples of the outward rows can be balanced to nothing (Stiemke's lemma), or what is left after
    the best attempt, by non-negative least squares, is such a direction.
    """
    signs, basis = outward(model), model.basis
    if not signs.any() or not basis.kept:
        return None
    edges = np.where(signs == 0, 1, signs)[:, None] * basis.q
    left, noise = _nonnegative_residual(signs @ basis.q, np.vstack([edges, -edges[signs == 0]]))
    rows = signs * (basis.q @ left) > _CLEAR * noise
    if not rows.any():
        return None
    direction = np.zeros(model.matrix.shape[1])
    direction[list(basis.kept)] = basis.to_coefficients @ left
    return Recession(rows, direction, _CLEAR * noise)


def _nonnegative_residual(total: Array, generators: Array) -> tuple[Array, float]:
    """The shortest total + multiples @ generators, for multiples ≥ 0, and its rounding error.

    This is Lawson and Hanson's (1974) non-negative least squares, with `total` (p,) and `generators` (m, p).
    SciPy 1.17's `nnls` can stop short of it when rows repeat, as they do here.
    """
    multiples: Array = np.empty(0)
    used, left = np.empty(0, dtype=int), total
    for _ in range(_MOST_STEPS * len(total)):
        noise, opposed = SUM_ROUNDING * (math.sqrt(len(generators)) + multiples.sum()), generators @ left
        opposed[used] = 0
        if opposed.min() >= -noise:
            return left, noise
        used, multiples = np.append(used, opposed.argmin()), np.append(multiples, 0)
        while ((best := np.linalg.lstsq(generators[used].T, -total)[0].astype(float)) < 0).any():
            falling = np.flatnonzero(best < 0)
            shares = multiples[falling] / (multiples - best)[falling]
            spent = falling[shares.argmin()]
            used, multiples = np.delete(used, spent), np.delete(multiples + shares.min() * (best - multiples), spent)
        multiples, left = best, total + best @ generators[used]
    raise UserError("the columns are too nearly collinear to test for separation. Drop a term.", "formula")


def overlapping(model: Glm) -> Mask:
    """The rows that no direction separates. The likelihood's supremum is the maximum for these alone."""
    left = np.ones(len(model.y), dtype=bool)
    while left.any() and (found := recession(model.only(left))):
        left[np.flatnonzero(left)[found.rows]] = False
    return left


def determined(model: Glm) -> Mask:
    """The coefficients that these rows settle: those whose column is no combination of the others."""
    basis, settled = model.basis, np.zeros(model.matrix.shape[1], dtype=bool)
    settled[list(basis.kept)] = True
    settled[basis.collinear_with(model.matrix[:, list(basis.aliased)], _ROUNDING)] = False
    return settled


def spanning_rows(model: Glm) -> Integers:
    """As few rows as span them all: each is the one furthest from the span of those before it."""
    q = model.basis.q
    left, axes, rows = np.vecdot(q, q), np.zeros((q.shape[1], q.shape[1])), []
    for rank in range(q.shape[1]):
        rows.append(int(left.argmax()))
        axis = q[rows[-1]] - (axes @ q[rows[-1]]) @ axes
        axes[rank] = axis / np.linalg.norm(axis)
        left -= (q @ axes[rank]) ** 2
    return np.array(rows, dtype=int)


@dataclass(frozen=True)
class Split:
    """A model's `overlap`. That cannot move in any model with fewer columns, so the rows `spanning` stand for it."""

    overlap: Mask
    spanning: Integers

    def overlap_in(self, narrower: Glm) -> Mask:
        return self._widened(overlapping(self._reduced(narrower)))

    def limit_of(self, model: Glm, column: int) -> tuple[float, Mask]:
        """Where a coefficient goes that the overlap does not settle, and the rows that overlap when it is held fixed.

        If the other columns can separate the same rows by themselves, then any value will do, and the limit is NaN.
        """
        reduced = self._reduced(model)
        held = overlapping(reduced.columns(np.delete(np.arange(model.matrix.shape[1]), column)))
        found = recession(reduced.only(held)) if held.sum() > len(self.spanning) else None
        return (np.copysign(np.inf, found.direction[column]) if found else np.nan), self._widened(held)

    def _reduced(self, model: Glm) -> Glm:
        """The spanning rows, with a response that is at no link's limit, and then the separated rows."""
        rows = np.concatenate([self.spanning, np.flatnonzero(~self.overlap)])
        y = np.where(self.overlap[rows], 0.5, model.y[rows])
        return replace(model.taking(rows), y=y)

    def _widened(self, held: Mask) -> Mask:
        overlap = self.overlap.copy()
        overlap[~self.overlap] = held[len(self.spanning) :]
        return overlap
