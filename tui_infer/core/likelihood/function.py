"""The likelihood function of a sample, or of a batch of samples."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.likelihood.model import Matrix, Model, Term, Theta, order_statistics
from tui_infer.core.model import Observations
from tui_infer.core.numerics import infinities_allowed

_BLOCK = 2**14  # values worked on at once: few enough to stay in the processor's cache
_WORTH_CONDENSING = 24  # observations: with fewer, a likelihood costs the same however many there are


class Likelihood:
    """A model with its data: `Observations`, or just y. Axes of y before the last are a batch of samples.

    Parameters are given by name, and broadcast against each other and the batch: `log(a=column, b=row)` is a grid.
    Vectors and matrices come on the last axes, in the order of `model.names`. The methods ending in `_at` make it an
    `Objective`, for the search.
    """

    @infinities_allowed
    def __init__(self, model: Model, data: Observations | ArrayLike) -> None:
        self.model, self.data, self.stable = model, Observations.of(data), model.stable
        self.y = self.data.y
        self.n, rows, given = self.data.size, self.y.shape[-1], self.data.frequencies
        samples = self.y.reshape(-1, rows)
        condensed = model.condense(samples, given) if rows >= _WORTH_CONDENSING and self.data.plain else None
        values, frequencies = condensed or (samples, np.ones(rows) if given is None else given)
        self._terms = replace(self.data, y=values, frequencies=frequencies)  # what is summed over
        self.samples, self.frequency = values, frequencies if np.ptp(frequencies) else None  # to find starts from
        ends = np.array([[np.broadcast_to(end, (len(samples), 1)) for end in each] for each in model.bounds(samples)])
        self.low, self.high = ends[:, 0, :, 0].T, ends[:, 1, :, 0].T

    @property
    def cost(self) -> int:
        """The densities worked out for each point."""
        return self._terms.y.shape[-1]

    def through(self, values: Array, frequencies: Array) -> "Likelihood":
        """The likelihood of one sample, as worked out from weighted values that stand for it."""
        other = copy(self)
        other._terms = Observations(values[None], frequencies=frequencies)
        other.samples, other.frequency = order_statistics(self.samples, most=len(values)), None
        return other

    def log(self, /, **parameters: ArrayLike) -> Array:
        """The log likelihood l(θ), which is −∞ wherever the data are impossible or θ is out of range."""
        theta, samples, shape = self.points(parameters)
        return self.value_at(theta, samples).reshape(shape)[()]

    def score(self, /, **parameters: ArrayLike) -> Array:
        """U(θ), the gradient of l."""
        theta, samples, shape = self.points(parameters)
        return self.derivatives_at(theta, samples)[0].reshape(*shape, -1)

    def observed_information(self, /, **parameters: ArrayLike) -> Array:
        """j(θ), minus the second derivatives of l."""
        theta, samples, shape = self.points(parameters)
        return self.derivatives_at(theta, samples)[1].reshape(*shape, -1, theta.shape[1])

    def expected_information(self, /, **parameters: ArrayLike) -> Array:
        """i(θ), for the whole sample. It is NaN if the model does not know it."""
        theta, _, shape = self.points(parameters)
        expected, size = self.expected_at(theta), theta.shape[1]
        return np.full((*shape, size, size), np.nan) if expected is None else expected.reshape(*shape, size, size)

    @infinities_allowed
    def unit_scores(self, /, **parameters: ArrayLike) -> Array:
        """Each observation's score, as a row."""
        theta = [np.asarray(parameters[name], dtype=float)[..., None] for name in self.model.names]
        return np.stack(np.broadcast_arrays(self.y, *self.model.derivatives(self.data, theta)[0])[1:], axis=-1)

    def score_rows(self, /, **parameters: ArrayLike) -> Array:
        """Rows whose sums of squares and products are those of all the observations' scores."""
        scores, frequencies = self.unit_scores(**parameters), self.data.frequencies
        return scores if frequencies is None else scores * np.sqrt(frequencies)[:, None]

    def points(self, parameters: Mapping[str, ArrayLike]) -> tuple[Array, Integers, tuple[int, ...]]:
        """Values by name as `theta` and `samples`, with the shape they came in. A parameter not given is NaN."""
        batch = self.y.shape[:-1]
        shape = np.broadcast_shapes(batch, *map(np.shape, parameters.values()))
        theta = np.full((*shape, len(self.model.names)), np.nan)
        for name, value in parameters.items():
            theta[..., self.model.index(name)] = value
        samples = np.broadcast_to(np.arange(len(self._terms.y)).reshape(batch), shape)
        return theta.reshape(-1, theta.shape[-1]), samples.ravel(), shape

    @infinities_allowed
    def value_at(self, theta: Array, samples: Integers) -> Array:
        total = np.zeros(len(theta))
        for part, data, columns in self._blocks(theta, samples):
            total[part] += _total(self.model.log_density(data, columns), data)
        outside = ((theta < self.low[samples]) | (theta > self.high[samples])).any(axis=1)
        total[outside | np.isnan(total)] = -np.inf
        return total

    @infinities_allowed
    def score_at(self, theta: Array, samples: Integers) -> Array:
        score = np.zeros(theta.shape)
        for part, data, columns in self._blocks(theta, samples):
            for j, term in enumerate(self.model.score(data, columns)):
                score[part, j] += _total(term, data)
        return score

    @infinities_allowed
    def derivatives_at(self, theta: Array, samples: Integers) -> tuple[Array, Array]:
        count, size = theta.shape
        score, observed = np.zeros((count, size)), np.zeros((count, size, size))
        for part, data, columns in self._blocks(theta, samples):
            first, second = self.model.derivatives(data, columns)
            for j in range(size):
                score[part, j] += _total(first[j], data)
                for k in range(j + 1):
                    observed[part, j, k] += _total(second[j][k], data)
                    observed[part, k, j] = observed[part, j, k]
        return score, observed

    @infinities_allowed
    def expected_at(self, theta: Array) -> Array | None:
        matrix = self.model.information(list(theta.T))
        return None if matrix is None else self.n * as_array(matrix, theta.shape[:1])

    def _blocks(self, theta: Array, samples: Integers) -> Iterator[tuple[slice, Observations, Theta]]:
        """Some of the points, some of the observations, and those points' parameters as columns."""
        block = _BLOCK // self.model.cost
        height = max(block // self.cost, 1)
        for top in range(0, len(theta), height):
            part, terms = slice(top, top + height), self._terms
            columns = list(theta[part].T[:, :, None])
            terms = terms if len(terms.y) == 1 else replace(terms, y=terms.y[samples[part]])
            for left in range(0, self.cost, block):
                yield part, terms if self.cost <= block else terms.part(slice(left, left + block)), columns


def as_array(matrix: Matrix, shape: Sequence[int]) -> Array:
    """A matrix of terms as one array, with the matrix on its last two axes."""
    array = np.empty((*shape, len(matrix), len(matrix[0])))
    for j, row in enumerate(matrix):
        for k, term in enumerate(row):
            array[..., j, k] = term
    return array


def _total(term: Term, data: Observations) -> Array:
    """The sum over observations of a term, which may be the same for them all."""
    term, frequencies = np.asarray(term), data.frequencies
    assert frequencies is not None
    if term.shape[-1:] == frequencies.shape:
        return term @ frequencies
    return term.ravel() * frequencies.sum()
