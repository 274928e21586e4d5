"""Binomial counts whose index ν and probability θ are both unknown."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.dispersion import Counts
from tui_infer.core.distributions import cut_off, log_binomial, log_poisson
from tui_infer.core.floats import infinities_allowed

_FURTHEST = 2**200  # an index beyond any at which the profile differs from its limit


@dataclass(frozen=True)
class IndexFit:
    """Whole numbers, or infinite. `index` is NaN if every count is zero. The limits use the χ²₁ cut-off."""

    index: float
    theta: float
    lower: float
    upper: float
    loglik: float
    poisson_loglik: float  # the limit of the profile as ν grows


@infinities_allowed
def fit_index(y: ArrayLike, level: float = 0.95, frequency: Array | None = None) -> IndexFit:
    """The MLE over whole numbers. The profile has one mode (DeRiggi, 1983), so each search is a bisection.

    ν has no score and its limits are whole numbers too, so the general search for profile limits does not apply.
    """
    counts = Counts.of(y, frequency)
    if counts.total == 0:
        return IndexFit(math.nan, 0.0, 1, math.inf, 0.0, 0.0)
    largest, mean = int(counts.values[-1]), counts.total / counts.size
    index = _first(lambda nu: _rise(counts, nu) <= 0, largest) if _underdispersion(counts) > 0 else math.inf
    top = float(_gain(counts, index)) if math.isfinite(index) else 0.0
    cut = top - cut_off(level) / 2
    lower = _first(lambda nu: nu >= index or bool(_gain(counts, nu) >= cut), largest)
    upper = _first(lambda nu: bool(_gain(counts, nu + 1) < cut), int(index)) if cut > 0 else math.inf
    limit = _poisson_loglik(counts)
    return IndexFit(index, mean / index, lower, upper, limit + top, limit)


@infinities_allowed
def profile(y: ArrayLike, index: ArrayLike, frequency: Array | None = None) -> Array:
    """The log likelihood at each ν, with θ = ȳ/ν; −∞ below the largest count."""
    counts = Counts.of(y, frequency)
    return _poisson_loglik(counts) + _gain(counts, index)


@infinities_allowed
def log_likelihood(y: ArrayLike, index: ArrayLike, theta: ArrayLike) -> Array:
    """The surface, with ν and θ broadcast together; −∞ where ν is below the largest count."""
    counts, nu, p = Counts.of(y), np.asarray(index, dtype=float)[..., None], np.asarray(theta, dtype=float)[..., None]
    terms = log_binomial(counts.values, np.maximum(nu - counts.values, 0), p, 1 - p)
    return np.where(nu < counts.values, -np.inf, terms) @ counts.frequencies


@infinities_allowed
def posterior(y: ArrayLike, most: int, power: float = 1.0) -> tuple[Array, Array]:
    """The values of ν and their posterior probabilities, for θ uniform and a prior ∝ ν^−power on 1, …, `most`.

    The likelihood, averaged over θ, falls as 1/ν. So with `power` = 0 the answer depends on `most` however large
    that is, while with 1 (Raftery, 1988) it settles down. `most` must be at least the largest count.
    """
    counts = Counts.of(y)
    nu = np.arange(max(counts.values[-1], 1), most + 1)
    trials = counts.size * nu
    share = counts.total / trials
    over_theta = -np.log1p(trials) - log_binomial(float(counts.total), trials - counts.total, share, 1 - share)
    return nu, special.softmax(_gain(counts, nu) + over_theta - power * np.log(nu))


@infinities_allowed
def moment_estimates(samples: ArrayLike) -> tuple[Array, Array]:
    """ν = ȳ²/(ȳ − s²) and θ = 1 − s²/ȳ along the last axis, with divisor n; ∞ and 0 where s² reaches ȳ."""
    y = np.asarray(samples, dtype=float)
    mean, infinite = y.mean(-1), is_infinite(y)
    theta = np.where(infinite, 0.0, 1 - y.var(-1) / mean)
    return mean / theta, theta


def moments(y: ArrayLike, frequency: Array | None = None) -> tuple[float, float, float]:
    """Of one sample: ȳ, s² with divisor n, and the ν that they give."""
    counts = Counts.of(y, frequency)
    mean, shortfall = counts.total / counts.size, _underdispersion(counts)
    variance = (counts.total * counts.size - shortfall) / counts.size**2
    return mean, variance, counts.total**2 / shortfall if shortfall > 0 else math.inf if mean else math.nan


def is_infinite(samples: ArrayLike) -> Mask:
    """Whether each sample, along the last axis, has an infinite MLE: whether its variance (divisor n) reaches ȳ > 0."""
    y = np.asarray(samples, dtype=float)
    size, total, centred = y.shape[-1], y.sum(-1), y - y.min(-1, keepdims=True)
    return (size * (centred**2).sum(-1) - centred.sum(-1) ** 2 >= size * total) & (total > 0)


def _underdispersion(counts: Counts) -> int:
    """n²(ȳ − s²), exactly."""
    pairs = zip(counts.values.tolist(), counts.frequencies.tolist(), strict=True)
    return counts.total * (counts.size + counts.total) - counts.size * sum(int(f) * int(y) ** 2 for y, f in pairs)


def _first(holds: Callable[[int], bool], start: int) -> float:
    """The least whole number from `start` on for which something holds that then goes on holding."""
    low, high = start - 1, start
    while not holds(high):
        low, high = high, 2 * high
        if high > _FURTHEST:
            return math.inf
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return float(high)


def _poisson_loglik(counts: Counts) -> float:
    return float(log_poisson(counts.values, counts.total / counts.size) @ counts.frequencies)


def _gain(counts: Counts, index: ArrayLike) -> Array:
    """The profile less its Poisson limit: the chance of the failures as Poisson counts, over that of ν."""
    nu = np.asarray(index, dtype=float)[..., None]
    terms = log_poisson(nu - counts.values, nu - counts.total / counts.size) - log_poisson(nu, nu)
    return np.where(nu < counts.values, -np.inf, terms) @ counts.frequencies


def _rise(counts: Counts, index: int) -> float:
    """The profile at ν + 1 less that at ν, with the large terms cancelled by hand: far out, it is very flat."""
    mean, following = counts.total / counts.size, index + 1.0
    spread = _log_shortfall((mean - counts.values) / (following - mean)) @ counts.frequencies / counts.size
    spare = index - mean
    pull = spare * _log_shortfall(np.array(mean / (following * spare))) if spare else mean / following
    return float(spread - pull - mean * _log_shortfall(np.array(-1 / following)))


def _log_shortfall(x: Array) -> Array:
    """x − log(1 + x)."""
    series = x * x * np.polyval([(-1) ** k / k for k in range(11, 1, -1)], x)
    return np.where(np.abs(x) < 0.02, series, x - np.log1p(x))
