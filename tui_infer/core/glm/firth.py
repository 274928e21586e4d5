"""Firth's (1993) bias reduction, for binomial and Poisson models. Its estimates are finite even under separation."""

from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.glm.families import Rows
from tui_infer.core.glm.fit import GlmFit, describe, without_aliases
from tui_infer.core.glm.links import LARGEST_EXPONENT, LOG, PROBIT
from tui_infer.core.glm.model import Criterion, Glm, Quadratic
from tui_infer.core.glm.newton import minimise
from tui_infer.core.glm.supremum import Supremum, lowest_minimum, no_convergence
from tui_infer.core.numerics import Maxima, Terms, infinities_allowed, inverse, inverse_root, solve

_EXACT_HESSIAN = 1_000_000  # rows × columns³, beyond which more steps with a bound on the Hessian are quicker
_MOST_STEPS = 1000  # of the adjusted score equations, which converge only linearly


@infinities_allowed
def fit_firth(given: Glm) -> GlmFit:
    """The link must be the canonical one, or probit or cloglog.

    With the canonical link the estimate is the highest peak of the likelihood penalised by Jeffreys's prior, which
    gives profile limits. With the others it solves adjusted score equations that belong to no likelihood.
    """
    model = without_aliases(given)
    start, has_likelihood = model.rough_predictor() @ model.basis.q, model.link is model.family.links[0]
    criterion: Criterion
    if has_likelihood:
        criterion = PenalisedDeviance(model)
        found, others = lowest_minimum(model, criterion, minimise(model, criterion.at, start))
        z, converged = found.z, found.converged
    else:
        root = solve(lambda z, _: _adjusted_scores(model, z), start, model.y, _MOST_STEPS)
        z, converged, others = root.estimate, bool(root.converged), Maxima.none(len(start))
        criterion = WaldDistance(z, model.information(model.rows(z).expected))
    if not converged:
        raise no_convergence()
    solution = Supremum(np.ones(len(model.y), dtype=bool), model, z, 2 * float(model.loss(z)), others)
    return replace(describe(given, solution, criterion), has_likelihood=has_likelihood)


@dataclass(frozen=True)
class WaldDistance:
    """Half of Wald's statistic, which stands in where there is no likelihood. Its profile limits are Wald's."""

    estimate: Array
    information: Array
    concave = True

    def loss(self, z: Array) -> Array:
        return self.slope(z)[0]

    def slope(self, z: Array) -> tuple[Array, Array]:
        gradient = (z - self.estimate) @ self.information
        return np.vecdot(gradient, z - self.estimate) / 2, gradient

    def at(self, z: Array) -> Quadratic:
        return Quadratic(*self.slope(z), np.broadcast_to(self.information, (*z.shape, len(self.estimate))))


@dataclass(frozen=True)
class PenalisedDeviance:
    """Half the deviance, less half the log determinant of the information, under the canonical link."""

    model: Glm
    concave = False

    def loss(self, z: Array) -> Array:
        rows = self.model.rows(z)
        return self._loss(rows, self.model.information(rows.expected))

    def slope(self, z: Array) -> tuple[Array, Array]:
        return self._first_order(z)[:2]

    def at(self, z: Array) -> Quadratic:
        """The penalty's Hessian has a term Σᵢₖ hᵢₖ² sᵢsₖ qᵢqₖᵀ/2, h the hat matrix. Σᵢ hᵢᵢ sᵢ² qᵢqᵢᵀ/2 bounds it."""
        model, q = self.model, self.model.basis.q
        loss, gradient, rows, hat_root, leverage, slope = self._first_order(z)
        second = slope if model.link is LOG else (3 * slope * slope - 1) / 2
        weights = rows.expected - leverage * second / 2
        if q.size * q.shape[1] ** 2 > _EXACT_HESSIAN:
            return Quadratic(loss, gradient, model.information(weights + leverage * slope * slope / 2))
        products = (hat_root[..., :, None] * hat_root[..., None, :]).reshape(*leverage.shape, -1)
        changes = products.mT @ (slope[..., None] * q)
        return Quadratic(loss, gradient, model.information(weights) + changes.mT @ changes / 2)

    def _first_order(self, z: Array) -> tuple[Array, Array, Rows, Array, Array, Array]:
        """The loss, gradient and rows; a root of the hat matrix and its diagonal; and the log weights' slopes s."""
        model, rows = self.model, self.model.rows(z)
        information = model.information(rows.expected)
        hat_root = np.sqrt(rows.expected)[..., None] * (model.basis.q @ inverse_root(information))
        leverage = np.vecdot(hat_root, hat_root)
        slope = np.ones_like(leverage) if model.link is LOG else -np.tanh(model.predictor(z) / 2)
        gradient = -(rows.score + leverage * slope / 2) @ model.basis.q
        loss = np.where(np.isfinite(gradient).all(axis=-1), self._loss(rows, information), np.inf)
        return loss, gradient, rows, hat_root, leverage, slope

    @staticmethod
    def _loss(rows: Rows, information: Array) -> Array:
        sign, log_determinant = np.linalg.slogdet(information)
        loss = rows.loss.sum(axis=-1) - log_determinant / 2
        return np.where((sign > 0) & np.isfinite(loss), loss, np.inf)


def _adjusted_scores(model: Glm, z: Array) -> Terms:
    """Each score plus hμ″/2μ′, where h is the row's leverage (Kosmidis and Firth, 2009)."""
    q, rows = model.basis.q, model.rows(z)
    leverage = rows.expected * np.vecdot(q @ inverse(model.information(rows.expected)), q)
    eta = model.predictor(z)
    curvature_ratio = -eta if model.link is PROBIT else -np.expm1(np.minimum(eta, LARGEST_EXPONENT))
    scores = rows.score + leverage * curvature_ratio / 2
    bread = model.information(rows.expected * (1 + leverage / model.weights))
    return Terms(scores[..., None] * q, inverse(bread), 1.0)
