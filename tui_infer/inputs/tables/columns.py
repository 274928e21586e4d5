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
from tui_infer.inputs.numerals import MISSING, ambiguous, is_formula, is_number, is_word, numeral, plain
from tui_infer.inputs.tables.decimals import read_plain_decimals
from tui_infer.inputs.tables.grid import Cells, Places
from tui_infer.inputs.tables.marks import Marks, likely_thousands

# Sums of money, accountants' negatives, detection limits and infinities: meant as numbers, so never levels.
_NEARLY_A_NUMBER = re.compile(r"-?[$£€(<>]? ?-?\d[\d.,]* ?[$£€)-]?|[+-]?inf(inity)?|#[A-Z/0]+[!?]", re.IGNORECASE)
_CODE = re.compile(r".?|(?:(.)\1)+|\S*\d\S*")
_LOOKED_AT = 1000


@dataclass(frozen=True)
class Factor:
    """Each row's place among the sorted `levels`, or -1 where the value is missing."""

    codes: Integers
    levels: tuple[str, ...]


def tidy(text: str) -> str:
    """A name or level as it is shown and compared."""
    return printable(unicodedata.normalize("NFC", text)).strip()


class Column:
    """A column of text. `cells` may be a function, to put off finding them."""

    def __init__(self, name: str, cells: Callable[[], Cells], marks: Marks, lines: Places | None = None) -> None:
        self._name, self._cells, self._marks, self._lines = name, cells, marks, lines

    def is_numeric(self) -> bool:
        return self._mostly_numbers

    def missing(self) -> Mask:
        values, rows = self._plain
        texts, codes = self._unread
        missing = np.isnan(values)
        missing[rows] = np.array([text in MISSING for text in texts], bool)[codes]
        return missing

    def numbers(self) -> Array:
        return self._numbers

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
    def _plain(self) -> tuple[Array, Integers]:
        return read_plain_decimals(self._cells(), self._marks.usual)

    @cached_property
    def _distinct(self) -> tuple[list[str], Integers]:
        return _tidy_distinct(self._cells())

    @cached_property
    def _unread(self) -> tuple[list[str], Integers]:
        """As `_distinct`, for the cells that are not plain decimals, so that a few of them cost little."""
        values, rows = self._plain
        if not len(rows):
            return [], rows
        return self._distinct if len(rows) == len(values) else _tidy_distinct(self._cells()[rows])

    @cached_property
    def _mostly_numbers(self) -> bool:
        texts, codes = self._unread
        votes = np.array([0 if text in MISSING else 1 if _meant_as_number(text) else -1 for text in texts], int)
        return not texts or bool(votes[codes].sum() + np.count_nonzero(~np.isnan(self._plain[0])) >= 0)

    @cached_property
    def _numbers(self) -> Array:
        self._refuse_words()
        if self._marks.in_doubt and (text := likely_thousands(head := self.head(_LOOKED_AT))):
            raise ambiguous(text, self._where(head.index(text)))
        values = self._plain[0] if MISSING.issuperset(self._unread[0]) else self._spelt_numbers()
        values.flags.writeable = False
        return values

    def _spelt_numbers(self) -> Array:
        texts, codes = self._distinct
        values = np.array([float(spelt or "nan") for spelt in self._numerals()])
        if np.isinf(values).any():
            text, where = self._first(np.isinf(values).tolist())
            raise UserError(f"{quoted(text)}{where} is too large. Numbers can reach about 1e308.")
        percent = np.array([text.endswith("%") for text in texts])
        if percent.any() and (bare := ~percent & (np.abs(values) > 0)).any():
            text, where = self._first(min(bare, percent, key=lambda flags: flags[codes].sum()).tolist())
            raise UserError(f"{quoted(text)}{where} differs from the others in its % sign. Give it to all or to none.")
        return values[codes]

    def _numerals(self) -> list[str | None]:
        """Each distinct text in Python's spelling, by the one decimal mark that suits the whole column."""
        texts = [plain(text) for text in self._distinct[0]]
        point, comma = ([numeral(text, mark) for text in texts] for mark in ".,")
        unread = [
            [spelt is None and text not in MISSING for text, spelt in zip(texts, reading, strict=True)]
            for reading in (point, comma)
        ]
        if all(map(any, unread)):
            text, where = self._first(min(unread, key=sum))
            raise UserError(f"{quoted(text)}{where} has a different decimal mark from the others. Use one throughout.")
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

    def _refuse_words(self) -> None:
        texts, codes = self._unread
        words = [is_word(text) for text in texts]
        if not any(words):
            return
        first = int(np.array(words)[codes].argmax())
        text = texts[codes[first]]
        if is_formula(text):
            fault = "is a formula with no saved value. Open the file in a spreadsheet program, and save it again."
        elif self.is_numeric():
            fault = "is not a number. Correct it, or write NA for a missing value."
        else:
            fault = "is text, where numbers are needed. Choose a column of numbers."
        raise UserError(f"{quoted(text)}{self._where(int(self._plain[1][first]))} {fault}")

    def _first(self, flags: list[bool]) -> tuple[str, str]:
        """The first cell whose text is flagged, and where it is."""
        texts, codes = self._distinct
        row = int(np.array(flags)[codes].argmax())
        return texts[codes[row]], self._where(row)

    def _where(self, row: int) -> str:
        line = "" if self._lines is None else f" (line {self._lines[row]})"
        return f" in row {row + 1}{line} of {quoted(self._name)}"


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
    return is_number(text) or is_formula(text) or bool(_NEARLY_A_NUMBER.fullmatch(text) and text.count(".") < 2)


def _tidy_distinct(cells: Cells) -> tuple[list[str], Integers]:
    texts, codes = cells.distinct()
    return [tidy(text) for text in texts], codes


def _recoded(codes: Integers, keys: Sequence[object], order: Sequence[object], levels: Sequence[str]) -> Factor:
    places = {key: place for place, key in enumerate(order)}
    return Factor(np.array([places.get(key, -1) for key in keys], np.int64)[codes], tuple(levels))
