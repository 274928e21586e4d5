"""The profile likelihood of a parameter or of any function of the parameters, and the confidence set that it gives.

The profile l_P(ψ) is the greatest log likelihood with ψ held, which `Fit.constrained` finds: a "refit". The set holds
the values of ψ at which the statistic 2{l̂ − l_P(ψ)} is within the cut-off. As ψ moves, each local maximum of the refit
traces a "ridge", and the profile must follow the highest.

The limits are found in two ways, and `Profile.pieces` chooses between them.

- Most are points of a smooth contour about the estimate, and `contour.py` finds many of those at once.
- `inversion.py` finds any limit, by refitting at one value of ψ after another. It confirms a contour point wherever
  another ridge could lie above it, and finds the rest: limits on a boundary or at infinity, and those of other pieces.

A function of one parameter, such as an odds ratio, needs no profile of its own: `image.py` maps that parameter's set.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import cut_off
from tui_infer.core.inference.contour import extreme_points
from tui_infer.core.inference.image import image
from tui_infer.core.inference.inversion import Inversion, Trial
from tui_infer.core.model import BEYOND_ROUNDING, REAL, Fit, Interest, Range
from tui_infer.core.numerics import Maxima, Unconstrained, infinities_allowed, one_sample, row_lengths
from tui_infer.errors import UserError

F = TypeVar("F", bound=Fit)
Sets = dict[int, list[Range]]  # by the interest's place in the list given

_CELLS = 300_000  # of the arrays for the limits that are worked on together
_MOST_RESTARTS = 10  # each from a higher peak: more means that the likelihood is mostly peaks
_ABOVE_THE_PEAK = 1e-5  # of the statistic: a refit that is higher than the estimate by more has found a better peak
_MOST_SKEW = 2.5  # a contour point is trusted to within this factor of the Wald limit, if there may be gaps in the set
NEARLY_QUADRATIC = 0.2  # a limit or a test within this share of Wald's leaves no room for another ridge
_LONGEST_LOG_STRIDE = 2.5  # a factor of 12, since a Wald interval in logs can be absurdly wide
_DIRECTIONS = 24  # in which to look for values of a function that lie in other pieces
_JUST_INSIDE = 1 - 1e-6  # of the cut-off, so that rounding cannot have the point rejected
_NEGLIGIBLE_RISE = 0.01  # of the cut-off: if such a refit leads to no peak, it may still count as level
_NEAR_THE_TOP = 0.2  # of the statistic: another ridge is never above the estimate, so here it could add little


def likelihood_set(fit: Fit, interest: Interest | str | int, level: float = 0.95) -> list[Range]:
    """The pieces of the set, in order. There are none if the likelihood is unbounded. A limit that failed is NaN."""
    *_, (_, sets) = successive_sets(fit, [fit.interest(interest)], level)
    return sets[0]


def likelihood_limits(fit: Fit, level: float = 0.95) -> Array:
    """A row of lower and upper limits for each parameter."""
    *_, (_, sets) = successive_sets(fit, [Interest.parameter(j) for j in range(len(fit.parameters))], level)
    return np.array([span(sets[j]) for j in range(len(sets))])


def span(pieces: Sequence[Range]) -> Range:
    """The ends of a set, which are NaN if it is empty."""
    return (pieces[0][0], pieces[-1][1]) if pieces else (math.nan, math.nan)


def successive_sets(fit: F, interests: Sequence[Interest], level: float) -> Iterator[tuple[F, Sets]]:
    """The sets found so far, again and again. If a refit proves higher than the estimate, all start anew from there."""
    for _ in range(_MOST_RESTARTS):
        sets: Sets = {}
        try:
            yield fit, sets
            for place, pieces in _sets(fit, interests, cut_off(level, residual_df=fit.residual_df)):
                sets[place] = pieces
                yield fit, sets
            return
        except _HigherPeak as found:
            fit = cast(F, found.fit)
    raise UserError("the likelihood has very many peaks. Start nearer to the fit that you expect.", "start")


@infinities_allowed
def profile_deviance(fit: Fit, interest: Interest | str | int, values: ArrayLike) -> Array:
    """2{l̂ − l_P(ψ)} at each value, by refitting outwards from the estimate."""
    profile, values = Profile(fit, fit.interest(interest), cut_off(0.95)), np.asarray(values, dtype=float)
    deviances = np.zeros(values.size)
    if not profile.has_no_effect:
        refits = Refits(profile)
        for index in np.argsort(np.abs(values.ravel() - profile.origin)):
            search = not profile.unimodal and deviances.max() > _NEAR_THE_TOP
            found = refits.at(float(values.flat[index]), search)
            deviances[index] = 2 * (fit.loglik - found.value[0]) if found.converged[0] else np.nan
    return np.maximum(deviances, 0).reshape(values.shape)


@infinities_allowed
def estimate_of(fit: Fit, interest: Interest) -> tuple[float, float]:
    """ψ̂ and its standard error by the delta method, which is NaN unless the parameters involved have theirs."""
    profile = Profile(fit, interest.inner or interest, cut_off(0.95))
    if not interest.outer:
        return profile.estimate, profile.se
    value, slope, _ = interest.outer(np.array([profile.estimate]))
    return float(value), abs(float(slope[0])) * profile.se


class _HigherPeak(Exception):
    def __init__(self, fit: Fit) -> None:
        self.fit = fit


def batches(fit: Fit, interests: Sequence[Interest], cut: float) -> Iterator[dict[int, "Profile"]]:
    """Their profiles by place, in groups that share a fit and are small enough to be worked on together."""
    together = max(1, _CELLS // (2 * max(fit.cost, 1)))
    for first in range(0, len(interests), together):
        groups: dict[int, dict[int, Profile]] = {}
        for place in range(first, min(first + together, len(interests))):
            profile = Profile(fit, interests[place].inner or interests[place], cut)
            groups.setdefault(id(profile.fit), {})[place] = profile
        yield from groups.values()


def _sets(fit: Fit, interests: Sequence[Interest], cut: float) -> Iterator[tuple[int, list[Range]]]:
    for group in batches(fit, interests, cut):
        points = _contour_points(list(group.values()))
        for (place, profile), likely in zip(group.items(), points, strict=True):
            pieces, outer = profile.pieces(likely), interests[place].outer
            yield place, image(outer, pieces) if outer else pieces


@infinities_allowed
def _contour_points(profiles: Sequence["Profile"]) -> list[dict[int, Array]]:
    """For each profile, the contour's extreme point on each side where there is a limit to find."""
    wanted = [(k, side) for k, profile in enumerate(profiles) for side in profile.open_sides]
    points: list[dict[int, Array]] = [{} for _ in profiles]
    if wanted:
        interests, sides = [profiles[k].interest for k, _ in wanted], np.array([side for _, side in wanted], float)
        found = extreme_points(profiles[0].fit, interests, sides, profiles[0].cut)
        for (k, side), theta in zip(wanted, found, strict=True):
            points[k][side] = theta
    return points


class Profile:
    """One ψ of a fit. `fit` and `interest` are in the coordinates that suit it, where ψ at `fit.theta` is `origin`."""

    @infinities_allowed
    def __init__(self, fit: Fit, interest: Interest, cut: float) -> None:
        self.cut, self.estimate = cut, fit.estimate_of(interest)
        self.has_no_effect = interest.linear and math.isnan(self.estimate)
        self.bounds = fit.range_of(interest.involves[0]) if interest.linear else REAL
        self.fit, self.interest = (fit, interest) if self.has_no_effect else fit.focus(interest, cut / 2)
        self.origin = math.nan if self.has_no_effect else float(self.interest.value(self.fit.theta))
        self.unimodal = fit.unimodal and interest.linear
        self._estimated = bool(np.isfinite(fit.parameters[list(interest.involves)]).all())

    @cached_property
    def se(self) -> float:
        if not (self._estimated and math.isfinite(self.estimate)):
            return math.nan
        return float(row_lengths(self.interest.loadings(self.fit.theta, self.fit.covariance_root)))

    @property
    def open_sides(self) -> list[int]:
        """The sides on which there is a limit to look for."""
        if self.has_no_effect or not math.isfinite(self.fit.loglik) or not math.isfinite(self.origin):
            return []
        return [side for side, bound in zip((-1, 1), self.bounds, strict=True) if self.estimate != bound]

    @infinities_allowed
    def pieces(self, contour: dict[int, Array]) -> list[Range]:
        """The set, given the contour's extreme point on each of the `open_sides`.

        A point that is about where Wald's limit would be is the limit, as is any point of a unimodal likelihood. One
        that is somewhat off must be confirmed by a refit just beyond it. Any other limit is searched for from the
        estimate, and the other pieces from the other peaks that are high enough.
        """
        if self.has_no_effect:
            return [self.bounds]
        if not contour:  # an exact fit leaves no room about the estimate, and an unbounded likelihood no set
            return [(self.estimate, self.estimate)] if self.se == 0 else []
        inversion, start, peaks = self.inversion, self.start, self._other_peaks()
        known = {side: bound for side, bound in zip((-1, 1), self.bounds, strict=True) if side not in contour}
        for side, theta in contour.items():
            value = float(self.interest.value(theta))
            likely = inversion.trial(value, self.cut, theta)
            ratio = side * (likely.s - start.s) / inversion.stride  # of its distance to Wald's; NaN if not found
            quadratic = abs(ratio - 1) < NEARLY_QUADRATIC
            if ratio > 0 and (self.unimodal or (quadratic and not self.fit.may_have_other_ridges)):
                known[side] = value
            elif 1 / _MOST_SKEW < ratio < _MOST_SKEW and not any((p.s - start.s) * side > 0 for p in peaks):
                known[side] = inversion.confirmed(start, side, likely)
        pieces = inversion.pieces([start, *peaks], known)
        if not self.interest.linear and (further := self._further_values(pieces)):
            known = dict(zip((-1, 1), self._piece_of_estimate(pieces), strict=True))
            pieces = inversion.pieces([start, *peaks, *further], known)
        return pieces

    @cached_property
    def inversion(self) -> Inversion:
        """Of the likelihood ratio test, on a log or logit axis if ψ has bounds. The first stride is to Wald's limit."""
        (low, high), fit = np.array(self.bounds), self.fit
        centre = np.clip(self.origin, np.nextafter(low, high), np.nextafter(high, low))
        axis = Unconstrained(np.zeros(()) if np.isinf(self.bounds).all() else centre, low, high, np.ones(()))
        spread = fit.spread
        loadings = self.interest.loadings(fit.theta, spread) / axis.slope
        scale = float(row_lengths(loadings)) or abs(self.origin) or 1.0
        stride = math.sqrt(self.cut) * scale
        if not axis.linear:
            stride = min(stride, _LONGEST_LOG_STRIDE) if self.se > 0 else _LONGEST_LOG_STRIDE
        # To first order, the refit moves with ψ by the regression of θ̂ on ψ̂.
        trend = spread @ (loadings / scale) / scale if self.se > 0 else np.zeros(len(fit.theta))
        return Inversion(self._test, math.sqrt(self.cut), axis, stride, trend, self.unimodal, 2 * fit.rounding)

    @property
    def start(self) -> Trial:
        """The estimate, or as near to it as the fit's coordinates go."""
        return Trial(self.origin if self.inversion.axis.linear else 0.0, -math.sqrt(self.cut), self.fit.theta)

    def _test(self, value: float, starts: Array, search: bool) -> tuple[float, Array]:
        """The statistic at ψ = `value`, and the refit's θ."""
        found = self.fit.constrained(self.interest, value, starts, search)
        statistic, theta = float(2 * (self.fit.loglik - found.value[0])), found.theta[0]
        if statistic < -_ABOVE_THE_PEAK - BEYOND_ROUNDING * self.fit.rounding:
            if better := self.fit.improved(theta):
                raise _HigherPeak(better)
            # It leads to no true maximum, as on the side of a spike, so the statistic is unknown unless nearly 0.
            return (math.nan if found.unbounded[0] or statistic < -_NEGLIGIBLE_RISE * self.cut else 0.0), theta
        if search and statistic < self.cut and self.fit.leads_to_copy(theta):
            return math.inf, theta  # this ridge belongs to the same fit under other labels, and so adds no values
        # A refit that did not converge still shows that a value is accepted.
        return (statistic if found.converged[0] or statistic < self.cut or math.isinf(statistic) else math.nan), theta

    def _trials(self, points: Array, logliks: Array) -> list[Trial]:
        """Those of the points that are accepted, which shows that their values of ψ are."""
        statistics = 2 * (self.fit.loglik - logliks)
        each = zip(self.interest.value(points).tolist(), statistics.tolist(), points, strict=True)
        trials = [self.inversion.trial(value, w, theta) for value, w, theta in each if w < self.cut]
        return [trial for trial in trials if math.isfinite(trial.s)]

    def _other_peaks(self) -> list[Trial]:
        peaks = self.fit.other_peaks
        return self._trials(peaks.theta, peaks.value) if len(peaks) else []

    def _piece_of_estimate(self, pieces: list[Range]) -> Range:
        return next(piece for piece in pieces if not (self.origin < piece[0] or self.origin > piece[1]))

    def _further_values(self, pieces: list[Range]) -> list[Trial]:
        """Accepted values of a function that are in none of these pieces, as a ratio has beyond its pole.

        They are looked for just inside the contour: in random directions, and at the limits of its arguments.
        """
        fit, arguments, spread = self.fit, self.interest.arguments(), self.fit.spread
        axes = np.array([each.loadings(fit.theta, spread) for each in arguments])
        directions = np.random.default_rng(0).normal(size=(_DIRECTIONS, len(axes))) @ (
            axes / row_lengths(axes)[:, None]
        )
        points = (
            fit.theta + math.sqrt(_JUST_INSIDE * self.cut) * directions / row_lengths(directions)[:, None] @ spread.T
        )
        if np.isinf(pieces).any():
            sides = np.repeat([-1.0, 1.0], len(arguments))
            points = np.vstack([points, extreme_points(fit, 2 * arguments, sides, _JUST_INSIDE * self.cut)])
        points = points[np.isfinite(points).all(axis=1)]
        trials = self._trials(points, fit.objective.value_at(points, one_sample(points)))
        return [trial for trial in trials if all(trial.s < low or trial.s > high for low, high in pieces)]


class Refits:
    """Each starts from the interior refit so far that is nearest in ψ. The estimate and any `points` count as such."""

    def __init__(self, profile: Profile, points: Iterable[Array] = ()) -> None:
        self._fit, self._interest = profile.fit, profile.interest
        usable = (theta for theta in points if np.isfinite(theta).all())
        self._starts = {float(self._interest.value(theta)): theta for theta in (self._fit.theta, *usable)}

    def at(self, value: float, search: bool = False) -> Maxima:
        nearest = self._starts[min(self._starts, key=lambda each: abs(each - value))]
        found = self._fit.constrained(self._interest, value, nearest[None], search)
        if found.interior[0] and math.isfinite(found.value[0]):
            self._starts[value] = found.theta[0]
        return found
