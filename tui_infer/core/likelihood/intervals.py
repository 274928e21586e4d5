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
_REJECTED = 1e3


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
    line = _Line(fit, name, level, lambda at: np.maximum(2 * (fit.loglik - fit.given(**{name: at}).loglik), 0))
    return line.pieces(line.modes(), trusted=lambda at: bool(fit.given(**{name: at}).converged))


@np.errstate(all="ignore")
def score_set(fit: Fit, name: str, level: float = 0.95) -> list[Range]:
    """The pieces of the set that the score test accepts. Where the score dies away, some lie far from the estimate."""
    if not (fit.converged and fit.model.regular and np.isfinite(fit.loglik)):
        return []
    line = _Line(fit, name, level, lambda at: Hypothesis(fit, {name: at}).score)
    ladder = line.ladder() if fit.likelihood.cost <= _MOST_TO_SCAN else np.empty(0)
    return line.pieces(np.union1d(line.modes(), ladder), trusted=lambda _: True)


def span(pieces: list[Range]) -> Range:
    """The ends of a set, which are NaN if it is empty."""
    return (pieces[0][0], pieces[-1][1]) if pieces else (math.nan, math.nan)


def chart_of(fit: Fit, name: str) -> Chart:
    """Coordinates for one parameter of a single fit, centred on its estimate."""
    j, se = fit.model.index(name), fit.se[name]
    unit = se if se > 0 else np.ptp(fit.likelihood.y) / 10 or np.abs(fit.theta[j]) or np.ones(())
    return Chart(fit.theta[j], fit.likelihood.low[0, j], fit.likelihood.high[0, j], unit)


class _Line:
    """A test statistic along one parameter, at distances from the estimate in its chart."""

    def __init__(self, fit: Fit, name: str, level: float, statistic: Callable[[Array], Array]) -> None:
        self._fit, self._name, self._statistic = fit, name, statistic
        self._chart, self._edge = chart_of(fit, name), fit.edge[fit.model.index(name)]
        self._z = math.sqrt(cut_off(level))
        self._stride = float(np.fmin(1.1 * self._z * fit.se[name] / self._chart.slope, 2.5))
        self._seen: dict[float, float] = {}

    def modes(self) -> Array:
        """The estimate, the other modes, and points between them."""
        modes = np.array([mode.estimate[self._name] for mode in self._fit.modes[1 - bool(self._fit.edge.any()) :]])
        stops = np.union1d(self._chart.distance(modes), [0.0])
        return np.unique(np.concatenate([stops, *(np.linspace(*each, _BETWEEN_MODES) for each in pairwise(stops))]))

    def ladder(self) -> Array:
        rungs = self._stride * _LADDER * (self._edge == 0)
        rungs = rungs[self._chart.linear | (rungs < 8)]
        return np.concatenate([-rungs, rungs])

    def pieces(self, stops: Array, trusted: Callable[[Array], bool]) -> list[Range]:
        """The accepted set, given distances so close together that the test changes its mind at most once between."""
        if np.isnan(self._edge):
            return [(float(self._chart.low), float(self._chart.high))]
        excess = self._excesses(stops)
        self._seen.update(zip(stops.tolist(), excess.tolist(), strict=True))
        accepted = excess <= 0
        limits = [self._cross(stops[k], stops[k + 1]) for k in np.flatnonzero(np.diff(accepted))]
        if accepted[0]:
            limits.insert(0, self._walk(stops[0], -1))
        if accepted[-1]:
            limits.append(self._walk(stops[-1], 1))
        ends = [self._value(distance, trusted) for distance in limits]
        return list(zip(ends[::2], ends[1::2], strict=True))

    def _value(self, distance: float, trusted: Callable[[Array], bool]) -> float:
        if math.isinf(distance):
            return float(self._chart.high if distance > 0 else self._chart.low)
        value = self._chart.travel(np.asarray(distance))
        crossed = abs(self._excess(distance)) < 1e-6  # and not cut short by the end of the support
        return float(value) if not crossed or trusted(value) else math.nan

    def _walk(self, start: float, direction: int) -> float:
        """Outwards to the first rejection, or for ever if the statistic levels off short of it."""
        near, stride, first = float(start), self._stride, self._excess(start)
        while direction != self._edge and abs(near) < (_FURTHEST_LINEAR if self._chart.linear else _FURTHEST_LOG):
            far = near + direction * stride
            if not self._chart.low < self._chart.travel(np.asarray(far)) < self._chart.high:
                break
            excess = self._excess(far)
            if excess > 0:
                return self._cross(near, far)
            under_way = abs(excess - first) > 0.1 or not (self._edge or self._chart.linear)  # it may start out level
            if under_way and abs(excess - self._excess(near)) < -1e-4 * excess and stride > 2:
                break
            near, stride = far, 2 * stride if self._chart.linear else min(2 * stride, 2 + abs(far) / 4)
        return direction * math.inf

    def _cross(self, near: float, far: float) -> float:
        return find_root(self._excess, float(near), float(far), 1e-10 * min(self._stride, abs(far - near)))

    def _excess(self, distance: float) -> float:
        if distance not in self._seen:
            self._seen[distance] = float(self._excesses(np.asarray(distance)))
        return self._seen[distance]

    def _excesses(self, distances: Array) -> Array:
        """The statistic's root less z: nearly linear, so its zero is found in a few steps."""
        return np.fmin(np.sqrt(self._statistic(self._chart.travel(distances))), _REJECTED) - self._z
