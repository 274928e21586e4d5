"""An orthonormal basis for the columns of a model matrix, whatever their units and origin."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.floats import ROUNDING
from tui_infer.core.numerics.matrices import row_lengths
from tui_infer.core.numerics.powers import Powers, find_powers

_DATA_ROUNDING = 3e-15  # spreadsheets write 15 significant figures
_MILD = 1e3  # the most cancellation that plain arithmetic is trusted with
_SLIGHT = 8.0  # and the most that leaves the columns orthonormal after one pass
_GRID = 2.0**21  # products of numbers of this many bits add up without rounding
_LEAST_EXPONENT = -1000  # of a unit, so that its reciprocal is a float


@dataclass(frozen=True)
class Basis:
    """`q` is `matrix[:, kept] @ to_coefficients`, and its columns are orthonormal.

    So coordinates z in the basis are the coefficients `to_coefficients @ z` of the kept columns. That map is upper
    triangular: the first k columns of `q` span the first k kept columns.
    """

    q: Array
    kept: tuple[int, ...]
    aliased: tuple[int, ...]
    to_coefficients: Array
    to_centred: Array  # the same map, for the columns as `powers` leave them
    powers: Sequence[Powers] = ()

    def centred(self, rows: Array) -> Array:
        """The kept columns of new rows of the matrix, in the form that `to_centred` is for."""
        for each in self.powers:
            rows = each.centred(rows)
        return rows[:, self.kept]

    def positions(self, rows: Array) -> Array:
        """New rows of the matrix, as rows of `q`."""
        return self.centred(rows) @ self.to_centred

    def coefficients(self, z: Array) -> Array:
        """Of a point in the basis, with 0 for those that are only rounding error."""
        estimate = self.to_coefficients @ z
        noise = ROUNDING * np.abs(self.to_coefficients).sum(axis=1) * np.linalg.norm(z)
        return np.where(np.abs(estimate) > noise, estimate, 0.0)

    def standard_errors(self, covariance: Array) -> Array:
        """Of the coefficients, from the covariance of z. Leading axes are a batch."""
        lengths = row_lengths(self.to_coefficients)  # taken out, or their squares could overflow
        directions = self.to_coefficients / lengths[:, None]
        return lengths * np.sqrt(np.maximum(np.vecdot(directions @ covariance, directions), 0))

    def then(self, other: "Basis") -> "Basis":
        """The basis `other`, of some linear map of the rows of `q`, in terms of the first matrix's coefficients."""
        maps = self.to_coefficients @ other.to_coefficients, self.to_centred @ other.to_coefficients
        return Basis(other.q, self.kept, self.aliased, *maps, self.powers)

    def collinear_with(self, aliased: Array, least: float) -> list[int]:
        """The kept columns without which more than the share `least` of some `aliased` column would be unexplained."""
        directions = self.to_coefficients / row_lengths(self.to_coefficients)[:, None]
        parts = self.q.T @ aliased
        needed = (np.abs(directions @ parts) > least * np.hypot.reduce(parts, initial=0)).any(axis=1)
        return [index for index, is_needed in zip(self.kept, needed, strict=True) if is_needed]


def orthogonalise(matrix: Array) -> Basis:
    """The basis of a finite matrix, (n, p), by the QR decomposition of its centred and scaled columns.

    R is the Cholesky factor of their inner products, with a second pass where that loses orthogonality (CholeskyQR2:
    Fukaya and others, 2014). Columns too nearly collinear for that go through Householder's QR.

    A column is aliased if the columns before it explain all of it but what rounding could have put there.
    """
    basis, mild = _as_given(matrix)
    if mild or not (matrix.size and (matrix[:, 0] == 1).all()) or not (powers := find_powers(matrix)):
        return basis
    width = matrix.shape[1]
    centred, expansion, taken = matrix, np.eye(width), np.zeros(width)
    for each in powers:
        taken[each.base] = each.centre
        centred, expansion = each.centred(centred), expansion @ each.expansion(width)
    inner, _ = _as_given(centred, taken)
    ahead = np.tril(expansion, -1)  # not zero in the columns that stand before a lower power
    if expansion[np.ix_(inner.aliased, inner.kept)].any() or ahead[:, inner.aliased].any():
        return basis
    basis = replace(inner, to_coefficients=expansion[np.ix_(inner.kept, inner.kept)] @ inner.to_centred, powers=powers)
    return _triangular(basis) if ahead.any() else basis


def orthogonalise_differences(matrix: Array, sizes: Array) -> Basis:
    """For columns of differences, which carry the rounding of values as large as `sizes`."""
    return _as_given(matrix, sizes)[0]


def _triangular(basis: Basis) -> Basis:
    """Turned about its intercept until the map to coefficients is triangular."""
    turn = np.eye(len(basis.kept))
    turn[:0:-1, :0:-1] = np.linalg.qr(basis.to_coefficients[:0:-1, :0:-1].T)[0]
    to_coefficients = np.triu(basis.to_coefficients @ turn)
    return replace(basis, q=basis.q @ turn, to_coefficients=to_coefficients, to_centred=basis.to_centred @ turn)


def _as_given(matrix: Array, taken: Array | float = 0.0) -> tuple[Basis, bool]:
    """The basis, and whether little cancelled in finding it. `taken` has been subtracted from the columns."""
    rows, width = matrix.shape
    columns = np.array(matrix.T, dtype=float, order="C")
    # Powers of two change the units without rounding, and keep squares from overflowing.
    largest = np.maximum(columns.max(axis=1, initial=0), -columns.min(axis=1, initial=0))
    units = np.ldexp(1.0, -np.maximum(np.frexp(largest)[1], _LEAST_EXPONENT))
    columns *= units[:, None]
    origins = _centre(columns)
    gram = columns @ columns.T
    spreads = np.sqrt(gram.diagonal())
    sizes = spreads + math.sqrt(rows) * np.abs(origins + taken * units)
    noise = _DATA_ROUNDING * sizes + ROUNDING * math.sqrt(rows) * spreads

    kept, inverse = list(range(width)), cholesky_qr(gram)
    if inverse is None or (noise @ np.abs(inverse) >= 1).any():
        kept, inverse = _independent(np.asarray(np.linalg.qr(columns.T, mode="r")), noise)
    cancellation = (spreads[kept] @ np.abs(inverse)).max(initial=0)
    to_coefficients = inverse.copy()
    if origins.any():
        to_coefficients[0] -= origins[kept] @ inverse / columns[0, 0]

    if cancellation > _MILD:
        q = _precise_product(matrix[:, kept] * units[kept], to_coefficients)
    else:
        q = (inverse.T @ (columns if len(kept) == width else columns[kept])).T
    if cancellation > _SLIGHT:
        polish = np.linalg.inv(np.linalg.cholesky(q.T @ q).T)
        q, to_coefficients = (polish.T @ q.T).T, to_coefficients @ polish
    aliased = tuple(sorted(set(range(width)).difference(kept)))
    to_coefficients = units[kept, None] * to_coefficients
    return Basis(q, tuple(kept), aliased, to_coefficients, to_coefficients), cancellation <= _MILD and not aliased


def _centre(columns: Array) -> Array:
    """If the first column is an intercept, take their means from the others, in place. Returns what was taken."""
    if not columns.size or columns[0, 0] == 0 or (columns[0] != columns[0, 0]).any():
        return np.zeros(len(columns))
    origins = columns.sum(axis=1) / columns.shape[1]
    origins[0] = 0
    columns -= origins[:, None]
    return origins


def cholesky_qr(gram: Array) -> Array | None:
    """R⁻¹ where RᵀR is `gram`: the quick way, for columns far enough from collinear to bear being squared."""
    try:
        inverse = np.linalg.inv(np.linalg.cholesky(gram).T)
    except np.linalg.LinAlgError:
        return None
    return inverse if (np.sqrt(gram.diagonal()) @ np.abs(inverse) < _MILD).all() else None


def _independent(triangle: Array, noise: Array) -> tuple[list[int], Array]:
    """Gram–Schmidt on the columns of `triangle`, passing over those that add only noise: the rest, and their R⁻¹."""
    height, width = triangle.shape
    found, inverse = np.zeros((height, height)), np.zeros((height, height))
    kept: list[int] = []
    for index in range(width):
        rank = len(kept)
        if rank == height:
            break
        left, along = triangle[:, index], np.zeros(rank)
        for _ in range(2):  # the second pass takes out what rounding left of the first
            part = found[:rank] @ left
            left, along = left - part @ found[:rank], along + part
        multiples, length = inverse[:rank, :rank] @ along, math.sqrt(left @ left)
        if length > noise[index] + noise[kept] @ np.abs(multiples):
            found[rank], inverse[:rank, rank], inverse[rank, rank] = left / length, -multiples / length, 1 / length
            kept.append(index)
    return kept, inverse[: len(kept), : len(kept)]


def _precise_product(left: Array, right: Array) -> Array:
    """`left @ right` with six more digits than usual (Ozaki's splitting). No entry of `left` may exceed 1."""
    step = np.ldexp(1 / _GRID, np.frexp(np.abs(right).max(axis=0))[1])
    left_head, right_head = np.rint(left * _GRID) / _GRID, np.rint(right / step) * step
    return left_head @ right_head + (left_head @ (right - right_head) + (left - left_head) @ right)
