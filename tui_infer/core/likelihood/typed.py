"""A model given only by a formula for its log density. Its parameters' ranges are found from where that is finite."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.likelihood.chart import Chart
from tui_infer.core.likelihood.corners import FAR_OFF
from tui_infer.core.likelihood.model import Derivatives, Known, LogDensity, Model, Range, Term, Theta, landmarks
from tui_infer.core.likelihood.support import Support

_USUAL_BOUNDS = (-1.0, 0.0, 1.0)
_OUTWARDS = np.pi * 2.0 ** np.arange(-6, 14)  # in the data's range, and unlikely to land on a round number
_LADDER = 2.0 ** np.arange(-60, 60)
_SECTIONS = np.linspace(0, 1, 65)
_VANISHED = -300  # a log density so low that it is overflow or underflow, and not the support, that ends it
_DETOURS = np.array([-4, -2, -1, 1, 2, 4])


class Typed(Model):
    """`start` must give every observation in `y` a finite log density. The `bounds` found hold for these data only."""

    stable = False

    def __init__(
        self,
        log_density: LogDensity,
        derivatives: Callable[[Array, Theta], Derivatives],
        start: Mapping[str, float],
        y: Array,
        support: Support | None = None,
    ) -> None:
        self.support = support  # if `log_density` is known to end at a parameter
        self._log_density, self._derivatives = log_density, derivatives
        self.names, self._start = tuple(start), np.array(list(start.values()), dtype=float)
        with np.errstate(all="ignore"):
            probe = _Probe(log_density, self._start, y.ravel())
            self.domains = tuple((probe.usual_bound(j, -1), probe.usual_bound(j, 1)) for j in range(len(start)))
            ends = [
                [probe.bound(j, *end) for end in zip((-1, 1), each, strict=True)] for j, each in enumerate(self.domains)
            ]
            self._felt = [probe.feels_the_data(j) for j in range(len(start))]
            self.corners = tuple(j for j in range(len(start)) if self._has_corners(j, y.ravel()))
        self._bounds = [(low, high) for (low, _), (high, _) in ends]
        low, high = np.transpose(self._bounds)
        inward = np.minimum((high - low) / 10, probe.size / 100)  # a start on a bound would pass for the maximum
        self._start = self._start + inward * (1.0 * (self._start <= low) - (self._start >= high))
        self.regular = not (support or self.corners or any(moves for each in ends for _, moves in each))

    def log_density(self, y: Array, theta: Theta) -> Array:
        return self._log_density(y, theta)

    def derivatives(self, y: Array, theta: Theta) -> Derivatives:
        return self._derivatives(y, theta)

    def bounds(self, y: Array) -> Sequence[Range]:
        return self._bounds

    def start(self, y: Array, known: Known) -> Sequence[Term]:
        """The start given, then that with each parameter in turn moved, or put among the data."""
        moving = [value is None and j not in self.corners for j, value in enumerate(known)]  # a corner needs no start
        options = [self._detours(j, y) if each else np.empty((len(y), 0)) for j, each in enumerate(moving)]
        owners = np.repeat(np.arange(-1, len(known)), [1, *(each.shape[1] for each in options)])
        moved = np.concatenate([y[:, :1], *options], axis=1)
        return [np.where(owners == j, moved, start) for j, start in enumerate(self._start)]

    def _has_corners(self, j: int, y: Array) -> bool:
        """Whether the score turns from positive to negative with no curvature to show for it."""
        theta, reach = list(self._start), np.ptp(y) / np.pi or 1.0
        theta[j] = np.array([[-FAR_OFF], [y.min() + reach], [self._start[j] + reach], [FAR_OFF]])
        score, observed = self._derivatives(landmarks(y, most=20), theta)
        turns = np.broadcast_to(score[j], np.broadcast_shapes(np.shape(score[j]), (4, 1))).sum(axis=1)
        return bool(not np.any(observed[j][j]) and turns[0] > 0 > turns[-1])

    def _detours(self, j: int, y: Array) -> Array:
        low, high = np.array(self._bounds[j])
        start = self._start[j]
        nearby = Chart(start, low, high, np.abs(start)).travel(_DETOURS)
        among = landmarks(y, most=40 // len(self.names))
        options = np.concatenate([np.broadcast_to(nearby, (len(y), len(nearby))), among], axis=1)
        options = np.where((options > low) & (options < high), options, np.nan)
        like_a_location = self._felt[j] and ((np.isinf(low) and np.isinf(high)) or len(self.names) == 1)
        return options if like_a_location else options[:, : len(nearby)]


class _Probe:
    """The log density as one parameter moves from the start, at some of the data and at values far beyond them."""

    def __init__(self, log_density: LogDensity, start: Array, y: Array) -> None:
        self._log_density, self._start = log_density, start
        self._data = np.quantile(y, np.linspace(0, 1, 33), method="nearest")
        self.size = np.ptp(y) or abs(y[0]) or 1.0
        self._beyond = np.array([y.min() - self.size * _OUTWARDS, y.max() + self.size * _OUTWARDS])
        beside = self._data + self.size * np.array([[-1], [1]]) / 1000 / np.pi
        anywhere = np.concatenate([beside, self._beyond], axis=None)
        self._anywhere = anywhere[np.isfinite(log_density(anywhere, list(start)))]  # none is round, as a bound may be
        self._at_start = log_density(self._data, list(start))

    def feels_the_data(self, j: int) -> bool:
        """Whether it matters where among the data the parameter is put. If not, it is in quite other units."""
        first, last = self._at(j, self._data[[0, -1]], self._data)
        return not np.all(np.abs(first - last) < 0.01)

    def usual_bound(self, j: int, direction: int) -> float:
        """The nearest of −1, 0 and 1 in this direction at which the formula ends or has a pole, or else infinity."""
        centres = np.concatenate([self._data, self._start, [0]])  # where a vanishing scale might make a spike
        for bound in _USUAL_BOUNDS[::direction]:
            if (bound - self._start[j]) * direction < 0:
                continue
            small = 1e-9 * (abs(bound) or abs(self._start[j]) or 1) * direction
            inside, outside = self._at(j, bound + np.array([-small, small]), self._anywhere)
            near, nearer, at = self._at(j, bound - np.array([1000 * small, small, 0]), centres)
            spike = np.any(nearer > np.maximum(near, self._at_start.max()) + 1)
            pit = np.mean((nearer < near - 1)[: len(self._data)]) > 0.5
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
        if not np.isfinite(
            self._at(j, np.array([outside]), np.append(self._data, self._anywhere))
        ).any():  # the same for every y
            return (bound if bound == float(f"{bound:.4g}") else usual), False
        short = np.array([inside + (self._start[j] - inside) / 1000])
        at_data, far_off = self._at(j, short, self._data), self._at(j, short, self._beyond[:, -1])
        lost = ~np.isfinite(self._at(j, np.array([outside]), self._data))
        if np.any(lost & (at_data < np.minimum(self._at_start, _VANISHED))):
            return usual, False
        # A formula that is still rising far from the data is meant for a support that it does not state.
        return (bound if self._stays(j, inside, outside) else usual), not np.any(far_off > at_data.max() + 3)

    def _edge(self, j: int, direction: int, usual: float) -> tuple[float, float] | None:
        """Neighbouring values either side of where the data's likelihood first fails, short of the usual bound."""
        start = self._start[j]
        values = np.concatenate([[start], start + direction * (abs(start) + self.size) * _LADDER])
        if np.isfinite(usual):
            values = np.append(values[(usual - values) * direction > 0], usual + 1e-6 * (start - usual))
        for _ in range(12):
            failed = np.flatnonzero(~self._possible(j, values))
            if not failed.size:
                return None
            inside, outside = values[failed[0] - 1], values[failed[0]]
            values = np.append(inside + (outside - inside) * _SECTIONS[:-1], outside)
        return float(inside), float(outside)

    def _stays(self, j: int, inside: float, outside: float) -> bool:
        """Whether an edge stays put as the other parameters move."""
        others = self._start + 1e-4 * np.sqrt(np.arange(2, len(self._start) + 2)) * (
            np.abs(self._start) + 1e-6 * self.size
        )
        return self._possible(j, np.array([inside, outside]), others).tolist() == [True, False]

    def _possible(self, j: int, values: Array, others: Array | None = None) -> Mask:
        return np.count_nonzero(~np.isfinite(self._at(j, values, self._data, others)), axis=1) == 0

    def _at(self, j: int, values: Array, y: Array, others: Array | None = None) -> Array:
        theta = list(self._start if others is None else others)
        theta[j] = values[:, None]
        return np.broadcast_to(self._log_density(y, theta), (len(values), len(y)))
