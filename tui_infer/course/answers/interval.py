"""An interval, or a union of intervals, as the answer."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers.calculated import Calculated
from tui_infer.course.answers.closeness import Closeness, closeness, flaw_in, is_same
from tui_infer.course.answers.mistakes import name_mistake
from tui_infer.course.answers.numerals import Numeral, written
from tui_infer.course.answers.question import Mark, Verdict
from tui_infer.course.answers.sets import Piece, SetReader, TypedSet
from tui_infer.course.answers.statements import Statement, read_chain
from tui_infer.course.answers.units import unit_of
from tui_infer.course.answers.wording import in_symbols
from tui_infer.expressions import Forks

Ends = tuple[float, float]
Set = Ends | Sequence[Ends] | Array

_RELATION = r"[=∈]|,? ?⇒|(?<!not )(?<!lies )\bin\b|\b(?:lies|runs|ranges)(?: in| within)?\b"
_END = r"(?:the )?(?:{}|(?:\w+_)?{}(?= ?=))(?: (?:limit|end|bound))? ?=? ?(.+?)"
_LOWER, _UPPER = _END.format("lower", "L"), _END.format("upper", "U")
_NAMED_ENDS = re.compile(f"{_LOWER}(?:[,;]| and|) (?:and )?{_UPPER}", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Interval(Calculated[Set, TypedSet]):
    """`answer` is (low, high), or a list of such pieces: [] is the empty set. Each end is marked as a number is.

    Sets are compared `within` the parameter's range, so that where ρ ≥ 0, ρ < 2 is the set from 0 to 2. `whole` is for
    a parameter that is a whole number, and `unit` is as for a Number.
    """

    kind = "interval"

    within: Ends = (-math.inf, math.inf)
    whole: bool = False
    unit: str | None = None

    def how_to_type(self) -> str:
        return "Type (low, high) to 3 or more figures; inf for ∞, U to join pieces."

    def _statement(self, text: str, forks: Forks) -> Statement[TypedSet]:
        text = in_symbols(text)
        if named := _NAMED_ENDS.fullmatch(text):
            text = f"{named[1]}; {named[2]}"
        return read_chain(
            re.sub(r"= ?(?=in\b)", "", text), _RELATION, lambda side: self._value(side, forks), self.prompt
        )

    def _value(self, text: str, forks: Forks) -> TypedSet:
        return SetReader(forks, unit_of(self.prompt) if self.unit is None else self.unit, self.whole).read(text)

    def _is_same(self, first: TypedSet, second: TypedSet, rounding: bool) -> bool:
        ends = [each.within(*self.within).ends for each in (first, second)]
        return len(ends[0]) == len(ends[1]) and all(is_same(a, b, rounding) for a, b in zip(*ends, strict=True))

    def _judged(self, text: str, reading: TypedSet, follows: Sequence[Set]) -> Mark:
        """A ray stops where the range does. But a number beyond the range is a claim that cannot be true."""
        mark, (low, high) = super()._judged(text, reading, follows), self.within
        beyond = [end for end in reading.ends if math.isfinite(end.value) and not low <= end.value <= high]
        if mark.verdict is Verdict.WRONG or not beyond:
            return mark
        trapped, why = self._nearest_trap(reading)
        if trapped >= Closeness.TWO_FIGURES:
            return Mark(Verdict.WRONG, why)
        return Mark(Verdict.UNMARKED, f"{beyond[0]} is not a possible value. Keep to the parameter's range.")

    def _shown(self, reading: TypedSet) -> str:
        pieces = reading.values
        if pieces == [(-math.inf, math.inf)]:
            return "the whole line"
        shown = [", ".join(str(Numeral(float(f"{end:.7g}"))) for end in piece) for piece in pieces]
        return " ∪ ".join(f"({ends})" for ends in shown) or "the empty set"

    def _value_text(self, text: str) -> str:
        return self._written(self._read(text).within(*self.within).values, ".15g")

    def _written(self, target: Set, style: str = ".6g") -> str:
        return (
            " U ".join(f"({written(low, style)}, {written(high, style)})" for low, high in _pieces(target)) or "empty"
        )

    def _closeness(self, reading: TypedSet, target: Set) -> Closeness:
        true = TypedSet(tuple(Piece(Numeral(low), Numeral(high)) for low, high in _pieces(target)))
        return _closeness(reading.within(*self.within), true.within(*self.within).values)

    def _nearest_trap(self, reading: TypedSet) -> tuple[Closeness, str]:
        """Traps are not cut to the range, since going beyond it may be their very mistake."""
        readings = reading, reading.within(*self.within)
        matches = [(_closeness(each, _pieces(trap.answer)), trap.why) for trap in self.traps for each in readings]
        return max(matches, key=lambda match: match[0], default=(Closeness.FAR, ""))

    def _diagnosis(self, reading: TypedSet) -> str | None:
        def matches(mistaken: Array) -> bool:
            return _closeness(reading, _pieces(np.sort(mistaken))) >= Closeness.AGREES

        pieces, reading = _pieces(self.answer), reading.within(*self.within)
        if len(pieces) * len(reading.pieces) and self._closeness(reading.complement(), pieces) >= Closeness.AGREES:
            return "That is the complement: the values that the set leaves out."
        if len(pieces) == len(reading.pieces) == 1:
            return name_mistake(matches, np.array(pieces)) or _what_is_right(reading.pieces[0], pieces[0])
        return (
            None if len(pieces) == len(reading.pieces) else "The set does not have that shape. How many pieces has it?"
        )

    def _flaw(self, target: Set) -> str | None:
        pieces = _pieces(target)
        for end in np.ravel(pieces):
            if flaw := flaw_in(end):
                return f"has an end that {flaw}"
        if any(low > high for low, high in pieces) or any(left[1] >= right[0] for left, right in pairwise(pieces)):
            return "has its ends out of order, or pieces that overlap"
        return None


def _pieces(target: Set) -> list[Ends]:
    return sorted((low, high) for low, high in np.asarray(target, dtype=float).reshape(-1, 2).tolist())


def _closeness(reading: TypedSet, pieces: list[Ends]) -> Closeness:
    if len(pieces) != len(reading.pieces):
        return Closeness.FAR
    return min(map(_piece_closeness, reading.pieces, pieces), default=Closeness.EQUAL)


def _piece_closeness(piece: Piece, ends: Ends) -> Closeness:
    """Centre ± margin is right if the ends that it gives are, or if the centre and margin themselves are."""
    low, high = ends
    by_ends = min(closeness(piece.low, low), closeness(piece.high, high))
    if piece.about is None:
        return by_ends
    return max(by_ends, min(map(closeness, piece.about, [(low + high) / 2, (high - low) / 2])))


def _what_is_right(piece: Piece, ends: Ends) -> str | None:
    low, high = ends
    for right, wrong, typed, true in [("lower", "upper", piece.low, low), ("upper", "lower", piece.high, high)]:
        if closeness(typed, true) >= Closeness.AGREES:
            return f"The {right} end is right, but the {wrong} end is not."
    width, true_width = piece.high.value - piece.low.value, high - low
    off_centre = abs(piece.low.value + piece.high.value - low - high) / 2
    if not (math.isfinite(width + true_width) and off_centre < 0.005 * min(width, true_width)):
        return None
    by_two = abs(abs(math.log2(width) - math.log2(true_width)) - 1) < 0.01
    how = f"too {'wide' if width > true_width else 'narrow'}{' by a factor of 2' if by_two else ''}"
    return f"The centre is right, but the interval is {how}."
