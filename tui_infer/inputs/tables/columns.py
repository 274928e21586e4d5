"""One column of a table, read as numbers or as a factor when it is asked for."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.dates import meant_as_date, read_date
from tui_infer.inputs.numerals import MISSING, ambiguous, is_number, is_word, read_number, unit
from tui_infer.inputs.tables.days import Days, count_days
from tui_infer.inputs.tables.levels import Factor, are_bands, name_levels, number_levels, sorted_levels, word_levels
from tui_infer.inputs.tables.marks import Marks, common_unit
from tui_infer.inputs.tables.spellings import Spellings, tidy

if TYPE_CHECKING:
    from tui_infer.inputs.tables.cells import Cells

Kind = Literal["numbers", "dates", "factor"]

_MOST_JUDGED = 5000  # cells, drawn at random: they give the share of words to within 0.02
UNSAVED = "#UNSAVED!"  # put before a workbook's formula that has no value

_ERROR = re.compile(rf"#¡?[A-Z/0]{{3,}}!|#¿?N[A-Z]+\?|###+|Err:5\d\d|{UNSAVED}.*")  # in any language
# Accountants' negatives, detection limits, infinities and formulas: meant as numbers, so never levels.
_NEARLY_A_NUMBER = re.compile(r"-?[$£€(<>]? ?-?\d[\d.,]* ?[$£€)-]?|[+-]?inf(inity)?|#[A-Z/0]+[!?].*|=.+", re.IGNORECASE)


def meant_as_number(text: str) -> bool:
    return is_number(text) or bool(_NEARLY_A_NUMBER.fullmatch(text) and (text.count(".") < 2 or text[0] in "#="))


class Column:
    """A column of text. `cells` is a function, to put off finding them."""

    declared_factor = False  # even if its levels are numbers

    def __init__(self, name: str, cells: Callable[[], Cells], marks: Marks, lines: Integers | None = None) -> None:
        self._name, self._cells, self._marks, self._lines = name, cells, marks, lines

    def kind(self) -> Kind:
        return "factor" if self.declared_factor else self._kind

    def part(self, rows: Integers) -> Column:
        return _Part(self, rows)

    def missing(self) -> Mask:
        return self._missing.copy()

    def numbers(self) -> Array:
        return self._numbers[0]

    def note(self) -> str:
        """What was decided in reading the column as numbers."""
        return self._numbers[1]

    def read_value(self, text: str) -> float:
        return read_date(text, self._days.order) if self._kind == "dates" else read_number(text)

    def factor(self) -> Factor:
        return self._factor

    @cached_property
    def _factor(self) -> Factor:
        column = self._distinct
        self._refuse(column, lambda text: text not in MISSING and _ERROR.fullmatch(text))
        if self._kind == "dates":
            with suppress(UserError):  # dates that cannot be counted still serve as labels
                return sorted_levels(column, [day if day == day else None for day in self._days.values.tolist()])
        if any(is_word(text) or unit(text) not in ("", "%") for text in column.texts):
            return word_levels(column)
        self.numbers()  # refuses what is ambiguous or too large
        return number_levels(column, self._marks.numerals(column))

    def texts(self, rows: slice) -> list[str]:
        return [tidy(text) for text in self._cells()[rows].texts()]

    def _place(self, row: int) -> str:
        line = "" if self._lines is None else f" (line {self._lines[row]})"
        return f" in row {row + 1}{line} of {quoted(self._name)}"

    @cached_property
    def _plain(self) -> Array:
        return self._cells().decimals(self._marks.usual)

    @cached_property
    def _distinct(self) -> Spellings:
        return Spellings(self._cells(), self._place)

    @cached_property
    def _unread(self) -> Spellings:
        """As `_distinct`, for the cells that are not plain decimals, so that a few of them cost little."""
        return self._spellings(np.flatnonzero(np.isnan(self._plain)))

    def _spellings(self, rows: Integers) -> Spellings:
        is_whole = len(rows) == len(self._plain)
        return self._distinct if is_whole else Spellings(self._cells(), self._place, rows)

    @cached_property
    def _missing(self) -> Mask:
        """No code for a missing value has a digit, which spares reading a column of dates or identifiers."""
        missing = np.isnan(self._plain)
        if missing.any():
            missing[missing] = ~self._cells()[np.flatnonzero(missing)].has_digit()
            rest = self._spellings(np.flatnonzero(missing))
            missing[missing] = np.array([text in MISSING for text in rest.texts], bool)[rest.codes]
        return missing

    @cached_property
    def _kind(self) -> Kind:
        """What at least half of the values are: a few stray words do not make a factor."""
        rows = np.flatnonzero(np.isnan(self._plain) & ~self._missing)
        if not len(rows):
            return "numbers"
        plain = self._plain[~np.isnan(self._plain)]
        half = (len(plain) + len(rows)) / 2
        rest = self._spellings(
            np.random.default_rng(0).choice(rows, _MOST_JUDGED) if len(rows) > _MOST_JUDGED else rows
        )
        weight = len(rows) / len(rest.codes)
        if len(plain) < half <= weight * rest.count(map(meant_as_date, rest.texts)):
            return "dates"
        if len(plain) + weight * rest.count(map(meant_as_number, rest.texts)) < half:
            return "factor"
        in_bands = not any(map(is_number, rest.texts)) and are_bands(self._unread.texts, np.unique(plain).tolist())
        return "factor" if in_bands else "numbers"

    @cached_property
    def _days(self) -> Days:
        return count_days(self._distinct)

    @cached_property
    def _numbers(self) -> tuple[Array, str]:
        values, note = self._plain, ""
        if self._kind == "dates":
            values, note = self._days.values[self._distinct.codes], str(self._days)
        else:
            self._refuse(self._unread, is_word)
            if text := self._marks.likely_thousands(self.texts):
                raise ambiguous(*self._distinct.first(each == text for each in self._distinct.texts))
            if not MISSING.issuperset(self._unread.texts):
                values, note = self._spelt_numbers()
        values.flags.writeable = False
        return values, note

    def _spelt_numbers(self) -> tuple[Array, str]:
        column = self._distinct
        numerals = self._marks.numerals(column)
        values = np.array([float(spelt or "nan") for spelt in numerals])
        if np.isinf(values).any():
            raise UserError(f"{column.cite(np.isinf(values))} is too large. Numbers can reach about 1e308.")
        sign = common_unit(column, numerals)
        note = "is in per cent, so 50% is read as 0.5" if sign == "%" else f"is read as amounts in {sign}"
        return values[column.codes], note if sign else ""

    def _refuse(self, column: Spellings, is_bad: Callable[[str], object]) -> None:
        if not any(bad := [*map(is_bad, column.texts)]):
            return
        text, where = column.first(bad)
        if text.startswith((UNSAVED, "=")) and len(text) > 1:
            fault = "is a formula with no saved value. Recalculate the file in a spreadsheet program, and save it."
        elif _ERROR.fullmatch(text):
            fault = "is a spreadsheet's error. Correct it, or write NA for a missing value."
        elif self.kind() != "factor":
            fault = "is not a number. Correct it, or write NA for a missing value."
        else:
            fault = "is text, where numbers are needed. Choose a column of numbers."
        raise UserError(f"{quoted(text.removeprefix(UNSAVED))}{where} {fault}")


class _Part(Column):
    """Some rows of a column. They alone say whether it holds numbers, and a fault in any other row is passed over.

    But the whole column may settle a decimal mark, or the order of day and month, that these rows leave in doubt.
    """

    def __init__(self, whole: Column, rows: Integers) -> None:
        super().__init__(whole._name, cache(lambda: whole._cells()[rows]), whole._marks)
        self._whole, self._rows, self.declared_factor = whole, rows, whole.declared_factor

    def _place(self, row: int) -> str:
        return self._whole._place(int(self._rows[row]))

    @cached_property
    def _plain(self) -> Array:
        return self._whole._plain[self._rows]

    @cached_property
    def _missing(self) -> Mask:
        return self._whole._missing[self._rows]

    @cached_property
    def _days(self) -> Days:
        with suppress(UserError):
            days = dict(zip(self._whole._distinct.texts, self._whole._days.values, strict=True))
            return Days(np.array([days[text] for text in self._distinct.texts]), self._whole._days.order)
        return super()._days

    @cached_property
    def _numbers(self) -> tuple[Array, str]:
        if self._kind == self._whole._kind == "numbers":
            with suppress(UserError):
                values = self._whole.numbers()[self._rows]
                values.flags.writeable = False
                return values, self._whole.note()
        return super()._numbers


class NumberColumn:
    """A column that arrived as an array of numbers. If all its values have `labels`, it is a factor by default."""

    def __init__(self, name: str, values: Array | Integers, labels: Mapping[float, str] = {}, note: str = "") -> None:
        self._name, self._values, self._note = name, values, note
        self._row: Callable[[int], int] = int  # where each was before any were left out
        used = np.unique(values[~np.isnan(values)]).tolist() if labels else []
        self._labels = {value: labels[value] for value in used if value in labels}
        self._is_factor = 0 < len(self._labels) == len(used)

    def kind(self) -> Kind:
        return "factor" if self._is_factor else "numbers"

    def part(self, rows: Integers) -> NumberColumn:
        part = NumberColumn(self._name, self._values[rows], self._labels, self._note)
        part._row = lambda row: self._row(rows[row])
        return part

    def missing(self) -> Mask:
        return np.isnan(self._values)

    def numbers(self) -> Array:
        values = self._values.astype(float, copy=False).view()
        if np.isinf(values).any():
            row = int(np.isinf(values).argmax())
            raise UserError(
                f"'{values[row]}' in row {self._row(row) + 1} of {quoted(self._name)} is not a finite number. "
                "Correct it, or use nan for a missing value."
            )
        values.flags.writeable = False
        return values

    def note(self) -> str:
        codes = ", ".join(f"{value:.15g} for {quoted(label)}" for value, label in [*self._labels.items()][:5])
        more = ", …" if len(self._labels) > 5 else ""
        return f"is read as numbers, with {codes}{more}" if codes else self._note

    def read_value(self, text: str) -> float:
        return read_number(text)

    def factor(self) -> Factor:
        missing = np.isnan(self.numbers())
        values, places = np.unique(self._values[~missing], return_inverse=True)
        codes = np.full(len(missing), -1)
        codes[~missing] = places
        return Factor(codes, tuple(map(self._labels.get, values.tolist(), name_levels(values.tolist()))))

    def texts(self, rows: slice) -> list[str]:
        values = self._values[rows].tolist()
        return ["NA" if value != value else self._labels.get(value, f"{value:.15g}") for value in values]
