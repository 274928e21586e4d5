"""The integral of a density from its own draws, by bridge sampling (Meng and Wong, 1996).

A normal law fitted to half of the chains is the bridge's far end, and the other half are its near end. The terms
averaged are bounded, so the error is finite whatever the tails. It is that of Frühwirth-Schnatter (2004).
"""

import math
from collections.abc import Callable, Generator

import numpy as np
from scipy.special import expit

from tui_infer.core.arrays import Array
from tui_infer.core.numerics import find_root_from
from tui_infer.core.posterior.diagnostics import Draws

_LARGEST_ERROR = 0.2  # beyond it the two laws hardly overlap, and the error itself is in doubt


def log_integral(
    log_density: Callable[[Array], Array], points: Array, values: Array, rng: np.random.Generator
) -> Generator[None, None, tuple[float, float]]:
    """With its standard error. `points` is (chains, length, p), and `values` has their log densities."""
    half, size = len(points) // 2, points.shape[-1]
    fitted = points[:half].reshape(-1, size)
    centre = fitted.mean(axis=0)
    root = covariance_root(fitted - centre, len(fitted))
    constant = np.linalg.slogdet(root)[1] + size * math.log(2 * math.pi) / 2
    z = (points[half:] - centre) @ np.linalg.inv(root)
    near = values[half:] + np.vecdot(z, z) / 2 + constant  # log ratios of the density to the normal
    far = np.empty(near.shape)
    for ratios in far:
        yield
        z = rng.standard_normal((len(ratios), size))
        ratios[:] = log_density(centre + z @ root) + np.vecdot(z, z) / 2 + constant
    if not np.isfinite(far).any():
        return math.nan, math.nan

    def excess(log_total: float) -> float:
        return float(expit(log_total - near).mean() - expit(far - log_total).mean())

    start = float(np.median(near))
    log_total = find_root_from(excess, start, math.copysign(1, -excess(start)))
    ours, theirs = expit(log_total - near), expit(far - log_total)
    error = math.hypot(Draws(ours).mean_error, theirs.std() / math.sqrt(theirs.size)) / theirs.mean()
    return (log_total, error) if error < _LARGEST_ERROR else (math.nan, math.nan)


def covariance_root(deviations: Array, count: int) -> Array:
    """R, for which RᵀR is their sum of squares and products over `count`. Nothing is squared, so no digits are lost."""
    return np.asarray(np.linalg.qr(deviations, mode="r")) / math.sqrt(count)
