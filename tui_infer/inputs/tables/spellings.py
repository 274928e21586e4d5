"""The different texts in a column. Each is read once, however many cells hold it."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.core.arrays import Integers
from tui_infer.errors import printable, quoted

if TYPE_CHECKING:
    from tui_infer.inputs.tables.cells import Cells


def tidy(text: str) -> str:
    """A name or level as it is shown and compared: with single spaces, and without invisible characters."""
    if not text.isprintable():
        text = printable("".join(char for char in text if unicodedata.category(char) != "Cf"))
    return " ".join(unicodedata.normalize("NFC", text).split())


class Spellings:
    """`texts` are those of all the cells, or of some `rows`, in order of appearance. `codes` says which each holds."""

    def __init__(self, cells: "Cells", place: Callable[[int], str], rows: Integers | None = None) -> None:
        texts, self.codes = (cells if rows is None else cells[rows]).distinct()
        self.texts = [*map(tidy, texts)]
        self._place, self._rows = place, rows

    def count(self, flags: Iterable[object]) -> int:
        """How many cells hold a text that is flagged."""
        return int(np.count_nonzero(np.fromiter(map(bool, flags), bool)[self.codes]))

    def first(self, flags: Iterable[object]) -> tuple[str, str]:
        """The first text that is flagged, and where it is."""
        code = next(code for code, flag in enumerate(flags) if flag)
        at = int((self.codes == code).argmax())
        return self.texts[code], self._place(at if self._rows is None else int(self._rows[at]))

    def cite(self, flags: Iterable[object]) -> str:
        text, where = self.first(flags)
        return quoted(text) + where
