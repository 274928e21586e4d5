"""Whitening: the linear maps of the rows that leave their errors uncorrelated and of equal variance."""

import math
from collections.abc import Callable

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError

Whitener = Callable[[Array], Array]

_ASYMMETRY = 1e-9  # in a correlation: what typing ten figures may leave
_LEAST_PIVOT = 1e-6  # of the Cholesky factor of the correlations; a singular matrix rounds to about 1e-8


def unweighted(rows: Array) -> Array:
    return rows


def by_weights(weights: Array) -> Whitener:
    """For variances σ²/weights. The weights are positive: leave out first the rows that have none."""
    roots = np.sqrt(weights)
    return lambda rows: (rows.T * roots).T


def by_covariance(covariance: Array) -> Whitener:
    """For errors with covariance σ²V, where V is the square matrix `covariance`."""
    variances = covariance.diagonal()
    if (variances <= 0).any():
        row = int(variances.argmin())
        raise UserError(f"row {row + 1} has {variances[row]:g} on the diagonal. Give positive variances.", "covariance")
    spreads = np.sqrt(variances)
    correlation = covariance / np.outer(spreads, spreads)
    row, column = divmod(int(np.abs(correlation - correlation.T).argmax()), len(spreads))
    if abs(correlation[row, column] - correlation[column, row]) > _ASYMMETRY:
        raise UserError(
            f"row {row + 1}, column {column + 1} is {covariance[row, column]:.10g}, but row {column + 1}, "
            f"column {row + 1} is {covariance[column, row]:.10g}. Give a symmetric matrix.",
            "covariance",
        )
    root = _cholesky(correlation)
    inverse = np.linalg.inv(root) / spreads
    return lambda rows: inverse @ rows


def normal_loglik(rss: float, n: int) -> float:
    """The greatest log likelihood of n whitened rows with normal errors. It is infinite for an exact fit."""
    return -n / 2 * (math.log(2 * math.pi / n) + math.log(rss) + 1) if rss else math.inf


def _cholesky(correlation: Array) -> Array:
    try:
        root = np.asarray(np.linalg.cholesky(correlation), dtype=float)
        if root.diagonal().min() > _LEAST_PIVOT:
            return root
    except np.linalg.LinAlgError:
        pass
    raise UserError(
        "the matrix is not positive definite: it gives some combination of the rows a variance of zero or less. "
        "Check the entries off the diagonal.",
        "covariance",
    )
