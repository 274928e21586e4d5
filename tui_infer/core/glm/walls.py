"""The linear constraints that keep means in their range, under links such as the binomial's log."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array, Mask

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Walls:
    """normals @ z ≤ bounds. The likelihood itself keeps a fit off a wall, unless that wall is `touchable`."""

    normals: Array
    bounds: Array
    touchable: Mask

    @staticmethod
    def around(q: Array, low: float, high: float, observed: Array) -> Walls:
        """For low ≤ q @ z ≤ high. A row can touch the end at which its own response lies."""
        sides = [(sign, end) for sign, end in ((-1, low), (1, high)) if np.isfinite(end)]
        return Walls(
            np.vstack([sign * q for sign, _ in sides]),
            np.repeat([sign * end for sign, end in sides], len(q)),
            np.concatenate([observed == end for _, end in sides]),
        )

    def room(self, z: Array) -> Array:
        """The distance in η from each wall: zero within rounding, and negative beyond it."""
        heights = z @ self.normals.T
        room = self.bounds - heights
        noise = _ROUNDING * np.abs(heights).max(axis=-1, keepdims=True, initial=0)
        return np.where(np.abs(room) <= noise, 0.0, room)

    def hold(self, z: Array, clearance: float = 0.0) -> Mask:
        """Whether z is inside, and more than `clearance` from the walls that cannot be touched."""
        room = self.room(z)
        return np.asarray(np.where(self.touchable, room >= 0, room > clearance).all(axis=-1))

    def let_slide(self, z: Array, directions: Array) -> bool:
        """Whether z can move within the span of these orthonormal columns."""
        along = Walls(self.normals @ directions, self.room(z), self.touchable)
        origin, axes = np.zeros(directions.shape[1]), np.eye(directions.shape[1])
        return any(along.reach(origin, axis, float(np.linalg.norm(z)) or 1.0) > 1e-6 for axis in (*axes, *-axes))

    def first_met(self, z: Array, step: Array) -> tuple[float, int]:
        """The multiple of `step` that reaches the nearest wall, or stops short of one not to be touched; and which."""
        approach = self.normals @ step
        ahead = approach > _ROUNDING * np.abs(approach).max()
        shares = np.where(ahead, np.maximum(self.room(z), 0) / approach, np.inf) * np.where(self.touchable, 1, 0.9)
        wall = int(shares.argmin())
        return shares[wall], wall

    def clearest(self, z: Array, free: Array, size: float) -> Array | None:
        """A point z + free @ x inside, if there is one, up to `size` from the walls that cannot be touched."""
        normals = np.column_stack([self.normals @ free, ~self.touchable])
        x = _furthest(np.eye(normals.shape[1])[-1], normals, self.room(z) / size)
        return None if x is None or x[-1] < 1e-9 else z + size * free @ x[:-1]

    def reach(self, z: Array, direction: Array, distance: float) -> float:
        """The share of `distance` along a unit `direction` that can be gained from z, by any route inside."""
        x = _furthest(direction, self.normals, np.maximum(self.room(z), 0) / distance)
        return 0.0 if x is None else float(direction @ x)


def _furthest(direction: Array, normals: Array, bounds: Array) -> Array | None:
    """The greatest direction @ x, up to 1, with normals @ x ≤ bounds."""
    from scipy.optimize import linprog

    result = linprog(-direction, np.vstack([normals, direction]), np.append(bounds, 1), bounds=(None, None))
    return np.asarray(result.x) if result.success else None
