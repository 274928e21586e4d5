"""One proportion: five intervals and an exact test.

Known as: binomial test, Wilson interval, Clopper–Pearson, sign test.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.interval_plot import stacked_intervals
from tui_infer.calculators.wording import estimate_in, evidence, given
from tui_infer.core.arrays import Array, total_of
from tui_infer.core.distributions import LARGEST_COUNT
from tui_infer.core.elementary import Limits
from tui_infer.core.elementary import proportion as methods
from tui_infer.errors import UserError, laid_at, printable, quoted
from tui_infer.inputs.fields import EVENT, FREQUENCY, LEVEL, Data, Outcomes, Real, Whole
from tui_infer.inputs.tables import DataTable, read_events
from tui_infer.report.model import Notice, Report, rows_left_out
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Plot

_METHODS = {
    "wald": "Wald",
    "score": "score (Wilson)",
    "likelihood": "likelihood",
    "exact": "exact (Clopper–Pearson)",
    "jeffreys": "Jeffreys (posterior)",
}


@calculator(
    Whole("successes", "the number of successes", optional=True, low=0, high=LARGEST_COUNT),
    Whole("trials", "the number of trials", optional=True, low=1, high=LARGEST_COUNT),
    Real("null", "a probability to test", optional=True, low=0, high=1, step=0.05),
    LEVEL,
    Data(optional=True),
    Outcomes("y", "in place of the counts, a list or column of outcomes such as 0/1 or no/yes", optional=True),
    FREQUENCY,
    EVENT,
    example={"successes": "7", "trials": "20", "null": "0.5"},
    lesson="rates-and-proportions",
    notes="""
    The trials are taken as independent, with one probability of success. There may be up to 1e15 of them.

    The summary gives the exact interval, which covers at least as often as stated, and usually more. The score,
    likelihood and Jeffreys intervals are shorter, and cover about as often as stated on average. Jeffreys's is the
    equal-tailed posterior interval under a beta(½, ½) prior. Wald's is there for comparison: it covers too seldom, is
    not trimmed to (0, 1), and is withheld when there are no successes or no failures.

    The p-value adds up the outcomes that are no more probable under `null` than the one seen. The exact interval has
    equal tails instead, so near its ends the two can disagree.
    """,
)
def proportion(
    successes: int | None,
    trials: int | None,
    null: float | None,
    level: float,
    y: tuple[DataTable, str] | None,
    frequency: Array | None,
    event: str | None,
) -> Report:
    if y is not None:
        if successes is not None or trials is not None:
            raise UserError("give either the column y, or successes and trials, but not both.", "y")
        return _from_column(*y, frequency, event, null, level)
    if frequency is not None or event is not None:
        raise UserError(
            "this goes with outcomes in y. Give those, or leave it blank.", "event" if event else "frequency"
        )
    if successes is None or trials is None:
        message = "this is needed: give successes and trials, or a column y of outcomes."
        raise UserError(message, "successes" if successes is None else "trials")
    if successes > trials:
        raise UserError(f"{successes} is more than the {plural(trials, 'trial')}. Give at most {trials}.", "successes")
    return _from_counts(successes, trials, null, level)


def _from_column(
    data: DataTable, y: str, frequency: Array | None, event: str | None, null: float | None, level: float
) -> Report:
    with laid_at("y"):
        happened, label, others = read_events(data.factor(y), event, quoted(y), "y")
    successes, failures = (int(total_of(happened == value, frequency)) for value in (1, 0))
    report = _from_counts(successes, successes + failures, null, level)
    against = f", against {printable(others)}" * (len(data.factor(y).levels) > 2)
    return replace(
        report,
        summary=f"A success is {quoted(label)} in {quoted(y)}{against}. {report.summary}",
        warnings=[*report.warnings, *rows_left_out(int(np.isnan(happened).sum()))],
    )


def _from_counts(successes: int, trials: int, null: float | None, level: float) -> Report:
    intervals = {key: method(successes, trials, level) for key, method in methods.INTERVALS.items()}
    if successes in (0, trials):
        intervals["wald"] = Limits(math.nan, math.nan)
    estimate, exact, share = successes / trials, intervals["exact"], percent(level)
    summary = (
        f"With {plural(successes, 'success', 'successes')} in {plural(trials, 'trial')}, the estimate is"
        f" {estimate_in(estimate, exact)}. Probabilities from {interval(*exact)} are consistent with the data at the"
        f" {share} level (exact interval)."
    )
    values = {"estimate": estimate, **exact.named()}
    labels = {"intervals": "method", "lower": f"{share} interval (exact)", "intervals/lower": f"{share} interval"}
    if null is not None:
        values["p_value"] = methods.p_value(successes, trials, null)
        labels["p_value"] = f"p-value for {given(null)} (exact, two-sided)"
        summary += " " + evidence(values["p_value"], "a probability", null)
    return Report(
        summary,
        values,
        tables={"intervals": {key: limits.named() for key, limits in intervals.items()}},
        labels=labels | {f"intervals/{key}": name for key, name in _METHODS.items()},
        warnings=_wald_warnings(estimate, intervals["wald"]),
        plots=lambda: [_plot(intervals, estimate, null, share)],
    )


def _wald_warnings(estimate: float, wald: Limits) -> list[Notice]:
    if estimate in (0, 1):
        message = (
            f"The estimate is on the boundary, at {estimate:.0f}. Wald's interval would shrink to that point, so it is"
            " withheld; Jeffreys's stops just short of it."
        )
        return [Notice(code="boundary", message=message)]
    if wald.lower < 0 or wald.upper > 1:
        message = f"Wald's interval runs {'below 0' if wald.lower < 0 else 'above 1'}: use one of the others."
        return [Notice(code="approximation", message=message)]
    return []


def _plot(intervals: Mapping[str, Limits], estimate: float, null: float | None, share: str) -> Plot:
    rows = {_METHODS[key].split()[0]: limits for key, limits in intervals.items() if not math.isnan(limits.lower)}
    widths = {name: limits.upper - limits.lower for name, limits in rows.items()}
    short, long = min(widths, key=widths.__getitem__), max(widths, key=widths.__getitem__)
    caption = (
        f"The {share} intervals range in width from {number(widths[short], 3)} ({short}) to {number(widths[long], 3)}"
        f" ({long}). Only the exact one is sure to cover {share} of the time or more."
    )
    return stacked_intervals(rows, estimate, null, x="probability of success", caption=caption)
