"""The correlation of pairs, with its exact interval.

Known as: Pearson's r, Spearman's rank correlation, Fisher's z, cor.test, scatter plot.
"""

import math

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.interval_plot import stacked_intervals
from tui_infer.calculators.wording import estimate_in, evidence
from tui_infer.core.arrays import Array
from tui_infer.core.correlation import MOST_PERMUTED, pearson, spearman
from tui_infer.core.elementary import Limits
from tui_infer.errors import UserError
from tui_infer.inputs.fields import FREQUENCY, LEVEL, Data, Named, NamedNumbers
from tui_infer.report.model import Notice, Report, rows_left_out
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Plot, Points

_MOST_REPEATED = 1_000_000  # points, in a plot of rows with frequencies
_APART = 2  # over √n: normal pairs all but never set the two correlations so far apart
_ON_A_LINE = Notice(
    code="boundary",
    message="The pairs lie exactly on a line, which normal pairs do only if ρ is ±1, so the interval is that one "
    "value. Check whether one variable was worked out from the other, or whether both were rounded.",
)
_NOT_NORMAL = Notice(
    code="not-normal",
    message="Pearson's and Spearman's correlations differ by more than normal pairs would show, so the intervals are "
    "not to be trusted. Look in the plot for a curve or for wild points.",
)


@calculator(
    Data(optional=True),
    NamedNumbers("x", "the first of each pair", at_least=3),
    NamedNumbers("y", "the second of each pair", at_least=3),
    LEVEL,
    FREQUENCY,
    example={"data": "sleep", "x": "drug1", "y": "drug2"},
    lesson="reparameterization",
    notes="""
    For independent pairs from a bivariate normal law, the law of Pearson's r depends only on ρ and n. The exact
    interval holds the values of ρ that leave r in neither tail. Fisher's takes z = artanh r to be normal, with mean
    artanh ρ and variance 1/(n − 3), so it needs four pairs. The p-value is exact: if ρ = 0, r√(n − 2)/√(1 − r²) has
    the t law on n − 2 degrees of freedom. The test needs only one of the two to be normal, but both intervals need
    normal pairs, however large the sample.

    Spearman's correlation is that of the ranks, with ties given their mean rank. It measures any steady rise or fall,
    and wild points move it little. Its p-value is exact for up to 8 pairs, ties included, and otherwise takes the same
    t law. A pair with a missing value is left out.
    """,
)
def correlation(x: Named, y: Named, level: float, frequency: Array | None) -> Report:
    xs, ys, frequency, missing = _pairs(x, y, frequency)
    found, (rank, rank_p_value) = pearson(xs, ys, frequency), spearman(xs, ys, frequency)
    exact, fisher = Limits(*found.exact_limits(level)), Limits(*found.fisher_limits(level))
    p_value, share = found.p_value, percent(level)
    values = {"n": found.n, "estimate": found.r, **exact.named(), **fisher.named("fisher_"), "p_value": p_value}
    values |= {"spearman": rank, "spearman_p_value": rank_p_value}
    labels = {
        "n": "pairs",
        "estimate": "Pearson's r",
        "lower": f"{share} interval (exact, for normal pairs)",
        "fisher_lower": f"{share} interval (Fisher's z)",
        "p_value": "p-value (t, exact)",
        "spearman": "Spearman's rank correlation",
        "spearman_p_value": f"its p-value ({'exact' if found.n <= MOST_PERMUTED else 't approximation'})",
    }
    summary = (
        f"The correlation of {x.name} and {y.name} is estimated as {estimate_in(found.r, exact)} "
        f"({share} interval, exact: {interval(*exact)}). {evidence(p_value, 'a correlation', 0)}"
    )
    warnings = [_ON_A_LINE] if math.isinf(found.z) else [_NOT_NORMAL] * _disagree(found.r, rank, found.n)

    def plots() -> list[Plot]:
        limits = {"exact": exact} | ({"Fisher's z": fisher} if found.n > 3 else {})
        caption = "; ".join(f"{name}: {interval(*each)}" for name, each in limits.items())
        intervals = stacked_intervals(limits, found.r, 0, x="correlation ρ", caption=f"{share} intervals, {caption}.")
        return [_scatter(Named(x.name, xs), Named(y.name, ys), frequency, found.r), intervals]

    return Report(summary, values, {}, [*warnings, *missing], labels, plots=plots)


def _pairs(x: Named, y: Named, frequency: Array | None) -> tuple[Array, Array, Array | None, list[Notice]]:
    xs, ys = x.values, y.values
    if ys.size != xs.size:
        raise UserError(f"give one for each of the {xs.size:,} values of x; found {ys.size:,}.", "y")
    missing = np.isnan(xs) | np.isnan(ys)
    left_out = int(np.count_nonzero(missing))
    if left_out:
        xs, ys, frequency = xs[~missing], ys[~missing], None if frequency is None else frequency[~missing]
    if (count := xs.size if frequency is None else frequency.sum()) < 3:
        raise UserError(f"give at least 3 whole pairs; found {count:.0f}.", "y")
    for field, values in (("x", xs), ("y", ys)):
        if (values == values[0]).all():
            raise UserError(f"every value is {number(values[0])}, so there is no correlation. It must vary.", field)
    return xs, ys, frequency, rows_left_out(left_out)


def _disagree(r: float, rank: float, n: int) -> bool:
    """For normal pairs, 2 sin(π rank/6) estimates ρ too. A small gap is no matter, however sure."""
    gap = abs(r - 2 * math.sin(math.pi * rank / 6))
    return gap > max(0.1, _APART / math.sqrt(n))


def _scatter(x: Named, y: Named, frequency: Array | None, r: float) -> Plot:
    xs, ys = x.values, y.values
    caption = f"{plural(xs.size if frequency is None else frequency.sum(), 'pair')}, with correlation {number(r)}."
    if frequency is not None and frequency.sum() <= _MOST_REPEATED:
        xs, ys = (np.repeat(each, frequency.astype(int)) for each in (xs, ys))
    elif frequency is not None:
        caption += " Each row is drawn once, whatever its frequency."
    return Plot([Points(xs, ys)], x=x.name, y=y.name, caption=caption)
