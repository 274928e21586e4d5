"""The linear constraints that keep means in their range, under links such as the binomial's log."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array, Mask

_ROUNDING = 1e-12  # of the largest η: the drift from a constraint over many steps along it
_FRACTION = 0.9  # of the way to a constraint where the loss is infinite: as far as one step may go
_MOVES = 1e-6  # a share of a move that is more than the linear program's tolerance
_INSIDE = 1e-9  # of η: a point with less room is on the constraint, for all that the linear program can tell


@dataclass(frozen=True)
class Constraints:
    """normals @ z ≤ bounds. The likelihood itself keeps a fit strictly inside each one that is not `attainable`."""

    normals: Array
    bounds: Array
    attainable: Mask

    @staticmethod
    def between(q: Array, low: float, high: float, observed: Array, offset: Array | float) -> Constraints:
        """For low ≤ q @ z + offset ≤ high. A row can attain the end at which its own response lies."""
        sides = [(sign, end) for sign, end in ((-1, low), (1, high)) if np.isfinite(end)]
        return Constraints(
            np.vstack([sign * q for sign, _ in sides]),
            np.concatenate([np.full(len(q), sign * (end - offset)) for sign, end in sides]),
            np.concatenate([observed == end for _, end in sides]),
        )

    def slack(self, z: Array) -> Array:
        """The distance in η from each bound: zero within rounding, and negative beyond it."""
        heights = z @ self.normals.T
        slack = self.bounds - heights
        noise = _ROUNDING * np.abs(heights).max(axis=-1, keepdims=True, initial=0)
        return np.where(np.abs(slack) <= noise, 0.0, slack)

    def satisfied(self, z: Array, clearance: float = 0.0) -> Mask:
        """Whether z is feasible, and more than `clearance` inside the constraints that cannot be attained."""
        slack = self.slack(z)
        return np.asarray(np.where(self.attainable, slack >= 0, slack > clearance).all(axis=-1))

    def allow_movement(self, z: Array, directions: Array) -> bool:
        """Whether z can move within the span of these orthonormal columns."""
        normals, slack = self.normals @ directions, np.maximum(self.slack(z), 0) / (np.linalg.norm(z) or 1.0)
        axes = np.eye(directions.shape[1])
        return any((x := _furthest(a, normals, slack)) is not None and a @ x > _MOVES for a in (*axes, *-axes))

    def blocking(self, z: Array, step: Array) -> tuple[float, int]:
        """The multiple of `step` that meets the nearest constraint, or stops short if it is unattainable; and which."""
        approach = self.normals @ step
        ahead = approach > _ROUNDING * np.abs(approach).max()
        shares = np.where(ahead, np.maximum(self.slack(z), 0) / approach, np.inf)
        shares *= np.where(self.attainable, 1, _FRACTION)
        return shares.min(), int(shares.argmin())

    def feasible_point(self, z: Array, free: Array, size: float) -> Array | None:
        """A feasible z + free @ x, if there is one, up to `size` inside the constraints that cannot be attained."""
        normals = np.column_stack([self.normals @ free, ~self.attainable])
        x = _furthest(np.eye(normals.shape[1])[-1], normals, self.slack(z) / size)
        return None if x is None or x[-1] < _INSIDE else z + size * free @ x[:-1]


def _furthest(direction: Array, normals: Array, bounds: Array) -> Array | None:
    """The greatest direction @ x, up to 1, with normals @ x ≤ bounds."""
    from scipy.optimize import linprog

    result = linprog(-direction, np.vstack([normals, direction]), np.append(bounds, 1), bounds=(None, None))
    return np.asarray(result.x) if result.success else None
