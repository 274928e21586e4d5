"""Finding the table in a grid: past titles and notes, with or without a header and R's row names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import count

import numpy as np

from tui_infer.errors import UserError, quoted
from tui_infer.inputs.tables.columns import Column
from tui_infer.inputs.tables.descriptions import Row, count_descriptions
from tui_infer.inputs.tables.footer import count_data_rows
from tui_infer.inputs.tables.grid import Grid
from tui_infer.inputs.tables.header import Top, are_row_names
from tui_infer.inputs.tables.marks import Marks
from tui_infer.inputs.tables.spellings import tidy
from tui_infer.inputs.tables.table import ROW_NAMES, DataTable

_SAMPLE_ROWS = 60
_SAMPLE_CELLS = 20_000


def find_table(
    whole: Grid, source: str, separator: str = "", notes: Sequence[str] = (), hidden: Sequence[int] = ()
) -> DataTable:
    """`separator` is what the text was split at, as it bears on what a comma means. `hidden` lists a sheet's lines."""
    grid = whole.without_empty_rows()
    if not len(grid):
        raise empty(source)
    widest = int(grid.widths.max())
    written = [grid.row(at) for at in range(min(len(grid), _SAMPLE_ROWS, max(_SAMPLE_CELLS // widest, 8)))]
    top, has_header = Top(written, np.searchsorted(whole.lines, grid.lines[: len(written)]).tolist()).find()
    sample = [[*map(tidy, row)] for row in written]
    header = sample[top] if has_header else []
    start = top + 1 + count_descriptions(sample[top + 1 :]) if has_header else top
    marks = Marks.shown([cell for row in sample[start:] for cell in row], separator)
    rest = grid[start:]
    body = rest[: count_data_rows(rest, marks)]
    if not len(body):
        raise UserError(f"{source} has names but no rows of values below them. Add the data, one row a line.")
    names = _column_names(header, body, separator)
    if not names:
        raise empty(source)
    notes = [*notes, *_left_out(grid, top, start, start + len(body))]
    if not has_header:
        notes.append("there is no header, so the columns are V1, V2, …")
    if len(unseen := body.lines[np.isin(body.lines, hidden)]):
        notes.append(f"the rows hidden in the sheet are read like the rest ({len(unseen):,}, from line {unseen[0]})")
    if len(names) == 1 and not any(_first_filled(body, place) for place in range(widest) if place not in names):
        body = _with_empty_cells(whole, body, grid.lines[start - 1] if has_header else body.lines[0] - 1)
    columns = {
        name: Column(name, cache(partial(body.cells, place)), marks, body.lines) for place, name in names.items()
    }
    index = {}
    if 0 not in names and _first_filled(body[:1], 0):
        index[ROW_NAMES] = Column(ROW_NAMES, cache(partial(body.cells, 0)), marks, body.lines)
    labels = sample[top + 1] if start > top + 1 else []
    aliases = {label: names[at] for at, label in enumerate(labels) if at in names and labels.count(label) == 1}
    return DataTable(columns, len(body), source, notes, index, aliases)


def empty(source: str) -> UserError:
    return UserError(f"{source} is empty. It needs a row of names and then rows of values.")


def _left_out(grid: Grid, top: int, start: int, end: int) -> Iterator[str]:
    """What is said of the rows above `top`, between the header and `start`, and from `end` on."""
    if top:
        yield f"the table starts on line {grid.lines[top]}, and what is above it is left out"
    for at in range(top + 1, start):
        yield f"line {grid.lines[at]}, {_shown(grid, at)}, describes the columns and is left out"
    if end < len(grid):
        yield f"the notes or totals from line {grid.lines[end]} on are left out"


def _shown(grid: Grid, row: int) -> str:
    return quoted(" | ".join(map(tidy, grid.row(row))))


def _with_empty_cells(whole: Grid, body: Grid, above: int) -> Grid:
    """In a lone column, an empty line below line `above` is a missing value, unless the lines are double spaced."""
    double_spaced = (np.diff(body.lines, prepend=above) > 1).all()
    return body if double_spaced else whole[(above < whole.lines) & (whole.lines <= body.lines[-1])]


def _column_names(header: Row, body: Grid, separator: str) -> dict[int, str]:
    """Each column's name by its place, without R's row names or the empty columns that have no name."""
    width = int(np.bincount(body.widths).argmax())
    if header[:1] == ["#"] and len(header) == width + 1:
        header = header[1:]
    if header and len(header) == width - 1 and _has_row_names(body, separator) and _first_filled(body, width - 1):
        header = ["", *header]
    _refuse_ragged(body, header, width)
    names = dict(enumerate(header or [""] * width))
    if header and not header[0] and _has_row_names(body):
        del names[0]
    kept = {place: name or f"V{place + 1}" for place, name in names.items() if name or _first_filled(body, place)}
    return dict(zip(kept, _numbered(list(kept.values())), strict=True))


def _has_row_names(body: Grid, separator: str = "") -> bool:
    labels = [text.strip() for text in body[:1000].cells(0).texts()]
    if separator == "," and all(label.isdecimal() and len(label) < 19 for label in labels):
        # An unquoted decimal comma would also make one cell too many: the rows must be counted, and show a point.
        has_points = any("." in cell for at in range(min(len(body), _SAMPLE_ROWS)) for cell in body.row(at))
        return has_points and (np.diff(np.array(labels, int)) == 1).all().item()
    return are_row_names(labels)


def _first_filled(body: Grid, place: int) -> int:
    """The first row with anything in the column, counted from 1; 0 if there is none."""
    filled = body.cells(place).filled()
    return int(filled.argmax()) + 1 if filled.any() else 0


def _refuse_ragged(body: Grid, header: Row, width: int) -> None:
    named = max((place + 1 for place, name in enumerate(header) if name), default=width)
    if (short := body.widths < named).any():
        raise _ragged(body, int(short.argmax()), named, "Write NA for each missing value.")
    width = len(header) or width
    long = body[body.widths > width]
    for place in range(width, int(body.widths.max())):
        if row := _first_filled(long, place):
            cure = "Name every column, and put quotes round a value with a decimal comma or the separator in it."
            raise _ragged(long, row - 1, width, cure)


def _ragged(body: Grid, row: int, width: int, cure: str) -> UserError:
    return UserError(
        f"line {body.lines[row]}, {_shown(body, row)}, has {body.widths[row]} where the table has {width} columns. "
        f"{cure}"
    )


def _numbered(names: Sequence[str]) -> list[str]:
    """The names, with those that recur numbered, so that none of them is chosen by accident."""
    counts = Counter(names)
    suffixes = {name: count(1) for name in counts}
    return [
        name if counts[name] == 1 else next(new for n in suffixes[name] if (new := f"{name}_{n}") not in counts)
        for name in names
    ]
