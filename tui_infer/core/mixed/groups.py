"""The rows reduced to a few numbers for each group, so that a likelihood costs nothing for each row.

In group i, Zᵢ = QᵢRᵢ. What Qᵢ leaves of X and y has covariance σ²I whatever G is, and is pooled over the groups. The
rest is Qᵢᵀ(X, y), with covariance σ²I + RᵢGRᵢᵀ. Nothing is subtracted later, so G may be far larger than σ².
"""

import math

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.numerics import SUM_ROUNDING, orthogonalise

_DEPENDENT = 1e-9  # the share of a column that is left in a group, or in all of them, through rounding alone


class Groups:
    """`codes` numbers the groups from 0, with none empty. Arrays have the groups on their last axis.

    X and Z are in orthonormal bases, and y is measured from its least-squares fit in units of the scatter within
    groups. That settles units and origin.
    """

    def __init__(self, matrix: Array, response: Array, random: Array, codes: Integers) -> None:
        self.codes, self.rows, self.count = codes, len(codes), int(codes.max()) + 1
        self.basis, self.random_basis = orthogonalise(matrix), orthogonalise(random)
        x, self.z = self.basis.q, self.random_basis.q * math.sqrt(self.count)
        self.p, self.q = x.shape[1], self.z.shape[1]
        self.origin = x.T @ response
        self.residuals = response - x @ self.origin

        axes = np.zeros((self.q, self.rows))
        for j, column in enumerate(self.z.T):
            rest = self._split(column, axes[:j])[1]
            length, whole = np.sqrt(self._sums(rest**2)), np.sqrt(self._sums(column**2))
            axes[j] = rest / np.where(length > _DEPENDENT * np.maximum(whole, _DEPENDENT), length, np.inf)[codes]
        along, left = zip(*(self._split(column, axes) for column in (*self.z.T, *x.T, self.residuals)), strict=True)

        # X is turned until its columns are orthogonal within groups too: those that vary only between them stand apart.
        within = np.array(left[self.q : -1]).reshape(self.p, self.rows)
        directions, spreads, turn = np.linalg.svd(within.T, full_matrices=False)
        varies = spreads > _DEPENDENT
        self.turn, self.spreads = turn.T, spreads * varies
        explained = (left[-1] @ directions) * varies
        scatter = float(np.hypot.reduce(left[-1] - directions @ explained))
        self.within_df = self.rows - round(float((axes**2).sum())) - int(varies.sum())
        self.exact = scatter <= SUM_ROUNDING * float(np.hypot.reduce(response))
        self.unit = 1.0 if self.exact or self.within_df < 1 else scatter / math.sqrt(self.within_df)
        self.explained = explained / self.unit
        fixed = np.tensordot(turn, np.array(along[self.q : -1]).reshape(self.p, self.q, self.count), 1)
        self.between = np.concatenate([along[: self.q], fixed, [along[-1] / self.unit]])  # (q + p + 1, q, groups)

    @property
    def to_effects(self) -> Array:
        """From a group's effects in the working basis and units to those of Z's own columns."""
        return self.random_basis.to_coefficients * math.sqrt(self.count) * self.unit

    def _sums(self, values: Array) -> Array:
        return np.bincount(self.codes, values, self.count).astype(float, copy=False)

    def _split(self, column: Array, axes: Array) -> tuple[Array, Array]:
        """Its coordinates on each group's axes, and what is left: Gram–Schmidt, twice over to remove rounding."""
        along = np.zeros((len(axes), self.count))
        for j in 2 * list(range(len(axes))):
            part = self._sums(axes[j] * column)
            along[j] += part
            column = column - axes[j] * part[self.codes]
        return along, column
