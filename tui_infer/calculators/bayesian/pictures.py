"""Plots of prior, likelihood and posterior, of the next observation, and of draws."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.model import Range
from tui_infer.core.posterior import Factor, Margin, Posterior, Predictive
from tui_infer.report.numbers import interval, number, percent
from tui_infer.report.plot import Contours, Curve, Histogram, Mark, Plot, Spikes, VLine

_POINTS = 80  # along a curve: one for each column of the screen
_MOST_STRETCH = 6  # how far the axis may grow to take in the prior, if it overlaps the rest
_MOST_SPIKES = 70  # that a plot has columns for
_REGIONS = (0.5, 0.95)  # the probabilities inside the contours
_BINS = 30
_TRACED = 2  # chains, and their first draws: as many as a small plot can keep apart
_TRACE_LENGTH = 60


def three_curves(found: Posterior, name: str, level: float, likely: Range, null: Mapping[str, float]) -> Plot:
    marginal, factor = found.marginals[name], found.prior.factors[found.model.index(name)]
    x = _abscissae(found, name, likely)
    prior = factor.log_density(x)
    if found.prior.joint:  # a slice, since an improper prior has no margins
        prior = found.prior.joint([x if each == name else np.full(1, m.median) for each, m in found.marginals.items()])
    alone = len(found.marginals) == 1
    fit = replace(found.fit, likelihood=found.likelihood)
    likelihood = fit.likelihood.log(**{name: x}) if alone else fit.given(**{name: x}).loglik
    marks: list[Mark] = [
        Curve(x, _relative(np.log(marginal.density(x))), "posterior"),
        Curve(x, _relative(likelihood), "likelihood" if alone else "profile likelihood"),
        Curve(x, _relative(prior), "prior"),
    ]
    if name in null and x[0] <= null[name] <= x[-1]:
        marks.append(VLine(null[name], "null"))
    caption = (
        f"The posterior for {name} has {percent(level)} of its probability from {interval(*marginal.interval(level))}."
        " Each curve is scaled to a greatest height of 1."
    )
    return Plot(marks, x=name, y="relative height", caption=caption, y_range=(0, 1))


def joint_contours(found: Posterior) -> Plot:
    (first, across), (second, up) = ((name, _grid(*each.interval(0.999))) for name, each in found.marginals.items())
    theta, weights = found.atoms
    heights = found.log_density(**{first: theta[0], second: theta[1]})
    order = np.argsort(-heights)
    levels = heights[order][np.searchsorted(np.cumsum(weights[order]), _REGIONS)]
    surface = found.log_density(**{first: across[None], second: up[:, None]})
    marks = [Contours(across, up, surface, [cut], percent(share)) for cut, share in zip(levels, _REGIONS, strict=True)]
    caption = "The densest regions with about 50% and 95% of the joint posterior. A slant shows dependence."
    return Plot(marks, x=first, y=second, caption=caption)


def next_observation(ahead: Predictive, discrete: bool, level: float) -> Plot:
    low, high = ahead.interval(max(level, 0.98))
    if discrete:
        y = np.unique(np.linspace(low, min(high, 1e15), _MOST_SPIKES).round())
        mark: Mark = Spikes(y, ahead.density(y))
    else:
        y = _grid(low, high)
        mark = Curve(y, ahead.density(y))
    caption = f"The model averaged over the posterior. The next observation has median {number(ahead.quantile(0.5))}."
    return Plot([mark], x="next observation", y="probability" if discrete else "density", caption=caption)


def histogram(name: str, margin: Margin, factor: Factor, level: float, null: Mapping[str, float]) -> Plot:
    limits, (first, last) = margin.interval(level), margin.interval(max(level, 0.998))
    width = limits[1] - limits[0]
    edges = np.linspace(max(first, limits[0] - width / 2), min(last, limits[1] + width / 2), _BINS + 1)
    draws = margin.values.ravel()
    marks: list[Mark] = [Histogram(draws, "posterior", edges), Histogram(draws, "tails", edges, outside=limits)]
    if factor.proper:
        x = _grid(edges[0], edges[-1])
        marks.append(Curve(x, np.exp(factor.log_density(x)), "prior"))
    if name in null and edges[0] <= null[name] <= edges[-1]:
        marks.append(VLine(null[name], "null"))
    caption = f"Of the draws of {name}, {percent(level)} lie from {interval(*limits)}."
    return Plot(marks, x=name, y="density", caption=caption)


def trace(name: str, margin: Margin) -> Plot:
    shown = margin.values[:_TRACED, :_TRACE_LENGTH]
    marks = [Curve(np.arange(1, len(chain) + 1), chain, f"chain {k}") for k, chain in enumerate(shown, 1)]
    caption = f"The first draws of {name}, which mixes most slowly. Each chain should cross the whole band often."
    return Plot(marks, x="draw", y=name, caption=caption)


def _abscissae(found: Posterior, name: str, likely: Range) -> Array:
    """Points across the posterior, the likelihood and, if it is not much wider, the prior: each has its own share."""
    marginal, factor = found.marginals[name], found.prior.factors[found.model.index(name)]
    (low, high), (first, last) = marginal.interval(0.9), marginal.interval(0.999)
    spans = [(max(first, low - 2 * (high - low)), min(last, high + 2 * (high - low)))]
    if np.isfinite(likely).all():
        spans.append((likely[0] - (likely[1] - likely[0]) / 3, likely[1] + (likely[1] - likely[0]) / 3))
    if factor.law is not None:
        _, lower, middle, upper, _ = factor.landmarks
        spread = (lower - (middle - lower), upper + (upper - middle))
        if spread[1] - spread[0] < _MOST_STRETCH * np.ptp(spans) or not spread[0] < marginal.median < spread[1]:
            spans.append(spread)
    least, greatest = found.model.domains[found.model.index(name)]
    spans = [(max(a, least), min(b, greatest)) for a, b in [*spans, (np.min(spans), np.max(spans))]]
    x = np.unique([_grid(*span) for span in spans])
    return x[np.isfinite(x)]


def _grid(low: float, high: float) -> Array:
    """Just inside the ends, where a density may be infinite."""
    return low + (high - low) * (np.arange(_POINTS) + 0.5) / _POINTS


def _relative(logs: Array) -> Array:
    return np.exp(logs - np.max(logs, where=np.isfinite(logs), initial=-np.inf))
