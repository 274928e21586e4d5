"""The studentised range, which is the law behind Tukey's intervals for all pairs of means."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr

from tui_infer.core.arrays import Array
from tui_infer.core.distributions.base import X
from tui_infer.core.distributions.positive import ChiSquared
from tui_infer.core.floats import TINY, infinities_allowed

_DROP = 36  # in the log of an integrand, beyond which it adds less than rounding
_REACH = 8.5  # a normal density has dropped that far, this many sds out
_WIDEST = 56.0  # a range of normals that is passed with a chance too small for a float
_KNOWN = 1e12  # degrees of freedom at which s is σ, to ten figures of any tail above 1e-10
_LOG_TOLERANCE = 1e-12  # in the log of a quantile: about the error of the tails
_AT_ONCE = 512  # points, so that their grids stay small


@dataclass(frozen=True)
class StudentisedRange:
    """The range of `means` independent N(μ, σ²) values, over an independent estimate s of σ on `df` degrees of freedom.

    Each tail is a double integral, over the largest value and over log s. Both integrands are smooth and die away
    quickly, so the trapezoid rule converges geometrically (Trefethen and Weideman 2014): to ten figures, far out too.
    """

    means: int
    df: float = math.inf

    def cdf(self, x: X) -> X:
        return self._tail(x, upper=False)

    def sf(self, x: X) -> X:
        """pr(Q > x), which keeps its digits where 1 − cdf would not."""
        return self._tail(x, upper=True)

    def quantile(self, p: float) -> float:
        return self._point(p, upper=False)

    def upper_quantile(self, p: float) -> float:
        """The x with pr(Q > x) = p. Tukey's 95% limits are `upper_quantile(0.05) / √2` errors from a difference."""
        return self._point(p, upper=True)

    def _point(self, p: float, upper: bool) -> float:
        from tui_infer.core.numerics import find_root_from  # which the quick calculators need not wait for

        if p > 0.5:
            return self._point(1 - p, not upper)
        if not (p > 0 and self.df > 0):
            return (math.inf if upper else 0.0) if p == 0 else math.nan

        def excess(log_x: float) -> float:
            return math.log(max(self._tail(np.exp(log_x), upper), TINY) / p)

        outwards = (excess(1.0) > 0) == upper
        return math.exp(find_root_from(excess, 1.0, 0.5 if outwards else -0.5, tolerance=_LOG_TOLERANCE))

    @infinities_allowed
    def _tail(self, x: float | Array, upper: bool) -> Any:
        x = np.asarray(x, dtype=float)
        tails = np.where(np.isnan(x) | (not self.df > 0), math.nan, (x > 0) != upper)
        inside = np.flatnonzero((x > 0) & (x < math.inf) & (self.df > 0))
        inside = inside[np.argsort(x.flat[inside])]  # neighbours share most of their grids
        for start in range(0, len(inside), _AT_ONCE):
            some = inside[start : start + _AT_ONCE]
            tail = self._range_tail if self.df > _KNOWN else self._mixed_tail
            tails.flat[some] = np.minimum(tail(x.flat[some], upper), 1)
        return tails if tails.ndim else float(tails)

    def _mixed_tail(self, x: Array, upper: bool) -> Array:
        """The range's tail at xs, averaged over s. Every x has its nodes on one lattice of log(xs)."""
        df, log_x = self.df, np.log(x)
        step = min(0.4 / math.sqrt(df + self.means), 0.1)
        above = math.sqrt(_DROP / df)
        below = above + _DROP / df
        if upper:  # a wide ratio comes of a small s, and a narrow one of a large s
            first = -np.log(np.hypot(1 / x, 1 / math.sqrt(2 * df))) - below
            last = np.minimum(log_x + above, math.log(_WIDEST))
        else:
            first, last = log_x - below, log_x + above + math.log1p(self.means / df) / 2
        nodes = np.floor(first / step)[:, None] + np.arange(max((last - first).max() / step, 0) + 2)
        lattice, places = np.unique(nodes, return_inverse=True)
        tails = self._range_tail(np.exp(lattice * step), upper)[places.reshape(nodes.shape)]
        squares = df * np.exp(2 * (nodes * step - log_x[:, None]))
        return np.nansum(2 * squares * ChiSquared(df).density(squares) * tails, axis=1) * step

    def _range_tail(self, w: Array, upper: bool) -> Array:
        """Given that the largest is z, the range is below w if all the others are above z − w."""
        step, others = min(0.6 / math.sqrt(self.means), 0.2), self.means - 1
        w = np.minimum(w, _WIDEST)[:, None]
        centre = w / 2 if upper else np.minimum(w / 2, 2)
        z = centre + np.arange(-_REACH, _REACH, step)
        top, bottom = ndtr(z), ndtr(z - w)
        if upper:
            chance = -(top**others) * np.expm1(others * np.log1p(-np.minimum(bottom / top, 1)))
        else:
            chance = (top - bottom) ** others
        return (np.exp(-z * z / 2) * chance).sum(axis=1) * (self.means * step / math.sqrt(2 * math.pi))
