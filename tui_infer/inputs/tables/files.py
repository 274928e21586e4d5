"""Reading a file or a stream, and refusing quickly what cannot be a table."""

import io
from typing import BinaryIO

from tui_infer.errors import UserError
from tui_infer.inputs.tables.delimited import read_text
from tui_infer.inputs.tables.limits import MOST_BYTES, check_size
from tui_infer.inputs.tables.table import DataTable

_BLOCK = 1 << 20
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_stream(stream: BinaryIO, source: str) -> DataTable:
    block = stream.read(_BLOCK)
    is_workbook = block.startswith(_WORKBOOK_SIGNATURES)
    if not is_workbook and b"\0" in block:
        raise UserError(f"{source} is binary, or text that is not UTF-8. Save it as CSV UTF-8 or as .xlsx.")
    content = io.BytesIO()
    while block:
        content.write(block)
        check_size(content.tell(), MOST_BYTES, "bytes")
        block = stream.read(_BLOCK)
    if is_workbook:
        from tui_infer.inputs.tables.workbook import read_workbook

        return read_workbook(content, source)
    return read_text(_checked(content.getvalue(), source), source)


def _checked(content: bytes, source: str) -> bytes:
    try:
        return content if content.isascii() else content.decode("utf-8-sig").encode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(f"{source} is not UTF-8 text (see line {line}). Save it as CSV UTF-8 or as .xlsx.") from None
