"""The surface that a nonlinear mean traces as its parameters vary, and its tangent planes."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.basis import inverse_root, orthogonalise

Curve = Callable[[Array], Sequence[Array | float]]
"""From the parameters to the mean at each row, followed by its derivative in each parameter.

It must broadcast: each of `parameters[0]`, `parameters[1]`, … is a number or a column of numbers.
"""

_EPSILON = sys.float_info.epsilon
_OUTSIZE = 1e4  # times the response: a linear parameter that may be cancelling against itself


@dataclass(frozen=True)
class Point:
    """A value of the parameters. Where the curve or a derivative is not finite, `rss` is infinite."""

    parameters: Array
    slopes: Array  # a row of derivatives for each parameter
    residuals: Array
    products: Array  # the inner products of the slopes and, last, the residuals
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
    """A curve and the response that it is to fit. The caller silences NumPy's warnings."""

    def __init__(self, curve: Curve, response: Array) -> None:
        self.curve = curve
        self.response = response
        self._length = math.sqrt(response @ response)
        self.spread = float(np.linalg.norm(response - response[0]))

    def stack(self, parameters: Array) -> Array:
        """The derivatives and then the residuals, as rows. A leading axis of `parameters` is a batch."""
        mean, *slopes = self.curve(parameters if parameters.ndim == 1 else parameters.T[:, :, None])
        rows = np.empty((*parameters.shape[:-1], len(slopes) + 1, len(self.response)))
        for index, slope in enumerate(slopes):
            rows[..., index, :] = slope
        np.subtract(self.response, mean, out=rows[..., -1, :])
        return rows

    def at(self, parameters: Array) -> Point:
        rows = self.stack(parameters)
        products = inner_products(rows)
        rss = float(products[-1, -1]) if math.isfinite(products.trace()) else math.inf
        return Point(parameters, rows[:-1], rows[-1], products, rss)

    def rounding(self, point: Point) -> float:
        """About how much of the length of the residuals is rounding error."""
        return _EPSILON * (self._length + float(np.abs(point.parameters) @ point.lengths))

    def guarded(self, point: Point, linear: list[int]) -> Point:
        """With its sum of squares raised by any cancellation that `rounding` cannot see, lest noise pass for a fit.

        In a + (b − a)g, a vast a hardly moves the curve where g is nearly 1, but rounds it coarsely.
        """
        if point.rss == math.inf or np.abs(point.parameters[linear]).max(initial=0) < _OUTSIZE * self._length:
            return point
        step = np.zeros_like(point.parameters)
        step[linear] = 0.37 * point.parameters[linear]
        noise = float(np.linalg.norm(self.stack(point.parameters + step)[-1] - point.residuals + step @ point.slopes))
        if not noise > 100 * self.rounding(point):
            return point
        return replace(point, rss=point.rss + 4 * noise * (math.sqrt(point.rss) + noise))

    def linear_parameters(self, point: Point) -> list[int]:
        """Parameters in which the curve is jointly linear: moving any of them changes the derivative of none."""
        generic = self.at(point.parameters + (point.parameters == 0) * 1e-3)  # a zero factor would hide the others
        linear: list[int] = []
        for index in range(len(point.parameters)):
            among, chosen = [*linear, index], np.arange(len(point.parameters)) == index
            # The tiny factor wakes a parameter whose derivative has underflowed to zero.
            probes = (self.at(generic.parameters * np.where(chosen, factor, 1)) for factor in (-1.37, 1e-13))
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
    inverse = inverse_root(products.take(free, axis=1))
    if inverse is not None:
        return Tangent(free, inverse, products[:, -1] @ inverse)
    basis = orthogonalise(point.slopes[free].T)
    return Tangent([free[index] for index in basis.kept], basis.to_coefficients, point.residuals @ basis.q)


def moved(point: Point, plane: Tangent, step: Array) -> Array:
    """The parameters after a step in the coordinates of the plane."""
    parameters = point.parameters.copy()
    parameters[plane.kept] += plane.to_parameters @ step
    return parameters
