"""Reading an interval, or a union of intervals, from an answer."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from tui_infer.course.answers.brackets import split_outside_brackets, unwrapped
from tui_infer.course.answers.numerals import Numeral, read_numeral
from tui_infer.errors import UserError, quoted

_BELOW_ALL, _ABOVE_ALL = Numeral(-math.inf), Numeral(math.inf)
_WHOLE_LINE = r"(the )?((whole|entire) )?(real )?line|all|everything|(all |the )?(reals|real numbers|values)|R|ℝ"
_EMPTY = r"(the )?empty( set)?|none|nothing|no values|[∅Ø]|\{ ?\}"
_OUTSIDE = r"(?:(?:everything|all) )?(?:outside|except|not in|not between|[Rℝ] ?[\\∖])(?: of)?(.+)"
_LEAD_IN = r"^(?:[^<>≤≥=∈]*(?:[=≈∈]|(?<!not )\bin\b)|[^<>≤≥=:(\[{]*:)"
_UNION = r"∪|\bor\b|\bunion\b|(?<=[\d)\]\[]) ?u(?= ?[-−\d(\[\]]| \w)"
_BETWEEN_BRACKETS = r"(?<=[)\]]) ?(?:,|;|and) ?(?=[(\[])"
_PLUS_OR_MINUS = r"±|\+ ?/? ?[-−]"
# In the order they are tried, so that in "1,5; 2,5" and "1,5, 2,5" the bare commas are decimal ones.
_BETWEEN_ENDS = (r";|\bto\b|\band\b|\.{2,3}|…", ", ", ",")
_TWO_DECIMALS = r"([-−]?[\d.]+%?)(?: ?[-–—] ?(?=\d)(?<! -)| [-–—] | )([-−]?[\d.]+%?)"
_HOW = "Give two ends, as in (low, high), low to high, or centre ± margin."


@dataclass(frozen=True)
class Piece:
    """An interval, with its centre and margin if it was typed that way. Open and closed ends are not told apart."""

    low: Numeral
    high: Numeral
    about: tuple[Numeral, Numeral] | None = None


@dataclass(frozen=True)
class TypedSet:
    """Disjoint pieces, from left to right."""

    pieces: tuple[Piece, ...]

    @property
    def values(self) -> list[tuple[float, float]]:
        return [(piece.low.value, piece.high.value) for piece in self.pieces]

    def complement(self) -> "TypedSet":
        ends = [_BELOW_ALL, *(end for piece in self.pieces for end in (piece.low, piece.high)), _ABOVE_ALL]
        gaps = map(Piece, ends[::2], ends[1::2])
        return TypedSet(tuple(gap for gap in gaps if gap.low.value < gap.high.value))


def read_set(text: str) -> TypedSet:
    text = " ".join(text.replace("∉", " not in ").split()).removesuffix(".")
    text = re.sub(r"^\{ ?\w+ ?[:|](.*)\}$", r"\1", text)  # {x : x > 1}
    text = re.sub(_LEAD_IN, "", text).strip()
    text = re.sub(r"^\w+ (?=outside|not )", "", text)
    if re.fullmatch(_EMPTY, text, re.IGNORECASE):
        return TypedSet(())
    if re.fullmatch(_WHOLE_LINE, text, re.IGNORECASE):
        return TypedSet(()).complement()
    if outside := re.fullmatch(_OUTSIDE, text, re.IGNORECASE):
        return _union(outside[1].strip()).complement()
    return _union(text)


def _union(text: str) -> TypedSet:
    parts = re.split(_UNION, text, flags=re.IGNORECASE)
    if len(parts) == 1:
        listed = split_outside_brackets(_BETWEEN_BRACKETS, text)
        parts = listed if all(_ends(unwrapped(part)) for part in listed) else parts
    return TypedSet(_merged(_piece(part.strip()) for part in parts))


def _merged(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    merged: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.low.value):
        if not merged or piece.low.value > merged[-1].high.value:
            merged.append(piece)
        elif piece.high.value > merged[-1].high.value:
            merged[-1] = Piece(merged[-1].low, piece.high)
    return tuple(merged)


def _piece(text: str) -> Piece:
    inside = re.sub(r"^(from|between) ", "", unwrapped(text), flags=re.IGNORECASE)
    if re.search("[<>≤≥]", inside):
        piece = _inequalities(inside)
    elif ends := _ends(inside):
        piece = Piece(read_numeral(ends[0]), read_numeral(ends[1]))
    elif len(sides := split_outside_brackets(_PLUS_OR_MINUS, inside)) == 2:
        piece = _about(read_numeral(sides[0] or "0"), read_numeral(sides[1]))
    else:
        raise UserError(f"{quoted(text)} is not an interval. {_HOW}")
    if not piece.low.value <= piece.high.value:
        raise UserError(f"the ends of {quoted(text)} are the wrong way round. Put the lower one first.")
    return piece


def _ends(text: str) -> list[str] | None:
    centred = re.search(_PLUS_OR_MINUS, text)
    for separator in _BETWEEN_ENDS[:2] if centred else _BETWEEN_ENDS:
        if len(ends := split_outside_brackets(separator, text)) == 2:
            return ends
    decimals = re.fullmatch(_TWO_DECIMALS, text)
    return list(decimals.groups()) if decimals else None


def _about(centre: Numeral, margin: Numeral) -> Piece:
    return Piece(Numeral(centre.value - margin.value), Numeral(centre.value + margin.value), (centre, margin))


def _inequalities(text: str) -> Piece:
    """a < x < b, x > a, or x > a and x < b, whatever the variable is called."""
    bounds: dict[str, Numeral] = {}
    for chain in split_outside_brackets(r"\band\b|&+|, ", text):
        parts = [part.strip() for part in re.split("([<>≤≥])=?", chain)]
        if len(parts) not in (3, 5):
            raise UserError(f"{quoted(chain)} is not a bound on one variable, such as x > 0.")
        for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            end, bound = _bound(left, right) if sign in "<≤" else _bound(right, left)
            if end in bounds:
                raise UserError(f"{quoted(text)} has two {end} ends. Join separate pieces with 'or'.")
            bounds[end] = bound
    piece = Piece(bounds.get("lower", _BELOW_ALL), bounds.get("upper", _ABOVE_ALL))
    if piece.low.value > piece.high.value:
        raise UserError(f"no value satisfies {quoted(text)}. Join separate pieces with 'or'.")
    return piece


def _bound(smaller: str, larger: str) -> tuple[str, Numeral]:
    if _is_variable(smaller) == _is_variable(larger):
        raise UserError(f"{quoted(f'{smaller} < {larger}')} should compare a variable with a number, as in x > 0.")
    return ("upper", read_numeral(larger)) if _is_variable(smaller) else ("lower", read_numeral(smaller))


def _is_variable(text: str) -> bool:
    return not text or (text.isidentifier() and text.lower() not in ("inf", "infinity", "e"))
