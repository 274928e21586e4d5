"""Climbing where the log likelihood is made of straight pieces in some parameter, as it is in a Laplace location."""

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.likelihood.climb import Summits, climb
from tui_infer.core.likelihood.function import Likelihood

_MOST_ROUNDS, _HALVINGS = 20, 60


def ascend(likelihood: Likelihood, start: Array, rows: Integers, free: Integers) -> Summits:
    """As `climb`, but a parameter with corners is found by bisection, in turn with the rest."""
    cornered = [j for j in likelihood.model.corners if j in free]
    if not cornered:
        return climb(likelihood, start, rows, free)
    smooth, theta, before = np.setdiff1d(free, cornered), start.copy(), np.full(len(start), -np.inf)
    for _ in range(_MOST_ROUNDS):
        for j in cornered:
            theta[:, j] = _peak(likelihood, theta, rows, j)
        summits = climb(likelihood, theta, rows, smooth)
        rising = summits.loglik > before + 1e-10
        if not rising.any():
            break
        theta, before = summits.theta.copy(), summits.loglik
    summits.converged &= ~rising
    return summits


def _peak(likelihood: Likelihood, theta: Array, rows: Integers, j: int) -> Array:
    """Where the score changes sign, or the middle of the stretch where it is zero."""
    both, rows = np.concatenate([theta, theta]), np.tile(rows, 2)
    least, greatest = likelihood.y.min(), likelihood.y.max()
    margin = greatest - least or abs(least) or 1.0
    low, high = np.full(len(both), least - margin), np.full(len(both), greatest + margin)
    both[:, j] = low
    level = np.repeat([1e-11, -1e-11], len(theta)) * likelihood.derivatives_at(both, rows)[0][:, j]
    for _ in range(_HALVINGS):
        both[:, j] = middle = (low + high) / 2
        rising = likelihood.derivatives_at(both, rows)[0][:, j] > level
        low, high = np.where(rising, middle, low), np.where(rising, high, middle)
    return (high[: len(theta)] + low[len(theta) :]) / 2
