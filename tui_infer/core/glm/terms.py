"""The test of a group of columns, such as those of one term."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from tui_infer.core.glm.firth import fit_firth
from tui_infer.core.glm.fit import Fit, supremum
from tui_infer.core.glm.model import Model
from tui_infer.core.glm.newton import inverse, minimise
from tui_infer.errors import UserError


def term_test(model: Model, fit: Fit, columns: Sequence[int], without: Collection[int] = ()) -> tuple[float, int]:
    """The χ² statistic for dropping `columns` from the model that lacks those `without`, and its degrees of freedom.

    `fit` is the fit of the whole `model`. The statistic is the rise in deviance, not yet divided by any dispersion. For
    Firth's fit it is the penalised rise, or Wald's statistic if there is no penalty. It is NaN if a refit fails.
    """
    rest = [column for column in range(model.matrix.shape[1]) if column not in columns and column not in without]
    smaller = model.columns(rest)
    larger = model.columns([*rest, *columns]) if without or fit.reduced else model
    df = len(larger.basis.kept) - len(smaller.basis.kept)
    try:
        with np.errstate(all="ignore"):
            if not df:
                return math.nan, 0
            if fit.reduced:
                return _penalised_rise(fit_firth(larger), df), df
            return max(supremum(smaller).deviance - (supremum(larger) if without else fit).deviance, 0.0), df
    except UserError:
        return math.nan, df


def _penalised_rise(fit: Fit, count: int) -> float:
    """For the last `count` coefficients, which are zero just when the last coordinates are. The penalty keeps them."""
    model, z = fit.support.model, fit.support.z
    covariance = inverse(model.information(model.rows(z).expected))
    pull = inverse(covariance[-count:, -count:]) @ z[-count:]
    if fit.objective is None:
        return float(pull @ z[-count:])
    start = model.rough_predictor() @ model.basis.q
    start[-count:] = 0
    found = minimise(model, fit.objective, start, np.eye(len(z))[-count:])
    return max(2 * float(found.loss - fit.objective(z).loss), 0.0) if found.converged else math.nan
