"""When a bootstrap is not to be trusted."""

import math
from collections.abc import Iterator, Sequence

from tui_infer.calculators.resampling.statistic import Statistic
from tui_infer.core.floats import TINY
from tui_infer.core.resampling import Bootstrap, Limit
from tui_infer.errors import quoted
from tui_infer.report.model import Notice
from tui_infer.report.numbers import number, percent, plural

GRAVE = ("non-regular", "few-values", "undefined", "heavy-tails")  # what more resamples cannot mend

_FEWEST_BEYOND = 5  # rows beyond a quantile, for it to be no extreme
_FEWEST_VALUES = 20  # in effect, for a 5% tail to be more than one of them
_ENOUGH_TO_TELL = 50  # replicates, to count their values or judge their tails
_FEWEST_OUTSIDE = 10  # replicates beyond a limit, as in R's boot
_FEWEST_ROWS = 15  # below which even a normal mean's 95% limits cover less than 92% of the time
_HEAVY = 0.5  # se over the width of the central 95%: twice a normal law's
_DOMINANT = 0.5  # one row's share of the jackknife variance
_SHORT_BY = 1e-6  # of a count: 50 × (1 − 0.9) falls short of 5 only by rounding


def doubts(statistic: Statistic, bootstrap: Bootstrap, limits: Sequence[Limit]) -> Iterator[Notice]:
    """`limits` are those of every interval. One grave doubt is reason enough, but what is left out is always told."""
    grave = {
        "non-regular": _extremes(statistic),
        "few-values": _few_values(bootstrap),
        "heavy-tails": _heavy_tails(bootstrap),
    }
    first = next((Notice(code=code, message=each) for code, messages in grave.items() for each in messages), None)
    yield from [first] if first else []
    lesser = {"undefined": _undefined(bootstrap), "no-bca": _no_bca(bootstrap, limits)}
    if not first:
        lesser |= {"few-rows": _few_rows(statistic), "extreme-limit": _unsettled(bootstrap, limits)}
    yield from (Notice(code=code, message=each) for code, messages in lesser.items() for each in messages)


def _extremes(statistic: Statistic) -> Iterator[str]:
    for summary in statistic.summaries:
        p = {"min": 0, "max": 1}.get(summary.function, summary.p)
        if p in (0, 1):
            yield (
                f"{quoted(summary.text)} is an extreme. No resample goes beyond it and most repeat it, so the bootstrap"
                " fails for it, however many rows there are. Fit a model for the tail."
            )
        elif (
            p is not None
            and p != 0.5
            and (cases := statistic.cases(summary)) * min(p, 1 - p) < _FEWEST_BEYOND - _SHORT_BY
        ):
            yield (
                f"{quoted(summary.text)} rests on the last few of {cases:,} values, and no resample goes beyond those."
                f" It needs about {number(math.ceil(round(_FEWEST_BEYOND / min(p, 1 - p), 6)))} rows or more."
            )


def _few_values(bootstrap: Bootstrap) -> Iterator[str]:
    law, coincidence = bootstrap.law, bootstrap.coincidence
    if coincidence == 1:
        yield "Every resample gives the same value. That does not show that the estimate has no error."
    elif law.size >= _ENOUGH_TO_TELL and coincidence * _FEWEST_VALUES > 1:
        yield (
            f"The bootstrap law sits on a few values, in effect {1 / coincidence:.0f}. Limits jump from one"
            " to the next, and their level may be far from that stated."
        )


def _undefined(bootstrap: Bootstrap) -> Iterator[str]:
    law = bootstrap.law
    if law.undefined:
        yield (
            f"The statistic has no value in {plural(law.undefined, 'resample')}"
            f" ({percent(law.undefined / (law.undefined + law.size), 2)}), as when a column is constant or a group is"
            " empty. The figures come from the rest alone."
        )


def _heavy_tails(bootstrap: Bootstrap) -> Iterator[str]:
    width = bootstrap.law.quantile(0.975) - bootstrap.law.quantile(0.025)
    if math.isinf(bootstrap.se):
        yield "The statistic is infinite in some resamples, as when a divisor is 0, so it has no standard error."
    elif bootstrap.law.size >= _ENOUGH_TO_TELL and bootstrap.se > _HEAVY * width > 0:
        yield "A few resamples lie far from the rest, as when a divisor can be near 0. They decide the standard error."
    elif bootstrap.n >= _FEWEST_ROWS and (share := bootstrap.jackknife.greatest_share) > _DOMINANT:
        yield (
            f"One row accounts for {percent(share, 2)} of the variance. The sample then says little of the tail that"
            " decides the error, and limits may be far too short."
        )


def _few_rows(statistic: Statistic) -> Iterator[str]:
    if (cases := min(map(statistic.cases, statistic.summaries))) < _FEWEST_ROWS:
        yield f"From only {plural(cases, 'row')}, bootstrap limits tend to be too short. More resamples do not help."


def _no_bca(bootstrap: Bootstrap, limits: Sequence[Limit]) -> Iterator[str]:
    if math.isnan(bootstrap.jackknife.acceleration):
        yield "There are no BCa limits, since the statistic has no finite value when some row is left out."
    elif bootstrap.share_below in (0, 1):
        yield "There are no BCa limits, since every resample falls on one side of the estimate."
    elif any(math.isnan(limit.level) for limit in limits):
        yield "A BCa limit does not exist at this level, since the correction for skewness is too great."


def _unsettled(bootstrap: Bootstrap, limits: Sequence[Limit]) -> Iterator[str]:
    levels = [min(limit.level, 1 - limit.level) for limit in limits if not math.isnan(limit.level)]
    if (bootstrap.law.size + 1) * min(levels) < _FEWEST_OUTSIDE - _SHORT_BY:
        needed = _FEWEST_OUTSIDE / max(min(levels), TINY)
        cure = f"Give about {float(f'{needed:.2g}'):,.0f} reps." if needed < 1e7 else "Give a lower level."
        yield f"A limit is among the last {_FEWEST_OUTSIDE} resamples, so it and its error are unreliable. {cure}"
