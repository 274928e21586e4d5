"""Climbing where the log likelihood is made of straight pieces in some parameter, as it is in a Laplace location."""

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.likelihood.climb import Summits, climb
from tui_infer.core.likelihood.function import Likelihood

_MOST_ROUNDS, _HALVINGS = 20, 60
_LEVEL = 1e-11  # a score that is rounding error, as a share of the steepest


def ascend(likelihood: Likelihood, start: Array, rows: Integers, free: Integers) -> Summits:
    """As `climb`, but a parameter with corners is found by bisection, in turn with the rest."""
    cornered = [j for j in likelihood.model.corners if j in free]
    if not cornered:
        return climb(likelihood, start, rows, free)
    smooth, theta, before = np.setdiff1d(free, cornered), start.copy(), np.full(len(start), -np.inf)
    for rounds in range(_MOST_ROUNDS):
        afresh = not rounds and len(free) == theta.shape[1]  # an estimate must not depend on where it started
        for j in cornered:
            lost = np.flatnonzero(afresh | ~_at_peak(likelihood, theta, rows, j))
            if lost.size:
                theta[lost, j] = _peak(likelihood, theta[lost], rows[lost], j)
        summits = climb(likelihood, theta, rows, smooth)
        rising = summits.loglik > before + 1e-10
        if not rising.any():
            break
        theta, before = summits.theta.copy(), summits.loglik
    summits.converged &= ~rising
    return summits


def _at_peak(likelihood: Likelihood, theta: Array, rows: Integers, j: int) -> Mask:
    """Whether the likelihood rises on neither side."""
    both, aside = np.concatenate([theta, theta]), 1e-13 * np.ptp(likelihood.y) + 2 * np.abs(np.spacing(theta[:, j]))
    both[:, j] += np.concatenate([-aside, aside])
    before, after = np.split(likelihood.derivatives_at(both, np.tile(rows, 2))[0][:, j], 2)
    level = _LEVEL * likelihood.n / (np.ptp(likelihood.y) or 1)
    return (before >= -level) & (after <= level)


def _peak(likelihood: Likelihood, theta: Array, rows: Integers, j: int) -> Array:
    """Where the score changes sign, or the middle of the stretch where it is zero."""
    both, rows = np.concatenate([theta, theta]), np.tile(rows, 2)
    least, greatest = likelihood.y.min(), likelihood.y.max()
    margin = greatest - least or abs(least) or 1.0
    low, high = np.full(len(both), least - margin), np.full(len(both), greatest + margin)
    both[:, j] = low
    level = np.repeat([_LEVEL, -_LEVEL], len(theta)) * likelihood.derivatives_at(both, rows)[0][:, j]
    for _ in range(_HALVINGS):
        both[:, j] = middle = (low + high) / 2
        rising = likelihood.derivatives_at(both, rows)[0][:, j] > level
        low, high = np.where(rising, middle, low), np.where(rising, high, middle)
    return (high[: len(theta)] + low[len(theta) :]) / 2
