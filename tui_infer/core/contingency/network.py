"""The tables with given margins, as paths through a network (Mehta and Patel, 1983).

A node is what is left of the rows' totals after some columns, in order of size. An edge is the next column, and has its
hypergeometric probability. A path is a table, whose probability is the product along it.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array, Integers, ragged
from tui_infer.core.contingency.table import Ways

_BUDGET = 60_000_000  # steps: about two seconds
_CALL = 600  # steps that a round of NumPy's calls costs, however short its arrays
_PIECE = 1 << 15  # partial columns worked on at once, which fit the processor's cache
_FAIR_SAMPLE = 1 << 21  # steps, after which a layer's cost can be foreseen
MOST_KEPT = 3_000_000  # edges or partial paths held at once: about 300 MB while they are sorted


class OutOfReachError(Exception):
    pass


class Budget:
    """Counts work, and not time, so that a table gets the same method on every computer."""

    def __init__(self) -> None:
        self.spent = 0

    @property
    def used(self) -> float:
        return min(self.spent / _BUDGET, 0.99)

    def foresee(self, steps: float) -> None:
        if self.spent + steps > _BUDGET:
            raise OutOfReachError

    def spend(self, steps: int) -> None:
        self.foresee(steps)
        self.spent += steps + _CALL


class Layer(NamedTuple):
    """One column's edges, in order of their source."""

    source: Integers
    target: Integers
    log: Array  # of the edge's probability
    sure: Array  # for each source, the probability of the edges left out, since every path through them counts
    targets: int


class _Partial(NamedTuple):
    """Columns with their first few cells chosen. The earlier cells are found through `parent`."""

    node: Integers
    wanted: Integers  # by the cells still to choose
    log: Array
    trail: tuple[tuple[Integers, Integers], ...]  # for each row so far, (parent, cell)


def pieces(counts: Integers) -> list[slice]:
    """Runs of the counts that each add up to about a piece."""
    if counts.sum() <= _PIECE:
        return [slice(None)]
    cuts = [0, *(np.flatnonzero(np.diff(counts.cumsum() // _PIECE)) + 1).tolist(), counts.size]
    return list(map(slice, cuts[:-1], cuts[1:]))


def network(counts: Integers, ways: Ways, threshold: float, budget: Budget) -> Generator[None, None, list[Layer]]:
    """The edges on which a table might be more probable than exp(`threshold`). It yields as it works."""
    nodes, best = np.sort(counts.sum(1))[:, None], np.zeros(1)  # best: the log probability of the best path so far
    layers = []
    sizes = counts.sum(0)[:-1].tolist()  # the last column has no choice
    for index, size in enumerate(sizes):
        is_last, sure, kept, held, start = index == len(sizes) - 1, np.zeros(best.size), [], 0, budget.spent
        floor = threshold - best
        for partial in _columns(nodes, size, floor, ways, budget):
            open_ = partial.log > floor[partial.node]
            first, at = partial.node[0], np.flatnonzero(open_)
            masses = np.bincount(partial.node - first, np.exp(partial.log) * ~open_)
            sure[first : first + masses.size] += masses
            left = np.zeros((1, at.size), dtype=np.int64) if is_last else _left(nodes, partial, at)
            kept.append((partial.node[at], partial.log[at], left))
            if (held := held + at.size) > MOST_KEPT:
                raise OutOfReachError
            if (cost := budget.spent - start) > _FAIR_SAMPLE:
                budget.foresee(cost * (best.size / (partial.node[-1] + 1) - 1))
            yield
        source, log, left = (np.concatenate(part, axis=-1) for part in zip(*kept, strict=True))
        budget.spend(source.size * (1 if is_last else 2 * len(nodes)))
        nodes, target = (left[:, :1], left[0]) if is_last else _distinct(left)
        layers.append(Layer(source, target, log, sure, nodes.shape[1]))
        if not source.size:
            break
        before, best = best, np.full(nodes.shape[1], -np.inf)
        np.maximum.at(best, target, before[source] + log)
    return layers


def _columns(nodes: Integers, size: int, floor: Array, ways: Ways, budget: Budget) -> Iterator[_Partial]:
    """Every column of this size that each node allows, in pieces. Those whose log probability is above the node's
    `floor` come in order of node. Of the rest, all that begin alike may come as one.
    """
    pool, count = int(nodes[:, 0].sum()), nodes.shape[1]
    share, below = size / pool, pool - nodes.cumsum(0)
    log = np.full(count, -ways(np.array([pool]), np.array([size]), share)[0])

    def extended(partial: _Partial, row: int) -> Iterator[_Partial]:
        node, wanted, log, trail = partial
        room = nodes[row][node]
        if row == len(nodes) - 1:
            yield _Partial(node, wanted, log + ways(room, wanted, share), trail)
            return
        if row:
            together = log + ways(room + below[row][node], wanted, share)
            if not (open_ := together > floor[node]).all():
                yield _Partial(node[~open_], wanted[~open_], together[~open_], ())
                if not open_.any():
                    return
                node, wanted, log, room = node[open_], wanted[open_], log[open_], room[open_]
                trail = (*trail[:-1], (trail[-1][0][open_], trail[-1][1][open_]))
        least = np.maximum(wanted - below[row][node], 0)
        choices = np.minimum(room, wanted) - least + 1
        budget.spend(int(choices.sum()) * ways.cost)
        if choices.max() > MOST_KEPT:
            raise OutOfReachError
        for piece in pieces(choices):
            parent, cell = ragged(choices[piece])
            parent += piece.start or 0
            cell += least[parent]
            logs = log[parent] + ways(room[parent], cell, share)
            yield from extended(_Partial(node[parent], wanted[parent] - cell, logs, (*trail, (parent, cell))), row + 1)

    return extended(_Partial(np.arange(count), np.full(count, size), log, ()), 0)


def _left(nodes: Integers, partial: _Partial, at: Integers) -> Integers:
    """The nodes to which some whole columns lead."""
    left = nodes[:, partial.node[at]]
    left[-1] -= partial.wanted[at]
    for row, (parent, cell) in reversed([*enumerate(partial.trail)]):
        left[row] -= cell[at]
        at = parent[at]
    return np.sort(left, axis=0)


def _distinct(nodes: Integers) -> tuple[Integers, Integers]:
    """The different nodes, and which of them each is. Rows are packed into one key, renumbered before it overflows."""
    key, span = np.zeros(nodes.shape[1], dtype=np.int64), 1
    for row in nodes[:-1]:
        if span * (base := int(row.max(initial=0)) + 1) >= 2**63:
            key, span = np.unique(key, return_inverse=True)[1], key.size
        key, span = key * base + row, span * base
    different, which = np.unique(key, return_inverse=True)
    one = np.empty(different.size, dtype=np.int64)
    one[which] = np.arange(key.size)
    return nodes[:, one], which
