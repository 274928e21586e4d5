"""The data that a model is fitted to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.errors import UserError

_LARGEST = 1e100  # response: its square, summed over any number of rows, is far from overflow


@dataclass(frozen=True)
class Observations:
    """The last axis of `y` runs over a sample, and any before it over a batch of samples. The rest are (n,)."""

    y: Array
    covariates: Mapping[str, Array] = field(default_factory=dict)
    censored: Mask | None = None  # where the true value is known only to exceed y
    frequencies: Array | None = None  # how many observations each stands for, if not one

    @classmethod
    def of(cls, data: Observations | ArrayLike) -> Observations:
        return data if isinstance(data, Observations) else cls(np.atleast_1d(np.asarray(data, dtype=float)))

    @property
    def plain(self) -> bool:
        """Whether these are just values of y, with any frequencies, in any order."""
        return not self.covariates and self.censored is None

    @property
    def size(self) -> int:
        """The number of observations in a sample."""
        return self.y.shape[-1] if self.frequencies is None else int(self.frequencies.sum())

    def part(self, which: slice | Integers | Mask) -> Observations:
        """Some of the observations of each sample."""
        return Observations(
            self.y[..., which],
            {name: values[which] for name, values in self.covariates.items()},
            None if self.censored is None else self.censored[which],
            None if self.frequencies is None else self.frequencies[which],
        )

    def at(self, y: Array) -> Observations:
        """The same units with other responses, none censored. `y` broadcasts against the covariates."""
        return Observations(y, self.covariates)


def check_size(response: Array, limit: float = _LARGEST) -> None:
    """Refuse a response whose sum of squares could overflow or vanish."""
    largest = float(np.abs(response).max())
    if largest and not 1 / limit <= largest <= limit:
        raise UserError(
            f"the response, with any weights, has size {largest:.3g}. Use units that put it between "
            f"{1 / limit:g} and {limit:g}.",
            "data",
        )
