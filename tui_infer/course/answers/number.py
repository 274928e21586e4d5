"""A number as the answer."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.course.answers.calculated import Calculated
from tui_infer.course.answers.closeness import Closeness, closeness, flaw_in, is_equal, is_same
from tui_infer.course.answers.mistakes import name_mistake
from tui_infer.course.answers.numerals import Numeral, read_numeral, written
from tui_infer.course.answers.question import Mark, Verdict
from tui_infer.course.answers.units import unit_of, without_unit
from tui_infer.errors import UserError
from tui_infer.expressions import Forks

_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_RESTATED = re.compile(r"(.*[/%].*|.*(?= \([\d.]+ ?%)) \(([-−]?[\d.]+ ?%?)\)")  # 1/12 (0.0833), or 0.5 (50%)
_ASKS_FOR_PERCENT = re.compile(r"\b(what|which|as a|in|the) (per ?cent(age)?\b(?! point)|%)", re.IGNORECASE)
_OF_A_MARGIN = re.compile(r"half[- ]width|margin of error|± h\b")


@dataclass(frozen=True, kw_only=True)
class Number(Calculated[float, Numeral]):
    """`n` is the sample size, for naming a lost factor of n. `exact` is for counts, where no rounding is right.

    `unit` may follow the number, as "failures per hour" or "trials or successes". By default the prompt's is taken.
    """

    kind = "number"

    n: float | None = None
    exact: bool = False
    unit: str | None = None

    def how_to_type(self) -> str:
        if self.exact:
            return "Type the exact number, or arithmetic that gives it."
        return "Type a number to 3 or more significant figures, or arithmetic that gives it."

    def _near_miss(self, reading: Numeral, figure: str = "last") -> Mark:
        if reading.working:  # the method may be right, and its inputs rounded
            advice = "Very close. Keep more figures in the numbers that you work from."
            return Mark(Verdict.UNMARKED, advice, only_figures=True)
        return super()._near_miss(reading, "third" if (reading.figures or 0) > 3 else figure)

    def _read(self, text: str, forks: Forks | None = None) -> Numeral:
        forks = forks or Forks()
        if (restated := _RESTATED.fullmatch(text)) and not forks.turn():  # or else it is a product
            with suppress(UserError):
                return super()._read(f"{restated[1]} = {restated[2]}", forks)
        return super()._read(text, forks)

    def _value(self, text: str, forks: Forks) -> Numeral:
        text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)
        if _OF_A_MARGIN.search(self.prompt):
            text = re.sub(r"^(±|\+ ?/? ?[-−]) ?", "", text)
        first, space, rest = text.partition(" ")
        if first.lower() in _WORDS[: None if self.exact else 2]:
            text = f"{_WORDS.index(first.lower())}{space}{rest}"
        typed = read_numeral(without_unit(text, unit_of(self.prompt) if self.unit is None else self.unit), forks)
        if not _ASKS_FOR_PERCENT.search(self.prompt):
            return typed
        # The author's answer may be 87.6 or 0.876. Either way, both 87.6 and 87.6% are right.
        if typed.percent and abs(self.answer) > 10 * abs(typed.value):
            return replace(typed, value=typed.value * 100, percent=False)
        if not typed.percent and 0 < self.answer < 1 < typed.value:
            return replace(typed, value=typed.value / 100, percent=True)
        return typed

    def _is_same(self, first: Numeral, second: Numeral, rounding: bool) -> bool:
        return is_same(first, second, rounding) if rounding or not self.exact else is_equal(first.value, second.value)

    def _finest(self, readings: Sequence[Numeral]) -> Numeral:
        """The last that has figures enough."""
        return next((each for each in reversed(readings) if self.exact or (each.figures or 3) >= 3), readings[-1])

    def _check_sign(self, sign: str) -> None:
        super()._check_sign(sign)
        if self.exact and sign in "<>":
            raise UserError(f"{sign} leaves out the number itself. Give just the number that is asked for.")

    def _shown(self, reading: Numeral) -> str:
        return str(reading)

    def _value_text(self, text: str) -> str:
        return written(self._read(text).value, ".15g")

    def _written(self, target: float, style: str = ".6g") -> str:
        return written(target, ".15g" if self.exact else style)

    def _closeness(self, reading: Numeral, target: float) -> Closeness:
        if self.exact:
            return Closeness.EQUAL if is_equal(reading.value, target) else Closeness.FAR
        return closeness(reading, float(target))

    def _diagnosis(self, reading: Numeral) -> str | None:
        def matches(mistaken: float) -> bool:
            # 1 is a rounding of too many things: of the complement of any tiny number, for one.
            enough = is_equal(mistaken, 1) or reading.value != 1
            return enough and self._closeness(reading, mistaken) >= Closeness.AGREES

        if reading.value == 0 and abs(self.answer) < 0.01:
            return "It is small, but not zero. Give three significant figures; e-notation will do."
        if reading.percent and matches(self.answer / 100):
            return "That is 100 times too small: the % sign divides by 100."
        if not reading.percent and 0 < self.answer <= 1 and matches(self.answer * 100):
            return "That is 100 times too large. If you mean a percentage, add the % sign."
        if self.exact and self.answer % 1 == 0 and reading.value % 1 and abs(reading.value - self.answer) < 1:
            return "The answer is a whole number. If yours is the value before rounding, decide which way it must go."
        if self.answer == 0 or math.isinf(self.answer):
            return None
        return name_mistake(lambda mistaken: matches(float(mistaken)), np.asarray(self.answer, dtype=float), self.n)

    def _flaw(self, target: float) -> str | None:
        return flaw_in(float(target))
