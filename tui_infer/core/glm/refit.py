"""One coefficient's profile, by refitting the others at each value: slow, but sure of walls and of infinity."""

import math
from functools import cache

import numpy as np

from tui_infer.core.glm.fit import Fit
from tui_infer.core.glm.newton import Objective, best_start, complement, minimise, starting_point
from tui_infer.core.roots import find_root

_MOST_DOUBLINGS = 30  # a limit further out is taken as infinite,
_MOST_IF_CONCAVE = 60  # unless the profile cannot level off
_ROUNDING = 1e-11


class Refits:
    """The walk starts at `origin`: the estimate, or any possible value if that is infinite."""

    def __init__(self, fit: Fit, column: int) -> None:
        self._objective: Objective
        if column in fit.held_overlap:
            self._model = fit.model.only(fit.held_overlap[column])
            self._objective, base, self._least = self._model.at, starting_point(self._model), fit.deviance
        else:
            self._model, base = fit.support.model, fit.support.z
            self._objective = fit.objective or self._model.at
            self._least = 2 * float(self._objective(base).loss)
        assert base is not None
        self._doublings = _MOST_IF_CONCAVE if fit.concave else _MOST_DOUBLINGS
        basis = self._model.basis
        row = basis.to_coefficients[basis.kept.index(column)]
        self._base, self._unit = base, math.hypot(*row)
        self.origin = float(row @ base) + self._model.origin * (column == 0)
        self._aim = self._path = row / self._unit
        self._free = complement(self._aim[None])
        self._size = self._model.link.unit or np.abs(basis.q @ base).mean() or 1.0

    def rise(self, value: float) -> float:
        """Of the deviance: infinite at an impossible value, and NaN if the refit fails."""
        return self._rise((value - self.origin) / self._unit)

    def limit(self, side: int, allowance: float) -> float:
        """The lower (−1) or upper (1) end of the values whose rise is within `allowance`. NaN if it is not found."""
        distance = self._crossing(side, allowance)
        limit = self.origin + distance * self._unit
        return 0.0 if abs(limit) < _ROUNDING * self._size * self._unit else limit

    def _crossing(self, side: int, allowance: float) -> float:
        @cache
        def excess(distance: float) -> float:
            return float(np.sqrt(np.maximum(self._rise(distance), 0))) - math.sqrt(allowance)

        near, inside, walls = 0.0, excess(0.0) <= 0, self._model.walls
        far = self._size * (side if inside else -side)
        for _ in range(self._doublings):
            beyond, share = excess(far), 1.0
            if beyond == math.inf and walls:
                share = walls.reach(self._base, math.copysign(1, far) * self._aim, abs(far))
                far, beyond = share * far, excess(share * far) if share > _ROUNDING else -1.0
            if math.isnan(beyond) or math.isnan(excess(near)):
                return math.nan
            if (beyond <= 0) != inside:
                root = find_root(excess, near, far, _ROUNDING * abs(far - near))
                return root if abs(excess(root)) < 1e-3 * math.sqrt(allowance) or beyond == math.inf else math.nan
            if share < 1 - 1e-9:
                return far
            near, far = far, 2 * far
        return math.copysign(math.inf, far)

    def _rise(self, distance: float) -> float:
        """With z moved that far along the aim. A good start lies on the line through the last refit."""
        starts = self._base + distance * np.array([self._aim, self._path])
        start = best_start(self._model, self._objective, starts, self._free, self._size)
        if start is None:
            return math.inf
        found = minimise(self._model, self._objective, start, self._aim)
        if not found.converged:
            return math.nan
        if abs(distance) > 1e-6 * self._size:
            self._path = self._aim + self._free @ ((found.z - self._base) @ self._free) / distance
        return 2 * found.loss - self._least
