"""Finding the table in a grid: past titles and notes, with or without a header and R's row names."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

import numpy as np

from tui_infer.errors import UserError, quoted
from tui_infer.inputs.numerals import MISSING, is_number, numeral
from tui_infer.inputs.tables.columns import Column, Marks, marks_shown, tidy
from tui_infer.inputs.tables.grid import Grid
from tui_infer.inputs.tables.limits import MOST_COLUMNS, check_size
from tui_infer.inputs.tables.table import DataTable

Row = list[str]

_SAMPLE_ROWS = 60
_SAMPLE_CELLS = 20_000
_SUMMARY = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
_UNIT = re.compile(r"\(.*\)|\[.*\]|:?-{2,}:?|<\w+>|")


def find_table(grid: Grid, source: str, comma_implied: bool = False) -> DataTable:
    grid = grid.without_empty_rows()
    if not len(grid):
        raise UserError(f"{source} is empty. It needs a row of names and then rows of values.")
    check_size(int(grid.widths.max()), MOST_COLUMNS, "columns")
    depth = min(len(grid), _SAMPLE_ROWS, max(_SAMPLE_CELLS // int(grid.widths.max()), 8))
    sample = [_row(grid, index) for index in range(depth)]
    top, has_header = _find_top(sample, grid)
    header = sample[top] if has_header else []
    start = top + has_header
    notes = [f"the table starts on line {grid.lines[top]}"] if top else []
    if has_header and start < depth and all(map(_UNIT.fullmatch, sample[start])):
        start += 1
    marks = Marks(marks_shown([cell for row in sample[start:] for cell in row]), comma_implied)
    body = _without_footer(grid[start:], marks, notes)
    if not len(body):
        raise UserError(f"{source} has names but no rows of values below them. Add the data, one row a line.")
    names = _column_names(header, body)
    columns = {name: Column(name, partial(body.cells, place), marks, body.lines) for place, name in names.items()}
    if not has_header:
        notes.append("there is no header, so the columns are V1, V2, …")
    return DataTable(columns, len(body), source, notes)


def _row(grid: Grid, index: int) -> Row:
    return [tidy(cell) for cell in grid.row(index)]


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def _find_top(rows: list[Row], grid: Grid) -> tuple[int, bool]:
    """The table's first row, and whether that is a header."""
    width = Counter(map(len, rows[::-1])).most_common(1)[0][0]
    usual = int(np.median([_filled(row) for row in rows[len(rows) // 2 :]]))
    top = 0
    while top + 1 < len(rows) and _is_preamble(rows[top:], grid[top:], width, usual):
        top += 1
    return top, _is_header(rows[top], rows[top + 1 :], width)


def _is_preamble(rows: list[Row], grid: Grid, width: int, usual: int) -> bool:
    """Whether the first row is a title or a note above the table."""
    first, following = rows[:2]
    if not any(map(_is_word, first)) and not _is_header(following, rows[2:], width):
        return False
    if first[0].startswith(("# ", "##", "```", "sep=")):
        return True
    later = next((at for at in range(1, min(len(rows) - 1, 20)) if _names_numbers(rows[at], rows[at + 1 :], width)), 0)
    if not later:
        return _filled(first) == 1 and _is_word(max(first)) and usual > 1 and not _names_row_names(rows, width)
    if _names_numbers(first, rows[later + 1 :], width) and later > 1 and any(map(is_number, following)):
        return False  # the header, with a stray word or a repeat of itself further down
    if len(set(first) - {""}) < len(set(rows[later]) - {""}) and not _names_row_names(rows, width):
        return True
    if not any(map(_is_word, first)):
        return False
    gap = grid.lines[later] - grid.lines[0] > later
    return bool(gap) or len(first) > width or _reads_as_title(grid.row(0), grid.row(later))


def _reads_as_title(row: Row, header: Row) -> bool:
    words, fewer = (max(len(cell.split()) for cell in each) for each in (row, header))
    broken_at_commas = len(row) > 1 and row[-1].startswith(" ") and not header[-1].startswith(" ")
    return broken_at_commas or row[0].endswith(":") or (words > fewer and words > min(len(row), 2))


def _names_row_names(rows: list[Row], width: int) -> bool:
    """Whether the first row is R's header, which leaves the column of row names out or unnamed."""
    labels = [row[0] for row in rows[1:]]
    lacks_one = len(rows[0]) == width - 1 or (len(rows[0]) == width and not rows[0][0])
    return lacks_one and len(set(labels)) == len(labels) and not _names_numbers(rows[1], rows[2:], width)


def _numeric_places(rows: list[Row], width: int) -> list[int]:
    columns = list(zip_longest(*rows[:12], *rows[12:][-6:], fillvalue=""))[:width]
    votes = [[is_number(cell) for cell in column if cell not in MISSING] for column in columns]
    return [place for place, vote in enumerate(votes) if vote and 2 * sum(vote) >= len(vote)]


def _names_numbers(row: Row, below: list[Row], width: int) -> bool:
    """Whether the row has no numbers, and has a word above each column of numbers."""
    if any(map(is_number, row)) or not width - 1 <= len(row) <= width + 1:
        return False
    aligned = [""] * (width - len(row)) + row
    places = [place for place in _numeric_places(below, width) if place or aligned[0]]
    return bool(places) and all(_is_word(aligned[place]) for place in places)


def _is_header(row: Row, below: list[Row], width: int) -> bool:
    if not any(map(is_number, row)):
        return any(map(_is_word, row))
    row = [""] * (width - len(row)) + row
    if any(_is_word(row[place]) for place in _numeric_places(below, width)):
        return True
    # A label that does not recur, and then rising whole numbers such as years.
    numbers = [int(cell) for cell in row[1:] if re.fullmatch(r"[0-9]{4}", cell)]
    rising = len(numbers) == len(row) - 1 > 1 and numbers == sorted(set(numbers))
    return rising and not is_number(row[0]) and all(other[0] != row[0] for other in below)


def _without_footer(body: Grid, marks: Marks, notes: list[str]) -> Grid:
    """The rows without the notes, and the totals or means, that a spreadsheet may have below them."""
    end = len(body)
    while end > max(1, len(body) - 10) and _is_footnote(body[:end]):
        end -= 1
    summaries = end
    while summaries > max(2, end - 3) and _SUMMARY.fullmatch(next(filter(None, _row(body, summaries - 1)), "")):
        summaries -= 1
    if summaries < end and _summarises(_row(body, summaries), body[:summaries], marks):
        end = summaries
    if end < len(body):
        notes.append(f"the notes or totals from line {body.lines[end]} on are left out")
    return body[:end]


def _is_footnote(body: Grid) -> bool:
    row = _row(body, -1)
    if row[0].startswith(("# ", "```")):
        return True
    lone_text = _filled(row) == 1 and _is_word(row[0]) and _filled(_row(body, 0)) > 1
    return (
        lone_text
        and (" " in row[0] or len(row) == 1)
        and (len(row) == 1 or body.lines[-1] > body.lines[-2] + 1 or ":" in row[0])
    )


def _summarises(row: Row, above: Grid, marks: Marks) -> bool:
    """Whether some number in the row is the sum or mean of its column, to the digits shown."""
    for place, cell in enumerate(row):
        spelt = numeral(cell, "," if marks.comma else ".")
        column = Column("", partial(above.cells, place), marks)
        if spelt and column.is_numeric():
            try:
                values = column.numbers()
            except UserError:
                continue
            values = values[~np.isnan(values)]
            slack = 0.51 * 10.0 ** -len(spelt.partition(".")[2]) + 1e-9 * abs(float(spelt))
            if len(values) and min(abs(values.sum() - float(spelt)), abs(values.mean() - float(spelt))) <= slack:
                return True
    return False


def _column_names(header: Row, body: Grid) -> dict[int, str]:
    """Each column's name by its place, without R's row names or the empty columns that have no name."""
    width = int(np.bincount(body.widths).argmax())
    if header and len(header) == width - 1 and not _is_empty(body, width - 1):
        header = ["", *header]
        if len(body.cells(0).distinct()[0]) < len(body):
            raise _ragged(body, 0, width - 1)
    named = max((place + 1 for place, name in enumerate(header) if name), default=width)
    if (short := body.widths < named).any():
        raise _ragged(body, int(short.argmax()), named)
    for place in range(len(header) or width, int(body.widths.max())):
        cells = body.cells(place)
        if not _is_empty(body, place):
            raise _ragged(body, int((cells.ends > cells.starts).argmax()), len(header) or width)
    names = dict(enumerate(header or [""] * width))
    if header and not header[0] and _counts_rows(body):
        del names[0]
    kept = {place: name for place, name in names.items() if name or not _is_empty(body, place)}
    return dict(zip(kept, distinct_names([name or f"V{place + 1}" for place, name in kept.items()]), strict=True))


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with those that recur numbered, so that none of them is chosen by accident."""
    counts, seen = Counter(names), Counter[str]()
    result = []
    for name in names:
        while counts[name] > 1 and (
            not seen[name] or f"{name}_{seen[name]}" in counts or f"{name}_{seen[name]}" in result
        ):
            seen[name] += 1
        result.append(f"{name}_{seen[name]}" if counts[name] > 1 else name)
    return result


def _is_empty(body: Grid, place: int) -> bool:
    cells = body.cells(place)
    filled = cells[cells.ends > cells.starts]
    return not any(text.strip() for text in filled[:1].texts()) and not any(map(str.strip, filled.distinct()[0]))


def _counts_rows(body: Grid) -> bool:
    """Whether an unnamed first column holds row names: labels or whole numbers that do not recur."""
    labels = [text.strip() for text in body[:1000].cells(0).texts()]
    return len(set(labels)) == len(labels) and all(label.isdigit() or _is_word(label) for label in labels)


def _ragged(body: Grid, row: int, width: int) -> UserError:
    return UserError(
        f"line {body.lines[row]}, {quoted(' | '.join(_row(body, row)))}, has {body.widths[row]} where the table has "
        f"{width} columns. Write NA for a missing value, and put quotes round a value that holds the separator."
    )
