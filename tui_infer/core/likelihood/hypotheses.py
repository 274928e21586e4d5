"""The three asymptotically equivalent tests."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, chdtri

from tui_infer.core.arrays import Array
from tui_infer.core.likelihood.fit import Fit
from tui_infer.core.likelihood.matrices import inverse, quadratic, restrict
from tui_infer.core.likelihood.scales import NATURAL, Scale


def cut_off(level: float, df: int = 1) -> float:
    """The point of χ² that a test statistic stays below with probability `level`."""
    return float(chdtri(df, 1 - level))


@dataclass(frozen=True)
class Hypothesis:
    """Tests that some parameters have the values in `null`, which may be arrays. The rest are nuisance parameters.

    A statistic that does not exist is NaN: in a non-regular model, that is all but `likelihood`. Where the model does
    not know its expected information, the observed stands in.
    """

    fit: Fit
    null: Mapping[str, ArrayLike]
    scale: Scale = NATURAL

    @cached_property
    def null_fit(self) -> Fit:
        return self.fit.given(**self.null)

    @property
    @np.errstate(all="ignore")
    def wald(self) -> Array:
        """W_E with the observed information at the estimate: the "Wald test" of most software."""
        return self._distance(self._block(self.fit.covariance), self._interest(self.fit.point))

    @property
    @np.errstate(all="ignore")
    def wald_null(self) -> Array:
        """W_E as Firth's notes have it, with the information at the null."""
        return self._distance(self._null_variance, self._interest(self.null))

    @property
    @np.errstate(all="ignore")
    def score(self) -> Array:
        """W_U, which needs no estimate of the parameters tested."""
        score = self.fit.likelihood.score(**self.null_fit.point)[..., self._tested]
        return quadratic(score, self._null_variance) if self.fit.model.regular else score[..., 0] * np.nan

    @property
    @np.errstate(all="ignore")
    def likelihood(self) -> Array:
        """W_L, twice the fall in the profile log likelihood."""
        found = (
            self.fit.converged
            & np.isfinite(self.fit.loglik)
            & (self.null_fit.converged | np.isneginf(self.null_fit.loglik))
        )
        return np.where(found, np.maximum(2 * (self.fit.loglik - self.null_fit.loglik), 0), np.nan)[()]

    def p_value(self, statistic: ArrayLike) -> Array:
        """The upper tail of χ², on a degree of freedom for each parameter tested."""
        return chdtrc(len(self.null), np.asarray(statistic, dtype=float))

    @cached_property
    def _tested(self) -> list[int]:
        return [self.fit.model.index(name) for name in self.null]

    @cached_property
    def _null_variance(self) -> Array:
        """i^ψψ at the null fit. A nuisance parameter that has gone to a bound counts as known."""
        at = self.null_fit
        expected = at.likelihood.expected_at(at.theta.reshape(-1, at.theta.shape[-1]))
        information = at.information if expected is None else expected.reshape(*at.theta.shape, -1)
        found = (at.converged & np.isfinite(at.loglik))[..., None, None]
        return np.where(found, self._block(inverse(restrict(information, at.edge == 0))), np.nan)

    def _distance(self, variance: Array, at: Array) -> Array:
        """From the estimate to the null on the chosen scale, by a variance that was worked out `at` one of them."""
        gap = self.scale.forward(self._interest(self.fit.estimate)) - self.scale.forward(self._interest(self.null))
        distance = quadratic(gap / self.scale.slope(at), inverse(variance))
        return distance if self.fit.model.regular else distance * np.nan

    def _interest(self, values: Mapping[str, ArrayLike]) -> Array:
        return np.stack(np.broadcast_arrays(*(np.asarray(values[name], dtype=float) for name in self.null)), axis=-1)

    def _block(self, matrix: Array) -> Array:
        return matrix[..., self._tested, :][..., self._tested]
