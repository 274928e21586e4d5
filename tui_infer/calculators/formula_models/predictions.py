"""What a report says of predictions: values for one case, and a table for several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tui_infer.calculators.formula_models.cases import PREDICT, Cases
from tui_infer.calculators.formula_models.coefficients import coefficient_table
from tui_infer.calculators.wording import joined
from tui_infer.core.arrays import Array, Mask
from tui_infer.errors import UserError
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import percent


def check_estimable(cases: Cases, estimable: Mask) -> list[Notice]:
    """Refuse if no case has a mean, and otherwise warn of those that have none."""
    why = "because it depends on a column that is aliased"
    if not estimable.any():
        cure = "Choose values that are related as they are in the data, or take the aliased terms out of the formula."
        raise UserError(f"the data do not determine the mean there, {why}. {cure}", PREDICT.name)
    if estimable.all():
        return []
    message = f"The data do not determine the mean {at_cases(cases, ~estimable)}, {why}."
    return [Notice(code="not-estimable", message=message)]


def at_cases(cases: Cases, which: Mask) -> str:
    """As "at (x = 1) and (x = 2)"."""
    return (
        "there" if len(which) == 1 else "at " + joined([f"({cases.names[k]})" for k in np.flatnonzero(which).tolist()])
    )


def with_predictions(
    report: Report,
    cases: Cases,
    columns: Mapping[str, Array],
    warnings: Sequence[Notice],
    *,
    quantity: str,
    level: float,
    method: str,
    of_new: str = "",
) -> Report:
    """`columns` are `predict` and its pairs of limits. `of_new` is the method of those for a new reading."""
    share, table = percent(level), coefficient_table(map(str, range(1, len(cases.names) + 1)), **columns)
    report = report.extended(warnings=[*cases.warnings, *warnings])
    if len(table) == 1:
        labels = {
            "predict": f"{quantity} at {cases.names[0]}" if cases.names[0] else quantity,
            "mean_lower": f"{share} interval for that {quantity.split()[0]} ({method})",
            "predict_lower": f"{share} prediction interval ({of_new})",
        }
        return report.extended(values=table["1"], labels=labels)
    labels = {
        "predictions": "prediction at",
        "predictions/predict": quantity,
        "predictions/mean_lower": f"{share} {method} interval",
        "predictions/predict_lower": f"for a new reading ({of_new})",
        **{f"predictions/{key}": name for key, name in zip(table, cases.names, strict=True)},
    }
    return replace(report, tables={"predictions": table, **report.tables}, labels={**report.labels, **labels})
