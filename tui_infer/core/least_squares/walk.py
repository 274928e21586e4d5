"""A walk along the profile of one parameter, for limits that are far from the tangent plane's or do not exist."""

import math
from itertools import product

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.descent import descend, project
from tui_infer.core.least_squares.surface import Point, Surface
from tui_infer.core.roots import find_root

_MOST_STRIDES = 1200  # doubling strides cross the whole range of floats in fewer
_MOST_SETBACKS = 6
_FAR = 1e4  # Wald half-widths, beyond which a level profile is taken to stay level
_SKEWED = 8  # or fewer, if another parameter is growing so fast that it will overflow first
_NEAR_ZERO = 1e-5  # as a share of the estimate
_SHORT = 0.1  # Wald half-widths
_REFIT_STEPS = 60
_OTHER_VALLEYS = ((0.3, 0.1, 0.03), (3, 10), (-0.1, -0.3, -1, -3))  # multiples of a parameter: less, more, reversed
_MOST_CURVED = 6  # parameters, past which other valleys are too many to try
_CAP = 10.0  # on the excess, to keep the search for its root steady
_VAST, _OVERFLOWING = 1e25, 1e140  # sizes on the way to the end of the floats, and near it once squared


class LowerPoint(Exception):
    """The profile fell below the supposed minimum, so the fit must go on from `point`."""

    def __init__(self, point: Point) -> None:
        self.point = point


class Walk:
    """From the estimate outwards, refitting at each stride. `shift` leads to the tangent plane's limit.

    A point's excess is its rise in RSS beyond the cut-off `reach`², as a share of that: −1 at the estimate.
    """

    def __init__(self, surface: Surface, best: Point, reach: float, linear: list[int], index: int, shift: Array):
        self.surface, self.best, self.reach, self.linear, self.index = surface, best, reach, linear, index
        self.free = [other for other in range(len(shift)) if other != index]
        self.width = float(shift[index])
        self.blur = 8 * surface.rounding(best) * math.sqrt(best.rss) / reach**2 + 1e-9  # of an excess, by rounding
        self.inside, self.trend = best, shift / self.width  # the farthest point below the cut-off, and its heading
        self.outside = best  # the latest point above it
        self.excess_when_vast = -1.0

    @property
    def position(self) -> float:
        return float(self.inside.parameters[self.index])

    def limit(self, likely: float = math.nan) -> float:
        """A `likely` limit, found in the valley of the estimate, stands unless another valley is inside there."""
        stride = self.width / 4
        if not math.isnan(likely) and not self._changes_valley(likely + 1e-4 * stride):
            return likely
        for _ in range(_MOST_SETBACKS):
            beyond = self._stride_out(stride)
            if math.isinf(beyond):
                return beyond
            stride, crossing = (beyond - self.position) / 16, self._crossing(beyond)
            # A refit can lose its way, or be held in a poor valley: try it again from close by, and from elsewhere.
            past = crossing + 1e-4 * stride + math.copysign(8 * math.ulp(crossing), stride)
            if self._visit(past) < -self.blur or self._visit(past, self.best) < -self.blur:
                continue
            limit = crossing if abs(self._visit(crossing)) <= 1e3 * self.blur else self._at_a_jump(crossing)
            # A curve that overflows as the parameter nears zero may carry on from the other side.
            if not self._changes_valley(-_SHORT * self.best.parameters[self.index] if limit == 0 else past):
                return limit
        return math.nan

    def _stride_out(self, stride: float) -> float:
        """The first position met that is outside, in doubling strides, or infinity if the profile levels off."""
        estimate = self.best.parameters[self.index]
        for _ in range(_MOST_STRIDES):
            target, before = self.position + stride, self._excess(self.inside)
            # Many curves degenerate where a parameter is zero, and a long stride could clear that whole ridge.
            creeping = target * self.position <= 0 and abs(self.position) > _NEAR_ZERO * abs(estimate)
            target = self.position / 100 if creeping else target
            excess = self._visit(target)
            if excess >= 0:
                return target
            if creeping:
                continue
            distance = abs((target - estimate) / self.width)
            far = distance > _FAR or (distance > _SKEWED and _size(self.inside) > _VAST * _size(self.best))
            if far and (excess - before) * _MOST_STRIDES < -excess:
                break
            stride *= 2
        return math.copysign(math.inf, stride)

    def _crossing(self, beyond: float) -> float:
        known = {self.position: self._excess(self.inside), beyond: max(self._excess(self.outside), self.blur)}

        def excess(value: float) -> float:
            found = known[value] if value in known else self._visit(value)
            return 0.0 if abs(found) < self.blur else found

        return find_root(excess, self.position, beyond)

    def _at_a_jump(self, crossing: float) -> float:
        """The limit where the profile does not pass through the cut-off, but breaks off below it."""
        if np.isnan(self.outside.residuals).any() and np.abs(self.inside.parameters).max() < _OVERFLOWING:
            return math.nan  # the curve is not defined any farther
        if _size(self.inside) < _OVERFLOWING / _VAST:
            return crossing  # it has become a step, and the step has passed a row
        # Overflow stopped the walk. If the profile had long been level, it would have gone on to zero or infinity.
        excess = self._excess(self.inside)
        if 10 * (excess - self.excess_when_vast) > -excess:
            return math.nan
        return 0.0 if -_SHORT < self.position / self.width < 0 else math.copysign(math.inf, self.width)

    def _excess(self, point: Point) -> float:
        return min((point.rss - self.best.rss) / self.reach**2 - 1, _CAP)

    def _changes_valley(self, value: float) -> bool:
        """Whether the profile at `value` is inside after all, once a curved parameter is given quite another size."""
        curved = [index for index in self.free if index not in self.linear]
        solved = [index for index in self.free if index in self.linear]

        def rescaled(index: int, factor: float) -> Point:
            parameters = self.best.parameters.copy()
            parameters[[index, self.index]] = factor * parameters[index], value
            return project(self.surface, self.surface.at(parameters), solved)

        return len(curved) <= _MOST_CURVED and any(
            self._refit(min((rescaled(index, factor) for factor in factors), key=lambda point: point.rss)) < -self.blur
            for index, factors in product(curved, _OTHER_VALLEYS)
        )

    def _visit(self, value: float, base: Point | None = None) -> float:
        """The excess of the profile at `value`, starting from the farthest point inside, or another `base`."""
        held = (base or self.inside).parameters.copy()
        ahead = held + self.trend * (value - self.position)
        held[self.index] = ahead[self.index] = value
        return self._refit(min(self.surface.at(ahead), self.surface.at(held), key=lambda point: point.rss))

    def _refit(self, start: Point) -> float:
        """The excess downhill from `start`. A point that is inside becomes the base for later visits."""
        value = float(start.parameters[self.index])
        descent = descend(self.surface, start, self.free, self.linear, _REFIT_STEPS)
        point = descent.point
        excess = self._excess(point) if descent.converged or _size(point) < _OVERFLOWING else _CAP
        if excess < -1 - 1e3 * self.blur:
            raise LowerPoint(point)
        if excess >= 0:
            self.outside = point
        elif (value - self.position) * math.copysign(1, self.width) > 0:
            if _size(self.inside) < _VAST * _size(self.best):
                self.excess_when_vast = excess
            self.trend = (point.parameters - self.inside.parameters) / (value - self.position)
            self.inside = point
        return excess


def _size(point: Point) -> float:
    return float(max(np.abs(point.parameters).max(), point.lengths.max()))
