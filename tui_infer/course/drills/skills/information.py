"""The expected information in the sample."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.core.one_parameter import Law
from tui_infer.course.drills.catalogue import catalogue
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.model import FEWEST_THETAS
from tui_infer.course.drills.skills.score import no_derivative, to_score
from tui_infer.course.drills.worked import Move

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation


_NO_FLUX = 1e-4  # of the score's spread: a density that is zero at an end may be left at the root of a rounding error


class Information(Drill):
    skill, wanted = "information", ("i",)
    request = "Give the expected information i(θ) in the sample."
    hints = (
        "Find the score U, and then j, which is minus its derivative.",
        "i = E(j). If j holds a sum over the data, E(U) = 0 often gives its mean with no integral.",
        "If j is awkward, or l has corners, use i = n E(u²), where u is one observation's score.",
    )

    def obstacle(self) -> str:
        return no_information(self.law)

    def how_to_type(self) -> str:
        return "Type i = …, in theta and n."

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        return to_information(algebra)


def no_information(law: Law) -> str:
    if law.whole:
        return no_derivative(law)
    if not law.score_has_mean_zero:
        return (
            "The support moves with θ, and the density is not zero at its end. "
            "So the identities E(U) = 0 and var(U) = E(j), which give information its meaning, need not hold."
        )
    if np.sum(law.information(law.thetas) > 0) < FEWEST_THETAS:
        return "The variance of the score is infinite, or its integral converges too slowly to be worked out."
    return ""


def not_regular(law: Law) -> str:
    """Why the usual theory of bounds, tests and limits fails, if it does."""
    if reason := no_information(law):
        return reason
    if law.moves and np.any(law.flux(law.thetas) > _NO_FLUX * np.sqrt(law.information(law.thetas))):
        return "The support moves with θ, and the density is not zero at its ends, so the usual theory fails."
    return ""


def to_information(algebra: Derivation) -> Iterator[Move]:
    write, model = algebra.write, algebra.model
    if algebra.products is None or model.law.moves:
        entry = catalogue().get(model.name)
        yield Move("One observation's score, the derivative of log f, is", f"u = {write(algebra.unit_score)}")
        how = entry.integral if entry and entry.integral else f"{by_integration(model.law)} gives"
        yield Move(how, f"E(u²) = {write(algebra.information / algebra.n)}")
        yield Move("The score has mean zero, so that is its variance, and variances add:", "i = n E(u²)")
    else:
        yield from to_score(algebra)
        yield Move("Differentiate again, and change the sign:", f"j = {write(algebra.observed)}")
        needed = algebra.in_observed
        for index, t in enumerate(needed):
            how = (
                "The score has mean zero, which shows that"
                if algebra.is_exponential
                else f"{by_integration(model.law)} gives"
            )
            yield Move("" if index else how, f"E({write(t)}) = {write(algebra.mean(t))}")
        yield Move("So" if needed else "That is free of the data, so it is its own expectation:", "i = E(j)")
    yield Move("", f"= {write(algebra.information)}")


def by_integration(law: Law) -> str:
    return "Summing against the probabilities" if law.step else "Integrating against the density"


def with_information(algebra: Derivation) -> Iterator[Move]:
    """The same in brief, for a solution that goes on from there."""
    if algebra.products is None or algebra.model.law.moves:
        yield from to_information(algebra)
        return
    write = algebra.write
    yield Move("The score and the observed information are", f"U = {write(algebra.score)}")
    yield Move("", f"j = {write(algebra.observed)}")
    for index, t in enumerate(algebra.in_observed):
        yield Move("" if index else "To take the expectation of j, use", f"E({write(t)}) = {write(algebra.mean(t))}")
    if algebra.in_observed:
        yield Move("which gives", f"i = {write(algebra.information)}")
    else:
        yield Move("Since j is free of the data, it is its own expectation:", f"i = {write(algebra.information)}")
