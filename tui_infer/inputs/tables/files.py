"""Reading a file or a stream, and refusing quickly what cannot be a table."""

import io
from typing import BinaryIO

from tui_infer.errors import UserError
from tui_infer.inputs.tables.delimited import read_text
from tui_infer.inputs.tables.limits import LONGEST_LINE, MOST_BYTES, check_size
from tui_infer.inputs.tables.table import DataTable

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_stream(stream: BinaryIO, source: str, sheet: str | None = None) -> DataTable:
    """The table in a stream of text or in a workbook, whatever the file's name says."""
    block = stream.read(LONGEST_LINE)
    is_workbook = block.startswith(_WORKBOOK_SIGNATURES)
    if not is_workbook and b"\0" in block:
        raise UserError(f"{source} is binary, or text that is not UTF-8. Save it as CSV UTF-8 or as .xlsx.")
    if not is_workbook and len(block) == LONGEST_LINE and b"\n" not in block and b"\r" not in block:
        raise UserError(f"the first line of {source} is longer than {LONGEST_LINE:,} bytes. Put each row on a line.")
    if sheet and not is_workbook:
        raise UserError(f"{source} is not a workbook, so it has no sheets. Leave off the # and what follows.")
    content = io.BytesIO()
    while block:
        content.write(block)
        check_size(content.tell(), MOST_BYTES, "bytes")
        block = stream.read(LONGEST_LINE)
    if is_workbook:
        from tui_infer.inputs.tables.workbook import read_workbook

        return read_workbook(content, source, sheet)
    return read_text(_checked(content.getvalue(), source), source)


def _checked(content: bytes, source: str) -> bytes:
    """The UTF-8 without its byte-order mark. ASCII is that already, which saves two copies of a large file."""
    try:
        return content if content.isascii() else content.decode("utf-8-sig").encode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{source} is not UTF-8 text (see line {line}). Save it as CSV UTF-8 or as .xlsx.") from None
