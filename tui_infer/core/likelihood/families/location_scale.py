"""Families with a location and a scale."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from tui_infer.core import distributions
from tui_infer.core.arrays import Array, quantile_of
from tui_infer.core.likelihood.families.base import Family, given, mean, pair, spread
from tui_infer.core.likelihood.model import Derivatives, Frequency, Known, Matrix, Term, Theta, order_statistics


class _LocationScale(Family):
    standard_information: ClassVar[tuple[float, float]]  # on location and on scale, when the scale is 1

    def pull(self, z: Array) -> tuple[Array, Term]:
        """Minus the first and second derivatives of the standard log density."""
        raise NotImplementedError

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        location, scale = theta
        z, per_square = (y - location) / scale, scale**-2
        pull, stiffness = self.pull(z)
        mixed = pull + z * stiffness
        between = mixed * per_square
        observed = [[stiffness * per_square, between], [between, (z * (pull + mixed) - 1) * per_square]]
        return [pull / scale, (z * pull - 1) / scale], observed

    def information(self, theta: Theta) -> Matrix:
        on_location, on_scale = (each / theta[1] ** 2 for each in self.standard_information)
        return [[on_location, 0], [0, on_scale]]


class Normal(_LocationScale):
    distribution: ClassVar[type[distributions.Distribution]] = distributions.Normal
    exponential = True
    standard_information = (1, 2)

    def pull(self, z: Array) -> tuple[Array, Term]:
        return z, 1.0

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        centre = given(known[0], mean(y, frequency))
        return centre, spread(y, centre, frequency)

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        centre = mean(y, frequency)
        sd = spread(y, centre, frequency)
        return pair(y, centre - sd, centre + sd, frequency)


class LogNormal(Normal):
    distribution = distributions.LogNormal

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        return super().density_derivatives(np.log(y), theta)

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        return super().start(np.log(y), known, frequency)

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        centre, sd = super().start(np.log(y), [None, None], frequency)
        return pair(y, np.exp(centre - sd), np.exp(centre + sd), frequency)


class Logistic(_LocationScale):
    distribution = distributions.Logistic
    unimodal = True
    standard_information = (1 / 3, (np.pi**2 + 3) / 9)

    def pull(self, z: Array) -> tuple[Array, Term]:
        tail = np.exp(-np.abs(z))
        return np.tanh(z / 2), 2 * tail / (1 + tail) ** 2

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        centre = given(known[0], mean(y, frequency))
        return centre, mean(np.abs(y - centre), frequency) / np.log(4)


class Cauchy(_LocationScale):
    distribution = distributions.Cauchy
    standard_information = (1 / 2, 1 / 2)

    def pull(self, z: Array) -> tuple[Array, Term]:
        weight = 2 / (1 + z * z)
        return weight * z, weight * (weight - 1)

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        """With the scale known there may be a mode beside any observation. Otherwise there is one (Copas, 1975)."""
        if known[1] is not None:
            return order_statistics(y, most=200), known[1]
        centre = given(known[0], quantile_of(y, frequency, 0.5))
        return centre, quantile_of(np.abs(y - centre), frequency, 0.5)


class Uniform(Family):
    distribution = distributions.Uniform
    regular, unimodal = False, True

    def density_derivatives(self, y: Array, theta: Theta) -> Derivatives:
        height = 1 / (theta[1] - theta[0])
        return [height, -height], [[-(height**2), height**2], [height**2, -(height**2)]]

    def bounds(self, y: Array) -> Sequence[tuple[Term, Term]]:
        least, greatest = self.start(y, [None, None], None)
        return (-np.inf, least), (greatest, np.inf)

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Array]:
        return y.min(axis=-1, keepdims=True), y.max(axis=-1, keepdims=True)

    def condense(self, y: Array, frequency: Frequency) -> tuple[Array, Array] | None:
        least, greatest = self.start(y, [None, None], None)
        return pair(y, least, greatest, frequency)
