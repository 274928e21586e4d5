"""Working towards a formula as it reads, before any of it is judged."""

from collections.abc import Sequence
from contextlib import suppress

from tui_infer.course.answers.ledger import Goal, Ledger, Side
from tui_infer.course.answers.quantities import claims_in, is_label, key, parted
from tui_infer.course.answers.question import WorkingLine
from tui_infer.errors import UserError
from tui_infer.expressions import Expression, Forks


class Transcript:
    def __init__(self, goal: Goal, lines: Sequence[WorkingLine]) -> None:
        self._goal, self._scope, self._ledger = goal, goal.scope, Ledger(goal)
        self._lines, self._line = lines, lines[0]

    @property
    def ends_in_a_step(self) -> bool:
        """Whether the last line is more than a statement of the answer."""
        return any(map(self._is_step, claims_in(self._lines[-1].claim)))

    def shown(self) -> str:
        """How the last line is read."""
        claims = claims_in(self._lines[-1].claim)
        if not any(sides[1:] for sides in claims) and not self._lines[-1].continues:
            return str(self.value(also=frozenset().union(*(each.symbols for each in self._goal.given.values()))))
        try:
            return ",  ".join(" = ".join(map(self._shown, sides)) for sides in claims)
        except UserError:  # it may have a name of the learner's own, such as odds
            return str(self.value())

    def value(self, also: frozenset[str] = frozenset()) -> Expression:
        """Of the last line, with the learner's own names written out. It may `also` have these symbols."""
        for line in self._lines[:-1]:
            self._values(line)
        claims = claims_in(self._lines[-1].claim)
        side = self._side(claims[-1][-1]) if claims else None
        if side is None or self._scope.others(side.value) - also:
            raise UserError("that is not yet a formula in the question's symbols.")
        return side.value

    def given(self) -> list[str]:
        """The names of the author's quantities whose values stand anywhere in the lines."""
        values, goal = [value for line in self._lines for value in self._values(line)], self._goal
        return [name for name, true in goal.given.items() if any(goal.equals(each, name, true) for each in values)]

    def _values(self, line: WorkingLine) -> list[Expression]:
        """Of those sides that can be read. The line's names are defined on the way."""
        values = []
        with suppress(UserError):
            for texts in claims_in(line.claim):
                is_named = bool(texts[1:]) and self._is_named(texts)
                sides = [self._side_if_read(text) for text in texts[is_named:]]
                values += [side.value for side in sides if side]
                if is_named and sides[-1]:
                    self._ledger.define(texts[0], sides[-1])
        return values

    def _shown(self, text: str) -> str:
        read = None if is_label(text) else self._scope.read(text, {}, Forks())
        return str(read[0]) if read else text

    def _side(self, text: str) -> Side | None:
        return self._ledger.read(text, self._line.number)

    def _side_if_read(self, text: str) -> Side | None:
        with suppress(UserError):
            return self._side(text)
        return None

    def _is_step(self, texts: list[str]) -> bool:
        if not texts[1:]:
            return False
        if not self._goal.is_called(texts[0]) and (is_label(texts[0]) or not self._is_plain(texts[0])):
            return True
        with suppress(UserError):
            sides = [self._side(text) for text in texts[is_label(texts[0]) :]]
            return any(self._scope.others(each.value) for each in sides if each) or sides[-1] is None
        return False

    def _is_plain(self, text: str) -> bool:
        """Whether it is a formula in the question's own symbols."""
        return bool((side := self._side_if_read(text)) and not self._scope.others(side.value))

    def _is_named(self, texts: list[str]) -> bool:
        """Whether the first side names the rest, and is not one side of an equation, as in p₀ = exp(−μ) or U = 0."""
        if not is_label(texts[0]):
            return False
        with suppress(UserError):
            first, last = self._side(texts[0]), self._side(texts[-1])
            if first and last and (unknown := self._goal.unknown(last.value)):
                return bool(first.uses or first.value.symbols - {*self._scope.own, unknown})
        met = (*self._ledger.defined, *self._ledger.implied, *self._goal.known)
        return texts[1:] != ["0"] or parted(key(texts[0]))[0] not in met
