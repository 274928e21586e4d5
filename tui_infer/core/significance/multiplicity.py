"""Adjusted p-values: the least level at which each of a family of tests is rejected.

A family lies along the last axis, so many can be adjusted at once. NaN is a test that was not made, and is not counted.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.floats import ROUNDING


class AdjustedPValues:
    """Each rule's adjusted values, in the order of `p`. A rule rejects at level α where they are at most α."""

    def __init__(self, p: ArrayLike) -> None:
        self.p = np.asarray(p, dtype=float)
        self.tests = np.sum(~np.isnan(self.p), axis=-1, keepdims=True)

    @cached_property
    def bonferroni(self) -> Array:
        return np.minimum(self.tests * self.p, 1)

    @cached_property
    def holm(self) -> Array:
        """Holm's (1979) step-down rule: the running maximum of (m − i + 1)p₍ᵢ₎."""
        return self._unsorted(np.maximum.accumulate((self.tests - self._ranks + 1) * self.ordered, axis=-1))

    @cached_property
    def bh(self) -> Array:
        """Benjamini and Hochberg's (1995) step-up rule: the least of mp₍ⱼ₎/j over j ≥ i."""
        ratios = self.tests / self._ranks * self.ordered
        return self._unsorted(np.fmin.accumulate(ratios[..., ::-1], axis=-1)[..., ::-1])

    @cached_property
    def by(self) -> Array:
        """Benjamini and Yekutieli's (2001) rule, which holds under any dependence."""
        return np.minimum(self.bh * self.dependence_factor, 1)

    @property
    def dependence_factor(self) -> Array:
        """1 + 1/2 + … + 1/m."""
        return np.maximum(digamma(self.tests + 1) + np.euler_gamma, 1)

    @cached_property
    def ordered(self) -> Array:
        return np.take_along_axis(self.p, self.order, axis=-1)

    @cached_property
    def order(self) -> Integers:
        return np.argsort(self.p, axis=-1)

    @property
    def _ranks(self) -> Integers:
        return np.arange(1, self.p.shape[-1] + 1)

    def _unsorted(self, adjusted: Array) -> Array:
        result = np.empty_like(self.p)
        np.put_along_axis(result, self.order, np.minimum(adjusted, 1), axis=-1)
        return result


def rejects(adjusted: Array, level: float) -> Mask:
    """Where adjusted p-values are at most the level, or would be but for rounding."""
    return adjusted <= level * (1 + ROUNDING)
