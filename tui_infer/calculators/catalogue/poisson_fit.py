"""Do counts fit a Poisson law? The exact dispersion test.

Known as: goodness of fit, overdispersion, index of dispersion.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.monte_carlo import at_floor, share_error
from tui_infer.core.arrays import Array
from tui_infer.core.dispersion import (
    Counts,
    Tails,
    enumerated_tails,
    enumeration_is_quick,
    exact_is_quick,
    exact_tails,
    simulated_tails,
    simulation_is_quick,
)
from tui_infer.core.distributions import ChiSquared, Poisson
from tui_infer.core.floats import TINY
from tui_infer.errors import UserError
from tui_infer.inputs.fields import FREQUENCY, SEED, Data, Numbers
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import number
from tui_infer.report.plot import Curve, Plot, Spikes

_LARGEST = 10**12  # count or total: well within the whole numbers that a float holds
_REPORTS = 25  # at most, while the exact law is worked out
_MOST_CLASSES = 60  # that a plot has columns for


@calculator(
    Data(optional=True),
    Numbers("counts", "the counts", low=0, high=_LARGEST, whole=True),
    replace(FREQUENCY, rare=False),
    SEED,
    example={"data": "discoveries", "counts": "count"},
    lesson="poisson-fit",
    notes="""
    The dispersion statistic is Σ(y − ȳ)²/ȳ. Given their total, Poisson counts are multinomial with equal chances
    whatever their mean, so the statistic has an exact law with no unknown parameter (Fisher, 1950). The p-value is the
    chance of a statistic at least as large. The other tail, for counts that are too regular, is given too. The usual
    χ² law on n − 1 degrees of freedom is poor when the mean is small.

    The exact law is used where it takes no more than a few seconds: up to about 400 counts with a mean of 3. Beyond
    that, up to 199,999 samples with the same total are simulated from `seed`, and the result gives the Monte Carlo
    error. For over 2,400 counts with a mean above about 16, χ² is closer, and is used. The result names the method.

    For a frequency table, give the values in `counts` and their `frequency`. The number of counts and their total
    may each be up to 10¹².
    """,
)
def poisson_fit(counts: Array, frequency: Array | None, seed: int) -> Iterator[Report]:
    sample = _sample(counts, frequency)
    if sample.total == 0:
        yield _report(sample, Tails(1.0, 1.0), "exact")
    elif enumeration_is_quick(sample):
        yield _report(sample, enumerated_tails(sample), "exact")
    elif exact_is_quick(sample):
        shown = 0
        for tails in exact_tails(sample):
            if int(tails.progress * _REPORTS) > shown:
                shown = int(tails.progress * _REPORTS)
                yield _report(sample, tails, "exact")
    elif simulation_is_quick(sample):
        yield from (_report(sample, tails, "simulated") for tails in simulated_tails(sample, seed))
    else:
        law = ChiSquared(sample.size - 1)
        yield _report(sample, Tails(float(law.sf(sample.statistic)), float(law.cdf(sample.statistic))), "χ²")


def _sample(counts: Array, frequency: Array | None) -> Counts:
    sample = Counts.of(counts, frequency)
    if sample.size < 2:
        raise UserError(f"give at least 2 values; found {sample.size}.", "counts")
    if (largest := max(sample.size, sample.total)) > _LARGEST:
        raise UserError(f"their number and their total must be at most {_LARGEST:,}; found {largest:,}.", "counts")
    return sample


def _report(sample: Counts, tails: Tails, method: str) -> Report:
    df = sample.size - 1
    values = {
        "n": sample.size,
        "mean": sample.total / sample.size,
        "dispersion": sample.statistic / df,
        "dispersion_statistic": sample.statistic,
        "dispersion_p_value": tails.upper,
    }
    if tails.draws:
        values["monte_carlo_se"] = share_error(tails.upper, tails.draws)
    values["underdispersion_p_value"] = tails.lower
    values["chi2_p_value"] = float(ChiSquared(df).sf(sample.statistic)) if sample.total else math.nan
    labels = {
        "n": "number of counts",
        "dispersion": "variance over mean",
        "dispersion_statistic": "dispersion statistic",
        "dispersion_p_value": f"p-value for too much spread ({method})",
        "monte_carlo_se": "its Monte Carlo standard error",
        "underdispersion_p_value": f"p-value for too little spread ({method})",
        "chi2_p_value": f"p-value for too much, by χ² on {df:,} df",
    }
    summary = _summary(values["dispersion"], tails, method)
    plots = (lambda: [_plot(sample)]) if sample.total else tuple
    return Report(summary, values, {}, _approximation(tails, method), labels, plots=plots, progress=tails.progress)


def _summary(ratio: float, tails: Tails, method: str) -> str:
    if math.isnan(ratio):
        return "Every count is zero, so the data cannot test the Poisson model."
    found = f"The variance is {number(ratio, 3)} times the mean"
    if math.isnan(tails.upper):
        return f"{found}. Its exact law is being worked out."
    if tails.upper < 0.05:
        verdict, p_value = "more spread than Poisson counts are likely to show", tails.upper
    elif tails.lower < 0.025:
        verdict, p_value = "less spread than Poisson counts are likely to show", tails.lower
    else:
        verdict, p_value = "no clear sign of more spread than in Poisson counts", tails.upper
    relation = "≤" if at_floor(p_value, tails.draws) or p_value < TINY else "="
    return f"{found}: {verdict} ({method} p {relation} {number(max(p_value, TINY), 3)})."


def _approximation(tails: Tails, method: str) -> list[Notice]:
    if method == "exact":
        return []
    used = f"a simulation of {tails.draws:,} samples with the same total" if tails.draws else "the χ² approximation"
    message = f"The exact law would take too long, so the p-values come from {used}."
    if at_floor(min(tails.upper, tails.lower), tails.draws):
        message += " None was as extreme as the data, so the smaller p-value may be far below that shown."
    return [Notice(code="approximation", message=message)]


def _plot(sample: Counts) -> Plot:
    mean = sample.total / sample.size
    reach = 3 * math.sqrt(mean)
    low, high = int(max(min(sample.values[0], mean - reach), 0)), int(max(sample.values[-1], mean + reach))
    width = (high - low) // _MOST_CLASSES + 1
    starts = np.arange(low, high + 1, width)
    seen = np.bincount(((sample.values - low) // width).astype(int), sample.frequencies, len(starts))
    expected = sample.size * np.diff(Poisson(mean).cdf(np.append(starts, starts[-1] + width) - 1))
    worst = int(np.abs(np.sqrt(seen) - np.sqrt(expected)).argmax())
    where = f"{starts[worst]:,}" + (f" to {starts[worst] + width - 1:,}" if width > 1 else "")
    middles = starts + (width - 1) / 2
    return Plot(
        [Spikes(middles, seen, "observed"), Curve(middles, expected, "Poisson")],
        x="count",
        y="frequency",
        caption=f"Frequencies beside those of the Poisson law with mean {number(mean)}. They agree least at {where}, "
        f"with {seen[worst]:,.0f} observed and {number(expected[worst], 3)} expected.",
    )
