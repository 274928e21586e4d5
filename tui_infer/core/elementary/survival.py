"""The survivor function, with no model for it."""

import numpy as np

from tui_infer.core.arrays import Array, Mask


def kaplan_meier(times: Array, censored: Mask, frequency: Array | None = None) -> tuple[Array, Array]:
    """The distinct times, and Kaplan and Meier's (1958) estimate of pr(T > t) at each.

    A value that is censored at the time of a failure is still at risk then.
    """
    distinct, place = np.unique(times, return_inverse=True)
    at_risk = np.cumsum(np.bincount(place, frequency)[::-1])[::-1]
    failing = np.bincount(place, ~censored if frequency is None else ~censored * frequency)
    return distinct, np.cumprod(1 - failing / at_risk, dtype=float)
