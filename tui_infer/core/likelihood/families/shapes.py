"""Continuous families with shapes and rates."""

from collections.abc import Sequence

import numpy as np
from scipy.special import digamma

from tui_infer.core import distributions
from tui_infer.core.arrays import Array
from tui_infer.core.distributions import (
    digamma_less_log,
    digamma_rise,
    log_less_linear,
    trigamma,
    trigamma_less_reciprocal,
    trigamma_rise,
)
from tui_infer.core.floats import TINY
from tui_infer.core.likelihood.families.base import Family, given, mean, pair, size, spread
from tui_infer.core.likelihood.model import Derivatives, Frequency, Known, Matrix, Term, Theta

_DEGREES = np.array([0.5, 2, 8, 50, 1000])  # to try, since these likelihoods can be nearly level
_BELOW_ONE, _APART = 0.999, 0.99  # two values nearer to 1, or to each other, lose digits that the beta needs
_GUMBEL_SD = 1.28  # π/√6: the sd of the log of a Weibull variable, times its shape
_WIDEST_GAP = 100  # in logs, from the geometric mean to the mean: the smaller of a pair is then far from underflow
_SERIES_DF = 1e4  # above this, three terms of the series for t's information beat the direct form


class Exponential(Family):
    distribution = distributions.Exponential
    exponential = True

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        return [1 / theta[0] - y], self.information(theta)

    def information(self, theta: Theta) -> Matrix:
        return [[theta[0] ** -2]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        return [1 / mean(y, frequency)]

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array]:
        return mean(y, frequency), np.full(1, size(y, frequency))


class Gamma(Family):
    distribution = distributions.Gamma
    exponential = True

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        shape, rate = theta
        ratio = rate * y / shape  # in both scores, so that its rounding error cancels when the shape is large
        return [np.log(ratio) - digamma_less_log(shape), (1 - ratio) * (shape / rate)], self.information(theta)

    def information(self, theta: Theta) -> Matrix:
        shape, rate = theta
        return [[trigamma(shape), -1 / rate], [-1 / rate, shape / rate**2]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        if known[1] is not None:
            return _inverse_digamma(mean(np.log(known[1] * y), frequency)), known[1]
        centre, gap = _mean_and_log_gap(y, frequency)
        shape = given(known[0], (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap))  # Minka (2002)
        return shape, shape / centre

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        return _gamma_pair(y, frequency)


class ChiSquared(Family):
    distribution = distributions.ChiSquared
    exponential = True

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        return [(np.log(y / theta[0]) - digamma_less_log(theta[0] / 2)) / 2], self.information(theta)

    def information(self, theta: Theta) -> Matrix:
        return [[trigamma(theta[0] / 2) / 4]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        return [2 * _inverse_digamma(mean(np.log(y / 2), frequency))]

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        return _gamma_pair(y, frequency)


class Weibull(Family):
    distribution = distributions.Weibull
    unimodal = True

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        shape, scale = theta
        log_ratio = np.log(y / scale)
        hazard = np.exp(shape * log_ratio)
        excess, weighted = hazard - 1, log_ratio * hazard
        between = -(excess + shape * weighted) / scale
        observed = [
            [shape**-2 + log_ratio * weighted, between],
            [between, (shape * hazard + excess) * shape / scale**2],
        ]
        return [1 / shape - log_ratio * excess, excess * (shape / scale)], observed

    def information(self, theta: Theta) -> Matrix:
        (shape, scale), c = theta, 1 - np.euler_gamma
        return [[(c**2 + np.pi**2 / 6) / shape**2, -c / scale], [-c / scale, (shape / scale) ** 2]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        top = y.max(axis=-1, keepdims=True)
        logs = np.log(y / given(known[1], top))
        if known[1] is not None:  # low enough that the greatest hazard is moderate
            highest = np.log(np.maximum(top / known[1], 1))
            ceiling = (2 + np.log(size(y, frequency))) / highest
            return np.minimum(_GUMBEL_SD / spread(logs, np.zeros(1), frequency), ceiling), known[1]
        shape = given(known[0], _GUMBEL_SD / spread(logs, mean(logs, frequency), frequency))
        return shape, top * mean((y / top) ** shape, frequency) ** (1 / shape)


class Beta(Family):
    distribution = distributions.Beta
    exponential = True

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        a, b = theta
        both = digamma(a + b)
        return [np.log(y) + (both - digamma(a)), np.log1p(-y) + (both - digamma(b))], self.information(theta)

    def information(self, theta: Theta) -> Matrix:
        a, b = theta
        both = trigamma(a + b)
        return [[trigamma(a) - both, -both], [-both, trigamma(b) - both]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        (a, b), centre = known, mean(y, frequency)
        if a is not None:
            return a, a * (1 - centre) / centre
        if b is not None:
            return b * centre / (1 - centre), b
        total = mean(y * (1 - y), frequency) / spread(y, centre, frequency) ** 2
        return centre * total, (1 - centre) * total

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        """The two values with the sample's mean log y and mean log(1 − y)."""
        product, fall = np.exp(2 * mean(np.log(y), frequency)), -np.expm1(2 * mean(np.log1p(-y), frequency))
        middle = (product + fall) / 2
        large = middle + np.sqrt(middle**2 - product)
        small = product / large
        keeps_digits = (small > TINY) & (large < _BELOW_ONE) & (small < _APART * large)
        return pair(y, small, large, frequency) if keeps_digits.all() else None


class StudentT(Family):
    distribution = distributions.StudentT

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        (df,), square = theta, y * y
        excess = (1 - square) / (df + square)
        score = (digamma_rise(df / 2, 0.5) + log_less_linear((df + 1) / (df + square), excess)) / 2
        return [score], [[-trigamma_rise(df / 2, 0.5) / 4 - excess**2 / (2 * (df + 1))]]

    def information(self, theta: Theta) -> Matrix:
        (df,) = theta
        direct = -trigamma_rise(df / 2, 0.5) / 4 - 1 / (df * (df + 1) * (df + 3))
        series = (3.5 - (13 - 39.5 / df) / df) * (1 / df) ** 4  # where the direct form's terms cancel
        return [[np.where(df > _SERIES_DF, series, direct)]]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        return [_DEGREES]


class F(Family):
    distribution = distributions.F

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        a, b = theta[0] / 2, theta[1] / 2
        below = b + a * y
        u, v = b * (y - 1) / below, a * (1 - y) / below  # a beta variable and one less it, over their means, less one
        in_a = digamma_rise(a, b) + log_less_linear((a + b) * y / below, u)
        in_b = digamma_rise(b, a) + log_less_linear((a + b) / below, v)
        return [in_a / 2, in_b / 2], self._curvature(a, b, u * u, u * v, v * v)

    def information(self, theta: Theta) -> Matrix:
        a, b = theta[0] / 2, theta[1] / 2
        share = 1 / (a + b + 1)
        return self._curvature(a, b, share * b / a, -share, share * a / b)

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        if known[0] is None and known[1] is None:
            return [each.ravel() for each in np.meshgrid(_DEGREES[1:4], _DEGREES[1:4])]
        return _DEGREES, _DEGREES

    @staticmethod
    def _curvature(a: Array, b: Array, uu: Array, uv: Array, vv: Array) -> Matrix:
        between = -(trigamma_less_reciprocal(a + b) + uv / (a + b)) / 4
        in_a, in_b = -(trigamma_rise(a, b) + uu / (a + b)) / 4, -(trigamma_rise(b, a) + vv / (a + b)) / 4
        return [[in_a, between], [between, in_b]]


def _mean_and_log_gap(y: Array, frequency: Frequency) -> tuple[Array, Array]:
    """The mean, and the log of its ratio to the geometric mean."""
    centre = mean(y, frequency)
    return centre, np.abs(mean(log_less_linear(y / centre, (y - centre) / centre), frequency))


def _gamma_pair(y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
    """The two values with the sample's mean and geometric mean."""
    centre, gap = _mean_and_log_gap(y, frequency)
    above = 1 + np.sqrt(-np.expm1(-2 * gap))
    return pair(y, centre * np.exp(-2 * gap) / above, centre * above, frequency) if np.all(gap < _WIDEST_GAP) else None


def _inverse_digamma(value: Array) -> Array:
    """Roughly (Minka, 2000)."""
    return np.where(value > -2.22, np.exp(value) + 0.5, -1 / (value + np.euler_gamma))
