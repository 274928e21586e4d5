"""The risk function of a given estimator, under a given loss."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.one_parameter import Extreme, complete_statistic, is_combination
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.letters import own_letter, with_y
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.moments import Moment
from tui_infer.course.drills.marking.points import Points, Value
from tui_infer.course.drills.marking.quantities import Mistake, Quantity
from tui_infer.course.drills.marking.terms import THETA, explicit
from tui_infer.course.drills.skills.averages import NO_AVERAGE, Average, average_for
from tui_infer.course.drills.skills.estimators import with_delta
from tui_infer.course.drills.skills.information import by_integration
from tui_infer.course.drills.worked import Move
from tui_infer.expressions import Expression, parse, rewrite

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation

_SPELLINGS = [
    (r"^((the )?[Rr]isk|R)(\([^=]*\))?(?= ?=)", "R"),
    (r"\b(MSE|mse)(\([^()]*\))?", "mse"),
    (r"\b([Bb]ias(\(δ\))?|[bB]\(δ\))", "bias"),
    (r"\+ ?c\b", "+ (c)"),  # which is no constant to be dropped
    (r"\b(E|var)_(θ|theta)", r"\1"),
]


class Risk(Drill):
    """The seed picks between cT and a + bT, between two losses, and between an extreme and an average for T."""

    skill, wanted = "risk", ("R",)

    @cached_property
    def _extreme(self) -> Extreme | None:
        """The complete statistic, if that is the largest or the least observation and is to be T."""
        statistic, support = complete_statistic(self.law), self.model.support
        if not isinstance(statistic, Extreme) or (self.seed // 4 % 2 and average_for(self.law)):
            return None
        moving, fixed = (support.low, support.high) if statistic.side else (support.high, support.low)
        return statistic if moving == THETA and not fixed.symbols else None

    @cached_property
    def _average(self) -> Average:
        average = average_for(self.law)
        assert average
        return average

    @property
    def _statistic(self) -> str:
        return ("max(y)", "min(y)")[self._extreme.side] if self._extreme else self._average.shown

    @cached_property
    def _psi(self) -> Expression | None:
        """What is estimated: a function of θ in which the mean of T is linear, or else None for that mean itself."""
        if self._extreme:
            return THETA
        thetas, means = self.law.thetas, self._average.moment(self.law.thetas)
        functions = map(parse, ("θ", "θ^2", "1/θ"))
        return next((each for each in functions if is_combination(means, each.evaluate({"theta": thetas}))), None)

    @property
    def _target(self) -> str:
        return "θ" if self._psi == THETA else "ψ"

    @property
    def _constants(self) -> str:
        """Never the letter of a typed model's parameter."""
        forms = [each for each in ("c", "ab") if self.model.parameter not in each]
        return forms[self.seed % len(forms)]

    @property
    def _estimator(self) -> str:
        return "cT" if self._constants == "c" else "a + bT"

    @property
    def _divisor(self) -> str:
        """Of the squared error."""
        if not self.seed // 2 % 2 or self._psi != THETA or self.law.range[0] < 0:
            return ""
        return "{θ(1 − θ)}" if self.law.range == (0, 1) else "θ²"

    def obstacle(self) -> str:
        return "" if self._extreme or average_for(self.law) else NO_AVERAGE

    @property
    def request(self) -> str:
        meaning = f"E({self._average.named})" if self._psi is None else str(self._psi)
        target = "θ" if self._psi == THETA else f"ψ = {meaning}"
        constants = "a constant c" if self._constants == "c" else "constants a and b"
        loss = f"(δ − {self._target})²" + f"/{self._divisor}" * bool(self._divisor)
        where = "" if np.isfinite(self._moments[1](self._points)).all() else ", where it is finite"
        return (
            f"Let T = {self._statistic}. For {constants}, δ = {self._estimator} estimates {target}, with the loss "
            f"{loss}. Give its risk function R(θ){where}."
        )

    @property
    def hints(self) -> Sequence[str]:
        first = "Find the chance that all n observations lie on one side of a point. That gives the law of T."
        return [
            "The risk is the expected loss. The mean squared error is the variance plus the square of the bias.",
            first if self._extreme else f"Find E({self._average.named}) and var({self._average.named}).",
            "From the mean and variance of T, get those of δ. A factor is squared in a variance.",
        ]

    def how_to_type(self) -> str:
        return f"Type R = …, in {', '.join(self._constants)}, theta and n. Working may use T, delta and bias."

    @cached_property
    def letters(self) -> Mapping[str, Expression]:
        statistic, constants = parse(self._statistic, [], sample="y"), {each: parse(each) for each in self._constants}
        estimator = parse(self._estimator, [*constants, "T"]).substitute({"T": statistic})
        psi = {"psi": self._psi} if self._psi else {}
        return {**super().letters, **constants, **psi, "T": statistic, "delta": estimator}

    def in_our_letters(self, text: str) -> str:
        """A parameter that is called δ gives way to the estimator."""
        return with_y(text, self.model, ()) if own_letter(self.model) == "delta" else super().in_our_letters(text)

    def rewritten(self, text: str) -> str:
        text = with_delta(text) if self._psi else re.sub(r"\bpsi\b", "ψ", with_delta(text))
        text = rewrite(text, _SPELLINGS)
        return text if self._divisor else re.sub("^mse", "R", text)

    @cached_property
    def _moments(self) -> tuple[Value, Value]:
        """The mean and variance of T."""
        if self._extreme:
            statistic = explicit(parse(self._statistic, [], sample="y"))
            return Moment(self.law, statistic), Moment(self.law, statistic, variance=True)
        return self._average.mean, lambda at: self._average.variance(at) / at.n

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        mean, spread = self._moments
        psi, divisor = explicit(self._psi) if self._psi else mean, explicit(parse(self._divisor or "1", ["theta"]))
        factor = explicit(parse(self._constants[-1]))

        def own_bias(at: Points) -> Array:
            return at.known["a"] * ("a" in self._constants) + factor(at) * mean(at) - psi(at)

        bias: Value = key.beliefs.get("bias", own_bias)

        def risk(variance: Value, squared_bias: Value = lambda at: bias(at) ** 2) -> Value:
            return lambda at: (variance(at) + squared_bias(at)) / divisor(at)

        def variance(at: Points) -> Array:
            return factor(at) ** 2 * spread(at)

        def mse(at: Points) -> Array:
            return variance(at) + bias(at) ** 2

        mistakes = [
            Mistake(risk(variance, lambda at: 0 * at.n), "That is only the variance's share. Add the squared bias."),
            Mistake(risk(lambda at: 0 * at.n), "That is only the squared bias. Add the variance."),
            Mistake(risk(variance, bias), "The bias must be squared."),
            Mistake(risk(lambda at: factor(at) * spread(at)), f"In the variance, {factor} must be squared."),
            Mistake(
                risk(lambda at: at.n * variance(at)), "The variance is n times too large. T uses all n observations."
            ),
            Mistake(mse, f"That is the mean squared error. This loss divides it by {self._divisor.strip('{}')}."),
        ]
        return {
            "R": Quantity("the risk", risk(variance), mistakes=mistakes),
            "bias": Quantity("the bias", bias),
            "mse": Quantity("the mean squared error", mse),
            **({} if self._psi else {"ψ": Quantity("ψ", psi)}),
        }

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        write, tidy = algebra.write, algebra.tidy
        if self._extreme:
            mean, variance = algebra.moments_of_extreme()
            known = f"{algebra.law_of_extreme(self._extreme.side)} Integrating against its density,"
            yield Move(known, f"E(T) = {write(mean)}")
        else:
            t, named = algebra.formula(self._average.t), self._average.named
            mean, variance = algebra.mean(t), tidy(algebra.variance(t) / algebra.n)
            yield Move(f"{by_integration(self.law)} gives", f"E({named}) = {write(mean)}")
            yield Move("", f"var({named}) = {write(algebra.variance(t))}")
            yield Move("T is the average of n of these, so", f"E(T) = {write(mean)}")
        yield Move("", f"var(T) = {write(variance)}")
        factor, shift = algebra.symbol(self._constants[-1]), algebra.symbol("a") * int("a" in self._constants)
        bias = shift + tidy(factor * mean - (algebra.formula(self._psi) if self._psi else mean))
        yield Move(f"The bias of δ is its mean less {self._target}:", f"bias = {write(bias)}")
        yield Move("", f"var(δ) = {write(factor**2 * variance)}")
        divided = f"{{var(δ) + bias²}}/{self._divisor}" if self._divisor else "var(δ) + bias²"
        yield Move("The mean squared error is the variance plus the squared bias. So", f"R = {divided}")
        divisor = algebra.formula(parse(self._divisor or "1", ["theta"]))
        yield Move("", f"= {write(tidy(factor**2 * variance / divisor) + bias**2 / divisor)}")
