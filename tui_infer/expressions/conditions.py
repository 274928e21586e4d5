"""Comparisons and logic. True is 1 and false is 0, and nan is unknown, as R's NA is: false and unknown is false."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.expressions.functions import Operation


def _compared(holds: Callable[[Array, Array], Mask], left: Array, right: Array) -> Array:
    return np.where(np.isnan(left) | np.isnan(right), np.nan, holds(left, right))


def _joined(decisive: float, left: Array, right: Array) -> Array:
    return np.where((left == decisive) | (right == decisive), decisive, left * right)


_HOLDS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
COMPARISONS = tuple(_HOLDS)
CONNECTIVES = ("and", "or", "not")
CONDITIONS: dict[str, Operation] = {
    **{sign: partial(_compared, holds) for sign, holds in _HOLDS.items()},
    "and": partial(_joined, 0.0),
    "or": partial(_joined, 1.0),
    "not": lambda truth: 1 - truth,
    "missing": lambda value: np.isnan(value).astype(float),
}
