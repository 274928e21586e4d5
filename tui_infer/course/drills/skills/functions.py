"""Skills about a function ψ of θ: the information about it, and the bound on an estimator's variance."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.points import (
    Points,
    Value,
)
from tui_infer.course.drills.marking.quantities import Mistake, Quantity
from tui_infer.course.drills.marking.terms import Term, explicit
from tui_infer.course.drills.skills.information import no_information, not_regular, with_information
from tui_infer.course.drills.worked import Move
from tui_infer.expressions import Expression, parse, rewrite

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation


_PSI = r"(?:psi|ψ)"
_ON_THE_NEW_SCALE = [
    (rf"\b(d|∂)(\^?2|²) ?l ?/ ?(d|∂) ?{_PSI}(\^?2|²)", "l''(ψ)"),
    (rf"(\bd|∂) ?l ?/ ?(d|∂) ?{_PSI}", "U(ψ)"),
    (rf"\b(i|j|U|l'')(\*?\({_PSI}\)|_{_PSI}(\({_PSI}\))?|\*(?= ?=))", r"\1(ψ)"),
    (rf"\bl\*?\({_PSI}\)", "l"),
]


class _OfAFunction(Drill):
    """The `choices` of ψ are for a probability, a positive θ and any other. The seed picks one."""

    choices: tuple[Sequence[str], Sequence[str], Sequence[str]]

    @property
    def choice(self) -> str:
        choices = suited(self.choices, *self.law.range)
        return choices[self.seed % len(choices)]

    @cached_property
    def psi(self) -> Expression:
        return parse(self.choice.partition(";")[0])

    @cached_property
    def slope(self) -> Term:
        return explicit(self.psi.derivative("theta"))

    @cached_property
    def letters(self) -> Mapping[str, Expression]:
        return {**super().letters, "psi": self.psi}

    @property
    def shown_psi(self) -> str:
        return f"ψ = {self.psi}".replace("·", "")

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        return {"dψ/dθ": Quantity("dψ/dθ", self.slope), "dθ/dψ": Quantity("dθ/dψ", lambda at: 1 / self.slope(at))}

    def believed_slope(self, key: Key) -> Value:
        if "dθ/dψ" in key.beliefs:
            return lambda at: 1 / key.beliefs["dθ/dψ"](at)
        return key.beliefs.get("dψ/dθ", self.slope)


class OtherScale(_OfAFunction):
    skill, wanted = "other-scale", ("i(ψ)",)
    choices = (  # each with its inverse, in which θ stands for ψ
        ["log(θ/(1 - θ)); exp(θ)/(1 + exp(θ))", "θ/(1 - θ); θ/(1 + θ)", "1/θ; 1/θ"],
        ["log(θ); exp(θ)", "1/θ; 1/θ", "sqrt(θ); θ^2"],
        ["exp(θ); log(θ)", "exp(-θ); -log(θ)"],
    )
    hints = (
        "Find the information about θ first.",
        "By the chain rule the score is multiplied by dθ/dψ. What does that do to its variance?",
        "Last, write θ in terms of ψ.",
    )

    @property
    def request(self) -> str:
        return f"Give the expected information in the sample about {self.shown_psi}, as a function of ψ."

    def obstacle(self) -> str:
        return no_information(self.law)

    def how_to_type(self) -> str:
        return "Type i(psi) = …, in psi and n."

    def rewritten(self, text: str) -> str:
        return rewrite(text, _ON_THE_NEW_SCALE)

    def shortfall(self, term: Term) -> str:
        in_theta = self.letters.keys() - {"psi"} & term.typed.symbols
        return super().shortfall(term) or ("True. Now write it in terms of ψ." if in_theta else "")

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        slope, i = self.believed_slope(key), key.information
        bend = explicit(self.slope.formula.derivative("theta"))

        def observed(at: Points) -> Array:
            return key.observed(at) / slope(at) ** 2 + key.score(at) * bend(at) / slope(at) ** 3

        mistakes = [
            Mistake(i, "That is still the information about θ. A change of scale brings in (dθ/dψ)²."),
            Mistake(lambda at: i(at) / np.abs(slope(at)), "The factor dθ/dψ must be squared, since i is a variance."),
            Mistake(lambda at: i(at) / slope(at), "The factor dθ/dψ must be squared, since i is a variance."),
            Mistake(lambda at: i(at) * slope(at) ** 2, "The derivative is upside down. It is dθ/dψ that is wanted."),
        ]
        own = {
            "i": Quantity("the information about ψ", lambda at: i(at) / slope(at) ** 2, mistakes=mistakes),
            "U": Quantity("the score for ψ", lambda at: key.score(at) / slope(at)),
            "j": Quantity("the observed information about ψ", observed),
            "l''": Quantity("the second derivative in ψ", lambda at: -observed(at)),
        }
        either = {name: replace(key.quantities[name], others=[f"{name}(ψ)"]) for name in own}
        return {**super().quantities(key), **either, **{f"{name}(ψ)": each for name, each in own.items()}}

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        yield from with_information(algebra)
        psi, write = algebra.symbol("ψ"), algebra.write
        theta = algebra.formula(parse(self.choice.partition(";")[2])).subs(algebra.theta, psi)
        yield Move("On the new scale,", f"θ = {write(theta)}")
        yield Move("", f"dθ/dψ = {write(algebra.tidy(theta.diff(psi)))}")
        yield Move("The score is multiplied by dθ/dψ, and so its variance by the square:", "i(ψ) = i(θ) (dθ/dψ)²")
        yield Move(
            "", f"= {write(algebra.tidy(algebra.information.subs(algebra.theta, theta) * theta.diff(psi) ** 2))}"
        )


class Bound(_OfAFunction):
    skill, wanted = "bound", ("bound",)
    choices = (["θ/(1 - θ)", "θ (1 - θ)", "θ^2"], ["1/θ", "θ^2", "exp(-θ)"], ["θ^2", "exp(θ)"])
    hints = (
        "The bound for θ itself is 1/i(θ), so find the information in the sample.",
        "For ψ, it is multiplied by the square of dψ/dθ.",
    )

    @property
    def request(self) -> str:
        return f"Give the Cramér–Rao bound on the variance of an unbiased estimator of {self.shown_psi}."

    def obstacle(self) -> str:
        return not_regular(self.law)

    def how_to_type(self) -> str:
        return "Type bound = …, in theta and n."

    def rewritten(self, text: str) -> str:
        return re.sub(r"^(var\((T|ψ̂|ψ̃|psi\w*)\)|var) ?≥|^(CRLB|CRB|B) ?=", "bound =", text)

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        slope, i = self.believed_slope(key), key.information
        mistakes = [
            Mistake(lambda at: 1 / i(at), "That is the bound for θ. For ψ, multiply it by (dψ/dθ)²."),
            Mistake(lambda at: slope(at) / i(at), "The derivative must be squared, since this bounds a variance."),
            Mistake(
                lambda at: np.abs(slope(at)) / i(at), "The derivative must be squared, since this bounds a variance."
            ),
            Mistake(
                lambda at: 1 / (slope(at) ** 2 * i(at)), "The derivative is upside down. It is dψ/dθ that is wanted."
            ),
            Mistake(
                lambda at: slope(at) ** 2 * i(at), "Divide by the information: the more there is, the lower the bound."
            ),
        ]
        bound = Quantity("the bound", lambda at: slope(at) ** 2 / i(at), mistakes=mistakes)
        return {**super().quantities(key), "bound": bound}

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        yield from with_information(algebra)
        slope = algebra.tidy(algebra.formula(self.psi).diff(algebra.theta))
        yield Move("The slope of ψ is", f"dψ/dθ = {algebra.write(slope)}")
        yield Move("An unbiased estimator of ψ has at least the variance", "bound = (dψ/dθ)²/i")
        yield Move("", f"= {algebra.write(algebra.tidy(slope**2 / algebra.information))}")


def suited(choices: Sequence[Sequence[str]], low: float, high: float) -> Sequence[str]:
    """Of the functions for a probability, for a positive quantity and for any other, those for this range."""
    return choices[0 if low >= 0 and high <= 1 else 1 if low >= 0 else 2]
