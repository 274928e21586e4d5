"""The exact tails of the dispersion statistic for very few counts, which may be far too large for the recursion."""

import math

import numpy as np

from tui_infer.core.arrays import Array, ragged
from tui_infer.core.dispersion.exact import Counts, Tails
from tui_infer.core.distributions import Binomial

_MOST_COUNTS, _MOST_CASES = 4, 1_000_000  # a few seconds of work: each further count multiplies the cases
_ORDINARY_TOTAL = 10**6  # beyond this, the cost of a binomial tail grows as about the cube root of its trials


def enumeration_is_quick(counts: Counts) -> bool:
    """Whether `enumerated_tails` would take no more than a few seconds."""
    if counts.size > _MOST_COUNTS:
        return False
    width = min(2 * math.sqrt(2 * counts.excess) + 5, counts.total + 1)
    return bool(width ** (counts.size - 2) * max(counts.total / _ORDINARY_TOTAL, 1) ** (1 / 3) <= _MOST_CASES)


def enumerated_tails(counts: Counts) -> Tails:
    """Each count in turn is binomial, given what is left. Only values that leave the verdict open are followed up.

    A case holds the sum of the counts still to come and the sum of squares left for them, both about `origin`.
    """
    origin = counts.total // counts.size
    sums = np.array([float(counts.total % counts.size)])
    squares = np.array([counts.frequencies @ (counts.values - origin) ** 2])
    chances, beyond = np.ones(1), 0.0
    for left in range(counts.size, 2, -1):
        trials = sums + left * origin
        reach = np.sqrt(np.maximum(squares - sums**2 / left, 0) * (left - 1) / left)
        low, high = np.maximum(np.floor(trials / left - reach), 0), np.minimum(np.ceil(trials / left + reach), trials)
        law = Binomial(trials, 1 / left)
        beyond += float(chances @ (law.cdf(low - 1) + law.sf(high)))
        case, step = ragged((high - low + 1).astype(np.int64))
        count = low[case] + step
        chances = chances[case] * Binomial(trials[case], 1 / left).density(count)
        sums, squares = sums[case] - (count - origin), squares[case] - (count - origin) ** 2
    room = 2 * squares - sums**2  # for the squared difference of the last two counts
    trials, gap = sums + 2 * origin, np.sqrt(np.maximum(room, 0))
    upper = beyond + float(chances @ _differ_by(np.ceil(gap), trials))
    lower = float(chances @ ((room >= 0) * (1 - _differ_by(np.floor(gap) + 1, trials))))
    return Tails(min(upper, 1.0), min(lower, 1.0))


def _differ_by(gap: Array, total: Array) -> Array:
    """The chance that two counts with this total differ by at least `gap`."""
    return np.minimum(2 * Binomial(total, 0.5).cdf((total - gap) / 2), 1.0)
