"""A number as the answer."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.course.answers.calculated import Calculated
from tui_infer.course.answers.closeness import Closeness, closeness, flaw_in, is_equal
from tui_infer.course.answers.mistakes import name_mistake
from tui_infer.course.answers.numerals import Numeral, read_numeral, written
from tui_infer.course.answers.question import Mark, Verdict

LAST_FIGURE = "Very close, but the last figure is off. Round only at the end, and to the nearest."
_UNITS = re.compile(
    r"(?<![^\W\d])((?:second|minute|hour|day|month|year|litre|metre)s?|degrees?(?! of freedom)|feet|mph|kg|cm|mm|ppm)\b"
)
_ASKS_FOR_PERCENT = re.compile(r"\b(what|which|as a|in|the) (per ?cent(age)?\b(?! point)|%)", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Number(Calculated[float, Numeral]):
    """`n` is the sample size, for naming a lost factor of n. `exact` is for counts, where no rounding is right."""

    kind = "number"

    n: float | None = None
    exact: bool = False

    def how_to_type(self) -> str:
        if self.exact:
            return "Type the exact number, or arithmetic that gives it."
        return "Type a number to 3 or more significant figures, or arithmetic that gives it."

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        mark = super()._mark(text, earlier)
        if mark.message == LAST_FIGURE and self._read(text).working:  # the method may be right, and its inputs rounded
            return Mark(Verdict.UNMARKED, "Very close. Keep more figures in the numbers that you work from.")
        return mark

    def _read(self, text: str) -> Numeral:
        typed = read_numeral(self._without_unit(text))
        if not _ASKS_FOR_PERCENT.search(self.prompt):
            return typed
        # The author's answer may be 87.6 or 0.876. Either way, both 87.6 and 87.6% are right.
        if typed.percent and abs(self.answer) > 10 * abs(typed.value):
            return replace(typed, value=typed.value * 100, percent=False)
        if not typed.percent and 0 < self.answer < 1 < typed.value:
            return replace(typed, value=typed.value / 100, percent=True)
        return typed

    def _without_unit(self, text: str) -> str:
        """A unit is dropped if it is the one that the prompt uses. With another, the value would need converting."""
        used = {unit.removesuffix("s") for unit in _UNITS.findall(self.prompt.replace("°", " degrees"))}
        typed = re.fullmatch(rf"(.*[\d)]) ?{_UNITS.pattern}", text.replace("°", " degrees"), re.DOTALL)
        return typed[1] if typed and used == {typed[2].removesuffix("s")} else text

    def _read_back(self, text: str) -> str:
        return str(self._read(text))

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

        if any(self._closeness(reading, target) is Closeness.NEAR for target in (self.answer, *self.also)):
            return LAST_FIGURE
        if reading.value == 0 and abs(self.answer) < 0.01:
            return "It is small, but not zero. Give three significant figures; e-notation will do."
        if reading.percent and matches(self.answer / 100):
            return "That is 100 times too small: the % sign divides by 100."
        if not reading.percent and 0 < self.answer <= 1 and matches(self.answer * 100):
            return "That is 100 times too large. If you mean a percentage, add the % sign."
        if self.answer == 0 or math.isinf(self.answer):
            return None
        return name_mistake(lambda mistaken: matches(float(mistaken)), np.asarray(self.answer, dtype=float), self.n)

    def _flaw(self, target: float) -> str | None:
        return flaw_in(float(target))
