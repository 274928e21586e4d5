"""Binary matched pairs: exact odds ratio and McNemar test.

Known as: McNemar's test, paired proportions, matched case-control.
"""

import math

from tui_infer.calculators.counts.odds_ratios import (
    comparison,
    estimate_warnings,
    exact_labels,
    exact_values,
    null_law_plot,
    underflow_notes,
)
from tui_infer.calculators.counts.tables import DATA, Tables, count_grid, gather_pairs, refuse_both
from tui_infer.calculators.declaration import calculator
from tui_infer.core.arrays import Array
from tui_infer.core.conditional import split_family, unconditional_estimate
from tui_infer.errors import UserError
from tui_infer.inputs.fields import EVENT, FREQUENCY, LEVEL, Column
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Report
from tui_infer.report.numbers import plural


@calculator(
    count_grid(
        "table",
        "the numbers of pairs, as 'a b; c d': the first member's outcome by row, the second's by column",
        ("first yes", "first no"),
        ("second yes", "second no"),
    ),
    DATA,
    Column("first", "the column of the first member's outcome", optional=True),
    Column("second", "the column of the second member's outcome", optional=True),
    FREQUENCY,
    EVENT,
    LEVEL,
    example={"table": "20 15; 5 10"},
    lesson="matched-pairs",
    notes="""
    The table `a b; c d` counts pairs, not subjects. In b pairs only the first member says yes, and in c only the
    second. Each pair may have its own odds, but the ratio of its members' odds is taken to be common to all.

    Conditioning on each pair's total leaves only the mixed pairs, and makes b binomial in b + c trials. The estimate
    is b/c, the exact interval is Clopper and Pearson's on the scale of odds, and the p-value is that of the exact
    McNemar test. Fitting a parameter for every pair instead gives (b/c)², which tends to the square of the truth.

    From a file, name the `first` and `second` members' columns, with a row for each pair or with a `frequency` column.
    For a row for each subject, use `stratified` with the pair as the stratum. A cell may hold up to 1,000,000,000.
    For covariates or larger matched sets, use `glm` with `strata`.
    """,
)
def matched_pairs(
    table: Array | None, data: DataTable | None, frequency: Array | None, level: float, **columns: str | None
) -> Report:
    tables = _pairs(table, data, frequency, columns)
    a, b, c, d = tables.cells[0].tolist()
    family = split_family(b, c)
    values = exact_values(family, level)
    values |= {"unconditional_odds_ratio": math.exp(unconditional_estimate(b, c)), "mixed_pairs": b + c}
    notes = [
        f"Only mixed pairs carry information: {b:,} with yes for the first member alone, and {c:,} for the second "
        f"alone, out of {plural(a + b + c + d, 'pair')}.",
        "Do not use the unconditional estimate. With a parameter for every pair, it tends to the square of the truth.",
    ]
    return Report(
        f"Within a pair, {comparison(tables, values, level)}"
        if b + c
        else "No pair has mixed outcomes, so the data say nothing about the odds ratio.",
        values,
        warnings=[*estimate_warnings(values["odds_ratio"]), *tables.warnings],
        labels=exact_labels(level) | {"unconditional_odds_ratio": "unconditional MLE (wrong)", "mixed_pairs": ""},
        notes=[*notes, *underflow_notes(values["p_value"])] if b + c else [],
        plots=lambda: [null_law_plot(family, "number of pairs with yes for the first alone", values["p_value"])],
    )


def _pairs(
    table: Array | None, data: DataTable | None, frequency: Array | None, columns: dict[str, str | None]
) -> Tables:
    if table is not None:
        refuse_both("table", [key for key, value in {**columns, "frequency": frequency}.items() if value is not None])
        cells = table.astype(int).reshape(1, 4)
        return Tables(cells, "the odds of yes for the first member (the rows)", "those for the second")
    if data is None:
        raise UserError("this is needed: type the counts, or give data and name its columns.", "table")
    first, second = columns["first"], columns["second"]
    if first is None or second is None:
        raise UserError("name the columns of both members' outcomes.", "second" if first else "first")
    return gather_pairs(data, first, second, columns["event"])
