"""Confidence sets for one parameter: the values that each of the three tests accepts."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.likelihood.chart import Chart
from tui_infer.core.likelihood.fit import Fit
from tui_infer.core.likelihood.hypotheses import Hypothesis, cut_off
from tui_infer.core.likelihood.model import Range
from tui_infer.core.likelihood.scales import NATURAL, Scale
from tui_infer.core.roots import find_root

_BETWEEN_MODES = 24  # points looked at
_LADDER = 2.0 ** np.arange(-1, 8, 0.5)  # distances looked at for other pieces, in Wald half-widths
_MOST_TO_SCAN = 2000  # the cost of a likelihood above which other pieces are too dear to seek
_FURTHEST_LOG, _FURTHEST_LINEAR = 460.0, 1e60
_REJECTED, _SLACK = 1e3, 0.05
_NEAR_THE_LIMIT = np.geomspace(0.4, 2, 24)  # distances looked at first, in strides
_MOST_TO_SURVEY = 200  # the cost below which a batch of those takes little longer than one
_ROUNDS, _NEIGHBOURS, _PRECISION = 6, 8, 1e-10
_MOST_FAILURES = 6  # fits that may fail in the search for one limit


@np.errstate(all="ignore")
def wald_interval(fit: Fit, name: str, level: float = 0.95, scale: Scale = NATURAL) -> tuple[Array, Array]:
    """Estimate ± z·se, formed on `scale` and taken back. It is NaN on a bound and in a non-regular model."""
    estimate = fit.estimate[name]
    margin = math.sqrt(cut_off(level)) * fit.se[name] * scale.slope(estimate) * (1 if fit.model.regular else np.nan)
    return scale.back(scale.forward(estimate) - margin), scale.back(scale.forward(estimate) + margin)


@np.errstate(all="ignore")
def likelihood_set(fit: Fit, name: str, level: float = 0.95) -> list[Range]:
    """The pieces of the profile likelihood set of one sample, in order. There are none if the likelihood is unbounded.

    A limit is NaN if the fit there failed.
    """
    if not (fit.converged and np.isfinite(fit.loglik)):
        return []

    def statistic(at: Array) -> Array:
        held = fit.given(**{name: at})
        rise = 2 * (fit.loglik - held.loglik)
        # A fit that did not converge still shows that a value is accepted. One above the maximum has found a spike.
        sound = (held.converged | (rise < cut_off(level))) & (rise > -_SLACK)
        return np.where(sound, np.maximum(rise, 0), np.nan)

    line = _Line(fit, name, level, statistic)
    return line.pieces(line.modes())


@np.errstate(all="ignore")
def score_set(fit: Fit, name: str, level: float = 0.95) -> list[Range]:
    """The pieces of the set that the score test accepts. Where the score dies away, some lie far from the estimate."""
    if not (fit.converged and fit.model.regular and np.isfinite(fit.loglik)):
        return []
    line = _Line(fit, name, level, lambda at: np.fmin(Hypothesis(fit, {name: at}).score, np.inf))
    ladder = line.ladder() if fit.likelihood.cost <= _MOST_TO_SCAN else np.empty(0)
    return line.pieces(np.union1d(line.modes(), ladder))


def span(pieces: list[Range]) -> Range:
    """The ends of a set, which are NaN if it is empty."""
    return (pieces[0][0], pieces[-1][1]) if pieces else (math.nan, math.nan)


def chart_of(fit: Fit, name: str) -> Chart:
    """Coordinates for one parameter of a single fit, centred on its estimate, or on 0 for ±∞ on the real line."""
    j, se = fit.model.index(name), fit.se[name]
    unit = se if se > 0 else np.ptp(fit.likelihood.y) / 10 or np.abs(fit.theta[j]) or np.ones(())
    low, high = fit.likelihood.low[0, j], fit.likelihood.high[0, j]
    centre = 0.0 if fit.edge[j] and np.isinf(low) and np.isinf(high) else fit.theta[j]
    return Chart(np.clip(centre, np.nextafter(low, high), np.nextafter(high, low)), low, high, unit)


class _Line:
    """A test statistic along one parameter, at distances in its chart. It is NaN if unknown."""

    def __init__(self, fit: Fit, name: str, level: float, statistic: Callable[[Array], Array]) -> None:
        self._fit, self._name, self._statistic = fit, name, statistic
        self._chart, self._edge = chart_of(fit, name), fit.edge[fit.model.index(name)]
        self._z = math.sqrt(cut_off(level))
        self._stride = float(np.fmin(1.1 * self._z * fit.se[name] / self._chart.slope, 2.5))
        self._seen: dict[float, float] = {}

    def modes(self) -> Array:
        """The estimate, the other modes, and points between them."""
        modes = np.array([mode.estimate[self._name] for mode in self._fit.other_modes])
        own = self._chart.distance(self._fit.point[self._name]) if self._chart.linear else 0.0
        stops = np.union1d(self._chart.distance(modes), [own])
        return np.unique(np.concatenate([stops, *(np.linspace(*each, _BETWEEN_MODES) for each in pairwise(stops))]))

    def ladder(self) -> Array:
        rungs = self._stride * _LADDER * (self._edge == 0)
        rungs = rungs[self._chart.linear | (rungs < 8)]
        return np.concatenate([-rungs, rungs])

    def pieces(self, stops: Array) -> list[Range]:
        """The accepted set, given distances so close together that the test changes its mind at most once between."""
        if np.isnan(self._edge):
            return [(float(self._chart.low), float(self._chart.high))]
        stops, excess = self._survey(stops)
        accepted = excess <= 0
        limits = [self._cross(stops[k], stops[k + 1]) for k in np.flatnonzero(np.diff(accepted))]
        if accepted[0]:
            limits.insert(0, self._walk(stops[0], -1))
        if accepted[-1]:
            limits.append(self._walk(stops[-1], 1))
        ends = [self._value(distance) for distance in limits]
        return list(zip(ends[::2], ends[1::2], strict=True))

    def _survey(self, stops: Array) -> tuple[Array, Array]:
        """The stops and their excesses, with more that close in on all the limits at once. These save time only."""
        strides = _NEAR_THE_LIMIT if self._fit.likelihood.cost <= _MOST_TO_SURVEY else np.ones(1)
        guesses = np.outer([-1, 1], self._stride * strides).ravel() if self._fit.se[self._name] > 0 else np.empty(0)
        at, excess = np.empty(0), np.empty(0)
        for _ in range(_ROUNDS):
            new = np.setdiff1d(np.concatenate([stops, guesses]), at)
            if not new.size:
                break
            found = self._excesses(new)
            kept = ~np.isnan(found) | np.isin(new, stops)
            at, order = np.unique(np.append(at, new[kept]), return_index=True)
            excess = np.append(excess, found[kept])[order]
            guesses = _interpolated_zeros(at, excess) if kept.all() else np.empty(0)
        self._seen.update(zip(at.tolist(), excess.tolist(), strict=True))
        return at, excess

    def _value(self, distance: float) -> float:
        if math.isinf(distance):
            return float(self._chart.high if distance > 0 else self._chart.low)
        return float(self._chart.travel(np.asarray(distance)))

    def _walk(self, start: float, direction: int) -> float:
        """Outwards to the first rejection, or for ever if the statistic levels off short of it."""
        near, stride, first = float(start), self._stride, self._excess(start)
        while direction != self._edge and abs(near) < (_FURTHEST_LINEAR if self._chart.linear else _FURTHEST_LOG):
            far = near + direction * stride
            if not self._chart.low < self._value(far) < self._chart.high:
                break
            excess = self._excess(far)
            if not excess <= 0:
                return self._cross(near, far)
            under_way = abs(excess - first) > 0.1 or not (self._edge or self._chart.linear)  # it may start out level
            if under_way and abs(excess - self._excess(near)) < -1e-4 * excess:
                break
            near, stride = far, min(2 * stride, self._longest_stride(far, excess))
        return direction * math.inf

    def _longest_stride(self, distance: float, excess: float) -> float:
        """Strides in logs grow slowly. Away from a bound the statistic is exponential, and they shrink on arrival."""
        if self._chart.linear:
            return math.inf
        to_go = -2 * np.log1p(excess / self._z) if self._edge else math.inf
        return min(2 + abs(distance) / 4, max(to_go, 0.7))

    def _cross(self, near: float, far: float) -> float:
        """Where the statistic meets the cut-off. A jump across it is a failure, if there were nuisances to fit."""
        failures = 0

        def excess(distance: float) -> float:
            nonlocal failures
            value = self._excess(distance)
            failures += math.isnan(value)
            return 0 if failures > _MOST_FAILURES else _REJECTED if math.isnan(value) else value

        root = find_root(excess, float(near), float(far), _PRECISION * min(self._stride, abs(far - near)))
        return root if abs(self._excess(root)) < _SLACK or len(self._fit.model.names) == 1 else math.nan

    def _excess(self, distance: float) -> float:
        if distance not in self._seen:
            self._seen[distance] = float(self._excesses(np.asarray(distance)))
        return self._seen[distance]

    def _excesses(self, distances: Array) -> Array:
        """The statistic's root less z: nearly linear, so its zero is found in a few steps."""
        excess = np.minimum(np.sqrt(self._statistic(self._chart.travel(distances))), _REJECTED) - self._z
        return np.where(np.abs(excess) < _PRECISION * self._z, 0, excess)


def _interpolated_zeros(at: Array, excess: Array) -> Array:
    """A guess in each gap where the sign changes, from Lagrange's polynomial for the distance given the excess."""
    zeros = []
    for k in np.flatnonzero(excess[:-1] * excess[1:] < 0):
        middle = (at[k] + at[k + 1]) / 2
        near = np.argsort(np.abs(at - middle))[:_NEIGHBOURS]
        near = near[at[near] * middle >= 0]  # the excess has a corner at the estimate
        factors = excess[near] / (excess[near] - excess[near, None])
        np.fill_diagonal(factors, 1)
        zero = middle + factors.prod(axis=1) @ (at[near] - middle)
        zeros.append(zero if at[k] < zero < at[k + 1] else middle)
    return np.array(zeros)
