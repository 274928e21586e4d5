"""The highest peak of the criterion, whether it is on a boundary, and the groups' predicted effects."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.mixed.criterion import Criterion, Points
from tui_infer.core.mixed.groups import Groups
from tui_infer.core.numerics import Maxima, newton, one_sample, row_lengths
from tui_infer.errors import UserError

_SCAN_STEP = 0.5  # in the log of the effects' size. A group's likelihood takes about 2 to turn
_LEAST_SIZE = 0.1  # of the effects, in standard errors of the best-known group's: below it the criterion is quadratic
_MOST_SHAPES = 16  # of G, drawn at random to start from
_REACH = 10.0  # the factor by which their sizes differ from the best of the scan, each way
_SHAPE_BUDGET = 1000  # groups times shapes: it is few groups that leave the shape in doubt
_NO_LOSS = 1e-8  # of log likelihood: a singular G that costs less is the estimate
_DISTINCT = 1e-5  # of log likelihood, between two peaks
_UNIDENTIFIED = 1e-11  # an eigenvalue of the scaled information that is only rounding error
_NO_SPREAD = 1e-9  # the share of its greatest possible sd that an effect has through rounding alone


@dataclass(frozen=True)
class MixedFit:
    """`factor` is L in the working basis. `others` are the lower peaks, in the `criterion`'s coordinates."""

    criterion: Criterion
    theta: Array
    correlated: bool
    others: Maxima

    @property
    def groups(self) -> Groups:
        return self.criterion.groups

    @cached_property
    def point(self) -> Points:
        return self.criterion.at(self.theta[None])

    @property
    def factor(self) -> Array:
        return factor_at(self.criterion.pattern, self.theta)

    @property
    def loglik(self) -> float:
        """The restricted one has log|XᵀV⁻¹X| for X as it was given, as in lme4, so it moves with X's units."""
        groups = self.groups
        jacobian = np.log(np.abs(groups.basis.to_coefficients.diagonal())).sum() if self.criterion.restricted else 0
        return float(self.point.value[0] - self.criterion.df * math.log(groups.unit) + jacobian)

    @property
    def sigma(self) -> float:
        return math.exp(self.theta[-1]) * self.groups.unit

    @property
    def sd(self) -> Array:
        """Of each random effect."""
        to_effects = self.groups.to_effects
        sd = row_lengths(to_effects @ self.factor)
        noise = _NO_SPREAD * row_lengths(to_effects) * np.linalg.norm(self.factor) * (self.rank < self.groups.q)
        return np.where(sd > noise if self.correlated else self.theta[:-1] != 0, sd, 0.0)

    @property
    def correlation(self) -> Array:
        """NaN beside a variance of 0."""
        directions = self.groups.to_effects @ self.factor / np.where(self.sd > 0, self.sd, np.nan)[:, None]
        products = np.clip(directions @ directions.T, -1, 1)
        return np.sign(products) if self.rank == 1 and self.correlated else products

    @property
    def rank(self) -> int:
        """Of G. If it is less than the number of effects, the estimate is on a boundary."""
        return int(np.count_nonzero(self.factor.any(axis=0)))

    @property
    def coordinates(self) -> Array:
        """β̂, in the basis of X."""
        return np.asarray(self.groups.origin + self.groups.unit * self.groups.turn @ self.point.beta[0])

    @property
    def estimate(self) -> Array:
        return self.groups.basis.coefficients(self.coordinates)

    @property
    def effects(self) -> Array:
        """E(b | y) at the estimates, with a row for each group."""
        return np.where(self.sd > 0, self._working_effects @ self.groups.to_effects.T, 0.0)

    @property
    def effect_sd(self) -> Array:
        """The standard deviations of b given y, with the estimates taken as true."""
        groups = self.groups
        loadings = groups.between[: groups.q].T @ self.point.factor[0]
        roots = np.linalg.inv(np.linalg.cholesky(loadings.mT @ loadings + np.eye(groups.q))).mT
        return np.where(self.sd > 0, row_lengths(groups.to_effects @ self.factor @ roots), 0.0)

    @property
    def residuals(self) -> Array:
        """From each group's own predicted means."""
        groups = self.groups
        own = np.vecdot(groups.z, self._working_effects[groups.codes])
        return np.asarray(groups.residuals - groups.unit * (groups.basis.q @ (groups.turn @ self.point.beta[0]) + own))

    def without_effects(self) -> "MixedFit":
        """At G = 0 and the best σ there, which is least squares."""
        return replace(self, theta=_with_best_sigma(self.criterion, np.zeros((1, len(self.theta))))[0][0])

    @property
    def _working_effects(self) -> Array:
        relative = self.point.factor[0]
        return np.asarray(self.point.scores[0].T @ relative @ relative.T)


def triangles(axes: Array) -> Array:
    """The pattern of a factor that is lower triangular on these orthonormal axes, which are columns."""
    rows, columns = np.tril_indices(len(axes))
    return np.asarray(axes.T[rows, :, None] * np.eye(len(axes))[columns, None, :])


def factor_at(pattern: Array, theta: Array) -> Array:
    return np.tensordot(theta[:-1], pattern, 1)


def triangular_entries(factor: Array, axes: Array) -> Array:
    """The entries, in `triangles(axes)`, of a factor of the same G. The first is not negative."""
    lower = np.linalg.qr(factor.T @ axes).R.T
    return np.asarray(math.copysign(1, lower[0, 0]) * lower[np.tril_indices(len(axes))])


def fit_mixed(groups: Groups, restricted: bool = True, correlated: bool = True) -> MixedFit:
    """By Newton's method from each peak of a scan of the effects' size, and from some shapes of G drawn at random."""
    pattern = triangles(np.eye(groups.q)) if correlated else _independent(groups)
    plain = np.append(np.eye(groups.q)[np.tril_indices(groups.q)] if correlated else np.ones(groups.q), 0)
    _check_identified(Criterion(groups, pattern, restricted=True), plain)
    criterion = Criterion(groups, pattern, restricted)
    starts = _starts(criterion, plain)
    found = newton(criterion.objective, starts, one_sample(starts), np.arange(len(plain)))
    found = found[np.argsort(-found.value)]
    peaks = found[found.converged & ~found.unbounded]
    if not len(peaks) or peaks.value[0] < found.value[0] - _DISTINCT:
        raise UserError("the fit did not converge, so there is no result. Try fewer random effects.", "formula")
    others = peaks[1:][-np.diff(peaks.value) > _DISTINCT]
    return MixedFit(criterion, _on_boundary(criterion, peaks.theta[0], correlated), correlated, others)


def _independent(groups: Groups) -> Array:
    """The pattern of a G that is diagonal for Z's own columns."""
    columns = np.asarray(np.linalg.inv(groups.random_basis.to_coefficients), float).T
    return np.asarray((columns / row_lengths(columns)[:, None])[:, :, None] * np.eye(groups.q)[:, None, :])


def _check_identified(criterion: Criterion, theta: Array) -> None:
    """V is linear in G, so the restricted information is singular at every G of full rank, or at none."""
    point = criterion.at(theta[None])
    scales = np.sqrt(point.expected_if_known[0, :-1])
    scales[scales == 0] = 1
    if np.linalg.eigvalsh(point.expected[0, :-1, :-1] / scales / scales[:, None])[0] < _UNIDENTIFIED:
        raise UserError(
            "these data cannot identify the random effects' variances. Either the fixed terms already give each group "
            "its own effect, or a random slope's variable hardly varies within groups. Leave one of them out.",
            "formula",
        )


def _starts(criterion: Criterion, plain: Array) -> Array:
    groups = criterion.groups
    least = _LEAST_SIZE / np.abs(groups.between[: groups.q]).max()
    greatest = max(float(np.abs(groups.between[-1]).max()), 1.0) * math.sqrt(groups.rows)
    sizes = np.exp(np.arange(math.log(least), math.log(greatest), _SCAN_STEP))
    scan, values = _with_best_sigma(criterion, sizes[:, None] * plain)
    padded = np.pad(values, 1, constant_values=-np.inf)
    peaks = scan[(values >= padded[:-2]) & (values > padded[2:])]
    if groups.q == 1:
        return peaks
    best = scan[values.argmax()]
    random, count = np.random.default_rng(0), min(_MOST_SHAPES, _SHAPE_BUDGET // groups.count)
    sizes = max(best[0] / math.exp(best[-1]), 1.0) * np.geomspace(1 / _REACH, _REACH, count)[:, None]
    shapes = sizes * random.normal(size=(count, len(plain)))
    shapes[:, -1] = 0
    return np.vstack([peaks, _with_best_sigma(criterion, shapes)[0]])


def _with_best_sigma(criterion: Criterion, theta: Array) -> tuple[Array, Array]:
    """Points with σ = 1, moved to the best σ for their Ψ, and the values there."""
    sigmas, values = [], []
    for batch in criterion.batches(theta):
        points = criterion.at(batch)
        sigmas.append(np.sqrt(points.rss / criterion.df))
        values.append(points.value_with(sigmas[-1]))
    sigma = np.concatenate(sigmas)
    return np.column_stack([theta[:, :-1] * sigma[:, None], np.log(sigma)]), np.concatenate(values)


def _on_boundary(criterion: Criterion, theta: Array, correlated: bool) -> Array:
    """The point with each direction of G that adds nothing to the likelihood made exactly 0."""
    floor, q = criterion.at(theta[None]).value[0] - _NO_LOSS, criterion.groups.q
    for j in reversed(range(q)):
        trial = theta.copy()
        if correlated:
            axes, sizes, _ = np.linalg.svd(factor_at(criterion.pattern, theta))
            trial[:-1] = triangular_entries(axes * sizes * (np.arange(q) < j), np.eye(q))
        else:
            trial[j] = 0
        if criterion.at(trial[None]).value[0] >= floor:
            theta = trial
    return theta
