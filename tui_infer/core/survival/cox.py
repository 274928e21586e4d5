"""Cox's (1972) partial likelihood, with Efron's (1977) rule for ties.

Where d events are tied, the rth of them is set against the risk set less the share r/d of each of the d. Each risk
set's sums are in units of its own largest hazard, so that none overflows or vanishes.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.concave import Comparisons, Concave, Slopes
from tui_infer.core.glm import Recession
from tui_infer.core.survival.risk_sets import RiskSets, running, running_back


@dataclass(frozen=True)
class Cox(Concave):
    """The matrix has no intercept, and its rows are those of `sets`. Make one with `cox_model`."""

    sets: RiskSets

    @cached_property
    def comparisons(self) -> Comparisons:
        """The likelihood never falls if every event is at the top of its risk set.

        It is enough that a block's first event is level with its other events, and no lower than its censored rows or
        than the next block's first.
        """
        sets, above = self.sets, self.sets.starts[self.sets.block]
        above[sets.starts[1:][sets.joined]] = sets.starts[:-1][sets.joined]
        level = sets.events.copy()
        level[sets.starts] = False
        return Comparisons.of(self.matrix[above] - self.matrix, level, self.matrix)

    def beyond(self, found: Recession) -> "Cox":
        """Rows that fall behind leave the risk sets, and a block that does so starts a new stratum."""
        sets, kept = self.sets, self.sets.events | ~found.rows
        strata = sets.strata + np.cumsum(found.rows & sets.events)
        return cox_model(
            self.matrix[kept], sets.times[kept], sets.events[kept], self.offset[kept], sets.counts[kept], strata[kept]
        )

    def slopes(self, theta: Array, curvature: bool = False, emphasis: Array | float = 1.0) -> Slopes:
        """In the score and the information, each block's terms are multiplied by its `emphasis`."""
        sets, q = self.sets, self._positions
        eta = theta @ q + self.offset
        top = sets.highest(eta)
        eta -= top[sets.block]
        hazards, carried = sets.counts * np.exp(eta), np.exp(np.where(sets.joined, np.diff(top), -np.inf))
        failing, (blocks, shares, weights) = hazards * sets.events, sets.efron
        risk = running_back(sets.totals(hazards), carried)[blocks] - shares * sets.totals(failing)[blocks]

        def by_block(terms: Array) -> Array:
            return np.bincount(blocks, terms).astype(float, copy=False) * emphasis

        steps = weights / risk
        expected = hazards * running(by_block(steps), carried)[sets.block]
        expected -= failing * by_block(steps * shares)[sets.block]
        seen = sets.failing * (emphasis[sets.block] if isinstance(emphasis, np.ndarray) else emphasis)
        information = np.empty(0)
        if curvature:
            whole, tied = running_back(sets.totals(q * hazards), carried), sets.totals(q * failing)
            plain, crossed, squared = (by_block(steps / risk * shares**power) for power in range(3))
            means = (whole * plain - tied * crossed) @ whole.T + (tied * squared - whole * crossed) @ tied.T
            information = (q * expected) @ q.T - means
        return Slopes(float(sets.failing @ eta - weights @ np.log(risk)), q @ (seen - expected), information)

    @cached_property
    def _positions(self) -> Array:
        """(p, n), in the basis, and measured from the first row of each stratum."""
        first = np.searchsorted(self.sets.strata, self.sets.strata)
        return self.basis.to_coefficients.T @ (self.matrix - self.matrix[first])[:, list(self.basis.kept)].T


def cox_model(
    matrix: Array,
    times: Array,
    events: Mask,
    offset: Array | None = None,
    counts: Array | None = None,
    strata: Integers | None = None,
) -> Cox:
    """There must be an event. Each row stands for `counts` cases, and each stratum has its own baseline hazard."""
    sets, rows = RiskSets.of(times, events, counts, strata)
    return Cox(matrix[rows], np.zeros(len(rows)) if offset is None else offset[rows], sets)
