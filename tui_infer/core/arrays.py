"""The array types that the core passes about, and the pieces in which it works through a long one."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

_BLOCK = 32_768  # values that fit the processor's cache, which about halves the time


def blocks(size: int, copies: int = 1) -> list[slice]:
    """The pieces of a list of `size` values, each of which is worked on in so many `copies`."""
    step = max(_BLOCK // copies, 1)
    return [slice(start, start + step) for start in range(0, size, step)]


def total_of(values: Array, frequency: Array | None) -> Array:
    """The sum along the last axis, with each value counted as often as its frequency says."""
    return values.sum(axis=-1) if frequency is None else values @ frequency
