"""What numbers, intervals and formulas share: statements, other readings, traps, and answers carried forward."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Generic, Literal, TypeVar

import numpy as np

from tui_infer.course.answers.closeness import Closeness
from tui_infer.course.answers.numerals import read_numeral
from tui_infer.course.answers.question import NOT_IT, Mark, Question, Verdict
from tui_infer.course.answers.sets import SetReader
from tui_infer.course.answers.statements import Statement, read_statement
from tui_infer.course.answers.wording import asked_for, two_readings
from tui_infer.errors import UserError, quoted
from tui_infer.expressions import Forks, other_readings

Answer = TypeVar("Answer")  # as the author gives it
Reading = TypeVar("Reading")  # as the learner typed it

_MOST_VALUES = 10
_LONGEST_REREAD = 500  # characters, of a text whose other readings are tried
_BOUND = re.compile(r"\b(upper|lower) (?:confidence |credible )?(?:limit|bound|end)\b")
_SIGNS = {"upper": ("<", "≤"), "lower": (">", "≥")}
_LAST_FIGURE = "Very close, but the {} figure is off. Round only at the end, and to the nearest."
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
    """`also` lists other answers that are right, such as one worked with 1.96.

    `bound` says that the answer bounds something, so that it may be typed as an inequality. A prompt that asks for an
    upper or a lower limit says so already.
    """

    answer: Answer
    also: Sequence[Answer] = ()
    traps: Sequence[Trap] = ()
    carry: Carry | None = None
    bound: Literal["upper", "lower"] | None = None

    @abstractmethod
    def _value(self, text: str, forks: Forks) -> Reading:
        """One value, with no statement round it."""

    @abstractmethod
    def _shown(self, reading: Reading) -> str: ...

    @abstractmethod
    def _is_same(self, first: Reading, second: Reading, rounding: bool) -> bool:
        """Whether these are one answer. With `rounding`, the second may be the first rounded."""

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

    def _read(self, text: str, forks: Forks | None = None) -> Reading:
        statement = self._statement(text, forks or Forks())
        if statement.sign:
            self._check_sign(statement.sign)
        for condition in statement.conditions:
            if not self._holds(condition, statement.values[-1]):
                raise UserError(f"{quoted(condition)} is not among this question's conditions. Leave it out.")
        if len(statement.values) > _MOST_VALUES:
            raise UserError(f"that gives the answer more than {_MOST_VALUES} times. Leave out some of the working.")
        for first, second in combinations(statement.values, 2):
            if not self._is_same(first, second, statement.rounding):
                raise UserError(f"{self._shown(first)} is not the same as {self._shown(second)}. Give one answer.")
        return self._finest(statement.values)

    def _statement(self, text: str, forks: Forks) -> Statement[Reading]:
        return read_statement(text, lambda side: self._value(side, forks), self.prompt, forks)

    def _check_sign(self, sign: str) -> None:
        asked = set(_BOUND.findall(asked_for(self.prompt)))
        bound = self.bound or (asked.pop() if len(asked) == 1 else None)
        if bound is None:
            raise UserError("give just the value, with no inequality sign.")
        if sign not in _SIGNS[bound]:
            raise UserError(f"the question asks for the {bound} bound, so {sign} points the wrong way.")

    def _holds(self, condition: str, reading: Reading) -> bool:
        """Whether a condition that the prompt does not state can be seen to be true."""
        return False

    def _finest(self, readings: Sequence[Reading]) -> Reading:
        """The one to mark, of several that are the same but for rounding."""
        return readings[-1]

    def _read_back(self, text: str) -> str:
        return self._shown(self._read(text))

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        documented = Forks()
        reading, right = self._read(text, documented), (self.answer, *self.also)
        is_equal = any(self._closeness(reading, target) is Closeness.EQUAL for target in right)
        carried = [] if is_equal else self.carried_answer(earlier)  # which may take a search
        mark = self._judged(text, reading, carried)
        if mark.verdict is Verdict.WRONG and documented.met and len(text) <= _LONGEST_REREAD:
            for other in other_readings(lambda forks: self._read(text, forks)):
                if any(self._closeness(other, each) >= Closeness.TWO_FIGURES for each in (*right, *carried)):
                    return Mark(Verdict.UNMARKED, two_readings(self._shown(reading), self._shown(other)))
        return mark

    def _judged(self, text: str, reading: Reading, follows: Sequence[Answer]) -> Mark:
        """The mark for the documented reading. `follows` has the answer carried forward, if there is one."""
        own = max(self._closeness(reading, target) for target in (self.answer, *self.also))
        if own is Closeness.EQUAL:
            return Mark(Verdict.RIGHT, "Right.")
        carried = max((self._closeness(reading, target) for target in follows), default=Closeness.FAR)
        trapped, why = self._nearest_trap(reading)
        if own is Closeness.AGREES and trapped is not Closeness.EQUAL:
            return Mark(Verdict.RIGHT, f"Right to three figures. More exactly, it is {self._true()}.")
        if carried >= Closeness.AGREES:
            true = self._true()
            return Mark(Verdict.RIGHT, f"Right: that follows from your earlier answer. The true value is {true}.")
        if trapped >= Closeness.TWO_FIGURES and Closeness.TWO_FIGURES not in (own, carried):
            return Mark(Verdict.WRONG, why)
        if max(own, carried) >= Closeness.ONE_FIGURE:
            return Mark(Verdict.UNMARKED, _MORE_FIGURES, only_figures=True)
        if own is Closeness.NEAR:
            return self._near_miss(reading)
        return Mark(Verdict.WRONG, self._diagnosis(reading) or NOT_IT)

    def _true(self) -> str:
        return self._read_back(self.model_answer())

    def _near_miss(self, reading: Reading, figure: str = "last") -> Mark:
        return Mark(Verdict.WRONG, _LAST_FIGURE.format(figure), only_figures=True)

    def _nearest_trap(self, reading: Reading) -> tuple[Closeness, str]:
        matches = [(self._closeness(reading, trap.answer), trap.why) for trap in self.traps]
        return max(matches, key=lambda match: match[0], default=(Closeness.FAR, ""))

    def carried_answer(self, earlier: Mapping[str, str]) -> list[Answer]:
        """The answer that follows from the `earlier` ones, if any does."""
        if self.carry and all(step in earlier for step in self.carry.steps):
            # Nothing follows from an earlier answer that the next step cannot use, such as a negative variance.
            with suppress(ArithmeticError, ValueError, TypeError), np.errstate(all="ignore"):
                target = self.carry.answer(*(self._carried(earlier[step]) for step in self.carry.steps))
                if not self._flaw(target):
                    return [target]
        return []

    def _carried(self, text: str) -> object:
        with suppress(UserError):
            return read_numeral(text).value
        with suppress(UserError):
            pieces = SetReader(Forks()).read(text).values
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
