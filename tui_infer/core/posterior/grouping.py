"""A few hundred weighted values that stand for a large sample, since quadrature needs thousands of likelihoods."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from tui_infer.core.arrays import Array, Integers, tally
from tui_infer.core.likelihood import Likelihood, SampleFit

_WORTH_GROUPING = {1: 50_000, 2: 1_000}  # densities in a likelihood, by the number of parameters
_STEPS = (0.4, 0.1, 0.025)  # between groups, in the logit of rank
_NO_WEIGHT = 1e-12  # what rounding gives to the spare points of a group with under three values


def grouped_likelihoods(fit: SampleFit) -> Iterator[Likelihood]:
    """Ever closer likelihoods to try in place of the fit's own, which comes last."""
    exact = fit.likelihood
    if exact.cost > _WORTH_GROUPING[len(fit.theta)] and exact.data.plain and not fit.model.discrete:
        values, counts = tally(exact.y, exact.data.frequencies)
        corners = np.searchsorted(values, fit.theta[list(fit.model.corners)])
        for step in _STEPS:
            nodes, weights = _gauss(values, counts, _starts(len(values), step, corners))
            if len(nodes) < exact.cost / 2:
                yield exact.through(nodes, weights)
    yield exact


def _starts(size: int, step: float, corners: Integers) -> Integers:
    """The first rank of each group. They shrink to single values at the extremes and beside a corner."""
    logs = np.arange(0, np.log(size) + 1, step)
    beside = corners[:, None] + np.concatenate([-np.exp(logs), np.exp(logs)])
    ranks = np.concatenate([[0], size * expit(-logs), size * expit(logs), beside], axis=None).astype(np.int64)
    return np.unique(np.clip(ranks, 0, size - 1))


def _gauss(values: Array, counts: Array, starts: Integers) -> tuple[Array, Array]:
    """Three points for each group that share its moments up to the fifth (Golub and Welsch, 1969)."""
    sizes = np.diff(starts, append=len(values))
    low, width = values[starts], values[starts + sizes - 1] - values[starts]
    x = np.nan_to_num((values - np.repeat(low, sizes)) / np.repeat(width, sizes))
    total = np.add.reduceat(counts, starts)
    jacobi, before, polynomial = np.zeros((len(starts), 3, 3)), 0.0, np.sqrt(counts / np.repeat(total, sizes))
    for k in range(3):
        jacobi[:, k, k] = np.add.reduceat(x * polynomial**2, starts)
        if k < 2:
            following = (x - np.repeat(jacobi[:, k, k], sizes)) * polynomial - before
            jacobi[:, k + 1, k] = np.sqrt(np.add.reduceat(following**2, starts)) * (sizes > k + 1)
            norm = np.repeat(jacobi[:, k + 1, k], sizes)
            before, polynomial = norm * polynomial, np.where(norm > 0, following / norm, 0)
    roots, vectors = np.linalg.eigh(jacobi)
    nodes, weights = low[:, None] + width[:, None] * np.clip(roots, 0, 1), total[:, None] * vectors[:, 0] ** 2
    return nodes[weights > _NO_WEIGHT], weights[weights > _NO_WEIGHT]
