"""The jackknife (Quenouille, 1956; Tukey, 1958): how a statistic moves as each part of the data is left out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, blocks
from tui_infer.core.distributions import Values, choose
from tui_infer.core.floats import infinities_allowed


@dataclass(frozen=True)
class Jackknife:
    """`left_out` has the statistic without each part, along its last axis. Each stands for `counts` such parts."""

    estimate: Values
    left_out: Array
    counts: Values = 1.0

    @cached_property
    def parts(self) -> float:
        return float(np.broadcast_to(self.counts, self.left_out.shape[-1]).sum())

    @property
    def influence(self) -> Array:
        """(n − 1)(t̄ − t₋ᵢ), which estimates the influence function at each observation."""
        return (self.parts - 1) * (self._mean(self._changes)[..., None] - self._changes)

    @property
    def bias(self) -> Values:
        return (self.parts - 1) * self._mean(self._changes)

    @property
    def se(self) -> Values:
        return np.sqrt(self._mean(self.influence**2) / (self.parts - 1))

    @property
    @infinities_allowed
    def acceleration(self) -> Values:
        """Efron's (1987) a, a sixth of the skewness of the statistic's linear part. It is 0 if nothing moves."""
        skewness = self._mean(self._scaled**3) / self._mean(self._scaled**2) ** 1.5 / self.parts**0.5
        return choose(np.ptp(self.left_out, axis=-1) == 0, 0.0, skewness / 6)

    @property
    @infinities_allowed
    def greatest_share(self) -> Values:
        """Of the variance, that one part accounts for."""
        return 1 / self._mean(self._scaled**2) / self.parts

    @property
    def _scaled(self) -> Array:
        """The influences over the largest, so that their powers exist."""
        return self.influence / abs(self.influence).max(axis=-1, keepdims=True)

    @cached_property
    def _changes(self) -> Array:
        return self.left_out - np.expand_dims(self.estimate, -1)

    def _mean(self, values: Array) -> Array:
        return (self.counts * values).sum(axis=-1) / self.parts


def jackknife(statistic: Callable[[Array], Values], y: ArrayLike) -> Jackknife:
    """Leave out each observation in turn, at a cost of n². `statistic` reduces the last axis, along which they lie.

    Other axes may hold many samples, or the columns of one.
    """
    y = np.asarray(y, dtype=float)
    places = np.arange(y.shape[-1])
    kept = (places[:-1] + (places[:-1] >= places[block, None]) for block in blocks(places.size, y.size))
    return Jackknife(statistic(y), np.concatenate([statistic(y[..., each]) for each in kept], axis=-1))
