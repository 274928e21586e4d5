"""The limit law of a smooth function of an average, or of θ̂."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.core.one_parameter import rank
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.points import Value
from tui_infer.course.drills.marking.quantities import Mistake, Quantity
from tui_infer.course.drills.marking.terms import THETA, explicit
from tui_infer.course.drills.skills.averages import NO_AVERAGE, Average, average_for
from tui_infer.course.drills.skills.functions import suited
from tui_infer.course.drills.skills.information import by_integration, not_regular, with_information
from tui_infer.course.drills.skills.limit_law import normal_law
from tui_infer.course.drills.worked import Move
from tui_infer.errors import UserError
from tui_infer.expressions import Expression, parse

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation

# For a probability, for a positive quantity and for any other. θ stands for the argument.
_FUNCTIONS = (["log(θ/(1 - θ))", "θ (1 - θ)", "log(θ)"], ["log(θ)", "1/θ", "sqrt(θ)", "θ^2"], ["θ^2", "exp(θ)"])


class DeltaMethod(Drill):
    skill, wanted = "delta-method", ("v",)

    @cached_property
    def _choices(self) -> list[tuple[Average | None, str]]:
        """An average, or None for θ̂, with a function of it."""
        choices: list[tuple[Average | None, str]] = []
        average, is_regular = average_for(self.law), not not_regular(self.law)
        if average and (average.is_simple or not is_regular):
            values = average.t.evaluate({"y": np.concatenate([self.law.rule(each).y for each in self.law.thetas])})
            choices += [(average, each) for each in suited(_FUNCTIONS, np.nanmin(values), np.nanmax(values))]
        if is_regular and (not choices or rank(self.law) == 1):
            choices += [(None, each) for each in suited(_FUNCTIONS, *self.law.range)]
        return choices

    @property
    def _average(self) -> Average | None:
        return self._choices[self.seed % len(self._choices)][0]

    @cached_property
    def _g(self) -> Expression:
        return parse(self._choices[self.seed % len(self._choices)][1], ["theta"])

    @property
    def _limit(self) -> str:
        return "m" if self._average else "θ"

    def obstacle(self) -> str:
        return "" if self._choices else f"{NO_AVERAGE} {not_regular(self.law)}"

    @property
    def request(self) -> str:
        g = f"g({self._limit}) = {self._g.substitute({'theta': parse(self._limit)})}".replace("·", "")
        if average := self._average:
            given, estimate = f"Let T = {average.shown}, m = E(T) and {g}.", "T"
        else:
            given, estimate = f"Let {g}, with θ inside the range.", "θ̂"
        return f"{given} As n grows, √n{{g({estimate}) − g({self._limit})}} tends in law to N(0, v). Give v."

    @property
    def hints(self) -> Sequence[str]:
        if average := self._average:
            first = f"By the central limit theorem, √n(T − m) is nearly normal. Find m and var({average.named})."
        else:
            first = "√n(θ̂ − θ) is nearly normal, with variance n/i. Find the information."
        return [
            first,
            f"Near {self._limit}, g is nearly a straight line. What does its slope do to a variance?",
            *["Take the slope at m, and then write m in terms of θ."] * bool(average),
        ]

    def how_to_type(self) -> str:
        return "Type v = …, in theta."

    @cached_property
    def letters(self) -> Mapping[str, Expression]:
        statistic = {"T": parse(self._average.shown, [], sample="y")} if self._average else {}
        return {**super().letters, **statistic}

    def rewritten(self, text: str) -> str:
        text = text.replace("dψ/dθ(m)", "g'(m)").replace("dψ/dθ", "g'")
        if not (law := normal_law(text)):
            return text
        subject, mean, variance = law
        is_scaled = re.match(r"sqrt\(n\)|√n|n\^", subject) or (not subject and mean == "0")
        if mean == "0" and (is_scaled or re.search("[-−]", subject)):
            return f"v = {variance}" if is_scaled else f"v = n ({variance})"
        if is_scaled:
            raise UserError("the limit has mean 0. Give it as N(0, …), or just v.")
        return f"g({self._limit}) = {mean}, v = n ({variance})"

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        average, g, derivative = self._average, explicit(self._g), explicit(self._g.derivative("theta"))
        limit: Value = key.beliefs.get("m", average.mean) if average else explicit(THETA)
        spread: Value = average.variance if average else lambda at: 1 / key.unit_information(at)
        name = "g'(m)" if average else "g'"
        slope: Value = key.beliefs.get(name) or (lambda at: derivative(at.at(limit(at))))
        unsquared = "The slope of g must be squared, since v is a variance."
        mistakes = [
            Mistake(spread, "That is the variance before g is applied. Multiply it by the squared slope of g."),
            Mistake(lambda at: slope(at) * spread(at), unsquared),
            Mistake(lambda at: np.abs(slope(at)) * spread(at), unsquared),
            Mistake(lambda at: spread(at) / slope(at) ** 2, "Multiply by the squared slope of g. Do not divide."),
            Mistake(lambda at: derivative(at) ** 2 * spread(at), "That takes the slope of g at θ. Take it at m."),
            Mistake(lambda at: slope(at) ** 2 * spread(at) / at.n, "The factor √n takes n out of the variance."),
        ]
        found = {
            "v": Quantity("the limit's variance", lambda at: slope(at) ** 2 * spread(at), mistakes=mistakes),
            "g": Quantity("g", g),
            "g'": Quantity("the slope of g", derivative, others=["g'(m)"] * bool(average)),
        }
        at_the_limit = {
            "m": Quantity("the mean of T", limit),
            "g(m)": Quantity("g(m)", lambda at: g(at.at(limit(at)))),
            "g'(m)": Quantity("the slope of g at m", slope),
        }
        return found | at_the_limit if average else found

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        write, slope = algebra.write, algebra.formula(self._g).diff(algebra.theta)
        if average := self._average:
            t, spread_shown = algebra.formula(average.t), f"var({average.named})"
            spread, slope = algebra.variance(t), slope.subs(algebra.theta, algebra.mean(t))
            yield Move(f"{by_integration(self.law)} gives", f"m = {write(algebra.mean(t))}")
            yield Move("", f"{spread_shown} = {write(spread)}")
            known = f"By the central limit theorem, √n(T − m) tends in law to N(0, {spread_shown})."
        else:
            yield from with_information(algebra)
            spread, spread_shown = algebra.n / algebra.information, "n/i"
            known = "So √n(θ̂ − θ) tends in law to N(0, n/i)."
        slope = algebra.tidy(slope)
        yield Move(f"{known} The slope of g is", f"g′({self._limit}) = {write(slope)}")
        yield Move("The delta method multiplies the variance by its square:", f"v = g′({self._limit})² {spread_shown}")
        yield Move("", f"= {write(algebra.tidy(slope**2 * spread, factored=True))}")
