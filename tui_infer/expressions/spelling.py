"""The two spellings of a symbol: theta_hat and θ̂; and tables of other spellings."""

import re
import unicodedata
from collections.abc import Iterable

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi "
    "psi omega"
)
_SMALL = dict(zip(_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK = _SMALL | {name.title(): letter.upper() for name, letter in _SMALL.items() if letter in "γδθλξπσφψω"}
_MARKS = {"bar": "\u0304", "_hat": "\u0302", "_tilde": "\u0303"}
_SPELT = str.maketrans({char: name for name, char in (GREEK | _MARKS).items()} | {"\u0305": "bar"})
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ONE_LETTER = re.compile(r"[a-zA-ZΑ-ω][\u0302-\u0305]?(_?\d+|_[a-zA-Z]+)?")
_ONE_NAME = re.compile(rf"({'|'.join(GREEK)}|[a-zA-Z])({'|'.join(_MARKS)})?([0-9]*)")


def spelt_out(name: str) -> str:
    """A name with its Greek letters, hats, bars and subscripts in ASCII."""
    return name if name.isascii() else unicodedata.normalize("NFKD", name).translate(_SPELT)


def canonical(name: str) -> str:
    """The ASCII name of one decorated letter. Words, such as `durée`, stay as they are."""
    return spelt_out(name) if _ONE_LETTER.fullmatch(unicodedata.normalize("NFKD", name)) else name


def typeset(name: str) -> str:
    """The inverse of `canonical`."""
    match = _ONE_NAME.fullmatch(name)
    if not match:
        return name
    letter, mark, digits = match.groups()
    return unicodedata.normalize("NFC", GREEK.get(letter, letter) + _MARKS.get(mark, "")) + digits.translate(_LOWERED)


def rewrite(text: str, rules: Iterable[tuple[str, str]], flags: int = 0) -> str:
    """The text after each rule in turn, which is a regular expression and what replaces it."""
    for pattern, plain in rules:
        text = re.sub(pattern, plain, text, flags=flags)
    return text
