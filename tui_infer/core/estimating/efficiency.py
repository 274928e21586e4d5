"""The large-sample variance E(g²)/[E(g′)]² of estimating equations for a location or a rate, and Godambe's bound."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.core.estimating.huber import K, huber_locations

Function = Callable[[Array], Array]


@dataclass(frozen=True)
class Law:
    """A symmetric law of errors: its density f, its score −f′/f for the location, and its variance."""

    density: Function
    score: Function
    variance: float


NORMAL = Law(lambda x: np.exp(-x * x / 2) / math.sqrt(2 * math.pi), np.positive, 1.0)
CAUCHY = Law(lambda x: 1 / (math.pi * (1 + x * x)), lambda x: 2 * x / (1 + x * x), math.inf)
LAPLACE = Law(lambda x: np.exp(-np.abs(x)) / 2, np.sign, 2.0)


def location_variance(psi: Function, law: Law, corner: float = 1.0) -> float:
    """n times the variance of the root of Σ ψ(y − θ) = 0, for an odd ψ that is smooth but at 0 and ±`corner`.

    −E(g′) is found as E(ψU), with U the score, which holds for the median's ψ = sign too. With ψ = `law.score` this is
    Godambe's bound, 1/i. E(ψ²) must be finite: the mean's variance is `law.variance`.
    """
    nodes, weights = np.polynomial.legendre.leggauss(100)
    nodes, weights = (nodes + 1) / 2, weights / 2
    x = np.concatenate([corner * nodes, corner - 1 + 1 / nodes])
    mass = 2 * np.concatenate([corner * weights, weights / nodes**2]) * law.density(x)
    return float(mass @ psi(x) ** 2 / (mass @ (psi(x) * law.score(x))) ** 2)


def location_estimates(samples: ArrayLike, k: float = K) -> dict[str, Array]:
    """The "mean", the "median" and "huber" of each sample, which runs along the last axis."""
    y = np.asarray(samples, dtype=float)
    return {"mean": y.mean(axis=-1), "median": np.median(y, axis=-1), "huber": huber_locations(y, k)}


def rate_variance(weights: ArrayLike, exposure: ArrayLike) -> Array:
    """The variance, over φθ, of the root of Σ aᵢ(Yᵢ − tᵢθ) = 0 when var(Yᵢ) = φtᵢθ. Each row of weights is an a."""
    a, t = np.asarray(weights, dtype=float), np.asarray(exposure, dtype=float)
    return (a * a) @ t / (a @ t) ** 2
