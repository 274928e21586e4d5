"""Who is at risk at each time of an event, arranged so that sums over all the risk sets take one pass."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask

_SAME_TIME = 1e-10  # of a time: more than is lost in subtracting two dates, and less than any clock can tell
_NODES = 10  # of a Gauss rule, whose error is 6⁻²⁰ if the nearest pole is a panel's length away


def tied(times: Array) -> Array:
    """With times that differ only by rounding, as 0.1 + 0.2 and 0.3 do, made equal."""
    distinct, place = np.unique(times, return_inverse=True)
    apart = np.append(True, np.diff(distinct) > _SAME_TIME * np.minimum(np.abs(distinct[1:]), np.ptp(distinct)))
    return times if apart.all() else distinct[apart][np.cumsum(apart) - 1][place]


@dataclass(frozen=True)
class RiskSets:
    """Rows in order of stratum and time, with events first among ties.

    A block starts at each time of an event, and runs to the next. Its risk set is itself and the later blocks of its
    stratum. Rows that are censored before a stratum's first event are in no risk set, and are left out.
    """

    times: Array
    events: Mask
    counts: Array
    strata: Integers
    starts: Integers  # each block's first row, which is an event

    @classmethod
    def of(
        cls, times: Array, events: Mask, counts: Array | None = None, strata: Integers | None = None
    ) -> tuple[Self, Integers]:
        """The sets, and which of the given rows each of theirs is."""
        strata = np.zeros(len(times), np.int64) if strata is None else strata
        rows = np.lexsort((~events, times, strata))
        last_event = np.maximum.accumulate(np.where(events[rows], strata[rows], -1))
        rows = rows[last_event == strata[rows]]
        times, events, strata = times[rows], events[rows], strata[rows]
        opens = events & np.append(True, (np.diff(times) != 0) | (np.diff(strata) != 0))
        counts = np.ones(len(rows)) if counts is None else counts[rows]
        return cls(times, events, counts, strata, np.flatnonzero(opens)), rows

    @cached_property
    def block(self) -> Integers:
        """Each row's."""
        return np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=len(self.times)))

    @cached_property
    def failing(self) -> Array:
        """The events that each row stands for."""
        return self.counts * self.events

    @cached_property
    def joined(self) -> Mask:
        """Whether each block but the last has the same stratum as the next."""
        return np.diff(self.strata[self.starts]) == 0

    def totals(self, values: Array) -> Array:
        """Over each block, along the last axis."""
        return np.add.reduceat(values, self.starts, axis=-1)

    def highest(self, values: Array) -> Array:
        """The greatest value in each risk set, to within rounding."""
        own = np.maximum.reduceat(values, self.starts)
        lift = np.ptp(own) * self.strata[self.starts]  # so that no later stratum is higher
        return np.maximum.accumulate((own - lift)[::-1])[::-1] + lift

    @cached_property
    def efron(self) -> tuple[Integers, Array, Array]:
        """Blocks, shares f and weights w, for which Σ w g(f) is Σ g(r/d) over r < d, for a block's d events.

        Efron's terms have their poles at f ≥ 1. So the sum is cut into panels that double in length away from there,
        and each has Gauss's rule for equally spaced points. That is exact to rounding, and costs only log d.
        """
        deaths = self.totals(self.failing)
        edges = np.append(0, _NODES * 2.0 ** np.arange(np.log2(deaths.max()) + 1))
        blocks, panels = np.nonzero(deaths[:, None] > edges[:-1])
        lengths = np.minimum(deaths[blocks], edges[panels + 1]) - edges[panels]
        distinct, place = np.unique(lengths, return_inverse=True)
        nodes, weights = _gauss_rules(distinct)
        panel, node = np.nonzero((weights > 0)[place])
        from_the_end = (edges[panels] + (lengths + 1) / 2)[panel] + nodes[place[panel], node]
        return blocks[panel], 1 - from_the_end / deaths[blocks[panel]], weights[place[panel], node]


def running(terms: Array, carried: Array) -> Array:
    """y along the last axis, where y[k + 1] = terms[k + 1] + carried[k] y[k], by doubling (Hillis and Steele, 1986)."""
    sums, reach = terms.copy(), 1
    while carried.any():
        sums[..., reach:] += carried * sums[..., :-reach]
        carried, reach = carried[reach:] * carried[:-reach], 2 * reach
    return sums


def running_back(terms: Array, carried: Array) -> Array:
    """The same from the other end: y[k] = terms[k] + carried[k] y[k + 1]."""
    return running(terms[..., ::-1], carried[::-1])[..., ::-1]


def _gauss_rules(lengths: Array) -> tuple[Array, Array]:
    """For sums over so many points, one apart and centred on 0, from Gram's polynomials (Golub and Welsch, 1969)."""
    k, jacobi = np.arange(1, _NODES), np.zeros((len(lengths), _NODES, _NODES))
    jacobi[:, k, k - 1] = k / 2 * np.sqrt(np.maximum(lengths[:, None] ** 2 - k**2, 0) / (4 * k**2 - 1))
    nodes, vectors = np.linalg.eigh(jacobi)
    return nodes, lengths[:, None] * vectors[:, 0] ** 2
