"""The plain samplers that the course teaches. Each gives a row for each chain or run."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from tui_infer.core.arrays import Array


def importance_estimate(values: Array, log_weights: Array) -> tuple[Array, Array]:
    """The weighted mean along the last axis, and its standard error by the delta method (Geweke, 1989)."""
    weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    estimate = np.vecdot(weights, values)
    return estimate, np.linalg.norm(weights * (values - estimate[..., None]), axis=-1)


def random_walk(
    log_density: Callable[[Array], Array], starts: Array, step: float, length: int, rng: Generator
) -> Array:
    """The chains of Metropolis and others (1953), for one parameter, with normal steps of this sd."""
    moves, bars = step * rng.standard_normal((length, len(starts))), -rng.exponential(size=(length, len(starts)))
    chains, here, height = np.empty(moves.shape), starts, log_density(starts)
    for row, move, bar in zip(chains, moves, bars, strict=True):
        there = log_density(here + move)
        taken = there - height > bar
        here, height = here + taken * move, np.where(taken, there, height)
        row[:] = here
    return chains.T


def hierarchy_gibbs(
    y: Array, se: Array, starts: Array, length: int, rng: Generator, power: int = 0
) -> tuple[Array, Array]:
    """Draws of τ and of the θᵢ, where yᵢ is N(θᵢ, seᵢ²), θᵢ is N(μ, τ²), and the prior density is 1/τ^power.

    `starts` are values of τ. A sweep of Gibbs's sampler (Gelfand and Smith, 1990) draws the θᵢ, then μ, then τ.
    """
    shape, count = (length, len(starts), 1), len(y)
    effects, centres = rng.standard_normal((*shape[:2], count)), rng.standard_normal(shape) / np.sqrt(count)
    variances, noise = 1 / rng.chisquare(count - 1 + power, shape), se**2
    mu, variance = np.full(shape[1:], y.mean()), starts[:, None] ** 2
    for theta, centre, drawn in zip(effects, centres, variances, strict=True):
        kept = variance / (variance + noise)
        theta[:] = mu + kept * (y - mu) + np.sqrt(kept * noise) * theta
        mu = theta.sum(axis=1, keepdims=True) / count + np.sqrt(variance) * centre
        drawn *= np.square(theta - mu).sum(axis=1, keepdims=True)
        variance = drawn
    return np.sqrt(variances[..., 0].T), effects.swapaxes(0, 1)
