"""The nonparametric bootstrap, with percentile and BCa limits (Efron, 1987)."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import ndtr, ndtri

from tui_infer.core.arrays import Array, Integers, block_size, blocks
from tui_infer.core.distributions import Values
from tui_infer.core.floats import EPSILON, infinities_allowed
from tui_infer.core.resampling.jackknife import Jackknife
from tui_infer.core.resampling.law import Limit, SimulatedLaw
from tui_infer.core.resampling.resamples import CROWDED, Resamples

Statistic = Callable[[Resamples], Array]

MOST_LEFT_OUT = 2000  # distinct rows that the jackknife leaves out one by one
GROUPS = 400  # that it leaves out in their place: the acceleration is then within about 0.001
_SMALL = 4096  # a range of which at most one 16-bit draw in 16 is wasted
_ROUNDINGS = 16  # of the estimate, within which a replicate ties with it
_TIED = 1e-9  # and so does one within this share of the replicates' spread


class Bootstrap:
    """The bootstrap of a statistic of distinct rows that have these `counts`. Its figures grow as `run` goes on."""

    def __init__(self, statistic: Statistic, counts: Integers) -> None:
        self._statistic, self._counts, self.n = statistic, counts, int(counts.sum())
        self.estimate = float(statistic(Resamples(counts[None], self.n))[0])
        self.law = SimulatedLaw()
        self.jackknife = Jackknife(self.estimate, np.full(1, math.nan))
        self._moments, self._unit = np.zeros(5), 0.0  # the sums of powers of the replicates' errors, in that unit

    @property
    def grouped(self) -> bool:
        return self._counts.size > MOST_LEFT_OUT

    @property
    def cost(self) -> int:
        """The values that one resample works through."""
        return min(self.n, CROWDED * self._counts.size)

    def run(self, reps: int, rng: np.random.Generator) -> Iterator[float]:
        """The jackknife and then the resamples, a few at a time. Yields the share that is done."""
        parts = GROUPS if self.grouped else self._counts.size
        left_out, done = [], 0
        for counts in _without_groups(self._counts, rng) if self.grouped else _without_rows(self._counts):
            left_out.append(self._statistic(Resamples(counts, inflation=self.n / counts.sum(axis=1))))
            yield (done := done + len(counts)) / (parts + reps)
        values = np.concatenate(left_out)
        values[abs(values - self.estimate) <= _ROUNDINGS * EPSILON * abs(self.estimate)] = self.estimate
        self.jackknife = Jackknife(self.estimate, values, 1.0 if self.grouped else self._counts)
        replicates = (self._statistic(Resamples(each, self.n)) for each in _resampled(self._counts, reps, rng))
        for values in _gathered(replicates, self.cost):
            self._add(values)
            yield (done := done + values.size) / (parts + reps)

    @property
    def bias(self) -> float:
        return self._unit * self._moments[1] / self._moments[0]

    @property
    def bias_error(self) -> float:
        return self.se / np.sqrt(self._moments[0])

    @property
    def se(self) -> float:
        """Infinite if some replicate is."""
        count, total, squares = self._moments[:3]
        if math.isinf(squares):
            return math.inf
        return self._unit * np.sqrt(np.maximum(squares - total * total / count, 0) / (count - 1))

    @property
    def se_error(self) -> float:
        """Its Monte Carlo error, by the delta method from the replicates' kurtosis."""
        _, a, b, c, d = self._moments / self._moments[0]
        kurtosis = (d - 4 * a * c + 6 * a * a * b - 3 * a**4) / (b - a * a) ** 2
        return self.se and self.se * np.sqrt(np.maximum(kurtosis - 1, 0) / self._moments[0]) / 2

    @property
    def share_below(self) -> float:
        """Of the replicates, below the estimate. Ties count half, so that a change of sign only reflects the limits."""
        ends = self.estimate - self._tolerance, self.estimate + self._tolerance
        below = self.law.count(math.nextafter(ends[0], -math.inf)) + self.law.count(ends[1])
        return below / 2 / self.law.size if self.law.size else math.nan

    @property
    def coincidence(self) -> float:
        """The probability that two replicates are equal: 1/k for a law on k equally likely values."""
        steps = np.round((self.law.held - self.estimate) / (self._tolerance or 1))
        sizes = np.diff(np.append(True, steps[1:] != steps[:-1]).nonzero()[0], append=steps.size)
        return (sizes @ (sizes - 1)) / max(steps.size * (steps.size - 1), 1)

    def percentile(self, p: float) -> Limit:
        return self._limit(p, p * (1 - p))

    def bca(self, p: float) -> Limit:
        """Its error allows for that of the bias correction, which comes from the same replicates."""
        below, acceleration = self.share_below, self.jackknife.acceleration
        level = float(bca_level(p, below, acceleration))
        if not 0 < level < 1:
            return self._limit(level, 0.0)
        shift, z = ndtri(below), ndtri(level)
        slope = np.exp((shift * shift - z * z) / 2) * (1 + (1 - acceleration * (shift + ndtri(p))) ** -2)
        together = min(below, level) - below * level
        return self._limit(level, slope**2 * below * (1 - below) + level * (1 - level) - 2 * slope * together)

    def _limit(self, level: float, variance: float) -> Limit:
        error = math.sqrt(max(variance, 0) / max(self.law.size, 1))
        return Limit(self.law.quantile(level), self.law.quantile_error(level, error), level)

    @property
    def _tolerance(self) -> float:
        spread = self.law.quantile(0.9) - self.law.quantile(0.1)
        return _ROUNDINGS * EPSILON * abs(self.estimate) + (_TIED * spread if math.isfinite(spread) else 0)

    def _add(self, values: Array) -> None:
        self.law.add(values)
        errors = values[~np.isnan(values)] - self.estimate
        self._unit = self._unit or float(np.max(abs(errors), where=np.isfinite(errors), initial=0))
        errors = errors / (self._unit or 1)
        squares = errors * errors
        self._moments += np.array([errors.size, errors.sum(), squares.sum(), squares @ errors, squares @ squares])


@infinities_allowed
def bca_level(p: Values, share_below: Values, acceleration: Values) -> Values:
    """The level of the bootstrap quantile that is the BCa limit at level p.

    It is NaN if every replicate is on one side of the estimate, or the acceleration is too great for this level.
    """
    shift = ndtri(share_below)
    stretch = 1 - acceleration * (shift + ndtri(p))
    return np.where(stretch > 0, ndtr(shift + (shift + ndtri(p)) / stretch), np.nan)


def _resampled(counts: Integers, reps: int, rng: np.random.Generator) -> Iterator[Array | Integers]:
    """How often each row is drawn, for a block of resamples at a time."""
    rows, n = counts.size, int(counts.sum())
    step = 2 * block_size(rows if n > CROWDED * rows else n)
    sizes = (min(step, reps - done) for done in range(0, reps, step))
    if n > CROWDED * rows:
        yield from (rng.multinomial(n, counts / n, size) for size in sizes)
        return
    cases = np.repeat(np.arange(rows), counts)
    starts = np.repeat(rows * np.arange(step), n).astype(np.min_scalar_type(rows * step - 1))  # narrow adds faster
    for size in sizes:
        drawn, tally = _below(n, size * n, rng), np.zeros(size * rows)
        cells = (drawn if rows == n else cases.take(drawn)) + starts[: size * n]
        np.add.at(tally, cells.astype(np.intp, copy=False), 1.0)
        yield tally.reshape(size, rows)


def _below(n: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """Whole numbers, uniform below n. Small ones come four to a 64-bit word, in a third of the usual time."""
    if n > _SMALL:
        return rng.integers(n, size=size)
    drawn = rng.bit_generator.random_raw(-(-size // 4)).view(np.uint16)[:size] // np.uint16((2**16 - 1) // n)
    beyond = (drawn >= n).nonzero()[0]  # the remainder of the range, drawn again so that each number is as likely
    drawn[beyond] = rng.integers(n, size=beyond.size)
    return drawn


def _gathered(pieces: Iterator[Array], cost: int) -> Iterator[Array]:
    """Several pieces as one, so that there is less to tally: some milliseconds' work, at this cost for each value."""
    waiting, size = [], 0
    for piece in pieces:
        waiting.append(piece)
        if (size := size + piece.size) * cost >= 2**19:
            yield np.concatenate(waiting)
            waiting, size = [], 0
    if waiting:
        yield np.concatenate(waiting)


def _without_rows(counts: Integers) -> Iterator[Integers]:
    rows = np.arange(counts.size)
    for block in blocks(counts.size, counts.size):
        yield counts - (rows == rows[block, None])


def _without_groups(counts: Integers, rng: np.random.Generator) -> Iterator[Integers]:
    """Each case is in one group, at random. Cumulants add, so the groups have the acceleration of the cases."""
    left = counts.copy()
    for groups in range(GROUPS, 0, -1):
        group = rng.binomial(left, 1 / groups)
        left -= group
        yield (counts - group)[None]
