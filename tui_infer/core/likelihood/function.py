"""The likelihood function of a sample, or of a batch of samples."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.likelihood.model import Matrix, Model, Term, Theta, landmarks

_BLOCK = 2**14  # values worked on at once: few enough to stay in the processor's cache
_WORTH_CONDENSING = 24


class Likelihood:
    """A model with its data. The last axis of `y` is a sample, and any before it are a batch of samples.

    Parameters are given by name, and broadcast against each other and the batch: `log(a=column, b=row)` is a grid.
    Vectors and matrices come on the last axes, in the order of `model.names`.

    The methods ending in `_at` are for the search. They take points as the rows of `theta`, each with the number of its
    sample in `rows`.
    """

    def __init__(self, model: Model, y: ArrayLike) -> None:
        self.model = model
        self.y = np.atleast_1d(np.asarray(y, dtype=float))
        self.n = self.y.shape[-1]
        samples = self.y.reshape(-1, self.n)
        with np.errstate(all="ignore"):
            condensed = model.condense(samples) if self.n >= _WORTH_CONDENSING else None
        weighted: tuple[Array, Array] = condensed or (samples, np.ones(self.n))
        self._values, self._weights = weighted
        self.samples = self._values if np.ptp(self._weights) == 0 else samples  # to find starting values from
        self.cost = self._values.shape[-1]  # the densities worked out for each point
        ends = np.array([[np.broadcast_to(end, (len(samples), 1)) for end in each] for each in model.bounds(samples)])
        self.low, self.high = ends[:, 0, :, 0].T, ends[:, 1, :, 0].T

    def through(self, values: Array, weights: Array) -> "Likelihood":
        """The likelihood of one sample, as worked out from weighted values that stand for it."""
        other = copy(self)
        other._values, other._weights, other.cost = values[None], weights, len(values)
        other.samples = landmarks(self.samples, most=len(values))
        return other

    def log(self, /, **parameters: ArrayLike) -> Array:
        """The log likelihood l(θ), which is −∞ wherever the data are impossible or θ is out of range."""
        theta, rows, shape = self.points(parameters)
        return self.log_at(theta, rows).reshape(shape)[()]

    def score(self, /, **parameters: ArrayLike) -> Array:
        """U(θ), the gradient of l."""
        theta, rows, shape = self.points(parameters)
        return self.derivatives_at(theta, rows)[0].reshape(*shape, -1)

    def observed_information(self, /, **parameters: ArrayLike) -> Array:
        """j(θ), minus the second derivatives of l."""
        theta, rows, shape = self.points(parameters)
        return self.derivatives_at(theta, rows)[1].reshape(*shape, -1, theta.shape[1])

    def expected_information(self, /, **parameters: ArrayLike) -> Array:
        """i(θ), for the whole sample. It is NaN if the model does not know it."""
        theta, _, shape = self.points(parameters)
        expected, size = self.expected_at(theta), theta.shape[1]
        return np.full((*shape, size, size), np.nan) if expected is None else expected.reshape(*shape, size, size)

    @np.errstate(all="ignore")
    def unit_scores(self, /, **parameters: ArrayLike) -> Array:
        """Each observation's score, as a row."""
        theta = [np.asarray(parameters[name], dtype=float)[..., None] for name in self.model.names]
        return np.stack(np.broadcast_arrays(self.y, *self.model.derivatives(self.y, theta)[0])[1:], axis=-1)

    def points(self, parameters: Mapping[str, ArrayLike]) -> tuple[Array, Integers, tuple[int, ...]]:
        """Values by name as `theta` and `rows`, with the shape they came in. A parameter not given is NaN."""
        batch = self.y.shape[:-1]
        shape = np.broadcast_shapes(batch, *map(np.shape, parameters.values()))
        theta = np.full((*shape, len(self.model.names)), np.nan)
        for name, value in parameters.items():
            theta[..., self.model.index(name)] = value
        rows = np.broadcast_to(np.arange(len(self._values)).reshape(batch), shape)
        return theta.reshape(-1, theta.shape[-1]), rows.ravel(), shape

    @np.errstate(all="ignore")
    def log_at(self, theta: Array, rows: Integers) -> Array:
        total = np.zeros(len(theta))
        for part, y, columns, weights in self._blocks(theta, rows):
            total[part] += _total(self.model.log_density(y, columns), weights)
        outside = ((theta < self.low[rows]) | (theta > self.high[rows])).any(axis=1)
        total[outside | np.isnan(total)] = -np.inf
        return total

    @np.errstate(all="ignore")
    def derivatives_at(self, theta: Array, rows: Integers) -> tuple[Array, Array]:
        count, size = theta.shape
        score, observed = np.zeros((count, size)), np.zeros((count, size, size))
        for part, y, columns, weights in self._blocks(theta, rows):
            first, second = self.model.derivatives(y, columns)
            for j in range(size):
                score[part, j] += _total(first[j], weights)
                for k in range(j + 1):
                    observed[part, j, k] += _total(second[j][k], weights)
                    observed[part, k, j] = observed[part, j, k]
        return score, observed

    @np.errstate(all="ignore")
    def expected_at(self, theta: Array) -> Array | None:
        matrix = self.model.information(list(theta.T))
        return None if matrix is None else self.n * as_array(matrix, theta.shape[:1])

    def _blocks(self, theta: Array, rows: Integers) -> Iterator[tuple[slice, Array, Theta, Array]]:
        height = max(_BLOCK // self.cost, 1)
        for top in range(0, len(theta), height):
            part = slice(top, top + height)
            columns = list(theta[part].T[:, :, None])
            samples = self._values if len(self._values) == 1 else self._values[rows[part]]
            for left in range(0, self.cost, _BLOCK):
                yield part, samples[:, left : left + _BLOCK], columns, self._weights[left : left + _BLOCK]


def as_array(matrix: Matrix, shape: Sequence[int]) -> Array:
    """A matrix of terms as one array, with the matrix on its last two axes."""
    array = np.empty((*shape, len(matrix), len(matrix[0])))
    for j, row in enumerate(matrix):
        for k, term in enumerate(row):
            array[..., j, k] = term
    return array


def _total(term: Term, weights: Array) -> Array:
    """The weighted sum over observations of a term, which may be the same for them all."""
    term = np.asarray(term)
    if term.shape[-1:] == weights.shape:
        return term @ weights
    return term.ravel() * weights.sum()
