"""Many profile limits at once, with no refits: each is the point of the likelihood's contour where ψ is most extreme.

Venzon and Moolgavkar (1988) go to that point on the contour of a local quadratic, again and again. Here the quadratic
is not worked out afresh. It starts as the one at the estimate, whose factorisation every limit shares, and is corrected
by the BFGS formula (Nocedal and Wright, 2006, §6.1). So a step costs one score, and no information.

The same steps, aimed at ψ = 0 in place of the contour, give many tests at once.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.model import BEYOND_ROUNDING, Fit, Interest
from tui_infer.core.numerics import Unconstrained

_MOST_STEPS = 30  # a point that needs more is left to the search by refitting
_SETTLED = 1e-5  # the last step, as a share of the contour's radius. The error in the limit is about its square
_ON_CONTOUR = 100  # times that: a step may also be short because the quadratic never reaches the contour
_OVERSHOT = 10  # cut-offs: so far down, the score says little about the curvature at the contour


class _Local(NamedTuple):
    """The quadratic about each point that is still `going`, in the coordinates u."""

    going: Integers
    theta: Array
    statistic: Array  # 2(l̂ − l)
    to_peak: Array
    rise: Array  # twice that of l, on the way to the peak
    outward: Array  # the step that raises ψ by 1 with the least fall from the peak
    fall: Array  # twice that fall
    along: Array  # the change in ψ on the way to the peak
    unit: Array  # in which ψ is measured here, so that its square cannot overflow


# From the quadratics to the next steps, and to whether each point may be the last.
_Rule = Callable[[_Local], tuple[Array, Mask]]


def extreme_points(fit: Fit, interests: Sequence[Interest], sides: Array, cut: float) -> Array:
    """A row of θ for each interest and side (−1 or 1), where 2(l̂ − l) = `cut`. It is NaN if the steps do not settle."""
    tolerance = _SETTLED * math.sqrt(cut) + 4 * fit.rounding

    def to_contour(at: _Local) -> tuple[Array, Mask]:
        room = cut - at.statistic
        reach = sides[at.going] * np.sqrt(np.maximum(room + at.rise, 0) / at.fall)
        return at.to_peak + reach[:, None] * at.outward, np.abs(room) <= _ON_CONTOUR * tolerance * math.sqrt(cut)

    return _walk(fit, interests, to_contour, np.full(len(sides), cut), tolerance)


def held_points(fit: Fit, interests: Sequence[Interest], expected: Array) -> Array:
    """A row of θ for each interest, at the best fit with that ψ held at 0. It is NaN if the steps did not settle.

    `expected` is about what 2(l̂ − l) will be there.
    """

    def to_zero(at: _Local) -> tuple[Array, Mask]:
        values = np.array([interests[k].value(theta) for k, theta in zip(at.going.tolist(), at.theta, strict=True)])
        return at.to_peak - (values / at.unit + at.along)[:, None] * at.outward, np.ones(len(values), dtype=bool)

    return _walk(fit, interests, to_zero, expected, _SETTLED + 4 * fit.rounding)


def _walk(fit: Fit, interests: Sequence[Interest], rule: _Rule, depths: Array, tolerance: float) -> Array:
    """From the estimate by the rule's steps, until they are within the tolerance. `depths` are typical of 2(l̂ − l).

    The steps are taken in coordinates u that are unconstrained, and uncorrelated with unit variance at the estimate.
    With no covariance there they are all NaN, and end at once.
    The result is (k, p). The arrays below have a row for each point that is still `going`.
    """
    count = len(interests)
    root, found = fit.covariance_root, np.full((count, len(fit.theta)), np.nan)
    scale = Unconstrained(fit.theta, fit.objective.low[0], fit.objective.high[0], np.ones(len(root)))
    root = root / scale.slope[:, None]

    def point(u: Array) -> Array:
        return scale.parameter(u @ root.T)

    going, u = np.arange(count), np.zeros(found.shape)
    theta, covariance = np.tile(fit.theta, (count, 1)), _Covariance(*found.shape)
    loglik, score = (np.repeat(each, count, axis=0) for each in fit.evaluate(fit.theta[None]))
    score, shrink = (score * scale.slope) @ root, np.ones(count)
    for _ in range(_MOST_STEPS):
        aim = np.array([interests[k].gradient(at) for k, at in zip(going.tolist(), theta, strict=True)])
        aim = (aim * scale.slope_at(theta)) @ root
        unit = np.abs(aim).max(axis=1)
        aim, to_peak = aim / unit[:, None], covariance.times(score)
        outward = covariance.times(aim)
        fall = 1 / np.vecdot(aim, outward)
        slopes = np.vecdot(score, to_peak), outward * fall[:, None], fall, np.vecdot(aim, to_peak)
        step, may_end = rule(_Local(going, theta, 2 * (fit.loglik - loglik), to_peak, *slopes, unit))
        length = np.sqrt(np.vecdot(step, step))
        settled = (length <= tolerance) & may_end
        found[going[settled]] = point((u + step)[settled])
        kept = np.flatnonzero(length > tolerance)
        if not kept.size:
            break
        going = going[kept]
        u, theta, loglik, score, shrink = (each[kept] for each in (u, theta, loglik, score, shrink))
        step = step[kept] * shrink[:, None]
        trial = point(u + step)
        height, slope = fit.evaluate(trial)
        slope = (slope * scale.slope_at(trial)) @ root
        # A step that lands far too low, or where the data are impossible, is tried again at half the length.
        taken = 2 * (fit.loglik - height) < _OVERSHOT * depths[going] + BEYOND_ROUNDING * fit.rounding
        taken &= np.isfinite(slope).all(axis=1)
        covariance.update(kept, step * taken[:, None], np.where(taken[:, None], score - slope, 0))
        u[taken], theta[taken], loglik[taken], score[taken] = (each[taken] for each in (u + step, trial, height, slope))
        shrink = np.where(taken, 1, shrink / 2)
    return found


class _Covariance:
    """For each limit, the inverse curvature I + Σ cvvᵀ that its steps have shown."""

    def __init__(self, count: int, size: int) -> None:
        self._vectors, self._weights = np.zeros((count, 0, size)), np.zeros((count, 0))

    def times(self, x: Array) -> Array:
        along = self._weights * np.vecdot(self._vectors, x[:, None])
        return x + (along[:, None] @ self._vectors)[:, 0]

    def update(self, kept: Integers, step: Array, fall: Array) -> None:
        """Keep those limits, and make each agree with the `fall` in the score over its last step."""
        self._vectors, self._weights = self._vectors[kept], self._weights[kept]
        expected, seen = self.times(fall), np.vecdot(step, fall)
        both = seen + np.vecdot(expected, fall)
        vectors = np.stack([step - expected * (seen / both)[:, None], expected], axis=1)
        weights = np.column_stack([both / seen**2, -1 / both])
        concave = (seen > 0)[:, None]  # otherwise there is no update
        self._vectors = np.concatenate([self._vectors, np.where(concave[..., None], vectors, 0)], axis=1)
        self._weights = np.column_stack([self._weights, np.where(concave, weights, 0)])
