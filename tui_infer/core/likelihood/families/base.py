"""A built-in family: a distribution, with the derivatives, information and starting values that fitting needs."""

from typing import Any, ClassVar

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import Distribution
from tui_infer.core.likelihood.model import Model, Theta

_LEAST_SPREAD = 1e-5  # relative to their size, below which two values would lose digits that the sample has


class Family(Model):
    distribution: ClassVar[type[Distribution]]

    def __init__(self) -> None:
        self.names = tuple(self.distribution.parameters)
        self.domains = tuple((each.lower, each.upper) for each in self.distribution.parameters.values())
        self.discrete = self.distribution.discrete

    def law(self, theta: Theta) -> Any:
        return self.distribution(*theta)

    def log_density(self, y: Array, theta: Theta) -> Array:
        return self.law(theta).log_density(y)


def mean(values: Array) -> Array:
    """The mean of each sample, as a column. That of equal values is exactly their value."""
    first = values[..., :1]
    return first + (values - first).mean(axis=-1, keepdims=True)


def spread(values: Array, centre: Array) -> Array:
    """The root mean square distance of each sample from a centre, as a column."""
    return np.sqrt(((values - centre) ** 2).mean(axis=-1, keepdims=True))


def given(known: Array | None, otherwise: Array) -> Array:
    return otherwise if known is None else known


def pair(y: Array, small: Array, large: Array) -> tuple[Array, Array] | None:
    """Two values for each sample, each standing for half of it, unless they are too close to carry its information."""
    if not np.all((large - small > _LEAST_SPREAD * np.abs(large)) & np.isfinite(large - small)):
        return None
    return np.concatenate([small, large], axis=-1), np.full(2, y.shape[-1] / 2)
