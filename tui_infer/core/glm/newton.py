"""Newton's method for a model's loss, with a line search, along the walls where it meets them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.glm.model import Local, Model

Objective = Callable[[Array], Local]

_MOST_STEPS = 100
_FLATTEST = 1e-15  # the least curvature that can be told from rounding, relative to the greatest
_SETTLED = 1e-9  # a step this small, relative to η, leaves an error of about its square
_SLIGHT = 1e-6  # and one this small may gain less than the loss's rounding error
_VANISHING = 1e-16
_LONGEST = 10.0


@dataclass(frozen=True)
class Minimum:
    z: Array
    loss: float
    converged: bool  # the loss falls no further
    stride: float = 0.0  # the last step, relative to η: not small if the loss is only levelling off


def inverse(hessian: Array) -> Array:
    """The inverse of a symmetric matrix, made positive definite if it is not. Leading axes are a batch."""
    values, vectors = np.linalg.eigh(np.where(np.isfinite(hessian), hessian, 0.0))
    values = np.abs(values)
    values = np.maximum(values, _FLATTEST * values.max(axis=-1, keepdims=True, initial=1e-285))
    return (vectors / values[..., None, :]) @ np.swapaxes(vectors, -1, -2)


def starting_point(model: Model) -> Array | None:
    """A point where every mean is possible, if there is one."""
    rough = model.rough_predictor()
    starts = np.array([rough, np.full_like(rough, np.median(rough))]) @ model.basis.q
    return best_start(model, model.at, starts, np.eye(starts.shape[1]), np.abs(rough).mean() or 1.0)


def best_start(model: Model, objective: Objective, starts: Array, free: Array, size: float) -> Array | None:
    """The best of `starts`. If each is beyond a wall or close under one, a point clear of them along `free`."""
    losses = objective(starts).loss
    if model.walls:
        clear = model.walls.hold(starts, 1e-7 * size)
        if not clear.any() and (point := model.walls.clearest(starts[0], free, size)) is not None:
            return point
        losses = np.where(clear if clear.any() else model.walls.hold(starts), losses, np.inf)
    return starts[losses.argmin()] if np.isfinite(losses).any() else None


def minimise(
    model: Model, objective: Objective, z: Array, held: Array | None = None, enough: float = -math.inf
) -> Minimum:
    """Descend from z, where the loss is finite, keeping `held @ z` as it is. Stop early at a loss of `enough`."""
    fixed = np.empty((0, len(z))) if held is None else np.atleast_2d(held)
    touching: list[int] = []
    here, walls = objective(z), model.walls
    for _ in range(_MOST_STEPS + (10 * len(z) if walls else 0)):
        normals = np.vstack([fixed, walls.normals[touching]]) if walls else fixed
        size = math.sqrt(z @ z) + model.link.unit * math.sqrt(len(model.y))
        step = _step(here, normals, _LONGEST * size if model.link.unit else math.inf)
        stride, gain = math.sqrt(step @ step) / (size or 1.0), -here.gradient @ step / 2
        reach, wall = walls.first_met(z, step) if walls else (math.inf, -1)
        # Close under a wall, steps are short although much is still to be gained.
        if stride <= (_VANISHING * 100 if walls else _SETTLED) or gain <= 1e-14 * abs(here.loss):
            if (loose := _pulled_off(here.gradient, normals, len(fixed))) is None:
                last = min(reach, 1) if stride < 1e-4 else 0
                return Minimum(z + last * step, float(here.loss - last * gain), True, stride)
            del touching[loose]
            continue
        share, here = _search(objective, z, here, step, reach, stride)
        z = z + share * step
        if walls and share == reach and walls.touchable[wall]:
            touching.append(wall)
        elif share == 0 or here.loss <= enough:
            break
    noise = 1e-14 * model.weights @ np.abs(model.y) ** model.family.size_power  # in the units of the loss
    return Minimum(z, float(here.loss), bool(gain <= 1e-9 * abs(here.loss) + noise), stride)


def complement(normals: Array) -> Array:
    """Orthonormal columns at right angles to the independent rows of `normals`."""
    return np.linalg.qr(normals.T, mode="complete")[0][:, len(normals) :]


def _step(here: Local, normals: Array, longest: float) -> Array:
    """Newton's step at right angles to `normals`."""
    if len(normals):
        free = complement(normals)
        step = -free @ (inverse(free.T @ here.hessian @ free) @ (here.gradient @ free))
    else:
        step = -inverse(here.hessian) @ here.gradient
    length = math.sqrt(step @ step)
    return step if length <= longest else step * (longest / length)


def _search(
    objective: Objective, z: Array, here: Local, step: Array, reach: float, stride: float
) -> tuple[float, Local]:
    """The multiple of the step to take, up to `reach`, and what is there."""
    share = min(reach, 1)
    if share * stride < _VANISHING:
        return share, here
    while share * stride >= _VANISHING:
        there = objective(z + share * step)
        if there.loss < here.loss or (share * stride < _SLIGHT and there.loss < here.loss + _SLIGHT * abs(here.loss)):
            # Down the side of an exponential, Newton's step only divides the loss by e.
            while share >= 1 and here.loss > 1e6 and there.loss < 0.4 * here.loss and 2 * share < reach:
                if not (further := objective(z + 2 * share * step)).loss < there.loss:
                    break
                share, there = 2 * share, further
            return share, there
        share /= 2 if share * stride < 1e3 else 1e3
    return 0.0, here


def _pulled_off(gradient: Array, normals: Array, fixed: int) -> int | None:
    """The wall, among the normals after the first `fixed`, that the loss most wants to leave."""
    if len(normals) == fixed:
        return None
    forces = np.linalg.lstsq(normals.T, gradient)[0][fixed:]
    return int(forces.argmax()) if forces.max() > 1e-9 * np.abs(forces).max() else None
