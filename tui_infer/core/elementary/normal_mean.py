"""One sample from a normal distribution, with σ known or estimated."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array, blocks, total_of
from tui_infer.core.distributions import ChiSquared, Normal, Values
from tui_infer.core.elementary.limits import Limits, equal_tails
from tui_infer.core.elementary.pivot import Pivot
from tui_infer.core.floats import infinities_allowed

_SAFE_SQUARES = 1e250  # a sum of squares within this factor of 1 has lost no term to underflow or overflow


@dataclass(frozen=True)
class NormalSample:
    """All that matters about a sample, or a batch of samples. `sd` has divisor n − 1, and `sigma` is σ if known."""

    n: int
    mean: Values
    sd: Values = math.nan
    sigma: float | None = None
    residue: Values = 0.0  # what rounding took from the mean, which tells when the origin is far from the data

    @property
    def se(self) -> Values:
        return (self.sd if self.sigma is None else self.sigma) / math.sqrt(self.n)

    @property
    def pivot(self) -> Pivot:
        """For μ: z if σ is known, and otherwise t."""
        return Pivot(self.mean, self.se, self.n - 1 if self.sigma is None else math.inf)

    def limits(self, level: float) -> Limits:
        return self.pivot.limits(level)

    def statistic(self, null: float) -> Values:
        return self.pivot.statistic(null) + self.residue / self.se

    def p_value(self, null: float) -> Values:
        """Two-sided."""
        return 2 * self.pivot.law.sf(abs(self.statistic(null)))

    def prediction_limits(self, level: float) -> Limits:
        """For one more observation."""
        return replace(self.pivot, se=self.se * math.sqrt(self.n + 1)).limits(level)

    def sigma_limits(self, level: float) -> Limits:
        """From the pivot (n − 1)s²/σ²."""
        low, high = equal_tails(ChiSquared(self.n - 1), level)
        return Limits(self.sd * math.sqrt((self.n - 1) / high), self.sd * math.sqrt((self.n - 1) / low))

    def data_weight(self, prior: Normal) -> Values:
        """The data's share of the posterior precision. This and the methods below take σ as known."""
        return (prior.sd / np.hypot(prior.sd, self.se)) ** 2

    def posterior(self, prior: Normal) -> Normal:
        """The distribution of μ given the data."""
        total = np.hypot(prior.sd, self.se)
        mean = self.data_weight(prior) * self.mean + (self.se / total) ** 2 * prior.mean
        return Normal(mean, np.minimum(prior.sd, self.se) * (np.maximum(prior.sd, self.se) / total))

    def predictive(self, prior: Normal) -> Normal:
        """The distribution of one more observation given the data."""
        posterior = self.posterior(prior)
        return Normal(posterior.mean, np.hypot(posterior.sd, self.se * math.sqrt(self.n)))

    def conflict(self, prior: Normal) -> Values:
        """How far the sample mean lies from where the prior expected it, in standard deviations."""
        return (self.mean - prior.mean) / np.hypot(prior.sd, self.se)


@infinities_allowed
def summarise(y: Array, sigma: float | None = None, frequency: Array | None = None) -> NormalSample:
    """Summarise the last axis, in any units and about any origin. Leading axes are a batch."""
    unit: Values = 1.0
    n = y.shape[-1] if frequency is None else int(frequency.sum())
    centre, drift, squares = _moments(y, frequency, n)
    if not ((squares > 1 / _SAFE_SQUARES) & (squares < _SAFE_SQUARES)).all():
        unit = np.ldexp(0.5, np.frexp(abs(y).max(axis=-1))[1])  # a power of two, so that dividing is exact
        centre, drift, squares = _moments(y / unit[..., None], frequency, n)
    mean = centre + drift
    sd = np.sqrt(np.maximum(squares, 0.0) / (n - 1))
    return NormalSample(n, mean * unit, sd * unit, sigma, (centre - mean + drift) * unit)


def _moments(y: Array, frequency: Array | None, n: int) -> tuple[Values, Values, Values]:
    """A first mean, its error, and the sum of squares about the true mean: the corrected two-pass method."""
    centre = total_of(y, frequency) / n
    excess = squares = 0.0
    for block in blocks(y.shape[-1]):
        deviations = y[..., block] - centre[..., None]
        counted = deviations if frequency is None else deviations * frequency[block]
        excess, squares = excess + counted.sum(axis=-1), squares + np.vecdot(counted, deviations)
    return centre, excess / n, squares - excess / n * excess
