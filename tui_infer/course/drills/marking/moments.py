"""E(…) and var(…) over samples, by quadrature."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.one_parameter import Complete, Law, complete_statistic
from tui_infer.course.drills.marking.points import CONSTANTS, Points, Undecided, surely_agree
from tui_infer.course.drills.marking.terms import Term


@dataclass(frozen=True)
class Moment:
    """The mean or variance of a function of one observation, a sum of such, or a function of a complete statistic.

    A sum is tried on samples that repeat one value: the mean is unchanged by that, and the variance is n times larger.
    """

    law: Law
    term: Term
    variance: bool = False

    def __call__(self, points: Points) -> Array:
        is_single = self.term.uses("y") or not self.term.uses("y_i")
        if self.term.uses("theta_hat", "theta0", "theta1") or (self.term.uses("y") and self.term.uses("y_i")):
            raise Undecided(f"the moments of {self.term} cannot be worked out here.")
        if not is_single and not self._is_a_sum(points):
            return self._over_the_statistic(points)
        found = np.full(points.theta.shape, np.nan)
        sizes = np.unique(points.n) if self.term.uses("n", "y_i", *CONSTANTS) or self.term.named else [0]
        for n in sizes:
            rows = points.n == n if n else slice(None)
            values = self._repeated(int(n) or 1, points.where(rows))
            moments = self.law.expect(values, points.theta[..., rows], self.variance)
            found[..., rows] = moments / (n if self.variance and not is_single else 1)
        return found

    def _repeated(self, n: int, points: Points) -> Callable[[Array, Array], Array]:
        return lambda y, theta: self.term(_like(points, np.repeat(y[:, None], n, axis=1), float(theta)))

    def _is_a_sum(self, points: Points) -> bool:
        gaps = 0 * points.y
        each = [self.term(replace(points, y=column[:, None] + gaps)) for column in points.y.T]
        total = sum(np.where(np.isnan(column), 0, values) for column, values in zip(points.y.T, each, strict=True))
        return surely_agree(total / points.n, self.term(points))

    def _over_the_statistic(self, points: Points) -> Array:
        statistic, found = complete_statistic(self.law), np.full(points.theta.shape, np.nan)
        if not statistic or not self.term.is_explicit or not is_function_of(self.term, statistic):
            raise Undecided(f"the law of {self.term} is not known here, so its moments cannot be checked.")
        for n in np.unique(points.n):
            sized = points.where(points.n == n)
            for theta in np.intersect1d(sized.theta, self.law.thetas):
                y, rule = statistic.weighted(theta, int(n))
                if rule.is_whole:
                    values = self.term(_like(sized, y, theta))
                    moment = rule.variance(values) if self.variance else rule.expect(values)
                    found[(points.n == n) & (points.theta == theta)] = moment
        return found


def _like(points: Points, y: Array, theta: float) -> Points:
    """Other samples at one of these points' θ, with the constants that go with it."""
    at, row = np.full(len(y), theta), np.argmax(points.theta == theta) % len(points.y)
    known = {
        name: np.full(len(y), values[row] if name in CONSTANTS else np.nan) for name, values in points.known.items()
    }
    return Points(y, at, at[None], known, np.arange(len(y)))


def is_function_of(term: Term, statistic: Complete) -> bool:
    samples, twins = statistic.twins
    theta, constants = samples.theta, {name: np.full(len(twins), np.pi + at) for at, name in enumerate(CONSTANTS)}
    own, theirs = (term(Points(y, theta, theta[None], constants, np.arange(len(y)))) for y in (samples.y, twins))
    return surely_agree(theirs, np.where(np.isnan(twins[:, 0]), np.nan, own))
