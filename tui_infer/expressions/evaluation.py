"""Trees to a flat list of NumPy operations, in which each distinct piece of work is done once."""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.errors import unknown
from tui_infer.expressions.conditions import CONDITIONS
from tui_infer.expressions.families import TAILS, tail_operation
from tui_infer.expressions.functions import FUNCTIONS, Operation
from tui_infer.expressions.nodes import Node, walk
from tui_infer.expressions.reductions import EACH, REDUCTIONS, observations_first

_OPERATIONS = {name: function.operation for name, function in FUNCTIONS.items()}
_OPERATIONS |= {"neg": np.negative, "/": operator.truediv, "^": operator.pow}
_OPERATIONS["supported"] = lambda support, log_density: np.where(support < 0, -np.inf, log_density)
_OPERATIONS |= REDUCTIONS | CONDITIONS
_NO_SLOT = -1
_Step = tuple[Operation, int, int]


def compile_together(expressions: Iterable[Node]) -> Callable[[Mapping[str, ArrayLike]], list[Array]]:
    """One function from symbols' values to the values of all the expressions.

    The results have one shape, that of all their symbols broadcast together. They may share memory with each other
    and with the values given, so copy one before changing it.
    """
    return _Program(list(expressions))


def constant(node: Node) -> float:
    """The value of a tree that has no symbols."""
    return node.value if node.head == "number" else float(compile_together([node])({})[0])


def _pair(first: Array, second: Array) -> Any:
    return first, second


class _Program:
    def __init__(self, expressions: list[Node]) -> None:
        self._start: list[Array | np.float64 | None] = []
        self._inputs: dict[str, int] = {}
        self._targets: dict[_Step, int] = {}
        self._slots: dict[Node, int] = {}
        with np.errstate(all="ignore"):
            for node in walk(expressions):
                self._slots[node] = self._place(node)
        self._outputs = [self._slots[each] for each in expressions]
        self._steps = self._schedule()
        self._reduces = any(node.head in REDUCTIONS for node in self._slots)

    def __call__(self, values: Mapping[str, ArrayLike]) -> list[Array]:
        if self._reduces or ("n" in self._inputs and "n" not in values):
            values = observations_first(values)
        slots = self._start.copy()
        shape: tuple[int, ...] = ()
        for name, slot in self._inputs.items():
            if name not in values:
                raise unknown("symbol", name, values)
            given = np.asarray(values[name], dtype=float)
            slots[slot] = given if given.ndim else given[()]  # arithmetic on a scalar is quicker than on a 0-d array
            own = given.shape[1:] if self._reduces and name.endswith(EACH) else given.shape
            if own and own != shape:
                shape = np.broadcast_shapes(shape, own) if shape else own
        with np.errstate(all="ignore"):
            for operation, first, second, target, spent in self._steps:
                slots[target] = operation(slots[first]) if second < 0 else operation(slots[first], slots[second])
                for slot in spent:
                    slots[slot] = None
        results = [np.asarray(slots[slot]) for slot in self._outputs]
        return [each if each.shape == shape else np.full(shape, each) for each in results]

    def _place(self, node: Node) -> int:
        """The slot that will hold this node's value."""
        if node.head == "number":
            return self._new_slot(np.float64(node.value))
        if node.head == "symbol":
            return self._inputs.setdefault(node.name, self._new_slot(None))
        slots = [self._slots[each] for each in node.operands]
        if node.head == "shorthand":
            return slots[0]
        if node.head in TAILS:  # a step has two inputs, so the one or two parameters go in as a pair
            return self._step(tail_operation(node.name, node.head), slots[0], self._step(_pair, slots[1], slots[-1]))
        if node.head == "+":
            return reduce(self._add, node.operands[1:], slots[0])
        if node.head == "*":
            return reduce(self._multiply, slots)
        if node.head in ("and", "or"):
            return reduce(partial(self._step, CONDITIONS[node.head]), slots)
        if node.head == "^" and (exponent := node.operands[1].value) in (2, 3, 4):  # far quicker than pow
            square = self._multiply(slots[0], slots[0])
            return square if exponent == 2 else self._multiply(square, slots[0] if exponent == 3 else square)
        return self._step(_OPERATIONS[node.head], *slots)

    def _add(self, total: int, term: Node) -> int:
        if term.head == "neg":
            return self._step(operator.sub, total, self._slots[term.operands[0]])
        return self._step(operator.add, total, self._slots[term])

    def _multiply(self, first: int, second: int) -> int:
        return self._step(operator.mul, min(first, second), max(first, second))

    def _step(self, operation: Operation, first: int, second: int = _NO_SLOT) -> int:
        known = [self._start[slot] for slot in (first, second) if slot != _NO_SLOT]
        if all(each is not None for each in known):
            return self._new_slot(operation(*known))
        if (operation, first, second) not in self._targets:
            self._targets[operation, first, second] = self._new_slot(None)
        return self._targets[operation, first, second]

    def _new_slot(self, value: Array | np.float64 | None) -> int:
        self._start.append(value)
        return len(self._start) - 1

    def _schedule(self) -> list[tuple[Operation, int, int, int, tuple[int, ...]]]:
        """The steps that the results need, each with the slots it is the last to read: those are then let go."""
        needed = {_NO_SLOT, *self._outputs}
        steps = []
        for (operation, first, second), target in reversed(self._targets.items()):
            if target in needed:
                steps.append((operation, first, second, target, tuple({first, second} - needed)))
                needed |= {first, second}
        return steps[::-1]
