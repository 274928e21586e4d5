"""Special functions, in the forms that keep their digits. Callers allow infinities.

Densities follow Loader (2000), "Fast and accurate computation of binomial probabilities".
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

Values = Any  # a number or an array, whichever broadcasting makes it

LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2
_LARGE_SHAPE = 1e5  # beyond this SciPy's incomplete gamma stops its series too soon

_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188)  # Stirling's series, in 1/z²
_ARTANH = tuple(1 / k for k in range(3, 19, 2))  # the series of (artanh v − v)/v³, in v²
_TEMME_0 = (-1 / 3, 1 / 12, -2 / 135, 1 / 864, 1 / 2835, -139 / 777600, 1 / 25515)  # the series of c₀(η)
_TEMME_1 = (-1 / 540, -1 / 288, 1 / 378)  # and of c₁(η)
_STIRLING_FROM = 15  # where the five terms of that series reach rounding error
_ARTANH_WITHIN = 0.1  # the v within which its eight terms do
_TEMME_WITHIN = 0.2  # of a large shape: further from it, the tail underflows
_LOST_POWER, _SMALL_B = -600, 50  # log x^a and b, below which SciPy loses x^a though the whole may be 1e-240
_FAR_TERMS = 15  # of the series for that corner, which then reach rounding error
_NEAR_ONE = 0.01  # within this of 1, x has two digits fewer than 1 − x


def choose(condition: Values, if_true: Values, if_false: Values) -> Values:
    """`np.where`, without its cost on single numbers."""
    if isinstance(condition, np.ndarray) or isinstance(if_false if condition else if_true, np.ndarray):
        return np.where(condition, if_true, if_false)
    return if_true if condition else if_false


def piecewise(
    condition: Values, if_true: Callable[..., Values], if_false: Callable[..., Values], *arguments: Values
) -> Values:
    """One function of the arguments where the condition holds, and another elsewhere, each run only where needed."""
    if not isinstance(condition, np.ndarray):
        return (if_true if condition else if_false)(*arguments)
    if not condition.any():
        return if_false(*arguments)
    condition, *arrays = np.broadcast_arrays(condition, *arguments)
    result = np.empty(condition.shape)
    for part, function in ((condition, if_true), (~condition, if_false)):
        result[part] = function(*(array[part] for array in arrays))
    return result


def stirling_error(z: Values) -> Values:
    """log Γ(z) less Stirling's approximation to it."""
    return piecewise(
        z > _STIRLING_FROM,
        lambda z: _polynomial(_STIRLING, 1 / z / z) / z,
        lambda z: special.gammaln(z + 1) - (z + 0.5) * np.log(z) + z - LOG_ROOT_TWO_PI,
        z,
    )


def half_deviance(x: Values, mean: Values) -> Values:
    """x log(x/mean) + mean − x, whose terms cancel when x is near the mean."""

    def near(x: Values, mean: Values) -> Values:
        v = (x - mean) / (x + mean)
        return (x - mean) * v + 2 * x * v * v * v * _polynomial(_ARTANH, v * v)

    def far(x: Values, mean: Values) -> Values:
        return choose(mean == math.inf, math.inf, special.rel_entr(x, mean) + (mean - x))

    return piecewise(abs(x - mean) < _ARTANH_WITHIN * (x + mean), near, far, x, mean)


def log_poisson(x: Values, mean: Values) -> Values:
    """The log Poisson probability of x, which need not be whole."""
    return choose(x == 0, 0.0, -stirling_error(x) - np.log(x) / 2 - LOG_ROOT_TWO_PI) - half_deviance(x, mean)


def log_binomial(successes: Values, failures: Values, p: Values, q: Values) -> Values:
    """The log binomial probability, with q = 1 − p: two Poisson counts given their sum. They need not be whole."""
    n = successes + failures
    return log_poisson(successes, n * p) + log_poisson(failures, n * q) - log_poisson(n, n)


def gamma_tail(shape: Values, x: Values, upper: bool) -> Values:
    """The regularised incomplete gamma function, below x or above it."""
    ordinary = special.gammaincc if upper else special.gammainc
    large = (shape > _LARGE_SHAPE) & (abs(x - shape) < _TEMME_WITHIN * shape)
    return piecewise(large, lambda shape, x: _temme(shape, x, upper), ordinary, shape, x)


def beta_tail(a: Values, b: Values, x: Values, rest: Values, upper: bool) -> Values:
    """The regularised incomplete beta function, below x or above it. `rest` is 1 − x, with digits of its own."""
    if upper:
        a, b, x, rest = b, a, rest, x
    underflows = (b < _SMALL_B) & (a * np.log(x) < _LOST_POWER)
    return piecewise(underflows, _far_beta, _ordinary_beta, a, b, x, rest)


def _ordinary_beta(a: Values, b: Values, x: Values, rest: Values) -> Values:
    return piecewise(
        rest < _NEAR_ONE,
        lambda a, b, x, rest: special.betaincc(b, a, rest),
        lambda a, b, x, rest: special.betainc(a, b, x),
        *(a, b, x, rest),
    )


def _far_beta(a: Values, b: Values, x: Values, rest: Values) -> Values:
    """Repeated integration by parts. Each term is under a twelfth of the one before."""
    series = 1.0
    for j in range(_FAR_TERMS, 0, -1):
        series = 1 + series * (b - j) / (a + j) * x / rest
    return np.exp(log_binomial(a, b, x, rest) + np.log(series * b / (a + b) / rest))


def _temme(shape: Values, x: Values, upper: bool) -> Values:
    """Temme's uniform expansion (DLMF 8.12)."""
    drop = half_deviance(shape, x)
    z = np.sign(x - shape) * np.sqrt(2 * drop)
    eta = z / np.sqrt(shape)
    series = _polynomial(_TEMME_0, eta) + _polynomial(_TEMME_1, eta) / shape
    correction = np.exp(-drop - LOG_ROOT_TWO_PI) / np.sqrt(shape) * series
    return np.maximum(special.ndtr(-z) + correction if upper else special.ndtr(z) - correction, 0.0)


def _polynomial(coefficients: tuple[float, ...], x: Values) -> Values:
    total = 0.0
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total
