"""The notes, totals and means that a spreadsheet may have below its data."""

import re
from decimal import Decimal
from functools import partial

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError
from tui_infer.inputs.numerals import is_word, numeral, plain
from tui_infer.inputs.tables.columns import UNSAVED, Column
from tui_infer.inputs.tables.descriptions import Row
from tui_infer.inputs.tables.grid import Grid
from tui_infer.inputs.tables.header import filled
from tui_infer.inputs.tables.marks import Marks

_DEEPEST = 10
_SUM_ROUNDING = 1e-9  # relative: the file's program added the column up in another order
_SUMMARY = re.compile(r"(?:(?P<sum>(?:grand )?totals?|sum)|mean|average)(?: *\(.*\))?:?", re.IGNORECASE)
_SUMMING = re.compile(rf"(?:{UNSAVED})?=(SUM|SUBTOTAL|AVERAGE)\(", re.IGNORECASE)


def count_data_rows(body: Grid, marks: Marks) -> int:
    end = len(body)
    while end > max(1, len(body) - _DEEPEST) and _is_note(body[:end]):
        end -= 1
    # Standard deviations and the like may follow the first summary.
    return next((at for at in range(max(2, end - 4), end) if _is_summary(body, at, end, marks)), end)


def _row(body: Grid, at: int) -> Row:
    return [cell.strip() for cell in body.row(at)]


def _is_note(body: Grid) -> bool:
    """Whether the last row is some words on their own, and not a row whose other values are missing."""
    row = _row(body, -1)
    if filled(row) > 1 or not is_word(row[0]):
        return False
    set_apart = body.lines[-1] > body.lines[-2] + 1 or ":" in row[0] or len(row) < body.widths[0]
    return row[0].startswith(("# ", "```")) or bool(set_apart and body.widths[0] > 1)


def _is_summary(body: Grid, at: int, end: int, marks: Marks) -> bool:
    """Whether the row is a total or a mean, and is labelled as one or is a last row that lacks its label."""
    row = _row(body, at)
    place = next((place for place, cell in enumerate(row) if is_word(cell) and not cell.startswith((UNSAVED, "="))), 0)
    label = _SUMMARY.fullmatch(row[place])
    if not label and (row[place] or at < max(3, end - 1)):
        return False
    used = {text.strip() for text in body[:at].cells(place).distinct()[0]}
    below = [text.strip() for text in body[at:end].cells(place).texts()]
    if not used.isdisjoint(below):
        return False  # "average" may be a level, between "poor" and "good"
    if any(map(_SUMMING.match, row)):
        return True
    test = _is_bare_total if not label else _is_total if label["sum"] else _is_mean
    spelt = {place: numeral(plain(cell), "," if marks.comma else ".") for place, cell in enumerate(row)}
    agree = [test(_values(body[:at], place, marks), Decimal(text)) for place, text in spelt.items() if text]
    return any(agree) and (all(agree) or test is _is_total)


def _values(body: Grid, place: int, marks: Marks) -> Array:
    try:
        values = Column("", partial(body.cells, place), marks).numbers()
    except UserError:
        return np.empty(0)
    return values[~np.isnan(values)]


def _is_mean(values: Array, shown: Decimal) -> bool:
    return len(values) > 0 and _is_near(values.mean(), shown, 1)


def _is_total(values: Array, shown: Decimal) -> bool:
    """A spreadsheet adds the values before it rounds them for show, so their rounding errors add too."""
    return len(values) > 0 and _is_near(values.sum(), shown, len(values) ** 0.5)


def _is_bare_total(values: Array, shown: Decimal) -> bool:
    return bool(np.count_nonzero(values) > 2 and _is_near(values.sum(), shown, 0) and values.max() < float(shown))


def _is_near(value: float, shown: Decimal, last_places: float) -> bool:
    last_place = float(Decimal(1).scaleb(int(shown.as_tuple().exponent)))
    return bool(abs(value - float(shown)) <= last_places * last_place + _SUM_ROUNDING * abs(value))
