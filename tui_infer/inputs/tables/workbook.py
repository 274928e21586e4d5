"""Tables in .xlsx workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tui_infer.errors import UserError, printable, quoted
from tui_infer.inputs.tables.grid import UNIT, Grid
from tui_infer.inputs.tables.layout import empty, find_table
from tui_infer.inputs.tables.limits import MOST_BYTES, MOST_SHEET_CELLS, check_size
from tui_infer.inputs.tables.table import DataTable, find_name

_BLOCK = 1 << 22
_CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
_PLACE = re.compile(rb"""<(?:\w+:)?c\s(?:[^>]*?\s)??r\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^>]*(?<!/)>""")
_ROW = re.compile(rb"""<(?:\w+:)?row\s(?:[^>]*?\s)??r\s*=\s*["'](\d{1,12})["']""")
_SHARED = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,12})<""")


def read_workbook(content: IO[bytes], source: str, sheet_name: str | None) -> DataTable:
    """The table on the named sheet, or else on the first visible one that has numbers."""
    try:
        with zipfile.ZipFile(content) as archive:
            archive.getinfo("xl/workbook.xml")
            _check_extent(archive)
        content.seek(0)
        with CalamineWorkbook.from_filelike(content) as book:
            sheet = _choose_sheet(book, sheet_name)
            if sheet is None:
                raise empty(source)
            if len(book.sheet_names) > 1:
                source = f"sheet {quoted(sheet.name)} of {source}"
            grid = Grid.of_rows(map(_text, row) for row in sheet.iter_rows(preserve_errors=True))
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, CalamineError):
        raise UserError(
            f"{source} is not an .xlsx workbook, or is damaged or locked. Save it again as .xlsx or as CSV UTF-8."
        ) from None
    return find_table(grid, source)


def _choose_sheet(book: CalamineWorkbook, name: str | None) -> CalamineSheet | None:
    if name:
        shown = {printable(each): each for each in book.sheet_names}
        sheet = book.get_sheet_by_name(shown[find_name(name, list(shown), "sheet")], load_merged_cells=False)
        return sheet if sheet.height else None
    first = None
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sum(any(type(cell) in (int, float) for cell in row) for row in sheet.to_python(nrows=60)) > 1:
                return sheet
            first = first or (sheet if sheet.height else None)
    return first


def _text(cell: object) -> str:
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).upper() if isinstance(cell, bool) else str(cell).replace(UNIT, " ")


def _check_extent(archive: zipfile.ZipFile) -> None:
    """Calamine fills the whole rectangle round a sheet's cells, and copies shared text into each, so a tiny file can
    ask for more memory than there is, which would end the process."""
    members = archive.infolist()
    check_size(sum(member.file_size for member in members), 2 * MOST_BYTES, "bytes in the unpacked workbook")
    shared = [member for member in members if member.filename.lower().endswith("sharedstrings.xml")]
    lengths = [len(text) for member in shared for text in re.split(rb"</(?:\w+:)?si>|<si/>", archive.read(member))]
    for member in members:
        if member not in shared:
            with archive.open(member) as part:
                _check_sheet(part, lengths)


def _check_sheet(part: IO[bytes], lengths: list[int]) -> None:
    height = width = text = 0
    for block in _whole_rows(part):
        places = _PLACE.findall(block)
        height = max([height, *map(int, {row for _, row in places})])
        width = max([width, *map(_column_number, {column for column, _ in places})])
        if len(places) < block.count(b"</c>") + block.count(b":c>"):  # some cells do not say where they are
            rows = block.split(b"row>")
            height = max([height + len(rows), *map(int, _ROW.findall(block))])
            width = max(width, *(len(_CELL.findall(row)) for row in rows))
        text += sum(lengths[index] for index in map(int, _SHARED.findall(block)) if index < len(lengths))
        check_size(height * width, MOST_SHEET_CELLS, "cells between a sheet's first and its farthest")
        check_size(text, MOST_BYTES, "bytes of text in a sheet")


def _whole_rows(part: IO[bytes]) -> Iterator[bytes]:
    pending = b""
    while block := part.read(_BLOCK):
        pending += block
        end = pending.rfind(b"row>") + 4 if b"row>" in pending else max(pending.rfind(b"<"), 0) or len(pending)
        yield pending[:end]
        pending = pending[end:]
    yield pending


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters.upper(), 0)
