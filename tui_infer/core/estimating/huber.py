"""Huber's (1964) estimating equation Σ ψ(rᵢ/s) xᵢ = 0, where ψ clips at ±k and s is the median |r| / 0.6745."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Integers, Mask, places_of_ranks, total_of
from tui_infer.core.estimating.few_units import Allowance, allow_for_few
from tui_infer.core.model import check_size
from tui_infer.core.numerics import Basis, Root, Terms, infinities_allowed, inverse, orthogonalise, sandwich, solve
from tui_infer.errors import UserError

K = 1.345  # 95% efficient at the normal
_QUARTILE = 0.6745  # of the standard normal, rounded as is the custom
_ROUNDING = 4e-15  # of the largest fitted value: a residual that data of 15 figures leave in an exact fit
_NOTHING = 1e-120  # beside the largest response; a fit of zero has no size of its own to judge rounding by
_COLLAPSING = 1e-9  # of the largest residual: a scale that is on its way to zero
_PATIENCE = 40  # steps of reweighting, before Newton's step may halve the scale
_MOST_STEPS = 2000  # reweighting converges only linearly
_COLLAPSED = 1e-4  # of a residual: reweighting has taken the scale so low that Newton's step may finish the job
_NO_INFORMATION = 1e-12  # an eigenvalue of the unclipped rows' projections that is only rounding error
_INVOLVED = 1e-8  # a coefficient's share in such a direction that is more than the eigenvector's error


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
    allowance: Allowance  # for few rows


class _State(NamedTuple):
    z: Array
    residuals: Array
    clipped: Array
    limit: Array  # ks, as a column
    middle: Integers  # the two rows, perhaps the same, that give the median


@infinities_allowed
def fit_huber(matrix: ArrayLike, y: ArrayLike, frequency: Array | None = None) -> Huber:
    """The root that reweighting reaches from least squares."""
    basis, y = orthogonalise(np.asarray(matrix, dtype=float)), np.asarray(y, dtype=float)
    check_size(y)
    q = basis.q
    if frequency is not None:  # the basis is orthonormal over the cases, and a row of q is that of one case
        counted = orthogonalise(q * np.sqrt(frequency)[:, None])
        basis, q = basis.then(counted), q @ counted.to_coefficients
    origin = np.sort(y)[len(y) // 2] if q.size and (q[:, 0] == q[0, 0]).all() else 0.0
    shifted = (y - origin)[None]
    problem = _Problem(q, K, _ROUNDING / 8 * abs(origin) + _NOTHING * np.abs(y).max(), frequency)
    root = problem.root(shifted)
    if not root.converged.all():
        raise UserError("the fit did not converge, so there is no result. Try fewer terms.", "formula")
    state = problem.collapsed(root.estimate, shifted)
    residuals, clipped, limit = state.residuals[0], state.clipped[0], float(state.limit[0, 0])
    weights = np.where(residuals == 0, 1.0, clipped / residuals)
    se, allowance = problem.errors(basis.to_coefficients, weights == 1, clipped if limit else clipped * np.nan)
    solution = np.where(np.abs(state.z[0]) > 10 * _NOTHING * total_of(np.abs(y), frequency), state.z[0], 0.0)
    if origin:
        solution[0] += origin / q[0, 0]
    estimate, plain = (basis.coefficients(each) for each in (solution, y @ problem.counted))
    return Huber(basis, solution, estimate, se, limit / K, residuals, weights, plain, allowance)


def huber_locations(samples: ArrayLike, k: float = K) -> Array:
    """The estimate of location for each sample, which runs along the last axis."""
    y = np.asarray(samples, dtype=float)
    q = np.full((y.shape[-1], 1), y.shape[-1] ** -0.5)
    return _Problem(q, k, _NOTHING * np.abs(y).max()).root(y).estimate[..., 0] * q[0, 0]


@dataclass(frozen=True)
class _Problem:
    """The equation in an orthonormal basis `q`. Both z and y have a row for each sample."""

    q: Array
    k: float
    floor: float  # residuals this small are rounding, whatever the fit
    frequency: Array | None = None  # only for one sample

    @cached_property
    def counted(self) -> Array:
        """Each row of q times its frequency, for sums over the cases."""
        return self.q if self.frequency is None else self.q * self.frequency[:, None]

    def state(self, z: Array, y: Array) -> _State:
        fitted = z @ self.q.T
        residuals = y - fitted
        residuals[np.abs(residuals) <= _ROUNDING * np.abs(fitted).max(axis=-1, keepdims=True) + self.floor] = 0
        middle = self._middle(sizes := np.abs(residuals))
        limit = sizes[np.arange(len(y))[:, None], middle].sum(axis=-1, keepdims=True) * (self.k / 2 / _QUARTILE)
        return _State(z, residuals, np.maximum(np.minimum(residuals, limit), -limit), limit, middle)

    def _middle(self, sizes: Array) -> Integers:
        count = len(self.q) if self.frequency is None else int(self.frequency.sum())
        ranks = [(count - 1) // 2, count // 2]
        if self.frequency is None:
            return sizes.argpartition(ranks, axis=-1)[:, ranks]
        return places_of_ranks(sizes[0], self.frequency, ranks)[None]

    def root(self, y: Array) -> Root:
        """Reweighting is sure but slow. The equation is piecewise linear, scale and all, so near a root Newton's step
        is exact. It is taken if it much reduces the equation, and heads for a root that attracts. Any exact fit to half
        the points is a root, so reweighting gets the first say on a collapse of the scale.
        """
        q, counted, turns = self.q, self.counted, itertools.count()

        def equation(z: Array, y: Array) -> Terms:
            _, residuals, clipped, limit, middle = self.state(z, y)
            inside, signs, total = clipped == residuals, np.sign(residuals), clipped @ counted
            shift = (signs[np.arange(len(y))[:, None], middle][:, None] @ q[middle]) * (self.k / 2 / _QUARTILE)
            # The scale's part of the bread has rank one, so the inverse is Sherman and Morrison's.
            fixed_scale = inverse((q.T * inside[:, None]) @ counted)
            pull = fixed_scale @ ((signs * ~inside) @ counted)[..., None]
            determinant = 1 + shift @ pull
            inverse_bread = fixed_scale - pull @ (shift @ fixed_scale) / determinant
            trial = self.state(z + (inverse_bread @ total[..., None])[..., 0], y)
            left = trial.clipped @ counted
            trusted = (determinant[:, 0, 0] > 0) & (np.vecdot(left, left) < np.vecdot(total, total) / 16)
            if next(turns) < _PATIENCE:
                trusted &= ((trial.limit > limit / 2) | (limit < _COLLAPSED * np.abs(residuals))).any(axis=-1)
            if not trusted.all():
                weights = np.where(inside | (limit == 0), 1.0, clipped / residuals)
                reweighted = inverse((q.T * weights[:, None]) @ counted)
                inverse_bread = np.where(trusted[:, None, None], inverse_bread, reweighted)
            return Terms(total[:, None], inverse_bread, limit[:, 0])

        return solve(equation, y @ counted, y, _MOST_STEPS)

    def collapsed(self, z: Array, y: Array) -> _State:
        """The state of one sample at z, or at the exact fit beside it if the scale stopped just short of zero."""
        state = self.state(z, y)
        if not 0 < state.limit[0, 0] < _COLLAPSING * np.abs(state.residuals).max():
            return state
        inside = (state.clipped == state.residuals)[0]
        exact = self.state(z + np.linalg.lstsq(self.q[inside], (y - z @ self.q.T)[0, inside])[0], y)
        return state if exact.limit.any() else exact

    def errors(self, to_coefficients: Array, inside: Mask, clipped: Array) -> tuple[Array, Allowance]:
        """The bread is singular if only clipped rows bear on a direction, so this takes its pseudo-inverse."""
        q, frequency = self.q, self.frequency
        values, vectors = np.linalg.eigh((q.T * inside) @ self.counted)
        flat = values < _NO_INFORMATION
        inverse_bread = (vectors[:, ~flat] / values[~flat]) @ vectors[:, ~flat].T
        lengths = np.hypot.reduce(to_coefficients, axis=1, initial=0)
        directions = to_coefficients / lengths[:, None]
        scores = (clipped if frequency is None else clipped * np.sqrt(frequency))[:, None] * q
        se = lengths * np.sqrt(sandwich(directions @ inverse_bread, scores).diagonal())
        allowance = allow_for_few(q, to_coefficients @ inverse_bread, clipped, np.ones(len(q), dtype=int), frequency)
        return np.where((np.abs(directions @ vectors[:, flat]) > _INVOLVED).any(axis=1), np.nan, se), allowance
