"""Coordinates that have no bounds and no units, in which to move about the parameter space."""

import numpy as np

from tui_infer.core.arrays import Array


class Chart:
    """Coordinates centred on `at`: a logit between two bounds, a log beside one, and multiples of `unit` with none.

    Bounds may be infinite, so use this with NumPy's warnings off.
    """

    def __init__(self, at: Array, low: Array, high: Array, unit: Array) -> None:
        self.at, self.low, self.high = at, low, high
        self._below, self._above = at - low, high - at
        self.linear = np.isinf(low) & np.isinf(high)
        self.slope = np.where(self.linear, unit, 1 / (1 / self._below + 1 / self._above))  # dθ/ds
        self.bend = self.slope / self._below - self.slope / self._above  # (d²θ/ds²) / (dθ/ds)

    def move(self, step: Array) -> Array:
        """The point at a short distance, with no rounding error but the sum's."""
        change = np.expm1(step)
        return self.at + np.where(
            self.linear, self.slope * step, change / (1 / self._below + (1 + change) / self._above)
        )

    def travel(self, step: Array) -> Array:
        """The point at any distance. It is measured from the nearer bound, so as to come very close to it."""
        odds = self._below / self._above
        below = self._below * (1 + odds) / (np.exp(-step) + odds)
        above = self._above * (1 + 1 / odds) / (np.exp(step) + 1 / odds)
        far = np.where(np.isinf(self.high) | (below < above), self.low + below, self.high - above)
        return np.where(self.linear | (np.abs(step) < 1), self.move(step), far)

    def distance(self, point: Array) -> Array:
        """The step that `travel` would take to a point."""
        up = np.where(np.isinf(self.low), 0, np.log((point - self.low) / self._below))
        down = np.where(np.isinf(self.high), 0, np.log((self.high - point) / self._above))
        return np.where(self.linear, (point - self.at) / self.slope, up - down)
