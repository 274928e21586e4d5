"""Profile likelihood for a model's coefficients: the rise in deviance as one is moved, and where it meets a cut-off."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.glm.fit import Fit
from tui_infer.core.glm.model import Model
from tui_infer.core.glm.newton import Objective, inverse, minimise, starting_point
from tui_infer.core.glm.refit import Refits

_CELLS = 300_000  # limits × rows × columns worked on together
_MOST_STEPS = 12


def profile_limits(fit: Fit, level: float = 0.95) -> Array:
    """A row of lower and upper limits for each coefficient, where the scaled deviance has risen by χ²₁'s quantile."""
    *_, (_, limits) = successive_limits(fit, level)
    return limits


def successive_limits(fit: Fit, level: float) -> Iterator[tuple[float, Array]]:
    """The share done and the limits so far, with NaN for those still to come."""
    count, cut = len(fit.estimate), float(special.ndtri((1 - level) / 2)) ** 2
    limits = np.full((count, 2), np.nan)
    together = max(1, _CELLS // (2 * max(fit.model.matrix.size, 1)))
    beside_infinity = _beside_infinity(fit, cut * fit.dispersion)
    for first in range(0, count, together):
        columns = np.arange(first, min(first + together, count))
        with np.errstate(all="ignore"):
            finite = columns[np.isfinite(fit.estimate[columns])]
            limits[finite] = _about_estimates(fit, finite, cut)
            for column in columns[np.isinf(fit.estimate[columns])].tolist():
                limits[column, int(fit.estimate[column] < 0)] = beside_infinity(column)
        doubtful = fit.objective is not None and not fit.concave
        for row, end in np.argwhere(np.isnan(limits[columns]) | doubtful).tolist():
            column = first + row
            with np.errstate(all="ignore"):
                limits[column, end] = _by_refitting(fit, column, 2 * end - 1, cut * fit.dispersion, limits[column, end])
            yield (column + end / 2) / count, limits
        yield (columns[-1] + 1) / count, limits
    if not count:
        yield 1.0, limits


def profile_deviance(fit: Fit, column: int, values: ArrayLike) -> Array:
    """The rise in scaled deviance, 2(l̂ − l), with one coefficient held at each of `values`. Firth's l is penalised."""
    values = np.asarray(values, dtype=float)
    if np.isnan(fit.estimate[column]):
        return np.zeros_like(values)
    with np.errstate(all="ignore"):
        profile, rises = Refits(fit, column), np.empty(values.size)
        for index in np.argsort(np.abs(values.ravel() - profile.origin)):
            rises[index] = profile.rise(values.flat[index])
        return np.maximum(rises, 0).reshape(values.shape) / fit.dispersion


def _about_estimates(fit: Fit, columns: Integers, cut: float) -> Array:
    """Both limits of each of these finite estimates, or NaN for one that needs refits."""
    model, centre, allowance = fit.support.model, fit.support.z, cut * fit.dispersion
    if fit.objective is None or not len(columns) or not allowance:
        return fit.estimate[columns, None] + math.sqrt(cut) * fit.se[columns, None] * [-1, 1]
    least = 2 * float(fit.objective(centre).loss) if fit.reduced else fit.deviance
    sides = np.tile([-1, 1], len(columns))
    return _by_newton(model, fit.objective, centre, np.repeat(columns, 2), sides, least, allowance).reshape(-1, 2)


def _beside_infinity(fit: Fit, allowance: float) -> Callable[[int], float]:
    """From an infinite estimate's column to its finite limit, or NaN if that needs refits."""

    @lru_cache(maxsize=1)  # the levels of a factor often go to infinity together
    def approach(rows: bytes) -> tuple[Model, Array]:
        """The model of these rows, and the first point within the cut-off on Newton's way to infinity."""
        model = fit.model.only(np.frombuffer(rows, dtype=bool))
        start = starting_point(model)
        assert start is not None
        return model, minimise(model, model.at, start, enough=(fit.deviance + allowance) / 2).z

    def limit(column: int) -> float:
        if not (fit.concave and allowance > 0):
            return math.nan
        model, z = approach(fit.held_overlap[column].tobytes())
        side = -np.sign(fit.estimate[[column]])
        return float(_by_newton(model, model.at, z, np.array([column]), side, fit.deviance, allowance)[0])

    return limit


def _by_newton(
    model: Model,
    objective: Objective,
    start: Array,
    columns: Integers,
    sides: ArrayLike,
    least: float,
    allowance: float,
) -> Array:
    """Several limits at once, each by going to the far end of the contour of a local quadratic, again and again.

    This is Venzon and Moolgavkar's (1988) idea. A limit that it does not settle is NaN.
    """
    rows = model.basis.to_coefficients[np.searchsorted(model.basis.kept, columns)]
    aims = rows * (sides / np.hypot.reduce(rows, axis=1, initial=0))[:, None]
    here, z = objective(start[None]), np.tile(start, (len(aims), 1))
    target, noise = least + allowance, 1e-28 * (start @ start)
    for _ in range(_MOST_STEPS):
        spread = inverse(here.hessian)
        back, out = (spread @ here.gradient[..., None])[..., 0], (spread @ aims[..., None])[..., 0]
        room = np.maximum(target - 2 * here.loss + np.vecdot(here.gradient, back), 0)
        step = np.sqrt(room / np.vecdot(aims, out))[:, None] * out - back
        z = z + step
        length = np.vecdot(step, np.linalg.matmul(here.hessian, step[..., None])[..., 0])
        on_contour = (np.abs(2 * here.loss - target) <= 1e-4 * allowance) & (np.abs(length) <= 1e-11 * allowance)
        done = on_contour | (np.isfinite(here.loss) & (np.vecdot(step, step) <= noise) & (allowance <= 1e6 * noise))
        if (done | ~np.isfinite(here.loss)).all():
            break
        here = objective(z)
    if model.walls:
        done &= model.walls.hold(z)
    return np.where(done, np.vecdot(rows, z) + model.origin * (columns == 0), np.nan)


def _by_refitting(fit: Fit, column: int, side: int, allowance: float, known: float) -> float:
    """A limit already `known` stands unless a refit there finds a higher peak."""
    estimate = float(fit.estimate[column])
    if math.isnan(estimate) or estimate == side * math.inf:
        return side * math.inf
    if not allowance > 0:
        return estimate + allowance if math.isfinite(estimate) else math.nan
    refits = Refits(fit, column)
    if not math.isnan(known) and not refits.rise(known) < allowance * (1 - 1e-4):
        return known
    return side * float(np.fmax(side * refits.limit(side, allowance), side * known))
