"""The search for a least squares estimate from a start that may be far from it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.descent import Descent, descend, project
from tui_infer.core.least_squares.surface import Point, Surface, tangent

_BRISK = 12  # steps; a descent that takes more began far away, and may have fallen into the wrong valley
_SAME_DEPTH = 1e-9  # sums of squares that differ by a smaller share than this are one minimum


def search(surface: Surface, start: Point) -> Descent:
    """Plain descent if that goes straight to a minimum; otherwise the deepest end of several descents."""
    everything = list(range(len(start.parameters)))
    best = descend(surface, start, everything, most_steps=100)
    if best.steps <= _BRISK and is_estimate(best):
        return best
    linear = surface.linear_parameters(start)
    best = _deeper(surface, best, descend(surface, start, everything, linear))
    if not is_estimate(best):
        rescaled = min(_rescaled_starts(surface, start, linear), key=lambda point: point.rss)
        best = _deeper(surface, best, descend(surface, rescaled, everything, linear))
    return _as_labelled(surface, best, start.parameters, linear) if is_estimate(best) else best


def _rescaled_starts(surface: Surface, start: Point, linear: list[int]) -> Iterator[Point]:
    """The start in other units: a rate of 1 says nothing about a curve whose times run to thousands."""
    curved = np.ones(len(start.parameters), dtype=bool)
    curved[linear] = False
    for power in range(-12, 13):
        for factor in (10.0**power, -(10.0**power)):
            yield project(surface, surface.at(np.where(curved, factor, 1) * start.parameters), linear)


def _deeper(surface: Surface, first: Descent, second: Descent) -> Descent:
    """Ties go to an estimate, and then to the first, whose parameters keep the roles that the start gave them."""
    if first.point.rss == math.inf:
        return second
    if _as_deep(surface, first.point, second.point):
        return second if is_estimate(second) and not is_estimate(first) else first
    return second if second.point.rss < first.point.rss else first


def _as_deep(surface: Surface, first: Point, second: Point) -> bool:
    rounding = 4 * surface.rounding(first)
    return abs(second.rss - first.rss) <= _SAME_DEPTH * first.rss + rounding * (math.sqrt(first.rss) + rounding)


def _as_labelled(surface: Surface, best: Descent, start: Array, linear: list[int]) -> Descent:
    """Of estimates that give the same curve, the one with the signs and order of the start.

    A width that is only ever squared may have changed sign on the way, and two exponentials may have changed places.
    """
    curved = [index for index in range(len(start)) if index not in linear]
    for first, second in [*zip(curved, curved, strict=True), *combinations(curved, 2)]:
        other = best.point.parameters.copy()
        if first == second and other[first] * start[first] < 0:
            other[first] *= -1
        elif (other[first] - other[second]) * (start[first] - start[second]) < 0:
            other[[first, second]] = other[[second, first]]
        else:
            continue
        twin = project(surface, surface.at(other), linear)
        if _as_deep(surface, best.point, twin):
            best = replace(best, point=twin)
    return best


def is_estimate(descent: Descent) -> bool:
    """Whether the descent converged, and to a point where no parameter can stand in for others."""
    count = len(descent.point.parameters)
    return descent.converged and len(tangent(descent.point, list(range(count))).kept) == count
