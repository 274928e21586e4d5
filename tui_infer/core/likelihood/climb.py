"""Newton's method from many points at once, which tells a maximum from an escape to a bound.

Near a maximum the steps shrink with the gain. On the way to a bound, finite or not, the gain vanishes and the steps,
measured in a `Chart`, do not.
"""

from dataclasses import dataclass, fields

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.likelihood.chart import Chart
from tui_infer.core.likelihood.function import Likelihood
from tui_infer.core.likelihood.matrices import SINGULAR, decompose, diagonal

_MOST_STEPS, _MOST_HALVINGS = 150, 24
_LONGEST_STEP, _STEADY, _LONG_STEP = 3.0, 0.9, 3e-3
_SETTLED, _SETTLED_AT_BOUND, _SETTLED_IN_NOISE = 1e-10, 1e-13, 1e-6  # twice the gain that a step promises
_FLAT = 1e4  # a variance, in the chart
_FAR, _FURTHEST = 20.0, 230.0  # powers of e
_STILL_RISING = 0.01


@dataclass
class Summits:
    """Where climbs ended, a row for each. `edge` is −1 or 1 for a parameter that went to its lower or upper bound.

    `theta` is then a point short of the bound, with the same likelihood unless that is `unbounded`.
    """

    theta: Array
    loglik: Array
    edge: Array
    converged: Mask
    unbounded: Mask

    @classmethod
    def at(cls, theta: Array, loglik: Array) -> "Summits":
        return cls(theta.copy(), loglik, np.zeros(theta.shape), np.zeros(len(theta), bool), np.zeros(len(theta), bool))

    def __getitem__(self, rows: Integers | Mask) -> "Summits":
        return Summits(*(getattr(self, each.name)[rows] for each in fields(self)))

    def __setitem__(self, rows: Integers | Mask, other: "Summits") -> None:
        for each in fields(self):
            getattr(self, each.name)[rows] = getattr(other, each.name)

    def __add__(self, other: "Summits") -> "Summits":
        return Summits(*(np.concatenate([getattr(self, e.name), getattr(other, e.name)]) for e in fields(self)))

    @property
    def interior(self) -> Mask:
        return self.converged & ~self.edge.any(axis=1)


@np.errstate(all="ignore")
def climb(likelihood: Likelihood, start: Array, rows: Integers, free: Integers) -> Summits:
    """The local maximum above each row of `start`, over the parameters numbered in `free`."""
    summits = Summits.at(start, likelihood.log_at(start, rows))
    going = np.flatnonzero(np.isfinite(summits.loglik))
    if not free.size:
        summits.converged[:] = True
    elif going.size:
        party = _Party(likelihood, summits, going, rows[going], free)
        for steps_left in reversed(range(_MOST_STEPS)):
            party.advance(last=not steps_left)
            if not party.going.size:
                break
    return summits


class _Party:
    """The climbs still under way. Each writes its place in `summits`, and leaves when it is done."""

    def __init__(self, likelihood: Likelihood, summits: Summits, going: Integers, rows: Integers, free: Integers):
        self._likelihood, self._summits, self._free = likelihood, summits, free
        self.going, self._rows = going, rows
        self._origin = summits.theta[going][:, free]
        self._low, self._high = likelihood.low[rows][:, free], likelihood.high[rows][:, free]
        self._unit: Array | None = None  # the charts' slopes at the origin

    def advance(self, last: bool) -> None:
        theta = self._summits.theta[self.going]
        chart, gradient, curvature, travelled = self._survey(theta)
        step, gain, variance, concave = _newton_step(gradient, curvature)
        far, flat = travelled > _FAR, variance > _FLAT
        running = ~(np.abs(step) <= _LONG_STEP) & (far | flat)
        escaping = running.any(axis=1)
        rounding = (np.abs(diagonal(curvature)) * (2 * np.spacing(chart.at) / chart.slope) ** 2).sum(axis=1)
        enough = np.where(escaping, _SETTLED_AT_BOUND, np.where(flat.any(axis=1), _SETTLED**2, _SETTLED))
        soaring = np.zeros(len(theta), bool)
        if not self._likelihood.model.stable:  # stop before rounding error makes hills of its own
            soaring[:] = (running & (step > _STEADY) & np.isinf(chart.high) & ~chart.linear).any(axis=1)
            enough[soaring] = _SETTLED_IN_NOISE * self._likelihood.n
        settled = concave & (gain < enough + rounding)
        trying = ~settled & np.isfinite(gain) & (travelled < _FURTHEST).all(axis=1) & (not last)
        moved = self._search_line(theta, chart, step, trying)
        if moved.all():
            return
        arrived = ~moved & ~escaping & (settled | (trying & (gain < _SETTLED_IN_NOISE)))
        # These are so near that one more step needs no checking.
        polished = arrived & concave & ~flat.any(axis=1) & (gain < _SETTLED_IN_NOISE)
        self._summits.theta[self.going[polished, None], self._free] = chart.move(step)[polished]
        self._summits.loglik[self.going[polished]] += gain[polished] / 2
        stuck = ~far.any(axis=1) & ~(gain < _STILL_RISING)  # at a corner, with no way up
        self._summits.converged[self.going] = arrived | (escaping & ~stuck)
        gone = ~moved & escaping
        if gone.any():
            heading = np.sign(chart.at - self._origin + np.nan_to_num(step * chart.slope))
            self._summits.edge[self.going[gone, None], self._free] = (running * heading)[gone]
            rising = (running & far & ~(gradient * heading <= _STILL_RISING)).any(axis=1)
            self._summits.unbounded[self.going] = gone & rising
            levelled = gone & settled & ~rising  # the steps not taken would add up to the whole of `gain`
            last_step = np.where(running | ~(soaring & levelled)[:, None], 0, step)  # for those that stopped early
            self._summits.theta[self.going[levelled, None], self._free] = chart.move(last_step)[levelled]
            self._summits.loglik[self.going[levelled]] += (gain - (gradient * last_step).sum(axis=1) / 2)[levelled]
        self._keep(moved)

    def _survey(self, theta: Array) -> tuple[Chart, Array, Array, Array]:
        """The chart here, the first and minus the second derivatives in it, and how far each parameter has come."""
        score, observed = self._likelihood.derivatives_at(theta, self._rows)
        n = self._likelihood.n
        at, score, observed = theta[:, self._free], score[:, self._free], observed[:, self._free[:, None], self._free]
        if self._unit is None:
            spread = (np.abs(diagonal(observed)) / n + (score / n) ** 2) ** -0.5  # of one observation
            spread = np.where(np.isfinite(spread) & (spread > 0), spread, np.abs(at) + (at == 0))
            self._unit = Chart(at, self._low, self._high, spread).slope
        chart = Chart(at, self._low, self._high, np.hypot(self._unit, at - self._origin))
        gradient = score * chart.slope
        curvature = observed * chart.slope[:, :, None] * chart.slope[:, None, :]
        curvature -= (gradient * chart.bend)[:, :, None] * np.eye(len(self._free))
        return chart, gradient, curvature, np.abs(np.log(chart.slope / self._unit))

    def _search_line(self, theta: Array, chart: Chart, step: Array, trying: Mask) -> Mask:
        """Halve the steps until they gain, and say which did. A whole step may lose what is only rounding error."""
        moved, pending = np.zeros(len(theta), bool), np.flatnonzero(trying)
        before = self._summits.loglik[self.going]
        noise = 1e-14 * (np.abs(before) + self._likelihood.n)
        for halvings in range(_MOST_HALVINGS):
            if not pending.size:
                break
            theta[:, self._free] = chart.move(step / 2**halvings)
            after = self._likelihood.log_at(theta[pending], self._rows[pending])
            better = np.isfinite(after) & (after > before[pending] + (noise if halvings else -noise)[pending])
            taken, pending = pending[better], pending[~better]
            self._summits.theta[self.going[taken]] = theta[taken]
            self._summits.loglik[self.going[taken]] = after[better]
            moved[taken] = True
        return moved

    def _keep(self, kept: Mask) -> None:
        assert self._unit is not None
        self.going, self._rows, self._origin = self.going[kept], self._rows[kept], self._origin[kept]
        self._low, self._high, self._unit = self._low[kept], self._high[kept], self._unit[kept]


def _newton_step(gradient: Array, curvature: Array) -> tuple[Array, Array, Array, Mask]:
    """A step uphill, twice the gain it promises, each parameter's variance, and whether the surface is concave."""
    own, least = diagonal(curvature), np.abs(gradient) / _LONGEST_STEP
    # Curvature is added where one parameter would leap, so that the others need not wait for it.
    added = np.where(np.abs(own) < least, np.copysign(least, own) - own, 0)
    values, directions = decompose(curvature + added[:, :, None] * np.eye(gradient.shape[1]))
    pull = np.einsum("bi,bik->bk", gradient, directions)
    sizes = np.maximum(np.abs(values), SINGULAR)
    lengths = np.where((sizes < 10 * SINGULAR) & (np.abs(pull) < 1e-9), 0, pull / sizes)  # no drifting along a ridge
    convex = values < -1e-7
    lengths = np.where(convex, np.copysign(np.maximum(np.abs(lengths), 0.1), pull), lengths)  # off a saddle
    step = np.einsum("bik,bk->bi", directions, lengths)
    step /= np.maximum(np.abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP, 1)
    variance = np.einsum("bik,bk->bi", directions**2, 1 / sizes)
    return step, (pull * lengths).sum(axis=1), variance, ~convex[:, 0]
