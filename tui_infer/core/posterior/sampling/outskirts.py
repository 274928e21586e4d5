"""What lies far beyond any draw, and decides whether the posterior is proper and has means and variances.

Each parameter is led out from the peak, both ways, with the others refitted at each step. Its marginal density there is
Laplace's approximation (Tierney and Kadane, 1986), which need only be right to a factor for its rate of fall to show.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.numerics import infinities_allowed, inverse_root, newton, restrict, row_lengths
from tui_infer.core.posterior.refusals import ImproperError, towards
from tui_infer.core.posterior.sampling import causes
from tui_infer.core.posterior.sampling.peaks import Peak
from tui_infer.core.posterior.sampling.target import Target

_REACH = 14  # powers of e beyond the peak's own scale: about a million
_MOST_STEPS = 60
_FEWEST_STEPS = 5  # for a trend to be that of a tail
_STEADY = 0.05  # rates of fall that differ by less are the same
_LEVEL = 1e-4  # a rate below that of the vaguest proper prior in use, gamma(0.001, 0.001)
_HALVINGS = 40  # towards an edge: a density that goes to 0 there has then fallen far
_FALLEN = 8.0  # by this much in its log, which leaves too little beyond the edge to matter
_FURTHEST = 10  # draws at each end of each parameter
_HOPELESS = 200.0  # a rate of fall beyond any power that matters, from which a density is taken not to recover


@dataclass(frozen=True)
class Outskirt:
    """One side of a marginal density. Each point `theta` stands for a step in depth, and has its mass.

    Depth is as for an `Axis`, so a density that falls as a power of θ does so at a steady `rate`.
    """

    bound: float
    theta: Array
    log_masses: Array
    rate: float  # where it was last seen, or infinite if it was steepening or was soon lost to sight
    steady: bool = False
    open: bool = False  # whether it had yet to fall, with no prior to make it

    def may_lack(self, order: int) -> bool:
        """Whether it falls too slowly for a moment, as far as it was followed."""
        return math.isinf(self.bound) and self.rate < order + _STEADY

    @infinities_allowed
    def beyond(self, last: float, centre: float, order: int, log_total: float) -> float:
        """Roughly what the values past `last` add to a moment. The first point's step is partly short of it."""
        far = np.flatnonzero((self.theta - last) * np.sign(self.bound - last) > 0)[1:]
        if far.size and self.open:
            return math.inf
        return float(np.exp(self.log_masses[far] - log_total) @ np.abs(self.theta[far] - centre) ** order)


def explore(target: Target, peak: Peak) -> Generator[None, None, list[tuple[Outskirt, Outskirt]]]:
    """Below and above each parameter. A density that levels off is refused."""
    size = len(peak.t)
    held, signs = np.repeat(np.arange(size), 2), np.tile([-1.0, 1.0], size)
    sds = row_lengths(peak.root)
    distances = [_distances(target, j, peak.t[j], sds[j]) for j in held.tolist()]
    slopes = (peak.root @ peak.root.T / sds[:, None] ** 2)[held]  # of the others on the one that is held
    paths = [[peak.t] for _ in held]
    heights: list[list[float]] = [[] for _ in held]
    going = list(range(len(held))) if peak.smooth else []
    while going:
        yield
        places = [peak.t[held[r]] + signs[r] * distances[r][len(heights[r])] for r in going]
        guesses = np.array([_guesses(paths[r], held[r], x, slopes[r]) for r, x in zip(going, places, strict=True)])
        for r, t, height in zip(list(going), *_refit(target, guesses, held[going]), strict=True):
            if math.isfinite(height):
                paths[r].append(t)
                heights[r].append(height + (size - 1) * math.log(2 * math.pi) / 2)
            plunging = len(heights[r]) > 1 and heights[r][-2] - heights[r][-1] > max(_HOPELESS, 2 * target.n)
            if not math.isfinite(height) or plunging or len(heights[r]) == len(distances[r]):
                going.remove(r)
    sides = [
        _outskirt(target, j, sign, np.array(path)[:, j], np.array(logs))
        for j, sign, path, logs in zip(held.tolist(), signs, paths, heights, strict=True)
    ]
    return list(zip(sides[::2], sides[1::2], strict=True))


def refuse_a_cliff(target: Target, points: Array) -> Generator[None]:
    """Overflow can cut a posterior off, and the chains then mix well within it. So look past the furthest draws."""
    points = points.reshape(-1, len(target.names))
    order = points.argsort(axis=0)
    inside = points[np.concatenate([order[:_FURTHEST], order[-_FURTHEST:]], axis=None)]
    outside = inside + (inside - np.median(points, axis=0)) / 2
    ended = np.flatnonzero(np.isinf(target.value_at(outside)))
    if not ended.size:
        return
    inside, outside = inside[ended], outside[ended]
    floor = target.value_at(inside) - _FALLEN
    for _ in range(_HALVINGS):
        yield
        middle = (inside + outside) / 2
        possible = np.isfinite(target.value_at(middle))[:, None]
        inside, outside = np.where(possible, middle, inside), np.where(possible, outside, middle)
    if (high := target.value_at(inside) > floor).any():
        edge = inside[high][0]
        j = int(np.argmax(np.abs(edge) / points.std(axis=0)))  # the one that has grown largest
        raise causes.cliff(target.names[j], float(target.theta(edge)[j]))


def _distances(target: Target, j: int, centre: float, sd: float) -> Array:
    """In t. Each step multiplies θ's distance, or its nearness to a bound, by e at most, to past the prior."""
    each = target.coordinates[j]
    prior = float(np.abs(each.marks - centre).max()) if each.factor.law else 0.0
    growing = sd * np.exp(np.arange(1, _MOST_STEPS))
    if each.linear:
        return growing[growing <= max(sd * math.exp(_REACH), prior * math.exp(_REACH / 2))]
    growing = growing[growing < 1]
    return np.concatenate([growing, np.arange(1, min(max(_REACH, prior + _REACH / 2), _MOST_STEPS))])


@infinities_allowed
def _guesses(path: list[Array], j: int, place: float, slope: Array) -> Array:
    """Each of the others may stay, go on in proportion, or go on by equal steps as a log does."""
    last = path[-1]
    if len(path) == 1:
        guesses = np.array([last, last + slope * (place - last[j]), last, last])
    else:
        step = last - path[-2]
        ratio = (place - last[j]) / step[j]
        own = np.clip(np.nan_to_num(step / (path[-2] - path[-3]), nan=1), 0, math.e) if len(path) > 2 else 1
        guesses = last + np.array([0 * step, ratio * step, step, own * step])
    guesses[:, j] = place
    return guesses


@infinities_allowed
def _refit(target: Target, guesses: Array, held: Integers) -> tuple[Array, Array]:
    """The best point for each row of guesses, and the log marginal density there, which is NaN if it is in doubt."""
    count, size = len(held), guesses.shape[-1]
    values = target.value_at(guesses.reshape(-1, size)).reshape(count, -1)
    slices = _Slices(target)
    found = newton(slices, guesses[np.arange(count), values.argmax(axis=1)], held, np.arange(size))
    volume = np.linalg.slogdet(inverse_root(slices.derivatives_at(found.theta, held)[1]))[1]
    return found.theta, np.where(found.interior, found.value + volume, np.nan)


class _Slices:
    """The target as an `Objective` whose sample j has the jth coordinate held, so that all are refitted at once."""

    stable = True

    def __init__(self, target: Target) -> None:
        self._target, self.n = target, target.n
        self.low, self.high = (np.repeat(ends, len(target.names), axis=0) for ends in (target.low, target.high))

    def value_at(self, theta: Array, samples: Integers) -> Array:
        return self._target.value_at(theta)

    def derivatives_at(self, theta: Array, samples: Integers) -> tuple[Array, Array]:
        gradient, curvature = self._target.derivatives_at(theta)
        free = np.arange(theta.shape[1]) != samples[:, None]
        return np.where(free, gradient, 0), restrict(curvature, free)


@infinities_allowed
def _outskirt(target: Target, j: int, sign: float, path: Array, heights: Array) -> Outskirt:
    each, distances = target.coordinates[j], np.abs(path[1:] - path[0])
    bound = each.high if sign > 0 else each.low
    depths = np.log(distances) if each.linear else distances
    log_masses = heights + np.log(distances if each.linear else np.minimum(distances, 1))
    if len(heights) < _FEWEST_STEPS:
        return Outskirt(bound, each.value(path[1:]), log_masses, math.inf)
    rates = (-np.diff(log_masses) / np.diff(depths))[-3:]
    rate, steady = float(np.median(rates)), bool(np.ptp(rates) < _STEADY)
    if np.diff(rates).min() > _STEADY and rates[0] > 0:  # it steepens, as a lognormal's does, and so passes any power
        rate = math.inf
    level = math.isinf(bound) and not each.factor.proper and bool(rates.max() < _STEADY)
    if steady and (level or rate < _LEVEL):
        raise ImproperError(towards(target.names[j], bound))
    return Outskirt(bound, each.value(path[1:]), log_masses, rate, steady, open=level)
