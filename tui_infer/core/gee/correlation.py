"""Working correlations within clusters. Arrays hold a row for each sample, sorted by cluster and time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array, Integers, ragged

_EDGE = 1e-6  # how near a working correlation may come to being singular
_PAIRS = 200_000  # AR(1) is fitted to about this many of the nearest pairs, or to
_LAGS = 10  # those this many rows apart, whichever is more
_NEARLY_WHOLE = 1e-6  # a multiple of the least gap, allowing for times that were rounded
_MOST_UNITS = 10  # in a typical gap: with more, the least gap is only the precision of the clock


@dataclass(frozen=True)
class Independence:
    """Clusters whose rows are treated as uncorrelated. `starts` holds the first row of each, and `sizes` its length."""

    starts: Integers
    sizes: Integers

    @property
    def range(self) -> tuple[float, float]:
        """The correlations that can be worked with."""
        return -1.0, 1.0

    def totals(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def estimate(self, residuals: Array) -> Array:
        """The correlation, from residuals whose mean square is 1."""
        return np.zeros(len(residuals))

    def whiten(self, values: Array, rho: Array) -> Array:
        """L @ values along the last axis, where LᵀL is the inverse of the working correlation."""
        return values


class Exchangeable(Independence):
    @property
    def range(self) -> tuple[float, float]:
        return (_EDGE - 1) / (self.sizes.max() - 1), 1 - _EDGE

    def estimate(self, residuals: Array) -> Array:
        products = (self.totals(residuals) ** 2).sum(axis=-1) - np.vecdot(residuals, residuals)
        return np.clip(products / (self.sizes @ (self.sizes - 1)), *self.range)

    def whiten(self, values: Array, rho: Array) -> Array:
        shrink = 1 - np.sqrt((1 - rho) / (1 + (self.sizes - 1) * rho))
        shared = np.repeat(self.totals(values) * (shrink / self.sizes), self.sizes, axis=-1)
        return (values - shared) / np.sqrt(1 - rho)


@dataclass(frozen=True)
class Autoregressive(Independence):
    """A correlation of ρ to the power of the time between two rows, in steps of `unit`."""

    time: Array

    @cached_property
    def unit(self) -> float:
        """The least gap if every gap is a multiple of it, and otherwise the median gap."""
        gaps = self._gaps[np.isfinite(self._gaps)]
        return float(gaps.min() if self._regular else np.median(gaps))

    @property
    def range(self) -> tuple[float, float]:
        return (_EDGE - 1 if self._regular else 0.0), 1 - _EDGE  # a negative number has only whole powers

    def estimate(self, residuals: Array) -> Array:
        """Least squares for the products of pairs of residuals (Prentice, 1988): a grid, then bisection."""
        first, second, groups, steps = self._pairs
        sums = np.add.reduceat(residuals[:, first] * residuals[:, second], groups, axis=-1)
        counts = np.diff(groups, append=len(first))

        def slope(rho: Array) -> Array:
            power = rho[:, None] ** (steps - 1)
            return ((counts * power * rho[:, None] - sums) * power) @ steps

        grid = np.linspace(*self.range, 22)
        powers = grid[:, None] ** steps
        best = (powers**2 @ counts - 2 * sums @ powers.T).argmin(axis=-1)
        low, high = grid[np.maximum(best - 1, 0)], grid[np.minimum(best + 1, len(grid) - 1)]
        for _ in range(16):
            middle = (low + high) / 2
            rising = slope(middle) > 0
            low, high = np.where(rising, low, middle), np.where(rising, middle, high)
        below, above = slope(low), slope(high)
        share = np.where(above <= 0, 1.0, np.where(below < 0, np.nan_to_num(below / (below - above)), 0.0))
        return (1 - share) * low + share * high

    def whiten(self, values: Array, rho: Array) -> Array:
        within = np.isfinite(self._gaps)
        carried = np.where(within, rho ** self._steps(np.where(within, self._gaps, 0)), 0.0)
        return (values - carried * np.roll(values, 1, axis=-1)) / np.sqrt(1 - carried * carried)

    @cached_property
    def _gaps(self) -> Array:
        """The time since the row before, which is infinite at the start of a cluster."""
        gaps = np.diff(self.time, prepend=0.0)
        gaps[self.starts] = np.inf
        return gaps

    @cached_property
    def _regular(self) -> bool:
        multiples = self._gaps[np.isfinite(self._gaps)] / self._gaps.min()
        return bool(
            (np.abs(multiples - np.rint(multiples)) < _NEARLY_WHOLE).all() and np.median(multiples) <= _MOST_UNITS
        )

    def _steps(self, gaps: Array) -> Array:
        return np.rint(gaps / self.unit) if self._regular else gaps / self.unit

    @cached_property
    def _pairs(self) -> tuple[Integers, Integers, Integers, Array]:
        """The rows of each pair, in order of the steps between them; where each count of steps starts; the counts."""
        rows = np.arange(len(self.time))
        later = np.minimum(np.repeat(self.starts + self.sizes, self.sizes) - rows - 1, max(_LAGS, _PAIRS // len(rows)))
        first, lag = ragged(later)
        second = first + 1 + lag
        steps = self._steps(self.time[second] - self.time[first])
        order = np.argsort(steps, kind="stable")
        distinct, groups = np.unique(steps[order], return_index=True)
        return first[order], second[order], groups, distinct
