"""Huber's (1964) estimating equation Σ ψ(rᵢ/s) xᵢ = 0, where ψ clips at ±k and s is the median |r| / 0.6745."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.estimating.solver import Root, Terms, in_coefficients, invert, solve
from tui_infer.core.least_squares.basis import Basis, orthogonalise
from tui_infer.core.least_squares.weighting import check_size
from tui_infer.core.sandwich import sandwich
from tui_infer.errors import UserError

K = 1.345  # 95% efficient at the normal
_QUARTILE = 0.6745  # of the standard normal, rounded as is the custom
_ROUNDING = 4e-15
_NOTHING = 1e-120  # beside the largest response; a fit of zero has no size of its own to judge rounding by
_PATIENCE = 40
_MOST_STEPS = 2000


@dataclass(frozen=True)
class Huber:
    """Arrays of coefficients have an entry for each of the columns `basis.kept`."""

    basis: Basis
    z: Array  # the root, in that basis
    estimate: Array
    se: Array  # from the sandwich; NaN if the scale is zero, or if only clipped rows bear on the coefficient
    scale: float
    residuals: Array
    weights: Array  # ψ(r)/r
    least_squares: Array


class _State(NamedTuple):
    residuals: Array
    clipped: Array
    limit: Array  # ks, as a column
    middle: Integers  # the two rows, perhaps the same, that give the median


def fit_huber(matrix: ArrayLike, y: ArrayLike, k: float = K) -> Huber:
    """The root that reweighting reaches from least squares."""
    basis, y = orthogonalise(np.asarray(matrix, dtype=float)), np.asarray(y, dtype=float)
    check_size(y)
    q, to_coefficients = basis.q, basis.to_coefficients
    with np.errstate(all="ignore"):
        root = _root(q, y, k)
        if not root.converged:
            raise UserError("the fit did not converge, so there is no result. Try fewer terms.", "formula")
        state = _state(q, root.estimate[None], y[None], k)
        residuals, clipped, limit = state.residuals[0], state.clipped[0], float(state.limit[0, 0])
        weights = np.where(residuals == 0, 1.0, clipped / residuals)
        se = _errors(q, to_coefficients, weights == 1, clipped) if limit else np.full(q.shape[1], np.nan)
    solution = np.where(np.abs(root.estimate) > 10 * _NOTHING * np.abs(y).sum(), root.estimate, 0.0)
    estimate, plain = (in_coefficients(to_coefficients, z) for z in (solution, y @ q))
    return Huber(basis, solution, estimate, se, limit / k, residuals, weights, plain)


def huber_locations(samples: ArrayLike, k: float = K) -> Array:
    """The estimate of location for each sample, which runs along the last axis."""
    y = np.asarray(samples, dtype=float)
    q = np.full((y.shape[-1], 1), y.shape[-1] ** -0.5)
    with np.errstate(all="ignore"):
        return _root(q, y, k).estimate[..., 0] * q[0, 0]


def _state(q: Array, z: Array, y: Array, k: float) -> _State:
    fitted, count = z @ q.T, len(q)
    residuals = y - fitted
    noise = _ROUNDING * np.abs(fitted).max(axis=-1, keepdims=True) + _NOTHING * np.abs(y).max(axis=-1, keepdims=True)
    residuals[np.abs(residuals) <= noise] = 0
    sizes, places = np.abs(residuals), [(count - 1) // 2, count // 2]
    middle = np.argpartition(sizes, places, axis=-1)[:, places]
    limit = sizes[np.arange(len(y))[:, None], middle].sum(axis=-1, keepdims=True) * (k / 2 / _QUARTILE)
    return _State(residuals, np.maximum(np.minimum(residuals, limit), -limit), limit, middle)


def _root(q: Array, y: Array, k: float) -> Root:
    """Reweighting is sure but slow. The equation is piecewise linear, scale and all, so near a root Newton's step is
    exact. It is taken if it much reduces the equation, and heads for a root that attracts. Any exact fit to half the
    points is a root, so reweighting gets the first say on a collapse of the scale.
    """
    turns = itertools.count()

    def equation(z: Array, y: Array) -> Terms:
        residuals, clipped, limit, middle = _state(q, z, y, k)
        inside, signs, total = clipped == residuals, np.sign(residuals), clipped @ q
        shift = (signs[np.arange(len(y))[:, None], middle][:, None] @ q[middle]) * (k / 2 / _QUARTILE)
        bread = (q.T * inside[:, None]) @ q + ((signs * ~inside) @ q)[..., None] * shift
        trial = _state(q, z + (invert(bread) @ total[..., None])[..., 0], y, k)
        left = trial.clipped @ q
        trusted = (np.linalg.slogdet(bread)[0] > 0) & (np.vecdot(left, left) < np.vecdot(total, total) / 16)
        if next(turns) < _PATIENCE:
            trusted &= ((trial.limit > limit / 2) | (limit < 1e-4 * np.abs(residuals))).any(axis=-1)
        if not trusted.all():
            weights = np.where(inside | (limit == 0), 1.0, clipped / residuals)
            bread = np.where(trusted[:, None, None], bread, (q.T * weights[:, None]) @ q)
        return Terms(total[:, None], bread, limit[:, 0])

    return solve(equation, y @ q, y, _MOST_STEPS)


def _errors(q: Array, to_coefficients: Array, inside: Array, clipped: Array) -> Array:
    values, vectors = np.linalg.eigh((q.T * inside) @ q)
    flat = values < 1e-12
    inverse_bread = (vectors[:, ~flat] / values[~flat]) @ vectors[:, ~flat].T
    lengths = np.hypot.reduce(to_coefficients, axis=1, initial=0)
    directions = to_coefficients / lengths[:, None]
    se = lengths * np.sqrt(sandwich(directions @ inverse_bread, clipped[:, None] * q).diagonal())
    return np.where((np.abs(directions @ vectors[:, flat]) > 1e-8).any(axis=1), np.nan, se)
