"""A column as a factor: which texts are one level, and the levels' names and order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from tui_infer.core.arrays import Integers
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.numerals import MISSING, is_number, numeral, plain, read_number
from tui_infer.inputs.tables.spellings import Spellings, tidy

_CODE = re.compile(r".?|(?:(.)\1)+|\S*\d\S*")
_MARKUP = re.compile(r"</?(?:b|i|u|em|strong|p|span|br)>|&nbsp;")
_WRAPPED = re.compile(r"""^(?:['"‘“]|\*\*)(\w.*?)(?:['"”]|\*\*)$""")
_NUMBERING = re.compile(r"[1-9]\d*\.\d+")
_BAND = re.compile(r"(?P<limit>[<>≤≥]=? ?)?\D?(?P<low>\d[\d.,]*)\D?(?(limit)| ?(?:\+|(?:-|to) ?\D?\d[\d.,]*\D?))")
_MOST_SINGLE_BANDS = 6


@dataclass(frozen=True)
class Factor:
    """Each row's place among the sorted `levels`, or -1 where the value is missing."""

    codes: Integers
    levels: tuple[str, ...]


def sorted_levels(column: Spellings, keys: Sequence[Any]) -> Factor:
    """A level for each of the texts' keys but None, named as it is first written."""
    names = dict(zip(reversed(keys), reversed(column.texts), strict=True))
    places = {key: place for place, key in enumerate(sorted(names.keys() - {None}))}
    codes = np.array([places.get(key, -1) for key in keys], np.int64)
    return Factor(codes[column.codes], tuple(names[key] for key in places))


def word_levels(column: Spellings) -> Factor:
    """One word in two spellings would split a group in two. Codes such as A and a, or AA and Aa, are distinct."""
    keys = [None if text in MISSING else text for text in column.texts]
    words = [key and _bare(key) for key in keys]
    _refuse_respelt(column, [word if word and not _CODE.fullmatch(word) else None for word in words], keys)
    return sorted_levels(column, keys)


def number_levels(column: Spellings, numerals: Sequence[str | None]) -> Factor:
    """9 and 9.0 are one level, and 1.1 and 1.10 are two, as in a numbered list. 2.5 and 2.50, or 7 and 07, may be
    either."""
    values = [Decimal(spelt) if spelt else None for spelt in numerals]  # long identifiers are not distinct as floats
    spelt = [each and re.sub(r"\.0*$", "", each) for each in numerals]
    numbering = {each for each in spelt if each and _NUMBERING.fullmatch(each)}
    if any(each.endswith(".1") and f"{each}0" in numbering for each in numbering):
        return sorted_levels(column, [each and (int(Decimal(each)), len(each), each) for each in spelt])
    _refuse_respelt(column, values, spelt)
    return Factor(sorted_levels(column, values).codes, name_levels(sorted({v for v in values if v is not None})))


def name_levels(values: Sequence[float] | Sequence[Decimal]) -> tuple[str, ...]:
    """Numbers as the names of levels: 1, 2 if all are whole, and otherwise 1.0, 1.5."""
    if all(-1e40 < value < 1e40 and value == int(value) for value in values):
        return tuple(str(int(value)) for value in values)
    return tuple(repr(float(value)) for value in values)


def same_level(text: str, levels: Sequence[str]) -> str | None:
    """The level that is typed: as it is written, or else as the same number, or as the same word in another case."""
    if (text := tidy(text)) in levels:
        return text
    if is_number(text):
        same = [level for level in levels if is_number(level) and read_number(level) == read_number(text)]
    else:
        same = [level for level in levels if _bare(level) == _bare(text) and not _CODE.fullmatch(_bare(text))]
    return same[0] if len(same) == 1 else None


def are_bands(texts: Sequence[str], numbers: Sequence[float]) -> bool:
    """Whether a column of these texts and numbers is in bands, such as <25, 25-34, 65+ or 0, 1, 2, 3+.

    <0.1 among measurements is a limit of detection, and 45-50 among ages is a slip.
    """
    bands = [band for text in texts if (band := _BAND.fullmatch(plain(text)))]
    if not len(numbers):
        return bool(bands)
    starts = [float(numeral(band["low"]) or 0) for band in bands if not band[0].startswith(("<", "≤"))]
    return bool(starts) and set(numbers) <= set(range(_MOST_SINGLE_BANDS)) and max(numbers) <= min(starts)


def _bare(word: str) -> str:
    word = _MARKUP.sub("", plain(word).casefold().replace("’", "'"))
    return _WRAPPED.sub(r"\1", word).rstrip(".")


def _refuse_respelt(column: Spellings, meanings: Sequence[object], spellings: Sequence[object]) -> None:
    firsts: dict[object, int] = {}
    for at, meaning in enumerate(meanings):
        if meaning is not None and spellings[first := firsts.setdefault(meaning, at)] != spellings[at]:
            raise UserError(
                f"{column.cite(each == at for each in range(at + 1))} is spelt {quoted(column.texts[first])} in an "
                "earlier row. Spell each level one way, and give different levels different words."
            )
