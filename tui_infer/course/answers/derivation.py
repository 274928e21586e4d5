"""The judge of a line of working towards a formula.

A line is held to what is known: the answer, a quantity that the author gave, the derivative of a function above,
or the side before it in a chain. An equation is held to the answer as its root. A line with no name may be
any known quantity. Any other line is not checked.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.answers.ledger import Goal, Side
from tui_infer.course.answers.quantities import claims_in, is_label, key, parted
from tui_infer.course.answers.question import NOT_IT, Judgement, Mark, Standing, Step, Verdict, WorkingLine
from tui_infer.course.answers.sides import difference
from tui_infer.course.answers.transcript import Transcript
from tui_infer.course.answers.wording import INEQUALITY, in_symbols, two_readings
from tui_infer.errors import UserError
from tui_infer.expressions import EACH, Expression, parse

_INEXACT = re.compile(r"[≈≃≅∝~→]|->|\b(?:at|when|as|if|about|approx\w*)\b")
_GRAVITY = [Standing.WRONG, Standing.UNREAD, Standing.FOLLOWS, Standing.UNCHECKED]
_UNCHECKED, _TRUE = Judgement(Standing.UNCHECKED), Judgement(Standing.TRUE)


class Derivation(Transcript):
    """Call it on each of the `lines` in turn."""

    def __init__(self, goal: Goal, lines: Sequence[WorkingLine]) -> None:
        super().__init__(goal, lines)
        self._label = ""  # of the chain in hand
        self._before: Side | None = None  # its latest side

    def __call__(self, line: WorkingLine, above: Sequence[Step]) -> Judgement:
        self._line = line
        alone = self._goal.mark(self._written_out(line.claim))
        try:
            judgement = self._judged(alone)
        except UserError:
            self._before = None
            judgement = _UNCHECKED
            if alone.verdict is Verdict.UNMARKED:
                raise UserError(alone.message) from None
        if alone.verdict is Verdict.RIGHT and (self._is_last or judgement.standing is not Standing.WRONG):
            return self._misnamed() or Judgement(Standing.ANSWER, alone.message)
        if judgement.standing is Standing.ANSWER and re.search(INEQUALITY, in_symbols(line.text)):
            return Judgement(Standing.UNREAD, alone.message)  # its condition does not hold
        return judgement

    @property
    def _is_last(self) -> bool:
        return self._line == self._lines[-1]

    @property
    def _is_exact(self) -> bool:
        return not _INEXACT.search(self._line.text)

    def _written_out(self, claim: str) -> str:
        """A bound, such as var(T) ≥ 1/i, with the learner's own names written out."""
        with suppress(UserError):
            *lead, last = split_outside_brackets(INEQUALITY, in_symbols(claim), keep=True)
            if lead and (side := self._side(last)) and side.uses:
                return " ".join([*lead, str(side.value)])
        return claim

    def _judged(self, alone: Mark) -> Judgement:
        """A lone statement of the answer is marked as a whole."""
        claims = claims_in(self._line.text)
        if len(self._lines) == 1 and not any(self._is_step(each) or self._is_bare_step(each) for each in claims):
            return Judgement(Standing.WRONG if alone.verdict is Verdict.WRONG else Standing.UNREAD, alone.message)
        found = [self._claim(sides, self._line.continues and not place) for place, sides in enumerate(claims)]
        return _gravest(found) if found else _UNCHECKED

    def _is_bare_step(self, texts: list[str]) -> bool:
        side = None if texts[1:] and is_label(texts[0]) else self._side_if_read(texts[-1])
        return bool(side and self._goal.name_of(side.value) and not self._goal.is_trap(side.value))

    def _claim(self, texts: list[str], continues: bool) -> Judgement:
        if continues:
            return self._chain(texts[1:])
        self._label, self._before = "", None
        if texts[1:] and self._is_named(texts):
            self._label, *texts = texts
        elif texts[1:]:
            if judgement := self._unless_a_chain(texts):
                return judgement
            self._label = "" if self._is_plain(texts[0]) else texts[0]  # n var(Y) names what follows it
        return self._chain(texts)

    def _unless_a_chain(self, texts: list[str]) -> Judgement | None:
        """The judgement of an identity or an equation."""
        try:
            left, right = self._side(texts[0]), self._side(texts[-1])
        except UserError:
            return None
        if is_label(texts[0]) and texts[1:] == ["0"] and not (left and left.uses):
            return _UNCHECKED
        if not left or not right:
            return None
        if self._is_last and any(self._goal.mark(side.text).verdict is Verdict.RIGHT for side in (left, right)):
            return None
        if self._scope.agree(left.value, right.value):
            self._label, self._before = texts[0], replace(right, standing=Standing.TRUE)
            return _TRUE
        return self._equation(left, right) if self._goal.unknown(difference(left.value, right.value)) else _UNCHECKED

    def _equation(self, left: Side, right: Side) -> Judgement:
        residual, goal = difference(left.value, right.value), self._goal
        if holds := goal.has_root(residual, goal.answer):
            return _TRUE
        if holds is None or not self._is_exact:
            return _UNCHECKED
        for side, rest in ((left, right), (right, left)):
            for other in self._ledger.other_readings(side):
                if goal.has_root(difference(other, rest.value), goal.answer):
                    return Judgement(Standing.UNREAD, two_readings(side.value, other))
        if source := self._ledger.blame_equation(replace(right, value=residual)):
            return Judgement(Standing.FOLLOWS, source=source)
        return Judgement(Standing.WRONG, f"The true {parse(goal.unknown(residual))} does not satisfy that equation.")

    def _chain(self, texts: list[str]) -> Judgement:
        """Each side in turn stands for the chain's label. Only the last has to be read."""
        sides = [self._side_if_read(text) for text in texts[:-1]]
        last, found = self._side(texts[-1]), []
        for side in filter(None, [*sides, last]):
            if side.text == "0" and self._before and self._goal.unknown(self._before.value):
                found.append(self._equation(self._before, side))
                continue
            found.append(self._against_answer(side) or self._against_known(side) or self._against_above(side))
            self._before = replace(side, standing=found[-1].standing)
            self._ledger.define(self._label, self._before)
        return _gravest(found if last else [*found, _UNCHECKED])

    def _against_answer(self, side: Side) -> Judgement | None:
        goal, label = self._goal, self._label
        if self._scope.others(side.value):
            return None
        if not (goal.is_called(label) and (label or self._reaches_the_end(side))):
            if parted(key(label))[0] in goal.known:
                return None
            mark = goal.mark(f"{label} = {side.value}")  # which refuses "sd" for a variance
            return Judgement(Standing.ANSWER, mark.message) if mark.verdict is Verdict.RIGHT else None
        mark = goal.mark(str(side.value) if side.uses else side.text)
        if mark.verdict is not Verdict.WRONG:
            return Judgement(Standing.ANSWER if mark.verdict is Verdict.RIGHT else Standing.UNREAD, mark.message)
        if (step := self._unnamed(side)) and not goal.is_trap(side.value):
            return step
        if source := self._ledger.blame(side, goal.answer, label, self._before):
            return Judgement(Standing.FOLLOWS, source=source)
        why = mark.message
        if self._lines[1:] and why.startswith(NOT_IT):
            why = self._scope.likely_slip(side.value, goal.answer, self._scope.parameters) or why
        sources = self._ledger.sources(side, label, self._before)
        if doubts := [each.line for each in sources if each.line < side.line and each.standing is not Standing.TRUE]:
            why += f" It rests on line {min(doubts)}, which could not be checked: look there too."
        return Judgement(Standing.WRONG, why)

    def _reaches_the_end(self, side: Side) -> bool:
        """A line with no name is the answer if only its own chain comes after it, or the same value again."""
        later = [line for line in self._lines if line.number > self._line.number and not line.continues]
        with suppress(UserError):
            again = (self._side(line.text) for line in later)
            return all(each and self._scope.agree(each.value, side.value, self._scope.parameters) for each in again)
        return False

    def _against_known(self, side: Side) -> Judgement | None:
        name, scope, typed = parted(key(self._label))[0], self._scope, side.value
        if (true := self._goal.meaning(self._label)) is None:
            return self._unnamed(side)
        if agrees := self._goal.equals(typed, self._label, true):
            return _TRUE
        if self._label == "j" and not self._before and self._goal.parameter in true.symbols - typed.symbols:
            return Judgement(Standing.UNCHECKED, "That may be j at the estimate, which is not checked.")
        # With other symbols it may be the value at some point, and without n that for one observation.
        sampled = {"n", *scope.statistics, *(letter + EACH for letter in scope.sample)}
        is_alike = scope.others(typed) == scope.others(true) and typed.symbols <= true.symbols | sampled
        if agrees is None or not is_alike or not self._is_exact:
            return None
        if name in ("i", "j") and not self._before and scope.agree(Expression("*", (parse("n"), typed)), true):
            return Judgement(Standing.UNCHECKED, "That is for one observation. The whole sample has n times as much.")
        return self._false(side, true, f"That is not {self._label}.")

    def _unnamed(self, side: Side) -> Judgement | None:
        """A side with no name is true if it is a known quantity, unless it goes on from something else."""
        if self._label or (self._before and self._before.standing is not Standing.TRUE):
            return None
        name = self._goal.name_of(side.value)
        return Judgement(Standing.TRUE, f"True, if that is {name}.") if name else None

    def _misnamed(self) -> Judgement | None:
        """The answer's value is sent back if it comes under the name of another known quantity."""
        goal, (label, *rest) = self._goal, [[""], *claims_in(self._line.claim)][-1]
        true = goal.meaning(label) if rest and not goal.is_called(label) else None
        if true is None or goal.equals(goal.answer, label, true) is not False:
            return None
        return Judgement(Standing.UNREAD, f"Here {label} is not what the question asks for. Check the name.")

    def _against_above(self, side: Side) -> Judgement:
        """With no true value to go by, a step can still be held to the one before it."""
        name, scope = parted(key(self._label))[0], self._scope
        if (before := self._before or self._ledger.implied.get(name)) is None:
            return self._unchecked(side)
        if agrees := scope.agree(side.value, before.value, scope.parameters or self._goal.optional(self._label)):
            if before.standing in (Standing.TRUE, Standing.ANSWER):
                return _TRUE
            return Judgement(Standing.FOLLOWS, source=before.line) if before.line < side.line else self._unchecked(side)
        # A symbol that comes or goes may have been given a value, and a likelihood or a prior may drop a factor.
        now, then = side.value.symbols, before.value.symbols
        others = scope.others(side.value) | scope.others(before.value)
        is_loose = name in ("", "L", "l", "pi") or any(each.endswith(EACH) for each in others) or not self._is_exact
        if agrees is None or is_loose or not (now == then or (now > then and not others)):
            return self._unchecked(side)
        if any(scope.agree(side.value, other) for other in self._ledger.other_readings(before) if self._before):
            return self._unchecked(side)
        what = "equal to what comes before it" if self._before else f"the derivative that line {before.line} gives"
        return self._false(side, before.value, f"That is not {what}.")

    def _false(self, side: Side, true: Expression, otherwise: str) -> Judgement:
        optional = self._goal.optional(self._label)
        for other in self._ledger.other_readings(side):
            if self._scope.agree(other, true, optional):
                return Judgement(Standing.UNREAD, two_readings(side.value, other))
        if source := self._ledger.blame(side, true, self._label, self._before):
            return Judgement(Standing.FOLLOWS, source=source)
        return Judgement(Standing.WRONG, self._scope.likely_slip(side.value, true, optional) or otherwise)

    def _unchecked(self, side: Side) -> Judgement:
        """The last line may have been meant as the answer, so it is told why it is not taken as one."""
        if not (self._is_last and self._label):
            return _UNCHECKED
        if others := sorted(each.removesuffix(EACH) for each in self._scope.others(side.value)):
            strange = " or ".join(str(parse(f"`{each}`")) for each in others)
            return Judgement(Standing.UNCHECKED, f"That is not checked. The answer has no {strange} in it.")
        why = f"'{self._label}' is not checked. If you mean it as your answer, type it with no name."
        return Judgement(Standing.UNCHECKED, why)


def _gravest(found: Sequence[Judgement]) -> Judgement:
    """Of a line's parts. What was not checked does not matter if the last part was."""
    grave = _GRAVITY[:2] if found[-1].standing in (Standing.ANSWER, Standing.TRUE) else _GRAVITY
    return next((each for standing in grave for each in found if each.standing is standing), found[-1])
