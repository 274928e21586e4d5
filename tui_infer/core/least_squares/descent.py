"""Downhill on the residual sum of squares: Gauss–Newton steps, held in a trust region when they overshoot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.surface import Point, Surface, Tangent, moved, tangent

_PRECISION = 1e-8  # of the estimates, in standard errors: far below any digit that is shown
MOST_STEPS = 400  # a narrow curved valley can take a few hundred
_CANCELLED = 1e-8  # a fall in the sum of squares to this share has cancelled half its digits
_MOST_REFUSALS = 40  # in a row; each quarters the trust region
_UNSEEN = 16  # times the rounding error of the sum of squares: a change that it cannot be trusted to show
_SHORTER = 0.9  # of the squared step before, or the steps are only rounding error
_NEAR_RADIUS = 1.1  # Moré's: a step need only be about as long as the radius
_MOST_DAMPINGS = 30  # two or three are usual


@dataclass(frozen=True)
class Descent:
    """Where a descent ended, whether that is a stationary point, and how many steps it took."""

    point: Point
    converged: bool
    steps: int
    at_corner: bool = False


def descend(
    surface: Surface, point: Point, free: list[int], linear: Sequence[int] = (), most_steps: int = MOST_STEPS
) -> Descent:
    """Levenberg–Marquardt over the parameters `free`, scaled as by Moré (1978).

    Those that are also `linear` are solved for afresh at every point (Golub and Pereyra's variable projection), which
    straightens the valleys that plain steps creep along.
    """
    solved = [index for index in linear if index in free]
    order = solved + [index for index in free if index not in solved]
    point = project(surface, point, solved)
    if point.rss == math.inf or not free:
        return Descent(point, converged=point.rss < math.inf, steps=0)
    scales, radius, plane = point.lengths, math.inf, tangent(point, order)
    for steps in range(most_steps):
        gain, rounding = float(plane.coordinates @ plane.coordinates), surface.rounding(point)
        if math.sqrt(gain) <= _PRECISION * math.sqrt(point.rss / surface.cases) + rounding:
            return Descent(point, converged=True, steps=steps)
        if gain <= _UNSEEN * rounding * math.sqrt(point.rss):  # too small a fall to see in the sum of squares
            closer = _unchecked_step(surface, point, plane, order)
            if closer is None:
                return Descent(point, converged=True, steps=steps)
            point, plane = closer
            continue
        scales = np.maximum(scales, point.lengths)
        lower, radius = _trust_region_step(surface, point, plane, solved, scales, radius)
        if lower is None:
            break
        point, plane = lower, tangent(lower, order)
    return Descent(point, converged=False, steps=steps)


def project(surface: Surface, point: Point, linear: list[int]) -> Point:
    """The point with its `linear` parameters at their best for the others."""
    for _ in range(2):  # from far away, cancellation spoils the first solution
        if not linear or point.rss == math.inf:
            break
        plane = tangent(point, linear)
        before, point = point.rss, surface.at(moved(point, plane, plane.coordinates))
        if point.rss > _CANCELLED * before:
            break
    return surface.allowing_for_cancellation(point, linear)


def _unchecked_step(surface: Surface, point: Point, plane: Tangent, order: list[int]) -> tuple[Point, Tangent] | None:
    """A full step, if it leaves a shorter one to take."""
    trial = surface.at(moved(point, plane, plane.coordinates))
    if not trial.rss <= point.rss + _UNSEEN * surface.rounding(point) * math.sqrt(point.rss):
        return None
    there = tangent(trial, order)
    shorter = there.coordinates @ there.coordinates < _SHORTER * (plane.coordinates @ plane.coordinates)
    return (trial, there) if shorter else None


def _trust_region_step(
    surface: Surface, point: Point, plane: Tangent, solved: list[int], scales: Array, radius: float
) -> tuple[Point | None, float]:
    """A lower point, if one can be found, and the radius of the trust region for the next step."""
    weights = scales.copy()
    weights[solved] = 0
    metric = weights[plane.kept, None] * plane.to_parameters
    if not np.isfinite(metric).all():
        return None, radius
    for _ in range(_MOST_REFUSALS):
        step = _damped_step(metric, plane.coordinates, radius)
        length = math.hypot(*(metric @ step))
        trial = project(surface, surface.at(moved(point, plane, step)), solved)
        fall, promised = point.rss - trial.rss, float(step @ (2 * plane.coordinates - step))
        if fall < promised / 4:
            radius = length / 4 if fall <= 0 else length / 2
        elif fall > 3 * promised / 4:
            radius = max(radius, 2 * length)
        if fall > 0:
            return trial, radius
    return None, radius


def _damped_step(metric: Array, full: Array, radius: float) -> Array:
    """The step nearest to `full` whose image under `metric` is about `radius` long at most.

    It is Levenberg and Marquardt's, with the damping found as by Moré (1978, §5). `metric` is (k, k) and `full` (k,).
    """
    if math.hypot(*(metric @ full)) <= radius:
        return full
    _, stretch, axes = np.linalg.svd(metric)
    along, damping = axes @ full, 0.0
    largest = stretch[0]
    stretch, radius = stretch / largest, radius / largest
    for _ in range(_MOST_DAMPINGS):  # Hebden's iteration: Newton's method on the reciprocal of the length
        shrink = 1 / (1 + damping * stretch**2)
        image = stretch * shrink * along
        length = math.hypot(*image)
        if length <= _NEAR_RADIUS * radius:
            break
        damping += (length / radius - 1) / ((image / length * stretch) ** 2 @ shrink)
    return (shrink * along) @ axes
