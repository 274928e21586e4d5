"""Bell and McCaffrey's (2002) allowance for a sandwich that rests on few units, or on a few of many.

A unit's residuals are too small by its leverage, so they are multiplied by (I − H)^−½. Satterthwaite's degrees of
freedom then say how much the variance itself varies. Both are exact for normal errors under the working model: for a
mean, they give Student's t.
"""

from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.numerics import FULL_LEVERAGE

_SLIGHT = 1e-3  # a unit's total leverage, below which the adjustment would change an error by under 0.05%
_MOST_PAIRED = 200  # the units whose covariances are counted; if more matter, t is close to normal anyway


class Allowance(NamedTuple):
    """For each coefficient, the adjusted error and the degrees of freedom of its t."""

    se: Array
    df: Array


def allow_for_few(
    q: Array, directions: Array, residuals: Array, sizes: Integers, frequency: Array | None = None
) -> Allowance:
    """Rows are whitened, and sorted into units of these `sizes`. `q` is an orthonormal basis of the model's columns.

    To first order, the coefficients' errors are `directions @ q.T @ residuals`. With a `frequency`, each unit stands
    for so many, and `q` is orthonormal over them all.
    """
    starts, lengths = np.cumsum(sizes) - sizes, np.hypot.reduce(directions, axis=1, initial=0)
    influence = (directions / lengths[:, None]) @ q.T  # the lengths are taken out, or their squares could overflow

    def totals(values: Array) -> Array:
        return values if len(sizes) == len(q) else np.add.reduceat(values, starts, axis=-1)

    shares, heavy = totals(influence**2), totals(np.einsum("ij,ij->i", q, q)) > _SLIGHT
    for size in np.unique(sizes[heavy]):
        rows = starts[heavy & (sizes == size), None] + np.arange(size)
        vectors, roots, _ = np.linalg.svd(q[rows], full_matrices=False)
        stretch = np.where(roots**2 > FULL_LEVERAGE, 1, 1 - roots**2) ** -0.5
        influence.T[rows] += vectors @ ((stretch - 1)[..., None] * (vectors.mT @ influence.T[rows]))
    scores, copies = totals(influence * residuals), np.ones(len(sizes)) if frequency is None else frequency
    df = [_df(q, *each, starts, sizes, copies) for each in zip(influence, shares, strict=True)]
    return Allowance(lengths * np.sqrt(np.vecdot(scores * copies, scores)), np.array(df))


def _df(q: Array, influence: Array, shares: Array, starts: Integers, sizes: Integers, copies: Array) -> float:
    """(tr C)²/tr C², where C is the covariance of the units' adjusted scores. Its diagonal is `shares`."""
    chosen = np.argpartition(shares, -min(_MOST_PAIRED, len(sizes)))[-_MOST_PAIRED:]
    chosen = chosen[np.argsort(-shares[chosen], kind="stable")]
    taken = np.diff(np.minimum(np.cumsum(copies[chosen]), _MOST_PAIRED), prepend=0)
    firsts = np.cumsum(sizes[chosen]) - sizes[chosen]
    rows = np.repeat(starts[chosen] - firsts, sizes[chosen]) + np.arange(sizes[chosen].sum())
    fitted = np.add.reduceat(q[rows] * influence[rows, None], firsts)
    pairs = np.outer(taken, taken) - np.diag(taken)
    return float((copies @ shares) ** 2 / (copies @ shares**2 + np.vdot(pairs, (fitted @ fitted.T) ** 2)))
