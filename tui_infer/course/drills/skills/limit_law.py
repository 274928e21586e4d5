"""The limit law of θ̂: normal in a regular model, and exponential at an end of the support."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.points import (
    Value,
)
from tui_infer.course.drills.marking.quantities import Mistake, Quantity
from tui_infer.course.drills.skills.information import not_regular, with_information
from tui_infer.course.drills.skills.mle import mle_of
from tui_infer.course.drills.worked import Move
from tui_infer.errors import UserError

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation


_ERROR = r"(?:θ̂|theta_?hat)[-−](?:θ|theta)"
_SCALED = re.compile(rf"((sqrt\(n\)|√n|n\^\(1/2\))\*?\({_ERROR}\))?")
_UNSCALED = re.compile(rf"\(?{_ERROR}\)?")
_NORMAL = re.compile(r"(.*?) ?(?:(?:→|-+>|~|=)(?: ?[\^_]?\(?d\)?)?)? ?\b(?:N|[Nn]ormal)\((.*)\)")
_EXPONENTIAL = re.compile(r"(?:.*(?:→|-+>|~) ?)?(?:[Ee]xponential,? with )?mean (?:of |= ?)?(?!\()(.*)")


def normal_law(text: str) -> tuple[str, str, str] | None:
    """What is said to be normal, if anything is, with its mean and variance."""
    if not (found := _NORMAL.fullmatch(text)) or len(parts := split_outside_brackets(",", found[2])) != 2:
        return None
    return found[1].replace(" ", ""), parts[0], parts[1]


class LimitLaw(Drill):
    skill = "limit-law"

    @cached_property
    def _end(self) -> int | None:
        """Which edge of the likelihood θ̂ lies on, 0 or 1, if it always does and the density is positive there."""
        if not self.law.moves or self.law.step or self.law.whole:
            return None
        flux, top = self.law.flux(self.law.thetas), self.model.suprema[-1]
        for side in (0, 1):
            on_edge = top.unique & (top.theta == top.samples.edges[side])
            if on_edge.all() and np.all((flux[side] > 0) & np.isfinite(flux[side])):
                return side
        return None

    @property
    def wanted(self) -> tuple[str, ...]:
        return ("v",) if self._end is None else ("m",)

    def obstacle(self) -> str:
        return not_regular(self.law) if self._end is None else ""

    @property
    def request(self) -> str:
        if self._end is None:
            return "For θ inside the range, √n(θ̂ − θ) tends in law to N(0, v) as n grows. Give v."
        return "The model is not regular: n|θ̂ − θ| tends to an exponential law as n grows. Give its mean, m."

    @property
    def hints(self) -> Sequence[str]:
        if self._end is None:
            return [
                "In a regular model, θ̂ is nearly normal, with variance 1/i(θ).",
                "Find the information. The factor √n leaves that of one observation.",
            ]
        return [
            "Find θ̂. It is set by the observation nearest to an end of the support.",
            "n|θ̂ − θ| exceeds x if all n observations miss a short stretch at that end. What chance has each?",
            "Use (1 − rx/n)ⁿ → exp(−rx), which is the tail of an exponential law with mean 1/r.",
        ]

    def how_to_type(self) -> str:
        return f"Type {self.wanted[0]} = …, in theta."

    def rewritten(self, text: str) -> str:
        if self._end is not None:
            return f"m = {found[1]}" if (found := _EXPONENTIAL.fullmatch(text)) else text
        if not (law := normal_law(text)):
            return text
        subject, mean, variance = law
        if mean == "0" and _SCALED.fullmatch(subject):
            return f"v = {variance}"
        is_centred = mean in ("θ", "theta") and subject in ("", "θ̂", "theta_hat", "thetahat")
        if is_centred or (mean == "0" and _UNSCALED.fullmatch(subject)):
            return f"v = n ({variance})"
        raise UserError("give the law of √n(θ̂ − θ), as N(0, …), or just v.")

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        if (end := self._end) is not None:
            rate: Value = key.beliefs.get("r") or (lambda at: self.law.flux(at.theta)[end])
            mistakes = [Mistake(rate, "That is the rate of the exponential law. Its mean is the reciprocal.")]
            return {
                "r": Quantity("the rate", rate),
                "m": Quantity("the mean", lambda at: 1 / rate(at), mistakes=mistakes),
            }
        mistakes = [
            Mistake(
                lambda at: 1 / key.information(at),
                "That is the variance of θ̂ itself. The factor √n multiplies it by n.",
            ),
            Mistake(key.unit_information, "That is one observation's information. The variance is its reciprocal."),
        ]
        return {"v": Quantity("the limit's variance", lambda at: 1 / key.unit_information(at), mistakes=mistakes)}

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        write = algebra.write
        if self._end is None:
            yield from with_information(algebra)
            yield Move("θ̂ is asymptotically normal about θ with variance 1/i, and √n multiplies that by n:", "v = n/i")
            yield Move("", f"= {write(algebra.tidy(algebra.n / algebra.information, factored=True))}")
            return
        yield from mle_of(self.model).in_brief(algebra)
        rate = algebra.flux(self._end)
        yield Move(
            "n|θ̂ − θ| exceeds x just when no observation falls in the part of the support that would be lost if θ "
            f"{'rose' if self._end else 'fell'} by x/n. That part has probability about rx/n, where r is the "
            "density at the end times the speed at which the end moves, added over the ends that move in:",
            f"r = {write(rate)}",
        )
        yield Move("So the chance is (1 − rx/n)ⁿ, which tends to exp(−rx). That exponential law has mean", "m = 1/r")
        yield Move("", f"= {write(algebra.tidy(1 / rate))}")
