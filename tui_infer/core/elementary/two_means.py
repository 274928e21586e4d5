"""The difference of two normal means: the first less the second."""

from dataclasses import replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import Values
from tui_infer.core.elementary.normal_mean import NormalSample, summarise
from tui_infer.core.elementary.pivot import Pivot

_MAY_BE_ROUNDING = 1e-3  # of the mean difference: a greater spread is taken as real, which spares a pass over the data


def welch(first: NormalSample, second: NormalSample) -> Pivot:
    """Each sample has its own variance. The degrees of freedom are Satterthwaite's approximation."""
    se = np.hypot(first.se, second.se)
    df = 1 / sum((sample.se / se) ** 4 / (sample.n - 1) for sample in (first, second))
    return Pivot(_difference(first, second), se, df)


def pooled(first: NormalSample, second: NormalSample) -> Pivot:
    """The samples share one variance."""
    df = first.n + second.n - 2
    sd = np.hypot(*(sample.sd * np.sqrt((sample.n - 1) / df) for sample in (first, second)))
    return Pivot(_difference(first, second), sd * np.sqrt(1 / first.n + 1 / second.n), df)


def paired(first: Array, second: Array, frequency: Array | None = None) -> Pivot:
    """From the differences within pairs. Those that differ only by rounding, as 1.1 − 1 and 2.1 − 2, have no spread."""
    differences = first - second
    sample = summarise(differences, frequency=frequency)
    if sample.sd < _MAY_BE_ROUNDING * abs(sample.mean):
        rounding = (np.spacing(abs(first)) + np.spacing(abs(second)) + np.spacing(abs(differences))) / 2
        if (differences - rounding).max() <= (differences + rounding).min():
            sample = replace(sample, sd=np.float64(0))
    return sample.pivot


def _difference(first: NormalSample, second: NormalSample) -> Values:
    return (first.mean - second.mean) + (first.residue - second.residue)
