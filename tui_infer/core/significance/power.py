"""The power of the usual tests of means and of two proportions, and the sample size that gives a power.

`n` is the number in each group, and `size`, at most ½, the probability of rejecting a true null. A one-sided test looks
in the direction of the true difference.
"""

import math
from collections.abc import Callable

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import (
    LARGEST_COUNT,
    Binomial,
    ChiSquared,
    NoncentralT,
    Normal,
    StudentT,
    Values,
    choose,
    first_whole_number,
)
from tui_infer.core.floats import infinities_allowed

_VAST = 1e4  # a noncentrality beside which Z is negligible, and beyond which the series for t is slow
_REACH = 9  # standard deviations of a count, and its square in counts, beyond which lies less than 1e-18
_MOST_VARIANCE = 1e8  # of a count whose values are summed over: some 200,000 of them


@infinities_allowed
def t_power(effect: Values, n: Values, groups: int = 1, size: float = 0.05, sides: int = 2) -> Values:
    """Of the t test of one mean or the pooled test of two, by the noncentral t law. `effect` is the difference/σ."""
    df, delta = groups * (n - 1.0), abs(effect) * np.sqrt(n / groups)
    critical, law = StudentT(df).upper_quantile(size / sides), NoncentralT(df, np.minimum(delta, _VAST))
    power = law.sf(critical) + (law.cdf(-critical) if sides == 2 else 0)
    return choose(delta > _VAST, ChiSquared(df).cdf(df * np.square(delta / critical)), power)


@infinities_allowed
def proportions_power(first: Values, second: Values, n: Values, size: float = 0.05, sides: int = 2) -> Values:
    """Of the pooled z test, by the normal approximation with each hypothesis's own variance (Fleiss, 1981)."""
    pooled, rest = (first + second) / 2, ((1 - first) + (1 - second)) / 2
    critical = Normal().upper_quantile(size / sides) * np.sqrt(2 * pooled * rest)
    law = Normal(np.sqrt(n) * abs(first - second), np.sqrt(first * (1 - first) + second * (1 - second)))
    return law.sf(critical) + (law.cdf(-critical) if sides == 2 else 0)


def exact_proportions_power(first: float, second: float, n: int, size: float = 0.05, sides: int = 2) -> float:
    """Of the same test, summed over both binomial laws; NaN if the counts are too many to sum over.

    With x successes in one group and x + d in the other, z² > c² is a quadratic inequality in d. So each x rejects
    two tails of the other count. A table with no successes, or no failures, is not rejected.
    """
    if n * max(p * (1 - p) for p in (first, second)) > _MOST_VARIANCE:
        return math.nan
    (x, chances), (y, others) = (_likely_counts(n, p) for p in sorted([first, second]))
    c = Normal().upper_quantile(size / sides)
    centre = c * c * (n - 2 * x)
    half_width = np.sqrt(centre * centre + 4 * (2 * n + c * c) * c * c * x * (n - x))
    low, high = ((centre + sign * half_width) / (2 * n + c * c) for sign in (-1, 1))
    below, above = np.append(0, others.cumsum()), np.append(others[::-1].cumsum()[::-1], 0)
    rejected = above[np.searchsorted(y, x + np.floor(high), side="right")]
    if sides == 2:
        rejected += below[np.searchsorted(y, x + np.ceil(low))]
    return min(float(chances @ rejected), 1.0)


def sample_size(power_at: Callable[[Values], Values], wanted: float, least: int = 2) -> float:
    """The least whole n from `least` at which a rising power reaches `wanted`, or ∞ if none up to 1e15 does."""
    if power_at(LARGEST_COUNT) < wanted:
        return math.inf
    more = first_whole_number(lambda k: power_at(least + k) >= wanted, np.float64(16), LARGEST_COUNT - least)
    return least + float(more)


def _likely_counts(n: int, p: float) -> tuple[Array, Array]:
    reach = _REACH * (math.sqrt(n * p * (1 - p)) + _REACH)
    counts = np.arange(max(math.floor(n * p - reach), 0), min(math.ceil(n * p + reach), n) + 1, dtype=float)
    return counts, Binomial(n, p).density(counts)
