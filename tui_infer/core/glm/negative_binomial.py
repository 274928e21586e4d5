"""Counts with variance μ + μ²/k under the log link, where the size k is estimated (Lawless, 1987).

The size is profiled out: at any coefficients the model takes its best k. So it is a `Glm` like any other, and each
limit and test allows for k. The Poisson is the boundary k = ∞. The search for k is in t = log(1 + m/k), where m is the
largest count: that is 0 on the boundary, and the log likelihood is nearly quadratic in it on either side of k = m.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.distributions import (
    ChiSquared,
    cut_off,
    digamma_rise,
    log_less_linear,
    stirling_error,
    trigamma_rise,
)
from tui_infer.core.glm.families import POISSON, Rows
from tui_infer.core.glm.links import LOG
from tui_infer.core.glm.model import Glm, Quadratic, linear_model
from tui_infer.core.glm.newton import minimise, starting_point
from tui_infer.core.numerics import find_root_from, infinities_allowed

NEGATIVE_BINOMIAL = replace(POISSON, name="negative-binomial", links=(LOG,))  # but for what the model overrides

_VAST = 1e100  # a size that stands for ∞ in the formulas
_LEAST_T = 1e-7  # nearer to the boundary the derivatives cancel, and the likelihood is the Poisson's to rounding
_SCANNED = 1e3  # the greatest 1/k among the starts. Newton's method can go further
_SCAN_STEP = 1.5  # in t: less than the distance between any two peaks
_SCAN_ROWS = 300  # enough to choose a start by, and to leave no room for a second peak
_MOST_STEPS = 100  # each of at most `_SCAN_STEP`
_SAME_PEAK = 1e-8  # in the loss: more than the error of an ascent
_SETTLED = 1e-5  # a step in t that leaves an error of about its square


class Size(NamedTuple):
    estimate: float  # infinite on the boundary
    lower: float
    upper: float
    statistic: float  # of the likelihood ratio, against the Poisson
    p_value: float  # from ½χ²₀ + ½χ²₁ (Chernoff, 1954)


@dataclass(frozen=True)
class NegativeBinomialModel(Glm):
    """Its loss is measured from the saturated Poisson model, so that it can be compared from one k to another."""

    @cached_property
    @infinities_allowed
    def concave(self) -> bool:
        """It is for each k, so peaks differ in k. One is assumed if the ascents from k = ∞ and k = 1 meet."""
        start = starting_point(self) if self.basis.kept and len(self.y) <= _SCAN_ROWS else None
        if start is None:
            return True
        ends = (minimise(self, partial(self.at, held=t), start).z for t in (0.0, math.log1p(self._top)))
        poisson, geometric = (minimise(self, self.at, z).loss for z in ends)
        return abs(poisson - geometric) <= _SAME_PEAK * (1 + poisson)

    def rows(self, z: Array, y: Array | None = None) -> Rows:
        mean = np.exp(self.predictor(z))
        return self._rows(mean, self._size(self._best(mean)))

    def at(self, z: Array, held: float | None = None) -> Quadratic:
        """Unless t is `held`, the Hessian loses the part that t explains."""
        mean, q = np.exp(self.predictor(z)), self.basis.q
        t = self._best(mean) if held is None else np.array([held])
        rows, size = self._rows(mean, self._size(t)), self._size(t)
        loss, hessian = rows.loss.sum(axis=-1), self.information(rows.observed)
        if held is None:
            curvature = self._slopes(mean, np.maximum(t, _LEAST_T))[1]
            cross = (rows.score * mean / (mean + size) * size / self._top * np.exp(t)) @ q
            share = np.where((t > 0) & (curvature < 0), 1 / curvature, 0)
            hessian = hessian + (share * cross)[..., None] * cross[..., None, :]
        return Quadratic(np.where(np.isnan(loss), np.inf, loss), -rows.score @ q, hessian)

    @infinities_allowed
    def deviances(self, z: Array) -> Array:
        """From the saturated model of the same size."""
        mean = np.exp(self.predictor(z))
        size = self._size(self._best(mean))
        return 2 * np.maximum(self._rows(mean, size).loss - self.weights * self._gaps(size), 0)

    @infinities_allowed
    def size_at(self, z: Array, level: float) -> Size:
        """k at the estimate z, with its profile limits and the test of k = ∞."""
        mean, least, reach = np.exp(self.predictor(z)), float(self.loss(z)), math.sqrt(cut_off(level))
        best = self._best(mean)
        t, curvature = float(best[0]), self._slopes(mean, np.maximum(best, _LEAST_T))[1][0]
        stride = float(np.fmin(reach / np.sqrt(-curvature), _SCAN_STEP))

        def statistic(held: float) -> float:
            return 0.0 if held == t else max(2 * (minimise(self, partial(self.at, held=held), z).loss - least), 0.0)

        def limit(step: float, bound: float) -> float:
            return find_root_from(lambda held: math.sqrt(statistic(held)) - reach, t, step, bound, _SETTLED**2)

        against = statistic(0.0)
        ends = np.array([t, limit(stride, math.inf), limit(-stride, 0.0) if against > reach**2 else 0.0])
        estimate, lower, upper = (self._top / np.expm1(ends)).tolist()
        return Size(estimate, lower, upper, against, ChiSquared(1).sf(against) / 2 if against else 1.0)

    def _size(self, t: Array) -> Array:
        return np.minimum(self._top / np.expm1(t), _VAST)

    def _rows(self, mean: Array, size: Array) -> Rows:
        """Half the deviance at a given k is that of two Poisson counts, y and k, given their sum."""
        y, shrink = self.y, size / (mean + size)
        residual, rise = (y - mean) * shrink, (y + size) / (mean + size)
        divisor = np.maximum(y, 1)
        of_count = np.where(y > 0, -y * log_less_linear(mean * rise / divisor, -residual / divisor), mean * rise)
        loss = of_count - size * log_less_linear(rise, residual / size) + self._gaps(size)
        return Rows(*(self.weights * part for part in (loss, residual, mean * shrink * rise, mean * shrink)))

    def _gaps(self, size: Array) -> Array:
        """How much less likely each count is than under the Poisson, when it is its own mean."""
        values, places, _ = self._tally
        return np.asarray(stirling_error(size) - stirling_error(values + size) + np.log1p(values / size) / 2)[
            ..., places
        ]

    def _best(self, mean: Array) -> Array:
        """t, with a last axis of 1: by Newton's method from the best of a scan, bisecting if a step overshoots."""
        if not len(self.y):
            return np.zeros((*mean.shape[:-1], 1))
        t = self._scan(mean)
        low, high = np.full_like(t, -np.inf), np.full_like(t, np.inf)
        for _ in range(_MOST_STEPS):
            slope, curvature = self._slopes(mean, t)
            low, high = np.where(slope > 0, t, low), np.where(slope < 0, t, high)
            step = np.clip(np.where(curvature < 0, -slope / curvature, slope * np.inf), -_SCAN_STEP, _SCAN_STEP)
            aim = t + np.nan_to_num(step)
            before, t = t, np.maximum(np.where((aim < low) | (aim > high), (low + high) / 2, aim), _LEAST_T)
            if (np.abs(t - before) < _SETTLED).all():
                break
        return np.where(t > _LEAST_T, t, 0.0)

    def _scan(self, mean: Array) -> Array:
        rows, grid, counts, constants = self._starts
        sizes, mean = self._size(grid)[:, None], mean[..., None, rows]
        heights = constants - ((counts + sizes) * np.log1p(mean / sizes)) @ self.weights[rows]
        return np.asarray(grid[np.nan_to_num(heights, nan=-np.inf).argmax(axis=-1)])[..., None]

    def _slopes(self, mean: Array, t: Array) -> tuple[Array, Array]:
        """The first two derivatives of the log likelihood in t."""
        (values, _, weights), size = self._tally, self._size(t)
        total, spread = mean + size, self.y + size
        excess = (self.y - mean) / total
        first = digamma_rise(size, values) @ weights + log_less_linear(spread / total, excess) @ self.weights
        second = trigamma_rise(size, values) @ weights + (excess * excess / spread) @ self.weights
        rate = size / np.expm1(-t)  # dk/dt
        return first[..., None] * rate, (second[..., None] * rate - first[..., None] / np.tanh(t / 2)) * rate

    @cached_property
    def _top(self) -> float:
        return float(self.y.max(initial=1))

    @cached_property
    def _tally(self) -> tuple[Array, Integers, Array]:
        """The distinct counts, each row's place among them, and their weights."""
        values, places = np.unique(self.y, return_inverse=True)
        return values, places, np.bincount(places, self.weights, len(values)).astype(float)

    @cached_property
    def _starts(self) -> tuple[slice, Array, Array, Array]:
        """Some rows, the values of t to try, those rows' counts, and the part of each likelihood that is free of μ."""
        rows = slice(None, None, len(self.y) // _SCAN_ROWS + 1)
        grid = np.arange(_LEAST_T, math.log1p(self._top * _SCANNED), _SCAN_STEP)
        sizes, counts = self._size(grid)[:, None], self.y[rows]
        constants = (counts + sizes) * np.log1p(counts / sizes) - self._gaps(sizes)[:, rows]
        return rows, grid, counts, constants @ self.weights[rows]


def negative_binomial_model(
    matrix: ArrayLike, y: ArrayLike, offset: Array | None = None, counts: Array | None = None
) -> NegativeBinomialModel:
    """An exposure enters by its log, as an offset. Some count must be positive."""
    plain = linear_model(matrix, y, NEGATIVE_BINOMIAL, offset=offset, counts=counts)
    return NegativeBinomialModel(**{each.name: getattr(plain, each.name) for each in fields(plain)})
