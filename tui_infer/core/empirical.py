"""What a random sample says about its distribution function F, whatever the form of F."""

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import Binomial, Values


def empirical_cdf(y: ArrayLike, at: ArrayLike) -> Array:
    """The share of the sample that is at or below each point."""
    return np.searchsorted(np.sort(y), at, side="right") / np.size(y)


def band_half_width(n: int, level: float = 0.95) -> float:
    """F is everywhere this close to the empirical function, with probability at least `level`.

    It inverts the inequality of Dvoretzky, Kiefer and Wolfowitz (1956), with Massart's (1990) constant.
    """
    return float(np.sqrt(np.log(2 / (1 - level)) / (2 * n)))


def kolmogorov_distance(probabilities: ArrayLike) -> Values:
    """The widest gap between the empirical function and a continuous F, from the F(yᵢ) along the last axis."""
    u = np.sort(probabilities, axis=-1)
    steps = np.linspace(0, 1, u.shape[-1] + 1)
    return np.maximum(steps[1:] - u, u - steps[:-1]).max(axis=-1)


def quantile_coverage(n: int, lower: int, upper: int, p: float = 0.5) -> float:
    """The chance that the order statistics of these ranks enclose the p quantile: exact if F is continuous.

    Otherwise the closed interval covers at least as often. The count of observations below the quantile is binomial.
    """
    below = Binomial(n, p)
    return float(below.cdf(upper - 1) - below.cdf(lower - 1))
