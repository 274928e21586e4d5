"""Nonlinear least squares: the estimate, its errors and limits, or the reason why there are none."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.profile import profile_limits
from tui_infer.core.least_squares.search import is_estimate, rescaled_starts, search, unsettled
from tui_infer.core.least_squares.surface import Curve, Point, Surface, moved, tangent
from tui_infer.core.least_squares.walk import LowerPoint
from tui_infer.core.least_squares.weighting import check_size
from tui_infer.errors import UserError, quoted

_MOST_RESTARTS = 10


@dataclass(frozen=True)
class NonlinearFit:
    """Estimates, with errors from s²(JᵀJ)⁻¹ and profile-t limits, in the order of the start.

    A limit is infinite if the profile levels off below the cut-off, and NaN if it ends before reaching it.
    """

    estimate: Array
    se: Array
    lower: Array
    upper: Array
    residuals: Array
    rss: float
    df: int

    @property
    def sigma(self) -> float:
        return math.sqrt(self.rss / self.df)


def fit_nonlinear(curve: Curve, response: Array, start: Mapping[str, float], quantile: float) -> NonlinearFit:
    """Fit `curve`, which has fewer parameters than there are rows. The limits are where ΔRSS/s² is `quantile`²."""
    check_size(response)
    surface, names = Surface(curve, response), list(start)
    with np.errstate(all="ignore"):
        first = point = surface.at(np.array(list(start.values()), dtype=float))
        for _ in range(_MOST_RESTARTS):
            best = search(surface, point)
            if not is_estimate(surface, best):
                raise _refusal(surface, best.point, first, names)
            try:
                return _summarise(surface, best.point, quantile)
            except LowerPoint as found:
                point = found.point
    raise UserError("the sum of squares has many local minima. Start nearer to the curve that you expect.", "start")


def gauss_newton(curve: Curve, response: Array, start: Array, steps: int) -> list[Point]:
    """The start and up to `steps` plain iterates, each the regression of the residuals on the derivatives.

    Nothing shortens a step, so they may overshoot. They stop early only where the curve is no longer finite.
    """
    surface = Surface(curve, response)
    with np.errstate(all="ignore"):
        points = [surface.at(np.asarray(start, dtype=float))]
        while len(points) <= steps and points[-1].rss < math.inf:
            plane = tangent(points[-1], list(range(len(start))))
            points.append(surface.at(moved(points[-1], plane, plane.coordinates)))
    return points


def _refusal(surface: Surface, end: Point, start: Point, names: list[str]) -> UserError:
    if end.rss == math.inf:
        row = int(np.nan_to_num(np.abs(start.residuals) + np.abs(start.slopes).sum(axis=0), nan=math.inf).argmax())
        return UserError(
            f"at {_spell(names, start.parameters)} the curve or its slope is undefined or too large in row {row + 1} "
            "of those used. Start where it is finite in every row.",
            "start",
        )
    where, loose = _spell(names, end.parameters), [quoted(names[index]) for index in unsettled(surface, end)]
    if not loose:
        return UserError(
            f"the fit did not converge: it stopped at {where}, where the sum of squares is not level. Try another "
            "start. If a parameter is running off to infinity or the edge of its range, use a simpler curve.",
            "start",
        )
    listed = " and ".join(filter(None, [", ".join(loose[:-1]), loose[-1]]))
    # A fault of the formula shows at every point, and one of the data only where they lead.
    elsewhere = chain([start], rescaled_starts(surface, start, surface.linear_parameters(start)))
    everything = list(range(len(names)))
    if any(point.rss < math.inf and tangent(point, everything).kept == everything for point in elsewhere):
        return UserError(
            "no finite minimum was found. The sum of squares levels off towards infinity, or some other limit, in "
            f"{listed} (the fit stopped at {where}). There the curve becomes a simpler one, such as a straight line "
            "or a step. Fit that curve, or try another start.",
            "formula",
        )
    if len(loose) == 1:
        message = f"the fit stopped at {where}, where the curve does not depend on {listed}, so that"
        return UserError(f"{message} cannot be estimated. Try another start, or take it out of the formula.", "start")
    return UserError(
        f"{listed} cannot be told apart: at {where}, a change in one can be undone by the rest. Put a number in place "
        "of one of them, or try a simpler curve or another start.",
        "formula",
    )


def _spell(names: list[str], parameters: Array) -> str:
    return ", ".join(f"{name}={value:.4g}" for name, value in zip(names, parameters, strict=True))


def _summarise(surface: Surface, point: Point, quantile: float) -> NonlinearFit:
    estimate = point.parameters
    df = len(point.residuals) - len(estimate)
    if math.sqrt(point.rss) <= 4 * surface.rounding(point):
        return NonlinearFit(estimate, np.zeros_like(estimate), estimate, estimate, 0 * point.residuals, 0.0, df)
    sigma = math.sqrt(point.rss / df)
    root = tangent(point, list(range(len(estimate)))).to_parameters
    lower, upper = profile_limits(surface, point, root, quantile * sigma)
    se = sigma * np.hypot.reduce(root, axis=1, initial=0)
    return NonlinearFit(estimate, se, lower, upper, point.residuals, point.rss, df)
