"""Hamiltonian Monte Carlo (Neal, 2011), with all the chains in step, so that one NumPy call serves them all.

The chains move in coordinates in which the posterior has about unit covariance. There a quarter turn of a normal's
orbit gives an independent draw, so that is a path's mean length. A chain's step is drawn afresh for each path.
"""

import math
from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.numerics import infinities_allowed, row_lengths
from tui_infer.core.posterior.sampling.peaks import Peak
from tui_infer.core.posterior.sampling.target import Target

CHAINS = 32  # at an effective size of 4,000, each half of each is just long enough for R̂ to be below 1.01
_LONGEST = 0.75 * math.pi  # of a path; the shortest is a third of it
_MOST_LEAPS = 64  # in a path
_DIVERGENT = 1000.0  # an error in energy that only an unstable path makes
_ABSURD = 20.0  # a gain as great is rounding error far out. It is refused like the loss, which keeps the balance
_RETRIED = 0.9  # of the step, for a second look at a path that diverged
_OVERDISPERSED = 1.5  # the starts, in sds
_STRAY = 10.0  # a start this much lower than a normal's would be is drawn in


class _Ends(NamedTuple):
    """Of a path for each chain. The `error` in energy is not finite for one that ends outside the model's range."""

    u: Array
    value: Array
    gradient: Array
    error: Array
    diverged: Mask


class Chains:
    """They move in u, which is t itself but for the `heavy` parameters, whose tails are drawn in by t = sinh u."""

    @infinities_allowed
    def __init__(self, target: Target, peaks: Sequence[Peak], heavy: Mask, rng: np.random.Generator) -> None:
        self.target, self._rng, self._heavy = target, rng, np.flatnonzero(heavy)
        self._centre, self._unit = peaks[0].t[heavy], row_lengths(peaks[0].root)[heavy]
        self.root, self.step = peaks[0].root.copy(), 0.5
        self.root[heavy] /= self._unit[:, None]
        self.u = self._dispersed([peaks[k % len(peaks)] for k in range(CHAINS)])
        self.u[:, heavy] = np.arcsinh((self.u[:, heavy] - self._centre) / self._unit)
        self.value, self._gradient = self.value_at(self.u), self._gradient_at(self.u)
        self.acceptance = 1.0  # of the last paths, but for those that left the model's range, as any step might
        self.diverged = np.zeros(CHAINS, bool)
        self.work = 0  # the leaps taken

    @infinities_allowed
    def t(self, u: Array) -> Array:
        if not self._heavy.size:
            return u
        t = u.copy()
        t[..., self._heavy] = self._centre + self._unit * np.sinh(u[..., self._heavy])
        return t

    @infinities_allowed
    def value_at(self, u: Array) -> Array:
        """The log of prior × likelihood, as a density for u."""
        logs = self.target.value_at(self.t(u)) + np.log(self._unit * np.cosh(u[:, self._heavy])).sum(axis=1)
        return np.where(logs < np.inf, logs, -np.inf)

    @property
    def leaps(self) -> int:
        return min(math.ceil(_LONGEST / self.step), _MOST_LEAPS)

    def advance(self) -> Generator[None]:
        """One path for each chain, accepted by Metropolis's rule. It yields at each leap."""
        steps = min(self.step, _LONGEST / self.leaps) * self._rng.uniform(1 / 3, 1, (CHAINS, 1))
        momentum = self._rng.standard_normal(self.u.shape)
        ends = yield from self._follow(momentum, steps)
        self.diverged = ends.diverged
        if ends.diverged.any():  # a leap may land by chance beside a pole, but a neck stops a second try too
            self.diverged = ends.diverged & (yield from self._follow(momentum, _RETRIED * steps)).diverged
        chance = np.where(np.abs(ends.error) < _ABSURD, np.exp(-np.maximum(ends.error, 0)), 0)
        judged = np.isfinite(ends.error) | ends.diverged
        self.acceptance = float(chance[judged].mean()) if judged.any() else 0.0
        taken = self._rng.random(CHAINS) < chance
        self.u, self.value = np.where(taken[:, None], ends.u, self.u), np.where(taken, ends.value, self.value)
        self._gradient = np.where(taken[:, None], ends.gradient, self._gradient)

    def _follow(self, first: Array, steps: Array) -> Generator[None, None, _Ends]:
        u, momentum, gradient, fastest = self.u, first, self._gradient, np.zeros(CHAINS)
        for _ in range(self.leaps):
            u, momentum, gradient = self._leap(u, momentum, gradient, steps)
            fastest = np.fmax(fastest, np.abs(momentum).max(axis=1))
            self.work += 1
            yield
        value = self.value_at(u)
        with np.errstate(over="ignore", invalid="ignore"):
            error = (np.vecdot(momentum, momentum) - np.vecdot(first, first)) / 2 + self.value - value
        diverged = (fastest > math.sqrt(2 * _DIVERGENT)) | (np.isfinite(error) & (error > _DIVERGENT))
        return _Ends(u, value, gradient, error, diverged)

    @infinities_allowed
    def _leap(self, u: Array, momentum: Array, gradient: Array, steps: Array) -> tuple[Array, Array, Array]:
        momentum = momentum + steps / 2 * (gradient @ self.root)
        u = u + (steps * momentum) @ self.root.T
        gradient = self._gradient_at(u)
        return u, momentum + steps / 2 * (gradient @ self.root), gradient

    @infinities_allowed
    def _gradient_at(self, u: Array) -> Array:
        gradient = self.target.gradient_at(self.t(u))
        if self._heavy.size:
            drawn_in = u[:, self._heavy]
            gradient[:, self._heavy] = gradient[:, self._heavy] * self._unit * np.cosh(drawn_in) + np.tanh(drawn_in)
        return gradient

    def _dispersed(self, peaks: Sequence[Peak]) -> Array:
        centres, heights = np.array([each.t for each in peaks]), np.array([each.value for each in peaks])
        moves = _OVERDISPERSED * np.array([each.root @ self._rng.standard_normal(len(each.t)) for each in peaks])
        floor = heights - _STRAY - _OVERDISPERSED**2 * centres.shape[1] / 2
        while (stray := (self.target.value_at(centres + moves) < floor) & moves.any(axis=1)).any():
            moves[stray] /= 2
        return centres + moves
