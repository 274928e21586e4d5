"""The notes, totals and means that a spreadsheet may have below its data."""

import re
from functools import partial

import numpy as np

from tui_infer.errors import UserError
from tui_infer.inputs.numerals import is_word, numeral
from tui_infer.inputs.tables.columns import Column, Marks
from tui_infer.inputs.tables.grid import Grid
from tui_infer.inputs.tables.header import Row, filled

_DEEPEST = 10
_SUMMARY = re.compile(r"(?:(?P<sum>(?:grand )?totals?|sum)|mean|average):?", re.IGNORECASE)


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
    """Whether the row is labelled as a total or a mean, and is one."""
    row = _row(body, at)
    place = next((place for place, cell in enumerate(row) if is_word(cell)), 0)
    label = _SUMMARY.fullmatch(row[place])
    if not label:
        return False
    used = {text.strip() for text in body[:at].cells(place).distinct()[0]}
    below = [text.strip() for text in body[at:end].cells(place).texts()]
    if not used.isdisjoint(below):
        return False  # "average" may be a level, between "poor" and "good"
    spelt = {place: numeral(cell, "," if marks.comma else ".") for place, cell in enumerate(row)}
    agree = [
        _agrees(text, Column("", partial(body[:at].cells, place), marks), bool(label["sum"]))
        for place, text in spelt.items()
        if text
    ]
    return any(agree) and (all(agree) or bool(label["sum"]))


def _agrees(spelt: str, column: Column, is_sum: bool) -> bool:
    try:
        values = column.numbers()
    except UserError:
        return False
    values = values[~np.isnan(values)]
    rounding = 0.51 * 10.0 ** -len(spelt.partition(".")[2]) + 1e-9 * abs(float(spelt))
    return len(values) > 0 and bool(abs((values.sum() if is_sum else values.mean()) - float(spelt)) <= rounding)
