"""Most powerful tests on finitely many outcomes, and the cut-offs of best unbiased two-sided tests."""

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import Distribution
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.numerics import find_root


@infinities_allowed
def most_powerful(null: Array, alternative: Array, level: float) -> Array:
    """The chance of rejecting at each outcome, given its probability under each hypothesis.

    By Neyman and Pearson's (1933) lemma, the level is spent on outcomes in falling order of their likelihood ratio.
    """
    order = np.argsort(-alternative / null, kind="stable")
    cost = null[order]
    spent = np.append(0, cost[:-1].cumsum())
    chances = np.empty(len(null))
    chances[order] = np.where(cost > 0, np.clip((level - spent) / cost, 0, 1), 1)
    return chances


def unbiased_cut_offs(null: Distribution, weighted: Distribution, level: float) -> tuple[float, float]:
    """Where the best unbiased two-sided test accepts, for a positive, continuous canonical statistic T.

    The test δ has E(δ) = α and E(δT) = αE(T) under the `null` (Lehmann and Romano, 2005). So it also has size α under
    the `weighted` law, whose density is t f(t)/E(T): for χ² on d degrees of freedom, that is χ² on d + 2.
    """

    def cut_offs(lower_tail: float) -> tuple[float, float]:
        return null.quantile(lower_tail), null.upper_quantile(level - lower_tail)

    def excess(lower_tail: float) -> float:
        low, high = cut_offs(lower_tail)
        return weighted.cdf(low) + weighted.sf(high) - level

    return cut_offs(find_root(excess, 0.0, level))
