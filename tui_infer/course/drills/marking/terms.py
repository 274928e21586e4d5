"""One side of a line of working: a formula, which may use names such as U, l(θ̂) and E(y²)."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.drills.marking.points import Points, Value
from tui_infer.errors import UserError, quoted
from tui_infer.expressions import EACH, Expression, Forks, UnsummedError, compile_together, parse

THETA, ESTIMATE, ZERO = parse("theta"), parse("theta_hat"), parse("0")
_ONE_Y, _EACH_Y = parse("y"), parse("y" + EACH)
_MOST_NAMES = 12  # in one side: each may be an integral
_BEFORE = r"(?<![A-Za-zα-ω_`\u0300-\u036f])(?<!_[{(])(?<![xy]\[)"
_AFTER = r"(?![A-Za-z0-9_α-ω\u0300-\u036fᵢ₀-₉'])"
_DATA = re.compile(r"[xyXY](_?i|ᵢ)?|[xy]_?1.*")  # as an argument, which says nothing new


@dataclass(frozen=True, eq=False)
class Term:
    """`formula` is in θ, θ̂, the data and the `named` quantities. If it is just one name, that is its `subject`."""

    typed: Expression
    formula: Expression
    named: Mapping[str, Value] = field(default_factory=dict)
    is_explicit: bool = True
    subject: str = ""
    argument: "Term | None" = None  # of the subject, if that is not θ
    inner: frozenset[str] = frozenset()  # the symbols in its names' arguments

    def __str__(self) -> str:
        return str(self.typed).replace("`", "")

    def __call__(self, points: Points) -> Array:
        values = points.values | {name: value(points) for name, value in self.named.items()}
        return np.broadcast_to(self._compiled(values)[0], points.theta.shape)

    @cached_property
    def _compiled(self) -> Callable[[Mapping[str, Array]], list[Array]]:
        return compile_together([self.formula])

    def uses(self, *symbols: str) -> bool:
        return not (self.formula.symbols | self.inner).isdisjoint(symbols)

    @property
    def is_zero(self) -> bool:
        return self.formula == ZERO

    def changed(self, formula: Expression) -> Self:
        return replace(self, formula=formula)


def explicit(formula: Expression) -> Term:
    return Term(formula, formula)


@dataclass(frozen=True)
class Vocabulary:
    """`letters` are symbols with what they stand for, `singles` are functions of one observation, and `names` are
    quantities that have a value for a sample. `sample` has the letters for the data, and `moment` gives E or var."""

    moment: Callable[[Term, bool], Value]
    letters: Mapping[str, Expression]
    singles: Mapping[str, Expression]
    names: Mapping[str, Value]
    sample: str

    def read(self, text: str, forks: Forks) -> Term:
        known = sorted([*self.singles, *self.names, "E", "var"], key=len, reverse=True)
        pattern = re.compile(f"{_BEFORE}({'|'.join(map(re.escape, known))}){_AFTER}")
        pieces, found = [], {}
        while match := pattern.search(text):
            end = _bracket_end(text, match.end(), spaced=match[1] in ("E", "var"))
            name = text[match.start() : end].replace("`", "")
            found[name] = match[1], self._argument(match[1], text[match.end() : end].strip()[1:-1], forks)
            pieces += [text[: match.start()], f"`{name}{EACH * (match[1] in self.singles)}`"]
            text = text[end:]
            if len(pieces) > 2 * _MOST_NAMES:
                raise UserError(f"one formula may use {_MOST_NAMES} names such as U or E(y). Write it more simply.")
        return self._term("".join([*pieces, text]), found, forks)

    def _argument(self, name: str, text: str, forks: Forks) -> Term | None:
        if name in ("E", "var"):
            if not text:
                raise UserError(f"{name} needs brackets, as in {name}(y).")
            return self.read(text, forks)
        rest = [each for each in split_outside_brackets("[;,|]", text) if each and not _DATA.fullmatch(each)]
        if rest[1:]:
            raise UserError(f"{name} is a function of θ alone here, and not of {quoted(text)}.")
        argument = self.read(rest[0], forks) if rest else None
        if argument and not argument.is_explicit:
            raise UserError(f"write the argument of {name} out, or put a space before the bracket for a product.")
        return None if argument and argument.formula == THETA else argument

    def _term(self, text: str, found: Mapping[str, tuple[str, Term | None]], forks: Forks) -> Term:
        named: dict[str, Value] = {}
        singles: dict[str, Expression] = {}
        inner: set[str] = set()
        for shown, (name, argument) in found.items():
            if name in self.singles:
                singles[shown + EACH] = self.singles[name].substitute({"theta": argument.formula} if argument else {})
            elif argument and name in ("E", "var"):
                named[shown] = self.moment(argument, name == "var")
                inner |= {"theta"}
            else:
                named[shown] = _at(self.names[name], argument)
                inner |= argument.formula.symbols | argument.inner if argument else {"theta"}
                inner |= {"y_i"}
        typed, y = self._parsed(text, [*self.letters, *named, *singles], forks)
        meanings = {name: each.substitute({"y": y}) for name, each in singles.items()}
        others = {letter + ending: y for letter in self.sample for ending in ("", EACH)}
        formula = typed.substitute({**self.letters, **meanings, **others})
        is_name = typed.head == "symbol" and len(found) == 1
        subject, argument = next(iter(found.values())) if is_name else ("", None)
        if subject in ("E", "var"):
            subject, argument = "", None
        shown_as = {name: parse(f"`{name.removesuffix(EACH)}`") for name in singles}
        return Term(typed.substitute(shown_as), formula, named, not found, subject, argument, frozenset(inner))

    def _parsed(self, text: str, symbols: list[str], forks: Forks) -> tuple[Expression, Expression]:
        """As a function of the sample, or else of one observation; with the symbol that it has for that."""
        met = forks.met
        try:
            return parse(text, symbols, forks, self.sample), _EACH_Y
        except UnsummedError as error:
            forks.met, letters = met, [letter + ending for letter in self.sample for ending in ("", EACH)]
            try:
                return parse(text, [*symbols, *letters, "n"], forks), _ONE_Y
            except UserError:
                raise error from None


def _bracket_end(text: str, start: int, spaced: bool) -> int:
    """Where the bracket that opens at `start` closes, or `start` if none opens there."""
    if not re.match(r" ?[(\[{]" if spaced else r"\(", text[start:]):
        return start
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] in "([{") - (text[at] in ")]}")
        if not depth and text[at] != " ":
            return at + 1
    raise UserError(f"{quoted(text[start:].strip()[0])} is not closed.")


def _at(value: Value, argument: Term | None) -> Value:
    return (lambda points: value(points.at(argument(points)))) if argument else value
