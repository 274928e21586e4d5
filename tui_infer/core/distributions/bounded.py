"""Continuous families on an interval."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Self

import numpy as np
from scipy import special

from tui_infer.core.distributions.base import Distribution, Real, Size
from tui_infer.core.distributions.domains import REAL, SHAPE
from tui_infer.core.distributions.inversion import invert_continuous
from tui_infer.core.distributions.special import Values, beta_tail, choose, log_binomial
from tui_infer.errors import UserError


@dataclass(frozen=True)
class Beta(Distribution):
    a: Real
    b: Real

    name = "beta"
    parameters = MappingProxyType({"a": SHAPE, "b": SHAPE})

    def support(self) -> tuple[Values, Values]:
        return 0.0, 1.0

    def expectation(self) -> Values:
        return self.a / (self.a + self.b)

    def variance(self) -> Values:
        total = self.a + self.b
        return (self.a / total) * (self.b / total) / (total + 1)

    def _log_density(self, x: Values) -> Values:
        a, b = self.a, self.b
        at_an_end = special.xlogy(a - 1, x) + special.xlog1py(b - 1, -x) - special.betaln(a, b)
        inside = log_binomial(a, b, x, 1 - x) + np.log(a / (a + b) * b) - np.log(x) - np.log1p(-x)
        return choose((x == 0) | (x == 1), at_an_end, inside)

    def _tail(self, x: Values, upper: bool) -> Values:
        x = np.minimum(x, 1.0)
        return beta_tail(self.a, self.b, x, 1 - x, upper)

    def _quantile(self, p: Values, upper: bool) -> Values:
        guess = (special.betainccinv if upper else special.betaincinv)(self.a, self.b, p)
        return invert_continuous(self._tail, p, upper, guess)

    def _sample(self, rng: np.random.Generator, size: Size) -> Values:
        return rng.beta(self.a, self.b, size)


@dataclass(frozen=True)
class Uniform(Distribution):
    lower: Real = 0.0
    upper: Real = 1.0

    name = "uniform"
    parameters = MappingProxyType({"lower": REAL, "upper": REAL})

    @classmethod
    def checked(cls, values: Mapping[str, float], field: str | None = None) -> Self:
        law = super().checked(values, field)
        if not law.lower < law.upper:
            raise UserError(f"lower is {law.lower:.15g}, but must be below upper, which is {law.upper:.15g}.", field)
        return law

    def support(self) -> tuple[Values, Values]:
        return self.lower, self.upper

    def expectation(self) -> Values:
        return self.lower / 2 + self.upper / 2

    def variance(self) -> Values:
        return (self.upper - self.lower) * (self.upper - self.lower) / 12

    def _log_density(self, x: Values) -> Values:
        return 0 * x - np.log(self.upper - self.lower)

    def _tail(self, x: Values, upper: bool) -> Values:
        return (self.upper - x if upper else x - self.lower) / (self.upper - self.lower)

    def _quantile(self, p: Values, upper: bool) -> Values:
        distance = p * (self.upper - self.lower)
        return self.upper - distance if upper else self.lower + distance

    def _sample(self, rng: np.random.Generator, size: Size) -> Values:
        return rng.uniform(self.lower, self.upper, size)
