"""Whether the hazard ratios of Cox's model stay the same over time (Grambsch and Therneau, 1994)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.concave import ConcaveFit
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.survival.cox import Cox
from tui_infer.core.survival.curves import Survivor

_NO_INFORMATION = 1e-9  # of the most that there could be about a drift: what is left is rounding error


@dataclass(frozen=True)
class Drift:
    """The score for γ at 0, when the coefficients are β + γg(t), and its variance once β has been estimated.

    Both are in coordinates in which the information for β is the identity. `loadings` takes those to the coefficients.
    """

    score: Array
    variance: Array
    loadings: Array

    def test(self, columns: Sequence[int]) -> tuple[float, int]:
        """The χ² statistic for a drift in these coefficients alone, and its degrees of freedom."""
        moves = np.linalg.inv(self.loadings / np.abs(self.loadings).max(axis=1)[:, None])[:, list(columns)]
        axes = np.linalg.qr(moves)[0]
        values, vectors = np.linalg.eigh(axes.T @ self.variance @ axes)
        if not (known := values > _NO_INFORMATION).any():
            return math.nan, 0
        return float(np.sum((self.score @ axes @ vectors)[known] ** 2 / values[known])), int(known.sum())


@infinities_allowed
def drift(fit: ConcaveFit[Cox], everyone: Survivor) -> Drift:
    """For finite estimates. g is the share of `everyone` who have failed before t, so only the times' order counts."""
    sets, root = fit.part.sets, fit.covariance_root
    g = 1 - np.append(1, everyone.surviving)[np.searchsorted(everyone.times, sets.times[sets.starts])]
    g = (g - np.average(g, weights=sets.totals(sets.failing))) / (np.ptp(g) or math.inf)
    _, score, crossed = fit.part.slopes(fit.theta, True, g)
    crossed, squared = (root.T @ each @ root for each in (crossed, fit.part.slopes(fit.theta, True, g**2).information))
    return Drift(score @ root, squared - crossed @ crossed, fit.part.basis.to_coefficients @ root)


@infinities_allowed
def effects_by_period(fit: ConcaveFit[Cox], periods: int) -> tuple[Array, Array, Array]:
    """Periods with about as many events each: their median times, and rows of rough coefficients and their errors.

    Those are the means of Schoenfeld's scaled residuals, with the estimate added.
    """
    sets, root = fit.part.sets, fit.covariance_root
    times, deaths = sets.times[sets.starts], sets.totals(sets.failing)
    edges = np.quantile(times, np.arange(1, periods) / periods, weights=deaths, method="inverted_cdf")
    period = np.searchsorted(edges, times)
    members = [period == each for each in np.unique(period)]
    middles = [np.quantile(times[each], 0.5, weights=deaths[each], method="inverted_cdf") for each in members]
    scores = np.array([fit.part.slopes(fit.theta, emphasis=1.0 * each).score for each in members])
    shares = (np.array(members) @ deaths / deaths.sum())[:, None]
    shifts = scores @ root @ (fit.part.basis.to_coefficients @ root).T
    return np.array(middles), fit.estimate + shifts / shares, fit.se / np.sqrt(shares)
