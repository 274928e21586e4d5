"""Families on the whole numbers."""

import math
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from scipy import special

from tui_infer.core.distributions.base import Distribution, Real, Size
from tui_infer.core.distributions.domains import COUNT, MEAN_COUNT, PROBABILITY, SHAPE
from tui_infer.core.distributions.inversion import invert_discrete
from tui_infer.core.distributions.special import Values, beta_tail, choose, gamma_tail, log_binomial, log_poisson


class _Count(Distribution):
    discrete = True

    def support(self) -> tuple[Values, Values]:
        return 0.0, math.inf

    def _quantile_anywhere(self, p: Values, upper: bool) -> Values:
        """A count with mean 0 never reaches the top of its family's range."""
        quantile = super()._quantile_anywhere(p, upper)
        return choose((self.expectation() == 0) & (quantile > 0), 0.0, quantile)

    def _quantile(self, p: Values, upper: bool) -> Values:
        distance = np.sqrt(self.variance()) * special.ndtri(p)
        guess = self.expectation() + (-distance if upper else distance)
        return invert_discrete(self._tail_anywhere, p, upper, guess, self.support()[1])


class _BinomialLaw(_Count):
    trials: Real
    p: Real

    def support(self) -> tuple[Values, Values]:
        return 0.0, self.trials

    def expectation(self) -> Values:
        return self.trials * self.p

    def variance(self) -> Values:
        return self.trials * self.p * (1 - self.p)

    def _log_density(self, x: Values) -> Values:
        return log_binomial(x, self.trials - x, self.p, 1 - self.p)

    def _tail(self, x: Values, upper: bool) -> Values:
        return beta_tail(x + 1, self.trials - x, self.p, 1 - self.p, not upper)

    def _sample(self, rng: np.random.Generator, size: Size) -> Values:
        return rng.binomial(np.asarray(self.trials, dtype=np.int64), self.p, size)


@dataclass(frozen=True)
class Binomial(_BinomialLaw):
    trials: Real
    p: Real

    name = "binomial"
    parameters = MappingProxyType({"trials": COUNT, "p": PROBABILITY})


@dataclass(frozen=True)
class Bernoulli(_BinomialLaw):
    p: Real

    name = "bernoulli"
    parameters = MappingProxyType({"p": PROBABILITY})
    trials = 1.0

    def _log_density(self, x: Values) -> Values:
        return special.xlogy(x, self.p) + special.xlog1py(1 - x, -self.p)


@dataclass(frozen=True)
class Poisson(_Count):
    mean: Real

    name = "poisson"
    parameters = MappingProxyType({"mean": MEAN_COUNT})

    def expectation(self) -> Values:
        return self.mean

    def variance(self) -> Values:
        return self.mean

    def _log_density(self, x: Values) -> Values:
        return log_poisson(x, self.mean)

    def _tail(self, x: Values, upper: bool) -> Values:
        return gamma_tail(x + 1, self.mean, not upper)

    def _sample(self, rng: np.random.Generator, size: Size) -> Values:
        return rng.poisson(self.mean, size)


@dataclass(frozen=True)
class NegativeBinomial(_Count):
    """A Poisson count whose mean has a gamma distribution of shape `size`."""

    mean: Real
    size: Real

    name = "negative-binomial"
    parameters = MappingProxyType({"mean": MEAN_COUNT, "size": SHAPE})

    def expectation(self) -> Values:
        return self.mean

    def variance(self) -> Values:
        return self.mean * (1 + self.mean / self.size)

    def _shares(self) -> tuple[Values, Values]:
        total = self.size + self.mean
        return self.size / total, self.mean / total

    def _log_density(self, x: Values) -> Values:
        return log_binomial(self.size, x, *self._shares()) - np.log1p(x / self.size)

    def _tail(self, x: Values, upper: bool) -> Values:
        return beta_tail(self.size, x + 1, *self._shares(), upper)

    def _sample(self, rng: np.random.Generator, size: Size) -> Values:
        return rng.poisson(rng.gamma(self.size, self.mean / self.size, size))
