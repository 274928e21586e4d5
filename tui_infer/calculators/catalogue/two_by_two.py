"""A 2×2 table: the exact odds ratio and Fisher's test.

Known as: Fisher's exact test, odds ratio, 2x2 table, two proportions,
exact alternative to the chi-squared test.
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
from tui_infer.calculators.counts.tables import (
    BUILDING_FIELDS,
    BUILDING_NOTES,
    DATA,
    Columns,
    count_grid,
    gather_tables,
)
from tui_infer.calculators.declaration import calculator
from tui_infer.core.arrays import Array
from tui_infer.core.conditional import difference_of_proportions, table_family
from tui_infer.inputs.fields import LEVEL
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Report
from tui_infer.report.numbers import percent

_NOTES = """
Given all four margins of the table `a b; c d`, the count a has a law that depends only on the odds ratio ad/bc. The
estimate maximises that conditional likelihood, so it lies nearer 1 than the sample odds ratio.

The exact interval leaves the same chance in each tail, and covers at its level or above. The mid-p interval counts the
observed table for half: it is shorter, and covers near its level on average. Fisher's two-sided p-value adds up the
tables no more probable than the one seen, so it can disagree with the exact interval about a ratio of 1.

The difference is a/(a + b) − c/(c + d), with Mee's score limits. It has no meaning if the column totals were fixed by
design, as in a case-control study. A cell may hold up to 1,000,000,000. For a larger table, use `contingency`.
"""


@calculator(
    count_grid("table", "the counts, as 'a b; c d'", ("group 1", "group 2"), ("yes", "no")),
    DATA,
    *BUILDING_FIELDS,
    LEVEL,
    example={"table": "18 2; 11 9"},
    lesson="two-by-two",
    notes=_NOTES + BUILDING_NOTES,
)
def two_by_two(
    table: Array | None, data: DataTable | None, frequency: Array | None, level: float, **columns: str | None
) -> Report:
    tables = gather_tables("table", table, data, Columns(frequency=frequency, **columns))
    a, b, c, d = tables.cells[0].tolist()
    family = table_family(tables.cells)
    values = exact_values(family, level)
    values["sample_odds_ratio"] = a * d / (b * c) if b * c else values["odds_ratio"]
    difference = difference_of_proportions(a, b, c, d, level)
    values |= zip(("difference", "difference_lower", "difference_upper"), difference, strict=True)
    if math.isnan(values["odds_ratio"]):
        summary = "A row or a column of the table is empty, so it says nothing about the odds ratio."
    else:
        summary = "T" + comparison(tables, values, level)[1:]
    return Report(
        summary,
        values,
        tables={"counts": {"1": _row(a, b), "2": _row(c, d)}},
        warnings=[*estimate_warnings(values["odds_ratio"]), *tables.warnings],
        labels=exact_labels(level)
        | {
            "sample_odds_ratio": "sample odds ratio, ad/bc",
            "difference": "first proportion less second",
            "difference_lower": f"{percent(level)} interval (Mee's score)",
            "counts/1": tables.groups[0],
            "counts/2": tables.groups[1],
            "yes": tables.outcomes[0],
            "no": tables.outcomes[1],
        },
        notes=underflow_notes(values["p_value"]),
        plots=lambda: [null_law_plot(family, "count in the first cell", values["p_value"])],
    )


def _row(yes: int, no: int) -> dict[str, float]:
    return {"yes": yes, "no": no, "proportion": yes / (yes + no) if yes + no else math.nan}
