"""Taking the labels and totals off a small table that was pasted with them."""

import re

from tui_infer.inputs.numerals import MISSING, is_number

Rows = list[list[str]]

_TOTALS = ("total", "totals", "sum", "all")
_STARTS_AS_A_WORD = re.compile(r"(?!inf(inity)?$)[^\w+.-]*[^\W\d]", re.IGNORECASE)


def is_label(cell: str) -> bool:
    """Whether the cell is a word, as opposed to a number, a slip in typing one, or a missing value."""
    return cell not in MISSING and bool(_STARTS_AS_A_WORD.match(cell))


def without_labels(rows: Rows) -> Rows:
    depth = 0
    while depth + 1 < len(rows) and _is_heading(rows[depth]):
        depth += 1
    header, rows = rows[depth - 1] if depth else [], rows[depth:]
    under_corner = header[:1] == [""] and len(header) == len(rows[0])
    if under_corner or all(is_label(row[0]) for row in rows):
        rows = [row[1 + _count_labels(row[1:]) :] for row in rows if row[0].casefold() not in _TOTALS]
    return [row[:-1] for row in rows] if header and header[-1].casefold() in _TOTALS else rows


def _is_heading(row: list[str]) -> bool:
    """Whether the row names the columns: in words, or in numbers after an empty corner."""
    return row[0] == "" or (any(map(is_label, row)) and not any(map(is_number, row)))


def _count_labels(row: list[str]) -> int:
    return next((place for place, cell in enumerate(row) if not is_label(cell)), len(row))
