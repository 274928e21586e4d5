"""Profile likelihood for a model's coefficients: the rise in deviance as one is moved, and where it meets a cut-off."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from tui_infer.core.arrays import Array
from tui_infer.core.glm.fit import Fit, no_convergence
from tui_infer.core.glm.newton import inverse, minimise, starting_point
from tui_infer.core.roots import find_root

_CELLS = 300_000  # limits × rows × columns worked on together
_MOST_STEPS = 12
_MOST_DOUBLINGS = 45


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
        for column in columns[np.isnan(limits[columns]).any(axis=1)].tolist():
            with np.errstate(all="ignore"):
                limits[column] = _by_walking(fit, column, cut, limits[column])
            yield (column + 1) / count, limits
        yield (columns[-1] + 1) / count, limits
    if not count:
        yield 1.0, limits


def profile_deviance(fit: Fit, column: int, values: ArrayLike) -> Array:
    """The rise in scaled deviance, 2(l̂ − l), with one coefficient held at each of `values`. For Firth's, l is penalised."""
    values = np.asarray(values, dtype=float)
    if np.isnan(fit.estimate[column]):
        return np.zeros_like(values)
    with np.errstate(all="ignore"):
        profile, rises = _Profile(fit, column), np.empty(values.size)
        for index in np.argsort(np.abs(values.ravel() - profile.origin)):
            rises[index] = profile.rise(values.flat[index])
        return np.maximum(rises, 0).reshape(values.shape) / fit.dispersion


def _by_newton(fit: Fit, columns: Array, cut: float) -> Array:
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


def _by_walking(fit: Fit, column: int, cut: float, known: Array) -> list[float]:
    """One coefficient's limits, by refitting at each trial value: slower, but sure of walls and of infinity."""
    estimate, allowance = fit.estimate[column], cut * fit.dispersion
    if np.isnan(estimate):
        return [-math.inf, math.inf]
    if not allowance > 0:
        return [estimate + allowance] * 2
    return [
        limit
        if not np.isnan(limit)
        else estimate
        if estimate == side * math.inf
        else _Profile(fit, column).limit(side, allowance)
        for side, limit in zip((-1, 1), known, strict=True)
    ]


class _Profile:
    """The least deviance with one coefficient held. Each refit starts from the line through the last."""

    def __init__(self, fit: Fit, column: int) -> None:
        if column in fit.held_overlap:
            self.model = fit.model.only(fit.held_overlap[column])
            self.objective, base, self.least = self.model.at, starting_point(self.model), fit.deviance
        else:
            self.model, base = fit.support.model, fit.support.z
            self.objective = fit.objective or self.model.at
            self.least = 2 * float(self.objective(base).loss)
        assert base is not None
        basis = self.model.basis
        self.base, self.aim = base, basis.to_coefficients[basis.kept.index(column)]
        self.origin, self.length = float(self.aim @ base), float(np.linalg.norm(self.aim))
        self.path = self.aim / self.length**2
        self.step = self.length * (self.model.link.unit or np.abs(basis.q @ base).mean() or 1.0)

    def rise(self, value: float) -> float:
        distance = value - self.origin
        starts = [self.base + distance * self.path, self.base + distance * self.aim / self.length**2]
        start = self._best(starts)
        if start is None and self.model.walls:
            far = self._furthest(2 * distance)
            share = distance / (self.aim @ (far - self.base))
            start = self._best([self.base + share * (far - self.base)]) if 0 <= share <= 1 + 1e-12 else None
        if start is None:
            return math.inf
        found = minimise(self.model, self.objective, start, self.aim / self.length)
        if not found.converged:
            raise no_convergence()
        if abs(distance) > 1e-6 * self.step:
            self.path = (found.z - self.base) / (self.aim @ (found.z - self.base))
        return 2 * found.loss - self.least

    def limit(self, side: int, allowance: float) -> float:
        def excess(value: float) -> float:
            return math.sqrt(max(self.rise(value), 0)) - math.sqrt(allowance)

        near, inside = self.origin, excess(self.origin) <= 0
        distance = self.step * (side if inside else -side)
        for _ in range(_MOST_DOUBLINGS):
            far, blocked = self.origin + distance, False
            beyond = excess(far)
            if beyond == math.inf and self.model.walls:
                edge = float(self.aim @ self._furthest(distance))
                if blocked := abs(edge - self.origin) < abs(distance) * (1 - 1e-9):
                    far, beyond = edge, excess(edge) if abs(edge - near) > 1e-12 * self.step else -1.0
            if (beyond <= 0) != inside:
                return find_root(excess, near, far, 1e-11 * abs(far - near))
            if blocked:
                return 0.0 if abs(far) < 1e-12 * self.step else far
            near, distance = far, 2 * distance
        return math.copysign(math.inf, distance)

    def _furthest(self, distance: float) -> Array:
        assert self.model.walls
        direction = math.copysign(1 / self.length, distance) * self.aim
        return self.model.walls.furthest(self.base, direction, abs(distance) / self.length)

    def _best(self, starts: list[Array]) -> Array | None:
        losses = self.objective(np.array(starts)).loss
        if self.model.walls:
            losses = np.where(self.model.walls.hold(np.array(starts)), losses, np.inf)
        return starts[losses.argmin()] if np.isfinite(losses).any() else None
