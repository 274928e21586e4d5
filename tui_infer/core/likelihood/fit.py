"""The maximum likelihood estimate, and what is known at it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.likelihood.climb import Summits
from tui_infer.core.likelihood.function import Likelihood
from tui_infer.core.likelihood.matrices import SINGULAR, decompose, diagonal, inverse, quadratic, restrict
from tui_infer.core.likelihood.model import POSITIVE, Model
from tui_infer.core.likelihood.search import search
from tui_infer.core.sandwich import sandwich

_SAME_MODE = 1e-3  # a squared distance, in standard errors
_NEARLY_LEVEL = 1e-7
_RUN_UP = 1e3  # back from where a typed formula begins to lose its digits


@dataclass(frozen=True)
class Mode:
    """A local maximum."""

    estimate: Mapping[str, float]
    loglik: float


@dataclass(frozen=True)
class Fit:
    """A maximum of the likelihood. Each result has the shape of the batch, so for one sample it is a number.

    `loglik` is infinite if the likelihood has no upper bound. `edge` is −1 or 1 for a parameter whose estimate is its
    lower or upper bound, finite or not; `theta` is then a point just short of it. It is NaN for a parameter that
    has no effect once another is on its bound.
    """

    likelihood: Likelihood
    theta: Array
    loglik: Array
    edge: Array
    converged: Mask
    held: tuple[str, ...] = ()
    modes: tuple[Mode, ...] = ()  # of a single sample: the local maxima inside the bounds, highest first
    spiked: bool = False  # whether the likelihood was seen to be unbounded away from this maximum

    @property
    def model(self) -> Model:
        return self.likelihood.model

    @property
    def other_modes(self) -> tuple[Mode, ...]:
        """The modes that are not the estimate."""
        return self.modes if self.edge.any() else self.modes[1:]

    @cached_property
    def estimate(self) -> dict[str, Array]:
        """θ̂ by name. It may be infinite, and is NaN where the search failed."""
        low, high = (
            end.reshape(*self.likelihood.y.shape[:-1], -1) for end in (self.likelihood.low, self.likelihood.high)
        )
        exact = np.where(self.edge < 0, low, np.where(self.edge > 0, high, self.theta))
        return self._named(np.where(self.converged[..., None] & ~np.isnan(self.edge), exact, np.nan))

    @cached_property
    def point(self) -> dict[str, Array]:
        """θ̂ by name, but short of any bound, so that the likelihood and its derivatives have values there."""
        return self._named(self.theta)

    @cached_property
    def interior(self) -> Mask:
        """Which parameters were estimated, and lie at a smooth maximum inside their bounds."""
        estimated = np.array([name not in self.held for name in self.model.names])
        estimated[list(self.model.corners)] = False
        return estimated & (self.edge == 0) & (self.converged & np.isfinite(self.loglik))[..., None]

    @cached_property
    def information(self) -> Array:
        """ĵ, the observed information at the estimate."""
        return self.likelihood.observed_information(**self.point)

    @cached_property
    def covariance(self) -> Array:
        """ĵ⁻¹, with NaN for the parameters that are not `interior`."""
        both = self.interior[..., :, None] & self.interior[..., None, :]
        return np.where(both, inverse(restrict(self.information, self.interior)), np.nan)

    @cached_property
    def se(self) -> dict[str, Array]:
        """Standard errors from the observed information."""
        return self._named(np.sqrt(diagonal(self.covariance)))

    @cached_property
    def sandwich_se(self) -> dict[str, Array]:
        """Standard errors that hold in large samples even if the model is wrong. They need n above p."""
        scores = np.where(self.interior[..., None, :], self.likelihood.unit_scores(**self.point), 0)
        variances = diagonal(sandwich(np.nan_to_num(self.covariance), scores))
        lacking = np.isnan(diagonal(self.covariance)) | (self.likelihood.n <= len(self.model.names))
        return self._named(np.where(lacking, np.nan, np.sqrt(variances)))

    @cached_property
    @np.errstate(all="ignore")
    def on_ridge(self) -> bool:
        """Whether the maximum for one sample is level in some direction, so that other values fit as well."""
        curved = decompose(restrict(self.information, self.interior))[0][0]
        if not curved < _NEARLY_LEVEL:
            return False
        scores = self.likelihood.unit_scores(**self.point)  # on a curved ridge, only these are exactly collinear
        informed = decompose(restrict(scores.T @ scores, self.interior))[0][0]
        return bool(curved <= 0 or informed < curved / 1000 + SINGULAR)

    def given(self, /, **held: ArrayLike) -> "Fit":
        """The best fit with some parameters held, at values that may be arrays.

        Its `loglik` is the profile log likelihood, and its `estimate` has λ̂ at each ψ.
        """
        theta, rows, shape = self.likelihood.points(held)
        size = theta.shape[1]
        free = np.array([j for j, name in enumerate(self.model.names) if name not in held], dtype=np.int64)
        hints = self._hint.reshape(-1, 1, size)[rows]
        if others := [list(mode.estimate.values()) for mode in self.other_modes]:
            hints = np.concatenate([hints, np.broadcast_to(others, (len(rows), len(others), size))], axis=1)
        best, _ = search(self.likelihood, theta, rows, free, hints)
        return Fit(self.likelihood, *_shaped(best, shape), held=tuple(held))

    @cached_property
    def _hint(self) -> Array:
        """Where to start a fit nearby. A family's own starts are better than one beside a bound."""
        if self.model.stable:
            return np.where(self.interior, self.theta, np.nan)
        soared = (self.edge > 0) & np.array([domain == POSITIVE for domain in self.model.domains])
        return np.where(soared & np.isinf(self.likelihood.high[0]), self.theta / _RUN_UP, self.theta)

    def _named(self, values: Array) -> dict[str, Array]:
        return dict(zip(self.model.names, np.moveaxis(values, -1, 0), strict=True))


def maximise(model: Model, y: ArrayLike) -> Fit:
    """Fit a model to a sample, or to each row of `y` at once."""
    likelihood = Likelihood(model, y)
    theta, rows, shape = likelihood.points({})
    best, reached = search(likelihood, theta, rows, np.arange(len(model.names)), every=not shape)
    if shape:
        return Fit(likelihood, *_shaped(best, shape))
    spiked = bool(np.any(reached.unbounded & (reached.loglik > best.loglik[0])))
    return Fit(likelihood, *_shaped(best, shape), modes=_modes(likelihood, best + reached), spiked=spiked)


def _shaped(best: Summits, shape: tuple[int, ...]) -> tuple[Array, Array, Array, Mask]:
    theta, edge = best.theta.reshape(*shape, -1), best.edge.reshape(*shape, -1)
    loglik = np.where(best.unbounded, np.inf, best.loglik)
    return theta, loglik.reshape(shape)[()], edge, best.converged.reshape(shape)


def _modes(likelihood: Likelihood, summits: Summits) -> tuple[Mode, ...]:
    """The distinct peaks among the summits, with the first, which is the estimate, ahead of any that tie with it."""
    order = np.argsort(-summits.loglik[1:], kind="stable") + 1
    left = summits[np.concatenate([[0], order])]
    left, modes = left[left.interior], []
    while len(left.theta):
        theta = left.theta[0]
        observed = likelihood.derivatives_at(theta[None], np.zeros(1, np.int64))[1][0]
        distinct = np.arange(len(left.theta)) > 0
        if np.isfinite(inverse(observed)).all():
            modes.append(Mode(dict(zip(likelihood.model.names, theta.tolist(), strict=True)), float(left.loglik[0])))
            distinct &= quadratic(left.theta - theta, observed) > _SAME_MODE
        left = left[distinct]
    return tuple(modes)
