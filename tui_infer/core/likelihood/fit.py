"""The maximum likelihood estimate from independent observations, and what is known at it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.likelihood.corners import ascend
from tui_infer.core.likelihood.covariances import ScoreCovariances
from tui_infer.core.likelihood.function import Likelihood
from tui_infer.core.likelihood.holding import Holding
from tui_infer.core.likelihood.model import Model
from tui_infer.core.likelihood.modes import fitted_values, modes_among
from tui_infer.core.likelihood.search import best_maximum
from tui_infer.core.model import POSITIVE, Fit, Interest, Observations, Range, Status
from tui_infer.core.numerics import (
    SINGULAR,
    Maxima,
    Penalty,
    Unconstrained,
    decompose,
    diagonal,
    infinities_allowed,
    inverse_root,
    is_copy,
    one_sample,
    restrict,
    row_lengths,
    sandwich,
)

_NEARLY_LEVEL = 1e-7  # a scaled curvature that an ascent along a curved ridge may leave
_COLLINEAR = 1e-3  # of that curvature: scores that vary less in its direction show a true ridge
_FEW_FLOATS = 1e3  # across a peak, which is then a spike on one observation that only rounding has cut off
_DRAWN_BACK = 1e3  # back from where a typed formula begins to lose its digits
_LIKE_THE_DATA = 10  # times the largest observation: a smaller parameter may be in the data's units
_WIDEST_SPREAD = 1e3  # for one that is not, and may be on its way to infinity
_TIED = 1e-7  # in log likelihood: what two ascents to equal peaks may differ by


@dataclass(frozen=True)
class Mode:
    """A local maximum."""

    estimate: Mapping[str, float]
    loglik: float


@dataclass(frozen=True)
class SampleFit(Fit):
    """A maximum of the likelihood. Each result has the shape of the batch, so for one sample it is a number.

    `loglik` is infinite if the likelihood has no upper bound. `edge` is −1 or 1 for a parameter whose estimate is its
    lower or upper bound, finite or not; `theta` is then a point just short of it. It is NaN for a parameter that
    has no effect once another is on its bound.
    """

    likelihood: Likelihood
    theta: Array = field()
    loglik: Array = field()
    edge: Array
    converged: Mask
    held: tuple[str, ...] = ()
    peaks: Maxima | None = None  # of a single sample: the local maxima inside the bounds, highest first
    spiked: bool = False  # whether the likelihood was seen to be unbounded away from this maximum

    @property
    def model(self) -> Model:
        return self.likelihood.model

    @cached_property
    def estimate(self) -> dict[str, Array]:
        """θ̂ by name. It may be infinite, and is NaN where the search failed."""
        return self._named(self.parameters)

    @cached_property
    def point(self) -> dict[str, Array]:
        """θ̂ by name, but short of any bound, so that the likelihood and its derivatives have values there."""
        return self._named(self.theta)

    @cached_property
    def modes(self) -> tuple[Mode, ...]:
        peaks = zip(self.peaks.theta.tolist(), self.peaks.value.tolist(), strict=True) if self.peaks else ()
        return tuple(Mode(dict(zip(self.names, theta, strict=True)), loglik) for theta, loglik in peaks)

    @property
    def other_modes(self) -> tuple[Mode, ...]:
        """The modes that are not the estimate."""
        return self.modes if self.edge.any() else self.modes[1:]

    @cached_property
    def interior(self) -> Mask:
        """Which parameters were estimated, and lie at a smooth maximum inside their bounds."""
        estimated = np.array([name not in self.held for name in self.names])
        estimated[list(self.model.corners)] = False
        return estimated & (self.edge == 0) & (self.converged & np.isfinite(self.loglik))[..., None]

    @cached_property
    def information(self) -> Array:
        """ĵ, the observed information at the estimate."""
        return self.likelihood.observed_information(**self.point)

    @cached_property
    def covariance(self) -> Array:
        """ĵ⁻¹, with NaN for the parameters that are not `interior`."""
        return self.covariance_root @ self.covariance_root.mT

    @cached_property
    def se(self) -> dict[str, Array]:
        """Standard errors from the observed information."""
        return self._named(row_lengths(self.covariance_root))

    @cached_property
    def sandwich_se(self) -> dict[str, Array]:
        """Standard errors that hold in large samples even if the model is wrong. They need n above p."""
        scores = np.where(self.interior[..., None, :], self.likelihood.score_rows(**self.point), 0)
        variances = diagonal(sandwich(np.nan_to_num(self.covariance), scores))
        lacking = np.isnan(diagonal(self.covariance)) | (self.likelihood.n <= len(self.names))
        return self._named(np.where(lacking, np.nan, np.sqrt(variances)))

    @cached_property
    @infinities_allowed
    def on_ridge(self) -> bool:
        """Whether the maximum for one sample is level in some direction, so that other values fit as well."""
        curved = decompose(restrict(self.information, self.interior))[0][0]
        if not curved < _NEARLY_LEVEL:
            return False
        scores = self.likelihood.score_rows(**self.point)  # on a curved ridge, only these are exactly collinear
        informed = decompose(restrict(scores.T @ scores, self.interior))[0][0]
        return bool(curved <= 0 or informed < _COLLINEAR * curved + SINGULAR)

    @cached_property
    def score_covariances(self) -> ScoreCovariances:
        return ScoreCovariances(self.likelihood, self.theta)

    def given(self, /, **held: ArrayLike) -> SampleFit:
        """The best fit with some parameters held, at values that may be arrays.

        Its `loglik` is the profile log likelihood, and its `estimate` has λ̂ at each ψ.
        """
        theta, samples, shape = self.likelihood.points(held)
        best, _ = best_maximum(self.likelihood, theta, samples, self._nearby_starts[samples])
        return _fit(self.likelihood, best, shape, held=tuple(held))

    @infinities_allowed
    def axis(self, name: str) -> Unconstrained:
        """Coordinates for one parameter of a single fit, centred on its estimate, or on 0 for ±∞ on the real line."""
        j, se = self.model.index(name), self.se[name]
        unit = se if se > 0 else np.ptp(self.likelihood.y) / 10 or np.abs(self.theta[j]) or np.ones(())
        low, high = self.likelihood.low[0, j], self.likelihood.high[0, j]
        centre = 0.0 if self.edge[j] and np.isinf(low) and np.isinf(high) else self.theta[j]
        return Unconstrained(
            np.clip(centre, np.nextafter(low, high), np.nextafter(high, low)), low, high, np.asarray(unit)
        )

    # What inference asks of any fit.

    @property
    def objective(self) -> Likelihood:
        return self.likelihood

    @property
    def names(self) -> tuple[str, ...]:
        return self.model.names

    @cached_property
    def parameters(self) -> Array:
        batch = self.likelihood.y.shape[:-1]
        low, high = (end.reshape(*batch, -1) for end in (self.likelihood.low, self.likelihood.high))
        exact = np.where(self.edge < 0, low, np.where(self.edge > 0, high, self.theta))
        return np.where(self.converged[..., None] & ~np.isnan(self.edge), exact, np.nan)

    @property
    def status(self) -> Status:
        if not self.model.regular:
            return Status.NON_REGULAR
        if np.isinf(self.parameters).any() or np.isinf(self.loglik):
            return Status.INFINITE
        return Status.BOUNDARY if self.edge.any() else Status.INTERIOR

    @property
    def unimodal(self) -> bool:
        return self.model.unimodal

    @property
    def other_peaks(self) -> Maxima:
        return self.peaks[len(self.modes) - len(self.other_modes) :] if self.peaks else super().other_peaks

    @property
    def cost(self) -> int:
        return self.likelihood.cost * self.model.cost

    @cached_property
    def covariance_root(self) -> Array:
        return np.where(self.interior[..., None], inverse_root(restrict(self.information, self.interior)), np.nan)

    @cached_property
    def spread(self) -> Array:
        """A parameter with no standard error is taken to be in the data's units if it is of their size."""
        y, root, sizes = self.likelihood.y, self.covariance_root, np.abs(self.theta)
        rough = np.where(
            (sizes < _LIKE_THE_DATA * np.abs(y).max()) & (np.ptp(y) > 0), np.ptp(y), np.clip(sizes, 1, _WIDEST_SPREAD)
        )
        return np.where(np.isfinite(root), root, np.diag(rough / self.likelihood.n))

    def range_of(self, index: int) -> Range:
        return float(self.likelihood.low[0, index]), float(self.likelihood.high[0, index])

    def focus(self, interest: Interest, fall: float) -> tuple[Fit, Interest]:
        if interest.linear or not np.isposinf(self.parameters).any():
            return self, interest
        return replace(self, theta=self._holding.short_of_infinity(fall)), interest

    def derivatives(self, theta: Array) -> tuple[Array, Array]:
        points, samples, shape = self.likelihood.points(self._named(theta))
        score, information = self.likelihood.derivatives_at(points, samples)
        return score.reshape(*shape, -1), information.reshape(*shape, -1, points.shape[1])

    def constrained(self, interest: Interest, value: float, starts: Array, search: bool = False) -> Maxima:
        if not interest.linear:
            return super().constrained(interest, value, starts, search)
        held, interior = np.full((1, len(self.theta)), np.nan), self.status is Status.INTERIOR
        held[:, interest.involves] = value
        starts = np.where(np.isnan(held), starts if interior else self._nearby_starts[0], held)
        if interior and not (search or self.model.stable):  # a typed density's own starts are many
            start = starts[[self.likelihood.value_at(starts, one_sample(starts)).argmax()]]
            found = ascend(self.likelihood, start, one_sample(start), np.flatnonzero(np.isnan(held)))
            if found.interior[0]:
                return found
        starts = np.vstack([self._nearby_starts[0], starts])
        return best_maximum(self.likelihood, held, one_sample(held), starts[None])[0]

    def penalised(self, penalty: Penalty, starts: Array) -> Maxima:
        return self._holding.penalised(penalty, starts)

    def improved(self, theta: Array) -> SampleFit | None:
        better = maximise(self.model, self.likelihood.data, self.point, also=theta)
        widths = np.abs(diagonal(better.information)) ** -0.5
        spike = (widths < _FEW_FLOATS * np.spacing(np.abs(better.theta)))[better.edge == 0].any()
        return better if better.converged and self.loglik < better.loglik < np.inf and not spike else None

    def leads_to_copy(self, theta: Array) -> bool:
        if self.model.stable:  # no built-in family has any
            return False
        top = ascend(self.likelihood, theta[None], one_sample(theta[None]), np.arange(len(theta)))
        return is_copy(top.theta[0], self.theta, partial(fitted_values, self.likelihood), self.spread)

    def canonical(self, theta: Array) -> tuple[Array, Array]:
        return self.score_covariances.at(theta)

    @cached_property
    def _nearby_starts(self) -> Array:
        """Where to start a fit nearby: (samples, m, p). A family's own starts are better than one beside a bound."""
        infinite = (self.edge > 0) & np.array([domain == POSITIVE for domain in self.model.domains])
        own = np.where(infinite & np.isinf(self.likelihood.high[0]), self.theta / _DRAWN_BACK, self.theta)
        own = (np.where(self.interior, self.theta, np.nan) if self.model.stable else own).reshape(
            -1, 1, len(self.names)
        )
        return np.concatenate([own, self.other_peaks.theta[None]], axis=1) if self.other_modes else own

    @cached_property
    def _holding(self) -> Holding:
        return Holding(self, self.likelihood, self.edge)

    def _named(self, values: Array) -> dict[str, Array]:
        return dict(zip(self.names, np.moveaxis(values, -1, 0), strict=True))


@infinities_allowed
def maximise(
    model: Model,
    data: Observations | ArrayLike,
    near: Mapping[str, ArrayLike] | None = None,
    also: Array | None = None,
) -> SampleFit:
    """Fit a model to a sample, or to each of a batch at once, by Newton's method from each of the model's starts.

    For one sample, `also` is a further start, and of modes that tie the estimate is the one nearest to `near`, which is
    by default the model's first start.
    """
    likelihood = Likelihood(model, data)
    theta, samples, shape = likelihood.points({})
    best, reached = best_maximum(
        likelihood, theta, samples, None if also is None else also[None, None], every=not shape
    )
    if shape:
        return _fit(likelihood, best, shape)
    starts = model.start(likelihood.samples, [None] * len(model.names), likelihood.frequency)
    first = np.array([np.ravel(each)[0] for each in starts])
    wanted = likelihood.points(near or {})[0][0]
    peaks = modes_among(likelihood, best + reached, np.where(np.isnan(wanted), first, wanted))
    spiked = bool(np.any(reached.unbounded & (reached.value > best.value[0])))
    tied = best.interior[0] and len(peaks) and peaks.value[0] > best.value[0] - _TIED
    return replace(_fit(likelihood, peaks[:1] if tied else best, shape), peaks=peaks, spiked=spiked)


def _fit(likelihood: Likelihood, best: Maxima, shape: tuple[int, ...], held: tuple[str, ...] = ()) -> SampleFit:
    theta, edge = best.theta.reshape(*shape, -1), best.edge.reshape(*shape, -1)
    loglik = np.where(best.unbounded, np.inf, best.value)
    return SampleFit(likelihood, theta, loglik.reshape(shape)[()], edge, best.converged.reshape(shape), held)
