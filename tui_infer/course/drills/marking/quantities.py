"""What a name in working is held to, and what is said when a line falls short of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers.mistakes import name_mistake
from tui_infer.course.answers.sampling import ROUNDING
from tui_infer.course.drills.marking.points import (
    Likeness,
    Points,
    Undecided,
    Value,
    agree,
    but_for_a_term,
    exactly,
    surely_agree,
)
from tui_infer.course.drills.marking.terms import Term
from tui_infer.errors import UserError
from tui_infer.expressions import Expression, parse, walk

_MOST_TERMS = 8  # that are each suspected of the slip
_REPAIRS = {
    parse("-x"): "Check the sign of the term {}.",
    parse("n x"): "The term {} is short of a factor n: every observation brings one.",
    parse("x/n"): "The term {} has a factor n too many.",
    parse("2 x"): "The term {} is out by a factor of 2.",
    parse("x/2"): "The term {} is out by a factor of 2.",
    parse("0 x"): "The term {} does not belong.",
}


class Slip(Exception):
    """A false claim. `why` is only worked out if it is to be shown. The learner now believes that `name` is `term`."""

    def __init__(self, why: Callable[[], str] | str, name: str = "", term: Term | None = None) -> None:
        self.why: Callable[[], str] = (lambda: why) if isinstance(why, str) else why
        self.name, self.term = name, term


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that people really give, and what to tell them."""

    value: Value
    why: str


@dataclass(frozen=True)
class Quantity:
    """`title` goes in a sentence. `others` are the names of what else its own name may fairly mean."""

    title: str
    value: Value
    likeness: Likeness = exactly
    mistakes: Sequence[Mistake] = ()
    others: Sequence[str] = ()
    is_single: bool = False  # a function of one observation

    def check(self, term: Term, points: Points, given: Mapping[str, Term]) -> None:
        """Raises Slip if `term` is not this. `given` has what the learner's earlier lines have settled."""
        if self.likeness is but_for_a_term and term.formula.head == "+":  # the rest can only add rounding error
            kept = [each for each in term.formula.operands if not each.symbols <= {"y", "y_i", "n"}]
            term = term.changed(Expression("+", tuple(kept))) if kept[1:] else term.changed((kept or [parse("0")])[0])
        typed, true = self.likeness(term, points), self.likeness(self.value, points)
        if agree(typed, true):
            return
        if term.uses("y") and not self.is_single:
            raise UserError(f"{self.title} is for the whole sample. Put each y in a sum, as in sum(y_i), or use ybar.")
        refuse_if_rounded(term, typed, true)
        raise Slip(lambda: self._diagnosis(term, typed, true, points))

    def at(self, argument: Term) -> "Quantity":
        """Its value at some other θ, where a term or a factor that is free of θ can no longer be told."""
        if self.likeness is not exactly:
            raise Undecided(f"{self.title} is known only up to a constant, so one value of it cannot be checked.")
        return replace(self, value=lambda points: self.value(points.at(argument(points))), mistakes=(), others=())

    def _diagnosis(self, term: Term, typed: Array, true: Array, points: Points) -> str:
        if not np.isfinite(typed).any():
            return "That has no finite value here. Look for division by zero, or the log of a negative number."
        for mistake in self.mistakes:
            if surely_agree(typed, self.likeness(mistake.value, points)):
                return mistake.why
        if named := name_mistake(lambda wrong: surely_agree(typed, wrong), true, points.n):
            return named.replace("the answer", self.title)
        for repaired, why in repairs(term):
            if surely_agree(self.likeness(repaired, points), true):
                return why
        return f"That is not {self.title}."


def without_value(_: Points) -> Array:
    """For a name that stands for whatever the learner chooses."""
    raise UserError("that uses a name before saying what it is. Write the formula itself.")


def repairs(term: Term) -> Iterator[tuple[Term, str]]:
    """The term with one of its parts put right in some usual way, and what to say if that was the slip."""
    parts = term.formula.operands
    if term.formula.head != "+" or term.typed.head != "+" or len(parts) > _MOST_TERMS or not term.is_explicit:
        return
    shown = dict(zip(parts, term.typed.operands, strict=True)) if len(parts) == len(term.typed.operands) else {}
    for repair, why in _REPAIRS.items():
        for at, part in enumerate(parts):
            changed = (*parts[:at], repair.substitute({"x": part}), *parts[at + 1 :])
            yield term.changed(Expression("+", changed)), why.format(str(shown.get(part, part)).removeprefix("−"))


def refuse_if_rounded(term: Term, typed: Array, true: Array) -> None:
    """Send back, and do not mark wrong, a term whose values miss only by the rounding of a decimal in it."""
    if _is_rounded(term) and surely_agree(typed, true, ROUNDING):
        raise UserError("right but for a rounded constant. Type it exactly, as 1/3 or log(2).")


def _is_rounded(term: Term) -> bool:
    """Whether it has a decimal such as 0.693, as opposed to 0.5 or 1.01."""
    numbers = [node.value for node in walk([term.typed]) if node.value not in (np.pi, np.e, np.inf)]
    return any(value * 16 % 1 and len(f"{value:g}".replace(".", "").strip("0")) >= 3 for value in numbers)
