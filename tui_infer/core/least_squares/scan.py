"""Where to look for other minima: along each parameter in which the curve is not linear.

At each value in a scan, the other parameters take one Gauss–Newton step. That is exact for those that enter linearly,
and for a phase, so the scan of a frequency is the least squares periodogram (Lomb, 1976).
"""

from collections.abc import Iterator

import numpy as np

from tui_infer.core.arrays import Array, blocks
from tui_infer.core.least_squares.corners import kink_values
from tui_infer.core.least_squares.surface import Point, Surface, inner_products
from tui_infer.core.numerics import local_maxima, solve_definite

_MULTIPLES = np.outer([-1, 1], 2.0 ** np.arange(-7, 7.5)).ravel()  # of a parameter that may be a rate or a scale
_QUANTILES = np.linspace(0, 1, 17)  # of each covariate, for one that may be a location
_PER_PEAK = 8  # frequencies tried across the width of a peak
_IN_GAP = np.array([0, 1e-3, 0.25, 0.5, 0.75, 1 - 1e-3])  # between two rows' corners: the ends show the slopes there

_WORK = 3_000_000  # values of the curve in one scan. Beyond that it uses only some of the rows,
_FEWEST_ROWS, _ENOUGH_ROWS = 50, 1000  # but enough to show the shape of the sum of squares

_MOST_MINIMA = 16  # followed up from one scan
_RIVAL = 25.0  # in ΔRSS/s²: a minimum that is higher than this is outside any confidence set,
_GRID_LOSS = 0.03  # after allowing this share of the total sum of squares for the grid's having missed its bottom


def other_starts(surface: Surface, point: Point, curved: list[int], free: list[int]) -> Iterator[tuple[int, Array]]:
    """Starts near other minima that may be as low as this point, each with the parameter that was moved."""
    for index in curved:
        others = [j for j in free if j != index]
        for values, rows in _scans(surface, point.parameters, index):
            part = surface.sample(rows)
            here = part.at(point.parameters).rss
            squares = _linearised_squares(part, point.parameters, index, values, others)
            rival = here * (1 + _RIVAL / max(rows - len(point.parameters), 1)) + _GRID_LOSS * part.total_squares
            own = np.searchsorted(values, point.parameters[index])
            found = [k for k in local_maxima(-squares) if squares[k] < rival]
            for k in found[:_MOST_MINIMA]:
                if k not in (own - 1, own) or squares[k] < here * (1 - _GRID_LOSS):
                    yield index, np.where(np.arange(len(point.parameters)) == index, values[k], point.parameters)


def _scans(surface: Surface, parameters: Array, index: int) -> Iterator[tuple[Array, int]]:
    """Rising values of one parameter, and on how many rows to try them."""
    rows, most = len(surface.response), _WORK // _FEWEST_ROWS
    knots = _knots(surface, parameters, index)
    if wave := surface.curve.fundamental(index):
        step = wave.resolution / _PER_PEAK
        values = np.sort(wave.value(step * np.arange(1, min(wave.highest / step, most) + 1), parameters))
    elif len(knots) > 1:
        values = (knots[:-1, None] + np.diff(knots)[:, None] * _IN_GAP).ravel()
        if len(values) * rows > _WORK:  # all the rows beside the present knot, and then a rough scan of the rest
            nearest = np.argsort(np.abs(values - parameters[index]))[: max(_WORK // rows, 2 * len(_IN_GAP))]
            yield np.sort(values[nearest]), rows
            values = np.quantile(knots, np.linspace(0, 1, 200))
        else:
            yield values, rows
            return
    else:
        places = [np.quantile(x, _QUANTILES) for x in surface.sample(_ENOUGH_ROWS).data.covariates.values()]
        values = np.unique(np.concatenate([(parameters[index] or 1.0) * _MULTIPLES, *places]))
    yield values, min(rows, max(_WORK // max(len(values), 1), _FEWEST_ROWS), _ENOUGH_ROWS)


def _knots(surface: Surface, parameters: Array, index: int) -> Array:
    """The values of a parameter that put a corner on a row, if the kink functions are linear in it."""
    if not surface.curve.kinks:
        return np.empty(0)
    values, gradients = kink_values(surface, parameters)
    knots = parameters[index] - values / gradients[:, index]
    return np.unique(knots[np.isfinite(knots)])


def _linearised_squares(surface: Surface, parameters: Array, index: int, values: Array, others: list[int]) -> Array:
    """At each value of one parameter, the sum of squares that a Gauss–Newton step in the `others` promises."""
    points, squares = np.tile(parameters, (len(values), 1)), np.empty(len(values))
    points[:, index] = values
    for block in blocks(len(values), len(surface.response)):
        products = inner_products(surface.stack(points[block]))
        squares[block] = products[:, -1, -1]
        if others:
            gram, pull = products[:, others][:, :, others], products[:, others, -1]
            squares[block] -= np.vecdot(pull, solve_definite(gram, pull))
    return np.where(squares >= -surface.total_squares * _GRID_LOSS, squares, np.nan)
