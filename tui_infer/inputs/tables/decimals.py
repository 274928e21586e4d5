"""The quick way to read a column in which every cell is a plain decimal or missing."""

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.inputs.numerals import MISSING
from tui_infer.inputs.tables.grid import Cells

_BLOCK = 1 << 14
_MISSING = np.array([text.encode() for text in MISSING])


def read_plain_decimals(cells: Cells, comma: bool, doubt_points: bool) -> Array | None:
    """The numbers, or None if any cell needs a closer look. `comma` says that a comma is the decimal mark."""
    values = np.empty(len(cells))
    for start in range(0, len(cells), _BLOCK):
        packed = cells[start : start + _BLOCK].packed()
        if packed is None:
            return None
        letters = packed.view(np.uint8)
        if (letters == ord("_")).any() or ((comma or doubt_points) and (letters == ord(".")).any()):
            return None
        if comma:
            letters[letters == ord(",")] = ord(".")
        try:
            values[start : start + _BLOCK] = packed
        except ValueError:
            try:
                values[start : start + _BLOCK] = np.where(np.isin(np.strings.strip(packed), _MISSING), b"nan", packed)
            except ValueError:
                return None
    return None if np.isinf(values).any() else values
