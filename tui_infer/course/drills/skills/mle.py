"""The maximum likelihood estimate, or the equation that it solves."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from tui_infer.core.one_parameter import has_closed_form
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.model import Model
from tui_infer.course.drills.skills.log_likelihood import to_loglik
from tui_infer.course.drills.skills.score import to_score
from tui_infer.course.drills.worked import LEFT_UNSOLVED, Move, NoClosedForm
from tui_infer.errors import UserError

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation


_CASES = re.compile(
    r"([^=]+= ?)?([^=]+?),? (?:if|when|for) ([^=]+?) ?([<>≤≥]) ?([^=]+?)"
    r"(?:[,;] (?:and |else |otherwise )?| else | and )(?:[^=]+= ?)?([^=]+)"
)
_SEVERAL_ROOTS = " It may have several roots, so compare their likelihoods."
_OUTERMOST = 8  # points at each end of the grid, where the score may be rounding error


class Mle(Drill):
    skill, wanted = "mle", ("theta_hat",)

    @cached_property
    def takes_equation(self) -> bool:
        """Whether the top is usually a smooth one, at the root of an equation that is worse than a quadratic."""
        points = self.points(self._key)
        curved = self._key.observed(points.at(points.known["theta_hat"])) > 0
        is_smooth = not self.law.whole and self.model.suprema[-1].interior.any() and curved.any()
        return bool(is_smooth and not has_closed_form(self.model.samples[-1]))

    @property
    def request(self) -> str:
        if not self.takes_equation:
            return "Find the maximum likelihood estimate θ̂."
        if self.model.is_typed:
            return (
                "Find the maximum likelihood estimate θ̂ or, if you find no closed form, the equation that it solves "
                "inside the range."
            )
        return "Give the equation that the maximum likelihood estimate θ̂ solves inside the range. Leave it unsolved."

    @property
    def hints(self) -> Sequence[str]:
        if self.law.moves:
            return [
                "Write down the log likelihood, and the values of θ at which the likelihood is positive.",
                "Sketch it. Does it turn, or is it highest at an end?",
            ]
        last = "Solve for θ. Then ask whether the root is a maximum, and whether it always lies in the range."
        return [
            "Write down the log likelihood, and differentiate it.",
            "Ask where the score passes from positive to negative: usually, where it is zero.",
            *[last] * (not self.takes_equation),
        ]

    def obstacle(self) -> str:
        if not any(np.isfinite(each.theta).any() for each in self.model.suprema):
            return "The likelihood goes on rising as θ goes to infinity, so it has no maximum."
        return ""

    def how_to_type(self) -> str:
        if self.takes_equation:
            return "Type an equation in theta, n and sums such as sum(y_i^2)."
        return "Type theta_hat = …, using n, ybar, sum(…), max(y) and so on."

    def rewritten(self, text: str) -> str:
        """An estimate in two cases becomes one formula. The cases of a maximum meet, so a tie may take their mean."""
        has_two_cases = len(re.findall(r"[<>≤≥]|\b(?:if|when|for)\b", text)) in (2, 4)
        if not has_two_cases or re.match(r"(l|L|U|j)\b", text) or not (found := _CASES.fullmatch(text)):
            return text
        name, first, left, sign, right, second = found.groups()
        side = f"sign(({left}) - ({right}))" if sign in ">≥" else f"sign(({right}) - ({left}))"
        if found_other := re.fullmatch(r"(.+?),? (?:if|when|for) (.+?) ?([<>≤≥]) ?(.+)", second):
            second, is_opposite = found_other[1], (found_other[3] in ">≥") != (sign in ">≥")
            if not (is_opposite and (found_other[2], found_other[4]) == (left, right)):
                raise UserError("give the second case as 'otherwise', or use max or min.")
        return f"{name or ''}({first}) (1 + {side})/2 + ({second.removesuffix('otherwise').strip(' ,')}) (1 - {side})/2"

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        if not self.model.suprema[-1].interior.any():
            yield from to_loglik(algebra)
            yield self._at_an_end(algebra)
            return
        if self.law.whole:
            yield from to_loglik(algebra)
            raise NoClosedForm
        yield from to_score(algebra)
        if algebra.has_corners:
            yield Move(
                "It steps down at each observation, and passes zero where as many lie above θ as below. So",
                "θ̂ = median(y)",
            )
        elif self.takes_equation:
            yield Move("At a maximum inside the range it is zero, so θ̂ solves", _balanced(algebra, algebra.score))
            yield Move(LEFT_UNSOLVED + (self._is_the_top("The root is") or _SEVERAL_ROOTS))
        else:
            yield from self._by_solving(algebra)

    def _by_solving(self, algebra: Derivation) -> Iterator[Move]:
        cleared, roots = algebra.solutions(algebra.score)
        yield Move("Set it to zero:", _balanced(algebra, algebra.score))
        if is_quadratic := bool(roots[1:]) and roots[0] != -roots[1]:
            yield Move("Clear the fractions, to leave a quadratic:", f"{algebra.write(cleared)} = 0")
        line, root = self._solved(algebra, roots)
        if line != f"θ̂ = {root}":
            yield Move("The root is", f"θ = {root}")
            yield Move("If that is outside the range, the likelihood is highest at the nearer end. So", line)
        else:
            yield Move("The root that gives the maximum is" if is_quadratic else "Solve for θ:", line)
            yield Move("" if is_quadratic else self._is_the_top("This is").strip())

    def _solved(self, algebra: Derivation, roots: list[Any]) -> tuple[str, str]:
        """The first root that attains the supremum, when it is kept within the range if need be; and the root."""
        low, high = self.model.range.low, self.model.range.high
        for form in ("{}", f"max({{}}, {low})", f"min({{}}, {high})", f"min(max({{}}, {low}), {high})"):
            for root in (algebra.write(algebra.of_means(each)) for each in roots):
                if self.accepts(line := f"θ̂ = {form.format(root)}"):
                    return line, root
        raise NoClosedForm

    def _at_an_end(self, algebra: Derivation) -> Move:
        lows, highs = algebra.edges
        if not self.model.suprema[-1].unique.any() and lows and highs:
            flat = "The likelihood is the same at every such θ, so any of them will do. The midpoint is"
            return Move(flat, f"θ̂ = {algebra.write(algebra.tidy((lows[0] + highs[0]) / 2))}")
        for edges, trend, end in ((lows, "falls", "least"), (highs, "rises", "greatest")):
            with suppress(NoClosedForm):
                reason = f"That {trend} as θ grows, so it is highest at the {end} θ that the data allow:"
                return Move(reason, self._solved(algebra, edges)[0])
        raise NoClosedForm

    def _is_the_top(self, subject: str) -> str:
        """Said only if the score never passes from negative to positive, on any sample that is tried."""
        for samples in self.model.samples:
            signs = np.sign(self.law.sample_score(samples.y, samples.grid[_OUTERMOST:-_OUTERMOST]))
            if np.any(np.diff(signs, axis=0) > 0):
                return ""
        return f" {subject} the maximum, since the score is positive before it and negative after."

    def in_brief(self, algebra: Derivation, inside: bool = False) -> Iterator[Move]:
        """The estimate alone, if a closed form was found, for a solution that may suppose it `inside` the range."""
        answer = self.model_answer()
        if inside and answer.startswith(("θ̂ = max(", "θ̂ = min(")):
            answer = f"θ̂ = {self._solved(algebra, algebra.solutions(algebra.score)[1])[1]}"
        if answer.startswith("θ̂"):
            yield Move(f"{'Inside the range, the' if inside else 'The'} maximum likelihood estimate is", answer)


@lru_cache(maxsize=8)
def mle_of(model: Model) -> Mle:
    """One for all the solutions that lean on it."""
    return Mle(model)


def _balanced(algebra: Derivation, score: Any) -> str:
    """U = 0, with the negative terms taken across."""
    terms = score.as_ordered_terms()
    negative = [term for term in terms if algebra.write(term).startswith("−")]
    if len(negative) in (0, len(terms)):
        return f"{algebra.write(-score if negative else score)} = 0"
    return f"{algebra.write(score - sum(negative))} = {algebra.write(-sum(negative))}"
