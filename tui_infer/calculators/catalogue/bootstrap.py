"""The error and limits of any statistic, by resampling.

Known as: resampling, BCa, percentile interval, jackknife, standard error of a median or a ratio.
"""

import math
from collections.abc import Iterator

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.profiles import paced
from tui_infer.calculators.resampling.doubts import GRAVE, doubts
from tui_infer.calculators.resampling.simulation import law_marks, refuse_long_run, reps_field
from tui_infer.calculators.resampling.statistic import Statistic
from tui_infer.core.arrays import Array
from tui_infer.core.resampling import Bootstrap, Limit, Resamples
from tui_infer.errors import UserError, laid_at, quoted
from tui_infer.inputs.fields import FREQUENCY, LEVEL, SEED, Data, Text
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Report, rows_left_out
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Plot, VLine

_NAMES = {"percentile": "percentile", "bca": "BCa"}


@calculator(
    Data(),
    Text("statistic", "what to estimate, as mean(y)/mean(x), median(y) or cor(x, y)"),
    reps_field("the number of resamples", 10_000),
    LEVEL,
    FREQUENCY,
    SEED,
    example={"data": "cities", "statistic": "mean(in_1930)/mean(in_1920)"},
    lesson="bootstrap",
    notes="""
    Whole rows are drawn with replacement, so they must be independent. The statistic is an expression in `mean`,
    `median`, `sd`, `var`, `sum`, `min`, `max`, `cor(x, y)`, `cov(x, y)` and `quantile(x, 0.9)`, each as in R, and the
    number of rows `n`. A summary takes any expression in columns, as `mean(y > 3)` or `median(abs(y - median(y)))`.
    `median(y[g == 'a'])` picks rows, whose number then varies from one resample to the next. A row that lacks any value
    that is used is left out.

    Percentile limits are quantiles of the resampled values. BCa limits move those quantiles to allow for bias, in which
    ties with the estimate count half, and for skewness, by the jackknife's `acceleration`. Beyond 2,000 distinct rows,
    the jackknife leaves out 400 random groups in turn. Both kinds are usually too short in small samples.

    Each Monte Carlo error says how far a figure would move with another `seed`. More `reps` shrink that, and not the
    standard error. The same `seed` gives the same result, in any order of the rows. Memory does not grow beyond 262,144
    resamples: later ones are counted between those. A run may draw up to 1e11 values.

    The result says when it cannot be trusted: for an extreme, or a quantile with fewer than 5 rows beyond it; a law on
    fewer than 20 values, in effect; resamples in which the statistic has no value; and an error that one row or a few
    resamples decide. It cannot tell that rows are dependent, or that the statistic has a corner at the true value.
    """,
)
def bootstrap(data: DataTable, statistic: str, reps: int, level: float, seed: int) -> Iterator[Report]:
    with laid_at("statistic"):
        typed = Statistic(statistic, data)
    resampled = Bootstrap(typed, typed.counts)
    if not math.isfinite(resampled.estimate):
        raise UserError(f"{_culprit(typed)} on these data, so there is nothing to resample.", "statistic")
    refuse_long_run(reps, resampled.cost)
    stages = resampled.run(reps, np.random.default_rng(seed))
    return paced(stages, lambda done: _report(typed, resampled, " ".join(statistic.split()), level, done))


def _culprit(statistic: Statistic) -> str:
    _, *values = statistic.parts(Resamples(statistic.counts[None])).values()
    for summary, value in zip(statistic.summaries, values, strict=True):
        if not np.isfinite(value).all():
            return f"{quoted(summary.text)}, of {plural(statistic.cases(summary), 'row')}, has no finite value"
    return "this has no finite value"


def _report(statistic: Statistic, bootstrap: Bootstrap, name: str, level: float, done: float) -> Report:
    estimate, reps = bootstrap.estimate, bootstrap.law.size + bootstrap.law.undefined
    if not reps:
        return Report(f"{name} is {number(estimate)}. Resampling follows the jackknife.", progress=done)
    held, tails = bootstrap.law.held, ((1 - level) / 2, (1 + level) / 2)
    limits = {"percentile": [*map(bootstrap.percentile, tails)], "bca": [*map(bootstrap.bca, tails)]}
    method = "percentile" if any(math.isnan(limit.value) for limit in limits["bca"]) else "bca"
    lower, upper = (limit.value for limit in limits[method])
    warnings = list(doubts(statistic, bootstrap, [*limits["percentile"], *limits["bca"]]))
    found = f"a standard error of {number(bootstrap.se)} and a {percent(level)} {_NAMES[method]} interval"
    meaning = f"{plural(reps, 'resample')} give {found} of {interval(lower, upper)}."
    if any(warning["code"] == "non-regular" for warning in warnings) or not lower < upper:
        meaning = "Its bootstrap cannot be trusted, for the reason below."
    elif any(warning["code"] in GRAVE for warning in warnings):
        meaning += " Do not trust these without reading the warning."
    values = {"estimate": estimate, "se": bootstrap.se, "se_mc_error": bootstrap.se_error, "bias": bootstrap.bias}
    values |= {"bias_mc_error": bootstrap.bias_error, "acceleration": bootstrap.jackknife.acceleration}
    return Report(
        f"In {plural(statistic.n, 'row')}, {name} is {number(estimate, within=upper - lower)}. {meaning}",
        values | {"n": statistic.n, "reps": reps},
        {"intervals": {key: _row(*pair) for key, pair in limits.items()}},
        warnings + rows_left_out(statistic.left_out),
        labels={
            **dict.fromkeys(("n", "reps"), ""),
            **dict.fromkeys(("se_mc_error", "bias_mc_error"), "its Monte Carlo error"),
            "se": "standard error",
            "acceleration": "acceleration" + " (grouped jackknife)" * bootstrap.grouped,
            "intervals": "method",
            "intervals/bca": "BCa",
            "lower": f"{percent(level)} interval",
            "lower_mc_error": "Monte Carlo error: lower",
            "upper_mc_error": "upper",
        },
        plots=lambda: [_plot(held, estimate, name, lower, upper, _NAMES[method])],
        progress=done,
    )


def _row(lower: Limit, upper: Limit) -> dict[str, float]:
    return {"lower": lower.value, "upper": upper.value, "lower_mc_error": lower.error, "upper_mc_error": upper.error}


def _plot(values: Array, estimate: float, name: str, lower: float, upper: float, method: str) -> Plot:
    marks, height = law_marks(values, (lower, upper), f"outside the {method} interval")
    caption = f"The law of the first {values.size:,} resamples. The {method} interval is {interval(lower, upper)}."
    return Plot([*marks, VLine(estimate, "estimate")], x=name, y=height, caption=caption)
