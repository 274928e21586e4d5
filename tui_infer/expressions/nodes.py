"""The tree that everything in this package works on. Other packages get it as an `Expression`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self, TypeVar, cast

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """`head` is "number", "symbol", "neg", one of + * / ^, a function's name, a condition's, or "shorthand".

    Sums and products take any number of operands, so a long chain makes a wide tree and not a deep one. A shorthand,
    such as dgamma(y, a), has its meaning as its first operand. It is shown as `name`, with the others in the gaps.
    """

    head: str
    operands: tuple["Node", ...] = ()
    value: float = 0.0
    name: str = ""
    symbols: frozenset[str] = field(init=False)
    height: int = field(init=False)
    _key: tuple[object, ...] = field(init=False)
    _hash: int = field(init=False)

    def __post_init__(self) -> None:
        symbols, height = frozenset([self.name] if self.head == "symbol" else []), 1
        for each in self.operands:
            symbols, height = symbols | each.symbols, max(height, each.height + 1)
        typed = self.operands[1:] if self.head == "shorthand" else self.operands  # its meaning only repeats them
        key = (self.head, typed, self.value, self.name)
        vars(self).update(symbols=symbols, height=height, _key=key, _hash=hash(key))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash

    def substitute(self, mapping: Mapping[str, "Self | float"]) -> Self:
        """This with symbols replaced, all at once, by expressions or numbers."""
        build = type(self)
        done: dict[Node, Self] = {
            build("symbol", name=name): new if isinstance(new, Node) else build("number", value=float(new))
            for name, new in mapping.items()
        }
        for node in walk([self]):
            if node.operands and not node.symbols.isdisjoint(mapping):
                done[node] = build(node.head, tuple(done.get(each, each) for each in node.operands), name=node.name)
        return done.get(self, self)


def number(value: float | np.floating) -> Node:
    return Node("number", value=float(value))


def symbol(name: str) -> Node:
    return Node("symbol", name=name)


def apply(head: str, *operands: Node) -> Node:
    """A node just as given, except that a sum or product of one thing is that thing."""
    return operands[0] if head in ("+", "*", "and", "or") and len(operands) == 1 else Node(head, operands)


def shorthand(shown: str, meaning: Node, *arguments: Node) -> Node:
    return Node("shorthand", (meaning, *arguments), name=shown)


Tree = TypeVar("Tree", bound=Node)


def walk(roots: Iterable[Tree]) -> Iterator[Tree]:
    """Each distinct node once, after its operands."""
    seen: set[Tree] = set()
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, ready = stack.pop()
        if ready:
            yield node
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack += [(each, False) for each in reversed(cast("tuple[Tree, ...]", node.operands))]
