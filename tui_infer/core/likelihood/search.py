"""The highest of the maxima that a model's starting values lead to."""

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.likelihood.climb import Summits, climb
from tui_infer.core.likelihood.corners import ascend
from tui_infer.core.likelihood.function import Likelihood
from tui_infer.core.likelihood.matrices import diagonal

_RIVAL = 2.0  # a start this far below a maximum is unlikely to lead to a higher one
_TIE, _UNFINISHED = 1e-9, 1e-6  # the second is the lead that a climb needs to count if it did not converge
_OFF_PARABOLA, _REAL_FALL = 0.15, 0.1
_NEARLY_ZERO, _NEARLY_INFINITE = 1e-140, 1e30


@np.errstate(all="ignore")
def search(
    likelihood: Likelihood, held: Array, rows: Integers, free: Integers, hints: Array | None = None, every: bool = False
) -> tuple[Summits, Summits]:
    """The best summit for each row of `held`, whose `free` columns are to be found, and all the summits reached.

    `hints` are more starts, with a middle axis over them. Only the promising starts are climbed, unless `every` is set.
    """
    if not free.size:
        best = climb(likelihood, held, rows, free)
        return best, best
    starts = _starts(likelihood, held, rows, free)
    best = _on_bounds(likelihood, starts[:, 0], rows, free)
    rest = np.flatnonzero(~best.converged)
    if not rest.size:
        return best, best
    if hints is not None:
        starts = np.concatenate([starts, np.where(np.isnan(held)[:, None], hints, held[:, None])], axis=1)
    best[rest], reached = _explore(likelihood, starts[rest], rows[rest], free, every)
    if every and not likelihood.model.stable:
        for summits in (best, reached):
            _mark_plateaus(likelihood, summits)
            _doubt_escapes(likelihood, summits)
        # A climb along a level ridge can pass for an escape, although it gains nothing on the others.
        if best.edge.any() and (tied := reached.interior & (reached.loglik > best.loglik - _TIE)).any():
            best = reached[np.flatnonzero(tied)[:1]]
    return best, reached


def _mark_plateaus(likelihood: Likelihood, summits: Summits) -> None:
    """Find the summits of one sample that fall on one side only. A climb up log Φ(θ) stops as if it had arrived."""
    found = np.flatnonzero(summits.interior)
    theta, rows = summits.theta[found], np.zeros(len(found), np.int64)
    errors = diagonal(likelihood.derivatives_at(theta, rows)[1]) ** -0.5
    floor = summits.loglik[found] - _TIE
    for j, step in enumerate(np.eye(theta.shape[1])):
        below, above = (likelihood.log_at(theta + side * step * errors[:, [j]], rows) > floor for side in (-1, 1))
        summits.edge[found, j] = 1.0 * above - below


def _doubt_escapes(likelihood: Likelihood, summits: Summits) -> None:
    """Fail the climbs of one sample that took a level stretch of the real line for the way to infinity."""
    endless = np.isinf(likelihood.low[0]) & np.isinf(likelihood.high[0])
    found = np.flatnonzero((np.abs(summits.edge).sum(axis=1) == 1) & summits.edge[:, endless].any(axis=1))
    theta = summits.theta[found]
    ahead = theta + summits.edge[found] * (np.abs(theta) + np.ptp(likelihood.y))
    fall = summits.loglik[found] - likelihood.log_at(ahead, np.zeros(len(found), np.int64))
    summits.converged[found[np.isfinite(fall) & (fall > _REAL_FALL)]] = False


def _starts(likelihood: Likelihood, held: Array, rows: Integers, free: Integers) -> Array:
    """The model's candidates: an array by row, candidate and parameter."""
    known = [None if j in free else held[:, j : j + 1] for j in range(held.shape[1])]
    samples = likelihood.samples if len(likelihood.samples) == 1 else likelihood.samples[rows]
    offered = likelihood.model.start(samples, known)
    columns = [start if value is None else value for start, value in zip(offered, known, strict=True)]
    return np.stack(np.broadcast_arrays(held[:, :1], *columns)[1:], axis=-1)


def _on_bounds(likelihood: Likelihood, start: Array, rows: Integers, free: Integers) -> Summits:
    """The rows whose start is on a bound, marked as converged: the model has settled those exactly."""
    low, high = likelihood.low[rows], likelihood.high[rows]
    edge = np.zeros(start.shape)
    edge[:, free] = (1.0 * (start >= high) - (start <= low))[:, free]
    exact = np.count_nonzero(edge, axis=1) > 0
    summits = Summits.at(start, np.zeros(len(start)))
    if exact.any():
        summits.converged, summits.edge = exact, np.where(np.isnan(start) & exact[:, None], np.nan, edge)
        inward = np.where(start == 0, _NEARLY_ZERO, np.abs(np.spacing(start)))
        inside = np.where(np.isinf(start), np.sign(start) * _NEARLY_INFINITE, start - edge * inward)
        summits.theta[exact] = np.nan_to_num(inside[exact], nan=1.0)
        on_bound = likelihood.log_at(np.where(np.isfinite(start), start, summits.theta)[exact], rows[exact])
        if not likelihood.model.discrete:  # a density with no value on the bound has become a spike
            possible = ~((start < low) | (start > high))[exact].any(axis=1)
            on_bound[possible & (np.isinf(on_bound) | np.isinf(start[exact]).any(axis=1))] = np.inf
        summits.loglik[exact] = on_bound
    return summits


def _explore(
    likelihood: Likelihood, starts: Array, rows: Integers, free: Integers, every: bool
) -> tuple[Summits, Summits]:
    count, candidates, size = starts.shape
    if candidates == 1:
        best = ascend(likelihood, starts[:, 0], rows, free)
        return best, best
    heights = likelihood.log_at(starts.reshape(-1, size), np.repeat(rows, candidates)).reshape(count, candidates)
    each, first = np.arange(count), heights.argmax(axis=1)
    reached = ascend(likelihood, starts[each, first], rows, free)
    heights[each, first] = -np.inf
    floor = np.where(reached.converged & ~reached.unbounded & (not every), reached.loglik - _RIVAL, -np.inf)
    owner, which = np.nonzero(heights > floor[:, None])
    if not every and owner.size:
        rival, height = starts[owner, which], heights[owner, which]
        apart = np.isinf(floor[owner]) | ~_on_slope(likelihood, rival, height, reached[owner], rows[owner])
        owner, which = owner[apart], which[apart]
    if not owner.size:
        return reached, reached
    reached += ascend(likelihood, starts[owner, which], rows[owner], free)
    return reached[_highest(reached, np.concatenate([each, owner]))], reached


def _on_slope(likelihood: Likelihood, start: Array, height: Array, summits: Summits, rows: Integers) -> Mask:
    """Whether the way from each start to a summit rises much as a parabola would, with no room for another peak."""
    like = np.ones(len(start), bool)
    for share in (0.2, 0.55):
        between = likelihood.log_at(start + share * (summits.theta - start), rows)
        like &= np.abs((between - height) / (summits.loglik - height) - share * (2 - share)) < _OFF_PARABOLA
    return like


def _highest(summits: Summits, owner: Integers) -> Integers:
    """The index of each owner's best. A spike of infinite height, as in a normal mixture, yields to any true mode."""
    has_mode: Mask = np.bincount(owner, summits.interior) > 0
    merit = np.where(summits.unbounded & has_mode[owner], -np.inf, summits.loglik + _UNFINISHED * summits.converged)
    order = np.lexsort((-np.round(merit / _TIE), owner))
    return order[np.searchsorted(owner[order], np.arange(len(has_mode)))]
