"""From whatever the user gave as data to a table."""

import io
import os
import stat
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from tui_infer.errors import UserError, printable, quoted
from tui_infer.inputs.datasets import dataset, datasets
from tui_infer.inputs.folder import data_path, locate
from tui_infer.inputs.tables.files import read_stream
from tui_infer.inputs.tables.frames import read_frame
from tui_infer.inputs.tables.limits import MOST_BYTES, check_size
from tui_infer.inputs.tables.table import DataTable


def read_table(source: object, encoding: str | None = None) -> DataTable:
    """The table in a file, standard input (`-`), a bundled set, pasted text, a mapping of columns or a data frame.

    `encoding` is that of a file or of standard input, if it is not UTF-8.
    """
    if isinstance(source, DataTable):
        return source
    if isinstance(source, Mapping) or hasattr(source, "columns"):
        return read_frame(source)
    if not isinstance(source, str | os.PathLike):
        raise UserError(f"{quoted(source)} is not a table. Give a file's path, a mapping of columns or a data frame.")
    if source == "-":
        return _read_standard_input(encoding)
    if isinstance(source, str) and ("\t" in source or "\n" in source.strip() or "\r" in source.strip()):
        return read_stream(io.BytesIO(source.encode(errors="surrogatepass")), "the pasted text")
    return _read_named(os.fsdecode(source), encoding)


def _read_standard_input(encoding: str | None) -> DataTable:
    if sys.stdin is None or sys.stdin.isatty():
        raise UserError("'-' reads standard input, but nothing is piped in. Pipe a table in, or give a file's path.")
    return read_stream(sys.stdin.buffer, "standard input", None, encoding)


def _read_named(name: str, encoding: str | None) -> DataTable:
    path = data_path(name)
    if name.strip().lower() in datasets() and not os.path.isfile(path):
        return dataset(name.strip().lower())
    book, _, sheet = path.rpartition("#")
    if not os.path.exists(path) and os.path.isfile(book):
        return _read_path(locate(book), sheet, encoding)
    if not os.path.exists(path):
        raise UserError(
            f"there is no file or bundled data set '{printable(name[-200:])}'. "
            f"Give a file's path, or one of: {', '.join(datasets())}."
        )
    return _read_path(path, None, encoding)


def _read_path(path: str, sheet: str | None, encoding: str | None) -> DataTable:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise UserError(f"{_shown(path)} is a folder. Give the path of a file in it.")
        check_size(status.st_size, MOST_BYTES, "bytes")
        if not stat.S_ISREG(status.st_mode):
            return _read_file(path, sheet, encoding)
        version = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
        return _read_unchanged(os.path.abspath(path), sheet, encoding, version)
    except OSError as error:
        raise UserError(f"{_shown(path)} cannot be read: {error.strerror}. Check its permissions.") from None


@lru_cache(maxsize=2)  # a form asks again at every key
def _read_unchanged(path: str, sheet: str | None, encoding: str | None, _version: tuple[int, ...]) -> DataTable:
    return _read_file(path, sheet, encoding)


def _read_file(path: str, sheet: str | None, encoding: str | None) -> DataTable:
    with open(path, "rb") as stream:
        return read_stream(stream, _shown(path), sheet, encoding)


def _shown(path: str) -> str:
    return f"'{printable(Path(path).name or path)}'"
