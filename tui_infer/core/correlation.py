"""The correlation of pairs: Pearson's, with its exact law for normal pairs, and Spearman's."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy import special

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.floats import ROUNDING

MOST_PERMUTED = 8  # pairs, whose 40,320 orders take a few milliseconds
_NEAR_ONE = 0.999  # beyond which 1 − r² is worked out directly
_SAFE = 1e100  # the sums of squares of values between this and its reciprocal neither overflow nor underflow
_NEGLIGIBLE = 30.0  # minus the log of the share of a tail that is left out
_FEWEST_PANELS = 16
_SETTLED = 1e-7  # of a panel: after a step of Newton's this small, the error is its square
_MOST_STEPS = 30
_SERIES_FROM, _TERMS = 60, 16  # from this c the hypergeometric series is exact in so many terms, where SciPy's may fail
_NODES, _WEIGHTS = (np.array(leggauss(8)) + np.array([[1], [0]])) / 2  # on (0, 1)
_TO_THE_END = np.append(_NODES, 1)


@dataclass(frozen=True)
class Correlation:
    """It is held as Fisher's z = artanh r, which keeps its digits when r is near ±1."""

    z: float
    n: int

    @property
    def r(self) -> float:
        return math.tanh(self.z)

    @property
    def p_value(self) -> float:
        """Two-sided, against ρ = 0: r√(n − 2)/√(1 − r²) has the t law."""
        return float(2 * special.stdtr(self.n - 2, -abs(math.sinh(self.z)) * math.sqrt(self.n - 2)))

    def fisher_limits(self, level: float) -> tuple[float, float]:
        """From taking z as normal with variance 1/(n − 3), so there are none for three pairs."""
        reach = -special.ndtri((1 - level) / 2) / math.sqrt(self.n - 3) if self.n > 3 else math.nan
        return math.tanh(self.z - reach), math.tanh(self.z + reach)

    def exact_limits(self, level: float) -> tuple[float, float]:
        """The values of ρ that leave (1 − level)/2 of the law of r beyond the one seen.

        As a function of ρ that tail is a distribution function, with the density of Taraldsen (2023). It is summed
        by Gauss's rule on panels no wider than 1 or than its spread, and Newton's method finds the place in a panel.
        """
        if math.isinf(self.z):
            return self.r, self.r
        tail = (1 - level) / 2
        reach = math.acosh(math.exp((_NEGLIGIBLE - math.log(tail)) / (self.n - 2)))
        panels = max(math.ceil(2 * reach), _FEWEST_PANELS)
        width, sides = 2 * reach / panels, np.array([1, -1])
        masses = self._density(width * (np.arange(panels)[:, None] + _NODES) - reach) @ _WEIGHTS
        inward, wanted = np.array([masses, masses[::-1]]), tail * masses.sum()
        passed = inward.cumsum(1) < wanted
        panel, owed = passed.sum(1), wanted - (inward * passed).sum(1)
        share = owed / inward[[0, 1], panel]
        for _ in range(_MOST_STEPS):
            heights = self._density(sides[:, None] * (width * (panel[:, None] + share[:, None] * _TO_THE_END) - reach))
            step = (share * (heights[:, :-1] @ _WEIGHTS) - owed) / heights[:, -1]
            share = (share - step).clip(0, 1)
            if abs(step).max() < _SETTLED:
                break
        lower, upper = np.tanh(self.z + sides * (width * (panel + share) - reach)).tolist()
        return lower, upper

    def _density(self, shift: Array) -> Array:
        """Of artanh ρ − z, up to a constant."""
        zeta, c = self.z + shift, self.n - 0.5
        x = (1 + self.r * np.tanh(zeta)) / 2
        if c < _SERIES_FROM:
            series = special.hyp2f1(1.5, -0.5, c, x)
        else:
            k = np.arange(_TERMS)
            series = 1 + (x[..., None] * ((k + 1.5) * (k - 0.5) / (k + c) / (k + 1))).cumprod(-1).sum(-1)
        return series * np.exp((1 - c) * np.log1p(2 * np.sinh(shift / 2) ** 2)) / np.sqrt(np.cosh(zeta))


def pearson(x: Array, y: Array, frequency: Array | None = None) -> Correlation:
    """Neither may be constant. Pairs that are on a line, to within the rounding of their values, have r = ±1."""
    n = x.size if frequency is None else int(frequency.sum())
    (u, x_size), (v, y_size) = _centred(x, frequency), _centred(y, frequency)
    u_length, v_length = math.sqrt(u @ u), math.sqrt(v @ v)
    r = float(u @ v) / u_length / v_length
    if abs(r) < _NEAR_ONE:
        return Correlation(math.atanh(r), n)
    gap = float(np.linalg.norm(u / u_length - v * math.copysign(1 / v_length, r)))  # its square is 2 − 2|r|
    rounding = ROUNDING * (1 + math.sqrt(n) / 8 * (x_size / u_length + y_size / v_length))
    return Correlation(math.copysign(math.log(math.sqrt(4 - gap**2) / gap) if gap > rounding else math.inf, r), n)


def spearman(x: Array, y: Array, frequency: Array | None = None) -> tuple[float, float]:
    """The correlation of the mid-ranks, and its two-sided p-value: over every order of a few pairs, or else by t."""
    u, v = _ranks(x, frequency), _ranks(y, frequency)
    found = pearson(u, v, frequency)
    if found.n > MOST_PERMUTED:
        return found.r, max(found.p_value, 2 * math.exp(-math.lgamma(found.n + 1)))  # no order is rarer than 1/n!
    u, v = (np.repeat(each, 1 if frequency is None else frequency.astype(int)) - (found.n + 1) / 2 for each in (u, v))
    return found.r, float((abs(v[_orders(found.n)] @ u) >= abs(u @ v)).mean())  # sums of quarters are exact


def _centred(values: Array, frequency: Array | None) -> tuple[Array, float]:
    """The deviations, times the root of any frequencies, and the size of the mean in the same units."""
    if not 1 / _SAFE < (largest := max(values.max(), -values.min())) < _SAFE:
        values = np.ldexp(values, -math.frexp(largest)[1])
    weights = None if frequency is None else frequency / frequency.sum()
    deviations = values - (mean := values.mean() if weights is None else values @ weights)
    deviations -= deviations.mean() if weights is None else deviations @ weights  # the rounding of a far-off mean
    return deviations if frequency is None else deviations * np.sqrt(frequency), abs(float(mean))


def _ranks(values: Array, frequency: Array | None) -> Array:
    order = values.argsort()
    ordered, ranks = values[order], np.empty(values.size)
    upto = np.arange(1.0, values.size + 1) if frequency is None else frequency[order].cumsum()
    is_last = np.append(ordered[1:] != ordered[:-1], True)
    if frequency is not None or not is_last.all():
        tops = upto[is_last]
        upto = np.repeat((np.append(0, tops[:-1]) + 1 + tops) / 2, np.diff(np.flatnonzero(is_last), prepend=-1))
    ranks[order] = upto
    return ranks


@cache
def _orders(n: int) -> Integers:
    return np.array([*permutations(range(n))])
