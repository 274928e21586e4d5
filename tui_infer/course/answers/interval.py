"""An interval, or a union of intervals, as the answer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers.calculated import Calculated
from tui_infer.course.answers.closeness import Closeness, closeness, flaw_in
from tui_infer.course.answers.mistakes import name_mistake
from tui_infer.course.answers.number import LAST_FIGURE
from tui_infer.course.answers.numerals import Numeral, written
from tui_infer.course.answers.sets import Piece, TypedSet, read_set

Ends = tuple[float, float]
Set = Ends | Sequence[Ends] | Array


@dataclass(frozen=True, kw_only=True)
class Interval(Calculated[Set, TypedSet]):
    """`answer` is (low, high), or a list of such pieces: [] is the empty set. Each end is marked as a number is."""

    kind = "interval"

    def how_to_type(self) -> str:
        return "Type (low, high) to 3 or more figures; inf for ∞, U to join pieces."

    def _read(self, text: str) -> TypedSet:
        return read_set(text)

    def _read_back(self, text: str) -> str:
        pieces = read_set(text).values
        if pieces == [(-math.inf, math.inf)]:
            return "the whole line"
        shown = [", ".join(str(Numeral(float(f"{end:.7g}"))) for end in piece) for piece in pieces]
        return " ∪ ".join(f"({ends})" for ends in shown) or "the empty set"

    def _value_text(self, text: str) -> str:
        return self._written(read_set(text).values, ".15g")

    def _written(self, target: Set, style: str = ".6g") -> str:
        return (
            " U ".join(f"({written(low, style)}, {written(high, style)})" for low, high in _pieces(target)) or "empty"
        )

    def _closeness(self, reading: TypedSet, target: Set) -> Closeness:
        pieces = _pieces(target)
        if len(pieces) != len(reading.pieces):
            return Closeness.FAR
        return min(map(_piece_closeness, reading.pieces, pieces), default=Closeness.EQUAL)

    def _diagnosis(self, reading: TypedSet) -> str | None:
        def matches(mistaken: Array) -> bool:
            return self._closeness(reading, np.sort(mistaken)) >= Closeness.AGREES

        pieces = _pieces(self.answer)
        if self._closeness(reading, self.answer) is Closeness.NEAR:
            return LAST_FIGURE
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
