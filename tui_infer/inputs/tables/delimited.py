"""Tables in text: which separator it uses, and the cells that this gives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from tui_infer.errors import UserError, quoted
from tui_infer.inputs.numerals import is_number
from tui_infer.inputs.tables.grid import Grid
from tui_infer.inputs.tables.layout import find_table
from tui_infer.inputs.tables.table import DataTable

_SAMPLE_BYTES = 1 << 18
_SAMPLE_LINES = 60
_SPACES, _GAPS, _NONE = " ", "  ", "\x1f"
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_GAP = re.compile(r"\s{2,}|\t")


def read_text(text: bytes, source: str) -> DataTable:
    """The table in UTF-8 text that has no byte-order mark."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not text.endswith(b"\n"):
        text += b"\n"
    head = text[: text.find(b"\n", _SAMPLE_BYTES) + 1 or None][: 4 * _SAMPLE_BYTES].decode(errors="ignore")
    separator = _find_separator([line for line in head.split("\n") if line.strip(" \t,;")][:_SAMPLE_LINES])
    if separator in (_SPACES, _GAPS) or b'"' in text:
        grid = Grid.of_rows(_rows(io.TextIOWrapper(io.BytesIO(text), encoding="utf-8"), separator))
    else:
        grid = Grid.split(text, separator)
    return find_table(grid, source, comma_implied=separator == ";")


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == _GAPS:
        return ([cell.strip('"') for cell in _GAP.split(line.strip())] for line in lines)
    if separator == _SPACES:
        return ([a or b for a, b in _WORD.findall(line)] if '"' in line else line.split() for line in lines)
    return _quoted_rows(lines, separator)


def _quoted_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 0
    try:
        for row in reader:
            if reader.line_num > line + 1 and _swallows_rows(row, separator):
                raise csv.Error
            yield row
            yield from [[]] * (reader.line_num - line - 1)  # so that later rows keep their lines' numbers
            line = reader.line_num
    except csv.Error:
        raise UserError(f'a quote (") on line {line + 1} is not closed. Close it, or remove it.') from None


def _swallows_rows(row: list[str], separator: str) -> bool:
    return any(cell.endswith("\n") and cell is row[-1] and separator in cell for cell in row)


def _find_separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""
    fits = {separator: _fit(lines, separator) for separator in "\t;,|"}
    if fits[","][0] and _commas_are_marks(lines, fits[","][1]):
        del fits[","]
    best = max(fits, key=lambda separator: fits[separator][0])
    if fits[best][0]:
        return best
    spaces, gaps = _fit(lines, _SPACES), _fit(lines, _GAPS)
    if gaps[0] > spaces[0]:
        return _GAPS
    return _SPACES if spaces[0] and not _is_one_column(lines) else _NONE


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines have the commonest number of cells, and that number; zeros if most lines are not cut."""
    lines = [re.sub(r'"[^"]*"', "q", line) if '"' in line else line for line in lines]
    if separator in (_SPACES, _GAPS):
        widths = [len(row) for row in _rows(lines, separator)]
    else:
        widths = [line.count(separator) + 1 for line in lines]
    lower = widths[len(widths) // 3 :]
    if 2 * sum(width > 1 for width in lower) <= len(lower):
        return 0, 0
    width, count = Counter(width for width in widths if width > 1).most_common(1)[0]
    return count, width


def _commas_are_marks(lines: list[str], width: int) -> bool:
    """Whether the commas lie within numbers, as in a column of 1,5 and 2,25 under one name."""
    within = [all(is_number(word) for word in line.split() if "," in word) for line in lines if "," in line]
    if 2 * sum(within) <= len(within):
        return False
    first = next(
        at
        for at, line in enumerate(lines)
        if any(map(is_number, line.split())) and ", " not in line and not re.search(r"[^\W\d]{2} \d{4}\b", line)
    )
    above = lines[:first]
    if (above and "," in above[-1]) or not all(within[sum("," in line for line in above) :]):
        return False
    if not above and all("," in line and " " not in line.strip() for line in lines):
        raise UserError(
            f"{quoted(lines[0])} is ambiguous: it may be two values, or one with a decimal comma. "
            "Add a first line that names the columns."
        )
    return True


def _is_one_column(lines: list[str]) -> bool:
    """Whether the spaces lie within values, as in 1 234,5 with a no-break space."""
    return not any(" " in line.strip() or "\t" in line for line in lines[len(lines) // 3 :])
