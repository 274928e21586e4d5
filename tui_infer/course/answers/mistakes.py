"""The mistakes that can be made in any question."""

import math
from collections.abc import Callable

import numpy as np

from tui_infer.core.arrays import Array


def name_mistake(matches: Callable[[Array], bool], true: Array, n: Array | float | None = None) -> str | None:
    """The message for the first mistake whose result `matches` what the learner gave."""
    with np.errstate(all="ignore"):
        return next((why for why, results in _mistakes(true, n).items() if any(map(matches, results))), None)


def _mistakes(true: Array, n: Array | float | None) -> dict[str, list[Array]]:
    def scaled(*factors: Array | float) -> list[Array]:
        return [result for factor in factors for result in (true * factor, true / factor)]

    is_probability = not np.any((true <= 0) | (true >= 1))
    return {
        "The size is right, but the sign is wrong.": [-true],
        "That is the reciprocal of the answer. Is a ratio upside down?": [1 / true],
        "That is the complement: one minus the answer.": [1 - true] if is_probability else [],
        "That is the square of the answer. Is a square root missing?": [true**2],
        "That is the square root of the answer. Is a square missing?": [np.sqrt(true)],
        "That is out by a factor of n. Check one observation against the whole sample.": [] if n is None else scaled(n),
        "That is out by a factor of 2.": scaled(2),
        "That is out by a factor of √n.": [] if n is None else scaled(np.sqrt(n)),
        "That is what the wrong base of logarithm gives. Here log is the natural logarithm, ln.": [
            true / math.log(base) for base in (10, 2)
        ],
    }
