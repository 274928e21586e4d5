"""Reading one number from an answer: a decimal, or arithmetic."""

import math
import re
from dataclasses import dataclass

from tui_infer.errors import UserError, quoted
from tui_infer.expressions import Expression, Forks, parse, rewrite, walk
from tui_infer.expressions.families import R_FUNCTIONS, STANDARD
from tui_infer.expressions.functions import LETTERS, OF_TWO_ARGUMENTS
from tui_infer.inputs.numerals import closed_up, numeral

_BRACKET_OR_COMMAS = re.compile(r"((?<![a-zA-Z])(?:atan2|[a-zA-Z]*)) ?[(\[{]|[)\]}]|((?<![\d.])\d[\d.]*(?:,\d[\d.]*)+)")
_MAY_TAKE_COMMAS = re.compile(f"({'|'.join(['log', 'ln', *STANDARD])})$")
_TAKES_COMMAS = re.compile(f"((?i:pow|{'|'.join(OF_TWO_ARGUMENTS)})|{'|'.join([*LETTERS, *R_FUNCTIONS])})$")
_SPELT_OUT = [
    (r"^(minus|negative) ", "-"),
    (r"^(-?)infinite$", r"\1inf"),
    (r"\b(sin|cos|tan) ?(?:\(([-−\d.]+)°\)|([\d.]+)°)", r"\1(\2\3 pi/180)"),
    (r"^(\d+) (?:in|out of) ([\d.]+)$", r"\1/\2"),
]
_LETTER_X_FOR_TIMES = re.compile(r"(?<=[\d)])\s?[xX]\s?(?=[\d(])")
_SPACED_EXPONENT = re.compile(r"(?<=\d) (?=[eE][-+−]?\d+$)")
_RAISED_POINT = re.compile(r"(?<![\d.])(\d+)·(\d+)(?![\d.])")
_DECIMAL = re.compile(r"[-+−–]?([\d.]+)(?:[eE][-+−]?\d+|[*×·⋅]10(?:\^|\*\*)?[-+−⁻(){}\d⁰¹²³⁴-⁹]+)?%?")
_CANCELLED = 1e-15  # of a sum's first term: a few units in its last place


@dataclass(frozen=True)
class Numeral:
    """`figures` counts the significant figures of a decimal. Arithmetic has none: it claims to be exact."""

    value: float
    figures: int | None = None
    percent: bool = False
    working: Expression | None = None

    def __str__(self) -> str:
        shown = written(self.value, ".6g" if self.working else ".15g").replace("inf", "∞")
        shown = re.sub("^-", "−", shown)
        return shown if self.working is None or str(self.working) == shown else f"{self.working} = {shown}"


def written(value: float, style: str) -> str:
    """A number as it could be typed."""
    return re.sub(r"e\+?(-?)0*", r"e\1", format(float(value) + 0.0, style))


def read_numeral(text: str, forks: Forks | None = None) -> Numeral:
    forks = forks or Forks()
    text = rewrite(text, _SPELT_OUT, re.IGNORECASE)
    text = closed_up(text)
    text = _SPACED_EXPONENT.sub("", text)
    if _RAISED_POINT.search(text) and forks.turn():  # 4·96, as British books print 4.96
        text = _RAISED_POINT.sub(r"\1.\2", text)
    text = _LETTER_X_FOR_TIMES.sub("*", with_decimal_points(text, forks))
    expression = parse(text, (), forks)
    value = _value(expression)
    if math.isnan(value):
        raise UserError(f"{quoted(expression)} has no value. Look for 0/0, or the root or log of a negative number.")
    if math.isinf(value) and not _means_infinity(expression):
        raise UserError(f"{quoted(expression)} is too large, or divides by zero. For infinity, type inf.")
    decimal = _DECIMAL.fullmatch("".join(text.split()))
    if not decimal or (forks.turns and expression.head == "+"):
        return Numeral(value, working=expression)
    digits = decimal[1].replace(".", "") if "." in decimal[1] else decimal[1].rstrip("0")
    return Numeral(value, len(digits.lstrip("0")), percent=text.endswith("%"))


def _value(expression: Expression) -> float:
    """A sum that cancels to the last bit, such as 0.1 + 0.2 − 0.3, is zero."""
    value = float(expression.evaluate({}))
    cancels = expression.head == "+" and abs(value) < _CANCELLED * abs(float(expression.operands[0].evaluate({})))
    return 0.0 if cancels else value


def _means_infinity(expression: Expression) -> bool:
    return any(math.isinf(node.value) or node.head in ("log", "logit") for node in walk([expression]))


def with_decimal_points(text: str, forks: Forks) -> str:
    """`text` with decimal commas made points, and thousands marks dropped. Commas between arguments stay."""
    functions = [""]  # whose brackets are open

    def rewritten(match: re.Match[str]) -> str:
        if match[1] is not None:
            functions.append(match[1])
        elif not match[2] and functions[1:]:
            functions.pop()
        elif match[2] and not _parts_arguments(match, functions[-1], forks):
            return _without_commas(match[2])
        return match[0]

    return _BRACKET_OR_COMMAS.sub(rewritten, text)


def _parts_arguments(digits: re.Match[str], function: str, forks: Forks) -> bool:
    """The lone comma of pnorm(1,96) or log(2,5) is a decimal one, since they need only one argument. It is a fork."""
    optional = _MAY_TAKE_COMMAS.search(function)
    if not (optional or _TAKES_COMMAS.search(function)):
        return False
    if not re.fullmatch(r"\d+,\d+", digits[0]):
        return True
    alone = not re.match(r"[^()]*,", digits.string[digits.end() :])
    return forks.turn() != (not (optional and alone))


def _without_commas(digits: str) -> str:
    joined, pointed = numeral(digits, "."), numeral(digits, ",")
    if joined and pointed:
        raise UserError(f"does {quoted(digits)} mean {joined} or {pointed}? Type it without the comma.")
    if plain := joined or pointed:
        return plain
    raise UserError(f"{quoted(digits)} is not one number. Write decimals with a point, and no commas.")
