"""The fitted law, drawn over the data."""

from collections.abc import Iterator

import numpy as np

from tui_infer.core.arrays import Array, quantile_of, tally
from tui_infer.core.likelihood import Censored, Observations, SampleFit
from tui_infer.report.numbers import number, percent, plural
from tui_infer.report.plot import Curve, Histogram, Mark, Plot, Spikes, steps

_MOST_SPIKES = 60  # that a plot has columns for
_FENCE = 6  # interquartile ranges
_COMPARED = 2000  # values, which show the largest gap to three decimal places
_NO_GAP = 5e-4  # it rounds to zero there


def law_plots(fit: SampleFit) -> Iterator[Plot]:
    """The plot, unless the fitted law has shrunk to a point or differs from row to row."""
    if fit.likelihood.data.covariates:
        return
    if isinstance(fit.model, Censored):
        yield _survivor_plot(fit, fit.model)
        return
    (y, counts), n, theta = tally(fit.likelihood.y, fit.likelihood.data.frequencies), fit.likelihood.n, list(fit.theta)
    low, high = _view(y, counts)
    if np.isinf(fit.loglik) or (low == high and not fit.model.discrete):
        return
    hidden = int(counts[(y < low) | (y > high)].sum())
    beyond = f" Out of view: {plural(hidden, 'far value')}." if hidden else ""
    law = fit.model.law(theta)
    if fit.model.discrete and high - low <= _MOST_SPIKES:
        x = np.arange(max(low - 2, 0), min(high + 2, law.support()[1]) + 1)
        shares = (_below(y, counts, x + 1) - _below(y, counts, x)) / n
        marks: list[Mark] = [Spikes(x, shares, "data"), Curve(x, law.density(x), "fitted")]
        yield Plot(marks, x="y", y="probability", caption=_gap(fit, y, counts) + beyond)
        return
    bins = np.linspace(low, high, int(np.clip(2 * n ** (1 / 3), 6, 30)) + 1)
    margin = (high - low) / 10 if law and not fit.model.discrete else 0
    least, greatest = law.support() if law else (low, high)
    x = np.linspace(max(low - margin, least), min(high + margin, greatest), 401)[1:-1]
    if fit.model.discrete:
        x, bins = x.round(), np.unique(bins.round()) - 0.5
        bins[-1] += 1
    log_density = fit.model.log_density(Observations(x), theta)
    density = np.exp(log_density) if law else _scaled(x, log_density) * (1 - hidden / n)
    caption = (
        _gap(fit, y, counts)
        if law
        else "The fitted density, scaled to the histogram's area, since it may lack a constant."
    )
    tallest = np.max(np.histogram(y, bins, weights=counts)[0] / np.diff(bins)) / n
    top = float(np.clip(np.nan_to_num(density).max(), tallest, 2 * tallest))
    marks = [Histogram(y, "data", bins, frequency=counts), Curve(x, density, "fitted")]
    yield Plot(marks, x="y", y="density", caption=caption + beyond, y_range=(0, top))


def _survivor_plot(fit: SampleFit, model: Censored) -> Plot:
    """A histogram would count each censored value as if it had been seen."""
    from tui_infer.core.survival import kaplan_meier

    y, censored = fit.likelihood.y, fit.likelihood.data.censored
    assert censored is not None
    curve = kaplan_meier(y, censored, fit.likelihood.data.frequencies)
    times, surviving = curve.times, curve.surviving
    first = 0.0 if times[0] > 0 else times[0] - (np.ptp(times) or 1) / 10
    x = np.linspace(first, times[-1], 201)[1:]
    fitted = np.exp(model.log_survival(Observations(np.floor(x) if model.discrete else x), list(fit.theta[:, None])))
    marks: list[Mark] = [
        steps(times, surviving, "Kaplan–Meier", start=first),
        Curve(x, fitted, "fitted"),
    ]
    caption = (
        f"The fit puts {percent(fitted[-1])} above {number(times[-1])}, the greatest value. Kaplan and Meier's"
        f" estimate, which needs no model, puts {percent(surviving[-1])}."
    )
    return Plot(marks, x="y", y="pr(Y > y)", caption=caption, y_range=(0, 1))


def _view(y: Array, counts: Array) -> tuple[float, float]:
    """The range of the data, less any that lie so far out as to squeeze the rest."""
    first, third = (quantile_of(y, counts, share)[0] for share in (0.25, 0.75))
    reach = _FENCE * (third - first) or np.inf
    near = y[(y >= first - reach) & (y <= third + reach)]
    return near[0], near[-1]


def _scaled(x: Array, log_density: Array) -> Array:
    log_density = np.where(np.isnan(log_density), -np.inf, log_density)
    heights = np.exp(log_density - log_density.max())
    return heights / np.trapezoid(heights, x)


def _below(y: Array, counts: Array, x: Array) -> Array:
    return np.append(0, np.cumsum(counts))[np.searchsorted(y, x)]


def _gap(fit: SampleFit, y: Array, counts: Array) -> str:
    """Where the fitted and observed distribution functions are furthest apart."""
    totals, n = np.cumsum(counts), counts.sum()
    places = np.unique(np.searchsorted(totals, np.arange(0, n, max(n // _COMPARED, 1)), side="right"))
    at = y[places]
    fitted = fit.model.law(list(fit.theta)).cdf(at)
    sides = {"at most": totals[places]}
    if not fit.model.discrete:
        sides["below"] = (totals - counts)[places]
    gaps = {words: np.abs(count / n - fitted) for words, count in sides.items()}
    words = max(gaps, key=lambda each: gaps[each].max())
    k = int(gaps[words].argmax())
    if gaps[words][k] < _NO_GAP:
        return "The fitted law and the data have the same distribution function, to three decimal places."
    value, seen = number(at[k], within=np.ptp(y)), percent(sides[words][k] / n)
    return f"Where they differ most, {seen} of the data are {words} {value}, against {percent(fitted[k])} of the fit."
