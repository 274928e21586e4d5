"""What must be seen in a workbook's XML before calamine reads it: its true size, and formulas with no value."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import IO

from tui_infer.inputs.tables.limits import MOST_BYTES, MOST_SHEET_CELLS, check_size

_BLOCK = 1 << 22
_CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
_PLACE = re.compile(rb"""<(?:\w+:)?c\s(?:[^>]*?\s)??r\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^>]*(?<!/)>""")
_ROW = re.compile(rb"""<(?:\w+:)?row\s(?:[^>]*?\s)??r\s*=\s*["'](\d{1,12})["']""")
_SHARED = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,12})<""")
_UNSAVED = re.compile(rb'<c (r="\w+")(?: s="\d+")?(?: t="n")?><f\b[^>]*>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')


def prepared(content: IO[bytes]) -> IO[bytes]:
    """The workbook, once it is known to be within the limits, with each formula that has no value as its text.

    A program such as openpyxl saves formulas without working them out, and calamine would give them as empty cells.
    """
    with zipfile.ZipFile(content) as archive:
        archive.getinfo("xl/workbook.xml")
        _check_extent(archive)
        if _has_unsaved_formulas(archive):
            content = _with_formulas_as_text(archive)
    content.seek(0)
    return content


def _has_unsaved_formulas(archive: zipfile.ZipFile) -> bool:
    for name in archive.namelist():
        with archive.open(name) as part:
            if any(b"</f>" in block and _UNSAVED.search(block) for block in _whole_rows(part)):
                return True
    return False


def _with_formulas_as_text(archive: zipfile.ZipFile) -> IO[bytes]:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in dict.fromkeys(archive.namelist()):
            with archive.open(name) as part, copy.open(name, "w") as into:
                for block in _whole_rows(part):
                    into.write(_UNSAVED.sub(rb'<c \1 t="str"><v>=\2</v></c>', block))
    return content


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
