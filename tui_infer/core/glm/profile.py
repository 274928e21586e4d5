"""Profile likelihood for a model's coefficients: the rise in deviance as one is moved, and where it meets a cut-off."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.glm.fit import Fit
from tui_infer.core.glm.newton import inverse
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
    for first in range(0, count, together):
        columns = np.arange(first, min(first + together, count))
        with np.errstate(all="ignore"):
            finite = columns[np.isfinite(fit.estimate[columns])]
            limits[finite] = _by_newton(fit, finite, cut)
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


def _by_newton(fit: Fit, columns: Integers, cut: float) -> Array:
    """All the limits at once, each by going to the far end of the contour of a local quadratic, again and again.

    This is Venzon and Moolgavkar's (1988) idea. A limit that it does not settle is NaN.
    """
    model, centre = fit.support.model, fit.support.z
    if fit.objective is None or not len(columns):
        return fit.estimate[columns, None] + math.sqrt(cut) * fit.se[columns, None] * [-1, 1]
    rows = model.basis.to_coefficients[np.searchsorted(model.basis.kept, columns)]
    aims = np.repeat(rows, 2, axis=0) * np.tile([-1, 1], len(rows))[:, None]
    here, z = fit.objective(centre[None]), np.tile(centre, (len(aims), 1))
    allowance = cut * fit.dispersion
    target, noise = 2 * here.loss[0] + allowance, 1e-28 * (centre @ centre)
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
        here = fit.objective(z)
    if model.walls:
        done &= model.walls.hold(z)
    return np.where(done, np.vecdot(np.repeat(rows, 2, axis=0), z), np.nan).reshape(-1, 2)


def _by_refitting(fit: Fit, column: int, side: int, allowance: float, known: float) -> float:
    """A limit already `known` stands unless a refit there finds a higher peak."""
    estimate = float(fit.estimate[column])
    if math.isnan(estimate) or estimate == side * math.inf:
        return side * math.inf
    if not allowance > 0:
        return estimate + allowance
    refits = Refits(fit, column)
    if not math.isnan(known) and not refits.rise(known) < allowance * (1 - 1e-4):
        return known
    return side * float(np.fmax(side * refits.limit(side, allowance), side * known))
