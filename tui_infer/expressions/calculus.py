"""Exact derivatives."""

from collections.abc import Mapping, Sequence
from functools import cache

from tui_infer.expressions.algebra import ONE, ZERO, add, divide, multiply
from tui_infer.expressions.functions import FUNCTIONS
from tui_infer.expressions.parser import parse
from tui_infer.expressions.tree import Expression, apply, number, walk

_MINUS_ONE = number(-1)


def differentiate(expression: Expression, name: str) -> Expression:
    slopes: dict[Expression, Expression] = {}
    for node in walk([expression]):
        slopes[node] = _slope(node, slopes) if name in node.symbols else ZERO
    return slopes[expression]


def _slope(node: Expression, slopes: Mapping[Expression, Expression]) -> Expression:
    operands, inner = node.operands, [slopes[each] for each in node.operands]
    match node.head:
        case "symbol":
            return ONE
        case "+":
            return add(*inner)
        case "neg":
            return multiply(_MINUS_ONE, *inner)
        case "*":
            return _product_rule(operands, inner)
        case "/":
            below = operands[1]
            return add(_chain(divide(ONE, below), inner[0]), _chain(divide(node, apply("neg", below)), inner[1]))
        case "^":
            return add(_through_base(node, inner[0]), _times_log(node, operands[0], inner[1]))
        case "xlogy":
            return add(_times_log(inner[0], operands[1], ONE), _chain(divide(*operands), inner[1]))
    arguments = dict(zip("uv", operands, strict=False))
    return add(*map(_chain, (each.substitute(arguments) for each in _partials(node.head)), inner))


def _chain(outer: Expression, inner: Expression) -> Expression:
    return ZERO if inner == ZERO else multiply(outer, inner)


def _product_rule(factors: Sequence[Expression], slopes: Sequence[Expression]) -> Expression:
    """By halves, so that the result of n factors has n log n parts and not n²."""
    if len(factors) == 1:
        return slopes[0]
    half = len(factors) // 2
    return add(
        _chain(apply("*", *factors[half:]), _product_rule(factors[:half], slopes[:half])),
        _chain(apply("*", *factors[:half]), _product_rule(factors[half:], slopes[half:])),
    )


def _through_base(power: Expression, slope: Expression) -> Expression:
    base, exponent = power.operands
    if exponent.symbols and base.head in ("*", "/"):
        # In (dose/c)^b the dose then cancels from slope/base, and a dose of 0 gives 0 and not 0·∞.
        return _chain(multiply(exponent, divide(power, base)), slope)
    return _chain(multiply(exponent, apply("^", base, add(exponent, _MINUS_ONE))), slope)


def _times_log(factor: Expression, argument: Expression, slope: Expression) -> Expression:
    """factor·log(argument)·slope, taken as 0 where the factor is 0: the slope of 0^b in b is 0."""
    return ZERO if factor == ZERO else _chain(apply("xlogy", factor, argument), slope)


@cache
def _partials(function: str) -> list[Expression]:
    return [parse(text, ["u", "v"]) for text in FUNCTIONS[function].partials]
