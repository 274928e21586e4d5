"""The rate of a Poisson process, seen as counts in fixed times or as the waits between events."""

import math
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array, blocks
from tui_infer.core.distributions import ChiSquared, Gamma, Poisson, Values, choose, half_deviance
from tui_infer.core.elementary.exact_test import two_sided_p_value
from tui_infer.core.elementary.limits import Limits, equal_tails
from tui_infer.core.elementary.pivot import Pivot
from tui_infer.core.floats import infinities_allowed


@dataclass(frozen=True)
class Events:
    """So many events in so much time. The likelihood is the same whichever of the two was fixed in advance."""

    events: Values
    time: Values

    @property
    def estimate(self) -> Values:
        return self.events / self.time

    @property
    def se(self) -> Values:
        return np.sqrt(self.events) / self.time

    @infinities_allowed
    def log_relative_likelihood(self, rate: Values) -> Values:
        return -half_deviance(self.events, rate * self.time)


class Counts(Events):
    """The total count in a fixed total exposure."""

    def limits(self, level: float) -> Limits:
        """Garwood's exact interval."""
        tail = (1 - level) / 2
        lower = choose(self.events == 0, 0.0, Gamma(np.maximum(self.events, 1.0)).quantile(tail))
        return Limits(lower / self.time, Gamma(self.events + 1).upper_quantile(tail) / self.time)

    def p_value(self, null: float) -> float:
        """Exact and two-sided, by probability ordering."""
        return two_sided_p_value(Poisson(null * self.time), self.events)


class Waits(Events):
    """The total of a fixed number of exponential waits. The pivot, rate × time, has a gamma distribution."""

    def limits(self, level: float) -> Limits:
        low, high = equal_tails(Gamma(self.events), level)
        return Limits(low / self.time, high / self.time)

    def p_value(self, null: float) -> Values:
        """Twice the smaller tail, so that the test agrees with the limits."""
        law = Gamma(self.events)
        return 2 * np.minimum(law.cdf(null * self.time), law.sf(null * self.time))


@dataclass(frozen=True)
class Dispersion:
    """Pearson's X²/df about a common rate, which is near 1 for Poisson counts, and what follows if it is not."""

    total: Counts
    factor: float
    df: int
    score: float = math.nan  # X² less Σ(y/μ − 1), which is X² itself if the exposures are equal

    @property
    def p_value(self) -> float:
        """Potthoff and Whittinghill's (1966) test against more scatter than Poisson.

        Its statistic keeps the mean and variance of χ² however small some exposures are, as Pearson's does not.
        """
        return ChiSquared(self.df).sf(self.score)

    @property
    def se(self) -> float:
        return self.total.se * math.sqrt(self.factor)

    @property
    def log_rate(self) -> Pivot:
        """The quasi-Poisson pivot."""
        return Pivot(np.log(self.total.estimate), self.se / self.total.estimate, self.df)

    def limits(self, level: float) -> Limits:
        return Limits(*np.exp(self.log_rate.limits(level)))


def dispersion(counts: Array, exposure: Array, total: Counts, frequency: Array | None = None) -> Dispersion:
    """About the rate of their `total`. The factor is NaN for a single count, or if there are no events."""
    df = (counts.size if frequency is None else int(frequency.sum())) - 1
    if not (df and total.events):
        return Dispersion(total, math.nan, df)
    pearson = surplus = 0.0
    for block in blocks(counts.size):
        expected = exposure[block] * total.estimate
        residuals = counts[block] - expected
        relative = (residuals if frequency is None else residuals * frequency[block]) / expected
        pearson, surplus = pearson + float(residuals @ relative), surplus + float(relative.sum())
    return Dispersion(total, pearson / df, df, pearson - surplus)
