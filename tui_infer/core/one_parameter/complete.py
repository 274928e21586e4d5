"""The exact law of a complete sufficient statistic, as weighted samples that stand for each of its values.

There are two kinds. In an exponential family whose variance is a quadratic in its mean, the total of the canonical
statistic is normal, gamma, Poisson, binomial or negative binomial (Morris, 1982). Where θ only sets how far the support
reaches, the statistic is the least reach that holds the sample.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.polynomial import Polynomial

from tui_infer.core.arrays import Array
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.one_parameter.forms import is_combination, moving_edge, rank
from tui_infer.core.one_parameter.law import Law
from tui_infer.core.one_parameter.quadrature import Rule, over_interval
from tui_infer.core.one_parameter.samples import Samples, draw_samples

_SIZE = 7  # of the samples on which a formula is seen to depend on the statistic alone
_MOST_KEPT = 100  # laws, each for one θ and n
_NOTHING = 1e-7  # a relative size that stands for zero, in a coefficient that was fitted to quadratures
_FOUND = 1e-7  # the relative error within which an observation has the wanted t
_SECANT_STEPS = 6
_DEVIATIONS, _MOST_COUNTS = 40, 20_000  # how far a count's law is followed
_UNSEEN = 1e-25  # a mass that is left out
_POWERS = (-1, -2, 0.5, -0.5)
_FEWEST_THETAS = 5


@dataclass(frozen=True, eq=False)
class Complete(ABC):
    law: Law
    _laws: dict[tuple[float, int], tuple[Array, Rule]] = field(default_factory=dict, init=False, repr=False)

    @infinities_allowed
    def weighted(self, theta: float, n: int) -> tuple[Array, Rule]:
        """Samples as rows, and a rule that has the mass of each."""
        if (theta, n) not in self._laws:
            if len(self._laws) > _MOST_KEPT:
                self._laws.clear()
            self._laws[theta, n] = self._weighted(theta, n)
        return self._laws[theta, n]

    @cached_property
    @infinities_allowed
    def twins(self) -> tuple[Samples, Array]:
        """Ordinary samples, beside those that stand for their values of the statistic."""
        samples = draw_samples(self.law, _SIZE)
        return samples, self._standing_for(samples)

    @abstractmethod
    def _weighted(self, theta: float, n: int) -> tuple[Array, Rule]: ...

    @abstractmethod
    def _standing_for(self, samples: Samples) -> Array: ...


@dataclass(frozen=True, eq=False)
class Extreme(Complete):
    """It is the likelihood's lower edge, or with `side` 1 its upper. The score is free of y."""

    side: int

    def _at_the_end(self, reach: Array) -> Array:
        low, high = self.law.ends(reach)
        return np.asarray(high if np.ptp(np.nan_to_num(self.law.ends(self.law.thetas)[1])) else low)

    def _weighted(self, theta: float, n: int) -> tuple[Array, Rule]:
        """An observation is within a shorter reach with a chance that is the ratio of the two densities."""
        law = self.law

        def log_density(reach: Array) -> Array:
            y = self._at_the_end(reach)
            within = law.formula(y, np.array(theta)) - law.formula(y, reach)
            return np.asarray(np.log(n * np.abs(law.score(y, reach))) + n * within)

        rule = over_interval(log_density, np.zeros_like, *sorted([law.range[self.side], theta]))
        return _repeated(self._at_the_end(rule.y), n), rule

    def _standing_for(self, samples: Samples) -> Array:
        return _repeated(self._at_the_end(samples.edges[self.side]), _SIZE)


@dataclass(frozen=True, eq=False)
class Total(Complete):
    """The sum of t, which is the score at one fixed θ. `variance` gives that of t from its mean."""

    variance: Polynomial

    def t(self, y: Array) -> Array:
        return _canonical(self.law, y)

    def mean(self, theta: Array) -> Array:
        return self.law.expect(lambda y, _: self.t(y), theta)

    @cached_property
    @infinities_allowed
    def _values(self) -> Array:
        """Of y, from all over the support."""
        y = np.unique(np.concatenate([self.law.rule(theta).y for theta in self.law.thetas[[0, -1]]]))
        return y[np.isfinite(self.t(y))]

    @infinities_allowed
    def form_of(self, psi: Array) -> str:
        """The function of the mean that has these values at the law's `thetas`, if its unbiased estimator is known."""
        mean = self.mean(self.law.thetas)
        if is_combination(psi, mean):
            return "linear"
        return "quadratic" if is_combination(psi, mean, mean**2) else self._other_form(psi, mean)

    @abstractmethod
    def _other_form(self, psi: Array, mean: Array) -> str: ...


@dataclass(frozen=True, eq=False)
class Counted(Total):
    """t counts the steps that y has taken from its `first` value, of which the `second` is one."""

    first: float
    second: float

    def _count(self, t: Array) -> Array:
        start, end = self.t(np.array([self.first, self.second]))
        return np.asarray((t - start) / (end - start))

    @property
    def _dispersion(self) -> float:
        """w, where a count with mean m has variance m + wm²."""
        return float(self.variance.coef[2])

    def _shared_out(self, total: Array, n: int) -> Array:
        return np.asarray(self.first + (self.second - self.first) * ((total[:, None] + np.arange(n)) // n))

    def _weighted(self, theta: float, n: int) -> tuple[Array, Rule]:
        """Each probability is a simple multiple of the one before (Katz, 1965)."""
        mean, w = n * self._count(self.mean(np.array(theta))), self._dispersion / n
        most = np.rint(-1 / w) if w < -_NOTHING else mean + _DEVIATIONS * (1 + np.sqrt(mean + w * mean**2))
        k = np.arange(most if most < _MOST_COUNTS else 0)
        logs = np.append(0, np.cumsum(np.log(mean / (1 + w * mean) * (1 + w * k) / (k + 1))))
        mass = np.exp(logs - np.logaddexp.reduce(logs))
        total = np.flatnonzero(mass > _UNSEEN).astype(float)
        mass = mass[mass > _UNSEEN]
        return self._shared_out(total, n), Rule(total, mass, 0 * mass, (mass < 1e3 * _UNSEEN) | (not len(k)))

    def _standing_for(self, samples: Samples) -> Array:
        return self._shared_out(np.rint(self._count(self.t(samples.y)).sum(axis=1)), _SIZE)

    def _other_form(self, psi: Array, mean: Array) -> str:
        count, w = self._count(mean), self._dispersion
        if abs(w) < _NOTHING:
            return "Poisson" * is_combination(np.log(psi), count)
        return "negative binomial" * (w > 0 and is_combination(psi, 1 / (1 + w * count)))


@dataclass(frozen=True, eq=False)
class Measured(Total):
    """t is normal; or, measured from an `origin`, it is a multiple of a gamma variable."""

    origin: float | None

    def _weighted(self, theta: float, n: int) -> tuple[Array, Rule]:
        mean = self.mean(np.array(theta))
        if self.origin is None:
            rule = _standard(0)
            y = self._with(mean + rule.y * np.sqrt(self.variance(mean) / n))
        else:
            rule = _standard(n / self.variance.coef[2])
            y = self._with(self.origin + (mean - self.origin) * rule.y)
        found = np.isfinite(y)  # the rest, where rounding hides t, take the nearest y and count as error
        y = np.interp(rule.y, rule.y[found], y[found]) if found.any() else y
        return _repeated(y, n), replace(rule, outer=rule.outer | ~found)

    def _standing_for(self, samples: Samples) -> Array:
        return _repeated(self._with(self.t(samples.y).mean(axis=1)), _SIZE)

    @cached_property
    def _branch(self) -> tuple[Array, Array]:
        """Rising values of t, with their y, on one side of any turning point."""
        y, t = self._values, self.t(self._values)
        turn = 0 if self.origin is None else int(np.abs(t - self.origin).argmin())
        y = y[turn:] if np.ptp(t[turn:]) >= np.ptp(t[: turn + 1]) else y[: turn + 1]
        t, first = np.unique(self.t(y), return_index=True)
        return t, y[first]

    def _with(self, wanted: Array) -> Array:
        """The y that has each t, by the secant method: nan where none is found."""
        t, y = self._branch
        above = np.clip(np.searchsorted(t, wanted), 1, len(t) - 1)
        (y0, y1), (t0, t1) = y[[above - 1, above]], t[[above - 1, above]]
        for _ in range(_SECANT_STEPS):
            step = np.nan_to_num((wanted - t1) * (y1 - y0) / (t1 - t0), posinf=0, neginf=0)
            y0, t0, y1 = y1, t1, y1 + step
            t1 = self.t(y1)
        spread = np.sqrt(self.variance(0.0))
        size = spread + np.abs(wanted) if self.origin is None else np.abs(wanted - self.origin)
        return np.where((np.abs(t1 - wanted) < _FOUND * size) & (size > _FOUND / 100 * spread), y1, np.nan)

    def _other_form(self, psi: Array, mean: Array) -> str:
        if self.origin is None:
            return "normal" * is_combination(np.log(psi), mean)
        powers = (power for power in _POWERS if (_SIZE - 1) / self.variance.coef[2] + power >= 1 - _NOTHING)
        return "gamma" * any(is_combination(psi, np.abs(mean - self.origin) ** power) for power in powers)


@lru_cache(maxsize=16)
def _standard(shape: float) -> Rule:
    """The gamma law with this shape and mean 1; or for 0, the standard normal."""
    if shape:
        rule = over_interval(lambda x: (shape - 1) * np.log(x) - shape * (x - 1), np.zeros_like, 0, np.inf)
    else:
        rule = over_interval(lambda x: -x * x / 2, np.zeros_like, -np.inf, np.inf)
    kept = rule.mass > _UNSEEN * rule.total
    mass = rule.mass[kept] / rule.total
    return Rule(rule.y[kept], mass, rule.discrepancy[kept] / rule.total, mass < 1e3 * _UNSEEN)


def _repeated(y: Array, n: int) -> Array:
    return np.repeat(y[:, None], n, axis=1)


def _canonical(law: Law, y: Array) -> Array:
    return law.score(y, law.thetas[len(law.thetas) // 2])


@lru_cache(maxsize=16)
@infinities_allowed
def complete_statistic(law: Law) -> Complete | None:
    """None unless it is of one of the two kinds."""
    if law.whole or len(law.thetas) < _FEWEST_THETAS:
        return None
    if not law.moves:
        return _total(law) if rank(law) == 1 else None
    if (side := moving_edge(law)) is None:
        return None
    low, high = law.ends(np.array(law.range[side]))  # if the range stops short of an empty support, it is not complete
    return Extreme(law, side) if low >= high else None


def _total(law: Law) -> Total | None:
    mean, variance = (law.expect(lambda y, _: _canonical(law, y), law.thetas, each) for each in (False, True))
    mean, variance = (each[np.isfinite(mean + variance) & (variance > 0)] for each in (mean, variance))
    if len(mean) < _FEWEST_THETAS or not is_combination(variance, mean, mean**2):
        return None
    fitted = Polynomial(np.polyfit(mean, variance, 2, w=1 / variance)[::-1])
    constant, slope, bend = map(float, fitted.coef)
    if law.step:
        return _counted(law, fitted)
    if np.ptp(variance) < _NOTHING * constant:
        return Measured(law, fitted, None)
    return Measured(law, fitted, -slope / (2 * bend)) if abs(slope**2 / (4 * constant * bend) - 1) < _NOTHING else None


def _counted(law: Law, variance: Polynomial) -> Counted | None:
    """It starts from a value of t at which the variance would vanish."""
    y = law.rule(law.thetas[0]).y
    y = np.union1d(y, law.rule(law.thetas[-1]).y)[::-1]
    t, first = np.unique(_canonical(law, y), return_index=True)
    for start, end in ((0, 1), (-1, -2)):
        if abs(variance(t[start])) < _NOTHING * (t[end] - t[start]) ** 2:
            return Counted(law, variance, y[first[start]], y[first[end]])
    return None
