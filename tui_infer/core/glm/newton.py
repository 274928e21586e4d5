"""Newton's method for a model's loss, with a line search, and an active set where the link constrains the means.

With no constraints this is iteratively reweighted least squares, but with the observed information. The active set
method is that of Nocedal and Wright, *Numerical Optimization* (2006), §16.5.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.glm.model import Glm, Quadratic
from tui_infer.core.numerics import EPSILON, SUM_ROUNDING, null_space, solve_definite

_MOST_STEPS = 200  # on the way to infinity a step gains only a factor of e
_CONVERGED = 1e-9  # a step this small, relative to η, leaves an error of about its square
_SLIGHT = 1e-6  # and one this small may gain less than the loss's rounding error
_SAFE = 1e-4  # and one this small needs no checking
_LONGEST = 10.0  # times η: a longer step comes of a vanishing curvature, and would overflow
_CLEARANCE = 1e-7  # of η: nearer to an unattainable constraint than this, steps are too short to get away
_VAST_LOSS = 1e6  # above this, a start is far enough off for longer steps to be worth trying
_DIVIDED_BY_E = 0.4  # a little over 1/e: the share of an exponential loss that a whole step leaves
_FAR_TOO_LONG = 1000  # times η: a step that halving would take too long to shorten


@dataclass(frozen=True)
class Minimum:
    z: Array
    loss: float
    converged: bool  # the loss falls no further
    last_step: float = 0.0  # relative to η: not small if the loss is only levelling off


def starting_point(model: Glm) -> Array | None:
    """A point where every mean is possible, if there is one."""
    rough = model.rough_predictor()
    starts = np.array([rough, np.full_like(rough, np.median(rough))]) @ model.basis.q
    return best_start(model, model.loss(starts), starts, np.empty((0, starts.shape[1])), np.abs(rough).mean() or 1.0)


def best_start(model: Glm, losses: Array, starts: Array, held: Array, size: float) -> Array | None:
    """The start with the least loss. If none is clearly feasible, a point that is, with `held @ z` as in the first.

    `size` is typical of η.
    """
    if constraints := model.constraints:
        clear = constraints.satisfied(starts, _CLEARANCE * size)
        point = None if clear.any() else constraints.feasible_point(starts[0], null_space(held), size)
        if point is not None and constraints.satisfied(point):
            return point
        losses = np.where(clear if clear.any() else constraints.satisfied(starts), losses, np.inf)
    return starts[losses.argmin()] if np.isfinite(losses).any() else None


def minimise(
    model: Glm, loss: Callable[[Array], Quadratic], z: Array, held: Array | None = None, enough: float = -math.inf
) -> Minimum:
    """Descend from z, where the loss is finite, keeping `held @ z` as it is. Stop early at a loss of `enough`.

    z is (p,), in the model's basis, and `held` has a row for each combination that is held.
    """
    fixed = np.empty((0, len(z))) if held is None else np.atleast_2d(held)
    active: list[int] = []
    here, constraints = loss(z), model.constraints
    for _ in range(_MOST_STEPS + (10 * len(z) if constraints else 0)):
        normals = np.vstack([fixed, constraints.normals[active]]) if constraints else fixed
        size = math.sqrt(z @ z) + model.link.unit * math.sqrt(len(model.y))
        step = _step(here, normals, _LONGEST * size if model.link.unit else math.inf)
        length, gain = math.sqrt(step @ step) / (size or 1.0), -here.gradient @ step / 2
        reach, blocking = constraints.blocking(z, step) if constraints else (math.inf, -1)
        # Close to a constraint, steps are short although much is still to be gained.
        if length <= (SUM_ROUNDING if constraints else _CONVERGED) or gain <= SUM_ROUNDING * abs(here.loss):
            if (released := _to_release(here.gradient, normals, len(fixed))) is None:
                last = min(reach, 1) if length < _SAFE else 0
                return Minimum(z + last * step, float(here.loss - last * gain), True, length)
            del active[released]
            continue
        share, here = _line_search(loss, z, here, step, reach, length)
        z = z + share * step
        if constraints and share == reach and constraints.attainable[blocking]:
            active.append(blocking)
        elif share == 0 or here.loss <= enough:
            break
    noise = SUM_ROUNDING * model.weights @ np.abs(model.y) ** model.family.size_power  # in the units of the loss
    return Minimum(z, float(here.loss), bool(gain <= _CONVERGED * abs(here.loss) + noise), length)


def _step(here: Quadratic, normals: Array, longest: float) -> Array:
    """Newton's step at right angles to `normals`."""
    if len(normals):
        free = null_space(normals)
        step = -free @ solve_definite(free.T @ here.hessian @ free, here.gradient @ free)
    else:
        step = -solve_definite(here.hessian, here.gradient)
    length = math.hypot(*step)
    return step if length <= longest else step * (longest / length)


def _line_search(
    loss: Callable[[Array], Quadratic], z: Array, here: Quadratic, step: Array, reach: float, length: float
) -> tuple[float, Quadratic]:
    """The multiple of the step to take, up to `reach`, and what is there. `length` is the step's, relative to η."""
    share = min(reach, 1)
    if share * length < EPSILON / 2:
        return share, here
    while EPSILON / 2 <= share * length < math.inf:
        there = loss(z + share * step)
        if there.loss < here.loss or (share * length < _SLIGHT and there.loss < here.loss + _SLIGHT * abs(here.loss)):
            # Down the side of an exponential, Newton's step only divides the loss by e.
            while (
                share >= 1 and here.loss > _VAST_LOSS and there.loss < _DIVIDED_BY_E * here.loss and 2 * share < reach
            ):
                if not (further := loss(z + 2 * share * step)).loss < there.loss:
                    break
                share, there = 2 * share, further
            return share, there
        share /= 2 if share * length < _FAR_TOO_LONG else _FAR_TOO_LONG
    return 0.0, here


def _to_release(gradient: Array, normals: Array, fixed: int) -> int | None:
    """The active constraint, among the normals after the first `fixed`, whose Lagrange multiplier is most wrong."""
    if len(normals) == fixed:
        return None
    multipliers = np.linalg.lstsq(normals.T, gradient)[0][fixed:]
    return int(multipliers.argmax()) if multipliers.max() > _CONVERGED * np.abs(multipliers).max() else None
