"""The noncentral χ², F and t laws: those of test statistics under an alternative.

SciPy's special functions have no upper tail for the first two, and give NaN in the thin tail of the third.
"""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from scipy import special

from tui_infer.core.distributions.base import Distribution, Real, Size
from tui_infer.core.distributions.domains import MEAN_COUNT, REAL, SHAPE
from tui_infer.core.distributions.inversion import invert_continuous
from tui_infer.core.distributions.positive import ChiSquared, F
from tui_infer.core.distributions.special import LOG_ROOT_TWO_PI, Values, choose, log_poisson, piecewise
from tui_infer.core.floats import infinities_allowed

_TERMS = np.arange(121.0)  # of a mixture, about the greatest: they reach ten standard deviations on each side
_TERMS_PER_SD = 3  # with so many, a sum over every few terms is the whole sum but for rounding
_STEP = 0.05  # of the trapezoid rule, which has then converged to twelve digits
_NODES = np.arange(-5, 4, _STEP)  # the integrand falls slowly towards S = 0, and fast away from it


class _PoissonMixture(Distribution):
    """A central law with 2J more degrees of freedom, where J is Poisson with half the noncentrality as its mean."""

    noncentrality: Real

    @abstractmethod
    def _central(self, j: Values) -> tuple[Distribution, Values]:
        """The law given J = j, as a central one and the factor that multiplies it."""

    @abstractmethod
    def _likeliest(self, x: Values) -> Values:
        """The j whose term of the density at x is greatest, where the ratio of neighbouring terms is 1."""

    def support(self) -> tuple[Values, Values]:
        return 0.0, math.inf

    def _terms(self, centre: Values) -> tuple[Values, Values]:
        """The values of J that matter, along a new first axis, and the logs of their weights."""
        centre = np.nan_to_num(centre, posinf=0.0)
        stride = np.maximum(np.sqrt(centre) // _TERMS_PER_SD, 1)
        j = np.maximum(centre // stride - _TERMS.mean(), 0) * stride + np.multiply.outer(_TERMS, stride)
        return j, log_poisson(j, self.noncentrality / 2) + np.log(stride)

    def _log_density(self, x: Values) -> Values:
        j, log_weights = self._terms(self._likeliest(x))
        law, factor = self._central(j)
        return special.logsumexp(log_weights + law.log_density(x / factor) - np.log(factor), axis=0)

    def _tail(self, x: Values, upper: bool) -> Values:
        j, log_weights = self._terms((np.maximum if upper else np.minimum)(self._likeliest(x), self.noncentrality / 2))
        law, factor = self._central(j)
        return np.minimum((np.exp(log_weights) * (law.sf if upper else law.cdf)(x / factor)).sum(axis=0), 1.0)

    def _quantile(self, p: Values, upper: bool) -> Values:
        law, factor = self._central(self.noncentrality / 2)
        return invert_continuous(self._tail, p, upper, np.float64(factor * law._quantile(p, upper)))

    def _sample(self, rng: np.random.Generator, size: Size) -> Values:
        law, factor = self._central(rng.poisson(self.noncentrality / 2, size))
        return factor * law.sample(rng, size)


@dataclass(frozen=True)
class NoncentralChiSquared(_PoissonMixture):
    """The law of ΣZᵢ², for independent Zᵢ ~ N(μᵢ, 1). The noncentrality is Σμᵢ²."""

    df: Real
    noncentrality: Real

    name = "noncentral-chi2"
    parameters = MappingProxyType({"df": SHAPE, "noncentrality": MEAN_COUNT})

    def expectation(self) -> Values:
        return self.df + self.noncentrality

    def variance(self) -> Values:
        return 2 * self.df + 4 * self.noncentrality

    def _central(self, j: Values) -> tuple[Distribution, Values]:
        return ChiSquared(self.df + 2 * j), 1.0

    def _likeliest(self, x: Values) -> Values:
        return _positive_root(self.df / 2, self.noncentrality * x / 4)


@dataclass(frozen=True)
class NoncentralF(_PoissonMixture):
    """The law of (U/df1)/(V/df2), for a noncentral χ² variable U and an independent central one V."""

    df1: Real
    df2: Real
    noncentrality: Real

    name = "noncentral-f"
    parameters = MappingProxyType({"df1": SHAPE, "df2": SHAPE, "noncentrality": MEAN_COUNT})

    def expectation(self) -> Values:
        return F(self.df1, self.df2).expectation() * (1 + self.noncentrality / self.df1)

    @infinities_allowed
    def variance(self) -> Values:
        top = NoncentralChiSquared(self.df1, self.noncentrality)
        spread = (top.variance() * (self.df2 - 2) / top.expectation() ** 2 + 2) / np.maximum(self.df2 - 4, 0.0)
        return choose(self.df2 > 2, self.expectation() ** 2 * spread, math.nan)

    def _central(self, j: Values) -> tuple[Distribution, Values]:
        return F(self.df1 + 2 * j, self.df2), 1 + 2 * j / self.df1

    def _likeliest(self, x: Values) -> Values:
        pull = self.noncentrality / 2 * x / (x + self.df2 / self.df1)
        return _positive_root(self.df1 / 2 - pull, pull * (self.df1 + self.df2) / 2)


@dataclass(frozen=True)
class NoncentralT(Distribution):
    """The law of (Z + δ)/S, for a standard normal Z and an independent S² ~ χ²/df. The noncentrality is δ."""

    df: Real
    noncentrality: Real

    name = "noncentral-t"
    parameters = MappingProxyType({"df": SHAPE, "noncentrality": REAL})

    def expectation(self) -> Values:
        return choose(self.df > 1, self.noncentrality * np.sqrt(self.df / 2) * special.poch(self.df / 2, -0.5), np.nan)

    @infinities_allowed
    def variance(self) -> Values:
        return self.df * (1 + self.noncentrality**2) / np.maximum(self.df - 2, 0.0) - self.expectation() ** 2

    def _log_density(self, x: Values) -> Values:
        return _log_mean(lambda s, z: np.log(s) - z * z / 2 - LOG_ROOT_TWO_PI, self.df, self.noncentrality, x)

    def _tail(self, x: Values, upper: bool) -> Values:
        return _t_cdf(self.df, -self.noncentrality, -x) if upper else _t_cdf(self.df, self.noncentrality, x)

    def _quantile(self, p: Values, upper: bool) -> Values:
        at_zero = special.ndtr(self.noncentrality if upper else -self.noncentrality)
        sign = choose(p < at_zero if upper else p > at_zero, 1.0, -1.0)
        # The search is among positive numbers, so a negative quantile is found in the reflected law.
        reflected = NoncentralT(self.df, sign * self.noncentrality)
        guess = np.ones(np.broadcast(p, self.df, sign).shape) + np.abs(self.noncentrality)
        right, left = (invert_continuous(reflected._tail, p, side, guess) for side in (upper, not upper))
        return choose(sign > 0, right, -left)

    def _sample(self, rng: np.random.Generator, size: Size) -> Values:
        return rng.normal(self.noncentrality, 1, size) / np.sqrt(rng.chisquare(self.df, size) / self.df)


def _t_cdf(df: Values, delta: Values, x: Values) -> Values:
    """SciPy's series where x and δ agree in sign. Elsewhere its terms cancel, and the tail is E Φ(xS − δ)."""

    def across_zero(df: Values, delta: Values, x: Values) -> Values:
        thin = np.exp(_log_mean(lambda s, z: special.log_ndtr(z), df, abs(delta), -abs(x)))
        return choose(x < 0, thin, 1 - thin)

    return piecewise(np.less(x * delta + 0 * df, 0), across_zero, special.nctdtr, df, delta, x)


def _log_mean(log_term: Callable[[Values, Values], Values], df: Values, delta: Values, x: Values) -> Values:
    """log E g(S, xS − δ), by the trapezoid rule in log S after a sinh substitution about the peak of S φ(xS − δ)."""
    size = np.hypot(np.sqrt(df), x)
    peak = _positive_root(-x / size * delta, df + 1)  # in units of 1/size, so that x² cannot overflow
    width = 1 / np.sqrt(peak * peak + df + 1)
    s = peak / size * np.exp(np.multiply.outer(np.sinh(_NODES), width))
    log_weights = log_poisson(df / 2, df / 2 * s * s) + np.log(np.multiply.outer(np.cosh(_NODES), df * width * _STEP))
    return special.logsumexp(log_weights + log_term(s, x * s - delta), axis=0)


def _positive_root(b: Values, c: Values) -> Values:
    """Of t² + bt = c, in the form that does not cancel."""
    root = np.sqrt(b * b + 4 * c)
    return choose(b > 0, 2 * c / (root + b), (root - b) / 2)
