"""The test of a group of columns, such as those of one term."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from tui_infer.core.glm.firth import fit_firth
from tui_infer.core.glm.fit import Fit, supremum
from tui_infer.core.glm.model import Model
from tui_infer.core.glm.newton import complement, inverse, minimise
from tui_infer.errors import UserError


def term_test(model: Model, fit: Fit, columns: Sequence[int], without: Collection[int] = ()) -> tuple[float, int]:
    """The χ² statistic for dropping `columns` from the model that lacks those `without`, and its degrees of freedom.

    `fit` is the fit of the whole `model`. The statistic is the rise in deviance, not yet divided by any dispersion. For
    Firth's fit it is the penalised rise, or Wald's statistic if there is no penalty. It is NaN if a refit fails.
    """
    used = [column for column in range(model.matrix.shape[1]) if column not in without]
    larger = model.columns(used) if without else model
    tested = np.searchsorted(used, columns).tolist()
    smaller = _less(larger, tested)
    df = len(larger.basis.kept) - len(smaller.basis.kept)
    try:
        with np.errstate(all="ignore"):
            if not df:
                return math.nan, 0
            if fit.reduced:
                return _penalised_rise(fit_firth(larger) if without else fit, smaller), df
            least = supremum(larger, fit.support) if without else fit.support
            return max(supremum(smaller, fit.support).deviance - least.deviance, 0.0), df
    except UserError:
        return math.nan, df


def _less(model: Model, columns: list[int]) -> Model:
    basis = model.basis
    if basis.aliased or not any(set(columns) & set(chain[:-1]) for each in basis.powers for chain in each.chains):
        return model.columns(np.delete(np.arange(model.matrix.shape[1]), columns))
    # Without its lower powers a higher one could not be centred, so the basis is narrowed in place of the matrix.
    return replace(model, matrix=basis.q @ complement(basis.to_coefficients[columns]))


def _penalised_rise(fit: Fit, smaller: Model) -> float:
    """On keeping to the span of the `smaller` model. The penalty is still that of the whole."""
    model, z = fit.support.model, fit.support.z
    held = complement(smaller.basis.q.T @ model.basis.q).T
    if fit.objective is None:
        covariance = inverse(model.information(model.rows(z).expected))
        return float(held @ z @ inverse(held @ covariance @ held.T) @ held @ z)
    start = model.rough_predictor() @ model.basis.q
    found = minimise(model, fit.objective, start - held @ start @ held, held)
    return max(2 * float(found.loss - fit.objective(z).loss), 0.0) if found.converged else math.nan
