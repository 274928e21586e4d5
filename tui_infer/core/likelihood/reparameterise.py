"""A model in other coordinates."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.likelihood.model import Derivatives, Frequency, Known, Matrix, Model, Term, Theta, inside
from tui_infer.core.model import Observations, Range
from tui_infer.core.numerics import Unconstrained, infinities_allowed

Change = Callable[..., Sequence[Any]]
_IMAGINARY_STEP = 1e-20  # it suffers no cancellation, so it can be tiny (Squire and Trapp, 1998)
_REAL_STEP = 1e-5  # for a central difference: about the cube root of the rounding error


class Reparameterised(Model):
    """`model` with the parameters named in `domains`.

    `old` takes the new parameters, in order, to a tuple of the old; `new` is its inverse. `old` is differentiated by a
    step along the imaginary axis, so write it with arithmetic, np.exp, np.log and the like, and without abs.
    """

    def __init__(self, model: Model, domains: Mapping[str, Range], *, old: Change, new: Change) -> None:
        self._model, self._old, self._new = model, old, new
        self.names, self.domains = tuple(domains), tuple(domains.values())
        self.regular, self.discrete, self.stable = model.regular, model.discrete, False

    def log_density(self, data: Observations, theta: Theta) -> Array:
        return self._model.log_density(data, self._old(*theta))

    def derivatives(self, data: Observations, theta: Theta) -> Derivatives:
        score, observed = self._model.derivatives(data, self._old(*theta))
        columns = self.jacobian(theta)
        observed = [
            [entry - _dot(score, second) for entry, second in zip(row, self._second_derivatives(theta, j), strict=True)]
            for j, row in enumerate(_transformed(observed, columns))
        ]
        return [_dot(score, column) for column in columns], observed

    def information(self, theta: Theta) -> Matrix | None:
        matrix = self._model.information(self._old(*theta))
        return None if matrix is None else _transformed(matrix, self.jacobian(theta))

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        starts = self._model.start(y, [None] * len(known), frequency)
        if any(value is not None for value in known):  # the maximum need no longer be on a bound
            starts = [inside(start, *domain) for start, domain in zip(starts, self._model.domains, strict=True)]
        return self._new(*starts)

    def law(self, theta: Theta) -> Any:
        return self._model.law(self._old(*theta))

    def quadrature(self, data: Observations, theta: Theta) -> tuple[Array, Array] | None:
        return self._model.quadrature(data, self._old(*theta))

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        return self._model.condense(y, frequency)

    def jacobian(self, theta: Theta) -> list[list[Array]]:
        """For each new parameter, the derivatives of the old ones in it."""
        steps = [_IMAGINARY_STEP * self._unit(theta, j) for j in range(len(theta))]
        return [[np.imag(each) / h for each in self._old(*_nudged(theta, j, 1j * h))] for j, h in enumerate(steps)]

    def _second_derivatives(self, theta: Theta, j: int) -> list[list[Array]]:
        """The Jacobian's derivative in the jth new parameter."""
        h = _REAL_STEP * self._unit(theta, j)
        above, below = self.jacobian(_nudged(theta, j, h)), self.jacobian(_nudged(theta, j, -h))
        return [[(a - b) / (2 * h) for a, b in zip(*pair, strict=True)] for pair in zip(above, below, strict=True)]

    @infinities_allowed
    def _unit(self, theta: Theta, j: int) -> Array:
        low, high = np.array(self.domains[j])
        return Unconstrained(theta[j], low, high, 1 + np.abs(theta[j])).slope


def _nudged(theta: Theta, j: int, step: Any) -> list[Any]:
    return [value + step if k == j else value for k, value in enumerate(theta)]


def _dot(first: Sequence[Term], second: Sequence[Term]) -> Term:
    return sum(a * b for a, b in zip(first, second, strict=True))


def _transformed(matrix: Matrix, columns: Matrix) -> Matrix:
    return [[_dot(left, [_dot(row, right) for row in matrix]) for right in columns] for left in columns]
