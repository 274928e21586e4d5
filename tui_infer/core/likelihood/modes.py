"""Which of the maxima reached for one sample are distinct modes."""

from functools import partial

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.likelihood.function import Likelihood
from tui_infer.core.numerics import Maxima, distinct_peaks, inverse_root, one_sample

_COMPARED = 100  # observations, which are enough to tell two fits apart


def modes_among(likelihood: Likelihood, reached: Maxima, near: Array) -> Maxima:
    """The strict local maxima, each once and highest first. Among ties the nearest to `near` comes first."""
    peaks = distinct_peaks(reached, partial(fitted_values, likelihood), near)
    information = likelihood.derivatives_at(peaks.theta, one_sample(peaks.theta))[1]
    return peaks[np.isfinite(inverse_root(information).sum(axis=(1, 2)))]


def fitted_values(likelihood: Likelihood, theta: Array) -> Array:
    """A row for each point: the log densities that it gives to some of the data, and to values beside them."""
    data = likelihood.data.part(slice(None, None, -(-len(likelihood.y) // _COMPARED)))
    columns, shift = list(theta.T[:, :, None]), 1 if likelihood.model.discrete else (np.ptp(data.y) or 1) / np.pi
    logs = [likelihood.model.log_density(each, columns) for each in (data, data.at(data.y + shift))]
    return np.hstack([np.broadcast_to(each, (len(theta), len(data.y))) for each in logs])
