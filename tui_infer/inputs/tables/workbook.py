"""Tables in .xlsx workbooks."""

import zipfile
import zlib
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tui_infer.errors import UserError, printable, quoted
from tui_infer.inputs.tables.grid import UNIT, Grid
from tui_infer.inputs.tables.layout import empty, find_table
from tui_infer.inputs.tables.sheet_xml import prepared
from tui_infer.inputs.tables.table import DataTable, find_name


def read_workbook(content: IO[bytes], source: str, sheet_name: str | None) -> DataTable:
    """The table on the named sheet, or else on the first visible one that has numbers."""
    try:
        with CalamineWorkbook.from_filelike(prepared(content)) as book:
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
