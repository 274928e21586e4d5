"""A line in the letters of a typed model, put into the drill's θ and y."""

import re
import unicodedata
from collections.abc import Collection

from tui_infer.course.drills.model import Model
from tui_infer.expressions import GREEK, spelt_out

_KEY_NAMES = re.compile("[efijlnuxyEIJLU]|psi|theta")  # these keep their meaning, whatever the model calls its own
_READ_AS_TYPED = "xyzw"  # letters for the data that are in no function's name
_HAT, _TILDE, _BAR = "\u0302", "\u0303", "\u0304"
_APART = r"(?:(?<![A-Za-z_\\])(?<!_\{)|(?<=/d)|(?<=/ d))"
_NOT_A_LETTER = r"(?!\([^()]*,| (?:const|minimal|sufficient|maximum|minimum))"  # as in gamma(2, 3), and "a constant"


def own_letter(model: Model) -> str:
    """The name of its parameter, if answers may use that for θ."""
    name = spelt_out(model.parameter)
    return name if name.isalpha() and not _KEY_NAMES.fullmatch(name) else ""


def with_theta(text: str, model: Model, names: Collection[str]) -> str:
    """One of the drill's `names` keeps its meaning before an = sign, so that k = −log(k) can be said."""
    if not (letter := own_letter(model)):
        return text
    greek = f"|{GREEK[letter]}" if letter in GREEK else ""
    for accent in (_HAT, _TILDE):
        text = text.replace(unicodedata.normalize("NFC", letter + accent), letter + accent)
    own = rf"(?:\\?{_APART}{letter}|\\{letter}{greek})"
    text = _renamed(text, rf"{own}(?:(?=hat|tilde)|(?![A-Za-z']){_NOT_A_LETTER})", "θ", letter in names)
    return re.sub(r"^θ(?=\(θ ?(\| ?\w)?\) ?[=∝])", letter, re.sub(r"θ_?hat", f"θ{_HAT}", text))  # p(p | y) is a density


def with_y(text: str, model: Model, names: Collection[str]) -> str:
    letter = model.variable
    if letter in _READ_AS_TYPED or _KEY_NAMES.fullmatch(letter) or len(letter) > 1:
        return text
    indexed = rf"(?:{_APART}|(?<=\bn))[{letter}{letter.swapcase()}](?=_?bar|_?i\b|ᵢ|_\(|_\{{|{_BAR})"
    return _renamed(text, rf"{indexed}|{_APART}{letter}(?![A-Za-z'])", "y", letter in names)


def _renamed(text: str, pattern: str, new: str, is_a_name: bool) -> str:
    def renamed(found: re.Match[str]) -> str:
        leads = re.search(r"(^|[,;]|\band|\bso) *$", text[: found.start()])
        return found[0] if is_a_name and leads and re.match(r"(\(\w+\))? ?=", text[found.end() :]) else new

    return re.sub(pattern, renamed, text)
