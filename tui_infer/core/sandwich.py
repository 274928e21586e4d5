"""The sandwich covariance of an estimator that solves an estimating equation."""

import numpy as np

from tui_infer.core.arrays import Array


def sandwich(inverse_bread: Array, scores: Array) -> Array:
    """B⁻¹ (Σ uuᵀ) B⁻ᵀ, where each row u of `scores` comes from one independent unit. Leading axes are a batch."""
    influence = scores @ np.swapaxes(inverse_bread, -1, -2)
    return np.swapaxes(influence, -1, -2) @ influence
