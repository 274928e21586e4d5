"""The search for a least squares estimate from a start that may be far from it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.basis import orthogonalise
from tui_infer.core.least_squares.descent import Descent, descend, project
from tui_infer.core.least_squares.surface import Point, Surface, tangent

_BRISK = 12  # steps; a descent that takes more began far away, and may have fallen into the wrong valley
_SAME_DEPTH = 1e-9  # sums of squares that differ by a smaller share than this are one minimum
_NO_CHANGE = 1e-7  # of the response's spread; a descent towards infinity stalls a little below this
_POWERS = [sign * 10.0**power for power in range(-12, 13) for sign in (1, -1)]
_INVOLVED = 1e-10  # the least share that a parameter has in a relation among the derivatives
_MULTIPLES = (0.03, 0.1, 0.3, 3, 10, 30, -1)
_MOST_RESCALED = 4  # parameters that are given other sizes one at a time


def search(surface: Surface, start: Point) -> Descent:
    """Plain descent if that goes straight to a minimum; otherwise the deepest end of several descents."""
    everything = list(range(len(start.parameters)))
    best = descend(surface, start, everything, most_steps=100)
    if best.steps <= _BRISK and is_estimate(surface, best):
        return best
    linear = surface.linear_parameters(start)
    best = _deeper(surface, best, descend(surface, start, everything, linear))
    if not is_estimate(surface, best):
        for rescaled in rescaled_starts(surface, start, linear):
            linear = surface.linear_parameters(rescaled)  # where the curve underflowed, more of them seemed so
            best = _deeper(surface, best, descend(surface, rescaled, everything, linear))
    return _as_labelled(surface, best, start.parameters, linear) if is_estimate(surface, best) else best


def rescaled_starts(surface: Surface, start: Point, linear: list[int]) -> Iterator[Point]:
    """The start in other units, and then with each curved parameter at another size.

    A rate of 1 says nothing about a curve whose times run to thousands.
    """

    def best_of(point: Point, among: list[int], factors: Sequence[float]) -> Point:
        chosen = np.isin(np.arange(len(point.parameters)), among)
        trials = (surface.at(np.where(chosen, factor, 1) * point.parameters) for factor in factors)
        return min((project(surface, trial, linear) for trial in trials), key=lambda trial: trial.rss)

    curved = [index for index in range(len(start.parameters)) if index not in linear]
    yield (in_units := best_of(start, curved, _POWERS))
    for index in curved[:_MOST_RESCALED]:
        yield best_of(in_units, [index], _MULTIPLES)


def _deeper(surface: Surface, first: Descent, second: Descent) -> Descent:
    """Ties go to an estimate, and then to the first, whose parameters keep the roles that the start gave them."""
    if first.point.rss == math.inf:
        return second
    if _as_deep(surface, first.point, second.point):
        return second if is_estimate(surface, second) and not is_estimate(surface, first) else first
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


def is_estimate(surface: Surface, descent: Descent) -> bool:
    """Whether the descent converged, and to a point that settles every parameter."""
    return descent.converged and not unsettled(surface, descent.point)


def unsettled(surface: Surface, point: Point) -> list[int]:
    """Parameters that can be doubled with no change in the curve, once the others make up for it.

    That is so on a ridge, and on the way to an optimum at infinity. It is also so of a parameter that is nearly zero,
    but doubling that leaves the derivatives as they were.
    """
    everything = list(range(len(point.parameters)))
    plane = tangent(point, everything)
    if plane.kept != everything:
        basis, first = orthogonalise(point.slopes.T), min(set(everything).difference(plane.kept))
        return sorted([*basis.partners(point.slopes[[first]].T, _INVOLVED), first])

    def bends(index: int) -> bool:
        doubled = surface.at(point.parameters * np.where(np.equal(everything, index), 2, 1))
        return not (np.linalg.norm(doubled.slopes - point.slopes, axis=1) <= point.lengths / 10).all()

    changes = np.abs(point.parameters) / np.hypot.reduce(plane.to_parameters, axis=1, initial=0)
    rounding = 100 * surface.rounding(point)
    unseen = _NO_CHANGE * surface.spread + rounding + math.sqrt(rounding * math.sqrt(point.rss))
    slight = np.flatnonzero(changes <= unseen).tolist()
    return slight if any(map(bends, slight)) else []
