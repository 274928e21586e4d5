"""The fit of independence, and what the tests given both margins share."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.distributions import half_deviance, log_binomial
from tui_infer.core.floats import infinities_allowed

TIE = 1e-7  # tables whose log probabilities differ by less are equally probable, as in R
_TABULATED = 200_000  # up to here, a log factorial's rounding error is well below TIE


class PValue(NamedTuple):
    """It is NaN until something is known. `draws` is 0 if it is exact."""

    value: float
    progress: float = 1.0
    draws: int = 0


@dataclass(frozen=True)
class Independence:
    """`counts` has no empty row or column."""

    counts: Integers

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def df(self) -> int:
        return (self.counts.shape[0] - 1) * (self.counts.shape[1] - 1)

    @cached_property
    def expected(self) -> Array:
        return np.outer(self.counts.sum(1) / self.total, self.counts.sum(0))

    @cached_property
    def pearson(self) -> float:
        return float((self._excess**2 / self.expected).sum())

    @cached_property
    def deviance(self) -> float:
        return 2 * float(half_deviance(self.counts.astype(float), self.expected).sum()) if self.pearson else 0.0

    @property
    def cramers_v(self) -> float:
        return math.sqrt(self.pearson / self.total / (min(self.counts.shape) - 1))

    @cached_property
    def residuals(self) -> Array:
        """Haberman's (1973) adjusted residuals, each near N(0, 1) under independence."""
        others = np.outer(*((self.total - self.counts.sum(axis)) / self.total for axis in (1, 0)))
        return self._excess / np.sqrt(self.expected * others)

    @cached_property
    def _excess(self) -> Array:
        """Observed less expected, in Python's integers, so that it keeps its digits and may be exactly 0."""
        counts = self.counts.astype(object)
        return (counts * self.total - np.outer(counts.sum(1), counts.sum(0))).astype(float) / self.total


class Ways:
    """log C(n, k), for n up to `total`, less terms that cancel from a hypergeometric probability.

    Large factorials would lose their digits, so there it is the log binomial probability at the `share` that is drawn.
    """

    def __init__(self, total: int) -> None:
        self._factorials = gammaln(np.arange(1, total + 2)) if total <= _TABULATED else None
        self.cost = 1 if total <= _TABULATED else 4  # of a value, in rough proportion

    @infinities_allowed
    def __call__(self, n: Integers, k: Integers, share: float) -> Array:
        if (table := self._factorials) is not None:
            return table[n] - table[k] - table[n - k]
        return np.where(n > 0, log_binomial(k.astype(float), (n - k).astype(float), share, 1 - share), 0.0)

    def of_column(self, left: Integers, column: Integers) -> Array:
        """The log probability of a column, given its total and what is `left` of each row. Rows are the first axis."""
        pool, size = left.sum(0, keepdims=True), column.sum(0, keepdims=True)
        share = size.flat[0] / pool.flat[0]
        return self(left, column, share).sum(0) - self(pool, size, share)[0]

    def of_table(self, counts: Integers) -> float:
        left = counts[:, ::-1].cumsum(1)[:, ::-1]
        return math.fsum(float(self.of_column(left[:, j], counts[:, j])) for j in range(counts.shape[1] - 1))
