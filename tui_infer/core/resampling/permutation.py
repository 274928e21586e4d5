"""Permutation tests of a difference of means, with limits for a constant shift by inverting them.

Take the estimate as the origin, and centre each sample. An arrangement moves values across, and is summed up by two
numbers: u, the share of a shift that it reverses, and s, half of what it takes from the difference of means. With a
shift δ removed from the first sample, the difference is −δ as observed, and −δ − 2(s − uδ) as rearranged. The second
is at least as large in size just when δ lies between s/u and −s/(1 − u). So each arrangement is an interval, the
p-value of δ is the share of them that hold it, and the limits are order statistics of their ends, with no search.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array, Integers, block_size
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.resampling.law import KEPT, Limit, SimulatedLaw
from tui_infer.core.resampling.resamples import CROWDED, distinct_rows

MOST_LISTED = 3_000_000  # arrangements: those of 21 pairs, or of two samples of 12
MOST_SHUFFLED = 10**9 - 1  # cases in two samples: the limit of NumPy's hypergeometric draws
_OF_RANGE = 1e-13  # the rounding of a centred sum, which 1/(1 − u) may magnify
_OF_SPREAD = 1e-9  # what is left of an origin that was taken off before the data came here

Arrangements = tuple[Array, Array]  # u and s


@dataclass
class _Centred:
    """A sample's distinct values less their mean, which is `mean + residue` to twice the usual digits."""

    values: Array
    counts: Integers
    mean: float
    residue: float

    @cached_property
    def size(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def cases(self) -> Array:
        return np.repeat(self.values, self.counts)


def _centred(y: Array, frequency: Array | None) -> _Centred:
    (values,), counts = distinct_rows([y], frequency)
    shares = counts / counts.sum()
    mean = float(shares @ values)
    residue = float(shares @ (values - mean))
    return _Centred(values - mean - residue, counts, mean, residue)


def _tolerance(given: list[Array], samples: list[_Centred]) -> float:
    """How far rounding may move an interval's end: that of the data as given, and of the sums."""
    largest, sizes = max(abs(each).max() for each in given), abs(np.concatenate([each.values for each in samples]))
    return float(2 * np.spacing(largest) + _OF_RANGE * sizes.max() + _OF_SPREAD * np.median(sizes))


class Pairs:
    """Each pair may be swapped, which changes the sign of its difference."""

    def __init__(self, first: Array, second: Array, frequency: Array | None = None) -> None:
        self._sample = sample = _centred(first - second, frequency)
        self.estimate, self.tolerance = sample.mean + sample.residue, _tolerance([first, second], [sample])
        self.log_count = sample.size * math.log(2)
        self.cost = min(sample.size, CROWDED * sample.values.size)

    def listed(self) -> Iterator[Arrangements]:
        n = self._sample.size
        for swapped, sums in enumerate(_subset_sums(self._sample.cases / n, n)):
            yield np.array(swapped / n), sums

    def drawn(self, size: int, rng: np.random.Generator) -> Arrangements:
        sample, n = self._sample, self._sample.size
        if self.cost < n:
            swapped = rng.binomial(sample.counts, 0.5, (size, sample.counts.size))
            return swapped.sum(axis=1) / n, swapped @ sample.values / n
        coins = np.unpackbits(rng.integers(256, size=(size, -(-n // 8)), dtype=np.uint8), axis=1, count=n).astype(float)
        return coins @ np.ones(n) / n, coins @ sample.cases / n


class Groups:
    """The values may be dealt out in any way that keeps the samples' sizes."""

    def __init__(
        self, first: Array, second: Array, frequencies: tuple[Array | None, Array | None] = (None, None)
    ) -> None:
        self._samples = one, other = _centred(first, frequencies[0]), _centred(second, frequencies[1])
        self.estimate = (one.mean - other.mean) + (one.residue - other.residue)
        self.tolerance = _tolerance([first, second], [one, other])
        self._m, self._n = m, n = one.size, other.size
        self.log_count = math.lgamma(m + n + 1) - math.lgamma(m + 1) - math.lgamma(n + 1)
        self.cost = min(m + n, CROWDED * (one.values.size + other.values.size))

    def listed(self) -> Iterator[Arrangements]:
        sums = (_subset_sums(each.cases, min(self._m, self._n)) for each in self._samples)
        for moved, (out, back) in enumerate(zip(*sums, strict=True)):
            yield self._scaled(np.array(float(moved))), self._scaled(np.subtract.outer(out, back).ravel())

    def drawn(self, size: int, rng: np.random.Generator) -> Arrangements:
        (one, other), m, n = self._samples, self._m, self._n
        if self.cost < m + n:
            dealt = rng.multivariate_hypergeometric(np.append(one.counts, other.counts), m, size)
            moved, sums = dealt[:, one.counts.size :].sum(axis=1), dealt @ np.append(one.values, other.values)
            return self._scaled(moved), self._scaled(-sums)
        # The m least of random keys are a random choice, unless a tie brings in more: that one is not counted.
        keys = rng.integers(2**32, size=(size, m + n), dtype=np.uint32)
        chosen = (keys <= np.partition(keys, m - 1, axis=1)[:, m - 1, None]).astype(float)
        stayed, moved = chosen[:, :m] @ np.ones(m), chosen[:, m:] @ np.ones(n)
        fair = stayed + moved == m
        return self._scaled(moved[fair]), self._scaled(-(chosen[:, :m] @ one.cases + chosen[:, m:] @ other.cases)[fair])

    def _scaled(self, total: Array | Integers) -> Array:
        return total / (2 * self._m * self._n / (self._m + self._n))


def _subset_sums(values: Array, most: int) -> Iterator[Array]:
    """The sums of all subsets of size 0, 1, … `most`. Those of the first j values come first, for every j."""
    yield np.zeros(1)
    yield (sums := values)
    for size in range(2, most + 1):
        yield (
            sums := np.concatenate([sums[: math.comb(j, size - 1)] + values[j] for j in range(size - 1, values.size)])
        )


@dataclass
class PermutationTest:
    """The test of the shift `null`. It lists every arrangement if it can, and its figures grow as `run` goes on.

    Otherwise the arrangement observed is counted with those drawn, which makes each p-value (1 + count)/(B + 1).
    """

    design: Pairs | Groups
    null: float = 0.0
    most_listed: float = MOST_LISTED

    def __post_init__(self) -> None:
        self.exact = self.design.log_count <= math.log(self.most_listed)
        self._shift = self.null - self.design.estimate
        # The lower ends, and the upper ends with their signs changed.
        self._ends = [SimulatedLaw(math.inf if self.exact else KEPT, self._reach(self.null)) for _ in range(2)]
        self._first: list[Arrangements] = []
        self.size = self._greater = self._less = 0

    def run(self, reps: int, rng: np.random.Generator) -> Iterator[float]:
        """Yields the share that is done. A listing is done at once, since part of one would be no fair sample."""
        if self.exact:
            for arrangements in self.design.listed():
                self._add(*arrangements)
            yield 1.0
            return
        self._add(np.zeros(1), np.zeros(1))
        while self.size <= reps:
            self._add(*self.design.drawn(min(4 * block_size(self.design.cost), reps + 1 - self.size), rng))
            yield (self.size - 1) / reps

    @property
    def count(self) -> int:
        """Of the arrangements that are at least as far from the null as the one observed."""
        return self._count(self.null)

    @property
    def p_value(self) -> float:
        return self.count / self.size

    def p_values(self, shifts: Array) -> Array:
        """Of other shifts, from the same arrangements."""
        return np.array([self._count(shift) for shift in shifts.tolist()]) / self.size

    @property
    def p_greater(self) -> float:
        return self._greater / self.size

    @property
    def p_less(self) -> float:
        return self._less / self.size

    def error(self, p: float) -> float:
        """The Monte Carlo error of a p-value."""
        return 0.0 if self.exact else math.sqrt(p * (1 - p) / max(self.size - 1, 1))

    def limits(self, level: float) -> tuple[Limit, Limit]:
        """The ends of the shifts whose p-value is above 1 − level. They are infinite if none can be rejected."""
        rank, found = math.floor(round((1 - level) * self.size, 6)) + 1, []
        for sign, ends in zip((1, -1), self._ends, strict=True):
            limit = self.design.estimate + sign * ends.ordered(rank)
            tied = abs(limit - self.null) <= self.design.tolerance
            error = ends.quantile_error(1 - level, self.error(1 - level))
            found.append(Limit(self.null if tied else limit, error, 1 - level))
        return found[0], found[1]

    def differences(self) -> Array:
        """The difference of means, under the null, in every arrangement listed or in the first of those drawn."""
        return np.concatenate([self.design.estimate - 2 * (s - u * self._shift) for u, s in self._first])

    def _reach(self, shift: float) -> float:
        """An interval holds the shift if its end on that side is at most this."""
        return self.design.tolerance - abs(shift - self.design.estimate)

    def _count(self, shift: float) -> int:
        return self._ends[shift > self.design.estimate].count(self._reach(shift))

    @infinities_allowed
    def _add(self, u: Array, s: Array) -> None:
        if self.exact or self.size < KEPT:
            self._first.append((u, s))
        self.size += s.size
        level, mirror = s / u, s / (u - 1)
        for ends, values in zip(self._ends, (np.minimum(level, mirror), -np.maximum(level, mirror)), strict=True):
            ends.add(np.where((u == 0) | (u == 1), -np.inf, values))
        self._greater += int(np.count_nonzero((u == 0) | (level <= self._shift + self.design.tolerance)))
        self._less += int(np.count_nonzero((u == 0) | (level >= self._shift - self.design.tolerance)))
