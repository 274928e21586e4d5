"""Climbing where the log likelihood is made of straight pieces in some parameter, as it is in a Laplace location."""

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.likelihood.climb import Summits, climb
from tui_infer.core.likelihood.function import Likelihood

FAR_OFF = 1e130  # beyond every corner
_SIDES = np.array([[-1.0], [1.0]])
_MOST_ROUNDS, _HALVINGS, _GROWTH = 20, 64, 256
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
            theta[:, j] = _peak(likelihood, theta, rows, j, afresh)
        summits = climb(likelihood, theta, rows, smooth)
        rising = summits.loglik > before + 1e-10
        if not rising.any():
            break
        theta, before = summits.theta.copy(), summits.loglik
    summits.converged &= ~rising
    return summits


def _scores(likelihood: Likelihood, theta: Array, rows: Integers, j: int, aside: Array) -> Array:
    """The score in one parameter, moved from `theta` by each row of `aside`."""
    moved = np.tile(theta, (len(aside), 1))
    moved[:, j] = (theta[:, j] + aside).ravel()
    return likelihood.derivatives_at(moved, np.tile(rows, len(aside)))[0][:, j].reshape(len(aside), -1)


def _peak(likelihood: Likelihood, theta: Array, rows: Integers, j: int, afresh: bool) -> Array:
    """Where the score changes sign. If it is zero over a stretch, only a search `afresh` goes on to the middle."""
    level = _LEVEL * _scores(likelihood, theta, rows, j, _SIDES * FAR_OFF)
    reach = _SIDES * (2 * np.abs(np.spacing(theta[:, j])) + 1e-13 * min(np.ptp(likelihood.y) or 1, 1))
    near = _SIDES * _scores(likelihood, theta, rows, j, reach)
    if not afresh and np.all(near <= np.abs(level)):
        return theta[:, j]
    while (short := (near > -np.abs(level)) & (np.abs(reach) < FAR_OFF)).any():
        reach = np.where(short, reach * _GROWTH, reach)
        near = _SIDES * _scores(likelihood, theta, rows, j, reach)
    low, high = reach
    for _ in range(_HALVINGS):  # to both ends of the stretch at once
        middle = (low + high) / 2 * np.ones((2, 1))
        rising = _scores(likelihood, theta, rows, j, middle) > level
        low, high = np.where(rising, middle, low), np.where(rising, high, middle)
    return theta[:, j] + (high[0] + low[1]) / 2
