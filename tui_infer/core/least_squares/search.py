"""The search for the least sum of squares: downhill from the start, and then to the other minima that a scan shows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.copies import nearest_copy
from tui_infer.core.least_squares.corners import minimise
from tui_infer.core.least_squares.descent import Descent, project
from tui_infer.core.least_squares.scan import other_starts
from tui_infer.core.least_squares.surface import SURELY_REAL, Point, Surface, tangent
from tui_infer.core.numerics import Maxima, distinct_peaks, orthogonalise, row_lengths

REFIT_STEPS = 60  # for a descent that starts near its minimum
_FEW_STEPS = 12  # a descent that takes more began far away, and may have reached the wrong minimum
_MOST_SCANS = 6  # each about a lower minimum than the last
AT_AN_END = 0.01  # of the width of a peak: a frequency so near to zero or to the highest
_MOST_SCANNED = 8  # curved parameters, since each scan costs as much as many descents
_NO_CHANGE = 1e-7  # of the response's spread; a descent towards infinity stalls a little below this
_INVOLVED = 1e-10  # the least share that a parameter has in a relation among the derivatives
_POWERS = [sign * 10.0**power for power in range(-12, 13) for sign in (1, -1)]  # for a start in the wrong units
_MULTIPLES = (0.03, 0.1, 0.3, 3, 10, 30, -1)  # for one of the wrong size or sign
_MOST_RESCALED = 4  # parameters that are given other sizes one at a time
_EXACT = 1e6  # times the rounding error: a floor for σ, so that exact fits all tie
_TRIAL_ROWS = 5000  # on which a smooth curve's other starts are tried first, if there are more
_STILL_A_RIVAL = 1.05  # times the sum of squares: far more than a fit to only those rows gives away
_COMPARED = 1000  # rows, which are enough to tell two curves apart


def search(surface: Surface, start: Point, reference: Array) -> tuple[Descent, list[Descent], list[Descent]]:
    """The lowest end of a descent, which may be no estimate; the other minima, lowest first; and the other ends.

    Among ties it is the one nearest to `reference`.
    """
    everything = list(range(len(reference)))
    best = _local_minimum(surface, start)
    if best.point.rss == math.inf:
        return best, [], []
    linear, ends = surface.linear_parameters(best.point if best.converged else start), [best]
    if not admissible(surface, best, reference):
        best, ends = Descent(project(surface, start, linear), converged=False, steps=0), []
    for _ in range(_MOST_SCANS):
        before = best
        if not surface.is_exact(best.point):
            found = other_minima(surface, best.point, everything, linear)
            ends += [end for end in found if admissible(surface, end, reference)]
        for end in ends:
            best = _lower(surface, best, end)
        if surface.ties(before.point, best.point):
            break
    if not best.converged:  # large residuals make Gauss–Newton slower than a refit allows for
        ends.append(best := minimise(surface, best.point, everything, linear))
    if not is_estimate(surface, best):
        return best, [], []
    minima = [end for end in ends if end is best or is_estimate(surface, end)]
    non_minima = [end for end in ends if not any(end is minimum for minimum in minima)]
    best, *others = (
        replace(end, point=nearest_copy(surface, end.point, reference, linear))
        for end in _distinct(surface, minima, best.point, reference)
    )
    return best, others, non_minima


def admissible(surface: Surface, end: Descent, reference: Array) -> bool:
    """Not so if a wave has gone beyond the frequencies that the data can show, unless it started there.

    At the very highest, evenly spaced rows make a sine vanish, and its rounding error can pass for a fit.
    """
    curve, parameters = surface.curve, end.point.parameters
    if not curve.too_fast(parameters, margin=-AT_AN_END) or curve.too_fast(reference, margin=0):
        return True
    return not curve.too_fast(parameters) and is_estimate(surface, end)


def other_minima(surface: Surface, point: Point, free: list[int], linear: list[int]) -> list[Descent]:
    """The ends of descents over the parameters `free`, from wherever a scan about this point shows another minimum."""
    curved, ends = [j for j in free if j not in linear], []
    scanned = [j for j in curved if j not in surface.curve.phases][:_MOST_SCANNED]
    for moved, parameters in other_starts(surface, point, scanned, free):
        if len(surface.response) > _TRIAL_ROWS and not (surface.curve.kinks or surface.curve.waves):
            part = surface.sample(_TRIAL_ROWS)
            parameters = minimise(part, part.at(parameters), free, linear, REFIT_STEPS).point.parameters
            if not surface.at(parameters).rss < _STILL_A_RIVAL * point.rss:
                continue
        start = surface.at(parameters)
        if len(curved) > 1:  # the rest catch up first, or the descent could leave this minimum
            start = minimise(surface, start, [j for j in free if j != moved], linear, _FEW_STEPS).point
        ends.append(minimise(surface, start, free, linear, REFIT_STEPS))
    return ends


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


def is_estimate(surface: Surface, descent: Descent) -> bool:
    """Whether the descent converged, and to a point that identifies every parameter."""
    return descent.converged and not unidentified(surface, descent.point)


def unidentified(surface: Surface, point: Point) -> list[int]:
    """Parameters that can be doubled with no change in the curve, once the others make up for it.

    That is so on a ridge, and on the way to an optimum at infinity. It is also so of a parameter that is nearly zero,
    but doubling that leaves the derivatives as they were.
    """
    everything = list(range(len(point.parameters)))
    plane = tangent(point, everything)
    if plane.kept != everything:
        basis, first = orthogonalise(point.slopes.T), min(set(everything).difference(plane.kept))
        return sorted([*basis.collinear_with(point.slopes[[first]].T, _INVOLVED), first])

    def bends(index: int) -> bool:
        doubled = surface.at(point.parameters * np.where(np.equal(everything, index), 2, 1))
        return not (np.linalg.norm(doubled.slopes - point.slopes, axis=1) <= point.lengths / 10).all()

    changes = np.abs(point.parameters) / row_lengths(plane.to_parameters)
    rounding = SURELY_REAL * surface.rounding(point)
    unseen = _NO_CHANGE * math.sqrt(surface.total_squares) + rounding + math.sqrt(rounding * math.sqrt(point.rss))
    slight = np.flatnonzero(changes <= unseen).tolist()
    return slight if any(map(bends, slight)) else []


def _local_minimum(surface: Surface, start: Point) -> Descent:
    """Plain descent if that goes straight to a minimum; otherwise the lowest end of several descents."""
    everything = list(range(len(start.parameters)))
    best = minimise(surface, start, everything, most_steps=100)
    if best.steps <= _FEW_STEPS and is_estimate(surface, best):
        return best
    linear = surface.linear_parameters(start)
    best = _lower(surface, best, minimise(surface, start, everything, linear))
    if not is_estimate(surface, best):
        for rescaled in rescaled_starts(surface, start, linear):
            linear = surface.linear_parameters(rescaled)  # where the curve underflowed, more of them seemed so
            best = _lower(surface, best, minimise(surface, rescaled, everything, linear))
    return best


def _lower(surface: Surface, first: Descent, second: Descent) -> Descent:
    """Ties go to an estimate, and then to the first."""
    if first.point.rss == math.inf or first is second:
        return second
    if surface.ties(first.point, second.point):
        return second if is_estimate(surface, second) and not is_estimate(surface, first) else first
    # Vast parameters that cancel leave rounding error, which can pass for a closer fit.
    return min(first, second, key=lambda end: end.point.rss + surface.resolution(end.point))


def _distinct(surface: Surface, minima: list[Descent], best: Point, reference: Array) -> list[Descent]:
    """Each curve once, lowest first."""
    if len(minima) == 1:
        return minima
    variance = best.rss / surface.cases + (_EXACT * surface.rounding(best)) ** 2
    theta, squares = (np.array([getattr(end.point, name) for end in minima]) for name in ("parameters", "rss"))
    ends = Maxima.at(theta, (best.rss - squares) / variance / 2, converged=True)
    peaks = distinct_peaks(
        ends, lambda points: surface.sample(_COMPARED).curves(points) / math.sqrt(variance), reference
    )
    return [minima[int((theta == peak).all(axis=1).argmax())] for peak in peaks.theta]
