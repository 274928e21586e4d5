"""The full likelihood of a gaussian or gamma model, with the dispersion as one more parameter. r* needs that.

With ν the reciprocal of the dispersion, l = c(ν) − νD/2, where D is the deviance (Jørgensen, 1987). So the best
coefficients do not depend on ν, whatever is held.
"""

import math
from functools import cached_property

import numpy as np
from scipy.special import digamma, gammaln, zeta

from tui_infer.core.arrays import Array
from tui_infer.core.glm.families import GAMMA
from tui_infer.core.glm.fit import GlmFit
from tui_infer.core.model import Fit, Interest
from tui_infer.core.numerics import Maxima, Smooth, find_root


class WithDispersion(Fit):
    """Points are the fit's own coordinates z, followed by log ν."""

    def __init__(self, fit: GlmFit) -> None:
        self._fit, self._rows = fit, fit.part.n
        self.theta, self.loglik = self._completed(fit.theta, fit.least)

    @cached_property
    def objective(self) -> Smooth:
        return Smooth(self._value, self._derivatives, len(self.theta), len(self._fit.part.y))

    @property
    def parameters(self) -> Array:
        return self._fit.parameters

    def focus(self, interest: Interest, fall: float) -> tuple[Fit, Interest]:
        _, own = self._fit.focus(interest, fall)
        assert own.rows is not None
        return self, own.through(np.pad(own.rows, ((0, 0), (0, 1))), own.origin)

    def constrained(self, interest: Interest, value: float, starts: Array, search: bool = False) -> Maxima:
        assert interest.rows is not None
        own = interest.through(interest.rows[:, :-1], interest.origin)
        found = self._fit.constrained(own, value, starts[:, :-1], search)
        if not found.converged[0]:
            return Maxima.at(self.theta[None], np.array([-np.inf]))
        theta, loglik = self._completed(found.theta[0], -found.value[0] * self._fit.dispersion)
        return Maxima.at(theta[None], np.array([loglik]), converged=True)

    def canonical(self, theta: Array) -> tuple[Array, Array]:
        """(νφ(z), ν), since y and its deviance are uncorrelated."""
        (value, slopes), precision = self._fit.canonical(theta[:-1]), math.exp(theta[-1] - self.theta[-1])
        scale = math.exp(self.theta[-1])
        slopes = np.block([[scale * slopes, scale * value[:, None]], [np.zeros(len(value)), 1.0]])
        return precision * np.append(scale * value, 1.0), precision * slopes

    def _completed(self, z: Array, loss: float) -> tuple[Array, float]:
        """The point with the best ν for half a deviance of `loss`, and its log likelihood."""
        log_precision = math.log(self._rows / loss / 2)  # the gaussian's; the gamma's ν is up to twice as large
        if self._fit.part.family is GAMMA:
            log_precision = find_root(
                lambda t: self._constant(t)[1] - math.exp(t) * loss, log_precision - 1, log_precision + 1
            )
        return np.append(z, log_precision), float(self._constant(log_precision)[0] - math.exp(log_precision) * loss)

    def _constant(self, log_precision: Array | float) -> Array:
        """c, and its first two derivatives in log ν."""
        t, nu = np.asarray(log_precision), np.exp(log_precision)
        if self._fit.part.family is not GAMMA:
            return self._rows / 2 * np.array([t, 1 + 0 * t, 0 * t])
        slope = nu * (t - digamma(nu))
        return self._rows * np.array([nu * (t - 1) - gammaln(nu), slope, slope + nu - nu * nu * zeta(2, nu)])

    def _value(self, theta: Array) -> Array:
        return self._constant(theta[:, -1])[0] - np.exp(theta[:, -1]) * self._fit.part.loss(theta[:, :-1])

    def _derivatives(self, theta: Array) -> tuple[Array, Array]:
        (loss, gradient, hessian), precision = self._fit.part.at(theta[:, :-1]), np.exp(theta[:, -1:])
        _, slope, second = self._constant(theta[:, -1])
        last = np.column_stack([gradient, loss])
        information = precision[..., None] * np.block([[hessian, gradient[..., None]], [last[:, None]]])
        score = -precision * last
        score[:, -1] += slope
        information[:, -1, -1] -= second
        return score, information
