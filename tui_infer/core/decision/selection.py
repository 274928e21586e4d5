"""Choosing among normal linear models: the criteria, and what the choice does to an interval."""

import math

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import Normal
from tui_infer.core.numerics import orthogonalise

_NODES, _WEIGHTS = leggauss(100)  # ample while the correlation keeps the integrand smooth, up to about 0.99


def leave_one_out(residuals: Array, leverages: Array) -> Array:
    """The mean squared error in predicting each response from the others, for a weighted least-squares fit."""
    return np.mean((residuals / (1 - leverages)) ** 2, axis=-1)


def criteria(matrix: Array, responses: Array) -> dict[str, Array]:
    """Each criterion of the least-squares fit, for responses along the last axis. The variance counts as a parameter.

    They are those of Akaike (1973), Hurvich and Tsai (1989), Schwarz (1978) and Allen (1974).
    """
    basis = orthogonalise(matrix).q
    n, d = len(basis), basis.shape[1] + 1
    residuals = responses - responses @ basis @ basis.T
    misfit = n * (np.log(2 * math.pi * np.mean(residuals**2, axis=-1)) + 1)
    return {
        "AIC": misfit + 2 * d,
        "AICc": misfit + 2 * d * n / (n - d - 1),
        "BIC": misfit + d * math.log(n),
        "CV": leave_one_out(residuals, np.sum(basis**2, axis=1)),
    }


def coverage_after_selection(effect: ArrayLike, correlation: float, penalty: float, level: float = 0.95) -> Array:
    """The coverage of the usual interval for one coefficient, when another is kept only if its Z² exceeds `penalty`.

    Z is N(`effect`, 1), the two estimates have this correlation, and the variance is known. The interval is the full
    model's except where Z is small, so we integrate the change in coverage over those Z (Kabaila and Leeb, 2006).
    """
    normal, cut, spread = Normal(), math.sqrt(penalty), math.sqrt(1 - correlation**2)
    half, mean = normal.quantile((1 + level) / 2), np.asarray(effect, dtype=float)[..., None]
    error = cut * _NODES - mean
    narrow = normal.cdf(half + correlation * mean / spread) - normal.cdf(-half + correlation * mean / spread)
    full = normal.cdf((half - correlation * error) / spread) - normal.cdf((-half - correlation * error) / spread)
    return level + cut * ((narrow - full) * normal.density(error)) @ _WEIGHTS
