"""The values that a parameter may take."""

import math
from collections.abc import Callable
from typing import NamedTuple

LARGEST_COUNT = 1e15  # a float holds every whole number only up to 9e15


class Domain(NamedTuple):
    """`lower` and `upper` are the ends; `admits` tells whether one value is allowed, and `phrase` says so in words."""

    lower: float
    upper: float
    phrase: str
    admits: Callable[[float], bool]


REAL = Domain(-math.inf, math.inf, "a finite number", math.isfinite)
POSITIVE = Domain(0, math.inf, "a finite number above 0", lambda x: 0 < x < math.inf)
SHAPE = Domain(0, math.inf, "above 0 and at most 1e15", lambda x: 0 < x <= LARGEST_COUNT)
MEAN_COUNT = Domain(0, math.inf, "from 0 to 1e15", lambda x: 0 <= x <= LARGEST_COUNT)
PROBABILITY = Domain(0, 1, "from 0 to 1", lambda x: 0 <= x <= 1)
COUNT = Domain(0, math.inf, "a whole number from 0 to 1e15", lambda x: 0 <= x <= LARGEST_COUNT and x % 1 == 0)
