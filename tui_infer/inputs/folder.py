"""The one folder in which calculators may open and save files, when `--files` names one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tui_infer.errors import UserError, printable

_LONGEST_SHOWN = 200
_LONGEST_PATH = 4096

_folder: str | None = None  # it holds for the whole process, since forms read their data on another thread


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    """A second folder must lie inside the first."""
    global _folder
    outer, _folder = _folder, os.path.realpath(locate(os.path.abspath(folder)))
    try:
        yield
    finally:
        _folder = outer


def expand(name: str) -> str:
    """`~` is the home folder. A relative name starts from the one folder, unless it already leads into that."""
    path = os.path.expanduser(name)
    return path if _folder is None or _is_inside(os.path.abspath(path), _folder) else os.path.join(_folder, path)


def locate(name: str) -> str:
    """The path to open for a typed name. One that leads out of the folder is refused, whether it exists or not."""
    if _folder is None:
        return expand(name)
    if "\0" not in name:
        path = os.path.realpath(expand(name))
        if _is_inside(path, _folder) and os.path.realpath(path) == path:  # a loop of links leaves the rest unresolved
            return path
    raise UserError(
        f"'{printable(name[-_LONGEST_SHOWN:])}' leads outside {printable(_folder)}, "
        "the only folder whose files may be opened or saved here."
    )


def data_path(name: str) -> str:
    """The same for a data file, whose path arrives in quotes, or with a space after it, if it is dragged in."""
    return locate(name if os.path.exists(name) else name.strip().strip("'\""))


def source_path(source: object) -> str | None:
    """The file that a `data` field reads, if it reads one. Standard input may have been redirected from it."""
    if not isinstance(source, str | os.PathLike):
        return None
    with suppress(UserError, ValueError):  # pasted text
        name = os.fsdecode(source)
        path = "/dev/stdin" if name == "-" else data_path(name[:_LONGEST_PATH])
        return os.path.realpath(path) if os.path.isfile(path) else None
    return None


def _is_inside(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))
