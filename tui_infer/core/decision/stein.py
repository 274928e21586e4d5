"""Shrinking normal means: Stein's (1981) unbiased estimate of risk, and three rules that it judges."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import ChiSquared, Poisson

_NEGLIGIBLE = 1e-14  # the Poisson tail that a sum leaves out


@dataclass(frozen=True)
class Shrunk:
    """Estimates of the means of `y`, with their divergence Σ∂δᵢ/∂yᵢ. A leading axis runs over a rule's settings."""

    y: Array
    estimates: Array
    divergence: Array

    def risk_estimate(self, variance: float = 1.0) -> Array:
        """Unbiased for the total squared error, if the observations are independent and normal with this variance."""
        return np.sum((self.y - self.estimates) ** 2, axis=-1) + variance * (2 * self.divergence - len(self.y))


def james_stein(y: Array, positive: bool = False) -> Shrunk:
    """Towards 0, for three or more observations of variance 1. The `positive` part never passes 0."""
    share = (len(y) - 2) / (y @ y)
    if positive and share > 1:
        return Shrunk(y, np.zeros_like(y), np.asarray(0.0))
    return Shrunk(y, (1 - share) * y, np.asarray(len(y) - (len(y) - 2) * share))


def soft_threshold(y: Array, threshold: ArrayLike) -> Shrunk:
    """Each observation moved towards 0 by the threshold, or to 0 if that is nearer."""
    excess = np.maximum(np.abs(y) - np.asarray(threshold, dtype=float)[..., None], 0)
    return Shrunk(y, np.sign(y) * excess, np.sum(excess > 0, axis=-1, dtype=float))


def tuned_threshold(y: Array) -> float:
    """The threshold of least estimated risk (Donoho and Johnstone 1995), for variance 1.

    The estimate rises between one |yᵢ| and the next, so only those values and 0 need be tried.
    """
    candidates = np.append(0, np.abs(y))
    return float(candidates[soft_threshold(y, candidates).risk_estimate().argmin()])


def ridge(z: Array, y: Array, penalty: ArrayLike) -> Shrunk:
    """The fitted values of ridge regression with a free intercept, by the singular values of the centred z."""
    components, lengths, _ = np.linalg.svd(z - z.mean(axis=0), full_matrices=False)
    kept = lengths**2 / (lengths**2 + np.asarray(penalty, dtype=float)[..., None])
    return Shrunk(y, y.mean() + (kept * (y @ components)) @ components.T, 1 + kept.sum(axis=-1))


def james_stein_risk(k: int, distance: ArrayLike, positive: bool = False, among: int | None = None) -> Array:
    """The risk of `james_stein` at each ‖θ‖: in total, or `among` so many coordinates, outside which θ is 0.

    This is the mean of their terms in the risk estimate. Given a Poisson count J of mean ‖θ‖²/2, S = ‖Y‖² is χ² on
    k + 2J degrees of freedom, and those coordinates' share of S is a beta variable independent of it.
    """
    mean = np.asarray(distance, dtype=float)[..., None] ** 2 / 2
    j = np.arange(math.ceil(Poisson(mean.max() + 1).upper_quantile(_NEGLIGIBLE)) + 1.0)
    count, a, df = among or k, k - 2, k + 2 * j
    share, cut = (count + 2 * j) / df, float(a * positive)
    at_zero = share * df * ChiSquared(df + 2).cdf(cut) - 2 * count * ChiSquared(df).cdf(cut)
    shrunk = (a * (a + 4) * share - 2 * a * count) * ChiSquared(df - 2).sf(cut) / (df - 2)
    return count + Poisson(mean).density(j) @ (at_zero + shrunk)
