"""Plots of a likelihood and its intervals."""

import math
from collections.abc import Iterator

import numpy as np

from tui_infer.calculators.fitting.findings import Findings
from tui_infer.core.arrays import Array
from tui_infer.core.inference import SCALES, Scale, cut_off
from tui_infer.report.numbers import interval, number, percent
from tui_infer.report.plot import Contours, Curve, HLine, Intervals, Mark, Plot, Points, VLine

METHODS = {"wald": "Wald", "score": "score", "likelihood": "likelihood"}

_AXES = {"natural": "{}", "log": "log {}", "logit": "logit {}", "sqrt": "√{}", "reciprocal": "1/{}"}
_NATURAL = SCALES["natural"]
_WORK = 20_000_000  # densities worked out for a plot
_VISIBLE = 8  # a mode further below the top than this is left out of view


def likelihood_plots(found: Findings) -> Iterator[Plot]:
    """The profile, the three intervals, and for two parameters the contours: those of them that there are."""
    if window := _window(found, found.interest, SCALES[found.scale], 0.15):
        yield _profile(found, *window)
        yield _intervals(found, *window)
    windows = [_window(found, name, _NATURAL, 0.35) for name in found.fit.model.names]
    side = min(math.isqrt(_WORK // found.fit.cost), 61)
    if len(windows) == 2 and windows[0] and windows[1] and side >= 12:
        yield _contours(found, _grid(*windows[0], side), _grid(*windows[1], side))


def _window(found: Findings, name: str, scale: Scale, margin: float) -> tuple[float, float] | None:
    """Values of a parameter that take in its confidence set, or as much of an endless one as shows its shape."""
    fit, axis = found.fit, found.fit.axis(name)
    modes = [mode.estimate[name] for mode in fit.modes if mode.loglik > fit.loglik - _VISIBLE]
    lower, upper = found.limits(name)
    others = np.ravel(list(found.intervals.values())) if name == found.interest else ()
    reach = upper - lower
    nearby = [end for end in others if max(lower - reach, -np.inf if axis.linear else lower / 3) < end < upper + reach]
    distances = axis.coordinate(np.array([found.estimate(name), *np.ravel(found.sets[name]), *modes, *nearby]))
    distances = distances[np.isfinite(distances)]
    if not (found.sets[name] and distances.size):
        return None
    width = np.ptp(distances) or (max(np.abs(distances[0]), 10) if axis.linear else 2)
    margin, open_end = (margin * width, 2 * width) if axis.linear else (min(margin * width, 2 * margin), 3)

    def end(limit: float, bound: Array, distance: float, direction: int) -> float:
        if limit == bound and np.isfinite(scale.forward(bound)) and np.isfinite(bound):
            return limit
        return float(axis.parameter(np.asarray(distance + direction * (open_end if limit == bound else margin))))

    return end(lower, axis.low, distances.min(), -1), end(upper, axis.high, distances.max(), 1)


def _logarithmic(low: float, high: float) -> bool:
    return 0 < 50 * low < high


def _grid(low: float, high: float, count: int) -> Array:
    return np.geomspace(low, high, count) if _logarithmic(low, high) else np.linspace(low, high, count)


def _axis(found: Findings, low: float, high: float) -> tuple[str, tuple[float, float], bool]:
    """The name and ends of the axis for the parameter of interest, and whether it is drawn in logs."""
    left, right = sorted(SCALES[found.scale].forward(np.array([low, high])).tolist())
    return (
        _AXES[found.scale].format(found.interest),
        (left, right),
        found.scale == "natural" and _logarithmic(low, high),
    )


def _profile(found: Findings, low: float, high: float) -> Plot:
    fit, name, scale = found.fit, found.interest, SCALES[found.scale]
    label, ends, in_logs = _axis(found, low, high)
    count = int(np.clip(_WORK // 20 // fit.cost, 13, 121))
    x = _grid(*ends, count) if in_logs else np.linspace(*ends, count)
    held = fit.given(**{name: np.clip(scale.back(x), low, high)})
    heights = np.where(held.converged, held.loglik - fit.loglik, np.nan)
    kind = "profile log likelihood" if len(fit.model.names) > 1 else "log likelihood"
    cut, share = -cut_off(found.level) / 2, percent(found.level)
    marks: list[Mark] = [Curve(x, heights, kind)]
    caption = f"The {kind} is within {number(-cut, 3)} of its top for {name} from {found.set_text(name)}."
    if not math.isnan(found.intervals["wald"].lower):
        at = fit.estimate[name]
        marks.append(Curve(x, -(((x - scale.forward(at)) / (fit.se[name] * scale.slope(at))) ** 2) / 2, "its parabola"))
        caption += f" Its parabola gives the Wald interval, {interval(*found.intervals['wald'])}."
    others = [mode.loglik - float(fit.loglik) for mode in fit.modes if mode.loglik > fit.loglik - _VISIBLE]
    depth = min(2.2 * cut, min(others, default=0) + cut)
    marks.append(HLine(cut, f"{share} cut-off"))
    return Plot(marks, x=label, y="log likelihood", caption=caption, x_range=ends, y_range=(depth, 0), x_log=in_logs)


def _intervals(found: Findings, low: float, high: float) -> Plot:
    scale = SCALES[found.scale]
    label, (left, right), in_logs = _axis(found, low, high)
    sets = {"wald": [found.intervals["wald"]], "score": found.score_pieces, "likelihood": found.sets[found.interest]}
    shown = [method for method, limits in found.intervals.items() if not np.isnan(limits).all()]
    marks: list[Mark] = [
        Intervals(*np.sort(scale.forward(np.array(sets[method]))).T, at=row) for row, method in enumerate(shown)
    ]
    wald = scale.forward(np.array(found.intervals["wald"]))
    if np.isfinite(wald).all() and not in_logs:
        left, right = min(left, wald.min()), max(right, wald.max())
    marks.append(VLine(float(scale.forward(found.fit.estimate[found.interest])), "estimate"))
    listed = "; ".join(f"{METHODS[method]} {interval(*found.intervals[method])}" for method in shown)
    caption = f"{percent(found.level)} intervals for {found.interest}: {listed}."
    caption += " Only Wald's changes with the scale." if "wald" in shown else ""
    rows = [METHODS[method] for method in shown]
    return Plot(marks, x=label, caption=caption, rows=rows, x_range=(left, right), x_log=in_logs)


def _contours(found: Findings, across: Array, up: Array) -> Plot:
    fit, (first, second) = found.fit, found.fit.model.names
    fall = fit.loglik - fit.likelihood.log(**{first: across, second: up[:, None]})
    marks: list[Mark] = [
        Contours(across, up, np.sqrt(np.clip(2 * fall, 0, 100)), [math.sqrt(cut_off(level, 2))], percent(level))
        for level in sorted({0.5, found.level}, reverse=True)
    ]
    marks.append(Points(found.estimate(first), found.estimate(second), "estimate"))
    caption = f"Joint likelihood regions for {first} and {second}, by the χ² law on 2 degrees of freedom."
    correlation = float(fit.covariance[0, 1] / fit.se[first] / fit.se[second])
    if math.isfinite(correlation):
        caption += f" The estimates have correlation {number(round(correlation, 3), 3)}."
    x_log, y_log = _logarithmic(across[0], across[-1]), _logarithmic(up[0], up[-1])
    return Plot(marks, x=first, y=second, caption=caption, x_log=x_log, y_log=y_log)
