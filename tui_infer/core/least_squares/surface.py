"""The expectation surface, which a mean traces as its parameters vary, and its tangent planes (Bates and Watts, 1988).

There are n rows and p parameters.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array, total_of
from tui_infer.core.least_squares.curve import Curve
from tui_infer.core.model import Observations
from tui_infer.core.numerics import EPSILON, cholesky_qr, orthogonalise

_OUTSIZE = 1e4  # times the response: a linear parameter that may be cancelling against itself
_ROWS_PROBED = 5000  # enough to show the form of a curve
_TIE = 1e-9  # sums of squares that differ by a smaller share than this are one minimum
_SHRUNK = 1e-13  # a factor so small that it brings back a derivative that had underflowed to zero
_MARGIN = 4  # times the estimate of rounding error: a bound on it
SURELY_REAL = 100  # times that estimate: more than rounding can explain
_NOT_ZERO = 1e-3  # stands for a parameter of zero, which as a factor would hide the others
_IRREGULAR = 0.37  # a change by this share is not exact in binary, and is no symmetry of a curve


@dataclass(frozen=True)
class Point:
    """A value of the parameters. Where the curve or a derivative is not finite, `rss` is infinite."""

    parameters: Array  # (p,)
    slopes: Array  # the derivatives, (p, n)
    residuals: Array  # (n,)
    products: Array  # the inner products of the slopes and, last, the residuals: (p + 1, p + 1)
    rss: float

    @property
    def lengths(self) -> Array:
        """How far the curve moves for a unit of each parameter."""
        return np.sqrt(self.products.diagonal()[:-1])


@dataclass(frozen=True)
class Tangent:
    """A tangent plane, in orthonormal coordinates: moving by u adds `to_parameters @ u` to the parameters `kept`."""

    kept: list[int]
    to_parameters: Array
    coordinates: Array  # of the residuals: the Gauss–Newton step


class Surface:
    """A curve and the data that it is to fit. Use it where infinities are allowed.

    A `penalty` takes the parameters to one more residual, and its gradient.
    """

    def __init__(
        self, curve: Curve, data: Observations, penalty: Callable[[Array], tuple[float, Array]] | None = None
    ) -> None:
        self.curve, self.data, self.response, self.penalty = curve, data, data.y, penalty
        self._roots = None if data.frequencies is None else np.sqrt(data.frequencies)
        self.cases, self._length = data.size, math.sqrt(total_of(data.y**2, data.frequencies))
        deviations = data.y - total_of(data.y, data.frequencies) / self.cases
        self.total_squares = float(total_of(deviations**2, data.frequencies))

    def sample(self, rows: int) -> "Surface":
        """On at most so many rows. They are drawn at random, since every kth would alias a wave."""
        if rows >= len(self.response):
            return self
        chosen = np.random.default_rng(0).choice(len(self.response), rows, replace=False)
        return Surface(self.curve, self.data.part(chosen))

    def stack(self, parameters: Array) -> Array:
        """The derivatives and then the residuals, as rows: (p + 1, n). A leading axis of `parameters` is a batch."""
        mean, *slopes = self.curve.mean(parameters if parameters.ndim == 1 else parameters.T[:, :, None], self.data)
        rows = np.empty((*parameters.shape[:-1], len(slopes) + 1, len(self.response)))
        for index, slope in enumerate(slopes):
            rows[..., index, :] = slope
        np.subtract(self.response, mean, out=rows[..., -1, :])
        if self._roots is not None:
            rows *= self._roots
        if self.penalty:
            residual, gradient = self.penalty(parameters)
            return np.column_stack([rows, np.append(gradient, -residual)])
        return rows

    def per_case(self, residuals: Array) -> Array:
        """A row's residual in a stack is multiplied by the root of its frequency. This undoes that."""
        return residuals if self._roots is None else residuals / self._roots

    def curves(self, points: Array) -> Array:
        """A row of residuals for each point, by which to tell their curves apart."""
        return self.per_case(self.stack(points)[:, -1])

    def at(self, parameters: Array) -> Point:
        rows = self.stack(parameters)
        products = inner_products(rows)
        rss = float(products[-1, -1]) if math.isfinite(products.trace()) else math.inf
        return Point(parameters, rows[:-1], rows[-1], products, rss)

    def rounding(self, point: Point) -> float:
        """About how much of the length of the residuals is rounding error."""
        return EPSILON * (self._length + float(np.abs(point.parameters) @ point.lengths))

    def resolution(self, point: Point) -> float:
        """The least change in the sum of squares that is not rounding error."""
        rounding = _MARGIN * self.rounding(point)
        return rounding * (math.sqrt(point.rss) + rounding)

    def is_exact(self, point: Point) -> bool:
        return math.sqrt(point.rss) <= _MARGIN * self.rounding(point)

    def ties(self, first: Point, second: Point) -> bool:
        return abs(second.rss - first.rss) <= _TIE * first.rss + self.resolution(first)

    def allowing_for_cancellation(self, point: Point, linear: list[int]) -> Point:
        """With its sum of squares raised by any cancellation that `rounding` cannot see, lest noise pass for a fit.

        In a + (b − a)g, a vast a hardly moves the curve where g is nearly 1, but rounds it coarsely.
        """
        if point.rss == math.inf or np.abs(point.parameters[linear]).max(initial=0) < _OUTSIZE * self._length:
            return point
        step = np.zeros_like(point.parameters)
        step[linear] = _IRREGULAR * point.parameters[linear]
        noise = float(np.linalg.norm(self.stack(point.parameters + step)[-1] - point.residuals + step @ point.slopes))
        if not noise > SURELY_REAL * self.rounding(point):
            return point
        return replace(point, rss=point.rss + _MARGIN * noise * (math.sqrt(point.rss) + noise))

    def linear_parameters(self, point: Point) -> list[int]:
        """Parameters in which the curve is jointly linear: moving any of them changes the derivative of none."""
        if len(self.response) > _ROWS_PROBED:
            return self.sample(_ROWS_PROBED).linear_parameters(point)
        generic = self.at(point.parameters + (point.parameters == 0) * _NOT_ZERO)
        linear: list[int] = []
        for index in range(len(point.parameters)):
            among, chosen = [*linear, index], np.arange(len(point.parameters)) == index
            probes = (
                self.at(generic.parameters * np.where(chosen, factor, 1)) for factor in (-1 - _IRREGULAR, _SHRUNK)
            )
            if all(np.array_equal(probe.slopes[among], generic.slopes[among]) for probe in probes):
                linear.append(index)
        return linear


def inner_products(rows: Array) -> Array:
    """`rows @ rows.T` for a stack, over any batch. For a few long rows, separate dot products are the quicker way.

    Derivatives that are NaN are first set to zero. Where the mean is finite they come of 0 × ∞ on a flat part of the
    curve, as at a dose of zero or far out in a logistic tail.
    """
    products = np.vecdot(rows[..., None, :], rows[..., None, :, :])
    if math.isnan(products.sum()):
        slopes = rows[..., :-1, :]
        slopes[np.isnan(slopes)] = 0
        return np.vecdot(rows[..., None, :], rows[..., None, :, :])
    return products


def tangent(point: Point, free: list[int]) -> Tangent:
    """The plane spanned by the derivatives in the parameters `free`, less any that repeats those before it."""
    products = point.products.take(free, axis=0)
    inverse = cholesky_qr(products.take(free, axis=1))
    if inverse is not None:
        return Tangent(free, inverse, products[:, -1] @ inverse)
    basis = orthogonalise(point.slopes[free].T)
    return Tangent([free[index] for index in basis.kept], basis.to_coefficients, point.residuals @ basis.q)


def moved(point: Point, plane: Tangent, step: Array) -> Array:
    """The parameters after a step in the coordinates of the plane."""
    parameters = point.parameters.copy()
    parameters[plane.kept] += plane.to_parameters @ step
    return parameters
