"""The restricted or full log likelihood of the variances, with β at its best, and its exact derivatives.

With V = σ²W⁻¹ and Ψ = G/σ², −2l = ν log 2πσ² − log|W| + log|XᵀWX| + rᵀWr/σ², where ν = n − p. The full likelihood has
ν = n and no third term. The derivatives in Ψ are Harville's (1977, §5), summed over groups.

A point θ holds the entries of a factor L of G = LLᵀ, and then log σ. No entry has a bound: a singular G is an ordinary
stationary point, which Newton's method reaches as fast as any other.
"""

import math
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.mixed.groups import Groups
from tui_infer.core.numerics import Smooth, diagonal, infinities_allowed, inverse_root, times

_CELLS = 2_000_000  # of the arrays for the points that are worked on together


class Criterion:
    """L is the sum of the `pattern`'s matrices, (entries, q, q), each times its entry of θ."""

    def __init__(self, groups: Groups, pattern: Array, restricted: bool) -> None:
        self.groups, self.pattern, self.restricted = groups, pattern, restricted
        self.df = groups.rows - groups.p * restricted
        self.objective = Smooth(self._values, self._derivatives, len(pattern) + 1, groups.rows)
        self._last: Points | None = None

    def at(self, theta: Array) -> "Points":
        """The last is kept, since Newton's method asks for the derivatives where it has just asked for the value."""
        if self._last is None or not np.array_equal(theta, self._last.theta):
            self._last = Points(self, theta.copy())
        return self._last

    def batches(self, theta: Array) -> list[Array]:
        size = max(1, _CELLS // (self.groups.between.size + (self.groups.q * self.groups.p) ** 2))
        return np.split(theta, range(size, len(theta), size))

    def _values(self, theta: Array) -> Array:
        return np.concatenate([self.at(each).value for each in self.batches(theta)])

    def _derivatives(self, theta: Array) -> tuple[Array, Array]:
        scores, informations = zip(*(self.at(each).derivatives for each in self.batches(theta)), strict=True)
        return np.concatenate(scores), np.concatenate(informations)


class Points:
    """Generalised least squares at each row of `theta`. Every array has those on its first axis."""

    @infinities_allowed
    def __init__(self, criterion: Criterion, theta: Array) -> None:
        self.criterion, self.theta, groups = criterion, theta, criterion.groups
        q, self.sigma = groups.q, np.exp(theta[:, -1])
        self.factor = np.einsum("ke,eab->kab", theta[:, :-1] / self.sigma[:, None], criterion.pattern)  # L/σ
        whitened, log_determinant = _whiten(groups.between, self.factor)
        flat = whitened.reshape(len(theta), len(groups.between), q * groups.count)
        x, y = flat[:, q:-1], flat[:, -1]
        gram = x @ x.mT + np.diag(groups.spreads**2)
        self.root = inverse_root(gram)  # of (XᵀWX)⁻¹
        self.beta = times(times(times(y, x.mT) + groups.spreads * groups.explained, self.root), self.root.mT)
        residuals, within = y - times(self.beta, x), groups.explained - groups.spreads * self.beta
        self.rss = groups.within_df + np.vecdot(residuals, residuals) + np.vecdot(within, within)
        self.log_determinant = log_determinant + (np.linalg.slogdet(gram)[1] if criterion.restricted else 0)
        self._z, self._x = whitened[:, :q], whitened[:, q:-1]
        self._residuals = residuals.reshape(len(theta), q, groups.count)

    @property
    def value(self) -> Array:
        return self.value_with(self.sigma)

    @infinities_allowed
    def value_with(self, sigma: Array) -> Array:
        """At the same Ψ, and another σ."""
        deviance = self.criterion.df * np.log(2 * math.pi * sigma**2) + self.log_determinant + self.rss / sigma**2
        return np.where(np.isfinite(deviance), -deviance / 2, -np.inf)

    @cached_property
    def scores(self) -> Array:
        """ZᵀWr in each group, (points, q, groups)."""
        return np.asarray(np.einsum("karm,krm->kam", self._z, self._residuals))

    @cached_property
    def moves(self) -> Array:
        """The derivative of Ψ in each entry of θ, (points, entries, q, q)."""
        half = self.criterion.pattern @ self.factor.mT[:, None] / self.sigma[:, None, None, None]
        half = np.concatenate([half, -(self.factor @ self.factor.mT)[:, None]], axis=1)
        return half + half.mT

    @cached_property
    def losses(self) -> Array:
        """The derivative of (XᵀWX)⁻¹ in each entry of θ is `root` K `root`ᵀ. These are the K."""
        return np.asarray(np.einsum("keab,kaibj->keij", self.moves, _over_groups(self._crossed, self._crossed)))

    @cached_property
    def _crossed(self) -> Array:
        """ZᵀWX `root` in each group, (points, q, p, groups)."""
        return np.asarray(self.root.mT[:, None] @ np.einsum("karm,kirm->kaim", self._z, self._x))

    @cached_property
    def _precisions(self) -> Array:
        """ZᵀWZ in each group."""
        return np.asarray(np.einsum("karm,kbrm->kabm", self._z, self._z))

    @cached_property
    def _taken(self) -> Array | float:
        """What estimating β takes from each of those, if the likelihood allows for it."""
        return np.einsum("kaim,kbim->kabm", self._crossed, self._crossed) if self.criterion.restricted else 0.0

    def traces(self, weights: Array) -> Array:
        """Σ tr(E ZᵀWZ F S) over groups, for each pair E, F of the `moves`, where `weights` holds each group's S."""
        half = np.einsum("keda,kabcd->kebc", self.moves, _over_groups(self._precisions, weights))
        return np.asarray(np.einsum("kebc,kfbc->kef", half, self.moves))

    @cached_property
    def expected(self) -> Array:
        """tr(P V̇ P V̇) for each pair of `moves`: twice the expected information that comes through Ψ."""
        traces = self.traces(self._precisions - 2 * self._taken)
        return traces + np.einsum("keij,kfij->kef", self.losses, self.losses) if self.criterion.restricted else traces

    @property
    def expected_if_known(self) -> Array:
        """The diagonal of `expected` if β were known."""
        return diagonal(self.traces(self._precisions))

    @property
    @infinities_allowed
    def derivatives(self) -> tuple[Array, Array]:
        """The score and the observed information. Those of −2l are found first, with σ held where it is explicit."""
        moves, pattern, sigma = self.moves, self.criterion.pattern, self.sigma[:, None, None]
        scores = self.scores / sigma
        squares = scores[:, :, None] * scores[:, None]
        slope = (self._precisions - self._taken - squares).sum(axis=-1)  # in Ψ
        gradient = np.einsum("keab,kab->ke", moves, slope)
        shifts = np.einsum("keab,kaib->kei", moves, _over_groups(self._crossed, scores))
        hessian = 2 * self.traces(squares) - 2 * shifts @ shifts.mT - self.expected

        # Ψ is not linear in θ.
        hessian[:, :-1, :-1] += 2 * np.einsum("eac,kfac->kef", pattern, slope[:, None] @ pattern) / sigma**2
        hessian[:, :-1, -1] -= 2 * gradient[:, :-1]
        hessian[:, -1, :] -= 2 * gradient

        falls, rss = 2 * np.einsum("keab,kab->ke", moves, squares.sum(axis=-1)), self.rss / self.sigma**2
        hessian[:, -1, :] += falls
        hessian[:, :, -1] += falls
        hessian[:, -1, -1] += 4 * rss
        gradient[:, -1] += 2 * (self.criterion.df - rss)
        return -gradient / 2, hessian / 2


def _whiten(between: Array, factor: Array) -> tuple[Array, Array]:
    """Each group's columns times the inverse Cholesky factor of I + RΨRᵀ, and the sum of the log determinants.

    The rows of (RL/σ, I) are made orthonormal by Gram–Schmidt, which never squares them. It runs over all groups at
    once, where LAPACK would be called for each.
    """
    points, (_, q, count) = len(factor), between.shape
    work = np.zeros((points, 2 * q + len(between), q, count))
    work[:, :q] = (factor.mT @ between[:q].reshape(q, q * count)).reshape(points, q, q, count)
    work[:, q : 2 * q], work[:, 2 * q :] = np.eye(q)[..., None], between
    log_determinant = np.zeros(points)
    for j in range(q):
        row = work[:, :, j]
        for i in range(j):
            row -= np.einsum("kcm,kcm->km", row[:, : 2 * q], work[:, : 2 * q, i])[:, None] * work[:, :, i]
        squares = np.einsum("kcm,kcm->km", row[:, : 2 * q], row[:, : 2 * q])
        row /= np.sqrt(squares)[:, None]
        log_determinant += np.log(squares).sum(axis=-1)
    return work[:, 2 * q :], log_determinant


def _over_groups(left: Array, right: Array) -> Array:
    """The sum over groups of the outer product, at each point."""
    first, second = (each.reshape(len(each), math.prod(each.shape[1:-1]), each.shape[-1]) for each in (left, right))
    return (first @ second.mT).reshape(*left.shape[:-1], *right.shape[1:-1])
