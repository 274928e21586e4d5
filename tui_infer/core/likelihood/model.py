"""What the engine needs to know of a model for independent observations."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.model import Observations, Range
from tui_infer.errors import unknown

Theta = Sequence[Array]  # a value for each parameter; each broadcasts against the observations
Known = Sequence[Array | None]  # None for a parameter that is to be estimated
Frequency = Array | None  # how many observations each value stands for, if not one
Term = Array | float
Matrix = Sequence[Sequence[Term]]
Derivatives = tuple[Sequence[Term], Matrix]  # the score and the observed information of each observation
LogDensity = Callable[[Observations, Theta], Array]

_WORK_ON_STARTS = 200_000  # densities: a few milliseconds of trying starts
_INWARD, _LARGE = 0.01, 100  # for a probability or a shape: near a bound, but where the likelihood still has a slope


class Model:
    """The law of one observation. A new one needs `names`, `domains` and the first three methods.

    The last axis of y runs over a sample, and any before it are a batch.
    """

    names: tuple[str, ...]
    domains: tuple[Range, ...]
    regular = True  # False if the support moves with a parameter, or there are corners
    discrete = False
    corners: tuple[int, ...] = ()  # the parameters in which the log likelihood is made of straight pieces
    stable = True  # whether the formulas keep their digits as a parameter grows without bound
    unimodal = False  # whether the likelihood is sure to have one peak, also with a parameter held
    cost = 1  # the densities that one observation takes to work out

    def log_density(self, data: Observations, theta: Theta) -> Array:
        raise NotImplementedError

    def derivatives(self, data: Observations, theta: Theta) -> Derivatives:
        raise NotImplementedError

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        """Where to begin the search, with one candidate or several along the last axis.

        A single candidate on a bound says that the maximum is exactly there.
        """
        raise NotImplementedError

    def score(self, data: Observations, theta: Theta) -> Sequence[Term]:
        """The first of the `derivatives`, for a model that can give them more quickly alone."""
        return self.derivatives(data, theta)[0]

    def information(self, theta: Theta) -> Matrix | None:
        """The expected information in one observation, if it is known."""
        return None

    def law(self, theta: Theta) -> Any:
        """The distribution, with its `cdf`, `quantile` and `sample`, if it is known."""
        return None

    def quadrature(self, data: Observations, theta: Theta) -> tuple[Array, Array] | None:
        """Values of y and their probabilities, along a new first axis, for expectations under this law if known."""
        return None

    def bounds(self, y: Array) -> Sequence[tuple[Term, Term]]:
        """The parameters' ranges given the data: narrower than their domains where the support moves."""
        return self.domains

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        """A few values, and their weights, that have the same likelihood as `y`."""
        return None

    def index(self, name: str) -> int:
        if name not in self.names:
            raise unknown("free parameter", name, self.names)
        return self.names.index(name)

    def fix(self, /, **values: float) -> "Model":
        """This model with some parameters known."""
        return Fixed(self, values) if values else self


class Fixed(Model):
    def __init__(self, whole: Model, values: Mapping[str, float]) -> None:
        self._whole = whole
        self._values = {whole.index(name): np.asarray(value, dtype=float) for name, value in values.items()}
        self._free = [j for j in range(len(whole.names)) if j not in self._values]
        self.names, self.domains = tuple(self._kept(whole.names)), tuple(self._kept(whole.domains))
        self.regular, self.discrete, self.stable = whole.regular, whole.discrete, whole.stable
        self.unimodal, self.cost = whole.unimodal, whole.cost
        self.corners = tuple(k for k, j in enumerate(self._free) if j in whole.corners)

    def log_density(self, data: Observations, theta: Theta) -> Array:
        return self._whole.log_density(data, self._filled(theta))

    def derivatives(self, data: Observations, theta: Theta) -> Derivatives:
        score, observed = self._whole.derivatives(data, self._filled(theta))
        return self._kept(score), [self._kept(row) for row in self._kept(observed)]

    def score(self, data: Observations, theta: Theta) -> Sequence[Term]:
        return self._kept(self._whole.score(data, self._filled(theta)))

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        return self._kept(self._whole.start(y, self._filled(known), frequency))

    def information(self, theta: Theta) -> Matrix | None:
        matrix = self._whole.information(self._filled(theta))
        return None if matrix is None else [self._kept(row) for row in self._kept(matrix)]

    def law(self, theta: Theta) -> Any:
        return self._whole.law(self._filled(theta))

    def quadrature(self, data: Observations, theta: Theta) -> tuple[Array, Array] | None:
        return self._whole.quadrature(data, self._filled(theta))

    def bounds(self, y: Array) -> Sequence[tuple[Term, Term]]:
        return self._kept(self._whole.bounds(y))

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        return self._whole.condense(y, frequency)

    def _kept(self, entries: Sequence[Any]) -> list[Any]:
        return [entries[j] for j in self._free]

    def _filled(self, free: Sequence[Any]) -> list[Any]:
        every = self._values | dict(zip(self._free, free, strict=True))
        return [every[j] for j in range(len(every))]


def inside(start: Term, low: float, high: float) -> Array:
    """A start, moved a little way in if it is on a bound."""
    return np.where(start <= low, low + _INWARD, np.where(start < high, start, min(high - _INWARD, _LARGE)))


def order_statistics(y: Array, most: int) -> Array:
    """Order statistics of each sample, evenly spaced from least to greatest: fewer where there are many data."""
    n = y.shape[-1]
    count = min(most, max(_WORK_ON_STARTS // y.size, 9))
    return y if n <= max(count, 20) else np.sort(y, axis=-1)[..., np.linspace(0, n - 1, count).round().astype(int)]
