"""Families on the whole numbers."""

from collections.abc import Sequence

import numpy as np

from tui_infer.core import distributions
from tui_infer.core.arrays import Array, tally
from tui_infer.core.distributions import digamma_rise, log_less_linear, trigamma_rise
from tui_infer.core.likelihood.families.base import Family, given, mean
from tui_infer.core.likelihood.model import Derivatives, Frequency, Known, Matrix, Term, Theta

_SPACING = 0.125  # of the trapezoid rule in logs, whose error falls exponentially with it
_NODES = np.exp(np.arange(-24, 4, _SPACING))  # as far as the integrand has any mass
_OVERDISPERSED = 1e-13  # of the mean: an excess of the variance that is more than rounding error


class _Count(Family):
    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        if len(y) > 1:
            return None
        values, counts = tally(y[0], frequency)
        return values[None], counts


class Bernoulli(_Count):
    distribution = distributions.Bernoulli
    exponential = True

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        score, observed = _in_probability(y, 1 - y, theta[0])
        return [score], [[observed]]

    def information(self, theta: Theta) -> Matrix:
        return [[1 / (theta[0] * (1 - theta[0]))]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        return [mean(y, frequency)]


class Binomial(_Count):
    """`trials` is a whole number, and has no derivatives: it must be fixed."""

    distribution = distributions.Binomial
    exponential = True

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        score, observed = _in_probability(y, theta[0] - y, theta[1])
        return [np.nan, score], [[np.nan, np.nan], [np.nan, observed]]

    def information(self, theta: Theta) -> Matrix:
        trials, p = theta
        return [[np.nan, np.nan], [np.nan, trials / (p * (1 - p))]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        trials = given(known[0], np.full(1, np.nan))
        return trials, mean(y, frequency) / trials


class Poisson(_Count):
    distribution = distributions.Poisson
    exponential = True

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        return [(y - theta[0]) / theta[0]], [[y / theta[0] ** 2]]

    def information(self, theta: Theta) -> Matrix:
        return [[1 / theta[0]]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        return [mean(y, frequency)]


class NegativeBinomial(_Count):
    distribution = distributions.NegativeBinomial

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        mu, size = theta
        total = mu + size
        excess = (y - mu) / total
        score = [excess * size / mu, digamma_rise(size, y) + log_less_linear((y + size) / total, excess)]
        in_mean = size / (mu * total) * (1 + excess * (total + mu) / mu)
        in_size = -trigamma_rise(size, y) - excess**2 / (y + size)
        return score, [[in_mean, -excess / total], [-excess / total, in_size]]

    def information(self, theta: Theta) -> Matrix:
        """That on the size is Fisher's series, written as an integral and taken by the trapezoid rule in logs."""
        mu, size = theta
        u = -np.expm1(-_NODES / size[..., None])
        share = (mu / (mu + size))[..., None] * u
        integrand = -log_less_linear(1 - share, -share) / u * np.exp(-_NODES) * _NODES
        return [[size / (mu * (mu + size)), 0], [0, integrand.sum(axis=-1) * _SPACING / size]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        """The size is finite just if the variance exceeds the mean (Levin and Reeds, 1977). A mean of 0 has no size."""
        mu = given(known[0], mean(y, frequency))
        excess = mean((y - mu) ** 2 - y, frequency)
        return mu, np.where(mu > 0, np.where(excess > _OVERDISPERSED * mu, mu**2 / excess, np.inf), np.nan)


def _in_probability(successes: Array, failures: Array, p: Array) -> tuple[Array, Array]:
    return successes / p - failures / (1 - p), successes / p**2 + failures / (1 - p) ** 2
