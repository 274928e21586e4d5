"""Logarithms of probabilities, rewritten so that a far tail neither overflows nor rounds to log 0."""

from itertools import permutations

from tui_infer.expressions.algebra import ONE
from tui_infer.expressions.nodes import Node, apply, walk


def steadied(expression: Node) -> Node:
    """The same function, with such as log(1 + exp(u)) and log(1 − Phi(u)) taken directly."""
    done: dict[Node, Node] = {}
    for node in walk([expression]):
        parts = tuple(done[each] for each in node.operands)
        whole = _logged(node.head, parts)
        done[node] = (whole and _log_of_positive(whole)) or Node(node.head, parts, node.value, node.name)
    return done[expression]


def _logged(head: str, parts: tuple[Node, ...]) -> Node | None:
    """What this is the logarithm of, if it is one."""
    match head:
        case "log":
            return parts[0]
        case "log1p":
            return apply("+", ONE, *parts)
        case "xlogy":
            return apply("^", *parts[::-1])
    return None


def _log_of_positive(node: Node) -> Node | None:
    """None unless its form shows that it is positive, since splitting log(ab) could otherwise change the domain."""
    node = _complement(node) or _meaning(node)
    parts = node.operands
    match node.head:
        case "number" if node.value > 0:
            return apply("log", node)
        case "exp":
            return parts[0]
        case "Phi":
            return apply("logPhi", *parts)
        case "expit":
            return apply("neg", apply("log1pexp", apply("neg", *parts)))
        case "+" if exponent := _exponent_beside_one(node):
            return apply("log1pexp", exponent)
        case "^" if base := _log_of_positive(parts[0]):
            return apply("*", parts[1], base)
        case "*" | "/" if len(logs := [log for each in parts if (log := _log_of_positive(each))]) == len(parts):
            return apply("+", *logs) if node.head == "*" else apply("+", logs[0], apply("neg", logs[1]))
    return None


def _complement(node: Node) -> Node | None:
    """1 − F(u) as F(−u), for the normal and the logistic."""
    taken = _beside_one(node)
    if not taken or taken.head != "neg":
        return None
    share = _meaning(taken.operands[0])
    if share.head in ("Phi", "expit"):
        return apply(share.head, apply("neg", *share.operands))
    if share.head == "/" and (exponent := _exponent_beside_one(share.operands[1])):
        return {ONE: apply("expit", exponent), apply("exp", exponent): apply("expit", apply("neg", exponent))}.get(
            share.operands[0]
        )
    return None


def _exponent_beside_one(node: Node) -> Node | None:
    """The u of 1 + exp(u)."""
    other = _beside_one(node)
    return other.operands[0] if other and other.head == "exp" else None


def _beside_one(node: Node) -> Node | None:
    pairs = permutations(node.operands) if node.head == "+" and len(node.operands) == 2 else ()
    return next((other for one, other in pairs if one == ONE), None)


def _meaning(node: Node) -> Node:
    return _meaning(node.operands[0]) if node.head == "shorthand" else node
