"""The LaTeX that people type out of habit, rewritten in plain notation."""

import re

from tui_infer.expressions.spelling import GREEK, rewrite

_SPELLINGS = {
    "*": "cdot times ast", "/": "div", "±": "pm", "∓": "mp", "≤": "le leq leqslant", "≥": "ge geq geqslant", "<": "lt",
    ">": "gt", "≠": "ne neq", "≈": "approx simeq", "~": "sim", "=": "equiv", "∝": "propto",
    "→": "to rightarrow longrightarrow downarrow uparrow", "⇒": "Rightarrow implies", "∞": "infty", "∪": "cup",
    "∩": "cap", "∈": "in", "∉": "notin", "∖": "setminus backslash", "∅": "emptyset varnothing", "…": "dots ldots cdots",
    "|": "mid vert lvert rvert", "(": "lbrace", ")": "rbrace", ":": "colon", "%": "%", "φ": "varphi", "ε": "varepsilon",
    "θ": "vartheta", "ρ": "varrho", "l": "ell", "∂": "partial",
}  # fmt: skip
_COMMANDS = GREEK | {name: plain for plain, names in _SPELLINGS.items() for name in names.split()}
_ACCENTS = {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303"}
_GROUP = r" *(?:\{([^{}]*)\}|(\\[a-zA-Z]+|\w))"
_FIRST = [
    (r"\$|\\[()\[\]]|\\(?:left|right)\.|\\(?:left|right|[bB]igg?[lr]?|displaystyle|rm)(?![a-zA-Z])", ""),
    (r"\\\{", "("),
    (r"\\\}", ")"),
    (r"\{,\}", ","),
    (r"\\xrightarrow\{[^{}]*\}", "→"),
    (r"\^\{?\\circ\}?", "°"),
    (r"(?<=\bR) ?\\ ?(?=[(\[])", " ∖ "),
    (r"\\(?:text[a-z]*|math[a-z]+|operatorname|mbox) *\{([^{}]*)\}", r" \1"),
    (r"(?<=[(\[{/_]) +", ""),
    (r"[,;]? *\\q?quad", ", "),
    (r"\\[,;:! ]", " "),
    (r"\\(?:no)?limits", ""),
    (r"\\sum(?![a-zA-Z])", "Σ"),
    (r"\\prod(?![a-zA-Z])", "Π"),
    (r"_\{([^{}]*(?:[=(]|\\le)[^{}]*)\}", r"_(\1)"),
    (r"_\{(\w+|\\[a-zA-Z]+)\}", r"_\1"),
    (r"(frac|binom|\}) +\{", r"\1{"),
]
_ACCENTED = re.compile(rf"\\({'|'.join(_ACCENTS)}) *(?:\{{ *(\\[a-zA-Z]+|\w)(_\w+)? *\}}|(\\[a-zA-Z]+|\w))")
_MIXED = re.compile(r"(?<![\w.^])(\d+) *\\[dt]?frac *(?:\{(\d+)\}\{(\d+)\}|(\d)(\d))")
_INSIDE_OUT = [
    (rf"\\[dtc]?frac{_GROUP}{_GROUP}", r"((\1\2)/(\3\4))"),
    (rf"\\[dt]?binom{_GROUP}{_GROUP}", r" choose(\1\2, \3\4)"),
    (r"\\sqrt *\[(\w+)\] *\(((?:[^()]|\([^()]*\))*)\)", r"((\2)^(1/\1))"),
    (r"(?<!frac)(?<!binom)(?<![}_])\{([^{}]*)\}", r"(\1)"),
]
_DEEPEST = 20


def without_latex(text: str) -> str:
    if "`" in text or ("\\" not in text and not text.startswith("$") and text.count("$") < 2):
        return text
    text = _MIXED.sub(_mixed_number, rewrite(text, _FIRST))
    text = _ACCENTED.sub(lambda match: (match[2] or match[4]) + _ACCENTS[match[1]] + (match[3] or ""), text)
    for _ in range(_DEEPEST):
        text, before = rewrite(text, _INSIDE_OUT), text
        if text == before:
            break
    # Other commands, such as \log, are their own names.
    return re.sub(r"\\([a-zA-Z]+|%)", lambda match: _COMMANDS.get(match[1], f" {match[1]}"), text).strip()


def _mixed_number(match: re.Match[str]) -> str:
    whole, above, below = filter(None, match.groups())
    return f"({whole} + {above}/{below})" if float(above) < float(below) else match[0]
