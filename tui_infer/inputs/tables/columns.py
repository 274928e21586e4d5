"""One column of a table, read as numbers or as a factor when it is asked for."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.errors import UserError, printable, quoted
from tui_infer.inputs.numerals import MISSING, ambiguous, is_number, numeral, plain
from tui_infer.inputs.tables.decimals import read_plain_decimals
from tui_infer.inputs.tables.grid import Cells, Places

# Sums of money, accountants' negatives, detection limits and infinities: meant as numbers, so never levels.
_NEARLY_A_NUMBER = re.compile(r"-?[$£€(<>]? ?-?\d[\d.,]* ?[$£€)-]?|[+-]?inf(inity)?|#[A-Z/0]+[!?]", re.IGNORECASE)
_CODE = re.compile(r".?|(?:(.)\1)+|\S*\d\S*")


@dataclass(frozen=True)
class Factor:
    """Each row's place among the sorted `levels`, or -1 where the value is missing."""

    codes: Integers
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Marks:
    """The decimal marks that a table is seen to use, and whether its form implies the comma."""

    seen: frozenset[str] = frozenset()
    comma_implied: bool = False

    @property
    def comma(self) -> bool:
        return self.seen == {","} or (self.comma_implied and not self.seen)


def marks_shown(texts: Sequence[str]) -> frozenset[str]:
    """The decimal marks without which some of these numbers cannot be read."""
    marked = [plain(text).strip() for text in texts if "," in text or "." in text]
    return frozenset(
        mark
        for mark, other in zip(".,", ",.", strict=True)
        if any(mark in text and numeral(text, mark) and not numeral(text, other) for text in marked)
    )


def tidy(text: str) -> str:
    """A name or level as it is shown and compared."""
    return printable(unicodedata.normalize("NFC", text)).strip()


class Column:
    """A column of text. `cells` may be a function, to put off finding them."""

    def __init__(self, name: str, cells: Callable[[], Cells], marks: Marks, lines: Places | None = None) -> None:
        self._name, self._cells, self._marks, self._lines = name, cells, marks, lines

    def is_numeric(self) -> bool:
        return self._plain_numbers is not None or self._mostly_numbers

    def missing(self) -> Mask:
        if self._plain_numbers is not None:
            return np.isnan(self._plain_numbers)
        texts, codes = self._distinct
        return np.array([text in MISSING for text in texts])[codes]

    def numbers(self) -> Array:
        values = self._spelt_numbers if self._plain_numbers is None else self._plain_numbers
        values.flags.writeable = False
        return values

    def factor(self) -> Factor:
        texts, codes = self._distinct
        if not all(text in MISSING or is_number(text) for text in texts):
            levels = sorted(set(texts) - MISSING)
            self._refuse_respelt(levels)
            return _recoded(codes, texts, levels, levels)
        self.numbers()  # refuses what is ambiguous or too large
        # Decimals, because long identifiers are not distinct as floats.
        exact = [Decimal(spelt) if spelt else None for spelt in self._numerals()]
        values = sorted({value for value in exact if value is not None})
        return _recoded(codes, exact, values, name_levels(values))

    def head(self, rows: int) -> list[str]:
        return [tidy(text) for text in self._cells()[:rows].texts()]

    @cached_property
    def _plain_numbers(self) -> Array | None:
        mark = "," if self._marks.seen == {","} else "" if "," in self._marks.seen else "."
        return read_plain_decimals(self._cells(), mark)

    @cached_property
    def _distinct(self) -> tuple[list[str], Integers]:
        texts, codes = self._cells().distinct()
        return [tidy(text) for text in texts], codes

    @cached_property
    def _mostly_numbers(self) -> bool:
        texts, codes = self._distinct
        votes = [0 if text in MISSING else 1 if _meant_as_number(text) else -1 for text in texts]
        return bool(np.array(votes)[codes].sum() >= 0)

    @cached_property
    def _spelt_numbers(self) -> Array:
        values = np.array([float(spelt or "nan") for spelt in self._numerals()])
        if np.isinf(values).any():
            text, where = self._first(np.isinf(values).tolist())
            raise UserError(f"{quoted(text)}{where} is too large. Numbers can reach about 1e308.")
        return values[self._distinct[1]]

    def _numerals(self) -> list[str | None]:
        """Each distinct text in Python's spelling, by the one decimal mark that suits the whole column."""
        texts = [plain(text) for text in self._distinct[0]]
        point, comma = ([numeral(text, mark) for text in texts] for mark in ".,")
        unread = [
            [spelt is None and text not in MISSING for text, spelt in zip(texts, reading, strict=True)]
            for reading in (point, comma)
        ]
        if all(map(any, unread)):
            words = [first and second for first, second in zip(*unread, strict=True)]
            raise self._stray(words if any(words) else min(unread, key=sum))
        if any(map(any, unread)) or point == comma:
            return comma if any(unread[0]) else point
        text, where = self._first([first != second for first, second in zip(point, comma, strict=True)])
        if "," in text and self._marks.comma:
            return comma
        if self._marks.seen == {"."} or ("." in text and "," not in self._marks.seen):
            return point
        raise ambiguous(text, where)

    def _refuse_respelt(self, levels: list[str]) -> None:
        """One word in two spellings would split a group in two. Codes such as A and a, or AA and Aa, are distinct."""
        seen: dict[str, str] = {}
        for level in levels:
            word = plain(level).casefold().rstrip(".")
            if seen.setdefault(word, level) != level and not _CODE.fullmatch(word):
                text, _ = self._first([text in (level, seen[word]) for text in self._distinct[0]])
                other = seen[word] if text == level else level
                _, where = self._first([each == other for each in self._distinct[0]])
                raise UserError(
                    f"{quoted(other)}{where} is spelt {quoted(text)} in an earlier row. "
                    "Spell each level one way, and give different levels different words."
                )

    def _stray(self, flags: list[bool]) -> UserError:
        text, where = self._first(flags)
        if is_number(text):
            return UserError(f"{quoted(text)}{where} has a different decimal mark from the others. Use one throughout.")
        if not self.is_numeric():
            return UserError(f"{quoted(text)}{where} is text, where numbers are needed. Choose a column of numbers.")
        return UserError(f"{quoted(text)}{where} is not a number. Correct it, or write NA for a missing value.")

    def _first(self, flags: list[bool]) -> tuple[str, str]:
        """The first cell whose text is flagged, and where it is."""
        texts, codes = self._distinct
        row = int(np.array(flags)[codes].argmax())
        line = "" if self._lines is None else f" (line {self._lines[row]})"
        return texts[codes[row]], f" in row {row + 1}{line} of {quoted(self._name)}"


class NumberColumn:
    """A column that arrived as an array of numbers."""

    def __init__(self, name: str, values: Array | Integers) -> None:
        self._name, self._values = name, values

    def is_numeric(self) -> bool:
        return True

    def missing(self) -> Mask:
        return np.isnan(self._values)

    def numbers(self) -> Array:
        values = self._values.astype(float, copy=False).view()
        if np.isinf(values).any():
            row = int(np.isinf(values).argmax())
            raise UserError(
                f"'{values[row]}' in row {row + 1} of {quoted(self._name)} is not a finite number. "
                "Correct it, or use nan for a missing value."
            )
        values.flags.writeable = False
        return values

    def factor(self) -> Factor:
        missing = np.isnan(self.numbers())
        values, places = np.unique(self._values[~missing], return_inverse=True)
        codes = np.full(len(missing), -1)
        codes[~missing] = places
        return Factor(codes, name_levels(values.tolist()))

    def head(self, rows: int) -> list[str]:
        return ["NA" if value != value else f"{value:.15g}" for value in self._values[:rows].tolist()]


def name_levels(values: Sequence[float] | Sequence[Decimal]) -> tuple[str, ...]:
    """Numbers as the names of levels: 1, 2 if all are whole, and otherwise 1.0, 1.5."""
    if all(-1e40 < value < 1e40 and value == int(value) for value in values):
        return tuple(str(int(value)) for value in values)
    return tuple(repr(float(value)) for value in values)


def _meant_as_number(text: str) -> bool:
    return is_number(text) or bool(_NEARLY_A_NUMBER.fullmatch(text) and text.count(".") < 2)


def _recoded(codes: Integers, keys: Sequence[object], order: Sequence[object], levels: Sequence[str]) -> Factor:
    places = {key: place for place, key in enumerate(order)}
    return Factor(np.array([places.get(key, -1) for key in keys], np.int64)[codes], tuple(levels))
