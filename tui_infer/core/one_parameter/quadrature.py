"""One distribution as weighted points, which know how far to trust an expectation taken over them.

An interval is mapped to the whole line by a logit, a logarithm or asinh, and cut into panels for Clenshaw and Curtis's
rule. Panels are halved where it disagrees with the rule on every other node (Gander and Gautschi, 2000), which finds
corners and jumps. Whole numbers are summed, and a long tail is integrated from half a step on (Euler and Maclaurin).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from tui_infer.core.arrays import Array, Mask

Curve = Callable[[Array], Array]

_DEGREE = 32
_PANEL_ERROR = 1e-13  # of the whole integral
TRUSTED = 1e-7  # the relative error above which an expectation is not given
_CANCELLED = 1e-11  # of the mean size: a mean that is only rounding error
_MOST_ROUNDS, _MOST_PANELS = 48, 400  # a jump is found to the last bit, but rounding noise is not chased
_OUTWARDS = np.array([0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 150, 200, 230])  # cuts, as far as 1e100
_BESIDE_THE_PEAK = np.array([-0.1, -0.01, -0.001, 0.001, 0.01, 0.1])
_LAST_BITS, _BESIDE_AN_END = 4e-16, 1e-14  # of an end: where nodes stop, and where rounding has spoilt them
_BESIDE_A_GAP = 2  # on the mapped line: the mass this near to where a formula fails stands for what is lost there
_FAR_OUT, _NEGLIGIBLE = 1e-30, 1e-60  # masses: if the first still matters, the integral does not converge
_WHOLE_MASS = 1e-6  # a rule whose total is further than this from 1 has missed some of the distribution
UNSEEN = 1e-18  # a mass at which a function that has overflowed is passed over
_TERMS = 3000  # summed one by one
_LARGEST_COUNT = 1e9  # beyond it, differences of log factorials are rounding error


def _weights(degree: int) -> tuple[Array, Array]:
    nodes = -np.cos(np.pi * np.arange(degree + 1) / degree)
    moments = [0 if k % 2 else 2 / (1 - k * k) for k in range(degree + 1)]
    return nodes, np.linalg.solve(chebyshev.chebvander(nodes, degree).T, moments).astype(float)


_NODES, _FINE = _weights(_DEGREE)
_DISCREPANCY = _FINE.copy()
_DISCREPANCY[::2] -= _weights(_DEGREE // 2)[1]


@dataclass(frozen=True)
class Rule:
    """Increasing points `y` with their `mass`. Weighting by `discrepancy` gives the error, bar that of the `outer`."""

    y: Array
    mass: Array
    discrepancy: Array
    outer: Mask

    @cached_property
    def total(self) -> float:
        return float(self.mass.sum())

    @cached_property
    def error(self) -> float:
        """Of the total."""
        return float(abs(self.discrepancy.sum()) + self.mass[self.outer].sum())

    @property
    def is_trusted(self) -> bool:
        return self.error <= TRUSTED * self.total

    @property
    def is_whole(self) -> bool:
        """Whether it is trusted, and holds all of a law's probability."""
        return self.is_trusted and abs(self.total - 1) < _WHOLE_MASS

    def expect(self, values: Array) -> float:
        """The mean of a function with these values at `y`: nan if it is not finite, or cannot be found accurately."""
        values = np.where(~np.isfinite(values) & (self.mass < UNSEEN), 0, values)
        sizes = np.abs(values) * self.mass
        error = abs(values @ self.discrepancy) + sizes[self.outer].sum()
        if not error <= TRUSTED * sizes.sum() < np.inf:
            return np.nan
        mean = float(values @ self.mass)
        return mean if abs(mean) > 10 * error + _CANCELLED * sizes.sum() else 0.0

    def variance(self, values: Array) -> float:
        return self.expect((values - self.expect(values)) ** 2) if np.ptp(values) else 0.0

    def quantile(self, shares: Array, discrete: bool) -> Array:
        """Rough for a continuous law, which is enough to draw test samples."""
        below = np.cumsum(self.mass) / self.total
        if discrete:
            return np.rint(self.y[np.searchsorted(below[:-1], shares)])
        return np.interp(shares, below - self.mass / self.total / 2, self.y)


def over_interval(log_density: Curve, score: Curve, low: float, high: float) -> Rule:
    """It is made accurate for the score and its square, as well as the density."""

    lost = [np.empty(0)]  # where the formula has no value, as when rounding leaves it 0 to a negative power

    def log_mass(t: Array) -> Array:
        y, slope = _mapped(t, low, high)
        logs = log_density(y) + np.log(slope)
        lost.append(t[~(logs < np.inf)])
        return np.where(logs < np.inf, logs, -np.inf)

    cuts = _first_cuts(log_mass, low, high)
    ends, settled = np.column_stack([cuts[:-1], cuts[1:]]), np.zeros(3)
    done: list[tuple[Array, Array]] = []
    for last in range(_MOST_ROUNDS)[::-1]:
        half = np.diff(ends) / 2
        t = ends[:, :1] + half * (_NODES + 1)
        y, height = _mapped(t, low, high)[0], np.exp(log_mass(t)) * half
        integrands = np.nan_to_num(height * score(y) ** np.arange(3)[:, None, None], posinf=0, neginf=0)
        parts = np.abs(integrands) @ _FINE
        allowed = _PANEL_ERROR * (settled + parts.sum(axis=1))
        rough = (np.abs(integrands @ _DISCREPANCY) > allowed[:, None]).any(axis=0)
        rough &= ~_beside(y, low, high, _BESIDE_AN_END / TRUSTED).all(axis=1)
        rough &= bool(last) and sum(len(each) for each, _ in done) + len(ends) < _MOST_PANELS
        done.append((t[~rough], height[~rough]))
        settled += parts[:, ~rough].sum(axis=1)
        if not rough.any():
            break
        left, right = ends[rough].T
        ends = np.column_stack([left, (left + right) / 2, (left + right) / 2, right]).reshape(-1, 2)
    t, height = (np.concatenate(each) for each in zip(*done, strict=True))
    y, gaps = _mapped(t, low, high)[0], np.unique(np.concatenate(lost))
    outer = _beside(y, low, high, _BESIDE_AN_END) | (np.abs(t) > _OUTWARDS[-2])
    outer |= np.searchsorted(gaps, t + _BESIDE_A_GAP) - np.searchsorted(gaps, t - _BESIDE_A_GAP) > 1
    return _pruned(y.ravel(), (height * _FINE).ravel(), (height * _DISCREPANCY).ravel(), outer.ravel())


def over_whole_numbers(log_density: Curve, score: Curve, low: float, high: float, step: float) -> Rule:
    start = max(low, min(high, 0) - step * (_TERMS // 2)) if np.isinf(low) else low
    y = np.arange(start, min(high, start + step * _TERMS) + step / 2, step, dtype=float)
    mass = np.nan_to_num(np.exp(log_density(y)), posinf=np.inf)
    outer = (y == start) & (start > low)
    if not len(y) or y[-1] + step > high or (mass[-1] < _FAR_OUT and mass.sum() > 1 / 2):
        return _pruned(y, mass, 0 * y, outer)
    far = min(high + step / 2, _LARGEST_COUNT)
    tail = over_interval(lambda at: log_density(at) - np.log(step), score, y[-1] + step / 2, far)
    join = np.where(y == y[-1], (mass[-1] - mass[-2]) / 24, 0)  # the next term of Euler and Maclaurin's formula
    return _pruned(
        np.append(y, tail.y),
        np.append(mass + join, tail.mass),
        np.append(join / _TERMS, tail.discrepancy),
        np.append(outer, (tail.y > far / 10) & (far < high)),
    )


def _pruned(y: Array, mass: Array, discrepancy: Array, outer: Mask) -> Rule:
    kept = np.flatnonzero(mass > _NEGLIGIBLE)
    kept = kept[np.argsort(y[kept], kind="stable")]
    return Rule(y[kept], mass[kept], discrepancy[kept], (outer | (mass < _FAR_OUT))[kept])


def _mapped(t: Array, low: float, high: float) -> tuple[Array, Array]:
    """y at t, measured from the nearer end, and dy/dt."""
    if np.isinf(low) and np.isinf(high):
        return np.sinh(t), np.cosh(t)
    if np.isinf(high):
        return low + np.exp(t), np.exp(t)
    if np.isinf(low):
        return high - np.exp(-t), np.exp(-t)
    below, above = (high - low) / (1 + np.exp(-t)), (high - low) / (1 + np.exp(t))
    return np.where(t < 0, low + below, high - above), below * above / (high - low)


def _beside(y: Array, low: float, high: float, share: float) -> Mask:
    return (y - low < share * abs(low)) | (high - y < share * abs(high))


def _first_cuts(log_mass: Curve, low: float, high: float) -> Array:
    """Graded outwards as far as floats can tell y from the ends, and inwards to the peak, however narrow it is."""
    width = high - low if np.isfinite(high - low) else 1
    first, last = (np.log(width / (_LAST_BITS * abs(end))) if 0 < abs(end) < np.inf else np.inf for end in (low, high))
    cuts = np.clip(np.concatenate([-_OUTWARDS[::-1], [0], _OUTWARDS]), -first, last)
    t = np.linspace(max(cuts[0], -_OUTWARDS[9]), min(cuts[-1], _OUTWARDS[9]), 129)
    for _ in range(3):
        peak = t[np.argmax(log_mass(t))]
        t = peak + (t - t.mean()) / 64
    return np.unique(np.clip(np.append(cuts, peak + _BESIDE_THE_PEAK), cuts[0], cuts[-1]))
