"""One parameter's draws, with a mean and an sd only where the draws can speak for them."""

import math
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.posterior.credible import EqualTailed
from tui_infer.core.posterior.diagnostics import Draws
from tui_infer.core.posterior.sampling.outskirts import Outskirt

_UNSEEN_VARIANCE = 0.1  # the share of it that may lie beyond the draws
_DOMINANT = 0.2  # the share of it that the draws at one point may hold
_BINS = 24
_CLEAR = 0.7  # a valley, as a share of the lower of the heights either side
_BY_CHANCE = 4.0  # standard errors of a count


class Margin(Draws, EqualTailed):
    """A `mean` or `sd` that diverges is infinite. One that is undefined, or rests on too few draws, is NaN."""

    def __init__(self, values: Array, sides: tuple[Outskirt, Outskirt], log_total: float) -> None:
        super().__init__(values)
        self._sides, self._log_total = sides, log_total

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    def lacks(self, order: int) -> list[float]:
        """The infinities towards which this moment was seen to diverge."""
        return [side.bound for side in self._sides if side.steady and side.may_lack(order)]

    @cached_property
    def mean(self) -> float:
        """Without a variance, an average of draws has no standard error, and is not given."""
        if self.lacks(1):
            return sum(self.lacks(1))
        known = math.isfinite(self.sd) or (any(side.steady for side in self._sides) and self._variance_is_seen(1))
        return float(self.values.mean()) if known else math.nan

    @cached_property
    def sd(self) -> float:
        if self.lacks(2):
            return math.inf if len(self.lacks(1)) < 2 else math.nan
        points, repeats = np.unique(self.values, return_counts=True)
        squares = repeats * (points - self.values.mean()) ** 2
        known = squares.max() < _DOMINANT * squares.sum() and self._variance_is_seen(_UNSEEN_VARIANCE)
        return float(self.values.std(ddof=1)) if known else math.nan

    def unseen(self, order: int = 0) -> float:
        """Roughly what lies beyond all the draws: of the probability, or of a moment."""
        ends = zip(self._sides, (self.values.min(), self.values.max()), strict=True)
        return sum(side.beyond(float(end), self.median, order, self._log_total) for side, end in ends)

    def _variance_is_seen(self, but_for: float) -> bool:
        return not any(side.may_lack(2) for side in self._sides) and self.unseen(2) < but_for * self.values.var()

    @cached_property
    def has_valley(self) -> bool:
        """Whether the histogram dips between two peaks by more than chance would make it."""
        counts = np.histogram(self.values, _BINS, self.interval(0.99))[0] * min(self.bulk_size / self.values.size, 1)
        sides = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
        return bool(np.any((counts < _CLEAR * sides) & (sides - counts > _BY_CHANCE * np.sqrt(sides + counts))))
