"""Nonlinear least squares: the estimate, its errors and limits, or the reason why there are none."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.least_squares.basis import orthogonalise
from tui_infer.core.least_squares.descent import Descent
from tui_infer.core.least_squares.profile import profile_limits
from tui_infer.core.least_squares.search import is_estimate, search
from tui_infer.core.least_squares.surface import Curve, Point, Surface, moved, tangent
from tui_infer.core.least_squares.walk import LowerPoint
from tui_infer.core.least_squares.weighting import check_size
from tui_infer.errors import UserError, quoted

_MOST_RESTARTS = 10
_RUNAWAY = 1e9  # times the start: any curve looks degenerate that far out
_INVOLVED = 1e-10  # the least share that a parameter has in a relation among the derivatives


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
        point = surface.at(np.array(list(start.values()), dtype=float))
        for _ in range(_MOST_RESTARTS):
            best = search(surface, point)
            _check_converged(best, point, names)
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


def _check_converged(descent: Descent, start: Point, names: list[str]) -> None:
    if is_estimate(descent):
        return
    point = descent.point
    if point.rss == math.inf:
        row = int(np.nan_to_num(np.abs(start.residuals) + np.abs(start.slopes).sum(axis=0), nan=math.inf).argmax())
        raise UserError(
            f"at {_spell(names, start.parameters)} the curve or its slope is undefined or too large in row {row + 1} "
            "of those used. Start where it is finite in every row.",
            "start",
        )
    ran_away = np.abs(point.parameters).max() > _RUNAWAY * max(np.abs(start.parameters).max(), 1)
    tangled = [quoted(names[index]) for index in _tangled(point)] if descent.converged and not ran_away else []
    where = _spell(names, point.parameters)
    if len(tangled) == 1:
        message = f"the fit stopped at {where}, where the curve does not depend on {tangled[0]}, so that"
        raise UserError(f"{message} cannot be estimated. Try another start, or take it out of the formula.", "start")
    if tangled:
        raise UserError(
            f"{', '.join(tangled[:-1])} and {tangled[-1]} cannot be told apart: at {where}, a change in one can be "
            "undone by the rest. Put a number in place of one of them, or try a simpler curve or another start.",
            "formula",
        )
    raise UserError(
        f"the fit did not converge: it stopped at {where}, where the sum of squares is not level. Try another start. "
        "If a parameter is running off to infinity or the edge of its range, these data need a simpler curve.",
        "start",
    )


def _tangled(point: Point) -> list[int]:
    """The first parameter whose derivative repeats others, with those others."""
    basis = orthogonalise(point.slopes.T)
    first = basis.aliased[0]
    return sorted([*basis.partners(point.slopes[[first]].T, _INVOLVED), first])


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
