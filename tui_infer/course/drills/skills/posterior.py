"""The posterior from a conjugate prior."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.core.one_parameter import CONJUGATES, conjugate
from tui_infer.course.answers.brackets import split_outside_brackets, unwrapped
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.letters import with_y
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.points import (
    Points,
    but_for_a_factor,
)
from tui_infer.course.drills.marking.quantities import Mistake, Quantity
from tui_infer.course.drills.marking.terms import explicit
from tui_infer.course.drills.skills.log_likelihood import to_loglik
from tui_infer.course.drills.worked import Move
from tui_infer.errors import UserError
from tui_infer.expressions import Expression, parse, rewrite

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation


@dataclass(frozen=True)
class _Family:
    """`names` is a pattern for what people call it, and `kernel` is its density but for a constant."""

    names: str
    described: str
    kernel: str


_FAMILIES = {
    "gamma": _Family("gamma|ga|Γ", "gamma(a, b)", "θ^(a − 1) exp(−bθ)"),
    "inverse gamma": _Family("inv(erse)?[ _-]?gamma|ig", "inverse gamma(a, b)", "θ^(−a − 1) exp(−b/θ)"),
    "beta": _Family("beta|be", "beta(a, b)", "θ^(a − 1) (1 − θ)^(b − 1)"),
    "normal": _Family("normal|n", "N(a, b), whose variance is b", "exp(−(θ − a)²/(2b))"),
    "Pareto": _Family("pareto|par?", "Pareto(a, b), on θ ≥ b", "θ^(−a − 1)"),
}
_LAW = re.compile(
    rf"(?:.*[~=] ?)?({'|'.join(each.names for each in _FAMILIES.values())}) ?(?P<pair>\(.*\))", re.IGNORECASE
)
_SPELLINGS = [
    (r"(π|\bpi|\bp|\bf)\((theta|θ) ?\| ?[xy]\)", "posterior"),
    (r"(π|\bpi|\bp)\((theta|θ)\)", "prior"),
    (r"\b([ab])(\*|_?n|_?1|_post)(?= ?=)", r"\1'"),
]


class Posterior(Drill):
    skill = "posterior"
    wanted: tuple[str, ...] = ("a'", "b'")
    least_prior = 0  # is added to each parameter that is a power of θ or of 1 − θ
    hints: Sequence[str] = (
        "The posterior is proportional to the prior times the likelihood.",
        "Gather the factors that have θ in them, and match them with the prior's own form.",
    )

    @cached_property
    def name(self) -> str:
        found = {conjugate(each) for each in self.model.samples}
        return found.pop() or "" if len(found) == 1 else ""

    def obstacle(self) -> str:
        return (
            "" if self.name else "Its likelihood has the form of no gamma, inverse gamma, beta, normal or Pareto prior."
        )

    @property
    def request(self) -> str:
        return f"{self._prior}The posterior is in the same family. Give its parameters, a′ and b′."

    @property
    def _prior(self) -> str:
        family, letter = _FAMILIES[self.name], self.model.parameter
        clash = f"From here on, {letter} is the prior's, so write θ for yours. " * (letter in ("a", "b"))
        return f"{clash}The prior is {family.described}:\n\n    π(θ) ∝ {family.kernel}.\n\n"

    def how_to_type(self) -> str:
        return "Type a' = …, b' = …, in a, b, n and sums such as sum(y_i^2)."

    @cached_property
    def letters(self) -> Mapping[str, Expression]:
        return {**super().letters, "a": parse("a"), "b": parse("b")}

    def in_our_letters(self, text: str) -> str:
        """A parameter that is called a or b gives way to the prior's, except in a line about the likelihood."""
        if self.model.parameter in ("a", "b") and not re.match(r"(log ?)?[lLUf]\b", text):
            return with_y(text, self.model, ())
        return super().in_our_letters(text)

    def rewritten(self, text: str) -> str:
        if (law := _LAW.fullmatch(text)) and len(split_outside_brackets(",", unwrapped(law["pair"]))) == 2:
            if not re.fullmatch(_FAMILIES[self.name].names, law[1], re.IGNORECASE):
                raise UserError(f"the posterior is in the prior's family, which is {self.name}. Give its parameters.")
            return law["pair"]
        return rewrite(text, _SPELLINGS)

    @cached_property
    def _points(self) -> Points:
        points, samples = Points.of(self.model), self.model.samples
        powers = {"beta": "ab", "normal": ""}.get(self.name, "a")
        points = points.knowing(**{each: points.known[each] + self.least_prior for each in powers})
        priors = zip(*(np.split(points.known[each], len(samples)) for each in "ab"), samples, strict=True)
        a, b = np.concatenate([CONJUGATES[self.name].posterior(*each) for each in priors], axis=1)
        return points.knowing(new_a=a, new_b=b)

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        prior, likelihood = explicit(parse(_FAMILIES[self.name].kernel, ["theta", "a", "b"])), key.quantities["L"].value

        def parameter(own: str, other: str) -> Quantity:
            mistakes = [
                Mistake(lambda at: at.known[f"new_{other}"], "The two parameters have changed places."),
                Mistake(lambda at: at.known[f"new_{own}"] - at.known[own], f"That leaves out the prior's {own}."),
                Mistake(
                    lambda at: at.known[f"new_{own}"] - 1,
                    f"That is out by 1. Compare the powers: the prior's is not {own} itself.",
                ),
                Mistake(
                    lambda at: at.known[f"new_{own}"] + 1,
                    f"That is out by 1. Compare the powers: the prior's is not {own} itself.",
                ),
            ]
            return Quantity(f"{own}′", lambda at: at.known[f"new_{own}"], mistakes=mistakes)

        return {
            "prior": Quantity("the prior", prior, but_for_a_factor),
            "posterior": Quantity("the posterior", lambda at: prior(at) * likelihood(at), but_for_a_factor),
            "a'": parameter("a", "b"),
            "b'": parameter("b", "a"),
        }

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        yield from to_loglik(algebra)
        kernel, a, b = algebra.posterior(self.name)
        write = algebra.write
        yield Move(
            "Multiply the likelihood by the prior, and gather the factors that have θ:", f"π(θ | y) ∝ {write(kernel)}"
        )
        matching = {
            "normal": "Completing the square shows it to be normal, with",
            "Pareto": "That holds where θ is above both b and the data's bound, so it is of the prior's form, with",
        }.get(self.name, "That is of the prior's form, with")
        yield Move(matching, f"a′ = {write(a)},   b′ = {write(b)}")
