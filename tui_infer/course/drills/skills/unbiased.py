"""The best unbiased estimator, by Lehmann and Scheffé's theorem."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.one_parameter import Extreme, Total, complete_statistic
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.moments import Moment, is_function_of
from tui_infer.course.drills.marking.points import Points, Undecided, agree, surely_agree
from tui_infer.course.drills.marking.quantities import Quantity, Slip, refuse_if_rounded, without_value
from tui_infer.course.drills.marking.terms import THETA, Term, explicit
from tui_infer.course.drills.skills.estimators import FindsEstimator, with_delta
from tui_infer.course.drills.skills.log_likelihood import to_loglik
from tui_infer.course.drills.worked import Move
from tui_infer.errors import UserError
from tui_infer.expressions import Expression, parse
from tui_infer.report.numbers import number

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation

_FUNCTIONS = ("θ", "θ^2", "1/θ", "θ (1 - θ)", "exp(-θ)", "exp(θ)")
_SMALLEST_SAMPLE = 6  # with fewer observations, there may be no unbiased estimator
_MOSTLY = 0.6  # of the values of θ and n: those at which the mean must be known


class Unbiased(FindsEstimator):
    skill = "unbiased"
    hints = (
        "Find a complete sufficient statistic T. By Lehmann and Scheffé, an unbiased function of it is the best.",
        "Find the law of T, and the mean of a natural guess, such as the maximum likelihood estimate.",
        "Correct the guess for its bias. Or take any unbiased estimator, and find its mean given T.",
    )

    @cached_property
    def _choices(self) -> list[tuple[Expression, str]]:
        """Each ψ whose estimator has a closed form, with the kind of form."""
        statistic, thetas = complete_statistic(self.law), self.law.thetas
        functions = [parse(each) for each in _FUNCTIONS if each != "θ (1 - θ)" or self.law.range == (0, 1)]
        if isinstance(statistic, Total):
            forms = [(psi, statistic.form_of(psi.evaluate({"theta": thetas}))) for psi in functions]
            return [(psi, form) for psi, form in forms if form]
        return [(psi, "extreme") for psi in functions[:2]] if statistic else []

    @property
    def psi(self) -> Expression:
        return self._choices[self.seed % len(self._choices)][0]

    def obstacle(self) -> str:
        if not complete_statistic(self.law):
            return (
                "It needs a complete sufficient statistic whose law is known: an extreme, or a total that is normal, "
                "gamma, Poisson, binomial or negative binomial."
            )
        return "" if self._choices else "No simple function of θ has an unbiased estimator in closed form."

    @property
    def request(self) -> str:
        target = "θ" if self.psi == THETA else f"ψ = {self.psi}".replace("·", "")
        return f"Find δ, the unbiased estimator of {target} with least variance. Take n large enough for one to exist."

    def how_to_type(self) -> str:
        return "Type delta = …, using n, ybar, sum(…), max(y) and so on."

    @cached_property
    def letters(self) -> Mapping[str, Expression]:
        return {**super().letters, "psi": self.psi}

    def rewritten(self, text: str) -> str:
        return with_delta(text)

    def points(self, key: Key) -> Points:
        points = super().points(key)
        return points.where(points.n >= _SMALLEST_SAMPLE)

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        return {"δ": _Best("the best unbiased estimator", without_value, drill=self, key=key)}

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        from tui_infer.course.drills.symbolic import unbiased

        yield from to_loglik(algebra)
        form, psi = self._choices[self.seed % len(self._choices)][1], algebra.formula(self.psi)
        statistic = complete_statistic(self.law)
        if isinstance(statistic, Extreme):
            yield from unbiased.from_extreme(algebra, psi, statistic.side)
        else:
            yield from unbiased.from_total(algebra, psi, form)


@dataclass(frozen=True, kw_only=True)
class _Best(Quantity):
    """It is held to the theorem: it must depend on the complete statistic alone, and have the right mean."""

    drill: Unbiased
    key: Key

    def check(self, term: Term, points: Points, given: Mapping[str, Term]) -> None:
        if term.uses("theta_hat") or not term.is_explicit:
            raise UserError("write the estimator out, in terms of the data.")
        if term.uses("theta"):
            raise Slip("An estimator is a function of the data alone: it cannot have θ in it.")
        if term.uses("y"):
            raise UserError("an estimator uses the whole sample. Put each y in a sum, as in sum(y_i), or use ybar.")
        statistic = complete_statistic(self.drill.law)
        if not statistic or not is_function_of(term, statistic):
            with suppress(UserError):
                if agree(*self._means(term, points)):
                    raise Slip("That is unbiased, but not the best. Find its mean given the sufficient statistic.")
            raise Slip("That is not a function of the complete sufficient statistic, as the best estimator must be.")
        means, wanted = self._means(term, points)
        if agree(means, wanted):
            if np.isfinite(means).mean() < _MOSTLY:
                raise Undecided("its mean could be worked out for too few values of θ. It may be infinite.")
            return
        refuse_if_rounded(term, means, wanted)
        raise Slip(lambda: self._bias(term, points, means, wanted))

    def _means(self, term: Term, points: Points) -> tuple[Array, Array]:
        """Its own, and what that should be where it is known."""
        means = Moment(self.drill.law, term)(points)
        return means, np.where(np.isfinite(means), explicit(self.drill.psi)(points), np.nan)

    def _bias(self, term: Term, points: Points, means: Array, wanted: Array) -> str:
        at = int(np.nanargmax(np.abs(means - wanted) / (np.abs(means) + np.abs(wanted))))
        figures = 4 if number(means[at], 4) != number(wanted[at], 4) else 8
        is_plugged_in = surely_agree(term(points), explicit(self.drill.psi)(points.at(points.known["theta_hat"])))
        return (
            f"That is {'the maximum likelihood estimate, which is ' * is_plugged_in}biased: "
            f"with n = {points.n[at]:.0f} and θ = {number(points.theta[at], 3)}, "
            f"its mean is {number(means[at], figures)}, not {number(wanted[at], figures)}."
        )
