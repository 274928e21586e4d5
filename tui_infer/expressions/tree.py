"""An expression as other packages use it: read from text, then shown, evaluated and differentiated."""

from collections.abc import Collection, Iterable, Mapping

from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.expressions.calculus import differentiate
from tui_infer.expressions.condition_parser import read_with_conditions
from tui_infer.expressions.display import display
from tui_infer.expressions.evaluation import compile_together
from tui_infer.expressions.forks import Forks
from tui_infer.expressions.logarithms import logarithm
from tui_infer.expressions.nodes import Node, walk
from tui_infer.expressions.parser import read
from tui_infer.expressions.reductions import EACH
from tui_infer.expressions.samples import reduced
from tui_infer.expressions.steadying import steadied


class Expression(Node):
    operands: tuple["Expression", ...]

    def __str__(self) -> str:
        return display(self)

    def __repr__(self) -> str:
        return f"<Expression {self}>"

    def evaluate(self, values: Mapping[str, ArrayLike]) -> Array:
        """The value, in the shape that its own symbols broadcast to: nan outside a domain, and no warnings."""
        return compile_together([self])(values)[0]

    def derivative(self, name: str) -> "Expression":
        """The exact derivative with respect to a symbol, simplified. Raises UserError if the language has none."""
        return _expression(differentiate(self, name))

    def logarithm(self) -> "Expression":
        """The logarithm of its size, taken factor by factor so that nothing overflows."""
        return _expression(logarithm(self))

    def steadied(self) -> "Expression":
        """The same function, with its logarithms of probabilities accurate in the far tails."""
        return _expression(steadied(self))

    def summed(self, letter: str = "y") -> "Expression":
        """The sum over a sample of this function of one observation, which is the symbol `letter`."""
        return _expression(reduced("sum", self.substitute({letter: symbol(letter + EACH)}), letter))


def parse(
    text: str, symbols: Collection[str] | None = None, forks: Forks | None = None, sample: Iterable[str] = ()
) -> Expression:
    """Read typed mathematics, or raise a UserError that says why not.

    With `symbols`, only they are allowed, and a run of letters may be a product of them. Without, any name is a symbol.
    `sample` has the letters of the observations, as "y" or "xy", and then `symbols` lists only the other names.
    """
    return _expression(read(text, symbols, forks or Forks(), tuple(sample)))


def parse_with_conditions(text: str, symbols: Collection[str]) -> Expression:
    """As `parse`, but any part may be a comparison, which is 1 if it holds and 0 if not."""
    return _expression(read_with_conditions(text, symbols))


def symbol(name: str) -> Expression:
    return Expression("symbol", name=name)


def _expression(root: Node) -> Expression:
    done: dict[Node, Expression] = {}
    for node in walk([root]):
        done[node] = Expression(node.head, tuple(done[each] for each in node.operands), node.value, node.name)
    return done[root]
