"""The answer key: what l, U, j, i and θ̂ are for a model, or would be if the learner's wrong lines were true."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.course.drills.marking.moments import Moment
from tui_infer.course.drills.marking.points import Points, Value, but_for_a_factor, but_for_a_term
from tui_infer.course.drills.marking.quantities import Mistake, Quantity, Slip, refuse_if_rounded
from tui_infer.course.drills.marking.terms import Term, explicit
from tui_infer.course.drills.model import Model
from tui_infer.errors import UserError
from tui_infer.expressions import Expression
from tui_infer.report.numbers import number

EQUATION = "equation"  # among the beliefs: one side less the other
_UNDERFLOW = -600  # a log likelihood below which the likelihood is not compared
_ANYWHERE = np.concatenate([-np.geomspace(1e3, 1e-3, 50), np.geomspace(1.1e-3, 1.1e3, 50)])
_HALVINGS = 45


@dataclass(frozen=True, eq=False)
class Key:
    model: Model
    beliefs: Mapping[str, Term] = field(default_factory=dict)

    def _believed(self, name: str) -> Expression | None:
        term = self.beliefs.get(name)
        return term.formula if term and term.is_explicit and not term.uses("theta_hat") else None

    @cached_property
    def loglik(self) -> Term:
        if likelihood := self._believed("L"):
            return explicit(self._believed("l") or likelihood.logarithm())
        return explicit(self._believed("l") or (self._believed("log f") or self.model.log_density).summed())

    @cached_property
    def score(self) -> Term:
        unit = self._believed("u")
        return explicit(self._believed("U") or (unit.summed() if unit else self.loglik.formula.derivative("theta")))

    @cached_property
    def observed(self) -> Term:
        curvature = self._believed("l''") or self.score.formula.derivative("theta")
        return explicit(self._believed("j") or Expression("neg", (curvature,)))

    def information(self, points: Points) -> Array:
        if "i" in self.beliefs:
            return self.beliefs["i"](points)
        if "i1" in self.beliefs:
            return points.n * self.beliefs["i1"](points)
        if self.beliefs.keys() & {"L", "l", "log f", "U", "j", "l''"}:
            return Moment(self.model.law, self.observed)(points)
        return points.n * self.model.law.information(points.theta)

    def unit_information(self, points: Points) -> Array:
        return self.information(points) / points.n

    def _likelihood(self, points: Points) -> Array:
        loglik = self.loglik(points)
        return np.where(loglik > _UNDERFLOW, np.exp(loglik), np.nan)

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        model, information = self.model, self.information
        one = Mistake(
            self.unit_information, "That is for one observation. Information adds, so n of them have n times it."
        )
        observed = Mistake(self.observed, "That is the observed information j. Take its expectation, to lose the data.")
        density = Mistake(self._likelihood, "That is the likelihood. Take its logarithm.")
        upwards = Mistake(lambda at: -self.observed(at), "That is the second derivative. The information is minus it.")
        of_likelihood = Mistake(
            lambda at: self.score(at) * self._likelihood(at), "That is the slope of the likelihood, and not of its log."
        )
        return {
            "f": Quantity("the density", explicit(model.density), but_for_a_factor, others=["L"], is_single=True),
            "log f": Quantity(
                "the log density", explicit(model.log_density), but_for_a_term, others=["l"], is_single=True
            ),
            "u": Quantity("one observation's score", explicit(model.score), others=["U"], is_single=True),
            "L": Quantity("the likelihood", self._likelihood, but_for_a_factor),
            "l": Quantity("the log likelihood", self.loglik, but_for_a_term, [density]),
            "U": Quantity("the score", self.score, mistakes=[of_likelihood]),
            "l''": Quantity("the second derivative of l", lambda at: -self.observed(at)),
            "j": Quantity("the observed information", self.observed, mistakes=[upwards]),
            "i": Quantity("the information", information, mistakes=[one, observed]),
            "i1": Quantity("one observation's information", self.unit_information),
            "theta_hat": Estimate("the maximum likelihood estimate", lambda at: at.known["theta_hat"], key=self),
        }

    @cached_property
    def estimate(self) -> Array:
        """θ̂ for each of the model's samples: nan unless it is one point, and inside the range where any is."""
        if self.has_own_estimate:
            return self.own_estimate(Points.of(self.model))
        theta, unique, interior = (
            np.concatenate([getattr(each, name) for each in self.model.suprema])
            for name in ("theta", "unique", "interior")
        )
        return np.where(unique & (interior | ~interior.any()), theta, np.nan)

    def own_estimate(self, points: Points) -> Array:
        """What the learner's wrong lines would make it."""
        if believed := self._believed("theta_hat"):
            return explicit(believed)(points)
        return _root(self.beliefs.get(EQUATION, self.score), points, self.model.law.range)

    @property
    def has_own_estimate(self) -> bool:
        return bool(self.beliefs.keys() & {"L", "l", "log f", "u", "U", EQUATION, "theta_hat"})


@dataclass(frozen=True, kw_only=True)
class Estimate(Quantity):
    """Likelihoods are compared and not estimates, since the top may be flat."""

    key: Key

    def check(self, term: Term, points: Points, given: Mapping[str, Term]) -> None:
        if term.uses("theta"):
            raise Slip("An estimate is a function of the data alone: it cannot have θ in it.")
        if term.uses("y"):
            raise UserError("an estimate uses the whole sample. Put each y in a sum, as in sum(y_i), or use ybar.")
        if self.key.has_own_estimate:
            return super().check(term, points, given)
        every = Points.of(self.key.model).knowing(theta_hat=self.key.estimate)
        typed = term(every)
        missed = ~self._attains(typed) & np.isin(every.index, points.index)
        if not missed.any():
            return None
        refuse_if_rounded(term, typed, self.key.estimate)
        if not np.isfinite(typed[missed]).any() and missed.mean() <= 1 / 2:
            raise UserError(
                f"that has no value for the sample {every.sample(every.plainest(missed))}. Write it another way."
            )
        raise Slip(lambda: self._why(term, typed, missed, every))

    def _attains(self, theta: Array) -> Mask:
        suprema = self.key.model.suprema
        by_size = zip(suprema, np.split(theta, len(suprema)), strict=True)
        return np.concatenate([each.attained_at(part) for each, part in by_size])

    def _why(self, term: Term, typed: Array, missed: Mask, points: Points) -> str:
        model, at = self.key.model, points.plainest(missed)
        example = f"for the sample {points.sample(at)} it gives {number(typed[at], 3)}"
        low, high = model.law.range
        if not np.any(missed & ~(typed < low) & ~(typed > high)) and missed.mean() < 1 / 2:
            return f"That can fall outside the range {model.range.shown}: {example}. Where is the top then?"
        if model.law.moves and np.isneginf(model.law.loglik(points.y[at, : int(points.n[at])], np.array(typed[at]))):
            return f"That can make the data impossible: {example}. Which θ keep every observation in the support?"
        named = self._diagnosis(term, typed, self.key.estimate, points.knowing(theta_hat=self.key.estimate))
        if named.startswith("That is not") and np.isfinite(typed[at]):
            return f"That does not maximise the likelihood: {example}, and another θ does better."
        return named


def _root(equation: Value, points: Points, within: tuple[float, float]) -> Array:
    """A root for each sample, in the range if there is one there. A wrong sign often puts it outside."""
    grid = _ANYWHERE[:, None] + 0 * points.theta

    def at(theta: Array) -> Array:
        return equation(points.at(theta).knowing(theta_hat=theta))

    values = at(grid)
    crosses = (values[1:] * values[:-1] < 0) & (grid[1:] * grid[:-1] > 0)
    inside = (grid[1:] > within[0]) & (grid[:-1] < within[1])
    gentle = 1 / (2 + np.nan_to_num(np.abs(values[1:] - values[:-1]) * np.abs(grid[1:])))  # as a pole is not
    best, columns = np.argmax(crosses * (1 + inside + gentle), axis=0), np.arange(grid.shape[1])
    low, high, sign = grid[best, columns], grid[best + 1, columns], np.sign(values[best, columns])
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        beyond = np.sign(at(middle)) == sign
        low, high = np.where(beyond, middle, low), np.where(beyond, high, middle)
    return np.where(crosses.any(axis=0) & (np.abs(at(low)) < np.abs(values[best, columns]) / 1e3), low, np.nan)
