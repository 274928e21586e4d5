"""What numbers, intervals and formulas share: alternatives, traps, and earlier answers carried forward."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from tui_infer.course.answers.closeness import Closeness
from tui_infer.course.answers.numerals import read_numeral
from tui_infer.course.answers.question import Mark, Question, Verdict
from tui_infer.course.answers.sets import read_set
from tui_infer.errors import UserError, quoted

Answer = TypeVar("Answer")  # as the author gives it
Reading = TypeVar("Reading")  # as the learner typed it

_MORE_FIGURES = "Right as far as it goes. Give more figures: at least three significant ones."


@dataclass(frozen=True)
class Trap:
    """A wrong answer that people really give, in the same form as the right one, and what to tell them."""

    answer: Any
    why: str


@dataclass(frozen=True)
class Carry:
    """How an answer follows from the learner's own answers to earlier `steps` (exercises' ids or blanks' labels).

    `answer` gets one argument a step: a float for a number, (low, high) for an interval, bracketed text for a formula.
    The carry of a Formula gets every step as bracketed text, and returns text.
    """

    steps: Sequence[str]
    answer: Callable[..., Any]


@dataclass(frozen=True, kw_only=True)
class Calculated(Question, Generic[Answer, Reading]):
    """`also` lists other answers that are right, such as one worked with 1.96."""

    answer: Answer
    also: Sequence[Answer] = ()
    traps: Sequence[Trap] = ()
    carry: Carry | None = None

    @abstractmethod
    def _read(self, text: str) -> Reading: ...

    @abstractmethod
    def _closeness(self, reading: Reading, target: Answer) -> Closeness: ...

    @abstractmethod
    def _written(self, target: Answer, style: str = ".6g") -> str:
        """Typeable text for an answer, with its numbers in the format `style`."""

    @abstractmethod
    def _diagnosis(self, reading: Reading) -> str | None:
        """What can be said of a wrong answer that no trap explains."""

    @abstractmethod
    def _flaw(self, target: Answer) -> str | None:
        """Why an author's answer or trap cannot be used."""

    def model_answer(self) -> str:
        return self._written(self.answer)

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        reading = self._read(text)
        own = max(self._closeness(reading, target) for target in (self.answer, *self.also))
        if own is Closeness.EQUAL:
            return Mark(Verdict.RIGHT, "Right.")
        carried = self._closeness_to_carried(reading, earlier)
        trapped, why = self._nearest_trap(reading)
        true = self._read_back(self.model_answer())
        if own is Closeness.AGREES and trapped is not Closeness.EQUAL:
            return Mark(Verdict.RIGHT, f"Right to three figures. More exactly, it is {true}.")
        if carried >= Closeness.AGREES:
            return Mark(Verdict.RIGHT, f"Right: that follows from your earlier answer. The true value is {true}.")
        if trapped >= Closeness.TWO_FIGURES and Closeness.TWO_FIGURES not in (own, carried):
            return Mark(Verdict.WRONG, why)
        if max(own, carried) >= Closeness.ONE_FIGURE:
            return Mark(Verdict.UNMARKED, _MORE_FIGURES)
        return Mark(Verdict.WRONG, self._diagnosis(reading) or "That is not it.")

    def _nearest_trap(self, reading: Reading) -> tuple[Closeness, str]:
        matches = [(self._closeness(reading, trap.answer), trap.why) for trap in self.traps]
        return max(matches, key=lambda match: match[0], default=(Closeness.FAR, ""))

    def _closeness_to_carried(self, reading: Reading, earlier: Mapping[str, str]) -> Closeness:
        if self.carry and all(step in earlier for step in self.carry.steps):
            # Nothing follows from an earlier answer that the next step cannot use, such as a negative variance.
            with suppress(ArithmeticError, ValueError, TypeError), np.errstate(all="ignore"):
                target = self.carry.answer(*(self._carried(earlier[step]) for step in self.carry.steps))
                if not self._flaw(target):
                    return self._closeness(reading, target)
        return Closeness.FAR

    def _carried(self, text: str) -> object:
        with suppress(UserError):
            return read_numeral(text).value
        with suppress(UserError):
            pieces = read_set(text).values
            return pieces[0] if len(pieces) == 1 else pieces
        return f"({text})"

    def _faults_of_form(self) -> Iterator[str]:
        named = [("the answer", self.answer), *(("an alternative", each) for each in self.also)]
        for name, target in [*named, *(("a trap", trap.answer) for trap in self.traps)]:
            if flaw := self._flaw(target):
                yield f"{name} {flaw}"

    def _faults_of_marking(self) -> Iterator[str]:
        yield from super()._faults_of_marking()
        if (rounded := self._written(self.answer, ".3g")) != self.model_answer():
            yield from self._unless_right("the answer to three figures", rounded)
        for trap in self.traps:
            full, rounded = self._written(trap.answer, "#.6g"), self._written(trap.answer, "#.3g")
            if self.mark(rounded).verdict is Verdict.RIGHT:
                yield f"the trap {quoted(full)} cannot be told from the right answer, {quoted(self.model_answer())}"
            elif not trap.why or self.mark(full) != Mark(Verdict.WRONG, trap.why):
                yield f"the trap {quoted(full)} does not get a message of its own"
