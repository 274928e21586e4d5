"""Huber's regression, which resists outlying responses."""

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.formula_models.coefficients import (
    FORMULA,
    coding_notes,
    coefficient_labels,
    design_warnings,
    fit_plot,
    listed,
)
from tui_infer.calculators.formula_models.wald import check_size, headline, wald_table
from tui_infer.core.estimating.huber import Huber, K, fit_huber
from tui_infer.inputs.fields import LEVEL, Data
from tui_infer.inputs.formulas import Design, build_design
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Report, Table
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import HLine, Mark, Plot, Points


@calculator(
    Data(),
    FORMULA,
    LEVEL,
    example={"data": "stackloss", "formula": "loss ~ air + temperature + acid"},
    lesson="robust-estimation",
    notes="""
    Huber's equation is that of least squares with each residual clipped at 1.345 times the scale, which costs 5% in
    efficiency if the errors are normal. The scale is the median absolute residual over 0.6745, found along with the
    coefficients, starting from least squares. For a location alone, write `y ~ 1`.

    Errors come from the sandwich, with the scale taken as known; intervals and p-values are Wald's, for large samples.
    If the fit passes through most of the points exactly, the scale is 0 and there are no errors.

    The method resists wild responses. It does not resist a point that is far out among the predictors.
    """,
)
def robust(data: DataTable, formula: str, level: float) -> Report:
    design = build_design(formula, data)
    fit = fit_huber(design.matrix, design.response)
    check_size(design, len(fit.basis.kept), spare=True)
    names = [design.names[column] for column in fit.basis.kept]
    coefficients = wald_table(names, fit.estimate, level, se=fit.se, least_squares=fit.least_squares)
    return Report(
        _summary(design, fit, coefficients, level),
        values={"n": len(fit.weights), "scale": fit.scale, "clipped": int((fit.weights < 1).sum())},
        tables={"coefficients": coefficients},
        warnings=[*_cautions(fit, names), *design_warnings(design, fit.basis.aliased)],
        labels={
            **coefficient_labels(level, "Wald"),
            "least_squares": "",
            "n": "rows used",
            "scale": "scale (median |residual| / 0.6745)",
            "clipped": "rows given less weight",
        },
        notes=coding_notes(design),
        plots=lambda: _plots(design, fit),
    )


def _summary(design: Design, fit: Huber, coefficients: Table, level: float) -> str:
    place, change, proviso = headline(design, fit.basis.kept)
    name, row = list(coefficients.items())[place]
    estimate, plain = (number(row[key], within=4 * row["se"]) for key in ("estimate", "least_squares"))
    limits = f" ({percent(level)} sandwich interval {interval(row['lower'], row['upper'])})" * (row["se"] > 0)
    if name == "Intercept":
        return f"The centre of {design.response_name} is {estimate}{limits}; the mean is {plain}."
    subject = f"The typical {design.response_name} changes by" if change else f"The coefficient of {name} is"
    return f"{subject} {estimate}{change}{limits}{proviso}. Least squares gives {plain}."


def _cautions(fit: Huber, names: list[str]) -> list[Notice]:
    if not fit.scale:
        exact = f"{np.count_nonzero(fit.weights == 1):,} of the {plural(len(fit.weights), 'row')}"
        return [Notice(code="boundary", message=f"The fit is exact in {exact}: the scale is 0, with no errors.")]
    if loose := [name for name, se in zip(names, fit.se, strict=True) if np.isnan(se)]:
        message = f"Only clipped rows bear on {listed(loose)}, so nearby values fit as well, and errors are undefined."
        return [Notice(code="non-regular", message=message)]
    return []


def _plots(design: Design, fit: Huber) -> list[Plot]:
    if not design.predictors:
        return [_residual_plot(design, fit)]
    fitted = fit_plot(design, design.response, lambda rows: fit.basis.positions(rows) @ fit.z)
    return [fitted, _residual_plot(design, fit)]


def _residual_plot(design: Design, fit: Huber) -> Plot:
    rows, clipped, limit = np.flatnonzero(design.kept) + 1, fit.weights < 1, K * fit.scale
    marks: list[Mark] = [HLine(limit, "clipped at"), HLine(-limit, "clipped at")]
    marks += [Points(rows[~clipped], fit.residuals[~clipped], "full weight")]
    caption = f"No residual is beyond ±{number(limit, 3)}, so this is the least squares fit."
    if clipped.any():
        worst = np.abs(fit.residuals).argmax()
        marks += [Points(rows[clipped], fit.residuals[clipped], "less weight")]
        caption = (
            f"Residuals beyond ±{number(limit, 3)} count as if they were no larger. The furthest is "
            f"{number(fit.residuals[worst], 3)}, in row {rows[worst]:,}, of weight {number(fit.weights[worst], 2)}."
        )
    return Plot(marks, x="row", y="residual", caption=caption)
