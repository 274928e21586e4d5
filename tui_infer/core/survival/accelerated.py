"""Regression for censored times: log T = η + σW, where W has the extreme value law (Weibull) or the normal.

The log likelihood is concave in β/σ and 1/σ (Burridge, 1981). That map keeps convex sets convex, so in β and σ too it
has one peak, and each profile has one.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.special import erfcx, log_ndtr

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.concave import Comparisons, Concave, Slopes
from tui_infer.core.glm import Recession, overlapping
from tui_infer.core.numerics import orthogonalise
from tui_infer.errors import UserError

# At each w: the log density, or the log survivor function where there was no event; its slope; and minus its curvature.
Errors = Callable[[Array, Mask], tuple[Array, Array, Array]]

_FURTHEST = 5  # scales from the start's line, beyond which one time's e^w would swamp the rest


def _extreme_value(w: Array, events: Mask) -> tuple[Array, Array, Array]:
    hazard = np.exp(w)
    return events * w - hazard, events - hazard, hazard


def _normal(w: Array, events: Mask) -> tuple[Array, Array, Array]:
    value, slope, curvature = -(w**2 + math.log(2 * math.pi)) / 2, -w, np.ones(len(w))
    censored = np.flatnonzero(~events)
    hazard = math.sqrt(2 / math.pi) / erfcx(w[censored] / math.sqrt(2))
    value[censored], slope[censored] = log_ndtr(-w[censored]), -hazard
    curvature[censored] = hazard * (hazard - w[censored])
    return value, slope, curvature


ERRORS: Mapping[str, Errors] = {"weibull": _extreme_value, "lognormal": _normal}


@dataclass(frozen=True)
class Accelerated(Concave):
    """The log likelihood is that of the times themselves. Make one with `accelerated_model`."""

    log_times: Array
    events: Mask
    counts: Array
    errors: Errors

    scales: ClassVar[int] = 1

    @cached_property
    def comparisons(self) -> Comparisons:
        """A censored row's η may rise for ever, and an event's must stay put."""
        return Comparisons.of(self.matrix, self.events)

    def beyond(self, found: Recession) -> "Accelerated":
        kept = ~found.rows
        rows = (self.matrix, self.offset, self.log_times)
        matrix, offset, log_times = (each[kept] for each in rows)
        return Accelerated(matrix, offset, log_times, self.events[kept], self.counts[kept], self.errors)

    def start(self) -> Array:
        """Least squares, as if nothing were censored."""
        z = self._response @ self.basis.q
        residuals = self._response - self.basis.q @ z
        return np.append(z, max(math.sqrt(np.mean(residuals**2)), residuals.max() / _FURTHEST) or 1.0)

    def residuals(self, theta: Array) -> Array:
        """Each row's W."""
        return (self._response - self.basis.q @ theta[:-1]) / theta[-1]

    def slopes(self, theta: Array, curvature: bool = False) -> Slopes:
        q, scale, w = self.basis.q, theta[-1], self.residuals(theta)
        value, slope, bend = self.errors(w, self.events)
        slope, (deaths, jacobian) = slope * self.counts, self._totals
        score = -np.append(slope @ q, slope @ w + deaths) / scale
        information = np.empty(0)
        if curvature:
            columns = np.vstack([q.T, w])
            information = (columns * (bend * self.counts)) @ columns.T / scale**2
            information[-1] += score / scale
            information[:, -1] += score / scale
            information[-1, -1] += deaths / scale**2
        return Slopes(float(value @ self.counts - deaths * np.log(scale) - jacobian), score, information)

    @property
    def is_unbounded(self) -> bool:
        """Whether some line passes through every event and below no censored time, so that σ can shrink to 0."""
        rows = np.column_stack([self.matrix, -self._response])
        if self.matrix.shape[1] in orthogonalise(rows[self.events]).kept:
            return False
        precision = np.eye(rows.shape[1])[-1]
        return not overlapping(Comparisons.of(np.vstack([rows, precision]), np.append(self.events, False)))[-1]

    @cached_property
    def _response(self) -> Array:
        return self.log_times - self.offset

    @cached_property
    def _totals(self) -> tuple[float, float]:
        """The number of events, and the sum of their log times."""
        failing = self.counts * self.events
        return float(failing.sum()), float(failing @ self.log_times)


def accelerated_model(
    matrix: Array, times: Array, events: Mask, errors: Errors, offset: Array | None = None, counts: Array | None = None
) -> Accelerated:
    """The times are positive, and there must be an event. Each row stands for `counts` cases."""
    ones = np.ones(len(times))
    offset, counts = 0 * ones if offset is None else offset, ones if counts is None else counts
    model = Accelerated(matrix, offset, np.log(times), events, counts, errors)
    if model.is_unbounded:
        fault = "the model fits the time of every event exactly, so its likelihood has no bound as the scale goes to 0."
        raise UserError(f"{fault} It needs at least one more event at another time, or fewer terms.", "formula")
    return model
