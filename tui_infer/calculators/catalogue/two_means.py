"""The difference of two means, paired or independent.

Known as: t test, two-sample t test, paired t test, Welch's test, Student's t.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.interval_plot import stacked_intervals
from tui_infer.calculators.samples import SAMPLE_FIELDS, SAMPLE_NOTES, Sample, read_samples
from tui_infer.calculators.wording import estimate_in, evidence, given
from tui_infer.core.arrays import Array
from tui_infer.core.elementary import Limits, Pivot, summarise
from tui_infer.core.elementary import two_means as methods
from tui_infer.errors import UserError
from tui_infer.inputs.fields import LEVEL, Real
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import interval, number, percent
from tui_infer.report.plot import Plot, Points

_NAMES = {"welch": "Welch's t", "pooled": "pooled t", "paired": "paired t"}


@calculator(
    *SAMPLE_FIELDS,
    Real("null", "the difference to test", default=0),
    LEVEL,
    example={"data": "sleep", "first": "drug2", "second": "drug1", "paired": "yes"},
    lesson="confidence",
    notes=SAMPLE_NOTES
    + """
For independent samples the summary uses Welch's t, which lets the variances differ and is a close approximation.
The pooled t is exact for normal data with equal variances, but misleads if both the variances and the sizes differ.
For pairs, the method is the one-sample t on the differences. p-values are two-sided.
    `permutation` gives a test and limits that need no normality.
""",
)
def two_means(data: DataTable | None, frequency: Array | None, null: float, level: float, **fields: Any) -> Report:
    samples = read_samples(data, frequency=frequency, **fields)
    return (_paired if samples.paired else _independent)(samples.first, samples.second, samples.warnings, null, level)


def _independent(first: Sample, second: Sample, missing: list[Notice], null: float, level: float) -> Report:
    names = [first.name, second.name]
    samples = [summarise(each.values, frequency=each.frequency) for each in (first, second)]
    pivots = {"welch": methods.welch(*samples), "pooled": methods.pooled(*samples)}
    report = _comparison(f"The difference of means ({' less '.join(names)})", pivots, null, level)
    flat = [
        Notice(code="boundary", message=f"The values of {name} are all equal, so their variance is estimated as 0.")
        for name, sample in zip(names, samples, strict=True)
        if sample.sd == 0
    ]

    def data_plot() -> Plot:
        means = [sample.mean for sample in samples]
        marks = [Points(first.values, 0), Points(second.values, 2), Points(means, [1, 3], "mean")]
        rows = [row for name in names for row in (name, "")]  # a mean has its own row, so that it hides no value
        shown = " and ".join(number(mean, within=abs(means[0] - means[1])) for mean in means)
        return Plot(marks, x="observation", caption=f"The two samples, whose means are {shown}.", rows=rows)

    one, other = ({"n": sample.n, "mean": sample.mean, "sd": sample.sd} for sample in samples)
    return replace(
        report,
        tables={**report.tables, "samples": {"first": one, "second": other}},
        labels={**report.labels, "samples": "sample", "samples/first": first.name, "samples/second": second.name},
        warnings=flat + missing,
        plots=lambda: [*report.plots(), data_plot()],
    )


def _paired(first: Sample, second: Sample, missing: list[Notice], null: float, level: float) -> Report:
    pivot = methods.paired(first.values, second.values, first.frequency)
    subject = f"Over {first.size:,} pairs, the mean difference ({first.name} less {second.name})"
    report = _comparison(subject, {"paired": pivot}, null, level, lambda: {"differences": first.values - second.values})
    flat = Notice(code="boundary", message="The differences are all equal, so their variance is estimated as 0.")
    return replace(report, warnings=[flat] * int(pivot.se == 0) + missing)


def _comparison(
    subject: str,
    pivots: Mapping[str, Pivot],
    null: float,
    level: float,
    points: Callable[[], Mapping[str, Array]] = dict,
) -> Report:
    """A row for each method, and a summary from the first."""
    table = {key: _row(pivot, null, level) for key, pivot in pivots.items()}
    intervals = {_NAMES[key]: Limits(row["lower"], row["upper"]) for key, row in table.items()}
    (method, limits), lead, share = next(iter(intervals.items())), next(iter(table.values())), percent(level)
    if not math.isfinite(lead["estimate"] / 2 + lead["se"] / 2):
        raise UserError("the differences pass 1e308, the largest number. Give the values in larger units.", "second")
    if lead["se"]:
        meaning = (
            f"True differences from {interval(*limits)} are consistent with the data at the {share} level ({method}). "
            + evidence(lead["p_value"], "a difference", null)
        )
        verb = "takes in" if limits.cover(null) else "leaves out"
        caption = f"The {share} interval ({method}) runs from {interval(*limits)}, and {verb} {given(null)}."
    else:
        meaning = caption = "With no spread to judge error by, there is no interval or test."
    return Report(
        f"{subject} is {estimate_in(lead['estimate'], limits)}. {meaning}",
        tables={"difference": table},
        labels={"lower": f"{share} interval", **{f"difference/{key}": _NAMES[key] for key in table}},
        plots=lambda: [
            stacked_intervals({**points(), **intervals}, lead["estimate"], null, x="difference", caption=caption)
        ],
    )


def _row(pivot: Pivot, null: float, level: float) -> dict[str, float]:
    usable = pivot if pivot.se else replace(pivot, se=math.nan)
    inference = {"df": pivot.df, **usable.limits(level).named(), "p_value": usable.p_value(null)}
    return {"estimate": pivot.estimate, "se": pivot.se, **inference}
