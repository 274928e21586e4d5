"""Laplace's method for an integral, and Edgeworth's and the saddlepoint approximations to the law of a sum.

See Davison, *Statistical Models* (2003), and Brazzale, Davison and Reid, *Applied Asymptotics* (2007).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from tui_infer.core.distributions import Normal
from tui_infer.core.numerics import find_root_from

Derivatives = Callable[[float], tuple[float, float, float]]  # a function's value, slope and second derivative

_NEAR_THE_MEAN = 0.01  # standard deviations, within which 1/q − 1/r is lost to rounding and is interpolated


@dataclass(frozen=True)
class Peak:
    """Where a log integrand is greatest, its value there, and minus its second derivative."""

    at: float
    height: float
    curvature: float

    @property
    def log_area(self) -> float:
        """Laplace's approximation to the log of the integral."""
        return self.height + math.log(2 * math.pi / self.curvature) / 2


def peak(g: Derivatives, start: float, within: tuple[float, float] = (-math.inf, math.inf)) -> Peak:
    """The first maximum of g that is met on going uphill from `start`. There must be one inside the range."""
    rising = g(start)[1] > 0
    bound = within[1] if rising else within[0]
    at = find_root_from(lambda x: g(x)[1], start, 1 if rising else -1, bound)
    if at == bound or not g(at)[2] < 0:
        raise ValueError("there is no curved peak inside the range")
    height, _, bend = g(at)
    return Peak(at, height, -bend)


def edgeworth_tail(z: float, n: int, skewness: float, kurtosis: float) -> float:
    """pr(Z > z) to order 1/n, for a standardised sum of n terms with these standardised third and fourth cumulants."""
    first = skewness * (z**2 - 1) / 6
    second = kurtosis * (z**3 - 3 * z) / 24 + skewness**2 * (z**5 - 10 * z**3 + 15 * z) / 72
    return float(Normal().sf(z) + Normal().density(z) * (first / math.sqrt(n) + second / n))


@dataclass(frozen=True)
class Saddlepoint:
    """The sum of n independent terms, each with the cumulant generating function `k`, which is finite `within`."""

    k: Derivatives
    n: int
    within: tuple[float, float] = (-math.inf, math.inf)

    def tilt(self, s: float) -> Peak:
        """The peak of ts − nK(t). There the tilted sum has mean s, and the curvature is its variance."""

        def exponent(t: float) -> tuple[float, float, float]:
            value, mean, variance = self.k(t)
            return t * s - self.n * value, s - self.n * mean, -self.n * variance

        return peak(exponent, 0, self.within)

    def density(self, s: float) -> float:
        """Daniels's (1954) approximation, not renormalised."""
        top = self.tilt(s)
        return math.exp(-top.height) / math.sqrt(2 * math.pi * top.curvature)

    def roots(self, s: float) -> tuple[float, float]:
        """The signed root r and the Wald statistic q, for the hypothesis of no tilt."""
        top = self.tilt(s)
        return math.copysign(math.sqrt(max(2 * top.height, 0)), top.at), top.at * math.sqrt(top.curvature)

    def tail(self, s: float, upper: bool = True) -> float:
        """Lugannani and Rice's (1980) approximation to pr(S > s), or to pr(S < s), for a continuous sum."""
        _, mean, variance = self.k(0)
        centre, margin = self.n * mean, _NEAR_THE_MEAN * math.sqrt(self.n * variance)
        if abs(s - centre) >= margin:
            return self._tail(s, upper)
        share = (1 + (s - centre) / margin) / 2
        return (1 - share) * self._tail(centre - margin, upper) + share * self._tail(centre + margin, upper)

    def _tail(self, s: float, upper: bool) -> float:
        r, q = (each if upper else -each for each in self.roots(s))
        return float(Normal().sf(r) + Normal().density(r) * (1 / q - 1 / r))
