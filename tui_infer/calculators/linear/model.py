"""From the fields of `regression` to a fit: which rows are used, and how they are weighted."""

from dataclasses import dataclass

import numpy as np

from tui_infer.calculators.formula_models.nesting import Likelihood, Rival, read_designs
from tui_infer.calculators.formula_models.sizes import Sizes, empty_rows
from tui_infer.core.arrays import Array, Mask
from tui_infer.core.least_squares import (
    LinearFit,
    Whitener,
    by_covariance,
    by_weights,
    fit_linear,
    normal_loglik,
    unweighted,
)
from tui_infer.errors import UserError
from tui_infer.inputs.formulas import Design, build_design
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, rows_left_out
from tui_infer.report.numbers import plural

_MOST_CORRELATED_ROWS = 5000  # their covariance takes 200 MB


@dataclass(frozen=True)
class LinearModel:
    design: Design
    fit: LinearFit
    weighted: bool
    correlated: bool
    weightless: int  # rows of weight 0
    whiten: Whitener
    log_precision: float  # the log determinant of V⁻¹
    rival: Rival | None

    @property
    def warnings(self) -> list[Notice]:
        return empty_rows(self.weightless, "weight") + rows_left_out(self.design.left_out - self.weightless)

    def likelihood(self, fit: LinearFit) -> Likelihood:
        """Of its own fit, or of its rival's."""
        return Likelihood(normal_loglik(fit.rss, fit.n) + self.log_precision / 2, len(fit.estimate) + 1)


def read_linear_model(
    data: DataTable,
    formula: str,
    weights: Sizes | None,
    covariance: Array | None,
    event: str | None,
    against: str | None,
) -> LinearModel:
    if weights is not None and covariance is not None:
        raise UserError("give weights or a covariance, not both: weights w are the diagonal covariance 1/w.", "weights")
    if data.frequency is not None and covariance is not None:
        raise UserError("a covariance needs a row for each reading. Give frequencies or that, not both.", "frequency")

    def build(text: str, present: Mask | None) -> Design:
        return build_design(text, data, weights.columns if weights else (), present, event=event, takes_offset=True)

    design, rival = read_designs(build, formula, against, weights.values > 0 if weights else None)
    whiten: Whitener = unweighted
    correlated, log_precision = False, 0.0
    if weights is not None:
        used = weights.values[design.kept]
        whiten, log_precision = by_weights(used), design.cases * np.average(np.log(used), weights=design.frequency)
    if covariance is not None:
        covariance = _among_rows(covariance, design, data)
        whiten, correlated = by_covariance(covariance), int(np.count_nonzero(covariance)) > len(covariance)
        log_precision = -np.linalg.slogdet(covariance)[1]
    fit = fit_design(design, whiten)
    _check_fit(design, fit)
    weightless = 0 if weights is None else int(np.count_nonzero(weights.values == 0))
    return LinearModel(design, fit, whiten is not unweighted, correlated, weightless, whiten, log_precision, rival)


def fit_design(design: Design, whiten: Whitener) -> LinearFit:
    return fit_linear(design.matrix, design.net_response, whiten, design.frequency)


def _among_rows(covariance: Array, design: Design, data: DataTable) -> Array:
    _check_covariance(covariance, data.rows)
    return covariance[np.ix_(design.kept, design.kept)]


def _check_covariance(covariance: Array, rows: int) -> None:
    if rows > _MOST_CORRELATED_ROWS:
        raise UserError(
            f"the limit is {_MOST_CORRELATED_ROWS:,} rows, and the data have {rows:,}. Try gee.", "covariance"
        )
    if covariance.shape != (rows, rows):
        found = " by ".join(map(str, covariance.shape))
        raise UserError(f"it is {found}. Give {rows} by {rows}: a row and a column for each row of data.", "covariance")


def _check_fit(design: Design, fit: LinearFit) -> None:
    rows, columns = design.cases, len(design.names)
    if not fit.basis.kept:
        raise UserError("every column of the model is 0 in every row, so there is nothing to fit.", "formula")
    if rows < columns and not fit.df:
        raise UserError(
            f"{plural(rows, 'complete row')} cannot determine {columns:,} coefficients. Give at least {columns + 1:,} "
            "rows, or use fewer terms.",
            "data",
        )
