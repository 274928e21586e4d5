"""Comparisons and logic, on top of arithmetic. The signs ∧, ∨, ¬, ∈ and ∅ are for and, or, not, in and missing."""

from collections.abc import Collection

from tui_infer.errors import UserError
from tui_infer.expressions.calls import checked
from tui_infer.expressions.conditions import COMPARISONS
from tui_infer.expressions.forks import Forks
from tui_infer.expressions.nodes import Node
from tui_infer.expressions.parser import Parser
from tui_infer.expressions.words import OPENING, words


def read_with_conditions(text: str, symbols: Collection[str]) -> Node:
    return _ConditionParser(words(text, tuple(symbols), conditions=True), Forks(), ()).whole()


class _ConditionParser(Parser):
    """From loosest to tightest: or, and, not, comparisons, arithmetic. After an operand, | is R's or."""

    def _expression(self) -> Node:
        parts = [self._conjunction()]
        while self._take("∨") or (self._bracket != "|" and self._take("|")):
            parts.append(self._conjunction())
        return checked("or", *parts)

    def _conjunction(self) -> Node:
        parts = [self._negation()]
        while self._take("∧"):
            parts.append(self._negation())
        return checked("and", *parts)

    def _negation(self) -> Node:
        negated = False
        while self._take("¬", "!"):
            negated = not negated
        return checked("not", self._comparison()) if negated else self._comparison()

    def _comparison(self) -> Node:
        """a < b < c is a < b and b < c."""
        left, links = self._sum(), []
        if self._after_next.kind == "∈" and self._take("¬"):
            return checked("not", self._membership(left))
        if self._next.kind == "∈":
            return self._membership(left)
        while self._take(*COMPARISONS):
            links.append(checked(self._last.kind, left, right := self._sum()))
            left = right
        return checked("and", *links) if links else left

    def _membership(self, value: Node) -> Node:
        self._take("∈")
        if self._next.kind not in OPENING:
            raise UserError("'in' needs a list in brackets, as in g in ('a', 'b').")
        self._descend()
        members = self._bracketed(commas=True)
        self._depth -= 1
        return checked("or", *(checked("==", value, each) for _, each in members))

    def _operand_follows(self) -> bool:
        return self._next.kind != "|" and super()._operand_follows()

    def _atom(self) -> Node:
        return checked("missing", self._bracketed()[0][1]) if self._take("∅") else super()._atom()
