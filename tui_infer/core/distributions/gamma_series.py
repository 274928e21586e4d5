"""Parts of derivatives that would cancel to nothing at large shapes, where it is decided if an estimate is infinite."""

import numpy as np
from scipy.special import digamma, zeta

from tui_infer.core.arrays import Array
from tui_infer.core.distributions.special import Values

_LARGE = 30  # from here the asymptotic series are exact to rounding error, and the direct forms cancel
_BERNOULLI = {2: 1 / 6, 4: -1 / 30, 6: 1 / 42, 8: -1 / 30, 10: 5 / 66}  # the numbers in those series
_SMALL = 2e-3  # within this, the same holds of the series for log(1 + z) − z


def trigamma(x: Values) -> Array:
    return np.asarray(zeta(2, x))


def log_less_linear(ratio: Array, excess: Array) -> Array:
    """log(ratio) − excess, where excess is ratio − 1 worked out with digits of its own."""
    z = excess
    series = z * z * (-1 / 2 + z * (1 / 3 + z * (-1 / 4 + z * (1 / 5 - z / 6))))
    return np.where(np.abs(z) < _SMALL, series, np.log(ratio) - z)


def digamma_less_log(x: Array) -> Array:
    return _digamma_rest(x) - 1 / (2 * x)


def trigamma_less_reciprocal(x: Array) -> Array:
    return _trigamma_rest(x) + 1 / (2 * x * x)


def digamma_rise(x: Array, h: Values) -> Array:
    """The rise in `digamma_less_log` from x to x + h."""
    return h / (2 * x * (x + h)) + (_digamma_rest(x + h) - _digamma_rest(x))


def trigamma_rise(x: Array, h: Values) -> Array:
    """The derivative of `digamma_rise` in x."""
    return -h * (2 * x + h) / (2 * (x * (x + h)) ** 2) + (_trigamma_rest(x + h) - _trigamma_rest(x))


def _digamma_rest(x: Array) -> Array:
    rest = digamma(x) - np.log(x) + 1 / (2 * x)
    if not np.any(x > _LARGE):
        return rest
    return np.where(x > _LARGE, -sum(b / k * x**-k for k, b in _BERNOULLI.items()), rest)


def _trigamma_rest(x: Array) -> Array:
    rest = trigamma(x) - 1 / x - 1 / (2 * x * x)
    if not np.any(x > _LARGE):
        return rest
    return np.where(x > _LARGE, sum(b * x ** (-k - 1) for k, b in _BERNOULLI.items()), rest)
