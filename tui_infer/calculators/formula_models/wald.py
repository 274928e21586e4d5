"""What `gee` and `robust` share: Wald's table, with an allowance for few units."""

from collections.abc import Iterable

import numpy as np

from tui_infer.calculators.formula_models.coefficients import coefficient_labels, coefficient_table, t_columns
from tui_infer.core.arrays import Array
from tui_infer.core.estimating import Allowance
from tui_infer.report.model import Table


def wald_labels(level: float) -> dict[str, str]:
    return coefficient_labels(level, "adjusted") | {"coefficients/adjusted_se": "", "coefficients/df": ""}


def wald_table(names: Iterable[str], estimate: Array, allowance: Allowance, level: float, **columns: Array) -> Table:
    """Intervals and p-values with an `allowance`, where the first of `columns` has an error. The others come last."""
    (key, plain), *others = columns.items()
    se, df = np.where(np.isnan(plain), np.nan, allowance)
    columns = t_columns(estimate, se, df, level) | {"se": plain}
    figures = {key if name == "se" else name: column for name, column in columns.items()}
    return coefficient_table(names, **figures, **dict(others), adjusted_se=se, df=df)
