"""Curves with no formula: kernel densities and local fits, both with the normal kernel, and monotone fits."""

import numpy as np
from scipy.optimize import isotonic_regression

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import Normal


def kernel_density(y: Array, at: Array, bandwidth: float) -> Array:
    """The mean of normal densities centred on the observations (Rosenblatt, 1956)."""
    return np.mean(Normal().density((at[:, None] - y) / bandwidth), axis=1) / bandwidth


def reference_bandwidth(sd: float, n: int) -> float:
    """Where the asymptotic integrated squared error is least, if the data are normal (Silverman, 1986)."""
    return float(sd * (4 / (3 * n)) ** 0.2)


def density_score(y: Array, bandwidth: float) -> float:
    """The cross-validation score of Rudemo (1982), whose mean is the mean integrated squared error less ∫f²."""
    square = kernel_density(y, y, np.sqrt(2) * bandwidth).mean()  # ∫f̂², since normal kernels convolve to a normal
    own = Normal().density(0.0) / bandwidth
    left_out = (len(y) * kernel_density(y, y, bandwidth).mean() - own) / (len(y) - 1)
    return float(square - 2 * left_out)


def local_weights(x: Array, at: Array, bandwidth: float, line: bool = True) -> Array:
    """A row for each point of `at`: the responses' weights in the local line there, or else in the local mean."""
    offsets = x - at[:, None]
    kernel = Normal().density(offsets / bandwidth)
    weights = kernel / kernel.sum(axis=1, keepdims=True)
    if not line:
        return weights
    centre = np.sum(weights * offsets, axis=1, keepdims=True)
    centred = offsets - centre
    return weights * (1 - centre * centred / np.sum(weights * centred**2, axis=1, keepdims=True))


def monotone_fit(x: Array, y: Array) -> tuple[Array, Array]:
    """The distinct values of x, and the non-decreasing least-squares fit there, by pooling adjacent violators."""
    values, group, counts = np.unique(x, return_inverse=True, return_counts=True)
    return values, isotonic_regression(np.bincount(group, y) / counts, weights=counts).x
