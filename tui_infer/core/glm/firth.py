"""Firth's (1993) bias reduction, for binomial and Poisson models. Its estimates are finite even under separation."""

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.estimating.solver import Terms, solve
from tui_infer.core.glm.fit import Fit, Support, describe, no_convergence, without_aliases
from tui_infer.core.glm.links import LOG
from tui_infer.core.glm.model import Local, Model
from tui_infer.core.glm.newton import Objective, inverse, minimise


def fit_firth(given: Model) -> Fit:
    """The link must be the canonical one, or probit or cloglog.

    With the canonical link the estimate maximises the likelihood penalised by Jeffreys's prior, which gives profile
    limits. With the others it solves adjusted score equations that belong to no likelihood: the limits are Wald's.
    """
    model = without_aliases(given)
    with np.errstate(all="ignore"):
        start, objective = model.rough_predictor() @ model.basis.q, None
        if model.link is model.family.links[0]:
            objective = _penalised(model)
            found = minimise(model, objective, start)
            z, converged = found.z, found.converged
        else:
            root = solve(lambda z, _: _adjusted_scores(model, z), start, model.y, most_steps=1000)
            z, converged = root.estimate, bool(root.converged)
        if not converged:
            raise no_convergence()
        support = Support(np.ones(len(model.y), dtype=bool), model, z, 2 * float(model.at(z).loss))
        return describe(given, support, objective)


def _penalised(model: Model) -> Objective:
    """Half the deviance, less half the log determinant of the information, under the canonical link."""
    q = model.basis.q

    def objective(z: Array) -> Local:
        rows = model.rows(z)
        information = model.information(rows.expected)
        spread = inverse(information)
        leverage = rows.expected * np.vecdot(q @ spread, q)
        # The weights' first two derivatives in η, relative to the weights.
        slope = np.ones_like(leverage) if model.link is LOG else -np.tanh(z @ q.T / 2)
        bend = slope if model.link is LOG else (3 * slope * slope - 1) / 2
        changes = np.stack([spread @ model.information(rows.expected * slope * column) for column in q.T], axis=-3)
        cross = np.einsum("...jab,...kba->...jk", changes, changes)
        sign, log_determinant = np.linalg.slogdet(information)
        loss = rows.loss.sum(axis=-1) - log_determinant / 2
        return Local(
            np.where((sign > 0) & np.isfinite(loss), loss, np.inf),
            -(rows.score + leverage * slope / 2) @ q,
            model.information(rows.expected - leverage * bend / 2) + cross / 2,
        )

    return objective


def _adjusted_scores(model: Model, z: Array) -> Terms:
    """Each score plus hμ″/2μ′, where h is the row's leverage (Kosmidis and Firth, 2009)."""
    q, rows = model.basis.q, model.rows(z)
    leverage = rows.expected * np.vecdot(q @ inverse(model.information(rows.expected)), q)
    eta = z @ q.T
    turn = -eta if model.link.name == "probit" else -np.expm1(np.minimum(eta, 300))
    scores = rows.score + leverage * turn / 2
    return Terms(scores[..., None] * q, model.information(rows.expected * (1 + leverage / model.weights)), 1.0)
