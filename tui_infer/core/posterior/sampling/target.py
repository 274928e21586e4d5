"""Prior × likelihood as a density for coordinates t that have no bounds. Points are the rows of an array."""

import math

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.likelihood import Likelihood
from tui_infer.core.numerics import infinities_allowed, one_sample
from tui_infer.core.posterior.axis import Axis
from tui_infer.core.posterior.priors import Factor, Prior
from tui_infer.core.posterior.refusals import ImpossibleError

_STEP = 1e-4  # of a prior's scale, for its differences: the fourth root of the rounding error
_BESIDE = np.array([[-1.0], [0], [1]])


class Target:
    """An `Objective`. The likelihood's derivatives are exact, and each prior's are central differences.

    Derivatives only steer: a proposal is judged by `value_at`.
    """

    stable = True

    @infinities_allowed
    def __init__(self, likelihood: Likelihood, prior: Prior) -> None:
        if prior.joint:
            raise ValueError("Sampling needs a prior for each parameter.")
        self.likelihood, self.prior, self.names, self.n = likelihood, prior, likelihood.model.names, likelihood.n
        ends = zip(prior.factors, likelihood.low[0], likelihood.high[0], strict=True)
        self.coordinates = [_Coordinate(factor, low, high) for factor, low, high in ends]
        self.low, self.high = np.full((1, len(self.names)), -np.inf), np.full((1, len(self.names)), np.inf)
        self._curved = [(j, each) for j, each in enumerate(self.coordinates) if each.factor.law or not each.linear]

    @infinities_allowed
    def theta(self, t: Array) -> Array:
        return np.stack([each.value(t[..., j]) for j, each in enumerate(self.coordinates)], axis=-1)

    @infinities_allowed
    def place(self, theta: Array) -> Array:
        """t, which is not finite for a value out of range."""
        return np.stack([each.place(theta[..., j]) for j, each in enumerate(self.coordinates)], axis=-1)

    @infinities_allowed
    def value_at(self, t: Array, samples: Integers | None = None) -> Array:
        total = self.likelihood.value_at(self.theta(t), one_sample(t))
        for j, each in self._curved:
            total += each.log_prior(t[:, j])
        return np.where(total < np.inf, total, -np.inf)

    @infinities_allowed
    def gradient_at(self, t: Array) -> Array:
        theta = self.theta(t)
        gradient = self.likelihood.score_at(theta, one_sample(t))
        for j, each in self._curved:
            gradient[:, j] = gradient[:, j] * each.slope(theta[:, j]) + each.prior_derivatives(t[:, j])[0]
        return gradient

    @infinities_allowed
    def derivatives_at(self, t: Array, samples: Integers | None = None) -> tuple[Array, Array]:
        theta = self.theta(t)
        gradient, curvature = self.likelihood.derivatives_at(theta, one_sample(t))
        for j, each in self._curved:
            slope, (first, second) = each.slope(theta[:, j]), each.prior_derivatives(t[:, j])
            curvature[:, j] *= slope[:, None]
            curvature[:, :, j] *= slope[:, None]
            gradient[:, j] *= slope
            curvature[:, j, j] -= gradient[:, j] * each.bend(t[:, j]) + second
            gradient[:, j] += first
        return gradient, curvature


class _Coordinate(Axis):
    """One parameter's t, within the bounds that both its prior and the data allow."""

    def __init__(self, factor: Factor, low: float, high: float) -> None:
        low, high = max(float(low), factor.support[0]), min(float(high), factor.support[1])
        if not low < high:
            raise ImpossibleError
        super().__init__(low, high, factor.landmarks, reach=1)
        self.factor = factor
        self._middle, width = float(np.median(self.marks)), float(np.diff(self.marks).min(initial=np.inf))
        self._scale = width if self.linear and math.isfinite(width) else min(width, 1)

    def log_prior(self, t: Array) -> Array:
        theta = self.value(t)
        logs = self.factor.log_density(theta)
        return logs if self.linear else logs + self.log_slope(theta)

    def prior_derivatives(self, t: Array) -> tuple[Array, Array]:
        step = _STEP * (self._scale + self.linear * np.abs(t - self._middle))
        below, at, above = self.log_prior(t + step * _BESIDE)
        return (above - below) / (2 * step), (above - 2 * at + below) / step**2

    def slope(self, theta: Array) -> Array:
        """dθ/dt."""
        return np.ones(len(theta)) if self.linear else 1 / (1 / (theta - self.low) + 1 / (self.high - theta))

    def bend(self, t: Array) -> Array | float:
        """The slope of log dθ/dt."""
        below, above = math.isfinite(self.low), math.isfinite(self.high)
        return -np.tanh(t / 2) if below and above else float(below - above)
