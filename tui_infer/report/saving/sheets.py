"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence

from tui_infer.errors import printable
from tui_infer.report.model import Report

_FORMULA_STARTS = ("=", "+", "-", "@")


def sheet(rows: Iterable[Iterable[object]]) -> str:
    """The byte-order mark tells a spreadsheet that this is UTF-8, and an apostrophe that a text is no formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return "\ufeff" + text.getvalue()


def report_sheet(report: Report) -> str:
    """One rectangle, for programs as well as people: a line for each value, and for each row of each table."""
    columns = [*dict.fromkeys(key for table in report.tables.values() for row in table.values() for key in row)]
    heading = ["table", "row", "label", "value", *columns]
    rows = ([*row, *[""] * (len(heading) - len(row))] for row in (heading, *_rows(report, columns)))
    return sheet((printable(cell) if isinstance(cell, str) else cell for cell in row) for row in rows)


def _rows(report: Report, columns: Sequence[str]) -> Iterator[Sequence[object]]:
    yield "summary", "", report.summary
    yield from (("warnings", each["code"], each["message"]) for each in report.warnings)
    yield from (("values", key, report.labels.get(key, ""), value) for key, value in report.values.items())
    for name, table in report.tables.items():
        for key, row in table.items():
            yield name, key, report.labels.get(f"{name}/{key}", ""), "", *(row.get(column, "") for column in columns)
    yield from (("notes", "", note) for note in report.notes)


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(value).removesuffix(".0")
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value
