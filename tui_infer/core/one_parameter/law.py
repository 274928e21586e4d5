"""The model itself, and what is true of one observation from it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.model import Range
from tui_infer.core.one_parameter.quadrature import Rule, over_interval, over_whole_numbers

Function = Callable[[Array, Array], Array]  # of y and θ, which broadcast

# Where θ is tried. None is round, so none falls on a corner or on a value at which two formulas happen to agree.
_SHARES = np.array([0.071, 0.193, 0.311, 0.437, 0.583, 0.691, 0.829, 0.941])
_DISTANCES = np.array([0.233, 0.471, 0.813, 1.271, 1.913, 2.719, 4.337, 11.31])
_REALS = np.array([-3.13, -1.71, -0.83, -0.29, 0.41, 0.93, 1.63, 2.87])
_STEPS = np.array([0, 1, 2, 3, 5, 8, 11, 16.0])
_MANY = 22
_MOST_RULES = 300  # that are kept: about 10 MB
_CLOSED = 1e-12  # of y: so that rounding does not put an observation outside an end that was computed from it
_SLOPE_STEP = 1e-5  # of θ: the cube root of the rounding error, as suits a central difference
_ZERO_MEAN = 1e-6  # of the mean size of the score


@dataclass(frozen=True, eq=False)
class Law:
    """`formula` is the log density within the support, whose `ends` depend monotonically on θ, if they `move`.

    `step` is the gap between the values of a discrete y, and otherwise 0. With `whole`, θ takes whole numbers.
    """

    formula: Function
    score: Function
    ends: Callable[[Array], list[Array]]
    range: Range
    moves: bool = False
    step: float = 0
    whole: bool = False
    _rules: dict[float, Rule] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def tried(self) -> Array:
        """Values spread over the range of θ."""
        low, high = self.range
        if np.isfinite(high - low):
            spread = low + (high - low) * _SHARES
        elif np.isinf(low) and np.isinf(high):
            spread = _REALS * (3 if self.whole else 1)
        else:
            distances = _STEPS if self.whole else _DISTANCES
            spread = low + distances if np.isinf(high) else high - distances
        return np.unique(np.rint(spread) if self.whole else spread)

    @cached_property
    def thetas(self) -> Array:
        """Those at which the quadrature can be trusted."""
        return np.array([theta for theta in self.tried if self.rule(theta).is_trusted])

    @cached_property
    def many_thetas(self) -> Array:
        """Those and others between them: enough to recognise a formula from its values."""
        between = np.interp(np.linspace(0, 1, _MANY), np.linspace(0, 1, len(self.thetas)), self.thetas)
        return np.unique(np.rint(between)) if self.whole else between

    @infinities_allowed
    def rule(self, theta: float) -> Rule:
        if theta not in self._rules:
            if len(self._rules) > _MOST_RULES:
                self._rules.clear()
            at = np.array(theta)
            low, high = map(float, self.ends(at))
            curves = (lambda y: self.formula(y, at)), (lambda y: self.score(y, at))
            if not low <= high or (low == high and not self.step):
                self._rules[theta] = Rule(*np.empty((3, 0)), np.empty(0, dtype=bool))  # type: ignore[call-arg]
            elif self.step:
                self._rules[theta] = over_whole_numbers(*curves, low, high, self.step)
            else:
                self._rules[theta] = over_interval(*curves, low, high)
        return self._rules[theta]

    @infinities_allowed
    def expect(self, function: Function, theta: Array, variance: bool = False) -> Array:
        """The mean or the variance of a function of one observation, at each θ: nan where it cannot be found."""
        distinct, places = np.unique(theta, return_inverse=True)
        found = np.full(len(distinct), np.nan)
        for k in np.flatnonzero(np.isfinite(distinct) & (distinct >= self.range[0]) & (distinct <= self.range[1])):
            rule = self.rule(distinct[k])
            if rule.is_whole:
                values = np.broadcast_to(function(rule.y, distinct[k]), rule.y.shape)
                found[k] = rule.variance(values) if variance else rule.expect(values)
        return found[places].reshape(np.shape(theta))

    def information(self, theta: Array) -> Array:
        """E(u²), for one observation."""
        distinct, places = np.unique(theta, return_inverse=True)
        return np.array([_information(self, each) for each in distinct])[places].reshape(np.shape(theta))

    @cached_property
    @infinities_allowed
    def score_has_mean_zero(self) -> bool:
        """It must, unless the support moves. Then it does only if the density falls to nothing at a moving end."""
        if not self.moves:
            return True
        size = self.expect(lambda y, at: np.abs(self.score(y, at)), self.thetas)
        means = self.expect(self.score, self.thetas)
        return bool(size.any() and not np.any(np.abs(means) > _ZERO_MEAN * size))

    @infinities_allowed
    def flux(self, theta: Array) -> Array:
        """The rates at which the support loses probability at its ends, as θ falls and as θ rises: two rows."""
        step = _SLOPE_STEP * np.maximum(np.abs(theta), _SLOPE_STEP)
        ends, before, after = (np.array(self.ends(theta + move * step)) for move in (0, -1, 1))
        outwards = np.nan_to_num((after - before) / (2 * step)) * np.array([-1, 1]).reshape(2, *[1] * theta.ndim)
        rates = np.where(outwards == 0, 0, np.exp(self.formula(ends, theta)) * outwards)
        return np.array([np.maximum(rates, 0).sum(axis=0), np.maximum(-rates, 0).sum(axis=0)])

    @infinities_allowed
    def margin(self, y: Array, theta: Array) -> Array:
        """How far inside the support a sample lies, or outside if negative. Samples lie along the last axis of y."""
        low, high = self.ends(theta)
        return np.minimum(y.min(axis=-1) - low, high - y.max(axis=-1))

    @infinities_allowed
    def loglik(self, y: Array, theta: Array) -> Array:
        """The log likelihood, with the support closed."""
        inside = self.formula(y, theta[..., None]).sum(axis=-1)
        if not self.moves:
            return inside
        return np.where(self.margin(y, theta) >= -_CLOSED * np.abs(y).max(axis=-1), inside, -np.inf)

    def sample_score(self, y: Array, theta: Array) -> Array:
        return self.score(y, theta[..., None]).sum(axis=-1)

    @cached_property
    @infinities_allowed
    def sample_space(self) -> Range:
        """The ends of all the supports together."""
        low, high = self.ends(np.append(self.tried, self.range))
        return float(np.nanmin(low)), float(np.nanmax(high))


@lru_cache(maxsize=_MOST_RULES)
def _information(law: Law, theta: float) -> float:
    return float(law.expect(lambda y, at: law.score(y, at) ** 2, np.array(theta)))
