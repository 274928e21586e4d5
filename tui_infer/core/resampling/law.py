"""The law of simulated values, in bounded memory."""

import math
from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array, Integers

KEPT = 2**18  # values, which part the line into cells of probability 4e-6: finer than 1e9 draws can resolve


class Limit(NamedTuple):
    value: float
    error: float  # Monte Carlo
    level: float  # of the quantile that it is


class SimulatedLaw:
    """The first `kept` values are held, and each later one is counted at the next above it. NaN is only counted.

    A `mark` joins those held, so that the count up to it stays exact. Nothing depends on when the law is read.
    """

    def __init__(self, kept: float = KEPT, mark: float = -math.inf) -> None:
        self._room, self._mark = kept, mark
        self._added = self._waiting = self._undefined = 0
        self._pending: list[Array] = []
        self._held: Array = np.empty(0)
        self._cells: tuple[Array, Integers] | None = None  # the top of each, and the count up to it

    def add(self, values: Array) -> None:
        self._pending.append(values)
        self._added += values.size
        self._waiting += values.size
        if self._cells is None and self._added >= self._room:
            tops = np.sort(np.append(self.held, self._mark))
            self._cells = np.append(tops, tops[-1]), self.held.searchsorted(np.append(tops, math.inf), side="right")
        elif self._waiting >= self._room:
            self._settle()

    @property
    def held(self) -> Array:
        """The first values, in order."""
        self._settle()
        return self._held

    @property
    def undefined(self) -> int:
        self._settle()
        return self._undefined

    @property
    def size(self) -> int:
        """The number of values that are defined."""
        return self._added - self.undefined

    def count(self, x: float) -> int:
        """How many values are at most x."""
        held = self.held
        if self._cells is None:
            return int(held.searchsorted(x, side="right"))
        place = self._cells[0].searchsorted(x, side="right")
        return int(self._cells[1][place - 1]) if place else 0

    def ordered(self, rank: int) -> float:
        """The value of this rank from 1, or the nearest that there is."""
        if not self.size:
            return math.nan
        rank = min(max(rank, 1), self.size)
        return float(self.held[rank - 1] if self._cells is None else self._cells[0][self._cells[1].searchsorted(rank)])

    def quantile(self, p: float) -> float:
        """The value of rank (B + 1)p, rounded away from the middle."""
        if math.isnan(p):
            return math.nan
        from_end = math.floor(round((self.size + 1) * min(p, 1 - p), 6))
        return self.ordered(from_end if p < 0.5 else self.size + 1 - from_end)

    def quantile_error(self, p: float, error: float) -> float:
        """The standard error of a quantile whose level has this one, from the quantiles two such errors away."""
        low, high = (self.quantile(np.clip(p + sign * 2 * error, 0, 1)) for sign in (-1, 1))
        return 0.0 if low == high else (high - low) / 4

    def _settle(self) -> None:
        if not self._pending:
            return
        values = np.concatenate(self._pending if self._cells else [self._held, *self._pending])
        self._pending, self._waiting = [], 0
        values.sort()
        defined = values[: values.searchsorted(math.nan)]
        self._undefined += values.size - defined.size
        if self._cells is None:
            self._held = defined
        elif defined.size:
            tops, counts = self._cells
            tops[-1] = max(tops[-1], defined[-1])
            counts += defined.searchsorted(tops, side="right")
