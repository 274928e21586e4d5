"""What is said of a share that was simulated, such as a p-value or a coverage."""

import math


def share_error(share: float, draws: int) -> float:
    """The binomial standard error."""
    return math.sqrt(share * (1 - share) / draws)


def at_floor(p_value: float, draws: int) -> bool:
    """Whether (1 + count)/(draws + 1) has a count of 0, and so is only a bound. An exact p-value has no draws."""
    return draws > 0 and p_value * (draws + 1) < 1.5
