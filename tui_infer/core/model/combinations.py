"""Linear functions of a model's coefficients, such as predictions and the differences between adjusted means."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.numerics import Basis, row_lengths

_ESTIMABLE = 1e-10  # how closely a new row must obey the relations among aliased columns


@dataclass(frozen=True)
class Combinations:
    """Each row of `weights` combines the linear predictors of some new `rows` of the matrix, with their `offsets`.

    They are combined last, since a basis can centre the powers in a row, but not in a difference of rows.
    """

    weights: Array
    rows: Array
    offsets: Array

    @classmethod
    def each(cls, rows: Array, offsets: Array) -> Combinations:
        return cls(np.eye(len(rows)), rows, offsets)

    def positions(self, basis: Basis) -> Array:
        """What multiplies a point's coordinates in the basis."""
        return self.weights @ basis.positions(self.rows)

    def estimable(self, basis: Basis, left_out: Array) -> Mask:
        """Which are the same whichever of the aliased columns are left out. `left_out` has those that were."""
        positions = basis.positions(self.rows)
        misses = self.weights @ (positions @ (basis.q.T @ left_out) - self.rows[:, basis.aliased])
        slack = _ESTIMABLE * np.outer(np.abs(self.weights) @ row_lengths(positions), np.linalg.norm(left_out, axis=0))
        return np.asarray((np.abs(misses) <= slack).all(axis=1))
