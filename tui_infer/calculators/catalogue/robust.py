"""Huber's regression, which resists outlying responses.

Known as: robust regression, M-estimation, outliers, rlm.
"""

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.formula_models.coefficients import FORMULA, check_rows, coding_notes, design_warnings
from tui_infer.calculators.formula_models.effects import headline
from tui_infer.calculators.formula_models.fit_plots import fit_plot
from tui_infer.calculators.formula_models.singular import checked_sandwich
from tui_infer.calculators.formula_models.wald import wald_labels, wald_table
from tui_infer.calculators.wording import listed
from tui_infer.core.arrays import total_of
from tui_infer.core.estimating import Huber, K, fit_huber
from tui_infer.inputs.fields import FREQUENCY, LEVEL, Data
from tui_infer.inputs.formulas import Design, build_design
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Report, Table
from tui_infer.report.numbers import number, percent, plural
from tui_infer.report.plot import HLine, Mark, Plot, Points


@calculator(
    Data(),
    FORMULA,
    FREQUENCY,
    LEVEL,
    example={"data": "stackloss", "formula": "loss ~ air + temperature + acid"},
    lesson="robust-estimation",
    notes="""
    Huber's equation is that of least squares with each residual clipped at 1.345 times the scale, which costs 5% in
    efficiency if the errors are normal. The scale is the median absolute residual over 0.6745, found along with the
    coefficients, starting from least squares. For a location alone, write `y ~ 1`.

    Errors come from the sandwich, with the scale taken as known. Intervals and p-values allow for few rows as those of
    `gee` do for few clusters. There are no errors if the fit passes through most of the points exactly, which makes the
    scale 0, and none for a coefficient that rests on one row.

    The method resists wild responses. It does not resist a point that is far out among the covariates.
    """,
)
def robust(data: DataTable, formula: str, level: float) -> Report:
    design = build_design(formula, data, takes_offset=True)
    fit = fit_huber(design.matrix, design.net_response, frequency=design.frequency)
    check_rows(design, len(fit.basis.kept), spare=True)
    names = [design.names[column] for column in fit.basis.kept]
    normal_se = fit.scale * np.hypot.reduce(fit.basis.to_coefficients, axis=1)
    sandwich = checked_sandwich(names, fit.se, normal_se, fit.basis, counts=design.frequency)
    coefficients = wald_table(
        names, fit.estimate, fit.allowance, level, se=sandwich.se, least_squares=fit.least_squares
    )
    return Report(
        _summary(design, fit, coefficients, level),
        values={"n": design.cases, "scale": fit.scale, "clipped": int(total_of(fit.weights < 1, design.frequency))},
        tables={"coefficients": coefficients},
        warnings=[*_cautions(design, fit, names), *sandwich.warnings, *design_warnings(design, fit.basis.aliased)],
        labels={
            **wald_labels(level),
            "coefficients/se": "sandwich se",
            "least_squares": "",
            "n": "rows used",
            "scale": "scale (median |residual| / 0.6745)",
            "clipped": "rows given less weight",
        },
        notes=coding_notes(design),
        plots=lambda: _plots(design, fit),
    )


def _summary(design: Design, fit: Huber, coefficients: Table, level: float) -> str:
    head = headline(design, fit.basis.kept)
    if head.place is None:
        return head.preface
    row, y = list(coefficients.values())[head.place], design.response_name
    subject = f"typical {y} changes by" if head.is_change else f"centre of {y} is"
    lead = head.sentence(subject, [row["estimate"], row["lower"], row["upper"]], f"{percent(level)} sandwich interval")
    plain = number(row["least_squares"], within=row["upper"] - row["lower"])
    return f"{lead} {'Least squares gives' if head.is_change else 'The mean is'} {plain}."


def _cautions(design: Design, fit: Huber, names: list[str]) -> list[Notice]:
    if not fit.scale:
        exact = f"{total_of(fit.weights == 1, design.frequency):,.0f} of the {plural(design.cases, 'row')}"
        return [Notice(code="boundary", message=f"The fit is exact in {exact}: the scale is 0, with no errors.")]
    if loose := [name for name, se in zip(names, fit.se, strict=True) if np.isnan(se)]:
        message = f"Only clipped rows bear on {listed(loose)}, so nearby values fit as well, and errors are undefined."
        return [Notice(code="non-regular", message=message)]
    return []


def _plots(design: Design, fit: Huber) -> list[Plot]:
    if not design.containing:
        return [_residual_plot(design, fit)]
    fitted = fit_plot(
        design, design.net_response, lambda rows: fit.basis.positions(rows) @ fit.z, design.net_response_name
    )
    return [fitted, _residual_plot(design, fit)]


def _residual_plot(design: Design, fit: Huber) -> Plot:
    rows, clipped, limit = design.row_numbers, fit.weights < 1, K * fit.scale
    marks: list[Mark] = [HLine(limit, "clipping limits"), HLine(-limit, "clipping limits")]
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
