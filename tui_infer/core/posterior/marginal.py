"""The posterior distribution of one parameter."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.polynomial.chebyshev import chebval
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.core.floats import TINY
from tui_infer.core.numerics import find_root, infinities_allowed
from tui_infer.core.posterior.credible import EqualTailed
from tui_infer.core.posterior.quadrature import TO_INTEGRAL, WEIGHTS, Integrals, nodes

_CLEAR = 0.7  # a valley, as a share of the lower of the heights either side
_LEAST_SHARE = 0.01  # of the mass, for a mode to be worth a mention
_PRECISION = 1e-12  # of a quantile within its panel: below the quadrature's error


class Marginal(EqualTailed):
    """A `mean` or `sd` that diverges is infinite. With both tails too heavy for a mean, the two are NaN."""

    def __init__(self, log_density: Callable[[Array], Array], integral: Integrals) -> None:
        self._log_density, self._integral, self.axis = log_density, integral, integral.axis
        self.log_total = float(integral.log_total[0])
        order = np.argsort(integral.ends[:, 0])
        self._ends, self._mass = integral.ends[order], np.exp(integral.logs[order] - self.log_total)
        self._beyond = [float(np.exp(tail.log_mass[0] - self.log_total)) for tail in integral.tails]
        self._below = self._beyond[0] + np.concatenate([[0], np.cumsum(self._mass @ WEIGHTS)])
        self.extrapolated = sum(self._beyond)  # the share of the mass that lies past the last points looked at

    @infinities_allowed
    def density(self, theta: ArrayLike) -> Array:
        at = np.asarray(theta, dtype=float)
        inside = (at > self.axis.low) & (at < self.axis.high)
        density = np.zeros(at.shape)
        if inside.any():
            density[inside] = np.exp(self._log_density(at[inside]) - self.log_total)
        return density[()]

    @infinities_allowed
    def quantile(self, p: float) -> float:
        if not self._below[0] < p < self._below[-1]:
            side = int(p > self._below[0])
            share = min((1 - p if side else p) / max(self._beyond[side], TINY), 1)
            tail = self._integral.tails[side]
            t = tail.end if tail.vanishes[0] else self.axis.at_depth(side, tail.depth_leaving(share))
            return float(self.axis.value(t)[0])
        k = int(np.searchsorted(self._below, p)) - 1
        series, wanted = (self._mass[k] @ TO_INTEGRAL).tolist(), p - self._below[k]

        def excess(x: float) -> float:
            return x if abs(x) == 1 else float(chebval(x, series)) - wanted

        left, right = self._ends[k]
        u = left + (right - left) * (find_root(excess, -1, 1, _PRECISION) + 1) / 2
        return float(self._integral.value(u, 0)[0])

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    @cached_property
    def peaks(self) -> list[float]:
        """Roughly where the mass gathers, in order: the modes in the axis's t that stand clear of their valleys."""
        u = nodes(self._ends)
        stretch = np.cosh(u) * np.diff(self._ends)
        heights, shares = (self._mass / stretch).ravel(), np.cumsum(self._mass * WEIGHTS)
        behind, ahead = np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1]
        valleys = np.flatnonzero(heights < _CLEAR * np.minimum(behind, ahead))
        modes = [mode for mode in np.split(np.arange(len(heights)), valleys) if np.ptp(shares[mode]) > _LEAST_SHARE]
        tops = np.array([mode[heights[mode].argmax()] for mode in modes], dtype=np.int64)
        return [float(each) for each in self._integral.value(u.ravel()[tops], 0)]

    @cached_property
    @infinities_allowed
    def mean(self) -> float:
        _, theta, shares = self._integral.atoms
        centre = float(theta[shares.argmax()])
        return centre + float(shares @ (theta - centre)) + self._outer_moment(1, centre, 1.0)

    @cached_property
    @infinities_allowed
    def sd(self) -> float:
        if not math.isfinite(self.mean):
            return abs(self.mean)
        _, theta, shares = self._integral.atoms
        terms = np.sqrt(shares) * (theta - self.mean)
        unit = float(np.abs(terms).max()) or 1.0
        return unit * math.sqrt(np.sum((terms / unit) ** 2) + self._outer_moment(2, self.mean, unit))

    def _outer_moment(self, order: int, centre: float, unit: float) -> float:
        """What the unbounded tails add to a moment, over their atoms."""
        total = 0.0
        for tail, bound in zip(self._integral.tails, (self.axis.low, self.axis.high), strict=True):
            if math.isfinite(bound) or tail.vanishes[0]:
                continue
            log_distance = np.log(np.abs(self.axis.value(tail.end) - centre) / unit)
            size = np.exp(tail.log_mass - self.log_total + order * log_distance) * order / (tail.rate - order)
            total += math.copysign(1, bound) ** order * (float(size[0]) if tail.has_moment(order) else math.inf)
        return total
