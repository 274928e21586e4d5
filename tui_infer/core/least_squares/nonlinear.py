"""Nonlinear least squares: the estimate and its errors, or the reason why there are none."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.copies import nearest_copy
from tui_infer.core.least_squares.corners import minimise
from tui_infer.core.least_squares.curve import Curve, Terms
from tui_infer.core.least_squares.descent import Descent
from tui_infer.core.least_squares.refusals import refusal
from tui_infer.core.least_squares.search import AT_AN_END, REFIT_STEPS, admissible, is_estimate, other_minima, search
from tui_infer.core.least_squares.surface import Point, Surface, inner_products, moved, tangent
from tui_infer.core.model import REAL, Fit, Interest, Observations, Range, Status, check_size
from tui_infer.core.numerics import Maxima, Penalty, Smooth, infinities_allowed, is_copy, row_lengths

_OVERFLOWING = 1e140  # a parameter or a slope whose square is near the end of the floats
_NEAR_RIVAL = 12.0  # in log likelihood: another minimum so near may rise above the estimate's ridge at a limit


@infinities_allowed
def fit_nonlinear(curve: Curve, data: Observations, start: Mapping[str, float]) -> CurveFit:
    """The least squares fit of a curve that has fewer parameters than there are rows."""
    check_size(data.y)
    surface, first = Surface(curve, data), np.array(list(start.values()), dtype=float)
    return CurveFit(surface, tuple(start), first, first)


@infinities_allowed
def gauss_newton(mean: Callable[[Array], Terms], response: Array, start: Array, steps: int) -> list[Point]:
    """The start and up to `steps` plain iterates, each the regression of the residuals on the derivatives.

    Nothing shortens a step, so they may overshoot. They stop early only where the curve is no longer finite.
    """
    surface = Surface(Curve(lambda parameters, _: mean(parameters)), Observations(response))
    points = [surface.at(np.asarray(start, dtype=float))]
    while len(points) <= steps and points[-1].rss < math.inf:
        plane = tangent(points[-1], list(range(len(start))))
        points.append(surface.at(moved(points[-1], plane, plane.coordinates)))
    return points


class CurveFit(Fit):
    """Its log likelihood is −RSS/2s², so its limits are the profile-t's (Bates and Watts, 1988, §6.1).

    The search sets out from `start`, and of minima that tie it takes the nearest to `reference`.
    """

    def __init__(self, surface: Surface, names: Sequence[str], start: Array, reference: Array) -> None:
        self._surface, self._names, self._reference = surface, tuple(names), reference
        best, self._others, self._non_minima = search(surface, surface.at(start), reference)
        if not is_estimate(surface, best):
            raise refusal(surface, best.point, surface.at(reference), names)
        self._point, self.at_corner, exact = best.point, best.at_corner, surface.is_exact(best.point)
        self.theta, self.df = best.point.parameters, surface.cases - len(names)
        self.residuals, self.rss = surface.per_case(best.point.residuals) * (not exact), best.point.rss * (not exact)
        self.sigma = math.sqrt(self.rss / self.df)
        self.loglik = math.nan if exact else -self.df / 2

    @property
    def se(self) -> Array:
        """From s²(JᵀJ)⁻¹. There are none at a corner."""
        return row_lengths(self.covariance_root)

    @cached_property
    def objective(self) -> Smooth:
        """With the information of Gauss and Newton."""

        def derivatives(theta: Array) -> tuple[Array, Array]:
            products = inner_products(self._surface.stack(theta)) / self.sigma**2
            return products[:, :-1, -1], products[:, :-1, :-1]

        return Smooth(lambda theta: self.evaluate(theta)[0], derivatives, len(self.theta), len(self.residuals))

    @property
    def names(self) -> tuple[str, ...]:
        return self._names

    @property
    def status(self) -> Status:
        return Status.NON_REGULAR if self.at_corner else Status.INTERIOR

    @property
    def may_have_other_ridges(self) -> bool:
        return bool(self._surface.curve.kinks or (self.other_peaks.value > self.loglik - _NEAR_RIVAL).any())

    @cached_property
    def other_peaks(self) -> Maxima:
        curve = self._surface.curve
        # A smooth curve's other ends are the far side of an infinite limit, as a straight line is for a hyperbola.
        ends = self._others + self._non_minima * bool(curve.waves or curve.kinks)
        peaks = sum((self._maximum(end) for end in ends if self.rss), super().other_peaks)
        for wave in curve.waves if self.rss else ():  # no descent ends at either end of the frequencies
            for frequency in np.array([0, wave.highest]) + np.array([1, -1]) * AT_AN_END * wave.resolution:
                value = float(wave.value(frequency, self.theta))
                peaks += self.constrained(Interest.parameter(wave.parameter), value, self.theta[None])
        peaks.converged[len(self._others) :] = False
        return peaks

    @property
    def residual_df(self) -> float:
        return self.df

    @cached_property
    def rounding(self) -> float:
        return self._surface.resolution(self._point) / self.sigma**2 if self.rss else 0.0

    @property
    def cost(self) -> int:
        return len(self.residuals) * (len(self.theta) + 1)

    @property
    def covariance_root(self) -> Array:
        return self.spread * np.nan if self.at_corner and self.rss else self.spread

    @cached_property
    def spread(self) -> Array:
        return self.sigma * tangent(self._point, list(range(len(self.theta)))).to_parameters

    def range_of(self, index: int) -> Range:
        """A phase goes once round. A frequency goes as high as the data can show, with one sign if both are alike."""
        curve, theta = self._surface.curve, self.theta
        if index in curve.phases:
            half_turn = curve.half_turn(index, theta, self._surface.data)
            return float(theta[index] - half_turn), float(theta[index] + half_turn)
        wave = curve.fundamental(index)
        if wave is None or wave.frequency(theta) >= wave.highest:
            return REAL
        mirror = theta * np.where(np.arange(len(theta)) == index, -1, 1)
        if wave.power > 0 and nearest_copy(self._surface, self._point, mirror, self._linear) is self._point:
            return -(end := abs(float(wave.value(wave.highest, theta)))), end
        low, high = sorted(wave.value(np.array([0, wave.highest]), theta).tolist())
        return low + 0.0, high + 0.0

    def evaluate(self, theta: Array) -> tuple[Array, Array]:
        rows = self._surface.stack(theta)
        products = np.vecdot(rows, rows[:, -1:]) / self.sigma**2
        if np.isnan(products).any():
            products = inner_products(rows)[:, -1] / self.sigma**2
        return np.where(np.isnan(products[:, -1]), -np.inf, -products[:, -1] / 2), products[:, :-1]

    def constrained(self, interest: Interest, value: float, starts: Array, search: bool = False) -> Maxima:
        if not interest.linear:
            return super().constrained(interest, value, starts, search)
        surface, free = self._surface, [j for j in range(len(self.theta)) if j not in interest.involves]
        starts = np.vstack([starts, self.theta])
        starts[:, interest.involves] = value
        start = min(map(surface.at, starts if search else starts[:-1]), key=lambda point: point.rss)
        ends = [minimise(surface, start, free, self._linear, REFIT_STEPS)]
        if search:
            about = ends[0].point if ends[0].converged and not _overflowing(ends[0].point) else surface.at(starts[-1])
            ends += other_minima(surface, about, free, self._linear)
            ends = [end for end in ends if not self._too_fast(end.point.parameters)] or ends[:1]
        return self._maximum(min(ends, key=lambda end: end.point.rss))

    def penalised(self, penalty: Penalty, starts: Array) -> Maxima:
        def residual(theta: Array) -> tuple[float, Array]:
            value, gradient, _ = penalty.residual(theta)
            return self.sigma * float(value), self.sigma * gradient

        surface = Surface(self._surface.curve, self._surface.data, residual)
        start = min(map(surface.at, starts), key=lambda point: point.rss)
        return self._maximum(minimise(surface, start, list(range(len(self.theta)))))

    def improved(self, theta: Array) -> CurveFit | None:
        point = self._surface.at(theta)
        if self._too_fast(theta) or point.rss + self._surface.resolution(point) > self.rss:
            return None
        better = CurveFit(self._surface, self.names, theta, self._reference)
        return better if better.rss < self.rss and not self._surface.ties(self._point, better._point) else None

    def leads_to_copy(self, theta: Array) -> bool:
        surface, everything = self._surface, list(range(len(theta)))
        end = minimise(surface, surface.at(theta), everything, self._linear, REFIT_STEPS).point
        return is_copy(end.parameters, self.theta, lambda points: surface.curves(points) / self.sigma, self.spread)

    def _too_fast(self, theta: Array) -> bool:
        return not admissible(self._surface, Descent(self._surface.at(theta), False, 0), self._reference)

    @cached_property
    def _linear(self) -> list[int]:
        return self._surface.linear_parameters(self._point)

    def _maximum(self, end: Descent) -> Maxima:
        """A descent that creeps along a level valley is as good as converged, unless overflow stopped it."""
        point = end.point
        failed = not end.converged and _overflowing(point)
        value = math.nan if failed else -point.rss / self.sigma**2 / 2
        return Maxima.at(point.parameters[None], np.array([value]), converged=not failed)


def _overflowing(point: Point) -> bool:
    return bool(np.fmax.reduce([*np.abs(point.parameters), *point.lengths]) > _OVERFLOWING)
