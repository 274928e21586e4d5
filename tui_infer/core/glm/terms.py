"""The test of a group of columns, such as those of one term."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from tui_infer.core.glm.firth import fit_firth
from tui_infer.core.glm.fit import GlmFit
from tui_infer.core.glm.model import Glm
from tui_infer.core.glm.supremum import supremum
from tui_infer.core.numerics import infinities_allowed, null_space
from tui_infer.errors import UserError


@infinities_allowed
def term_test(model: Glm, fit: GlmFit, columns: Sequence[int], without: Collection[int] = ()) -> tuple[float, int]:
    """The χ² statistic for dropping `columns` from the model that lacks those `without`, and its degrees of freedom.

    `fit` is the fit of the whole `model`. The statistic is the rise in deviance, not yet divided by any dispersion. For
    Firth's fit it is the penalised rise, or Wald's statistic if there is no penalty. It is NaN if a refit fails.
    """
    used = [column for column in range(model.matrix.shape[1]) if column not in without]
    larger = model.columns(used) if without else model
    smaller = _less(larger, np.searchsorted(used, columns).tolist())
    df = len(larger.basis.kept) - len(smaller.basis.kept)
    if not df:
        return math.nan, 0
    try:
        if fit.reduced:
            return _penalised_rise(fit_firth(larger) if without else fit, smaller), df
        least = supremum(larger, fit.supremum) if without else fit.supremum
        return max(supremum(smaller, fit.supremum).deviance - least.deviance, 0.0), df
    except UserError:
        return math.nan, df


@infinities_allowed
def nested_test(fit: GlmFit, smaller: Glm) -> tuple[float, float]:
    """The statistic of `term_test` for any model within the fit's, and that model's least deviance (NaN for Firth)."""
    if fit.reduced:
        return _penalised_rise(fit, smaller), math.nan
    deviance = supremum(smaller, fit.supremum).deviance
    return max(deviance - fit.deviance, 0.0), deviance


def _less(model: Glm, columns: list[int]) -> Glm:
    basis = model.basis
    if basis.aliased or not any(set(columns) & set(chain[:-1]) for each in basis.powers for chain in each.chains):
        return model.columns(np.delete(np.arange(model.matrix.shape[1]), columns))
    # Without its lower powers a higher one could not be centred, so the basis is narrowed in place of the matrix.
    return replace(model, matrix=basis.q @ null_space(basis.to_coefficients[columns]))


def _penalised_rise(fit: GlmFit, smaller: Glm) -> float:
    """On keeping to the span of the `smaller` model. The penalty is still that of the whole."""
    q = fit.part.basis.q
    held = null_space(smaller.basis.q.T @ q).T
    start, shift = fit.part.rough_predictor() @ q, np.full(len(q), smaller.known - fit.part.known) @ q
    found = fit.holding(held, (start - held @ (start - shift) @ held)[None], search=True)
    return max(2 * float(fit.loglik - found.value[0]), 0.0) if found.converged[0] else math.nan
