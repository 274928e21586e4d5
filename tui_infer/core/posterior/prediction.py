"""The distribution of the next observation: the model's, averaged over the posterior."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import first_whole_number
from tui_infer.core.floats import TINY
from tui_infer.core.model import Observations
from tui_infer.core.numerics import find_root_from, infinities_allowed
from tui_infer.core.posterior.credible import EqualTailed
from tui_infer.core.posterior.joint import Posterior

_TIE = 1e-9  # of a probability, so that the quadrature's error does not break an exact tie
_LARGEST = np.finfo(float).max
_PRECISION = 1e-7  # of a quantile, in interquartile ranges: beyond the figures shown


class Predictive(EqualTailed):
    """Every model gives a `density`. Only a built-in family, whose `law` is known, gives the rest."""

    def __init__(self, posterior: Posterior) -> None:
        self._model = posterior.model
        self._theta, self._weights = posterior.atoms
        self._centre = [np.asarray(each.median) for each in posterior.marginals.values()]
        self._law = self._model.law(self._theta)

    @infinities_allowed
    def density(self, y: ArrayLike) -> Array:
        """The density at each value, or the probability if the model is discrete."""
        logs = self._model.log_density(Observations(np.asarray(y, dtype=float)[..., None]), self._theta)
        return np.asarray(np.fmax(np.exp(logs), 0) @ self._weights)[()]

    def cdf(self, y: float) -> float:
        return float(np.nan_to_num(self._law.cdf(y)) @ self._weights)

    @infinities_allowed
    def quantile(self, p: float) -> float:
        """The least y with pr(Y ≤ y) ≥ p."""
        typical = self._model.law(self._centre)
        start = float(typical.quantile(p))
        if self._model.discrete:
            return self._least_count(p, start)
        spread = float(typical.quantile(0.75) - typical.quantile(0.25))
        if not (self._model.regular and typical.support()[0] == 0):
            return _crossing(lambda y: self.cdf(y) - p, start, spread or 1.0)
        start = min(max(start, TINY), 1 / TINY)  # a positive variable is sought in logs
        step = min(spread / start, 1) or 1.0
        return float(np.exp(_crossing(lambda log: self.cdf(float(np.exp(log))) - p, math.log(start), step)))

    def _least_count(self, p: float, start: float) -> float:
        def reached(count: Array) -> np.bool:
            return np.bool(self.cdf(float(count)) >= p - _TIE)

        count = first_whole_number(reached, np.fmin(start, _LARGEST), _LARGEST)
        return float(count) + 0.0 if count < _LARGEST else math.inf  # never −0


def _crossing(rising: Callable[[float], float], start: float, spread: float) -> float:
    return find_root_from(rising, start, math.copysign(spread / 2, -rising(start)), tolerance=_PRECISION * spread)
