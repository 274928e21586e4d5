"""Tables in text."""

import csv
import io
from collections.abc import Iterable, Iterator

import numpy as np

from tui_infer.errors import UserError
from tui_infer.inputs.numerals import is_number
from tui_infer.inputs.tables.grid import UNIT, Grid
from tui_infer.inputs.tables.layout import find_table
from tui_infer.inputs.tables.limits import MOST_ROWS, check_size
from tui_infer.inputs.tables.separators import GAPS, SPACES, find_separator, split_at_spaces
from tui_infer.inputs.tables.table import DataTable

_BLOCK = 1 << 18


def read_text(text: bytes, source: str) -> DataTable:
    """The table in UTF-8 text that has no byte-order mark."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not text.endswith(b"\n"):
        text += b"\n"
    separator = find_separator(text)
    is_quoted_csv = separator == "," and text.startswith(b'"')  # whose writer would quote a decimal comma too
    return find_table(_grid(text, separator), source, "" if is_quoted_csv else separator)


def _grid(text: bytes, separator: str) -> Grid:
    spaced = separator in (SPACES, GAPS)
    if not spaced and b'"' not in text:
        return Grid.split(text, separator)
    if not spaced and (bare := _without_simple_quotes(text, separator)) is not None:
        return Grid.split(bare, UNIT)
    check_size(text.count(b"\n") - 1, MOST_ROWS, "rows")  # now, as going line by line is slow
    lines = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8")
    rows = (split_at_spaces(line, separator) for line in lines) if spaced else _quoted_rows(lines, separator)
    return Grid.of_rows(rows)


def _without_simple_quotes(text: bytes, separator: str) -> bytes | None:
    """The text with `UNIT` between cells, if every pair of quotes holds a whole cell on one line: the usual case."""
    bare, start = io.BytesIO(), 0
    to_unit = bytes.maketrans(separator.encode() + b"\0", UNIT.encode() + separator.encode())
    while start < len(text):
        end = text.find(b"\n", start + _BLOCK) + 1 or len(text)
        letters = np.frombuffer(text, np.uint8, end - start, start).copy()
        quotes = np.flatnonzero(letters == ord('"'))
        beside = letters[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
        if len(quotes) % 2 or ((beside != ord(separator)) & (beside != ord("\n"))).any():
            return None
        inside = np.repeat(np.arange(len(quotes) + 1) % 2 == 1, np.diff(quotes, prepend=0, append=len(letters)))
        if (inside & (letters == ord("\n"))).any():
            return None
        letters[inside & (letters == ord(separator))] = 0
        bare.write(letters.tobytes().translate(to_unit, b'"'))
        start = end
    return bare.getvalue()


def _quoted_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 0
    try:
        for row in reader:
            if reader.line_num > line + 1 and any(_holds_rows(cell, separator) for cell in row):
                raise csv.Error
            yield from [[]] * (reader.line_num - line - 1)  # so that each row has the number of its last line
            yield row
            line = reader.line_num
    except csv.Error:
        raise UserError(f'a quote (") on line {line + 1} is not closed. Close it, or remove it.') from None


def _holds_rows(cell: str, separator: str) -> bool:
    """Whether a cell of several lines has swallowed rows of the table, as it does after a stray quote."""
    whole_lines = [line.split(separator) for line in cell.split("\n")[1:-1] if line]
    return bool(whole_lines) and all(len(cells) > 1 and any(map(is_number, cells)) for cells in whole_lines)
