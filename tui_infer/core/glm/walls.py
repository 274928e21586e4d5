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

    def hold(self, z: Array) -> Mask:
        return (self.room(z) >= 0).all(axis=-1)

    def first_met(self, z: Array, step: Array) -> tuple[float, int]:
        """The multiple of `step` that reaches the nearest touchable wall, and which wall that is."""
        approach = self.normals @ step
        ahead = self.touchable & (approach > _ROUNDING * np.abs(approach).max())
        shares = np.where(ahead, np.maximum(self.room(z), 0) / approach, np.inf)
        wall = int(shares.argmin())
        return shares[wall], wall

    def centre(self, size: float) -> Array:
        """A point as far from every wall as can be, up to a distance of `size`."""
        count, width = self.normals.shape
        clearance = np.eye(width + 1)[-1]
        point = _furthest(clearance, np.column_stack([self.normals, np.ones(count)]), self.bounds / size)
        return size * point[:-1]

    def furthest(self, z: Array, direction: Array, distance: float) -> Array:
        """A point inside that is `distance` beyond z along a unit `direction`, or as far as the walls allow."""
        return z + distance * _furthest(direction, self.normals, np.maximum(self.room(z), 0) / distance)


def _furthest(direction: Array, normals: Array, bounds: Array) -> Array:
    """The greatest direction @ x, up to 1, with normals @ x ≤ bounds."""
    from scipy.optimize import linprog

    return np.asarray(linprog(-direction, np.vstack([normals, direction]), np.append(bounds, 1), bounds=(None, None)).x)
