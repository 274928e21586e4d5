"""The linear model: least squares as a projection on an orthonormal basis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.floats import ROUNDING
from tui_infer.core.least_squares.quadratic import QuadraticFit
from tui_infer.core.least_squares.weighting import Whitener, by_weights, unweighted
from tui_infer.core.model import Combinations, check_size
from tui_infer.core.numerics import EPSILON, Basis, orthogonalise, row_lengths, sandwich

_MILD = 1e5  # the most cancellation that one fit can answer for all its submodels
_BLOCK = 4096  # rows at a time: fresh memory for all of them would take longer than the arithmetic
_INVOLVED = 10 * EPSILON  # a column's share in a relation among columns that is more than rounding error


@dataclass(frozen=True)
class LinearFit(QuadraticFit):
    """A fit by least squares. `estimate` and its errors belong to the columns `basis.kept`.

    `basis`, `coordinates` (the response's, in that basis) and `residuals` are whitened: scaled to equal variance.
    """

    matrix: Array
    response: Array
    whiten: Whitener
    basis: Basis
    coordinates: Array
    estimate: Array
    residuals: Array
    rss: float
    explained: float  # the sum of squares about the mean, or about zero if there is no intercept
    counts: Array | None = None  # how many rows each stands for, if not one. `whiten` has taken them in as weights

    @property
    def n(self) -> int:
        return len(self.residuals) if self.counts is None else int(self.counts.sum())

    @property
    def df(self) -> int:
        return self.n - len(self.estimate)

    @property
    def unit_residuals(self) -> Array:
        """The whitened residual of one of the rows that each stands for."""
        return self.residuals if self.counts is None else self.residuals / np.sqrt(self.counts)

    @property
    def sigma(self) -> float:
        return math.sqrt(self.rss / self.df) if self.df else math.nan

    @property
    def r_squared(self) -> float:
        total = self.explained + self.rss
        return self.explained / total if total else math.nan

    @property
    def se(self) -> Array:
        return self.sigma * row_lengths(self.basis.to_coefficients)

    @property
    def sandwich_se(self) -> Array:
        """White's errors (HC0), which let each independent row have a variance of its own."""
        lengths = row_lengths(self.basis.to_coefficients)
        directions, q, residuals = self.basis.to_coefficients / lengths[:, None], self.basis.q, self.unit_residuals
        blocks = (slice(at, at + _BLOCK) for at in range(0, len(q), _BLOCK))
        variances = sum(sandwich(directions, q[rows] * residuals[rows, None]).diagonal() for rows in blocks)
        return lengths * np.sqrt(variances) if self.df else self.se

    @property
    def fitted(self) -> Array:
        return self.mean_at(self.matrix)

    @cached_property
    def cancellation(self) -> float:
        """About how many times over the fit magnifies rounding in the entries of the matrix."""
        row, to_centred = self.basis.centred(self.matrix[:1])[0], self.basis.to_centred
        position = math.hypot(*(row @ to_centred))
        return math.hypot(*(np.abs(row) @ np.abs(to_centred))) / position if position else 1.0

    def mean_at(self, rows: Array) -> Array:
        return self.basis.centred(rows) @ (self.basis.to_centred @ self.coordinates)

    def predict(self, rows: Array) -> tuple[Array, Array]:
        """The fitted means at new rows of the model matrix, and their standard errors."""
        return self.mean_at(rows), self.sigma * row_lengths(self.basis.positions(rows))

    def combine(self, wanted: Combinations) -> tuple[Array, Array]:
        """Their estimates and standard errors, which are NaN where the data do not determine them."""
        known = np.where(wanted.estimable(self.basis, self.whiten(self.matrix[:, self.basis.aliased])), 1, np.nan)
        means = wanted.weights @ (self.mean_at(wanted.rows) + wanted.offsets)
        return known * means, known * self.sigma * row_lengths(wanted.positions(self.basis))

    def extra_squares(self, tested: Sequence[int], ignored: Sequence[int] = ()) -> tuple[float, int]:
        """The fall in RSS, and its degrees of freedom, when `tested` columns join all the others but `ignored`."""
        removed = [*ignored, *tested]
        nearly_parallel = len(removed) > 1 and (self.basis.powers or self.cancellation > _MILD)
        if ignored and nearly_parallel:
            rest = np.delete(np.arange(self.matrix.shape[1]), ignored)
            narrower = fit_linear(self.matrix[:, rest], self.response, self.whiten)
            return narrower.extra_squares(np.searchsorted(rest, tested).tolist())
        if not self._collinear.isdisjoint(removed) or (nearly_parallel and not self.basis.powers):
            return self._extra_squares_by_refitting(tested, ignored)
        # A row of the map to coefficients is the direction that only its own column reaches. It is triangular.
        places = np.searchsorted(self.basis.kept, removed)
        directions, coordinates = self.basis.to_coefficients[places, places.min() :].T, self.coordinates[places.min() :]
        if len(removed) == 1:
            return float(coordinates @ directions[:, 0] / math.hypot(*directions[:, 0])) ** 2, 1
        parts = coordinates @ np.linalg.qr(directions)[0][:, len(ignored) :]
        return float(parts @ parts), len(tested)

    # What inference asks of any fit. Points are displacements from the estimate in the basis, in units of s.

    @cached_property
    def to_parameters(self) -> Array:
        return self.sigma * self.basis.to_coefficients

    @cached_property
    def loglik(self) -> float:  # type: ignore[override]
        return 0.0 if self.sigma > 0 else math.nan

    @property
    def residual_df(self) -> float:
        return self.df or math.inf

    @cached_property
    def _collinear(self) -> set[int]:
        """The aliased columns, and those of which they are combinations."""
        if not self.basis.aliased:
            return set()
        left_out = self.whiten(self.matrix[:, self.basis.aliased])
        return {*self.basis.aliased, *self.basis.collinear_with(left_out, _INVOLVED)}

    def _extra_squares_by_refitting(self, tested: Sequence[int], ignored: Sequence[int]) -> tuple[float, int]:
        """For when an aliased column can stand in for tested ones, or the directions are too nearly parallel."""
        others = sorted(set(range(self.matrix.shape[1])).difference(tested, ignored))
        fit = fit_linear(self.matrix[:, [*others, *tested]], self.response, self.whiten)
        parts = fit.coordinates[np.array(fit.basis.kept) >= len(others)]
        return float(parts @ parts), len(parts)


def fit_linear(matrix: Array, response: Array, whiten: Whitener = unweighted, counts: Array | None = None) -> LinearFit:
    """Project `response`, (n,), on the columns of `matrix`, (n, p), by QR with one step of iterative refinement.

    An intercept, if there is one, is a first column of ones.
    For weights or a known covariance, take `whiten` from `weighting`. Residuals that are only rounding are made zero.
    `counts` says how often each row occurs, and is positive.
    """
    if counts is not None:
        repeat = by_weights(counts)
        return replace(fit_linear(matrix, response, lambda rows: repeat(whiten(rows))), counts=counts)
    check_size(whiten(response))
    basis = _whitened_basis(matrix, whiten)
    has_intercept = matrix.shape[1] > 0 and bool((matrix[:, 0] == 1).all())
    origin = float(response[np.abs(response).argmin()]) if has_intercept else 0.0
    shifted = whiten(response - origin)
    coordinates = shifted @ basis.q
    residuals = shifted - basis.q @ coordinates
    correction = residuals @ basis.q
    coordinates, residuals = coordinates + correction, residuals - basis.q @ correction

    rounding = ROUNDING * math.sqrt(shifted @ shifted)
    coordinates[np.abs(coordinates) <= rounding / 4] = 0  # so that a slope of exactly zero is seen to be so
    estimate = basis.to_coefficients @ coordinates
    if has_intercept:
        offset = origin / basis.to_coefficients[0, 0]
        estimate[0] += origin
        coordinates[0] += offset
        rounding += EPSILON * abs(offset) / 2
    if math.sqrt(residuals @ residuals) <= rounding:
        residuals = np.zeros_like(residuals)
    beyond = coordinates[int(has_intercept) :]
    rss, explained = float(residuals @ residuals), float(beyond @ beyond)
    return LinearFit(matrix, response, whiten, basis, coordinates, estimate, residuals, rss, explained)


def _whitened_basis(matrix: Array, whiten: Whitener) -> Basis:
    """Weights come second: multiplying a column far from its origin would round away what matters in it."""
    plain = orthogonalise(matrix)
    if whiten is unweighted:
        return plain
    weighted = orthogonalise(whiten(plain.q))
    if weighted.aliased:  # the weights of the rows that set some column apart are lost in rounding
        return orthogonalise(whiten(matrix))
    return plain.then(weighted)
