"""The highest of the maxima that a model's starting values lead to."""

from functools import partial

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.likelihood.corners import ascend
from tui_infer.core.likelihood.function import Likelihood
from tui_infer.core.numerics import TIE, Maxima, diagonal, infinities_allowed, multistart, one_sample

_REAL_FALL = 0.1  # in the log likelihood: more than rounding error can explain, even far out
_NEARLY_ZERO, _NEARLY_INFINITE = 1e-140, 1e30  # stand for the bounds, with squares that a float can hold


@infinities_allowed
def best_maximum(
    likelihood: Likelihood, held: Array, samples: Integers, more_starts: Array | None = None, every: bool = False
) -> tuple[Maxima, Maxima]:
    """The best maximum for each row of `held`, (k, p), over its columns of NaN; and all the maxima reached.

    `more_starts`, (k, m, p), are more starts. Only the promising starts are ascended, unless `every` is set.
    """
    free = np.flatnonzero(np.isnan(held).all(axis=0))
    if not free.size:
        best = Maxima.at(held, likelihood.value_at(held, samples), converged=True)
        return best, best
    starts = _starts(likelihood, held, samples, free)
    best = _on_bounds(likelihood, starts[:, 0], samples, free)
    rest = np.flatnonzero(~best.converged)
    if not rest.size:
        return best, best
    if more_starts is not None:
        starts = np.concatenate([starts, np.where(np.isnan(held)[:, None], more_starts, held[:, None])], axis=1)
    uphill = partial(ascend, likelihood, free=free)
    best[rest], reached = multistart(likelihood.value_at, uphill, starts[rest], samples[rest], every)
    if every and not likelihood.stable:
        for maxima in (best, reached):
            _mark_plateaus(likelihood, maxima)
            _reject_false_divergence(likelihood, maxima)
        # An ascent along a level ridge can pass for divergence, although it gains nothing on the others.
        if best.edge.any() and (tied := reached.interior & (reached.value > best.value - TIE)).any():
            best = reached[np.flatnonzero(tied)[:1]]
    return best, reached


def _mark_plateaus(likelihood: Likelihood, maxima: Maxima) -> None:
    """Find the maxima of one sample that fall on one side only. An ascent of log Φ(θ) stops as if it had arrived."""
    found = np.flatnonzero(maxima.interior)
    theta = maxima.theta[found]
    errors = diagonal(likelihood.derivatives_at(theta, one_sample(theta))[1]) ** -0.5
    floor = maxima.value[found] - TIE
    for j, step in enumerate(np.eye(theta.shape[1])):
        beside = (theta + side * step * errors[:, [j]] for side in (-1, 1))
        below, above = (likelihood.value_at(each, one_sample(theta)) > floor for each in beside)
        maxima.edge[found, j] = 1.0 * above - below


def _reject_false_divergence(likelihood: Likelihood, maxima: Maxima) -> None:
    """Fail the ascents of one sample that took a level stretch of the real line for the way to infinity."""
    endless = np.isinf(likelihood.low[0]) & np.isinf(likelihood.high[0])
    found = np.flatnonzero((np.abs(maxima.edge).sum(axis=1) == 1) & maxima.edge[:, endless].any(axis=1))
    theta = maxima.theta[found]
    ahead = theta + maxima.edge[found] * (np.abs(theta) + np.ptp(likelihood.y))
    fall = maxima.value[found] - likelihood.value_at(ahead, one_sample(ahead))
    maxima.converged[found[np.isfinite(fall) & (fall > _REAL_FALL)]] = False


def _starts(likelihood: Likelihood, held: Array, samples: Integers, free: Integers) -> Array:
    """The model's candidates: an array by row, candidate and parameter."""
    known = [None if j in free else held[:, j : j + 1] for j in range(held.shape[1])]
    y = likelihood.samples if len(likelihood.samples) == 1 else likelihood.samples[samples]
    offered = likelihood.model.start(y, known, likelihood.frequency)
    columns = [start if value is None else value for start, value in zip(offered, known, strict=True)]
    return np.stack(np.broadcast_arrays(held[:, :1], *columns)[1:], axis=-1)


def _on_bounds(likelihood: Likelihood, start: Array, samples: Integers, free: Integers) -> Maxima:
    """The rows whose start is on a bound, marked as converged: the model has settled those exactly."""
    low, high = likelihood.low[samples], likelihood.high[samples]
    edge = np.zeros(start.shape)
    edge[:, free] = (1.0 * (start >= high) - (start <= low))[:, free]
    exact = np.count_nonzero(edge, axis=1) > 0
    maxima = Maxima.at(start, np.zeros(len(start)))
    if exact.any():
        maxima.converged, maxima.edge = exact, np.where(np.isnan(start) & exact[:, None], np.nan, edge)
        inward = np.where(start == 0, _NEARLY_ZERO, np.abs(np.spacing(start)))
        inside = np.where(np.isinf(start), np.sign(start) * _NEARLY_INFINITE, start - edge * inward)
        maxima.theta[exact] = np.nan_to_num(inside[exact], nan=1.0)
        on_bound = likelihood.value_at(np.where(np.isfinite(start), start, maxima.theta)[exact], samples[exact])
        if not likelihood.model.discrete:  # a density with no value on the bound has become a spike
            possible = ~((start < low) | (start > high))[exact].any(axis=1)
            on_bound[possible & (np.isinf(on_bound) | np.isinf(start[exact]).any(axis=1))] = np.inf
            first, last = np.transpose(likelihood.model.domains)
            held_at_an_end = np.delete((start <= first) | (start >= last), free, axis=1).any(axis=1)
            on_bound[held_at_an_end[exact]] = -np.inf  # but with a shape held at 0, say, there is no density at all
        maxima.value[exact] = on_bound
    return maxima
