"""The three statistics that test θ = θ₀."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.points import (
    Points,
    Value,
)
from tui_infer.course.drills.marking.quantities import Mistake, Quantity
from tui_infer.course.drills.marking.terms import THETA, Term
from tui_infer.course.drills.skills.information import not_regular, with_information
from tui_infer.course.drills.skills.log_likelihood import to_loglik
from tui_infer.course.drills.skills.mle import mle_of
from tui_infer.course.drills.worked import Move

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation


_FEWEST_SAMPLES = 8


class _Test(Drill):
    """θ₀ is the θ at which formulas are compared, and θ̂ may be left as a symbol."""

    wanted = ("W",)
    endings: ClassVar = {**Drill.endings, "0": THETA}
    title: str

    @property
    @abstractmethod
    def _asked(self) -> str: ...

    @abstractmethod
    def _working(self, algebra: Derivation) -> Iterator[Move]: ...

    @property
    def _supposition(self) -> str:
        """Only such samples are compared, so the question and its solution must both say so."""
        edge = ", and not at an edge that the data set" * self.law.moves
        return f"Suppose that θ̂ is inside its range{edge}." * self.model.may_reach_a_bound

    @property
    def request(self) -> str:
        return f"{self._supposition} {self._asked}".lstrip()

    def points(self, key: Key) -> Points:
        points = super().points(key)
        return points.where(np.isfinite(self._key.estimate)) if self._supposition else points

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        yield Move(self._supposition)
        yield from self._working(algebra)

    def obstacle(self) -> str:
        return not_regular(self.law) or self._no_estimate()

    def _no_estimate(self) -> str:
        return (
            ""
            if np.isfinite(self._key.estimate).sum() >= _FEWEST_SAMPLES
            else "The likelihood has no one highest point."
        )

    def how_to_type(self) -> str:
        return "Type W = …, in theta0, n, and theta_hat or the data."

    def rewritten(self, text: str) -> str:
        return re.sub(r"^(w|W_?[A-Za-z]{1,2}|LRT?) ?=", "W =", text)

    def shortfall(self, term: Term) -> str:
        return "" if term.is_explicit else super().shortfall(term)

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        def at_top(points: Points) -> Points:
            return points.at(points.known["theta_hat"])

        def gap(points: Points) -> Array:
            return points.known["theta_hat"] - points.theta

        statistics: dict[str, Value] = {
            "Wald": lambda at: gap(at) ** 2 * key.information(at_top(at)),
            "score": lambda at: key.score(at) ** 2 / key.information(at) + 0 * gap(at),
            "likelihood ratio": lambda at: 2 * (key.loglik(at_top(at)) - key.loglik(at)),
        }
        mistakes = {
            "Wald": [
                Mistake(
                    lambda at: gap(at) * np.sqrt(key.information(at_top(at))), "That is its signed root. Square it."
                ),
                Mistake(lambda at: gap(at) ** 2 * key.information(at), "That has i at θ₀. Wald's has it at θ̂."),
                Mistake(lambda at: gap(at) ** 2 / key.information(at_top(at)), "Divide by the variance, which is 1/i."),
            ],
            "score": [
                Mistake(lambda at: key.score(at) ** 2 / key.observed(at), "That uses j. Use the expected information."),
                Mistake(
                    lambda at: key.score(at) ** 2 * key.information(at), "Divide by the score's variance, which is i."
                ),
                Mistake(lambda at: key.score(at) / np.sqrt(key.information(at)), "That is its signed root. Square it."),
            ],
            "likelihood ratio": [
                Mistake(
                    lambda at: key.loglik(at_top(at)) - key.loglik(at),
                    "That is the fall in l. The statistic is twice it.",
                ),
            ],
        }[self.title]
        return {"W": Quantity(f"the {self.title} statistic", statistics[self.title], mistakes=mistakes)}

    def _at(self, algebra: Derivation, formula: Any, symbol: str) -> Any:
        return formula.subs(algebra.theta, algebra.symbol(symbol))


class Wald(_Test):
    skill, title = "wald", "Wald"
    _asked = "Give the Wald statistic W for testing θ = θ₀, in its χ² form, with the expected information at θ̂."
    hints = (
        "It is the squared distance of θ̂ from θ₀, in standard errors.",
        "The variance of θ̂ is about 1/i(θ̂). Find i(θ), and put θ̂ in it.",
    )

    def obstacle(self) -> str:
        """Finding that out does the slow part of marking in advance."""
        if reason := super().obstacle():
            return reason
        is_known = np.isfinite(self.law.information(self.points(self._key).known["theta_hat"]))
        return "" if is_known.sum() >= _FEWEST_SAMPLES else "The information at θ̂ could not be worked out accurately."

    def points(self, key: Key) -> Points:
        points = super().points(key)
        return points.where(np.isfinite(self._key.estimate[points.index])).thinned()

    def _working(self, algebra: Derivation) -> Iterator[Move]:
        yield from with_information(algebra)
        yield from mle_of(self.model).in_brief(algebra, inside=self.model.may_reach_a_bound)
        gap = algebra.symbol("θ̂") - algebra.symbol("θ₀")
        yield Move("Measure the distance of θ̂ from θ₀ against its variance, 1/i(θ̂):", "W = (θ̂ − θ₀)² i(θ̂)")
        yield Move("", f"= {algebra.write(gap**2 * self._at(algebra, algebra.information, 'θ̂'))}")


class ScoreTest(_Test):
    skill, title = "score-test", "score"
    _asked = "Give the score statistic W for testing θ = θ₀, in its χ² form, with the expected information."
    hints = (
        "Under the hypothesis, U(θ₀) has mean zero and variance i(θ₀).",
        "Find U and i, and put θ₀ in both. The statistic is U² over its variance.",
    )

    def _working(self, algebra: Derivation) -> Iterator[Move]:
        yield from with_information(algebra)
        yield Move("The score of the sample is", f"U = {algebra.write(algebra.score)}")
        yield Move("Under the hypothesis, U(θ₀) has mean zero and variance i(θ₀). So", "W = U(θ₀)²/i(θ₀)")
        statistic = algebra.of_means(algebra.tidy(algebra.score, factored=True) ** 2 / algebra.information)
        yield Move("", f"= {algebra.write(self._at(algebra, statistic, 'θ₀'))}")


class LikelihoodRatio(_Test):
    skill, title = "likelihood-ratio", "likelihood ratio"
    hints = (
        "It is twice the fall in the log likelihood, from θ̂ to θ₀.",
        "Write down l(θ), put in each value, and subtract. Terms that are free of θ cancel.",
    )

    @property
    def _asked(self) -> str:
        where = ", where the likelihood at θ₀ is positive" * self.law.moves
        return f"Give the likelihood ratio statistic W for testing θ = θ₀, as twice a difference of logs{where}."

    def obstacle(self) -> str:
        return self._no_estimate()

    def _working(self, algebra: Derivation) -> Iterator[Move]:
        yield from to_loglik(algebra)
        yield from mle_of(self.model).in_brief(algebra, inside=self.model.may_reach_a_bound)
        yield Move("The statistic is twice the fall in l, from its top to θ₀:", "W = 2{l(θ̂) − l(θ₀)}")
        yield Move("", f"= {algebra.write(algebra.fall(algebra.symbol('θ̂'), algebra.symbol('θ₀')))}")
