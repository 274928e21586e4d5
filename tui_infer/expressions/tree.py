"""The expression tree."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array


@dataclass(frozen=True, repr=False)
class Expression:
    """A node. `head` is "number", "symbol", "neg", one of + * / ^, or a function's name.

    Sums and products take any number of operands, so a long chain makes a wide tree and not a deep one.
    """

    head: str
    operands: tuple["Expression", ...] = ()
    value: float = 0.0
    name: str = ""
    symbols: frozenset[str] = field(init=False, compare=False)
    height: int = field(init=False, compare=False)
    _hash: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        own = frozenset([self.name] if self.head == "symbol" else [])
        object.__setattr__(self, "symbols", own.union(*(each.symbols for each in self.operands)))
        object.__setattr__(self, "height", 1 + max((each.height for each in self.operands), default=0))
        object.__setattr__(self, "_hash", hash((self.head, self.operands, self.value, self.name)))

    def __hash__(self) -> int:
        return self._hash

    def __str__(self) -> str:
        from tui_infer.expressions.display import display

        return display(self)

    def __repr__(self) -> str:
        return f"<Expression {self}>"

    def evaluate(self, values: Mapping[str, ArrayLike]) -> Array:
        """The value, in the shape that its own symbols broadcast to: nan outside a domain, and no warnings."""
        from tui_infer.expressions.evaluation import compile_together

        return compile_together([self])(values)[0]

    def derivative(self, name: str) -> "Expression":
        """The exact derivative with respect to a symbol, simplified."""
        from tui_infer.expressions.calculus import differentiate

        return differentiate(self, name)

    def substitute(self, mapping: Mapping[str, "Expression | float"]) -> "Expression":
        """This with symbols replaced, all at once, by expressions or numbers."""
        done = {symbol(name): new if isinstance(new, Expression) else number(new) for name, new in mapping.items()}
        for node in walk([self]):
            if node.operands and not node.symbols.isdisjoint(mapping):
                done[node] = Expression(node.head, tuple(done.get(each, each) for each in node.operands))
        return done.get(self, self)


def number(value: float | np.floating) -> Expression:
    return Expression("number", value=float(value))


def symbol(name: str) -> Expression:
    return Expression("symbol", name=name)


def apply(head: str, *operands: Expression) -> Expression:
    """A node just as given, except that a sum or product of one thing is that thing."""
    return operands[0] if head in ("+", "*") and len(operands) == 1 else Expression(head, operands)


def walk(roots: Iterable[Expression]) -> Iterator[Expression]:
    """Each distinct node once, after its operands."""
    seen: set[Expression] = set()
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, ready = stack.pop()
        if ready:
            yield node
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack.extend((each, False) for each in reversed(node.operands))
