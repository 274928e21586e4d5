"""One solver for estimating equations Σ g(θ; y) = 0, for one sample or a batch of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.floats import SUM_ROUNDING, infinities_allowed
from tui_infer.core.numerics.sandwich import sandwich

_RECOVERY = 1.2  # of a shortened step: slower than the halving, so that an oscillation still dies
_CONVERGED = 1e-10  # a step, as a share of a change that would matter


class Terms(NamedTuple):
    """An equation at θ. The first axis of each array runs over the samples."""

    scores: Array  # a row g for each independent unit: (samples, units, p)
    inverse_bread: Array  # the inverse of −Σ ∂g/∂θ, or of its expectation: (samples, p, p)
    scale: Array | float  # a change in θ that would matter


Equation = Callable[[Array, Array], Terms]  # of θ and y, each with a row for each sample


@dataclass(frozen=True)
class Root:
    """Everything is NaN for a sample whose equation was not solved."""

    estimate: Array
    inverse_bread: Array
    covariance: Array  # the sandwich
    converged: Mask


@infinities_allowed
def solve(equation: Equation, start: Array, y: Array, most_steps: int = 200) -> Root:
    """Take steps of bread⁻¹ Σ g from `start`, shortened where they overshoot.

    That is Newton's method, or Fisher's scoring if the bread is an expectation. `y` is (..., n), where the leading axes
    are a batch, and `start` broadcasts to (..., p).
    """
    batch, width = y.shape[:-1], start.shape[-1]
    y = y.reshape(-1, y.shape[-1])
    theta = np.broadcast_to(start, (*batch, width)).reshape(len(y), width)
    estimate, breads = np.full(theta.shape, np.nan), np.full((len(y), width, width), np.nan)
    covariance, active, last = breads.copy(), np.arange(len(y)), np.zeros(theta.shape)
    step_length = np.ones((len(y), 1))
    for _ in range(most_steps):
        terms = equation(theta, y)
        inverse_bread = terms.inverse_bread
        step = (inverse_bread @ terms.scores.sum(axis=-2)[..., None])[..., 0]
        length = np.sqrt(np.vecdot(step, step))
        done = length <= _CONVERGED * terms.scale + SUM_ROUNDING * np.sqrt(np.vecdot(theta, theta))
        overshot = (np.vecdot(step, last) < -np.vecdot(last, last) / 2)[:, None]
        step_length = np.where(overshot, step_length / 2, np.minimum(_RECOVERY * step_length, 1))
        theta, last = theta + step_length * step, step
        going = ~done & np.isfinite(length)
        if going.all():
            continue
        estimate[active[done]], breads[active[done]] = theta[done], inverse_bread[done]
        covariance[active[done]] = sandwich(inverse_bread[done], terms.scores[done])
        if not going.any():
            break
        active, theta, y, last, step_length = active[going], theta[going], y[going], last[going], step_length[going]
    square, converged = (*batch, width, width), ~np.isnan(estimate).any(axis=-1).reshape(batch)
    return Root(estimate.reshape(*batch, width), breads.reshape(square), covariance.reshape(square), converged)
