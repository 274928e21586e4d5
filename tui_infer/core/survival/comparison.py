"""The log-rank test: Mantel and Haenszel's, with a table of groups by outcome at each time of an event."""

import math
from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.numerics import decompose
from tui_infer.core.survival.risk_sets import RiskSets, running_back

_NO_VARIANCE = 1e-10  # an eigenvalue of the scaled covariance: that contrast is of groups never at risk together


class LogRank(NamedTuple):
    statistic: float  # NaN if no groups can be compared
    df: int
    expected: Array  # each group's events, if all have one hazard
    covariance: Array  # of the groups' events


def log_rank(
    times: Array, events: Mask, groups: Integers, counts: Array | None = None, strata: Integers | None = None
) -> LogRank:
    """Groups are numbered from 0. The covariance is the hypergeometric, which is exact with ties (Mantel, 1966)."""
    sets, rows = RiskSets.of(times, events, counts, strata)
    size, deaths = int(groups.max()) + 1, sets.totals(sets.failing)
    leaving = np.bincount(groups[rows] * len(deaths) + sets.block, sets.counts, size * len(deaths))
    at_risk = running_back(leaving.reshape(size, -1).astype(float), sets.joined.astype(float))
    total = at_risk.sum(axis=0)
    shares = at_risk / total
    covariance = -(shares * deaths * (total - deaths) / np.maximum(total - 1, 1)) @ shares.T
    np.fill_diagonal(covariance, 0)
    np.fill_diagonal(covariance, -covariance.sum(axis=1))  # so that it is exactly 0 for a group that is always alone
    expected = shares @ deaths
    values, vectors = decompose(covariance)
    contrasts, varies = (np.bincount(groups[rows], sets.failing, size) - expected) @ vectors, values > _NO_VARIANCE
    statistic = float(np.sum(contrasts[varies] ** 2 / values[varies])) if varies.any() else math.nan
    return LogRank(statistic, int(varies.sum()), expected, covariance)
