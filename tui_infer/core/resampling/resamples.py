"""Many versions of one table, each given by how often it holds each row, and their summaries.

A count for each row serves a resample, a jackknife and a table of frequencies alike, and makes a mean one product.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask

CROWDED = 16  # cases to a distinct row, beyond which it is quicker to draw each row's count than each case
_CANCELLED = 1e-4  # a variance below this share of its mean square has lost four digits


def distinct_rows(columns: Sequence[Array], frequency: Array | None = None) -> tuple[Array, Integers]:
    """The distinct rows in order, as columns, and their counts. So no result depends on how a table is laid out."""
    table = np.array(columns)
    order = np.argsort(table[0]) if len(table) == 1 else np.lexsort(table[::-1])
    table = table[:, order]
    starts = np.append(True, (table[:, 1:] != table[:, :-1]).any(axis=0)).nonzero()[0]
    counts = np.ones(order.size) if frequency is None else frequency[order]
    return np.ascontiguousarray(table[:, starts]), np.add.reduceat(counts.astype(np.int64), starts)


class Terms:
    """A value for each row, along the last axis: the same in every resample, or each resample's own."""

    def __init__(self, values: Array) -> None:
        self.values = values

    @cached_property
    def order(self) -> Integers:
        return np.argsort(self.values, axis=-1)

    @cached_property
    def in_order(self) -> bool:
        return bool((self.values[..., 1:] >= self.values[..., :-1]).all())

    @cached_property
    def scale(self) -> float:
        """A power of 2 in whose units squares neither overflow nor underflow."""
        return float(np.ldexp(0.5, np.frexp(np.max(abs(self.values), where=np.isfinite(self.values), initial=0))[1]))

    @cached_property
    def centred(self) -> Array:
        return (self.values - np.median(self.values)) / self.scale


class Resamples:
    """`counts` has a row for each resample. Each summary has a value for each, as R would give on the rows themselves.

    `size` spares adding up the counts. Sums are multiplied by `inflation`, which can make up for cases left out.
    """

    def __init__(self, counts: Array | Integers, size: int | None = None, inflation: float | Array = 1.0) -> None:
        self.counts, self._inflation = np.asarray(counts, dtype=float), inflation
        self.sizes = self.counts.sum(axis=1) if size is None else np.array([float(size)])

    def among(self, rows: Mask) -> "Resamples":
        """Only these rows of each."""
        return Resamples(self.counts * rows, inflation=self._inflation)

    def mean(self, x: Terms) -> Array:
        return self._mean(x.values)

    def sum(self, x: Terms) -> Array:
        return self._total(x.values) * self._inflation

    def var(self, x: Terms) -> Array:
        return self._spread(x)[2] * self._unbiased * x.scale * x.scale

    def sd(self, x: Terms) -> Array:
        return np.sqrt(self._spread(x)[2] * self._unbiased) * x.scale

    def cov(self, x: Terms, y: Terms) -> Array:
        return self._products(x, y)[0] * self._unbiased * x.scale * y.scale

    def cor(self, x: Terms, y: Terms) -> Array:
        product, bound = self._products(x, y)
        return np.clip(product / bound, -1, 1)

    def quantile(self, x: Terms, p: float) -> Array:
        """Linear between the order statistics on each side of rank 1 + (n − 1)p: R's default, type 7."""
        counts = self.counts if x.in_order else _picked(self.counts, x.order)
        reached, rank = counts.astype(np.int64).cumsum(axis=1), (self.sizes - 1) * p
        sides = np.array([np.floor(rank), np.ceil(rank)], dtype=np.int64)
        places = (reached > sides[..., None]).argmax(axis=-1).T
        low, high = _chosen(x.values, places if x.in_order else _chosen(x.order, places)).T
        found = self._unless_empty(np.where(low == high, low, (1 - rank % 1) * low + rank % 1 * high))
        return found if x.values.ndim == 1 else np.where(self._total(np.isnan(x.values) * 1.0), np.nan, found)

    def median(self, x: Terms) -> Array:
        return self.quantile(x, 0.5)

    def min(self, x: Terms) -> Array:
        return self._unless_empty(np.where(self.counts > 0, x.values, np.inf).min(axis=1))

    def max(self, x: Terms) -> Array:
        return self._unless_empty(np.where(self.counts > 0, x.values, -np.inf).max(axis=1))

    @property
    def _unbiased(self) -> Array:
        return self.sizes / (self.sizes - 1)

    def _unless_empty(self, values: Array) -> Array:
        return np.where(self.sizes > 0, values, np.nan)

    def _total(self, values: Array) -> Array:
        if values.ndim == 1:
            return self.counts @ values
        totals = np.vecdot(self.counts, values)
        if np.isnan(totals).any():  # a row that a resample lacks may have no value in it
            return np.vecdot(self.counts, np.where(self.counts > 0, values, 0))
        return totals

    def _mean(self, values: Array) -> Array:
        return self._total(values) / self.sizes

    def _spread(self, x: Terms) -> tuple[Array, Array, Array]:
        """Deviations from some origin, in units of the scale, with their mean and their variance."""
        if x.values.ndim == 1:
            mean, square = self._mean(x.centred), self._mean(x.centred**2)
            if (square - mean**2 >= _CANCELLED * square).all():
                return x.centred, mean, square - mean**2
        # About one of its own values, a resample whose values are all equal has a variance of exactly 0.
        own = (x.values - _chosen(x.values, self.counts.argmax(axis=1)[:, None])) / x.scale
        mean = self._mean(own)
        return own, mean, self._mean((own - mean[:, None]) ** 2)

    def _products(self, x: Terms, y: Terms) -> tuple[Array, Array]:
        """The mean product of deviations, and the most that it could be."""
        (a, mean_a, var_a), (b, mean_b, var_b) = self._spread(x), self._spread(y)
        bound = np.sqrt(var_a * var_b)
        return np.where(bound == 0, 0, self._mean(a * b) - mean_a * mean_b), bound


def _picked(counts: Array, order: Integers) -> Array:
    return counts.take(order, axis=1) if order.ndim == 1 else np.take_along_axis(counts, order, axis=1)


def _chosen(values: np.ndarray, places: Integers) -> np.ndarray:
    """The values at each resample's own places."""
    return values[places] if values.ndim == 1 else np.take_along_axis(values, places, axis=1)
