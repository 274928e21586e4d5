"""Finding each parameter's range from where a typed log density is finite."""

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.likelihood.model import LogDensity
from tui_infer.core.model import Observations

_USUAL_BOUNDS = (-1.0, 0.0, 1.0)  # of a correlation, a scale and a probability
_OUTWARDS = np.pi * 2.0 ** np.arange(-6, 14)  # in the data's range, and unlikely to land on a round number
_DISTANCES = 2.0 ** np.arange(-60, 60)  # at which to look for an edge
_SECTIONS, _ROUNDS = np.linspace(0, 1, 65), 12  # enough to narrow any gap down to one float
_QUANTILES = np.linspace(0, 1, 33)  # of the data that are looked at
_BESIDE = 1e-9  # of a bound's size: inside or outside it, but no further edge is as near
_SHORT_OF = 1e-6  # of the way to a usual bound, where a formula that has a pole there is still finite
_NUDGE = 1e-4  # of the other parameters, to see whether an edge moves with them
_NO_EFFECT = 0.01  # on a log density
_VANISHED = -300  # a log density so low that it is overflow or underflow, and not the support, that ends it
_CLOSER = 1000  # a factor in distance, over which a pole shows and a smooth formula hardly changes


class RangeFinder:
    """The log density as one parameter moves from the start, at some of the data and at values far beyond them."""

    def __init__(self, log_density: LogDensity, start: Array, data: Observations) -> None:
        y, self._log_density, self._whole = data.y, log_density, data
        self.size = np.ptp(y) or abs(y[0]) or 1.0
        self._start = start
        if data.covariates:  # with b at 0, a + bx would seem to end where a does
            largest = max(np.abs(values).max() for values in data.covariates.values())
            self._start = start + _NUDGE * _irregular(len(start)) * (np.abs(start) + 1) / max(largest, 1)
        ranked = np.argsort(y, kind="stable")[np.round(_QUANTILES * (len(y) - 1)).astype(int)]
        extremes = [find(values) for values in data.covariates.values() for find in (np.argmin, np.argmax)]
        self._rows = np.array([*ranked, *extremes])
        self._data = data.part(self._rows)
        self._beyond = np.array([y.min() - self.size * _OUTWARDS, y.max() + self.size * _OUTWARDS])
        beside = self._data.y + self.size * np.array([[-1], [1]]) / _CLOSER / np.pi  # none is round, as a bound may be
        rows = np.concatenate([np.tile(self._rows, 2), np.repeat(ranked[[0, -1]], len(_OUTWARDS))])
        anywhere = self._with(np.concatenate([beside, self._beyond], axis=None), rows)
        self._anywhere = anywhere.part(np.isfinite(log_density(anywhere, list(self._start))))
        self._at_start = log_density(self._data, list(self._start))

    def is_in_data_units(self, j: int) -> bool:
        """Whether it matters where among the data the parameter is put. If not, it is in quite other units."""
        first, last = self._at(j, np.array([self._data.y.min(), self._data.y.max()]), self._data)
        return not np.all(np.abs(first - last) < _NO_EFFECT)

    def usual_bound(self, j: int, direction: int) -> float:
        """The nearest of −1, 0 and 1 in this direction at which the formula ends or has a pole, or else infinity."""
        values = np.concatenate([self._data.y, self._start, [0]])  # where a vanishing scale might make a spike
        centres = self._with(values, np.resize(self._rows, len(values)))
        for bound in _USUAL_BOUNDS[::direction]:
            if (bound - self._start[j]) * direction < 0:
                continue
            small = _BESIDE * (abs(bound) or abs(self._start[j]) or 1) * direction
            inside, outside = self._at(j, bound + np.array([-small, small]), self._anywhere)
            near, nearer, at = self._at(j, bound - np.array([_CLOSER * small, small, 0]), centres)
            spike = np.any(nearer > np.maximum(near, self._at_start.max()) + 1)
            pit = np.mean((nearer < near - 1)[: len(self._rows)]) > 0.5
            pole = not np.isfinite(at).any() and (spike or pit)
            if pole or np.any(~np.isnan(inside) & np.isnan(outside)):
                return bound
        return direction * np.inf

    def bound(self, j: int, direction: int, usual: float) -> tuple[float, bool]:
        """The parameter's bound given the data, and whether the support moves with it."""
        edge = self._edge(j, direction, usual)
        if edge is None:
            return usual, False
        inside, outside = edge
        rounded = float(f"{inside:.12g}")
        bound = rounded if abs(rounded - inside) <= 4 * np.spacing(abs(inside) + self.size) else inside
        lost = ~np.isfinite(self._at(j, np.array([outside]), self._data))[0]
        row = self._rows[[lost.argmax()]]
        every_y = self._with(np.append(self._data.y, self._anywhere.y), row)
        if not np.isfinite(self._at(j, np.array([outside]), every_y)).any():  # then it is no edge of the support
            return (bound if bound == float(f"{bound:.4g}") and self._stays(j, inside, outside) else usual), False
        short = np.array([inside + (self._start[j] - inside) / _CLOSER])
        at_data, far_off = self._at(j, short, self._data), self._at(j, short, self._with(self._beyond[:, -1], row))
        if np.any(lost & (at_data < np.minimum(self._at_start, _VANISHED))):
            return usual, False
        # A formula that is still rising far from the data is meant for a support that it does not state.
        return (bound if self._stays(j, inside, outside) else usual), not np.any(far_off > at_data.max() + 3)

    def _edge(self, j: int, direction: int, usual: float) -> tuple[float, float] | None:
        """Neighbouring values either side of where the data's likelihood first fails, short of the usual bound."""
        start = self._start[j]
        values = np.concatenate([[start], start + direction * (abs(start) + self.size) * _DISTANCES])
        if np.isfinite(usual):
            values = np.append(values[(usual - values) * direction > 0], usual + _SHORT_OF * (start - usual))
        for _ in range(_ROUNDS):
            failed = np.flatnonzero(~self._possible(j, values))
            if not failed.size:
                return None
            inside, outside = values[failed[0] - 1], values[failed[0]]
            values = np.append(inside + (outside - inside) * _SECTIONS[:-1], outside)
        return float(inside), float(outside)

    def _stays(self, j: int, inside: float, outside: float) -> bool:
        """Whether an edge stays put as the other parameters move."""
        others = self._start + _NUDGE * _irregular(len(self._start)) * (np.abs(self._start) + _SHORT_OF * self.size)
        return self._possible(j, np.array([inside, outside]), others).tolist() == [True, False]

    def _possible(self, j: int, values: Array, others: Array | None = None) -> Mask:
        return np.count_nonzero(~np.isfinite(self._at(j, values, self._data, others)), axis=1) == 0

    def _with(self, y: Array, rows: Integers) -> Observations:
        """These responses, with the covariates of these rows."""
        return self._whole.part(rows).at(y)

    def _at(self, j: int, values: Array, data: Observations, others: Array | None = None) -> Array:
        """A row of log densities for each of the jth parameter's values."""
        theta = list(self._start if others is None else others)
        theta[j] = values[:, None]
        return np.broadcast_to(self._log_density(data, theta), (len(values), len(data.y)))


def _irregular(count: int) -> Array:
    """Numbers near 1 with no simple relation among them, so that no nudges cancel."""
    return np.sqrt(np.arange(2, count + 2))
