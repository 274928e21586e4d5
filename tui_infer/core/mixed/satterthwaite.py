"""Tests of the fixed effects, with degrees of freedom that allow for the variances having been estimated.

An estimated variance v is taken as a multiple of χ² on 2v²/var(v) degrees of freedom, with var(v) by the delta method
from the observed information (Giesbrecht and Burns, 1985). Several contrasts are combined as by Fai and Cornelius
(1996). The choices are lmerTest's (Kuznetsova, Brockhoff and Christensen, 2017).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares import QuadraticFit
from tui_infer.core.mixed.fit import MixedFit
from tui_infer.core.model import Interest
from tui_infer.core.numerics import decompose, row_lengths

_LEVEL = 1e-9  # an eigenvalue of the scaled information along which G does not change, as happens when it is singular
_SAME = 1e-8  # degrees of freedom that differ by rounding


@dataclass(frozen=True)
class Coefficients(QuadraticFit):
    """The fixed effects, with their covariance taken as estimated on `df` degrees of freedom."""

    estimate: Array
    root: Array
    df: float
    loglik: float = 0.0

    @property
    def to_parameters(self) -> Array:
        return self.root

    @property
    def residual_df(self) -> float:
        return self.df


class Satterthwaite:
    """Contrasts are rows that multiply the fit's `coordinates`."""

    def __init__(self, fit: MixedFit) -> None:
        self._fit, point = fit, fit.point
        self._root = fit.sigma * fit.groups.turn @ point.root[0]  # of the coordinates' covariance
        self._slopes = point.losses[0].copy()  # of that covariance in θ, relative to itself
        self._slopes[-1] += 2 * np.eye(fit.groups.p)
        values, vectors = decompose(point.derivatives[1][0])
        self._spread = vectors[:, values > _LEVEL] / np.sqrt(values[values > _LEVEL])  # a root of θ̂'s covariance

    def coefficients(self) -> tuple[Array, Array]:
        """Each one's standard error and degrees of freedom."""
        loadings = self._fit.groups.basis.to_coefficients @ self._root
        se = row_lengths(loadings)
        return se, self._df(loadings / se[:, None])

    def for_function(self, interest: Interest) -> Coefficients:
        """With the degrees of freedom of its linear approximation or, where it is flat, its arguments' fewest."""
        estimate, root = self._fit.estimate, self._fit.groups.basis.to_coefficients @ self._root
        slope = (interest.inner or interest).gradient(estimate) @ root
        loadings = slope[None] if np.isfinite(slope).all() and slope.any() else root[list(interest.involves)]
        return Coefficients(estimate, root, float(self._df(loadings / row_lengths(loadings)[:, None]).min()))

    def term(self, tested: Sequence[int], ignored: Sequence[int]) -> tuple[float, int, float]:
        """F and its two degrees of freedom, for the `tested` columns of X given all the others but `ignored`.

        The contrasts are their coefficients or, if some are ignored, their rows of X's unit triangular factor with
        those columns last (type II).
        """
        basis = self._fit.groups.basis
        own, later = ([basis.kept.index(j) for j in each if j in basis.kept] for each in (tested, ignored))
        if not own:
            return np.nan, 0, np.nan
        contrasts = basis.to_coefficients[own]
        if later:
            axes, triangle = np.linalg.qr(basis.to_coefficients[later + own[::-1]].T)
            contrasts = (axes * triangle.diagonal()).T[len(later) :]
        turn, sizes, directions = np.linalg.svd(contrasts @ self._root, full_matrices=False)
        statistic = float(np.mean((contrasts @ self._fit.coordinates @ turn / sizes) ** 2))
        df = self._df(directions)
        if np.ptp(df) < _SAME:
            return statistic, len(own), float(df.mean())
        # F's mean is matched to that of the t². If one of those has none, neither has F.
        return statistic, len(own), 2.0 if df.min() <= 2 else float(2 + 1 / np.mean(1 / (df - 2)))

    def _df(self, directions: Array) -> Array:
        """Of contrasts whose loadings on the root are these unit rows."""
        gradients = np.vecdot(directions @ self._slopes, directions).T  # of the log of each variance
        return 2 / row_lengths(gradients @ self._spread) ** 2
