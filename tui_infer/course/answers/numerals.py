"""Reading one number from an answer: a decimal, or arithmetic."""

import math
import re
from dataclasses import dataclass

from tui_infer.errors import UserError, quoted
from tui_infer.expressions import Expression, parse, walk

_EQUALS = re.compile(r"(?<![<>])[=≈≃~]")
_INEQUALITY = re.compile("[<>≤≥]")
_HEDGE = re.compile(r"^(about|approximately|approx\.?|roughly)\s", re.IGNORECASE)
_WITH_COMMAS = re.compile(r"(?<![\d.])\d[\d.]*(?:,\d[\d.]*)+")
_WITH_SPACES = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[ \u00a0\u2009\u202f]\d{3})+(?!\d)")
_TAKES_COMMAS = re.compile(r"(choose|\bC|binom|min|max|beta|polygamma|xlogy)\s*[(\[{]", re.IGNORECASE)
_LETTER_X_FOR_TIMES = re.compile(r"(?<=[\d)])\s?[xX]\s?(?=[\d(])")
_SPACED_EXPONENT = re.compile(r"(?<=\d) (?=[eE][-+−]?\d+$)")
_DECIMAL = re.compile(r"[-+−–]?([\d.]+)(?:[eE][-+−]?\d+|[*×·⋅]10(?:\^|\*\*)?[-+−⁻(){}\d⁰¹²³⁴-⁹]+)?%?")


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


def read_numeral(text: str) -> Numeral:
    text = _HEDGE.sub("", right_hand_side(text))
    text = _WITH_SPACES.sub(lambda match: "".join(match.group().split()), text)
    text = _SPACED_EXPONENT.sub("", text)
    text = _LETTER_X_FOR_TIMES.sub("*", with_decimal_points(text))
    expression = parse(text, symbols=())
    value = _value(expression)
    if math.isnan(value):
        raise UserError(f"{quoted(expression)} has no value. Look for 0/0, or the root or log of a negative number.")
    if math.isinf(value) and not _means_infinity(expression):
        raise UserError(f"{quoted(expression)} is too large, or divides by zero. For infinity, type inf.")
    decimal = _DECIMAL.fullmatch("".join(text.split()))
    if not decimal:
        return Numeral(value, working=expression)
    digits = decimal[1].replace(".", "") if "." in decimal[1] else decimal[1].rstrip("0")
    return Numeral(value, len(digits.lstrip("0")), percent=text.endswith("%"))


def _value(expression: Expression) -> float:
    """A sum that cancels to the last bit, such as 0.1 + 0.2 − 0.3, is zero."""
    value = float(expression.evaluate({}))
    cancels = expression.head == "+" and abs(value) < 1e-15 * abs(float(expression.operands[0].evaluate({})))
    return 0.0 if cancels else value


def _means_infinity(expression: Expression) -> bool:
    return any(math.isinf(node.value) or node.head in ("log", "logit") for node in walk([expression]))


def right_hand_side(text: str) -> str:
    """What follows the last = or ≈, without a closing full stop."""
    side = _EQUALS.split(text)[-1].strip().removesuffix(".")
    if not side:
        raise UserError(f"{quoted(text.strip())} has no value in it." if text.strip() else "a value is missing.")
    if _INEQUALITY.search(side):
        raise UserError("give just the value, with no inequality sign.")
    return side


def with_decimal_points(text: str) -> str:
    """`text` with decimal commas made points, and thousands marks dropped. Where a comma could be either, ask."""
    return text if _TAKES_COMMAS.search(text) else _WITH_COMMAS.sub(lambda match: _without_commas(match.group()), text)


def _without_commas(digits: str) -> str:
    joined, pointed = digits.replace(",", ""), digits.replace(".", "").replace(",", ".")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        raise UserError(f"does {quoted(digits)} mean {joined} or {pointed}? Type it without the comma.")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits):
        return joined
    if re.fullmatch(r"(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+", digits):
        return pointed
    raise UserError(f"{quoted(digits)} is not one number. Write decimals with a point, and no commas.")
