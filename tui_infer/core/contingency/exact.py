"""The chance, given both margins, of a table no more probable than the one seen (Freeman and Halton, 1951).

Paths through the network are grown from both of its ends, and those of equal probability at a node are merged. A path
from the start is settled as soon as its best and worst endings agree. Where the two fronts meet, a search pairs them.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array, Integers, ragged
from tui_infer.core.conditional import LARGEST_COUNT, p_values, table_family
from tui_infer.core.contingency.network import MOST_KEPT, Budget, Layer, OutOfReachError, network, pieces
from tui_infer.core.contingency.table import TIE, PValue, Ways

_SAME = 1e-10  # log probabilities this close differ only by rounding
_UNDERFLOWS = -746.0  # the log of the least float
_SORTING, _PAIRING = 5, 3  # the cost of a path, in the budget's steps
_STEPS_A_REPORT = 2_000_000


class _Paths(NamedTuple):
    node: Integers
    log: Array  # of the probability of each
    mass: Array  # of all that were merged into it


class _Endings(NamedTuple):
    """For each node, its paths to the end: the best and worst log probability, and their total probability."""

    best: Array
    worst: Array
    mass: Array


def exact_test(counts: Integers) -> Iterator[PValue]:
    """Yields its progress, and then the p-value. If that would take more than a few seconds, it stops without one."""
    if counts.shape == (2, 2) and counts.max() <= LARGEST_COUNT:
        yield PValue(p_values(table_family(counts)).two_sided)
        return
    counts = counts.T if len(counts) > counts.shape[1] else counts
    counts = counts[:, np.argsort(counts.sum(0), kind="stable")]  # the largest column is the one with no choice
    budget, reported = Budget(), 0
    try:
        for p_value in _p_value(counts, budget):
            if p_value is not None:
                yield PValue(min(p_value, 1.0))
            elif budget.spent - reported > _STEPS_A_REPORT:
                reported = budget.spent
                yield PValue(math.nan, budget.used)
    except OutOfReachError:
        return


def _p_value(counts: Integers, budget: Budget) -> Iterator[float | None]:
    ways = Ways(int(counts.sum()))
    threshold = ways.of_table(counts) + TIE
    most_tables = np.log1p(np.minimum.outer(np.sort(counts.sum(1))[:-1], counts.sum(0)[:-1])).sum()
    if threshold + most_tables < _UNDERFLOWS:
        yield 0.0
        return
    layers = yield from network(counts, ways, threshold, budget)
    total = 0.0
    reach: Array = np.ones(1)
    for layer in layers:
        total += float(reach @ layer.sure)
        reach = _sums(layer.target, reach[layer.source] * np.exp(layer.log), layer.targets)
    if reach.size:
        total += yield from _within(layers, threshold, budget)
    yield total


def _within(layers: Sequence[Layer], threshold: float, budget: Budget) -> Generator[None, None, float]:
    """The probability of the network's paths whose log probabilities are at most the threshold."""
    endings = _endings(layers)
    ahead = behind = _Paths(np.zeros(1, dtype=np.int64), np.zeros(1), np.ones(1))
    first, last, total = 0, len(layers) - 1, 0.0
    while first < last:
        onward, back = _fan(ahead, layers[first].source), _fan(behind, layers[last].target)
        if (size := int(min(onward.sum(), back.sum()))) > MOST_KEPT:
            raise OutOfReachError
        budget.spend(size * _SORTING)
        if onward.sum() <= back.sum():
            layer, first = layers[first], first + 1
            node, log, mass = _extended(ahead, layer.source, layer.target, layer.log)
            best, worst, rest = (each[node] for each in endings[first])
            counts = log + best <= threshold
            total += float(mass[counts] @ rest[counts])
            open_ = ~counts & (log + worst <= threshold)
            if not open_.any():
                return total
            ahead = _merged(_Paths(node[open_], log[open_], mass[open_]), threshold)
        else:
            layer, last = layers[last], last - 1
            behind = _merged(_extended(behind, layer.target, layer.source, layer.log), threshold)
        yield
    return total + (yield from _paired(ahead, layers[first], behind, threshold, budget))


def _endings(layers: Sequence[Layer]) -> list[_Endings]:
    endings = [_Endings(np.zeros(1), np.zeros(1), np.ones(1))]
    for source, target, log, sure, _ in reversed(layers):
        later, best, worst = endings[-1], np.full(sure.size, -np.inf), np.full(sure.size, np.inf)
        np.maximum.at(best, source, log + later.best[target])
        np.minimum.at(worst, source, log + later.worst[target])
        endings.append(_Endings(best, worst, _sums(source, np.exp(log) * later.mass[target], sure.size)))
    return endings[::-1]


def _sums(node: Integers, masses: Array, nodes: int) -> Array:
    return np.bincount(node, masses, nodes).astype(float, copy=False)


def _fan(paths: _Paths, ends: Integers) -> Integers:
    """How many of the paths each edge continues."""
    return np.bincount(paths.node, minlength=ends.max() + 1)[ends]


def _extended(paths: _Paths, near: Integers, far: Integers, log: Array) -> _Paths:
    """Each path, in order of node, along each edge that has that node at its `near` end."""
    edge, path = ragged(_fan(paths, near))
    path += np.searchsorted(paths.node, near)[edge]
    return _Paths(far[edge], paths.log[path] + log[edge], paths.mass[path] * np.exp(log)[edge])


def _keys(node: Integers, log: Array, nodes: int, threshold: float) -> Integers:
    """Whole numbers in the order of node and then of probability. All below the threshold are alike."""
    room, floor = 2**62 // nodes, threshold - 1
    return node * room + ((1 - log.clip(floor, 0) / floor) * (room / 2)).astype(np.int64)


def _merged(paths: _Paths, threshold: float) -> _Paths:
    order = np.argsort(_keys(paths.node, paths.log, int(paths.node.max()) + 1, threshold))
    node, log = paths.node[order], paths.log[order].clip(threshold - 1)
    starts = np.flatnonzero(np.append(True, (np.diff(node) != 0) | (np.diff(log) > _SAME)))
    return _Paths(node[starts], log[starts], np.add.reduceat(paths.mass[order], starts))


def _paired(
    ahead: _Paths, layer: Layer, behind: _Paths, threshold: float, budget: Budget
) -> Generator[None, None, float]:
    """The probability of the paths that cross the one layer between the fronts, and count."""
    keys = _keys(behind.node, behind.log, layer.targets, threshold)
    running = _running_totals(behind)
    fan, total = _fan(ahead, layer.source), 0.0
    budget.foresee(int(fan.sum()) * _PAIRING)
    for piece in pieces(fan):
        budget.spend(int(fan[piece].sum()) * _PAIRING)
        node, log, mass = _extended(ahead, layer.source[piece], layer.target[piece], layer.log[piece])
        at = np.searchsorted(keys, _keys(node, threshold - log, layer.targets, threshold), "right") - 1
        total += float(mass @ (running[at] * ((at >= 0) & (behind.node[at] == node))))
        yield
    return total


def _running_totals(paths: _Paths) -> Array:
    """Within each node, by doubling. Differences of one long sum would lose the small ones."""
    running, step = paths.mass.copy(), 1
    while (same := paths.node[step:] == paths.node[:-step]).any():
        running[step:] += running[:-step] * same
        step *= 2
    return running
