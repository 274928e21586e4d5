"""A built-in family: a distribution, with the derivatives, information and starting values that fitting needs."""

from typing import Any, ClassVar

import numpy as np
from scipy.special import ndtr

from tui_infer.core.arrays import Array, total_of
from tui_infer.core.distributions import Distribution
from tui_infer.core.likelihood.model import Derivatives, Frequency, Model, Theta
from tui_infer.core.model import Observations

_LEAST_SPREAD = 1e-5  # relative to their size, below which two values would lose digits that the sample has
_NORMAL_SCORES = np.arange(-7.5, 7.6, 0.125)  # of the nodes for an expectation, by the trapezoid rule
_FEW_SCORES = np.array([-1.0, 0.0, 1.0])  # any p + 1 values show a full exponential family's canonical parameter
_NEGLIGIBLE = 1e-13  # a tail of a discrete law
_MOST_COUNTS = 1000  # nodes; a wider law is smooth enough to be summed at intervals


class Family(Model):
    distribution: ClassVar[type[Distribution]]
    exponential: ClassVar[bool] = False  # whether it is a full exponential family

    def __init__(self) -> None:
        self.names = tuple(self.distribution.parameters)
        self.domains = tuple((each.lower, each.upper) for each in self.distribution.parameters.values())
        self.discrete, self.unimodal = self.distribution.discrete, self.unimodal or self.exponential

    def law(self, theta: Theta) -> Any:
        return self.distribution(*theta)

    def log_density(self, data: Observations, theta: Theta) -> Array:
        return self.law(theta).log_density(data.y)

    def derivatives(self, data: Observations, theta: Theta) -> Derivatives:
        return self.density_derivatives(data.y, theta)

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        raise NotImplementedError

    def quadrature(self, data: Observations, theta: Theta) -> tuple[Array, Array]:
        law, axes = self.law(theta), [1] * max(map(np.ndim, theta))
        if self.discrete:
            least, greatest = law.quantile(_NEGLIGIBLE), law.upper_quantile(_NEGLIGIBLE)
            count = min(np.nanmax(greatest - least, initial=0), _MOST_COUNTS) + 1
            nodes = least + np.ceil((greatest - least + 1) / count) * np.arange(count).reshape(-1, *axes)
            return nodes, law.density(nodes)
        z = (_FEW_SCORES if self.exponential else _NORMAL_SCORES).reshape(-1, *axes)
        tails = ndtr(-np.abs(z))
        nodes = np.concatenate([law.quantile(tails[: len(z) // 2]), law.upper_quantile(tails[len(z) // 2 :])])
        return nodes, np.exp(-z * z / 2) + np.zeros(nodes.shape)


def size(values: Array, frequency: Frequency) -> float:
    return float(values.shape[-1] if frequency is None else frequency.sum())


def mean(values: Array, frequency: Frequency) -> Array:
    """The mean of each sample, as a column. That of equal values is exactly their value."""
    first = values[..., :1]
    return first + total_of(values - first, frequency)[..., None] / size(values, frequency)


def spread(values: Array, centre: Array, frequency: Frequency) -> Array:
    """The root mean square distance of each sample from a centre, as a column."""
    return np.sqrt(total_of((values - centre) ** 2, frequency)[..., None] / size(values, frequency))


def given(known: Array | None, otherwise: Array) -> Array:
    return otherwise if known is None else known


def pair(y: Array, small: Array, large: Array, frequency: Frequency) -> tuple[Array, Array] | None:
    """Two values for each sample, each standing for half of it, unless they are too close to carry its information."""
    if not np.all((large - small > _LEAST_SPREAD * np.abs(large)) & np.isfinite(large - small)):
        return None
    return np.concatenate([small, large], axis=-1), np.full(2, size(y, frequency) / 2)
