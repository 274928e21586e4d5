"""Typed text to tokens."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tui_infer.errors import UserError, quoted

LONGEST_TEXT = 5000

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿᵃᵇᶜᵈᵉᵏᵐᵖʳˢᵗˣʸᶻᵝᵞᵟᶿᵠ"
_FRACTIONS = "¼-¾⅐-⅞"
_SMALL_FRACTION = f"[{_FRACTIONS}]|[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+"
_TYPED_FRACTION = r"\d+[⁄/]\d+(?![\w.^!(]|\*\*)"
_WHOLE_PART = r"(?<![\^/])(?<!\^-)(?<!\*\*)\d+\ +"  # in x^2 ½ and n/2 ½, the 2 is spoken for
_ACCENTS = "\u0300-\u036f"
_PATTERN = re.compile(
    rf"""(?P<space>[\s\u200b\ufeff]+)
    | (?P<mixed>\d+(?:{_SMALL_FRACTION}) | {_WHOLE_PART}(?:{_SMALL_FRACTION}|{_TYPED_FRACTION}))
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+−]?\d+)?)
    | (?P<raised>[{_RAISED}]+)
    | (?P<fraction>[{_FRACTIONS}])
    | (?P<name>[^\W\d](?:_\{{\w+\}}|[^\W{_RAISED}{_FRACTIONS}]|[.{_ACCENTS}])*)
    | (?P<quoted>`[^`]+`)
    | (?P<operator>\*\*|.)""",
    re.VERBOSE | re.DOTALL,
)
_OPERATORS = {
    **{sign: sign for sign in "+-*/^()[]{}|!%,~:.=√∞"},
    **dict.fromkeys("−–—‐‑", "-"),
    **dict.fromkeys("·×⋅∙•∗", "*"),
    **dict.fromkeys("÷⁄∕", "/"),
    "**": "^",
    "∼": "~",
}
_SIGNS = {
    "==": "== = ＝", "!=": "!= <> ≠", "<": "<", "<=": "<= ≤", ">": ">", ">=": ">= ≥", "∧": "& && ∧", "∨": "|| ∨",
    "∈": "%in% ∈", "¬": "¬", "∅": "∅",
}  # fmt: skip
_CONDITION_SIGNS = {spelling: sign for sign, spellings in _SIGNS.items() for spelling in spellings.split()}
_CONDITION_PATTERN = re.compile(
    rf"""(?P<label>"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’)
    | (?P<date>\d{{4}}-\d\d-\d\d(?![\d.]))
    | (?P<sign>{"|".join(map(re.escape, sorted(_CONDITION_SIGNS, key=len, reverse=True)))})
    | {_PATTERN.pattern}""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Token:
    """A token, which came from `text[start:end]`.

    A "quoted" token is a name in backticks, without them, and a "label" is text in quotes, without them. An operator
    has its plain spelling: - for −, ^ for **.
    """

    kind: Literal["number", "name", "quoted", "label", "operator"]
    text: str
    start: int
    end: int


def tokenize(text: str, conditions: bool = False) -> list[Token]:
    """The tokens of `text`. A superscript comes out as ^(…), ½ as (1/2), and 2½ or 2 1/2 as (2 + 1/2).

    With `conditions` there are also labels, among them dates such as 2024-03-15, and the signs of comparison and logic.
    """
    refuse_if_long(text)
    return [
        token for match in (_CONDITION_PATTERN if conditions else _PATTERN).finditer(text) for token in _tokens(match)
    ]


def refuse_if_long(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise UserError(f"that is {len(text):,} characters long, and the limit is {LONGEST_TEXT:,}.")


def _mixed_parts(text: str) -> tuple[str, str, str]:
    whole, fraction = re.split(r"(?<=\d)(?!\d) *", text, maxsplit=1)
    above, below = re.split("[⁄/]", unicodedata.normalize("NFKC", fraction))
    if float(above) >= float(below):
        raise UserError(f"put an operator between {quoted(whole)} and {quoted(fraction)}.")
    return whole, above, below


def _tokens(match: re.Match[str]) -> Iterator[Token]:
    text, span = match.group(), match.span()
    match match.lastgroup:
        case "number":
            yield Token("number", text.replace("−", "-"), *span)
        case "mixed":
            whole, above, below = _mixed_parts(text)
            yield from (Token(each.kind, each.text, *span) for each in tokenize(f"({whole} + {above}/{below})"))
        case "name":
            yield Token("name", text.replace("{", "").replace("}", ""), *span)
        case "quoted":
            yield Token("quoted", text[1:-1], *span)
        case "label" | "date":
            yield Token("label", text[1:-1] if match.lastgroup == "label" else text, *span)
        case "sign":
            yield Token("operator", _CONDITION_SIGNS[text], *span)
        case "operator" if match.re is _CONDITION_PATTERN and text in "'\"“”‘’":
            raise UserError("a label needs a quote at each end, like 'low dose'. Put a column's name in backticks.")
        case "raised" | "fraction":
            plain = f"{'^' if match.lastgroup == 'raised' else ''}({unicodedata.normalize('NFKC', text)})"
            yield from (Token(each.kind, each.text, *span) for each in tokenize(plain))
        case "operator" if text in _OPERATORS:
            yield Token("operator", _OPERATORS[text], *span)
        case "operator" if text == "`":
            raise UserError("a name in backticks needs one at each end, like `body mass`.")
        case "operator":
            raise UserError(f"{quoted(text)} has no meaning here. Use numbers, names, brackets and + - * / ^.")
