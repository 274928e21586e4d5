"""Several 2×2 tables: a common odds ratio, exact and M–H.

Known as: Mantel–Haenszel, Cochran–Mantel–Haenszel test, CMH.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tui_infer.calculators.counts.odds_ratios import (
    comparison,
    estimate_warnings,
    exact_labels,
    exact_values,
    underflow_notes,
)
from tui_infer.calculators.counts.tables import (
    BUILDING_FIELDS,
    BUILDING_NOTES,
    DATA,
    Columns,
    Tables,
    count_grid,
    gather_tables,
)
from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.wording import p_is
from tui_infer.core.arrays import Array
from tui_infer.core.conditional import (
    Inference,
    MantelHaenszel,
    homogeneity,
    informative,
    mantel_haenszel,
    table_family,
)
from tui_infer.errors import UserError
from tui_infer.inputs.fields import LEVEL, Column
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import number, percent, plural
from tui_infer.report.plot import HLine, Intervals, Plot, Points, VLine

_BLINK, _LARGEST_EXACT = 200_000, 4_000_000  # sizes of the exact law
_MOST_LISTED, _MOST_PLOTTED, _MOST_ROWS = 30, 60, 12  # strata: what a table or a plot can show legibly

_NOTES = """
Each stratum is a table `a b c d` with odds of its own, and all share one odds ratio. Given every margin, the total of
the a's has a law that depends only on that ratio. The exact estimate, interval and p-value come from this law, as in
`two-by-two`. A stratum with an empty row or column carries no information.

Beside them are Mantel and Haenszel's estimate, with the limits of Robins, Breslow and Greenland, and their χ² test
without a continuity correction. Breslow and Day's test, with Tarone's correction, asks whether the ratio is common to
the strata; it needs counts that are not small, and larger ones the more strata there are.

A cell may hold up to 1,000,000,000. Beyond about 200,000 strata of 40, or 1,000 strata of 400,000, the exact law would
take too long: the result then gives Mantel and Haenszel's figures in its place, and says so.
"""
_REVERSED = 1e-9  # so that a ratio which is 1 but for rounding has no direction
_HETEROGENEOUS = 0.01  # a p-value: a warning should seldom be a false alarm


@calculator(
    count_grid(
        "tables",
        "a row 'a b c d' for each stratum, with ';' between rows",
        (),
        ("group 1 yes", "group 1 no", "group 2 yes", "group 2 no"),
    ),
    DATA,
    Column("stratum", "the column of the strata", optional=True),
    *BUILDING_FIELDS,
    LEVEL,
    example={
        "data": "admissions",
        "stratum": "department",
        "cells": "men_admitted, men_rejected, women_admitted, women_rejected",
    },
    lesson="stratified-tables",
    notes=_NOTES + BUILDING_NOTES,
)
def stratified(
    tables: Array | None, data: DataTable | None, frequency: Array | None, level: float, **columns: str | None
) -> Iterator[Report]:
    if tables is None and data is not None and columns["stratum"] is None:
        raise UserError("this is needed: name the column of the strata.", "stratum")
    given = gather_tables("tables", tables, data, Columns(frequency=frequency, **columns))
    family, mh = table_family(given.cells), mantel_haenszel(given.cells, level)
    size = family.size(family.rough_estimate())
    if size > _BLINK and 0 < mh.odds_ratio < np.inf:  # otherwise only the exact law has a limit to give
        stand_in = {"odds_ratio": mh.odds_ratio, "lower": mh.lower, "upper": mh.upper, "p_value": mh.p_value}
        rough = _report(given, stand_in, mh, level, exact=False)
        if size > _LARGEST_EXACT:
            message = "The exact law would take too long, so Mantel and Haenszel's approximation stands in for it."
            yield replace(rough, warnings=[Notice(code="approximation", message=message), *rough.warnings])
            return
        yield replace(rough, progress=0.1)
    yield _report(given, exact_values(family, level, mid_p=False), mh, level, exact=True)


def _report(tables: Tables, values: dict[str, float], mh: MantelHaenszel, level: float, exact: bool) -> Report:
    ratio, used = values["odds_ratio"], informative(tables.cells)
    sentence = comparison(tables, values, level, "exact" if exact else "Mantel–Haenszel")
    labels = _labels(level) | ({} if exact else dict.fromkeys(values, ""))
    a, b, c, d = tables.cells.sum(0, dtype=float)
    values = values | {f"mh_{key}": value for key, value in vars(mh).items()} | {"pooled_odds_ratio": a * d / (b * c)}
    notes = underflow_notes(values["p_value"])
    if empty := len(used) - int(used.sum()):
        notes.append(f"An empty row or column leaves {plural(empty, 'stratum', 'strata')} with no information.")
    if (ratio - 1) * (values["pooled_odds_ratio"] - 1) < -_REVERSED:
        notes.append("Pooling the strata would reverse the direction of the effect: this is Simpson's paradox.")
    opening = "Within strata,"
    warnings = [*estimate_warnings(ratio), *tables.warnings]
    if test := homogeneity(tables.cells, mh.odds_ratio):
        values |= {"homogeneity_statistic": test.statistic, "homogeneity_p_value": test.p_value}
        labels["homogeneity_statistic"] = f"test of a common ratio: χ² on {test.df:,} df"
        if test.sparse:
            notes.append("The counts are too small for the test of a common ratio to be more than a rough guide.")
        elif test.p_value < _HETEROGENEOUS:
            message = f"The odds ratio seems to differ between strata ({p_is(test.p_value)})."
            warnings.append(Notice(code="heterogeneous", message=f"{message} One common ratio may mislead."))
            opening = "Averaged over strata that differ,"
    return Report(
        f"{opening} {sentence}"
        if used.any()
        else "Every stratum has an empty row or column, so the data say nothing about the odds ratio.",
        values,
        {"strata": _listing(tables)} if len(used) <= _MOST_LISTED else {},
        warnings,
        labels,
        notes,
        plots=partial(_forest, tables, ratio, level) if used.any() else tuple,
    )


def _labels(level: float) -> dict[str, str]:
    return exact_labels(level) | {
        "mh_odds_ratio": "odds ratio (Mantel–Haenszel)",
        "mh_lower": f"{percent(level)} interval (Robins–Breslow–Greenland)",
        "mh_statistic": "Mantel–Haenszel χ² on 1 df",
        "mh_p_value": "p-value (Mantel–Haenszel)",
        "pooled_odds_ratio": "sample odds ratio, ignoring the strata",
        "homogeneity_p_value": "p-value (Breslow–Day–Tarone)",
        "strata": "stratum",
        "first": "first proportion",
        "second": "second proportion",
        "sample_odds_ratio": "sample odds ratio",
    }


def _names(tables: Tables, strata: Iterable[int]) -> list[str]:
    return [tables.strata[index] if tables.strata else str(index + 1) for index in strata]


def _listing(tables: Tables) -> dict[str, dict[str, float]]:
    a, b, c, d = tables.cells.T
    columns = {"n": a + b + c + d, "first": a / (a + b), "second": c / (c + d), "sample_odds_ratio": a * d / (b * c)}
    names = _names(tables, range(len(a)))
    return {name: {key: column[row] for key, column in columns.items()} for row, name in enumerate(names)}


def _forest(tables: Tables, common: float, level: float) -> list[Plot]:
    used = informative(tables.cells).nonzero()[0]
    shown = np.sort(used[np.argsort(-tables.cells[used].sum(1), kind="stable")[:_MOST_PLOTTED]])
    fits = [Inference(table_family(cells), level) for cells in tables.cells[shown]]
    estimates, lower, upper = np.exp([(fit.estimate, *fit.limits()) for fit in fits]).T
    covering = int(((lower <= common) & (common <= upper)).sum())
    which = "each stratum" if len(shown) == len(used) else f"the {len(shown)} largest strata"
    caption = (
        f"The odds ratio of {which}, with its exact {percent(level)} interval. "
        f"The common estimate, {number(common)}, lies inside {covering} of the {plural(len(shown), 'interval')}."
    )
    at = np.arange(len(shown))
    if len(shown) <= _MOST_ROWS:
        across = Intervals(lower, upper), Points(estimates, at), VLine(common, "common ratio")
        return [Plot(across, x="odds ratio", x_log=True, rows=_names(tables, shown), caption=caption)]
    x = at + 1
    upright = Intervals(lower, upper, at=x, vertical=True), Points(x, estimates), HLine(common, "common ratio")
    return [Plot(upright, x="strata, in order", y="odds ratio", y_log=True, caption=caption)]
