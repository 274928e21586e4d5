"""Adjust many p-values for their number.

Known as: multiple comparisons, Bonferroni, Holm, Benjamini–Hochberg, false discovery rate, FDR, p.adjust.
"""

from collections.abc import Mapping

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.core.arrays import Array, Integers
from tui_infer.core.significance import AdjustedPValues, rejects
from tui_infer.errors import UserError
from tui_infer.inputs.fields import Column, Data, Numbers, Real
from tui_infer.inputs.tables import DataTable
from tui_infer.report.long_table import LongTable
from tui_infer.report.model import Report, Table, rows_left_out
from tui_infer.report.numbers import number, percent, plural
from tui_infer.report.plot import Curve, Histogram, HLine, Mark, Plot, Points

_RULES = {"bonferroni": "Bonferroni", "holm": "Holm", "bh": "BH", "by": "BY"}
_MOST_LISTED, _SMALLEST = 50, 20  # rows on screen: all of so many, or else the smallest few
_MOST_AS_DICTS = 10_000  # rows, which take some 20 ms to make
_MOST_PLOTTED = 2000  # more than a plot has dots across
_FEWEST_RANKS = 20  # in the plot, which otherwise stops at twice the number rejected
_BINS = 20


@calculator(
    Data(optional=True),
    Numbers("p", "the p-values of all the tests that were made", low=0, high=1, keep_missing=True),
    Column("names", "a column that names the tests", optional=True),
    Real(
        "size",
        "the error rate to allow, as 0.05 or 5%",
        default=0.05,
        low=0,
        high=1,
        strict=True,
        stops=(0.001, 0.01, 0.05, 0.1, 0.2),
    ),
    example={"p": "0.012 0.31 0.0004 0.048 0.64 0.009 0.021 0.17"},
    lesson="multiple-testing",
    notes="""
    An adjusted p-value is the least error rate at which its test is rejected. Give the p-values of every test that you
    made, and not only the small ones. A missing value keeps its row, and is not counted as a test.

    Bonferroni's and Holm's rules bound the probability of any false rejection, under any dependence. Holm's rejects
    all that Bonferroni's does, and sometimes more. Benjamini and Hochberg's (BH) bounds the false discovery rate, the
    expected share of rejections that are false, if the tests are independent or positively dependent in Benjamini and
    Yekutieli's sense. Their own rule (BY) bounds it under any dependence.

    Of more than 50 tests, the screen lists the 20 smallest. CSV, JSON and the Python result hold them all. In Python a
    table of more than 10,000 rows is a mapping that makes each row when asked, and has the arrays in `columns`.
    Rows are keyed by their place in `p`, from 1: `names` labels them on screen, and in Markdown and CSV.
    """,
)
def multiple_tests(data: DataTable | None, p: Array, names: str | None, size: float) -> Report:
    if data is not None and names and data.rows != p.size:
        raise UserError(f"there are {data.rows:,} names for {p.size:,} p-values. Give one for each.", "names")
    adjusted = AdjustedPValues(p)
    tests = int(adjusted.tests.item())
    columns = {"p": p} | {rule: getattr(adjusted, rule) for rule in _RULES}
    rejected = {rule: int(np.count_nonzero(rejects(each, size))) for rule, each in columns.items()}
    rows = np.arange(1, p.size + 1)
    long = LongTable(rows, columns)
    tables: dict[str, Table] = {"adjusted": long if p.size > _MOST_AS_DICTS else dict(long)}
    shown, listed, notes = "adjusted", np.arange(p.size), ["BH is Benjamini–Hochberg, and BY Benjamini–Yekutieli."]
    if p.size > _MOST_LISTED:
        shown, listed = "smallest", adjusted.order[: min(_SMALLEST, tests)]
        tables[shown] = {row: long[row] for row in map(str, rows[listed])}
        notes.append(f"These are the {len(listed)} smallest of {tests:,}: save as CSV or JSON for them all.")
    labels = {"adjusted": "", shown: "test", "p": "p-value", "tests": "", **_RULES}
    labels |= {f"{rule}_rejected": "" for rule in _RULES}
    if data is not None and data.rows == p.size < data.row_numbers[-1]:  # some of the file's rows are left out
        labels |= {f"{shown}/{at + 1}": f"row {data.row_numbers[at]:,}" for at in listed.tolist()}
    if data is not None and names:
        labels |= _row_names(data, names, "adjusted", np.arange(p.size)) | _row_names(data, names, shown, listed)
    return Report(
        _summary(tests, rejected, size),
        {"tests": tests} | {f"{rule}_rejected": rejected[rule] for rule in _RULES},
        tables,
        rows_left_out(p.size - tests, "p"),
        labels,
        notes,
        lambda: _plots(adjusted.ordered[:tests], rejected, size),
    )


def _row_names(data: DataTable, names: str, table: str, listed: Integers) -> dict[str, str]:
    factor = data.factor(names)
    named = zip((listed + 1).tolist(), factor.codes[listed].tolist(), strict=True)
    return {f"{table}/{row}": factor.levels[code] for row, code in named if code >= 0}


def _summary(tests: int, rejected: Mapping[str, int], size: float) -> str:
    p, bonferroni, holm, bh, by = (f"{rejected[rule]:,}" if rejected[rule] else "none" for rule in ("p", *_RULES))
    return (
        f"Of {plural(tests, 'test')}, {p} would be rejected at {percent(size)} with no adjustment. Holding the chance"
        f" of any false rejection to {percent(size)}, Holm's rule rejects {holm} (Bonferroni's {bonferroni}). Holding"
        f" the false discovery rate to {percent(size)}, BH rejects {bh} (BY {by})."
    )


def _plots(ordered: Array, rejected: Mapping[str, int], size: float) -> list[Plot]:
    tests, found = ordered.size, rejected["bh"]
    last = min(tests, max(2 * found, _FEWEST_RANKS))
    ranks = np.unique(np.linspace(1, last, _MOST_PLOTTED).round().astype(int))
    across = np.linspace(min(1, last - 0.5), last, _MOST_PLOTTED)
    top = 2 * size * last / tests
    marks: list[Mark] = [
        Curve(across, size * across / tests, "BH"),
        Curve(across, size / (tests - across + 1), "Holm"),
        Points(ranks, ordered[ranks - 1], "p-value"),
    ]
    caption = (
        f"The p-values in order, up to {number(top, 2)}. BH rejects as far as the last that is not above its line"
        f" ({found:,}), and Holm's rule stops before the first that is above its curve ({rejected['holm']:,})."
    )
    plots = [Plot(marks, x="rank", y="p-value", caption=caption, y_range=(0, min(top, 1)))]
    if tests > _MOST_LISTED:
        marks = [Histogram(ordered, bins=np.linspace(0, 1, _BINS + 1)), HLine(1, "if every null were true")]
        caption = f"{percent(np.mean(ordered < 1 / _BINS))} of the p-values are below 0.05. True nulls alone give 5%."
        plots.append(Plot(marks, x="p-value", y="density", caption=caption))
    return plots
