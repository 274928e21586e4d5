"""Independence in any two-way table: χ² and exact tests.

Known as: chi-squared test, chi-square test of independence, contingency table, cross-tabulation, G test,
Fisher-Freeman-Halton test, r x c table, Cramér's V.
"""

import math
from collections.abc import Iterator

import numpy as np

from tui_infer.calculators.counts.two_way import MOST_CASES, TwoWay, gather_two_way, two_way_plots
from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.monte_carlo import at_floor, share_error
from tui_infer.calculators.wording import p_is, strength
from tui_infer.core.arrays import Array, Integers
from tui_infer.core.contingency import Independence, PValue, can_simulate, exact_test, simulated_test
from tui_infer.core.distributions import ChiSquared
from tui_infer.inputs.fields import FREQUENCY, SEED, Column, Data, LabelledGrid, Text
from tui_infer.inputs.labels import Labels
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import number

_SMALL = 5  # an expected count, by Cochran's rule: at most a fifth below this, and none below 1


@calculator(
    LabelledGrid("table", "the counts, with ';' between rows", low=0, high=MOST_CASES, whole=True, optional=True),
    Data(optional=True),
    Column("rows", "the column whose labels are the table's rows", optional=True),
    Column("columns", "the column whose labels are its columns", optional=True),
    Text("cells", "in place of columns, the columns of counts, as a, b, c", optional=True, rare=True),
    FREQUENCY,
    SEED,
    example={"table": "3 1 5; 2 6 0; 1 2 4"},
    lesson="two-by-two",
    notes="""
    Type the counts without their totals, or name two columns of the data, with a `frequency` if each row is a count.
    A pasted table keeps its labels. If the file is the table already, list its columns of counts in `cells`.
    Empty rows and columns are left out. A table may have 2,000 rows or columns, and 100,000 cells.

    Given both margins, the law of the table under independence has no unknown parameter, whether one margin, both or
    neither was fixed by design. The exact p-value adds up the tables no more probable than the one seen, as Fisher's
    does for 2×2. A network algorithm finds it for any table with up to a million others on its margins, and often for
    far more. Where that would take over a few seconds, 99,999 tables are simulated from `seed` (fewer past 200
    cells), with the Monte Carlo error. From 10⁹ cases, χ² is used in place of simulation. The result names the method.

    Pearson's X² is Σ(O − E)²/E, with no continuity correction, and the deviance is 2Σ O log(O/E). Their χ² law is poor
    if expected counts are small. An adjusted residual is O − E over its standard error, so about one in twenty lies
    beyond ±2 by chance. Cramér's V puts X² on a scale from 0 to 1. No test here uses any order among the labels.
    """,
)
def contingency(
    table: tuple[Array, Labels] | None,
    data: DataTable | None,
    rows: str | None,
    columns: str | None,
    cells: str | None,
    frequency: Array | None,
    seed: int,
) -> Iterator[Report]:
    given = gather_two_way(table, data, rows, columns, cells, frequency)
    fit, test = Independence(given.counts), PValue(math.nan, 0.0)
    for test in exact_test(fit.counts):
        yield _report(given, fit, test, "exact")
    if test.progress == 1:
        return
    if not can_simulate(fit.counts):
        yield _report(given, fit, PValue(float(ChiSquared(fit.df).sf(fit.pearson))), "χ²")
        return
    for later in simulated_test(fit.counts, seed):
        progress = 1 - (1 - test.progress) * (1 - later.progress)
        yield _report(given, fit, later._replace(progress=progress), "simulated")


def _report(given: TwoWay, fit: Independence, test: PValue, method: str) -> Report:
    law = ChiSquared(fit.df)
    values = {"n": fit.total, "p_value": test.value}
    if test.draws:
        values["monte_carlo_se"] = share_error(test.value, test.draws)
    values |= {
        "df": fit.df,
        "pearson": fit.pearson,
        "chi2_p_value": float(law.sf(fit.pearson)),
        "deviance": fit.deviance,
        "deviance_p_value": float(law.sf(fit.deviance)),
        "cramers_v": fit.cramers_v,
    }
    labels = {
        "n": "total",
        "p_value": f"p-value ({method}{', given both margins' * (method != 'χ²')})",
        "monte_carlo_se": "its Monte Carlo standard error",
        "df": "degrees of freedom",
        "pearson": "Pearson's X²",
        "chi2_p_value": "its p-value (χ²)",
        "deviance_p_value": "its p-value (χ²)",
        "cramers_v": "Cramér's V",
        "counts": f"{given.rows.column} by {given.columns.column}" if given.rows.column else "counts",
        "residuals": "adjusted residuals",
    }
    cells: dict[str, Array | Integers] = {"counts": fit.counts, "expected": fit.expected, "residuals": fit.residuals}
    tables = {name: given.keyed(each) for name, each in cells.items()} if test.progress == 1 else {}
    return Report(
        _summary(given, fit, test, method),
        values,
        tables,
        [*_approximation(test, method), *given.warnings],
        labels | given.labels(tables),
        _sparseness(fit.expected),
        lambda: two_way_plots(given, fit.residuals),
        test.progress,
    )


def _summary(given: TwoWay, fit: Independence, test: PValue, method: str) -> str:
    if math.isnan(test.value):
        return f"Pearson's X² is {number(fit.pearson)} on {fit.df:,} df. The p-value is being worked out."
    p = f"p ≤ {number(test.value, 2)}" if at_floor(test.value, test.draws) else p_is(test.value)
    text = f"There is {strength(test.value)} evidence against the independence of {given.subject} ({method} {p})."
    if test.value >= 0.05:
        return text
    cell = divmod(int(abs(fit.residuals).round(9).argmax()), fit.counts.shape[1])
    seen = f"{fit.counts[cell]:,} observed and {number(fit.expected[cell], 3)} expected"
    return f"{text} The table departs most at {given.cell(*cell)}, with {seen}."


def _approximation(test: PValue, method: str) -> list[Notice]:
    if method == "exact":
        return []
    used = f"a simulation of {test.draws:,} tables with the same margins" if test.draws else "the χ² approximation"
    message = f"The exact test would take too long, so the p-value comes from {used}."
    if at_floor(test.value, test.draws):
        message += " None was as improbable as the data, so the p-value may be far below that shown."
    return [Notice(code="approximation", message=message)]


def _sparseness(expected: Array) -> list[str]:
    small = int(np.count_nonzero(expected < _SMALL))
    if small <= expected.size / 5 and expected.min() >= 1:
        return []
    return [
        f"The expected count is below {_SMALL} in {small:,} of {expected.size:,} cells, and the least is "
        f"{number(expected.min(), 2)}, so the χ² p-values and the residuals' normal law are rough."
    ]
