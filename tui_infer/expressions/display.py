"""A tree as Unicode text that has only one reading, and that parses back to the same value."""

import math
import re

from tui_infer.errors import printable
from tui_infer.expressions.conditions import COMPARISONS
from tui_infer.expressions.functions import LOGARITHMS
from tui_infer.expressions.names import is_built_in
from tui_infer.expressions.nodes import Node, apply, walk
from tui_infer.expressions.reductions import EACH, REDUCTIONS, is_observation
from tui_infer.expressions.spelling import GREEK, canonical, typeset

_SUM, _SIGNED, _QUOTIENT, _PRODUCT, _POWER, _CALL, _ATOM = range(7)
_CONSTANTS = {math.pi: "π", math.e: "e", math.inf: "∞"}
_FUNCTIONS = {"gamma": "Γ", "Phi": "Φ", "sqrt": "√", "largest": "max", "smallest": "min"}
_UNLOGGED = {logarithm: name for name, logarithm in LOGARITHMS.items()}
_RAISED = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_Shown = tuple[str, int]  # the text, and how tightly it holds together


def display(expression: Node) -> str:
    shown: dict[Node, _Shown] = {}
    nodes = list(walk([expression]))
    reduces = any(node.head in REDUCTIONS for node in nodes)
    for node in nodes:
        if reduces and is_observation(node):
            shown[node] = node.name.removesuffix(EACH) + "ᵢ", _ATOM
        else:
            shown[node] = _show(node, [shown[each] for each in node.operands])
    return shown[expression][0]


def _show(node: Node, parts: list[_Shown]) -> _Shown:
    match node.head:
        case "number":
            return _number(node.value)
        case "symbol":
            return _symbol(node.name), _ATOM
        case "shorthand":
            return node.name.format(*(text for text, _ in parts[1:])), _CALL if parts[1:] else _ATOM
        case "+":
            terms = [_held(part, _SIGNED) for part in parts]
            return terms[0] + "".join(f" − {each[1:]}" if each[0] == "−" else f" + {each}" for each in terms[1:]), _SUM
        case head if head in (*COMPARISONS, "and", "or"):
            return f"({f' {head} '.join(text for text, _ in parts)})", _ATOM
        case "neg":
            return "−" + _held(parts[0], _QUOTIENT), _SIGNED
        case "*":
            first = (_held(part, _POWER if "Σ" in part[0] else _PRODUCT) for part in parts[:-1])
            return "·".join([*first, _held(parts[-1], _PRODUCT)]), _PRODUCT
        case "/":
            return f"{_held(parts[0], _POWER if 'Σ' in parts[0][0] else _PRODUCT)}/{_held(parts[1], _POWER)}", _QUOTIENT
        case "^":
            whole = re.fullmatch(r"−?[0-9]+", parts[1][0])
            exponent = parts[1][0].translate(_RAISED) if whole else "^" + _held(parts[1], _ATOM)
            return _held(parts[0], _CALL) + exponent, _POWER
    return _reduction(node, parts[0]) if node.head in REDUCTIONS else _call(node, parts)


def _reduction(node: Node, terms: _Shown) -> _Shown:
    letter = node.operands[1].name.removesuffix(EACH)
    if node.head in ("sum", "prod"):
        held = _held(terms, _POWER)
        held = f" {held}" if re.match("[a-z]{2}", held) else held
        return ("Σ" + held, _PRODUCT) if node.head == "sum" else ("Π" + held, _QUOTIENT)
    if node.head == "ordered":
        return f"{letter}_({terms[0]})", _CALL
    if node.head == "observation":
        return f"{letter}_{terms[0]}", _CALL
    return f"{_FUNCTIONS.get(node.head, node.head)}({terms[0]})", _CALL


def _call(node: Node, parts: list[_Shown]) -> _Shown:
    if node.head in _UNLOGGED:
        return f"log({_call(apply(_UNLOGGED[node.head], *node.operands), parts)[0]})", _CALL
    if node.head == "factorial":
        return _held(parts[0], _ATOM) + "!", _POWER
    if node.head == "abs" and "|" not in parts[0][0]:
        return f"|{parts[0][0]}|", _CALL
    if node.head == "sqrt":
        return "√" + _held(parts[0], _ATOM), _POWER
    return f"{_FUNCTIONS.get(node.head, node.head)}({', '.join(text for text, _ in parts)})", _CALL


def _held(part: _Shown, least: int) -> str:
    return part[0] if part[1] >= least else f"({part[0]})"


def _number(value: float) -> _Shown:
    if math.isnan(value):
        return "0/0", _QUOTIENT
    text = _CONSTANTS.get(abs(value)) or repr(abs(value)).removesuffix(".0").replace("e-0", "e-")
    return ("−" + text, _SIGNED) if value < 0 else (text, _ATOM if text == "e" or "e" not in text else _PRODUCT)


def _symbol(name: str) -> str:
    plain = name.replace(".", "_").isidentifier() and name[0] != "." and canonical(name) == name
    return typeset(name) if plain and (name in GREEK or not is_built_in(name)) else f"`{printable(name)}`"
