"""Bayes' theorem for one or two parameters. With two, each is integrated out in turn to leave the other."""

import math
from collections.abc import Mapping
from functools import cached_property, partial

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.floats import LOWEST
from tui_infer.core.likelihood import REAL, SampleFit, maximise, order_statistics
from tui_infer.core.numerics import infinities_allowed
from tui_infer.core.posterior.axis import Axis
from tui_infer.core.posterior.grouping import grouped_likelihoods
from tui_infer.core.posterior.marginal import Marginal
from tui_infer.core.posterior.overflow import overflow_limits
from tui_infer.core.posterior.priors import Prior
from tui_infer.core.posterior.quadrature import Effort, Integrals, integrate
from tui_infer.core.posterior.refusals import ImpossibleError, ImproperError, towards
from tui_infer.errors import UserError

_ALONE, _NESTED = Effort(1e-9, 400), Effort(3e-5, 40)  # nested integrals multiply their costs, so each is rougher
_REACH = {True: (60.0, 100.0), False: (20.0, 28.0)}  # outer and inner, by whether the model keeps its digits far out
_MOST_MODES = 12  # that are marked, since each adds to every scan
_FINEST = 1e6  # floats across a peak, if its integral is to show the trend of a tail
_NEGLIGIBLE = 1e-10  # a point's share of the mass, below which it cannot move a prediction
_PIECES = {1: 64, 2: 4}  # of each panel at a corner, by the number of parameters
AGREEMENT = 1e-4  # between the two orders of integration, if four figures are to be shown
_GROUPING = 1e-3  # the error that grouping may leave in the log likelihood: 0.1% of a density
_POINTERS = np.linspace(0.02, 0.98, 25)  # quantiles of one pass, to mark for the next
_CHECKED = ((0.02, 0.02, 0.3, 0.5, 0.7, 0.98, 0.98), (0.02, 0.98, 0.7, 0.5, 0.3, 0.02, 0.98))  # quantiles, in pairs
_NARROWED = 1000  # a peak this many times narrower than usual is on its way to a spike


class Posterior:
    """`marginals` has each parameter's distribution. `log_marginal` is log pr(y), or NaN under an improper prior.

    `log_total` is the log of the integral of prior × likelihood, whatever the prior.
    `likelihood` is the one integrated. If the data were grouped for it, `grouping_error` is how far its log strays
    across the posterior. `discrepancy` is the share by which the two orders of integration disagree.
    """

    @infinities_allowed
    def __init__(self, fit: SampleFit, prior: Prior) -> None:
        self.fit, self.prior, self.model = fit, prior, fit.model
        if fit.interior.all() and np.isnan(prior.log_density(list(fit.theta[:, None]))[0]):
            raise UserError("Jeffreys's prior cannot be worked out at so large a shape. Give another prior.", "prior")
        for self.likelihood in grouped_likelihoods(fit):
            self._integrate({})
            if self.discrepancy > AGREEMENT:  # one order has missed mass, which the other can point to
                self._integrate({name: [m.quantile(p) for p in _POINTERS] for name, m in self.marginals.items()})
            self._offset, self.grouping_error = self._compare_likelihoods()
            if self.grouping_error < _GROUPING:
                break
        self.log_total = min(self.marginals.values(), key=lambda each: each.extrapolated).log_total + self._offset
        self.log_marginal = self.log_total if prior.proper else math.nan

    @property
    def discrepancy(self) -> float:
        return float(np.ptp([each.log_total for each in self.marginals.values()]))

    @infinities_allowed
    def log_density(self, /, **parameters: Array) -> Array:
        """The log of the joint density. The values broadcast, and must lie within the priors' supports."""
        theta = [np.asarray(parameters[name]) for name in self.model.names]
        return self._log_joint(theta) + self._offset - self.log_total

    def log_bayes_factor(self, null: Mapping[str, float]) -> float:
        """log B₀₁, for the point `null` over this prior. It is NaN unless the parameters tested have proper priors.

        A parameter that is not tested has the same prior under both.
        """
        factors = dict(zip(self.model.names, self.prior.factors, strict=True))
        if not all(factors[name].proper for name in null):
            return math.nan
        rest = tuple(factor for name, factor in factors.items() if name not in null)
        if not rest:
            return float(self.fit.likelihood.log(**null)) - self.log_total
        try:
            restricted = Posterior(maximise(self.model.fix(**null), self.fit.likelihood.data), Prior(rest))
        except ImproperError:
            return math.nan
        except ImpossibleError:
            return -math.inf
        return restricted.log_total - self.log_total

    @cached_property
    @infinities_allowed
    def atoms(self) -> tuple[list[Array], Array]:
        """The posterior as weighted points: an array of values for each parameter, and the weights."""
        pieces = 1 if self.model.regular else _PIECES[len(self._axes)]
        _, first, weights = self._integrals[0].finer(pieces).atoms
        theta, weights = [first[weights > _NEGLIGIBLE]], weights[weights > _NEGLIGIBLE]
        if len(self._axes) == 2:
            rows, second, shares = self._inner(0, theta[0]).finer(pieces).atoms
            kept = weights[rows] * shares > _NEGLIGIBLE
            theta, weights = [theta[0][rows[kept]], second[kept]], (weights[rows] * shares)[kept]
        return theta, weights / weights.sum()

    def _integrate(self, pointers: Mapping[str, list[float]]) -> None:
        names = list(enumerate(self.model.names))
        self._axes = [self._axes_of(j, pointers.get(name, [])) for j, name in names]
        self._level_beyond = [REAL] * len(names)
        self._usual: dict[int, float] = {}  # the width of the inner peak
        self._integrals = [self._outer(j) for j, _ in names]
        if self.model.regular and not self.model.stable:
            self._level_beyond = [
                overflow_limits(self._integrals[j], partial(self._log_without_prior, j)) for j, _ in names
            ]
            if set(self._level_beyond) != {REAL}:
                self._integrals = [self._outer(j) for j, _ in names]
        self.marginals = {name: Marginal(partial(self._log_margin, j), self._integrals[j]) for j, name in names}

    def _axes_of(self, j: int, pointers: list[float]) -> tuple[Axis, Axis]:
        """A parameter's outer and inner axis, marked where the prior or the likelihood has its mass."""
        fit, factor, name = self.fit, self.prior.factors[j], self.model.names[j]
        low = max(float(fit.likelihood.low[0, j]), factor.support[0])
        high = min(float(fit.likelihood.high[0, j]), factor.support[1])
        if not low < high:
            raise ImpossibleError
        marks = [pointers, factor.landmarks, [mode.estimate[name] for mode in fit.modes[:_MOST_MODES]]]
        if fit.interior[j]:
            marks.append(fit.theta[j] + fit.se[name] * np.array([-1, 0, 1]))
        if not fit.interior[j] or (math.isinf(low) and math.isinf(high) and fit.likelihood.n < 10):
            y = order_statistics(fit.likelihood.y[None], most=9)
            marks += [np.ravel(self.model.start(y, [None] * len(fit.theta), None)[j]), y.ravel()]
        if not self.model.regular:  # with the data's spread, measured from a bound
            marks += [np.array([low, high]) + np.array([1, -1]) * np.ptp(fit.likelihood.y), fit.theta[j : j + 1]]
        points = np.concatenate([np.asarray(each, dtype=float) for each in marks])
        outer, inner = _REACH[self.model.stable]
        return Axis(low, high, points, outer), Axis(low, high, points, inner)

    def _compare_likelihoods(self) -> tuple[float, float]:
        """The mean and the range, across the posterior, of what grouping took from the log likelihood."""
        if self.likelihood is self.fit.likelihood:
            return 0.0, 0.0
        shares = zip(self.marginals.items(), _CHECKED, strict=False)
        points = {name: [marginal.quantile(p) for p in ps] for (name, marginal), ps in shares}
        exact, grouped = self.fit.likelihood.log(**points), self.likelihood.log(**points)
        lost = np.where(exact == grouped, 0, exact - grouped)
        return float(lost.mean()), float(np.ptp(lost))

    def _log_joint(self, theta: list[Array]) -> Array:
        held = {
            name: np.clip(x, *ends) for name, x, ends in zip(self.model.names, theta, self._level_beyond, strict=True)
        }
        return np.asarray(self.likelihood.log(**held) + self.prior.log_density(theta))

    def _outer(self, j: int) -> Integrals:
        axis, effort = self._axes[j][0], _ALONE if len(self._axes) == 1 else _NESTED
        integral = integrate(lambda theta, _: self._log_margin(j, theta), axis, 1, effort, moments=True)
        self._refuse_divergence(j, integral, [tail.diverges[0] for tail in integral.tails])
        if not np.isfinite(integral.log_total[0]):
            if len(self._axes) == 2:
                across = self._inner(j, axis.value(axis.marks))
                self._refuse_divergence(1 - j, across, [tail.diverges.any() for tail in across.tails])
            raise ImpossibleError
        return integral

    def _inner(self, j: int, held: Array) -> Integrals:
        """The integrals over the other parameter, with the jth at each of these values."""

        def log_density(other: Array, rows: Integers) -> Array:
            return self._log_joint([other, held[rows, None]] if j else [held[rows, None], other])

        return integrate(log_density, self._axes[1 - j][1], len(held), _NESTED)

    def _log_margin(self, j: int, theta: Array) -> Array:
        """The log of prior × likelihood with any other parameter integrated out. It is NaN where that is in doubt."""
        if len(self._axes) == 1:
            return self._log_joint([theta])
        held, back = np.unique(theta, return_inverse=True)
        inner = self._inner(j, held)
        # At a single value it may be a pole, which can have a finite integral.
        self._refuse_divergence(1 - j, inner, [tail.rises.sum() > 1 for tail in inner.tails])
        if j not in self._usual:  # from the first scan, which takes in the landmarks
            marked = np.isin(held, self._axes[j][0].value(self._axes[j][0].marks))
            self._usual[j] = inner.width[np.where(marked, np.fmax(inner.log_total, LOWEST), -np.inf).argmax()]
        blurred = inner.width < np.fmin(_FINEST * inner.axis.grain(inner.peaks[:, 0]), self._usual[j] / _NARROWED)
        lower, upper = inner.tails
        doubtful = blurred | lower.diverges | upper.diverges | (np.isnan(lower.height) & np.isnan(upper.height))
        return np.where(doubtful, np.nan, inner.log_total)[back].reshape(theta.shape)

    def _log_without_prior(self, j: int, theta: Array) -> Array:
        return self._log_margin(j, theta) - self.prior.factors[j].log_density(theta)

    def _refuse_divergence(self, j: int, integral: Integrals, diverges: list[np.bool]) -> None:
        for bound, it_does in zip((integral.axis.low, integral.axis.high), diverges, strict=True):
            if it_does:
                raise ImproperError(towards(self.model.names[j], bound))
