"""Batches of small symmetric matrices, scaled to a unit diagonal so that units do not matter."""

import numpy as np

from tui_infer.core.arrays import Array, Mask

SINGULAR = 1e-14  # an eigenvalue of a scaled matrix that is rounding error


def diagonal(matrix: Array) -> Array:
    return np.diagonal(matrix, axis1=-2, axis2=-1)


def decompose(matrix: Array) -> tuple[Array, Array]:
    """Values λ, in rising order, and directions V with inverse V diag(1/λ) Vᵀ. λ is NaN if the matrix is not finite."""
    size = np.sqrt(np.abs(diagonal(matrix)))
    size[size == 0] = 1
    scaled = matrix / size[..., :, None] / size[..., None, :]
    if matrix.shape[-1] == 1:
        return scaled[..., 0], 1 / size[..., None]
    finite = np.isfinite(scaled.sum(axis=(-2, -1)))[..., None]
    values, vectors = np.linalg.eigh(np.where(finite[..., None], scaled, 0))
    return np.where(finite, values, np.nan), vectors / size[..., :, None]


def restrict(matrix: Array, kept: Mask) -> Array:
    """The matrix with the rows and columns that are not `kept` replaced by the identity's."""
    return np.where(kept[..., :, None] & kept[..., None, :], matrix, np.eye(matrix.shape[-1]))


@np.errstate(all="ignore")
def inverse(matrix: Array) -> Array:
    """The inverse, or NaN where the matrix is not positive definite."""
    values, vectors = decompose(matrix)
    values = np.where(values[..., :1] > SINGULAR, values, np.nan)
    return np.einsum("...ik,...jk->...ij", vectors / values[..., None, :], vectors)


def quadratic(vector: Array, matrix: Array) -> Array:
    return np.einsum("...i,...ij,...j->...", vector, matrix, vector)
