"""The quick way to read a column of plain decimals and missing values.

A decimal is a whole number over a power of ten. Where both are exact, one division gives the correctly rounded value
(Clinger, 1990), and that can be done for many cells at once. The cells for which it cannot go to `float`.
"""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.inputs.numerals import MINUS_SIGNS, MISSING
from tui_infer.inputs.tables.grid import Cells

Bytes = NDArray[np.uint8]

_BLOCK = 1 << 15
_MOST_DIGITS = 19  # that fit in 64 bits
_POWERS = np.array([float(10**power) for power in range(_MOST_DIGITS + 1)])
_HAS_LONG_FLOATS = np.finfo(np.longdouble).nmant in (63, 112)
_MISSING = np.array([text.encode() for text in MISSING])


def read_plain_decimals(cells: Cells, mark: str) -> tuple[Array, Integers]:
    """The numbers, and the rows that need a closer look, where they are nan.

    `mark` is the decimal mark, or empty to allow none. If many rows need that look, all are left to it.
    """
    values, unread = np.empty(len(cells)), np.empty(0, np.int64)
    for start in range(0, len(cells), _BLOCK):
        block, into = cells[start : start + _BLOCK], values[start : start + _BLOCK]
        rest = np.flatnonzero(~_divide_out(block, mark, into))
        if len(rest):
            into[rest], failed = _by_float(block[rest], mark)
            unread = np.concatenate([unread, start + rest[failed]])
        if len(unread) > _BLOCK:
            return np.full(len(cells), np.nan), np.arange(len(cells))
    return values, unread


def _divide_out(cells: Cells, mark: str, into: Array) -> Mask:
    """Reads the cells of the form -123.456, and says which they were."""
    lengths = cells.ends - cells.starts
    width = 8 * min(-(-int(lengths.max(initial=1)) // 8), 3)
    places = np.arange(width, dtype=np.uint8)[:, None]
    letters = np.ascontiguousarray(cells.windows(width).T)
    letters *= (places < np.minimum(lengths, width).astype(np.uint8)).view(np.uint8)
    digits = letters - np.uint8(ord("0"))
    is_digit, is_mark = (digits < 10).view(np.uint8), (letters == ord(mark or "\n")).view(np.uint8)
    count, marks = is_digit.sum(axis=0, dtype=np.uint8), is_mark.sum(axis=0, dtype=np.uint8)
    negative = letters[0] == ord("-")
    read = (count + marks + negative == lengths) & (marks <= 1) & (count > 0) & (count <= _MOST_DIGITS)
    decimals = (lengths - 1 - (is_mark * places).sum(axis=0, dtype=np.uint8)) * marks
    whole, power = _whole_numbers(digits, is_digit), _POWERS.take(decimals, mode="clip")
    np.divide(whole.view(np.int64), power, out=into)  # signed integers convert faster; the long are done again
    long = np.flatnonzero(read & (whole > 2**53))
    if len(long):
        into[long], read[long] = _divide_long(whole[long], power[long])
    into *= 1 - 2 * negative.view(np.int8)
    return read


def _whole_numbers(digits: Bytes, is_digit: Bytes) -> NDArray[np.uint64]:
    """The number that each column's digits spell. Neighbours are joined in pairs, in ever wider integers."""
    value, shift = digits * is_digit, is_digit * np.uint8(9) + np.uint8(1)
    for kind in (np.uint8, np.uint16, np.uint32):
        value = np.multiply(value[::2], shift[1::2], dtype=kind) + value[1::2]
        shift = np.multiply(shift[::2], shift[1::2], dtype=kind)
    whole = value[0].astype(np.uint64)
    for more, by in zip(value[1:], shift[1:], strict=True):
        whole = whole * by + more
    return whole


def _divide_long(whole: NDArray[np.uint64], power: Array) -> tuple[Array, Mask]:
    """Quotients in extended precision, and which are sure: rounding twice errs only midway between two floats."""
    quotient = whole.astype(np.longdouble) / power
    rounded = quotient.astype(float)
    step = 2 * (quotient - rounded).astype(float)
    return rounded, ((step == 0) | (rounded + step - rounded != step)) & _HAS_LONG_FLOATS


def _by_float(cells: Cells, mark: str) -> tuple[Array, Mask]:
    """The cells' values, and which are unread. One that `float` refuses spoils all but the missing."""
    values, packed = np.full(len(cells), np.nan), cells.packed()
    if packed is None:
        return values, np.ones(len(cells), bool)
    given = ~np.isin(np.strings.strip(packed), _MISSING)
    with suppress(ValueError):
        values[given] = _floats(packed[given], mark)
    failed = given & ~np.isfinite(values)
    values[failed] = np.nan
    return values, failed


def _floats(packed: NDArray[np.bytes_], mark: str) -> Array:
    letters = packed.tobytes()
    if b"_" in letters or (mark != "." and b"." in letters):
        raise ValueError
    for written, meant in [(mark or ".", "."), *((sign, "-") for sign in MINUS_SIGNS)]:
        if written != meant and written.encode() in letters:
            packed = np.strings.replace(packed, written.encode(), meant.encode())
    with np.errstate(all="ignore"):
        return packed.astype(float)
