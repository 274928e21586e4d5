"""Linear functions of a fit's coefficients as the parameters of a `Fit`, so that they are profiled like any other."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.floats import ROUNDING
from tui_infer.core.glm.fit import GlmFit
from tui_infer.core.glm.model import Glm
from tui_infer.core.model import Combinations, Fit, Interest
from tui_infer.core.numerics import Objective, infinities_allowed, row_lengths


@dataclass(frozen=True)
class Combined(Fit):
    """An estimate is ±∞ where separation sends it there, and NaN if it has no limit or is not `estimable`."""

    fit: GlmFit
    wanted: Combinations  # in the columns that are not aliased
    estimable: Mask
    estimate: Array
    se: Array
    held_overlap: Mapping[int, Mask]  # as the fit's own

    @property
    def objective(self) -> Objective:
        return self.fit.objective

    @property
    def parameters(self) -> Array:
        return self.estimate

    @property
    def theta(self) -> Array:  # type: ignore[override]
        return self.fit.theta

    @property
    def loglik(self) -> float:  # type: ignore[override]
        return self.fit.loglik

    @property
    def unimodal(self) -> bool:
        return self.fit.unimodal

    @property
    def cost(self) -> int:
        return self.fit.cost

    def focus(self, interest: Interest, fall: float) -> tuple[Fit, Interest]:
        (place,) = interest.involves
        within = self.fit.approach(self.held_overlap[place], fall) if place in self.held_overlap else self.fit
        weights = self.wanted.weights[place]
        used = np.flatnonzero(weights)
        own = Combinations(weights[None, used], self.wanted.rows[used], self.wanted.offsets[used])
        return within, interest.through(own.positions(within.part.basis), _known(own, self.fit))


@infinities_allowed
def combined(model: Glm, fit: GlmFit, wanted: Combinations) -> Combined:
    """`fit` is that of the `model`, which still has its aliased columns."""
    estimable = wanted.estimable(model.basis, model.matrix[:, model.basis.aliased])
    wanted, part = replace(wanted, rows=wanted.rows[:, fit.kept]), fit.part
    settled = estimable & wanted.estimable(part.basis, part.matrix[:, part.basis.aliased])
    positions = wanted.positions(part.basis)
    estimate = np.where(settled, positions @ fit.theta + _known(wanted, fit), np.nan)
    se = np.where(settled, row_lengths(positions @ fit.covariance_root) if len(fit.theta) else 0, np.nan)
    held_overlap = {}
    for place in np.flatnonzero(estimable & ~settled).tolist():
        turned, column = _with_coefficient(fit.model, wanted.weights[place] @ wanted.rows)
        estimate[place], held_overlap[place] = fit.supremum.split.limit_of(turned, column)
    return Combined(fit, wanted, estimable, estimate, se, held_overlap)


def _known(wanted: Combinations, fit: GlmFit) -> Array:
    return wanted.weights @ (wanted.offsets + fit.model.origin)


def _with_coefficient(model: Glm, row: Array) -> tuple[Glm, int]:
    """The same model in columns of which one has the coefficient `row` @ β, by a step of Gaussian elimination."""
    column = int(np.flatnonzero(row)[0])
    pivot = model.matrix[:, column] / row[column]
    matrix = model.matrix - np.outer(pivot, row)
    matrix[np.abs(matrix) <= ROUNDING * np.abs(model.matrix)] = 0
    matrix[:, column] = pivot
    return replace(model, matrix=matrix), column
