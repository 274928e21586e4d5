"""The risks of rules for one parameter under squared error, and of rules that choose between two states."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import Binomial, Normal

# Past 8 the normal density is below 1e-14. At this spacing a rule with a corner has its risk right to about 1e-4.
_ERRORS, _SPACING = np.linspace(-8, 8, 801, retstep=True)


def binomial_risk(estimates: ArrayLike, p: ArrayLike) -> Array:
    """The risk at each p of the rule that gives `estimates[y]` for y = 0, …, n successes, by summing over y."""
    rule, chance = np.asarray(estimates, dtype=float), np.asarray(p, dtype=float)[..., None]
    chances = Binomial(len(rule) - 1, chance).density(np.arange(len(rule), dtype=float))
    return np.sum(chances * (rule - chance) ** 2, axis=-1)


def normal_risk(rule: Callable[[Array], Array], mean: ArrayLike) -> Array:
    """The risk at each mean of a continuous rule(Y), where Y is N(mean, 1), by the trapezium rule."""
    centre = np.asarray(mean, dtype=float)[..., None]
    return (rule(centre + _ERRORS) - centre) ** 2 @ Normal().density(_ERRORS) * _SPACING


def two_state_risks(rules: ArrayLike, first: Array, second: Array) -> Array:
    """Each rule's chances of error in two states, which give the outcomes the probabilities `first` and `second`.

    A rule is a row that holds, for each outcome, the chance of deciding for the second state.
    """
    chances = np.asarray(rules, dtype=float)
    return np.stack([chances @ first, (1 - chances) @ second], axis=-1)


def risk_set_corners(first: Array, second: Array) -> Array:
    """The corners of the admissible edge of that risk set, from (0, 1) to (1, 0). The probabilities are positive.

    A Bayes rule decides for the second state where the likelihood ratio is high, so outcomes join in that order.
    """
    ranks = np.argsort(np.argsort(-second / first))
    return two_state_risks(ranks < np.arange(len(first) + 1)[:, None], first, second)
