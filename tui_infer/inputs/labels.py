"""Taking the labels and totals off a small table that was pasted with them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tui_infer.inputs.numerals import MISSING, is_number

Rows = list[list[str]]

_TOTALS = ("total", "totals", "sum", "all")
_STARTS_AS_A_WORD = re.compile(r"(?!inf(inity)?$)[^\w+.-]*[^\W\d]", re.IGNORECASE)


def is_label(cell: str) -> bool:
    """Whether the cell is a word, as opposed to a number, a slip in typing one, or a missing value."""
    return cell not in MISSING and bool(_STARTS_AS_A_WORD.match(cell))


class Labels(NamedTuple):
    """Either is empty unless each row, or each column, has a label of its own."""

    rows: Sequence[str] = ()
    columns: Sequence[str] = ()


def split_labels(rows: Rows, exact: bool) -> tuple[Rows, Labels]:
    """Unless the cells are `exact`, they were parted at spaces, and a label of two words could pass for a corner."""
    rows = [[cell.strip('"') for cell in row] for row in rows]
    depth = 0
    while depth + 1 < len(rows) and _is_heading(rows[depth]):
        depth += 1
    header, rows = rows[depth - 1] if depth else [], rows[depth:]
    under_corner = header[:1] == [""] and len(header) == len(rows[0])
    names = []
    if under_corner or all(is_label(row[0]) for row in rows):
        starts = [(row, 1 + _count_labels(row[1:])) for row in rows if row[0].casefold() not in _TOTALS]
        names, rows = [" ".join(row[:start]) for row, start in starts], [row[start:] for row, start in starts]
    if header and header[-1].casefold() in _TOTALS:
        header, rows = header[:-1], [row[:-1] for row in rows]
    width = len(rows[0]) if rows else 0
    has_corner = bool(names) and len(header) == width + 1 and (exact or not header[0])
    return rows, Labels(_own(names, len(rows)), _own(header[has_corner:], width))


def frame_labels(frame: object) -> Labels:
    if not (hasattr(frame, "index") and hasattr(frame, "columns")):
        return Labels()
    return Labels(*(_own([*map(str, each)], len(each)) for each in (frame.index, frame.columns)))


def _own(labels: Sequence[str], count: int) -> Sequence[str]:
    return labels if len(labels) == len({*labels} - {""}) == count else ()


def _is_heading(row: list[str]) -> bool:
    """Whether the row names the columns: in words, or in numbers after an empty corner."""
    return row[0] == "" or (any(map(is_label, row)) and not any(map(is_number, row)))


def _count_labels(row: list[str]) -> int:
    return next((place for place, cell in enumerate(row) if not is_label(cell)), len(row))
