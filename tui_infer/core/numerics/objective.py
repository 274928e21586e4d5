"""A function to be maximised, and the maxima found."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Protocol

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask


class Objective(Protocol):
    """A function of p parameters for each sample of a batch, on the scale of a log likelihood.

    Points come as the rows of `theta`, (k, p), and `samples`, (k,), gives the number of each one's sample.
    """

    n: int  # the terms that it sums
    low: Array  # the parameters' bounds, (samples, p)
    high: Array
    stable: bool  # whether its formulas keep their digits as a parameter grows without bound

    def value_at(self, theta: Array, samples: Integers) -> Array:
        """(k,), and −∞ where the point is impossible."""

    def derivatives_at(self, theta: Array, samples: Integers) -> tuple[Array, Array]:
        """The gradient, (k, p), and minus the Hessian, (k, p, p)."""


class Smooth:
    """The objective of one sample, from two functions of `theta` alone. The last `scales` parameters are positive."""

    stable = True

    def __init__(
        self,
        value: Callable[[Array], Array],
        derivatives: Callable[[Array], tuple[Array, Array]],
        size: int,
        n: int,
        scales: int = 0,
    ) -> None:
        self._value, self._derivatives, self.n = value, derivatives, n
        self.low, self.high = np.full((1, size), -np.inf), np.full((1, size), np.inf)
        self.low[:, size - scales :] = 0

    def value_at(self, theta: Array, samples: Integers) -> Array:
        return self._value(theta)

    def derivatives_at(self, theta: Array, samples: Integers) -> tuple[Array, Array]:
        return self._derivatives(theta)


@dataclass
class Maxima:
    """Where some ascents ended, a row for each.

    `edge` is −1 or 1 for a parameter that went to its lower or upper bound, finite or not. `theta` is then a point
    short of the bound, with the same `value` unless the objective is `unbounded` there.
    """

    theta: Array
    value: Array
    edge: Array
    converged: Mask
    unbounded: Mask

    @classmethod
    def at(cls, theta: Array, value: Array, converged: Mask | bool = False) -> Maxima:
        count = len(theta)
        return cls(theta.copy(), value, np.zeros(theta.shape), np.full(count, converged), np.zeros(count, bool))

    @classmethod
    def none(cls, size: int) -> Maxima:
        return cls.at(np.empty((0, size)), np.empty(0))

    def __len__(self) -> int:
        return len(self.theta)

    def __getitem__(self, rows: Integers | Mask | slice) -> Maxima:
        return Maxima(*(getattr(self, each.name)[rows] for each in fields(self)))

    def __setitem__(self, rows: Integers | Mask, other: Maxima) -> None:
        for each in fields(self):
            getattr(self, each.name)[rows] = getattr(other, each.name)

    def __add__(self, other: Maxima) -> Maxima:
        return Maxima(*(np.concatenate([getattr(self, e.name), getattr(other, e.name)]) for e in fields(self)))

    @property
    def interior(self) -> Mask:
        return self.converged & ~self.edge.any(axis=1)


def one_sample(theta: Array) -> Integers:
    """The `samples` of points that all belong to a single sample."""
    return np.zeros(len(theta), np.int64)
