"""The array types that the core passes about, and the pieces in which it works through a long one."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

_BLOCK = 32_768  # values that fit the processor's cache, which about halves the time


def block_size(copies: int) -> int:
    """How many values to work on at once, if each is worked on in so many `copies`."""
    return max(_BLOCK // copies, 1)


def blocks(size: int, copies: int = 1) -> list[slice]:
    """The pieces of a list of `size` values, each of which is worked on in so many `copies`."""
    step = block_size(copies)
    return [slice(start, start + step) for start in range(0, size, step)]


def total_of(values: Array | Mask, frequency: Array | None) -> Array:
    """The sum along the last axis, with each value counted as often as its frequency says."""
    return values.sum(axis=-1) if frequency is None else values @ frequency


def places_of_ranks(values: Array, frequency: Array, ranks: ArrayLike) -> Integers:
    """Which of a list's values would stand at these `ranks`, counted from 0, if each were repeated and all sorted."""
    order = np.argsort(values)
    return order[np.searchsorted(np.cumsum(frequency[order]), ranks, side="right")]


def quantile_of(values: Array, frequency: Array | None, share: float) -> Array:
    """NumPy's usual quantile along the last axis, which is kept, with each value counted by its frequency."""
    if frequency is None:
        return np.quantile(values, share, axis=-1, keepdims=True)
    rank = share * (frequency.sum() - 1)
    ranks = [np.floor(rank), np.ceil(rank)]
    either_side = np.apply_along_axis(lambda each: each[places_of_ranks(each, frequency, ranks)], -1, values)
    return np.quantile(either_side, rank % 1, axis=-1, keepdims=True)


def tally(values: Array, frequency: Array | None) -> tuple[Array, Array]:
    """A list's different values in order, and how many times each counts."""
    if frequency is None:
        distinct, counts = np.unique(values, return_counts=True)
        return distinct, counts.astype(float)
    distinct, places = np.unique(values, return_inverse=True)
    return distinct, np.bincount(places, frequency).astype(float)


def ragged(counts: Integers) -> tuple[Integers, Integers]:
    """For each count, its index so many times, and beside it 0, 1, …."""
    parent = np.repeat(np.arange(counts.size), counts)
    return parent, np.arange(parent.size) - (counts.cumsum() - counts)[parent]
