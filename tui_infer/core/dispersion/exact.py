"""Fisher's (1950) test of the Poisson model: the dispersion statistic Σ(y − ȳ)²/ȳ, given the total of the counts.

With m the whole part of ȳ, the statistic rises with the whole number Σ(y − m)(y − m − 1)/2, called the excess here.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Integers, tally
from tui_infer.core.distributions import Poisson
from tui_infer.errors import UserError

_CALL = 3000  # the cost of an operation on a small array, in elements
_QUICK = 5e9  # elements in two or three seconds
_NEARLY_WHOLE = 1e-6  # so that an excess which rounding left just short of a whole number reaches it
_MOST_CELLS = 1e7  # of one array: 80 MB


@dataclass(frozen=True)
class Tails:
    """The chances of a statistic at least, and at most, that observed. `draws` is 0 unless they are simulated."""

    upper: float
    lower: float
    draws: int = 0
    progress: float = 1.0


@dataclass(frozen=True)
class Counts:
    """A sample of counts, as its distinct values in order and their frequencies."""

    values: Array
    frequencies: Array

    @classmethod
    def of(cls, counts: ArrayLike, frequencies: Array | None = None) -> "Counts":
        values, times = tally(np.asarray(counts, dtype=float), frequencies)
        return cls(values[times > 0], times[times > 0])

    @cached_property
    def size(self) -> int:
        return int(self.frequencies.sum())

    @cached_property
    def total(self) -> int:
        return int(self.values @ self.frequencies)

    @cached_property
    def excess(self) -> float:
        return float(self.frequencies @ excesses(self.values, self.size, self.total))

    @property
    def statistic(self) -> float:
        """Undefined if every count is zero."""
        return float(_statistic(np.array(self.excess), self.size, self.total)) if self.total else math.nan


def excesses(values: Array, size: int, total: int) -> Array:
    """What each value adds to the excess."""
    above = values - total // size
    return above * (above - 1) / 2


def exact_is_quick(counts: Counts) -> bool:
    """Whether `exact_tails` would take no more than a few seconds."""
    return _work(counts.size, counts.total, counts.excess + 1) < _QUICK


def exact_tails(counts: Counts) -> Iterator[Tails]:
    """The exact tails, last; before that, only the progress. Only positive terms are added, so no digits are lost."""
    cap = int(counts.excess) + 1
    for progress, halves in _halves(counts.size, counts.total, cap):
        if progress < 1:
            yield Tails(math.nan, math.nan, progress=progress)
            continue
        one, other = _matched(*halves)
        at = float((one * other[:, ::-1]).sum())
        at_most = float((one * other.cumsum(1)[:, ::-1]).sum())
        beyond = _beyond(*halves)
        yield Tails(min((at + beyond) / (at_most + beyond), 1.0), at_most / (at_most + beyond))


def dispersion_law(size: int, total: int, up_to: float = math.inf) -> tuple[Array, Array]:
    """The possible values of the statistic as far as `up_to`, and their exact probabilities given a positive total."""
    least, greatest = float(_statistic(np.array(0.0), size, total)), total * (size - 1)
    cap = int(max(min(up_to, greatest) - least, 0) * total / size / 2 + _NEARLY_WHOLE) + 1
    if _work(size, total, cap) + total * cap**2 / 4 > _QUICK:
        raise UserError(f"the exact law for {size:,} counts with a total of {total:,} would take too long.")
    *_, (_, halves) = _halves(size, total, cap)
    chances = sum((np.convolve(a, b)[:cap] for a, b in zip(*_matched(*halves), strict=True)), np.zeros(cap))
    possible = chances.nonzero()[0]
    return _statistic(possible.astype(float), size, total), chances[possible] / (chances.sum() + _beyond(*halves))


def _statistic(excess: Array, size: int, total: int) -> Array:
    rest = total % size
    return (2 * size * excess + rest * (size - rest)) / total


@dataclass(frozen=True)
class _Joint:
    """The joint law of the sum and the excess of some independent Poisson counts, for sums up to the total.

    `below[t − first, q]` is the chance of sum t with excess q, and `over[t]` that of sum t with any greater excess.
    """

    first: int
    below: Array
    over: Array

    def below_by_sum(self) -> Array:
        chances = np.zeros_like(self.over)
        chances[self.first : self.first + len(self.below)] = self.below.sum(1)
        return chances


def _halves(size: int, total: int, cap: int) -> Iterator[tuple[float, tuple[_Joint, _Joint]]]:
    """The share done, and at the end the joint laws of the two halves of the sample, for excesses below `cap`."""
    values = np.arange(total + 1.0)
    chances = np.trim_zeros(Poisson(total / size).density(values), "b")
    adds = excesses(values[: len(chances)], size, total).astype(np.int64)
    before, joint = _Joint(0, np.eye(1, cap), np.zeros(total + 1)), _one_count(chances, adds, total, cap)
    steps = size - size // 2
    for step in range(1, steps):
        yield step / steps, (joint, before)
        before, joint = joint, _with_one_more(joint, chances, adds)
    yield 1.0, (joint, before if size % 2 else joint)


def _one_count(chances: Array, adds: Integers, total: int, cap: int) -> _Joint:
    fitting = (adds < cap).nonzero()[0]
    below = np.zeros((len(fitting), cap))
    below[fitting - fitting[0], adds[fitting]] = chances[fitting]
    return _Joint(int(fitting[0]), below, np.pad(chances * (adds >= cap), (0, total + 1 - len(chances))))


def _with_one_more(joint: _Joint, chances: Array, adds: Integers) -> _Joint:
    (rows, cap), sums = joint.below.shape, len(joint.over)
    over = np.convolve(joint.over, chances) + np.convolve(joint.below_by_sum(), chances * (adds >= cap))
    fitting = ((adds < cap) & (chances > 0)).nonzero()[0]
    first = joint.first + int(fitting[0])
    below = _moved(joint.below, fitting - fitting[0], adds[fitting], chances[fitting])[: sums - first]
    spills = joint.below @ (chances[fitting] * (np.arange(cap)[:, None] + adds[fitting] >= cap))
    over += np.bincount((joint.first + np.arange(rows)[:, None] + fitting).ravel(), spills.ravel(), len(over))
    reached = np.flatnonzero(below.any(1))
    if not len(reached):  # so small an excess has become too improbable for a float
        return _Joint(0, np.zeros((1, cap)), over[:sums])
    return _Joint(first + int(reached[0]), below[reached[0] : reached[-1] + 1], over[:sums])


def _moved(below: Array, downs: Integers, rights: Integers, chances: Array) -> Array:
    """The mixture of copies moved so far down and right. With the columns end to end, each move is one fast slice."""
    rows, cap = below.shape
    height = rows + int(downs[-1])
    padded = np.zeros((cap, height))
    padded[:, :rows] = below.T
    source, mixture = padded.ravel(), np.zeros(padded.size)
    for shift, chance in zip((rights * height + downs).tolist(), chances.tolist(), strict=True):
        mixture[shift:] += chance * source[: padded.size - shift]
    return mixture.reshape(cap, height).T


def _tails(below: Array) -> Array:
    """Column q holds the chance of an excess that q more would take to the cap."""
    tails = np.zeros_like(below)
    np.cumsum(below[:, :0:-1], axis=1, out=tails[:, 1:])
    return tails


def _matched(one: _Joint, other: _Joint) -> tuple[Array, Array]:
    """The rows of the two halves whose sums make up the total, side by side."""
    partners = len(one.over) - 1 - one.first - other.first - np.arange(len(one.below))
    found = (partners >= 0) & (partners < len(other.below))
    return one.below[found], other.below[partners[found]]


def _beyond(one: _Joint, other: _Joint) -> float:
    """The chance of the total with an excess at the cap or over it."""
    a, b = _matched(one, other)
    either_over = one.over @ (other.over + other.below_by_sum())[::-1] + one.below_by_sum() @ other.over[::-1]
    return float(either_over + (a * _tails(b)).sum())


def _work(size: int, total: int, cap: float) -> float:
    """About how many elements of arrays the recursion goes through."""
    mean, steps, reach = total / size, size - size // 2, math.sqrt(2 * cap)
    possible = min(total, mean + 40 * math.sqrt(mean) + 170) + 1  # past this the chances underflow
    fitting = min(min(reach, mean) + reach + 2, possible)
    rows = min(total + 1, fitting * math.sqrt(max(steps - 1, 1)))
    if rows * cap > _MOST_CELLS:
        return math.inf
    return steps * ((fitting + 5) * (rows * cap + 2 * _CALL) + total * possible / 2)
