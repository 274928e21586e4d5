"""How people spell one number: signs, decimal marks, thousands marks and missing values."""

import re
import unicodedata

from tui_infer.errors import UserError, quoted

MISSING = frozenset({"", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "."})
MINUS_SIGNS = "−–‐‑"

_SIGNS = str.maketrans(dict.fromkeys(MINUS_SIGNS, "-"))
_SPELLINGS = {
    mark: re.compile(
        rf"([+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+))"
        r"(?:[eE]([+-]?\d{1,4}))?( ?%)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_TO_PYTHON = {mark: str.maketrans(mark, ".", f"{group} '’+") for mark, group in (".,", ",.")}


def plain(text: str) -> str:
    """The text with typographic minus signs, wide digits and no-break spaces in their keyboard forms."""
    if text.isascii():
        return text
    # Not NFKC throughout, which would turn 10² into 102.
    forms = {
        ord(char): unicodedata.normalize("NFKC", char)
        for char in set(text)
        if unicodedata.decomposition(char).startswith(("<wide>", "<noBreak>")) or char == "\u2009"
    }
    return text.translate(forms).translate(_SIGNS)


def numeral(text: str, mark: str = ".") -> str | None:
    """The number as `float` would have it spelt, if `text` is one when `mark` is the decimal mark."""
    match = _SPELLINGS[mark].fullmatch(text)
    if not match:
        return None
    digits, exponent, percent = match.groups()
    digits = digits.translate(_TO_PYTHON[mark])
    return f"{digits}e{int(exponent or 0) - (2 if percent else 0)}" if exponent or percent else digits


def is_number(text: str) -> bool:
    """Whether the text is a finite number, with either decimal mark."""
    text = plain(text)
    return bool(_SPELLINGS["."].fullmatch(text) or _SPELLINGS[","].fullmatch(text))


def is_word(text: str) -> bool:
    return text not in MISSING and not is_number(text)


def is_formula(text: str) -> bool:
    """Whether the cell holds a spreadsheet's formula in place of its value."""
    return text.startswith("=") and len(text) > 1


def ambiguous(text: str, where: str = "") -> UserError:
    """The error for a number such as 1,234, whose mark may be decimal or set off thousands."""
    decimal, whole = text.replace(",", "."), re.sub("[.,]", "", text)
    return UserError(
        f"{quoted(text)}{where} is ambiguous: it may mean {decimal} or {whole}. "
        "Write numbers with a decimal point and no thousands marks."
    )


def one_or_two(text: str) -> UserError:
    """The error for a number such as 1 200, whose space or comma may set off thousands or another value."""
    return UserError(
        f"{quoted(text)} is ambiguous: it may be one number or two. "
        "Write numbers with no thousands marks or leading zeros, and put a comma and a space between values."
    )
