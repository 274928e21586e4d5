"""Profile limits: how far one parameter can move, with the others refitted, before RSS rises by a set amount."""

import math

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.descent import descend
from tui_infer.core.least_squares.surface import Point, Surface, inner_products
from tui_infer.core.roots import find_root

_BATCH = 20_000  # rows times limits that are worked on at once
_MOST_LEAPS = 15
_SETTLED = 2e-5  # the length of the last leap, as a share of the reach; the error in the limit is about its square
_SKEW = 2.5  # leaps are trusted to within this factor of the tangent plane's limit
_MOST_STRIDES = 1200  # doubling strides cross the whole range of floats in fewer
_FAR = 1e4  # Wald half-widths, beyond which a level profile is taken to stay level
_REFIT_STEPS = 60


class LowerPoint(Exception):
    """The profile fell below the supposed minimum, so the fit must go on from `point`."""

    def __init__(self, point: Point) -> None:
        self.point = point


def profile_limits(surface: Surface, best: Point, root: Array, reach: float) -> tuple[Array, Array]:
    """Where the profile of each parameter first rises by `reach`², below and above. `root @ root.T` is (JᵀJ)⁻¹."""
    count = len(best.parameters)
    units = np.hypot.reduce(root, axis=1, initial=0)
    indices, signs = np.tile(np.arange(count), 2), np.repeat([-1.0, 1.0], count)
    shifts = (signs * reach)[:, None] * (root[indices] / units[indices, None]) @ root.T  # to the tangent plane's limits
    size = max(1, _BATCH // len(best.residuals))
    batches = [slice(first, first + size) for first in range(0, 2 * count, size)]
    limits = np.concatenate([_leap(surface, best, reach, units, indices[at], shifts[at]) for at in batches])
    missed = np.flatnonzero(np.isnan(limits))
    linear = surface.linear_parameters(best) if missed.size else []
    for at in missed:
        limits[at] = _Walk(surface, best, reach, linear, int(indices[at]), shifts[at]).limit()
    return limits[:count], limits[count:]


def _leap(surface: Surface, best: Point, reach: float, units: Array, indices: Array, shifts: Array) -> Array:
    """Several limits at once, by Venzon and Moolgavkar's (1988) iteration; NaN for those that it cannot vouch for.

    Each leap goes to the limit that the tangent plane at the present point would give.
    """
    each = np.arange(len(indices))
    widths = shifts[each, indices]
    signs, parameters = np.sign(widths), best.parameters + shifts
    scales = np.append(units, 1.0)
    scales, tolerance = np.outer(scales, scales), (_SETTLED * reach + 4 * surface.rounding(best)) ** 2
    for _ in range(_MOST_LEAPS):
        products = inner_products(surface.stack(parameters)) * scales
        gram, pull = products[:, :-1, :-1], products[:, :-1, -1]
        try:
            inverse = np.linalg.inv(gram)
        except np.linalg.LinAlgError:
            return np.full(len(indices), np.nan)
        downhill, outward = np.vecdot(inverse, pull[:, None]), inverse[each, indices]
        room = best.rss + reach**2 - products[:, -1, -1] + np.vecdot(downhill, pull)
        step = downhill + outward * (signs * np.sqrt(np.maximum(room, 0) / outward[each, indices]))[:, None]
        parameters = parameters + step * units
        length = np.vecdot(step, np.vecdot(gram, step[:, None]))
        if not (length > tolerance).any():
            break
    limits = parameters[each, indices]
    skew = (limits - best.parameters[indices]) / widths
    return np.where((np.abs(length) <= tolerance) & (room > 0) & (skew < _SKEW) & (skew > 1 / _SKEW), limits, np.nan)


class _Walk:
    """One limit the slow and sure way: along the profile from the estimate, refitting at each stride."""

    def __init__(self, surface: Surface, best: Point, reach: float, linear: list[int], index: int, shift: Array):
        self.surface, self.best, self.reach, self.linear, self.index = surface, best, reach, linear, index
        self.free = [other for other in range(len(shift)) if other != index]
        self.width = float(shift[index])
        self.blur = 8 * surface.rounding(best) * math.sqrt(best.rss) / reach**2 + 1e-7
        self.inside, self.trend = best, shift / self.width  # the farthest point below the cut-off, and its heading

    @property
    def position(self) -> float:
        return float(self.inside.parameters[self.index])

    def limit(self) -> float:
        stride, stalls = self.width / 4, 0
        for _ in range(_MOST_STRIDES):
            near, before = self.position, self._excess(self.inside)
            excess = self._visit(near + stride)
            if excess < 0:
                distance = abs((self.position - self.best.parameters[self.index]) / self.width)
                if distance > _FAR and (excess - before) * _MOST_STRIDES < -excess:
                    return math.copysign(math.inf, stride)
                stride *= 2
                continue
            crossing = self._crossing(near, before, near + stride, excess)
            if abs(self._visit(crossing)) <= 100 * self.blur:
                return crossing
            # A jump: either the refit lost its way and will do better from here, or the curve ends.
            stride, stalls = stride / 16, stalls + 1
            if stalls > 3:
                break
        return math.nan

    def _crossing(self, near: float, before: float, far: float, after: float) -> float:
        known = {near: before, far: after}

        def excess(value: float) -> float:
            found = known[value] if value in known else self._visit(value)
            return 0.0 if abs(found) < self.blur / 100 else found

        return find_root(excess, near, far, tolerance=1e-300)

    def _excess(self, point: Point) -> float:
        """The rise in RSS over the cut-off, as a share of it. It is capped, to keep the search for its root steady."""
        return min((point.rss - self.best.rss) / self.reach**2 - 1, 10.0)

    def _visit(self, value: float) -> float:
        """The excess of the profile at `value`. A point that is inside becomes the base for later visits."""
        held, ahead = self.inside.parameters.copy(), self.inside.parameters + self.trend * (value - self.position)
        held[self.index] = ahead[self.index] = value
        start = min(self.surface.at(ahead), self.surface.at(held), key=lambda point: point.rss)
        point = descend(self.surface, start, self.free, self.linear, _REFIT_STEPS).point
        excess = self._excess(point)
        if excess < -1 - 100 * self.blur:
            raise LowerPoint(point)
        if excess < 0 and (value - self.position) * math.copysign(1, self.width) > 0:
            self.trend = (point.parameters - self.inside.parameters) / (value - self.position)
            self.inside = point
        return excess
