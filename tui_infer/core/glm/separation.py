"""Which rows a model can fit perfectly by sending coefficients to infinity.

A row whose response lies at a limit of the link may have its η sent towards that limit at no cost; any other row's η
must stay put. So separation is a fact about the cone of directions that do only that, and not about any fit.
"""

import math
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.glm.model import Model
from tui_infer.errors import UserError

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Escape:
    rows: Mask  # those that a direction separates
    direction: Array  # in the model's coefficients


def outward(model: Model) -> Array:
    """The way, −1, 0 or 1, in which each row's η is free to run."""
    low, high = model.link.limits
    return (model.y == high) * 1.0 - (model.y == low)


def rules_out_separation(model: Model, z: Array) -> bool:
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


def escape(model: Model) -> Escape | None:
    """A direction that separates at least one row, if there is one.

    Either positive multiples of the outward rows can be balanced to nothing (Stiemke's lemma), or what is left after
    the best attempt, by non-negative least squares, is such a direction.
    """
    signs, basis = outward(model), model.basis
    if not signs.any() or not basis.kept:
        return None
    edges = np.where(signs == 0, 1, signs)[:, None] * basis.q
    left, noise = _unbalanced(signs @ basis.q, np.vstack([edges, -edges[signs == 0]]))
    rows = signs * (basis.q @ left) > 100 * noise
    if not rows.any():
        return None
    direction = np.zeros(model.matrix.shape[1])
    direction[list(basis.kept)] = basis.to_coefficients @ left
    return Escape(rows, direction)


def _unbalanced(total: Array, pulls: Array) -> tuple[Array, float]:
    """The shortest total + multiples @ pulls, for multiples ≥ 0, and its rounding error (Lawson and Hanson, 1974).

    SciPy 1.17's `nnls` can stop short of it when rows repeat, as they do here.
    """
    multiples: Array = np.empty(0)
    used, left = np.empty(0, dtype=int), total
    for _ in range(100 * len(total)):
        noise, opposed = _ROUNDING / 100 * (math.sqrt(len(pulls)) + multiples.sum()), pulls @ left
        opposed[used] = 0
        if opposed.min() >= -noise:
            return left, noise
        used, multiples = np.append(used, opposed.argmin()), np.append(multiples, 0)
        while ((best := np.linalg.lstsq(pulls[used].T, -total)[0].astype(float)) < 0).any():
            falling = np.flatnonzero(best < 0)
            shares = multiples[falling] / (multiples - best)[falling]
            spent = falling[shares.argmin()]
            used, multiples = np.delete(used, spent), np.delete(multiples + shares.min() * (best - multiples), spent)
        multiples, left = best, total + best @ pulls[used]
    raise UserError("the columns are too nearly collinear to test for separation. Drop a term.", "formula")


def overlapping(model: Model) -> Mask:
    """The rows that no direction separates. The likelihood's supremum is the maximum for these alone."""
    left = np.ones(len(model.y), dtype=bool)
    while left.any() and (found := escape(model.only(left))):
        left[np.flatnonzero(left)[found.rows]] = False
    return left


def determined(model: Model) -> Mask:
    """The coefficients that these rows settle: those whose column is no combination of the others."""
    basis, settled = model.basis, np.zeros(model.matrix.shape[1], dtype=bool)
    aliases = model.matrix[:, list(basis.aliased)]
    # How much of each alias only this column can supply.
    own = np.abs(basis.to_coefficients @ (basis.q.T @ aliases)) / np.linalg.norm(basis.to_coefficients, axis=1)[:, None]
    settled[list(basis.kept)] = (own <= _ROUNDING * np.linalg.norm(aliases, axis=0)).all(axis=1)
    return settled


def limit_of(model: Model, overlap: Mask, column: int) -> tuple[float, Mask]:
    """Where a coefficient goes that the `overlap` does not settle, and the rows that overlap when it is held fixed.

    If the other columns can separate the same rows by themselves, then any value will do, and the limit is NaN.
    """
    others = np.delete(np.arange(model.matrix.shape[1]), column)
    held = overlapping(model.columns(others))
    found = escape(model.only(held)) if held.sum() > overlap.sum() else None
    return (np.copysign(np.inf, found.direction[column]) if found else np.nan), held
