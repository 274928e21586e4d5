"""The whole log likelihood that goes with a deviance, constants and all, as AIC needs it."""

import math

import numpy as np

from tui_infer.core.arrays import Array, tally
from tui_infer.core.distributions import log_binomial, log_poisson, stirling_error
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.glm.families import GAMMA, GAUSSIAN
from tui_infer.core.glm.model import Glm


@infinities_allowed
def log_likelihood(model: Glm, sizes: Array, deviance: float) -> float:
    """Of the totals, over trials or exposures of these `sizes`. A quasi family has none.

    A dispersion is taken as the deviance over n, as R takes it. For the gamma that is close to its best value.
    """
    family, n = model.family, model.n
    counts, totals = np.ones(len(sizes)) if model.counts is None else model.counts, model.y * sizes
    if family is GAUSSIAN or family is GAMMA:
        if deviance == 0:
            return math.inf
        normal = -n / 2 * (math.log(2 * math.pi / n) + math.log(deviance) + 1)
        return (
            normal if family is GAUSSIAN else float(normal - n * stirling_error(n / deviance) - counts @ np.log(totals))
        )
    if family.free_dispersion:
        return math.nan
    totals = np.rint(totals)
    if family.means == (0, 1):
        mixed = (model.y > 0) & (model.y < 1)  # any other row is certain in the saturated model
        y = model.y[mixed]
        return float(counts[mixed] @ log_binomial(totals[mixed], (sizes - totals)[mixed], y, 1 - y) - deviance / 2)
    values, repeats = tally(totals, model.counts)
    return float(repeats @ log_poisson(values, values) - deviance / 2)
