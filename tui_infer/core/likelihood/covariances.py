"""The covariances of the log likelihood with the score at the estimate, which Skovgaard's (1996) r* is made from."""

from collections.abc import Sequence

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.likelihood.function import Likelihood
from tui_infer.core.likelihood.model import Term, Theta


class ScoreCovariances:
    """They are expectations under the fitted law, by quadrature, where the model can give that (`exact`).

    Otherwise they are sums over the sample, as Severini (1999) proposed. `estimate` is (..., p), for a batch.
    """

    def __init__(self, likelihood: Likelihood, estimate: Array) -> None:
        self._model, theta = likelihood.model, _columns(estimate)
        quadrature = self._model.quadrature(likelihood.data, theta)
        self.exact = quadrature is not None
        nodes, weights = quadrature or (likelihood.y[None], np.ones((1, *likelihood.y.shape)))  # (m, ..., n or 1)
        self._nodes, self._shape = likelihood.data.at(nodes), weights.shape
        scores = self._stacked(self._model.derivatives(self._nodes, theta)[0])
        self._used = (weights > 0) & np.isfinite(scores).all(axis=-1)
        weights, scores = np.where(self._used, weights, 0)[..., None], np.where(self._used[..., None], scores, 0)
        if self.exact:  # centred, so that a full exponential family needs no accuracy of the quadrature
            scores = scores - (weights * scores).sum(axis=0) / weights.sum(axis=0)
        if likelihood.data.frequencies is not None and self._shape[-1] > 1:  # if all have one law, n cancels from r*
            weights = weights * likelihood.data.frequencies[:, None]
        self._weighted_scores = weights * scores

    def at(self, theta: Array) -> tuple[Array, Array]:
        """cov{U(θ̂), l(θ)}, (..., p), and cov{U(θ̂), U(θ)}, (..., p, p)."""
        columns = _columns(theta)
        terms = [self._model.log_density(self._nodes, columns), *self._model.derivatives(self._nodes, columns)[0]]
        terms_at_nodes = np.where(self._used[..., None], self._stacked(terms), 0)
        both = (self._weighted_scores.mT @ terms_at_nodes).sum(axis=0)
        return both[..., 0], both[..., 1:]

    def _stacked(self, terms: Sequence[Term]) -> Array:
        return np.stack([np.broadcast_to(term, self._shape) for term in terms], axis=-1)


def _columns(theta: Array) -> Theta:
    return list(np.moveaxis(theta, -1, 0)[..., None])
