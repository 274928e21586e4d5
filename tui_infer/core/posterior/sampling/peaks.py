"""Where the chains begin: the peaks of the target, by Newton's method from many starts, and the spread about each."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.numerics import (
    SINGULAR,
    Maxima,
    decompose,
    infinities_allowed,
    newton,
    one_sample,
    row_lengths,
)
from tui_infer.core.posterior.refusals import ImpossibleError, ImproperError, towards
from tui_infer.core.posterior.sampling.target import Target

_STARTS = 40  # in each of the two rounds, unless the data are many
_FEWEST_STARTS = 6
_WORK = 200_000  # densities for one step of all those starts
_AT_ONCE = 20_000  # and for those that ascend between two reports
_SLIGHT = np.log(1e-4)  # a peak with less mass than this, beside the greatest, is left out
_DISTANCES = 2.0 ** np.arange(-24, 13)  # at which the fall from a peak is measured, in what its curvature suggests
_FALL = 1.0  # of the log density: a normal's is ½ at one sd, and 2 at two
_FEW_FLOATS = 100  # across a peak
_BELIED = 0.01  # a width so far short of the curvature's is that of a bent ridge, and not of a peak


@dataclass(frozen=True)
class Peak:
    """The columns of `root` are steps of about one sd. It is `smooth` at a true maximum with some curvature."""

    t: Array
    value: float
    root: Array
    smooth: bool

    @property
    def log_volume(self) -> float:
        return float(np.linalg.slogdet(self.root)[1]) + len(self.t) * np.log(2 * np.pi) / 2

    @property
    def log_mass(self) -> float:
        """By Laplace's approximation."""
        return self.value + self.log_volume


def find_peaks(target: Target, rng: np.random.Generator) -> Generator[None, None, list[Peak]]:
    """Those that matter, with the greatest first. If there is no true maximum, there is one point to start from."""
    count = max(min(_STARTS, _WORK // target.likelihood.cost), _FEWEST_STARTS)
    starts = _starts(target, rng)[:count]
    reached = yield from _ascend(target, starts)
    if peaks := _distinct(target, reached):
        _refuse_a_plateau(target, reached, peaks[0])
        reached += yield from _ascend(target, _mirrors(target, peaks[0].t)[:count])
        return _distinct(target, reached)
    start = _peak(target, starts[0])
    _refuse_a_plateau(target, reached, start)
    ends = reached.theta[np.argsort(-reached.value, kind="stable")[:_FEWEST_STARTS]]
    return [replace(max([start, *(_peak(target, t) for t in ends)], key=lambda each: each.log_mass), smooth=False)]


def _ascend(target: Target, starts: Array) -> Generator[None, None, Maxima]:
    reached, size = Maxima.none(len(target.names)), max(_AT_ONCE // target.likelihood.cost, 1)
    for first in range(0, len(starts), size):
        yield
        some = starts[first : first + size]
        reached += newton(target, some, one_sample(some), np.arange(some.shape[1]))
    return reached


@infinities_allowed
def _starts(target: Target, rng: np.random.Generator) -> Array:
    """The start given, then random mixtures of the model's other starts and the priors' quantiles."""
    likelihood, columns = target.likelihood, []
    own = likelihood.model.start(likelihood.samples, [None] * len(target.names), likelihood.frequency)
    for values, each in zip(own, target.coordinates, strict=True):
        places = each.place(np.ravel(values))
        first = places[0] if np.isfinite(places[0]) else np.median(each.marks)
        others = np.unique([first, *places[np.isfinite(places)], *each.marks[1:-1]])
        drawn = np.where(rng.random(4 * _STARTS) < 0.5, first, rng.choice(others, 4 * _STARTS))
        columns.append([first, *drawn])
    starts = np.transpose(columns)
    starts = starts[np.sort(np.unique(starts, axis=0, return_index=True)[1])]
    values = target.value_at(starts[: 2 * _STARTS])
    if not np.isfinite(values).any():
        raise ImpossibleError
    values[0] += np.inf  # so that it stays first, if it is possible
    return starts[np.argsort(-values, kind="stable")[: np.count_nonzero(values > -np.inf)]]


def _mirrors(target: Target, t: Array) -> Array:
    """The point with two parameters swapped, or with one or two signs changed, which may fit as well."""
    theta, size = target.theta(t), len(t)
    images = [*(theta * (1 - 2 * np.eye(size)))]
    for j, k in combinations(range(size), 2):
        swapped, turned = theta.copy(), theta.copy()
        swapped[[j, k]], turned[[j, k]] = theta[[k, j]], -theta[[j, k]]
        images += [swapped, turned]
    places = target.place(np.array(images))
    values = target.value_at(places)
    return places[np.argsort(-values, kind="stable")[: min(np.count_nonzero(np.isfinite(values)), _STARTS)]]


def _refuse_a_plateau(target: Target, reached: Maxima, rival: Peak) -> None:
    """The density is greatest at infinity, as with separation, and is no narrower there than it is at `rival`."""
    best = int(reached.value.argmax())
    if reached.value[best] < rival.value or not reached.edge[best].any():
        return
    far = _peak(target, reached.theta[best])
    for j in np.flatnonzero(reached.edge[best]) if far.log_volume > rival.log_volume else ():
        each = target.coordinates[j]
        if not each.factor.proper and np.isinf(bound := each.high if reached.edge[best, j] > 0 else each.low):
            raise ImproperError(towards(target.names[j], bound))


def _distinct(target: Target, reached: Maxima) -> list[Peak]:
    """The smooth peaks that were reached, each once."""
    seen: list[Peak] = []
    tops = reached[reached.interior]
    for t in tops.theta[np.argsort(-tops.value, kind="stable")]:
        if not any(row_lengths(np.linalg.solve(each.root, t - each.t)) < 1 for each in seen):
            seen.append(_peak(target, t))
    peaks = sorted((each for each in seen if each.smooth), key=lambda each: -each.log_mass)
    return [each for each in peaks if each.log_mass > peaks[0].log_mass + _SLIGHT]


@infinities_allowed
def _peak(target: Target, t: Array) -> Peak:
    """The curvature gives the directions. How far the density stays high in each is measured, since it may be none."""
    curvature, value = target.derivatives_at(t[None])[1][0], float(target.value_at(t[None])[0])
    values, vectors = decompose(np.nan_to_num(curvature, posinf=0, neginf=0))
    root, stretches = vectors / np.sqrt(np.where(np.abs(values) > SINGULAR, np.abs(values), 1)), []
    for column in root.T:
        moves = _DISTANCES[:, None] * column
        fall = value - np.maximum(target.value_at(t + moves), target.value_at(t - moves))
        stretches.append(_DISTANCES[max(int(np.argmax(np.append(fall, np.inf) > _FALL)) - 1, 0)])
    root = root * stretches
    resolved = (np.abs(root.T) > _FEW_FLOATS * np.spacing(np.abs(t))).any(axis=1).all()
    if min(stretches) == _DISTANCES[0] or not resolved:
        return Peak(t, -np.inf, root, smooth=False)  # a spike that only rounding has cut off
    return Peak(t, value, root, bool(values[0] > SINGULAR and min(stretches) > _BELIED))
