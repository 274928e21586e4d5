"""Numbers, lists, small tables and assignments, as they are typed or pasted."""

import math
import re

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.numerals import MISSING, ambiguous, is_number, numeral, plain

MOST_CHARACTERS = 50_000_000

_INFINITY = re.compile(r"([+-]?)(?:inf|infinity|∞)", re.IGNORECASE)
_WRAPPED = re.compile(r"(?:c|(?:np\.)?array)?\(\s*\[?(.*?)\]?\s*\)|\[(.*)\]|\{(.*)\}", re.DOTALL)
_R_INDEX = re.compile(r"^ *\[\d+\] ", re.MULTILINE)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")
_SPLIT_THOUSANDS = re.compile(r"[, ]0\d\d(?!\d)")
_EMPTY_CELL = re.compile(r"([,;\t]) *(?=\1)")
_TOTALS = ("total", "totals", "sum", "all")


def read_number(text: str) -> float:
    """One number: `-2.5`, `1e-3`, `1/3`, `95%`, `2,5` or `inf`."""
    text = plain(text).strip()
    if not text:
        raise UserError("a number is needed, such as 2.5.")
    if infinite := _INFINITY.fullmatch(text):
        return float(f"{infinite[1]}inf")
    top, slash, bottom = text.partition("/")
    value = _decimal(top.strip(), text)
    if slash:
        divisor = _decimal(bottom.strip(), text)
        if divisor == 0:
            raise UserError(f"{quoted(text)} divides by zero. Give a number such as 1/3.")
        value /= divisor
    if not math.isfinite(value):
        raise UserError(f"{quoted(text)} is too large. Numbers can reach about 1e308.")
    return value


def read_numbers(text: str) -> Array:
    """A list of finite numbers, with nan for each missing value. A pasted column may have a header line."""
    text = _unwrapped(_tidied(text))
    header, _, rest = text.partition("\n")
    if rest and _is_header(header, rest):
        text = rest.strip("\n")
        if "," in text and "," not in header and _one_a_line(text):
            return _decimal_commas(text.split("\n"))
    if "\n\n" in text and _one_a_line(text):  # empty cells keep their places, so that pairs stay paired
        text = re.sub(r"\n(?=\n)", "\nNA", text)
    _refuse_ambiguous(text)
    return _values(_words(text))


def read_rows(text: str) -> Array:
    """A table of finite numbers, with `;` or a new line between rows. Pasted labels and totals are left out."""
    text = re.sub(r"\]\s*,?\s*\[", ";", _unwrapped(_tidied(text))).strip("[]")
    lines = [line for line in text.split("\n") if line.strip()]
    if "\t" in text and ";" not in text:
        rows = [[cell.strip() for cell in line.rstrip().split("\t")] for line in lines]
    elif len(lines) > 1 and all(re.fullmatch(r"[^\s;,]*(; ?[^\s;,]+)+", line) for line in lines):
        rows = [line.replace(" ", "").split(";") for line in lines]
    else:
        pieces = [piece for line in lines for piece in line.split(";") if piece.strip()]
        for piece in pieces:
            _refuse_ambiguous(piece)
        rows = [_words(piece) for piece in pieces]
    if len(lines) > 1:
        rows = _without_labels(rows)
    if not rows or not rows[0]:
        raise UserError("a table of numbers is needed, such as 3 1; 1 3.")
    for number, row in enumerate(rows, 1):
        if not MISSING.isdisjoint(row):
            raise UserError(f"row {number} has a missing value. Every cell needs a number.")
    values = _values([cell for row in rows for cell in row])
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise UserError(
                f"row {number}, {quoted(' '.join(row))}, has {len(row)} where row 1 has {len(rows[0])} values. "
                "Give every row the same number, with ; between rows."
            )
    return values.reshape(len(rows), -1)


def read_assignments(text: str) -> dict[str, str]:
    """Names and the text of their values, from `a=1, b=2`. Quotes protect a name or value with commas in it."""
    assignments: dict[str, str] = {}
    for part in _assignment_parts(_unwrapped(_tidied(text))):
        match = re.fullmatch(r"""(`[^`]+`|"[^"]+"|'[^']+'|[^=]+?)\s*=\s*("[^"]*"|'[^']*'|[^=]+)""", part)
        if not match:
            raise UserError(f"{quoted(part)} is not of the form name=value. Write, for example, a=1, b=2.5.")
        name, value = (re.sub(r"""^([`"'])(.*)\1$""", r"\2", side) for side in match.groups())
        if name in assignments:
            raise UserError(f"{quoted(name)} is given twice. Give it once.")
        assignments[name] = value
    return assignments


def _assignment_parts(text: str) -> list[str]:
    if len(text) > 10_000:
        raise UserError("this is longer than 10,000 characters. Give a few values, such as a=1, b=2.")
    parts = re.findall(r"""(?:`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|(?<=\d),(?=\d+\s*(?:[,;\n]|$))|[^,;\n])+""", text)
    parts = [" ".join(part.split()) for part in parts if part.strip()]
    spaced = re.compile(r" (?=\w+ ?=)")  # a=1 b=2
    return [each for part in parts for each in (spaced.split(part) if part.count("=") > 1 else [part])]


def _decimal(text: str, whole: str) -> float:
    point, comma = numeral(text, "."), numeral(text, ",")
    if point and comma and "," in text:
        raise ambiguous(text)
    spelt = point or comma
    if spelt is None:
        raise UserError(f"{quoted(whole)} is not a number. Write numbers like 2.5, -1e-3 or 1/3.")
    return float(spelt)


def _tidied(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise UserError(f"this is longer than {MOST_CHARACTERS:,} characters. Put the values in a data file.")
    if not text.isascii():
        text = plain(_SPACED_THOUSANDS.sub("", text.lstrip("\ufeff")))
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip(" \n")
    return _R_INDEX.sub("", text) if text.startswith("[1] ") else text


def _unwrapped(text: str) -> str:
    match = _WRAPPED.fullmatch(text) if text.endswith((")", "]", "}")) else None
    return match[match.lastindex or 0].strip() if match else text


def _one_a_line(text: str) -> bool:
    return not re.search(r"[^\s,][ \t]+\S|[,;][ \t]*\S*[,;]|[,;]\s|;", text)


def _is_label(cell: str) -> bool:
    """Whether the cell is a word, as opposed to a number, a slip in typing one, or a missing value."""
    return cell not in MISSING and not _INFINITY.fullmatch(cell) and bool(re.match(r"[^\w+.-]*[^\W\d]", cell))


def _is_header(line: str, rest: str) -> bool:
    return _is_label(line.strip()) and (_one_a_line(rest) or not any(map(is_number, _words(line))))


def _decimal_commas(lines: list[str]) -> Array:
    """A pasted column whose header shows that its commas are within numbers."""
    from tui_infer.inputs.tables import read_table

    return read_table({"the list": np.array(lines, dtype=object)}).numbers("the list").copy()


def _refuse_ambiguous(text: str) -> None:
    """Commas between digits separate values, unless all of them could be marks within numbers that are spaced."""
    if re.search(r",\d", text):
        chunks = [chunk.strip(",") for chunk in text.replace(";", " ").split()]
        joined = [chunk for chunk in chunks if "," in chunk]
        if len(chunks) > 1 and joined and all(map(is_number, joined)):
            raise UserError(
                f"{quoted(joined[0])} is ambiguous: its comma may separate two values or be part of one. "
                "Use a decimal point, no thousands marks, and spaces between values."
            )
    if split := _SPLIT_THOUSANDS.search(text):
        before = re.search(r"(?<![\d.])[1-9]\d{0,2}$", text[max(split.start() - 4, 0) : split.start()])
        if before:
            raise UserError(
                f"{quoted(before[0] + split[0])} is ambiguous: it may be one number or two. "
                "Write numbers with no thousands marks or leading zeros."
            )


def _words(text: str) -> list[str]:
    if any(mark + mark in text or f"{mark} {mark}" in text for mark in ",;\t"):
        text = _EMPTY_CELL.sub(r"\1NA", text.strip())
    return text.replace(",", " ").replace(";", " ").split()


def _values(words: list[str]) -> Array:
    try:
        values = np.array(words, dtype=float)
    except ValueError:
        values = np.array([_value(word) for word in words])
    if np.isinf(values).any():
        word = words[int(np.isinf(values).argmax())]
        raise UserError(f"{quoted(word)} is not a finite number. Remove it, or write NA for a missing value.")
    return values


def _value(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan if word in MISSING else read_number(word)


def _without_labels(rows: list[list[str]]) -> list[list[str]]:
    """The numbers of a table that was pasted with its row and column labels."""
    header: list[str] = []
    while len(rows) > 1 and not any(map(is_number, rows[0])) and any(map(_is_label, rows[0])):
        header, *rows = rows
    if len(rows) > 1 and not header and (rows[0][0] == "" or all(map(_is_label, rows[0][:2]))) and _has_corner(rows):
        header, *rows = rows
    labelled = bool(header) and header[0] == "" and len(header) == len(rows[0])
    if labelled or all(row and _is_label(row[0]) for row in rows):
        rows = [row for row in rows if row[0].casefold() not in _TOTALS]
        rows = [row[1 + _count_labels(row[1:]) :] for row in rows]
    if header and header[-1].casefold() in _TOTALS:
        rows = [row[:-1] for row in rows]
    return rows


def _has_corner(rows: list[list[str]]) -> bool:
    """Whether the first row starts with the empty corner of a labelled table, or has more words than the next."""
    return rows[0][0] == "" or not any(map(is_number, rows[0][-1:]))


def _count_labels(row: list[str]) -> int:
    return next((place for place, cell in enumerate(row) if not _is_label(cell)), len(row))
