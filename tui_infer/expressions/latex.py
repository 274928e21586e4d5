"""The LaTeX that people type out of habit, rewritten in plain notation."""

import re

from tui_infer.expressions.spelling import GREEK

_COMMANDS = GREEK | {"cdot": "*", "times": "*", "left": "", "right": "", "varphi": "φ", "varepsilon": "ε"}
_ACCENTS = {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303"}
_ACCENTED = re.compile(rf"\\({'|'.join(_ACCENTS)}) *(?:\{{ *(\\[a-zA-Z]+|\w) *\}}|(\\[a-zA-Z]+|\w))")
_GROUP = r" *(?:\{([^{}]*)\}|(\d))"
_FRACTION = re.compile(rf"\\[dt]?frac{_GROUP}{_GROUP}")
_INNERMOST = re.compile(r"(?<!frac)(?<![}_])\{([^{}]*)\}")
_DEEPEST = 20


def without_latex(text: str) -> str:
    if "`" in text or ("\\" not in text and not text.startswith("$")):
        return text
    text = _ACCENTED.sub(lambda match: (match[2] or match[3]) + _ACCENTS[match[1]], text.strip("$ "))
    text = re.sub(r"_\{(\w+)\}", r"_\1", re.sub(r"(frac|\}) +\{", r"\1{", text))
    for _ in range(_DEEPEST):
        text = _FRACTION.sub(lambda match: f"(({match[1] or match[2] or ''})/({match[3] or match[4] or ''}))", text)
        text = _INNERMOST.sub(r"(\1)", text)
    return re.sub(r"\\([a-zA-Z]+|[,;! ]|(?=[{}]))", _command, text)


def _command(match: re.Match[str]) -> str:
    """Other commands, such as \\log, are their own names; the rest are spaces."""
    return _COMMANDS.get(match[1], f" {match[1]}" if match[1].isalpha() else " ")
