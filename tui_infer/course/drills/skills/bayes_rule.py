"""The Bayes rule under a given loss, from a conjugate prior."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.one_parameter import posterior_mean
from tui_infer.course.answers.brackets import split_outside_brackets, unwrapped
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.points import Points, Value
from tui_infer.course.drills.marking.quantities import Mistake, Quantity
from tui_infer.course.drills.marking.terms import Term
from tui_infer.course.drills.skills.estimators import FindsEstimator, with_delta
from tui_infer.course.drills.skills.posterior import Posterior
from tui_infer.course.drills.worked import Move
from tui_infer.expressions import parse

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation


@dataclass(frozen=True)
class _Loss:
    """`why` leads to the `rule`. `closed` has that for each family, in the posterior's own a and b."""

    shown: str
    why: str
    rule: str
    closed: Mapping[str, str]


_SLOPE = "Differentiate the posterior expected loss in d. It is least at"
_WEIGHTED = "With a weight w(θ), the posterior expected loss is least at E(wθ | y)/E(w | y). Here that is"
_MEANS = {"gamma": "a/b", "inverse gamma": "b/(a − 1)", "beta": "a/(a + b)", "normal": "a", "Pareto": "a b/(a − 1)"}
_HARMONIC = {"gamma": "(a − 1)/b", "inverse gamma": "b/a", "beta": "(a − 1)/(a + b − 1)", "Pareto": "(a + 1) b/a"}
_MODES = {
    "gamma": "(a − 1)/b",
    "inverse gamma": "b/(a + 1)",
    "beta": "(a − 1)/(a + b − 2)",
    "normal": "a",
    "Pareto": "b",
}
_LOSSES = [
    _Loss("(d − θ)²", _SLOPE, "E(θ | y)", _MEANS),
    _Loss("(d − θ)²/θ", _WEIGHTED, "1/E(1/θ | y)", _HARMONIC),
    _Loss(
        "(d − θ)²/θ²",
        _WEIGHTED,
        "E(1/θ | y)/E(1/θ² | y)",
        {"gamma": "(a − 2)/b", "inverse gamma": "b/(a + 1)", "Pareto": "(a + 2) b/(a + 1)"},
    ),
    _Loss("(d − θ)²/{θ(1 − θ)}", _WEIGHTED, "E(1/(1 − θ) | y)/E(1/{θ(1 − θ)} | y)", {"beta": _MODES["beta"]}),
    _Loss("d/θ − log(d/θ) − 1", _SLOPE, "1/E(1/θ | y)", _HARMONIC),
    _Loss("exp(d − θ) − (d − θ) − 1", _SLOPE, "−log(E(exp(−θ) | y))", {"gamma": "a log(1 + 1/b)", "normal": "a − b/2"}),
    _Loss(
        "|d − θ|",
        "The posterior expected loss has slope P(θ < d | y) − P(θ > d | y), so it is least at the median.",
        "",
        {"normal": "a", "Pareto": "b 2^(1/a)"},
    ),
]
_FACTS = {
    "gamma": "E(θᵏ | y) = Γ(a′ + k)/{Γ(a′) b′ᵏ} and E(exp(−θ) | y) = {b′/(b′ + 1)}^a′",
    "inverse gamma": "E(θᵏ | y) = b′ᵏ Γ(a′ − k)/Γ(a′)",
    "beta": "E(θʲ(1 − θ)ᵏ | y) = B(a′ + j, b′ + k)/B(a′, b′)",
    "normal": "the mean and the median are a′, and E(exp(−θ) | y) = exp(b′/2 − a′)",
    "Pareto": "P(θ > d | y) = (b′/d)^a′ and E(θᵏ | y) = a′b′ᵏ/(a′ − k)",
}
_GIVEN = r" ?\| ?([xyXY]|data)(?=[)\]}])"


class BayesRule(FindsEstimator, Posterior):
    skill = "bayes-rule"
    least_prior = 2  # so that every posterior expected loss is finite
    hints = (
        "Find the posterior. It is in the prior's family.",
        "The rule is the d that makes the posterior expected loss least. Differentiate that in d.",
        "Each expectation is an integral of the posterior's own form, with its parameters changed.",
    )

    @cached_property
    def _loss(self) -> _Loss:
        losses = [each for each in _LOSSES if self.name in each.closed]
        return losses[self.seed % len(losses)]

    @property
    def request(self) -> str:
        return (
            f"{self._prior}To estimate θ by d brings the loss {self._loss.shown}. Find the Bayes rule δ, supposing "
            "that the posterior expected loss is finite."
        )

    def how_to_type(self) -> str:
        return "Type delta = …, in a, b, n and the data. Working may use a', b' and E(… | y)."

    def rewritten(self, text: str) -> str:
        plain = super().rewritten(text)
        if plain != text and "=" not in plain and len(pair := split_outside_brackets(",", unwrapped(plain))) == 2:
            return f"a' = {pair[0]}, b' = {pair[1]}"
        return with_delta(re.sub(_GIVEN, "", plain))

    def _parameters(self, key: Key, points: Points) -> list[Array]:
        points = points.at(points.moved[0])
        return [
            key.beliefs[f"{each}'"](points) if f"{each}'" in key.beliefs else points.known[f"new_{each}"]
            for each in "ab"
        ]

    def moment(self, key: Key, term: Term, variance: bool) -> Value:
        """That of a function of θ is over the posterior."""
        if not term.uses("theta"):
            return super().moment(key, term, variance)

        def value(points: Points) -> Array:
            a, b = self._parameters(key, points)
            mean = posterior_mean(self.name, a, b, lambda theta: term(points.at(theta)))
            if variance:
                mean = posterior_mean(self.name, a, b, lambda theta: (term(points.at(theta)) - mean) ** 2)
            return np.broadcast_to(mean, points.theta.shape)

        return value

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        def closed(forms: Mapping[str, str]) -> Value:
            formula = parse(forms[self.name], ["a", "b"])
            return lambda at: formula.evaluate(dict(zip("ab", self._parameters(key, at), strict=True)))

        rule = closed(self._loss.closed)
        mistakes = [
            Mistake(closed(_MEANS), "That is the posterior mean, which is best under squared error but not here."),
            Mistake(closed(_MODES), "That is the posterior mode. Minimise the posterior expected loss."),
            Mistake(lambda at: at.known["theta_hat"], "That is the maximum likelihood estimate. Bring in the prior."),
            Mistake(
                lambda at: rule(at.knowing(new_a=at.known["a"], new_b=at.known["b"])),
                "That is the best guess before the data. Use the posterior.",
            ),
        ]
        return {**super().quantities(key), "δ": Quantity("the Bayes rule", rule, mistakes=mistakes)}

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        yield from super().moves(algebra)
        loss, (_, a, b) = self._loss, algebra.posterior(self.name)
        yield Move(loss.why, f"δ = {loss.rule}" * bool(loss.rule))
        closed = loss.closed[self.name]
        yield Move(f"In this family, {_FACTS[self.name]}. So", "δ = " + re.sub(r"\b([ab])\b", r"\1′", closed))
        formula = algebra.formula(parse(closed, ["a", "b"]))
        rule = formula.xreplace({algebra.symbol("a"): a, algebra.symbol("b"): b})
        yield Move("", f"= {algebra.write(algebra.tidy(rule) if self.name == 'normal' else rule)}")
