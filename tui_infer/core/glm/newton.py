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
    values = np.maximum(values, _FLATTEST * values.max(axis=-1, keepdims=True, initial=1e-100))
    return (vectors / values[..., None, :]) @ np.swapaxes(vectors, -1, -2)


def starting_point(model: Model) -> Array | None:
    """A point where every mean is possible, if there is one."""
    rough = model.rough_predictor()
    starts = np.array([rough, np.full_like(rough, np.median(rough))]) @ model.basis.q
    losses = np.nan_to_num(model.rows(starts).loss.sum(axis=-1), nan=np.inf, posinf=np.inf)
    if model.walls is None or np.isfinite(losses := np.where(model.walls.hold(starts), losses, np.inf)).any():
        return starts[losses.argmin()]
    centre = model.walls.centre(np.abs(rough).mean() or 1.0)
    return centre if np.isfinite(model.at(centre).loss) else None


def minimise(model: Model, objective: Objective, z: Array, held: Array | None = None) -> Minimum:
    """Descend from z, where the loss is finite, keeping `held @ z` as it is."""
    fixed = np.empty((0, len(z))) if held is None else held[None]
    touching: list[int] = []
    here, walls, count = objective(z), model.walls, len(model.y)
    for _ in range(_MOST_STEPS + (10 * len(z) if walls else 0)):
        normals = np.vstack([fixed, walls.normals[touching]]) if walls else fixed
        size = math.sqrt(z @ z) + model.link.unit * math.sqrt(count)
        step = _step(here, normals, _LONGEST * size if model.link.unit else math.inf)
        stride = math.sqrt(step @ step) / (size or 1.0)
        settled = stride <= _SETTLED or -here.gradient @ step <= 1e-14 * abs(here.loss) / count
        reach, wall = walls.first_met(z, step) if walls else (math.inf, -1)
        if settled:
            if (loose := _pulled_off(here.gradient, normals, len(fixed))) is None:
                return Minimum(z + min(reach, 1) * step, float(here.loss), True, stride)
            del touching[loose]
            continue
        share, here = _search(objective, z, here, step, min(reach, 1), stride)
        z = z + share * step
        if share == reach:
            touching.append(wall)
        elif share == 0:
            break
    return Minimum(z, float(here.loss), False)


def _step(here: Local, normals: Array, longest: float) -> Array:
    """Newton's step at right angles to `normals`."""
    if len(normals):
        free = np.linalg.qr(normals.T, mode="complete")[0][:, len(normals) :]
        step = -free @ (inverse(free.T @ here.hessian @ free) @ (here.gradient @ free))
    else:
        step = -inverse(here.hessian) @ here.gradient
    length = math.sqrt(step @ step)
    return step if length <= longest else step * (longest / length)


def _search(
    objective: Objective, z: Array, here: Local, step: Array, share: float, stride: float
) -> tuple[float, Local]:
    """The share of the step to take, and what is there."""
    if share * stride < _VANISHING:
        return share, here
    while share * stride >= _VANISHING:
        there = objective(z + share * step)
        if there.loss < here.loss or (share * stride < _SLIGHT and there.loss < here.loss + _SLIGHT * abs(here.loss)):
            return share, there
        share /= 2 if share * stride < 1e3 else 1e3
    return 0.0, here


def _pulled_off(gradient: Array, normals: Array, fixed: int) -> int | None:
    """The wall, among the normals after the first `fixed`, that the loss most wants to leave."""
    if len(normals) == fixed:
        return None
    forces = np.linalg.lstsq(normals.T, gradient)[0][fixed:]
    return int(forces.argmax()) if forces.max() > 1e-9 * np.abs(forces).max() else None
