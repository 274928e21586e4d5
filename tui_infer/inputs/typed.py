"""Lists, small tables and assignments, as they are typed or pasted."""

import math
import re

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.labels import Labels, Rows, is_label, split_labels
from tui_infer.inputs.numerals import MISSING, is_number, is_word, one_or_two, plain, read_number, unit

LONGEST_LIST = 50_000_000
LONGEST_ASSIGNMENTS = 10_000

_OPENING = re.compile(r"(?:c|(?:np\.)?array)?\(|[\[{]")
_R_INDEX = re.compile(r"^ *\[\d+,?\] |\[,\d+\]", re.MULTILINE)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")
_SPLIT_THOUSANDS = re.compile(r"[, ]0\d\d(?!\d)")
_EMPTY_CELL = re.compile(r"([,;\t]) *(?=\1)")
_EMPTY_LINE = re.compile(r"\n *(?=\n)")
_IN_QUOTES = r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'"""
_ASSIGNMENT = re.compile(
    rf"""(?P<name>{_IN_QUOTES}|[^=,;\n]+)\s*+=\s*+
    (?P<value>{_IN_QUOTES}|(?:[^=,;\n]|(?<=\d),(?=\d))+?)
    (?:\ *[,;\n][\s,;]*+(?!(?<=\d,)\d[^=,]*(?:,|$))|\s++(?=\w+\ *=)|$)""",
    re.VERBOSE,
)


def read_numbers(text: str) -> Array:
    """A list of finite numbers, with nan for each missing value. A pasted column may have a header line."""
    text = _tidied(text)
    refuse_columns(text)
    header, _, rest = text.partition("\n")
    if rest and is_label(header.strip()) and (not any(map(is_number, _words(header))) or _one_a_line(rest)):
        is_spelt = ("," in rest and "," not in header) or unit(rest.strip().partition("\n")[0].strip())
        if is_spelt and all(map(_is_one_cell, rest.split("\n"))):
            return read_cells(rest.split("\n"))
        text = f"\n{rest}"
    if _EMPTY_LINE.search(text) and _one_a_line(text):  # empty cells keep their places, so that pairs stay paired
        text = _EMPTY_LINE.sub("\nNA", text)
    _refuse_ambiguous(text)
    _refuse_spaced_thousands(text)
    return _values(_words(text))


def read_rows(text: str) -> Array:
    """A table of finite numbers, with `;` or a new line between rows. Pasted labels and totals are left out."""
    return read_labelled_rows(text)[0]


def read_labelled_rows(text: str) -> tuple[Array, Labels]:
    text, labels = _tidied(text), Labels()
    if text.startswith("[") and text.endswith("]"):
        text = re.sub(r"\][\s,]*\[", ";", text[1:-1])
    rows = _cells(text)
    if rows and "\n" in text:
        rows, labels = split_labels(rows, exact=" " not in text.partition("\n")[0] or "\t" in text)
    if not rows or not rows[0]:
        raise UserError("a table of numbers is needed, such as 3 1; 1 3.")
    values = _values([cell for row in rows for cell in row])
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise UserError(
                f"row {number}, {quoted(' '.join(row))}, has {len(row)} where row 1 has {len(rows[0])} values. "
                "Give every row the same number, with ; between rows."
            )
    if np.isnan(values).any():
        number = int(np.isnan(values).argmax()) // len(rows[0]) + 1
        raise UserError(f"row {number} has a missing value. Every cell needs a number.")
    return values.reshape(len(rows), -1), labels


def read_assignments(text: str) -> dict[str, str]:
    """Names and the text of their values, from `a=1, b=2`. Quotes protect a name or value with commas in it."""
    _refuse_if_longer(text, LONGEST_ASSIGNMENTS)
    text = _unwrapped(text.strip())
    assignments: dict[str, str] = {}
    while text:
        match = _ASSIGNMENT.match(text)
        if not match:
            raise UserError(f"{quoted(text)} is not of the form name=value. Write, for example, a=1, b=2.5.")
        name, value = (_unquoted(side.strip()) for side in match.group("name", "value"))
        if name in assignments:
            raise UserError(f"{quoted(name)} is given twice. Give it once.")
        assignments[name], text = value, text[match.end() :]
    return assignments


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(_IN_QUOTES, text) else text


def _refuse_if_longer(text: str, most: int) -> None:
    if len(text) > most:
        raise UserError(f"this is longer than {most:,} characters, which is the limit.")


def _tidied(text: str) -> str:
    _refuse_if_longer(text, LONGEST_LIST)
    if not text.isascii():
        text = plain(_SPACED_THOUSANDS.sub("", text))
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip(" \n")
    return _R_INDEX.sub("", text) if text.startswith(("[1] ", "[,1]")) else _unwrapped(text)


def _unwrapped(text: str) -> str:
    """The text without the brackets round it: `[1, 2]`, R's `c(1, 2)` or NumPy's `array([1, 2])`."""
    opening = _OPENING.match(text)
    if not opening or opening[0][-1] + text[-1] not in ("()", "[]", "{}"):
        return text
    inside = text[opening.end() : -1].strip()
    return inside[1:-1].strip() if "array" in opening[0] and inside[:1] + inside[-1:] == "[]" else inside


def _one_a_line(text: str) -> bool:
    return not re.search(r"[^\s,;][ \t,;]++[^\s,;]", text)


def _is_one_cell(line: str) -> bool:
    return not is_word(line.strip())


def read_cells(cells: object) -> Array:
    """Values that are already set apart, read as a table's column is: a comma lies within a number."""
    from tui_infer.inputs.tables.frames import read_list

    return read_list(cells)


def refuse_columns(text: str) -> None:
    """Several columns of a table, run together row by row, are hardly ever the list that was meant."""
    lines = [line.strip() for line in text[:10_000].splitlines()]
    top, *below = [line for line in lines if line.strip(" \t,;")] or [""]
    cut = next((mark for mark in ";," if mark in top and any(mark in line for line in below)), None)
    header, rows = top.split(cut) or [""], [line.split(cut) for line in below]
    names = [name.strip() for name in header if name.strip()]
    has_row_names = len(rows) > 1 and all(len(row) == len(header) + 1 for row in rows[:-1])  # the last may be cut short
    fits = has_row_names or any(len(row) in (len(names), len(header)) for row in rows)
    named = (len(names) > 1 or not header[0].strip()) and all(map(is_label, names)) and fits
    has_empty_row = cut and cut * (len(header) - 1) in lines
    if named or has_empty_row or (below and any("\t" in line for line in (top, *below))):
        raise UserError(
            f"{quoted(top)} starts a table of several columns. "
            "Give one column, or give the table as the data and name a column here."
        )


def _refuse_ambiguous(text: str) -> None:
    """Commas between digits separate values, unless all of them could be marks within numbers that are spaced."""
    if "," in text and re.search(r",\d", text):
        chunks = [chunk.strip(",") for chunk in text.replace(";", " ").split()]
        joined = [chunk for chunk in chunks if "," in chunk]
        if len(chunks) > 1 and joined and all(map(is_number, joined)):
            raise UserError(
                f"{quoted(joined[0])} is ambiguous: its comma may separate two values or be part of one. "
                "Use a decimal point, no thousands marks, and spaces between values."
            )
    for split in _SPLIT_THOUSANDS.finditer(text):
        if before := re.search(r"(?<![\d.])[1-9]\d{0,2}$", text[max(split.start() - 4, 0) : split.start()]):
            raise one_or_two(before[0] + split[0])


def _refuse_spaced_thousands(text: str) -> None:
    """A pasted column such as 1 200 above 1 350 could also be a list with two values on a line."""
    lines = [line.strip() for line in text[:10_000].strip().split("\n")]
    spaced = [line for line in lines if re.match(r"-?\d\d? \d{3}", line)]
    if spaced and len(lines) > 1 and all(map(_is_one_cell, lines[:50])):
        raise one_or_two(spaced[0])


def _cells(text: str) -> Rows:
    """A spreadsheet's cells if there are tabs, or semicolons on every line; and otherwise the typed values."""
    lines = [line.rstrip() for line in text.split("\n") if line.strip(" \t,;")]
    if "\t" in text and ";" not in text and all("\t" in line for line in lines):
        return [[cell.strip() for cell in line.split("\t")] for line in lines]
    if len(lines) > 1 and all(";" in line.rstrip(";") for line in lines) and not re.search(r"\d +[-.\d]", text):
        return [[cell.strip() for cell in line.split(";")] for line in lines]
    pieces = [piece for line in lines for piece in line.split(";")]
    for piece in pieces:
        _refuse_ambiguous(piece)
    return [words for words in map(_words, pieces) if words]


def _words(text: str) -> list[str]:
    if any(mark in text and (mark * 2 in text or f"{mark} {mark}" in text) for mark in ",;\t"):
        text = _EMPTY_CELL.sub(r"\1NA", text.strip())
    return text.replace(",", " ").replace(";", " ").split()


def _values(words: list[str]) -> Array:
    values = np.fromiter(map(_value, words), float, len(words))
    if np.isinf(values).any():
        word = words[int(np.isinf(values).argmax())]
        raise UserError(f"{quoted(word)} is not a finite number. Remove it, or write NA for a missing value.")
    return values


def _value(word: str) -> float:
    try:
        return read_number(word) if "_" in word else float(word)
    except ValueError:
        if unit(word) not in ("", "%"):  # the commas of $1,200 would part it
            raise UserError(f"{quoted(word)} is money. Type bare numbers, or give a table as the data.") from None
        return math.nan if word in MISSING else read_number(word)
