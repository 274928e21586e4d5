"""What `glm`, `gee` and `robust` share: Wald's table, and a check for enough rows."""

from collections.abc import Iterable

import numpy as np

from tui_infer.calculators.formula_models.coefficients import coefficient_labels, coefficient_table, t_columns
from tui_infer.core.arrays import Array
from tui_infer.core.estimating import Allowance
from tui_infer.errors import UserError
from tui_infer.inputs.formulas import Design
from tui_infer.report.model import Table
from tui_infer.report.numbers import plural


def wald_labels(level: float) -> dict[str, str]:
    return coefficient_labels(level, "adjusted") | {"coefficients/adjusted_se": "", "coefficients/df": ""}


def wald_table(names: Iterable[str], estimate: Array, allowance: Allowance, level: float, **columns: Array) -> Table:
    """Intervals and p-values with an `allowance`, where the first of `columns` has an error. The others come last."""
    (key, plain), *others = columns.items()
    se, df = np.where(np.isnan(plain), np.nan, allowance)
    columns = t_columns(estimate, se, df, level) | {"se": plain}
    figures = {key if name == "se" else name: column for name, column in columns.items()}
    return coefficient_table(names, **figures, **dict(others), adjusted_se=se, df=df)


def check_size(design: Design, rank: int, spare: bool) -> None:
    """Refuse a model with nothing to fit, or with too few rows. A dispersion or scale needs one to `spare`."""
    rows, columns = design.cases, len(design.names)
    if not rank:
        raise UserError("every column of the model is 0 in every row, so there is nothing to fit.", "formula")
    if rows == rank and (spare or rows < columns):
        fault = f"{plural(rows, 'complete row')} cannot support {plural(columns, 'coefficient')}."
        raise UserError(f"{fault} Give at least {columns + spare:,} rows, or use fewer terms.", "data")
