"""The survivor function, with no model for it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.distributions import cut_off
from tui_infer.core.floats import infinities_allowed

_HALF = 1e-10  # a product of fractions that is this near to ½ is ½


@dataclass(frozen=True)
class Survivor:
    """Kaplan and Meier's (1958) estimate of pr(T > t), at each distinct time."""

    times: Array
    at_risk: Array
    events: Array

    @cached_property
    def surviving(self) -> Array:
        return np.cumprod(1 - self.events / self.at_risk, dtype=float)

    @property
    @infinities_allowed
    def se(self) -> Array:
        """Greenwood's (1926). It says nothing while the estimate is 1, or once it is 0, and is NaN there."""
        variance = np.cumsum(self.events / self.at_risk / (self.at_risk - self.events))
        return np.where(variance > 0, self.surviving * np.sqrt(variance), np.nan)

    @infinities_allowed
    def limits(self, level: float) -> Array:
        """Rows of lower and upper pointwise limits: Wald's for log(−log S), which stay between 0 and 1."""
        reach = math.sqrt(cut_off(level)) * self.se / (self.surviving * -np.log(self.surviving))
        return np.where(np.isnan(reach), np.nan, self.surviving ** np.exp([reach, -reach]))

    def at(self, times: ArrayLike, level: float) -> Array:
        """Rows of the number at risk, the estimate, its error and limits. Past a censored last time they are NaN."""
        figures = np.column_stack([[1, np.nan, np.nan, np.nan], [self.surviving, self.se, *self.limits(level)]])
        figures = figures[:, np.searchsorted(self.times, times, side="right")]
        at_risk = np.append(self.at_risk, 0)[np.searchsorted(self.times, times)]
        return np.vstack([at_risk, np.where((at_risk == 0) & (figures[0] > 0), np.nan, figures)])

    def median(self, level: float) -> tuple[float, float, float]:
        """Where the curve passes ½, which is NaN if it does not, and where its limits do (Brookmeyer and Crowley)."""
        lower, upper = self.limits(level)
        lower[(self.surviving == 0) & np.isfinite(lower).any()] = 0
        first, last = self._half_way(lower), self._half_way(upper)
        return self._half_way(self.surviving), first, math.inf if math.isnan(last) and not math.isnan(first) else last

    def _half_way(self, curve: Array) -> float:
        """The middle of any stretch on which the curve is exactly ½, as for an ordinary median."""
        reached, passed = self.times[curve <= 0.5 + _HALF], self.times[curve < 0.5 - _HALF]
        return float(np.mean([*reached[:1], *passed[:1]])) if reached.size else math.nan


def kaplan_meier(times: Array, censored: Mask, frequency: Array | None = None) -> Survivor:
    """A value that is censored at the time of a failure is still at risk then."""
    distinct, place = np.unique(times, return_inverse=True)
    at_risk = np.cumsum(np.bincount(place, frequency)[::-1], dtype=float)[::-1]
    events = np.bincount(place, ~censored if frequency is None else ~censored * frequency)
    return Survivor(distinct, at_risk, events.astype(float))
