"""All pairs of a factor's adjusted means, by Tukey and Kramer's rule.

A pair's limits are q/√2 errors from its estimate, where q is a point of the studentised range. Where there is no
standard error, as at infinity, the root of the likelihood ratio statistic takes the place of estimate over error.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tui_infer.calculators.formula_models.adjusted_means import AdjustedMeans
from tui_infer.calculators.formula_models.coefficients import coefficient_table
from tui_infer.calculators.wording import joined, listed, p_is
from tui_infer.core.arrays import Array, Mask
from tui_infer.core.distributions import ChiSquared, StudentisedRange, cut_off
from tui_infer.core.inference import span, statistics_at_zero, successive_sets
from tui_infer.core.model import Combinations, Fit, Interest
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Intervals, Mark, Plot, Points, VLine

_AT_ONCE = 16  # pairs that may be profiled between chances to cancel
_MOST_DRAWN = 10  # intervals, each on a row of its own


class Estimates(NamedTuple):
    estimate: Array
    se: Array
    estimable: Mask
    fit: Fit | None = None  # whose parameters they are, if some may have no standard error

    @property
    def profiled(self) -> list[int]:
        return np.flatnonzero(self.estimable & np.isnan(self.se)).tolist() if self.fit else []


@dataclass(frozen=True)
class Predictor:
    """A fitted linear predictor, and what its values mean."""

    combine: Callable[[Combinations], Estimates]
    df: float  # of the dispersion, if that is estimated
    quantity: str  # as "mean of y"
    linear: str  # as "logit of the probability of y"
    ratio: str = ""  # what the exponential of a difference is called, if anything
    to_response: Callable[[Array], Array] = np.positive  # on rows of estimates, errors, lower and upper limits
    slow: bool = False  # whether some pairs may have to be profiled


def comparing(report: Report, means: AdjustedMeans, predictor: Predictor, level: float) -> Iterator[Report]:
    """The report as it is while the pairs are worked out, and then with them."""
    law, differences = StudentisedRange(len(means.levels), predictor.df), means.differences
    reach, parts = law.quantile(level) / math.sqrt(2), []
    for weights in np.array_split(differences.weights, len(means.pairs) // _AT_ONCE + 1 if predictor.slow else 1):
        part = predictor.combine(replace(differences, weights=weights))
        parts.append(np.vstack([_figures(part, reach), _roots(part), part.estimable]))
        yield report
    estimate, se, lower, upper, roots, estimable = np.hstack(parts)
    columns = {"estimate": estimate, "se": se, "lower": lower, "upper": upper}
    if predictor.ratio:
        columns |= {"ratio": np.exp(estimate), "ratio_lower": np.exp(lower), "ratio_upper": np.exp(upper)}
    columns["p_value"] = law.sf(math.sqrt(2) * roots)
    yield _with_pairs(report, means, predictor, level, columns, Estimates(estimate, se, estimable > 0))


def _with_pairs(
    report: Report,
    means: AdjustedMeans,
    predictor: Predictor,
    level: float,
    columns: dict[str, Array],
    found: Estimates,
) -> Report:
    each, df = predictor.combine(means.means), predictor.df
    keys, names = means.pair_names("-"), means.pair_names("/" if predictor.ratio else "-", bracketed=True)
    adjusted = predictor.to_response(_figures(each, math.sqrt(cut_off(level, residual_df=df)) if df else math.nan))
    tables = {
        "pairs": coefficient_table(keys, **columns),
        "means": coefficient_table(
            means.names, **dict(zip(("estimate", "se", "lower", "upper"), adjusted, strict=True))
        ),
    }
    labels = _labels(means, predictor, level) | {f"pairs/{key}": name for key, name in zip(keys, names, strict=True)}
    one = len(names) == 1
    sentence = _only_pair(names[0], columns, predictor, level) if one else _sentence(means, names, columns, level)
    return replace(
        report,
        summary=f"{sentence} {report.summary}".lstrip(),
        tables={**tables, **report.tables},
        labels={**report.labels, **labels},
        warnings=[*report.warnings, *_cautions(means, each, found, names)],
        notes=[*_notes(means, predictor), *report.notes],
        plots=lambda: [*_plots(names, columns, predictor, level, len(means.places) > 1), *report.plots()],
    )


def _figures(found: Estimates, reach: float) -> Array:
    """Rows of estimates, errors, and the limits that are `reach` errors away."""
    estimate, se, profiled = found.estimate, found.se, found.profiled
    figures = np.array([estimate, se, estimate - reach * se, estimate + reach * se])
    if found.fit and profiled:
        *_, (_, sets) = successive_sets(
            found.fit, [Interest.parameter(k) for k in profiled], ChiSquared(1).cdf(reach**2)
        )
        figures[2:, profiled] = np.transpose([span(sets[place]) for place in range(len(profiled))])
    return figures


def _roots(found: Estimates) -> Array:
    """Each one's distance from 0, in errors."""
    roots = np.where(found.se > 0, np.abs(found.estimate / found.se), np.nan)
    if found.fit and (profiled := found.profiled):
        for place, statistic in statistics_at_zero(found.fit, [Interest.parameter(k) for k in profiled]):
            roots[profiled[place]] = math.sqrt(statistic)
    return roots


def _labels(means: AdjustedMeans, predictor: Predictor, level: float) -> dict[str, str]:
    together, noun = f"{percent(level)} Tukey interval", predictor.quantity.split()[0]
    return {
        "pairs": means.factor,
        "pairs/estimate": "" if predictor.ratio else "difference",
        "pairs/se": "" if predictor.ratio else "se",
        "pairs/lower": "" if predictor.ratio else together,
        "pairs/ratio": predictor.ratio,
        "pairs/ratio_lower": together,
        "pairs/p_value": "adjusted p-value",
        "means": means.factor,
        "means/estimate": f"adjusted {noun}" if means.setting else noun,
        "means/lower": f"{percent(level)} {'t' if math.isfinite(predictor.df) else 'Wald'} interval",
    }


def _shown(columns: dict[str, Array], predictor: Predictor) -> list[Array]:
    """Estimates and limits: as ratios, where those have a name."""
    keys = ("ratio", "ratio_lower", "ratio_upper") if predictor.ratio else ("estimate", "lower", "upper")
    return [columns[key] for key in keys]


def _only_pair(name: str, columns: dict[str, Array], predictor: Predictor, level: float) -> str:
    ((estimate,), (lower,), (upper,)), (p_value,) = _shown(columns, predictor), columns["p_value"]
    if np.isnan([estimate, p_value]).any():
        return ""
    subject = f"{predictor.ratio} {name}" if predictor.ratio else f"difference {name} in the {predictor.linear}"
    limits = f"{percent(level)} interval {interval(lower, upper)}"
    return f"The {subject} is {number(estimate, within=upper - lower)} ({limits}, {p_is(p_value)})."


def _sentence(means: AdjustedMeans, names: list[str], columns: dict[str, Array], level: float) -> str:
    p_values = columns["p_value"]
    tested, clear = np.count_nonzero(~np.isnan(p_values)), [names[k] for k in np.flatnonzero(p_values < 1 - level)]
    if not tested:
        return ""
    verdict = f"{len(clear):,} differ" if len(clear) > 1 else "1 differs" if clear else "none differs"
    which = f": {joined(clear)}" if 0 < len(clear) < tested else ""
    rule = f"at the {percent(1 - level)} level by Tukey's rule"
    return f"Of {plural(tested, 'pair')} of levels of {means.factor}, {verdict} {rule}{which}."


def _cautions(means: AdjustedMeans, each: Estimates, found: Estimates, names: list[str]) -> Iterator[Notice]:
    def chosen(among: list[str], which: Mask) -> list[str]:
        return [among[k] for k in np.flatnonzero(which)]

    if means.partners:
        message = (
            f"The model lets the effect of {means.factor} depend on {joined(means.partners)}. The differences are "
            f"{means.partners_setting}, and may be quite unlike those at any one value."
        )
        message += f" For those, compare {means.request}." * bool(means.request)
        yield Notice(code="interaction", message=message)
    lost = [*chosen(means.names, ~each.estimable), *chosen(names, ~found.estimable)]
    if lost:
        message = f"The data cannot estimate {listed(lost)}: each depends on an empty cell or an aliased column."
        yield Notice(code="not-estimable", message=message)
    if infinite := chosen(names, np.isinf(found.estimate)):
        message = f"There is no finite difference for {listed(infinite)}. Limits and p-values there are the profile's."
        yield Notice(code="infinite-estimate", message=message)
    if free := chosen(names, found.estimable & np.isnan(found.estimate)):
        yield Notice(code="infinite-estimate", message=f"Under separation, any value of {listed(free)} fits as well.")


def _notes(means: AdjustedMeans, predictor: Predictor) -> list[str]:
    scaled = predictor.linear != predictor.quantity
    notes = [f"The adjusted means are {means.setting}{', on the scale of the link' * scaled}."] if means.setting else []
    if len(means.places) > 1:
        notes.append("Tukey's rule is applied afresh at each value, with no allowance for their number.")
    return notes + [f"The differences are in the {predictor.linear}."] * (scaled and not predictor.ratio)


def _plots(names: list[str], columns: dict[str, Array], predictor: Predictor, level: float, apart: bool) -> list[Plot]:
    known = np.flatnonzero(np.isfinite(columns["lower"]) | np.isfinite(columns["upper"]))
    if not known.size:
        return []
    shown = np.sort(known[np.argsort(columns["p_value"][known], kind="stable")[:_MOST_DRAWN]])
    estimate, lower, upper = (each[shown] for each in _shown(columns, predictor))
    null, word, kind = (1, "One", "ratios") if predictor.ratio else (0, "Zero", "differences")
    caption = (
        f"The intervals hold all the {kind} at {'each value at ' * apart}once with {percent(level)} confidence. "
        + f"These are the {len(shown)} with the least p-values. " * (len(shown) < len(known))
        + f"{word} is outside {np.count_nonzero((lower > null) | (upper < null))} of the {len(shown)}."
    )
    marks: list[Mark] = [Intervals(lower, upper), Points(estimate, np.arange(len(shown))), VLine(null, "no difference")]
    x = predictor.ratio or f"difference in the {predictor.linear}"
    return [Plot(marks, x=x, x_log=bool(predictor.ratio), caption=caption, rows=[names[k] for k in shown])]
