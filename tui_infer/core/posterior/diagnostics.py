"""What Markov chains say of their own errors, after Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).

Draws come as an array with a row for each chain. Each chain is split in two, so that a drift shows as disagreement.
"""

import math
from functools import cached_property

import numpy as np
from scipy import fft, special

from tui_infer.core.arrays import Array, Mask

_TAILS = (0.05, 0.95)  # the quantiles whose effective sizes stand for the tails'
_ONE_SIGMA = special.ndtr([-1.0, 1.0])


class Draws:
    """The draws of one quantity, (chains, length). What cannot be judged, as when they never vary, is NaN."""

    def __init__(self, values: Array) -> None:
        self.values = values

    @cached_property
    def rhat(self) -> float:
        """Rank-normalised split R̂: the greater of those for the draws and for their distances from the median."""
        folded = np.abs(self.values - self.quantile(0.5))
        return max(scale_reduction(self._scores), scale_reduction(_normal_scores(_halves(folded))))

    @cached_property
    def bulk_size(self) -> float:
        return effective_size(self._scores)

    @cached_property
    def tail_size(self) -> float:
        return float(np.min([self._size_at(p) for p in _TAILS]))

    @cached_property
    def mean_error(self) -> float:
        """The Monte Carlo standard error of the mean."""
        return float(self.values.std(ddof=1)) / math.sqrt(effective_size(_halves(self.values)))

    def quantile(self, p: float) -> float:
        return float(np.quantile(self._sorted, p))

    def quantile_error(self, p: float) -> float:
        """The share of the law below the estimate is nearly beta. Its limits at ±1 sd are read back off the draws."""
        size, count = self._size_at(p), self.values.size
        if math.isnan(size):
            return math.nan
        low, high = special.betaincinv(size * p + 1, size * (1 - p) + 1, _ONE_SIGMA) * count
        return float(self._sorted[min(math.ceil(high), count) - 1] - self._sorted[max(math.floor(low), 1) - 1]) / 2

    @cached_property
    def _sorted(self) -> Array:
        return np.sort(self.values, axis=None)

    @cached_property
    def _scores(self) -> Array:
        return _normal_scores(_halves(self.values))

    def _size_at(self, p: float) -> float:
        return effective_size(_halves(self.values <= self.quantile(p)))


def scale_reduction(chains: Array) -> float:
    """Gelman and Rubin's R̂ for these chains as they stand: the root of the variance overall over that within."""
    length, within = chains.shape[1], float(chains.var(axis=1, ddof=1).mean())
    between = float(chains.mean(axis=1).var(ddof=1))
    return math.sqrt((length - 1) / length + between / within) if within else math.inf if between else math.nan


def effective_size(chains: Array) -> float:
    """The number of draws over 1 + 2Σρₖ, by Geyer's (1992) rule: in pairs, while those are positive and falling."""
    length, means = chains.shape[1], chains.mean(axis=1, keepdims=True)
    padded = fft.next_fast_len(2 * length, real=True)
    covariances = fft.irfft((np.abs(fft.rfft(chains - means, padded)) ** 2).mean(axis=0), padded)[:length] / length
    overall = covariances[0] + means.var(ddof=1)
    if not overall > 0:
        return math.nan
    rho = 1 - (covariances[0] * length / (length - 1) - covariances) / overall
    rho[0] = 1
    pairs = rho[: max(length - 2, 2) // 2 * 2].reshape(-1, 2).sum(axis=1)
    last = int(np.argmax(np.append(pairs[:-1], 0) <= 0))
    time = 2 * np.minimum.accumulate(pairs[:last]).sum() - 1 + max(rho[2 * last], 0)
    return chains.size / max(float(time), 1 / math.log10(chains.size))


def _halves(chains: Array | Mask) -> Array:
    half = chains.shape[1] // 2
    return np.concatenate([chains[:, :half], chains[:, -half:]], dtype=float)


def _normal_scores(chains: Array) -> Array:
    """Each draw's rank among them all, as a normal quantile. Ties share their mean rank."""
    _, which, counts = np.unique(chains, return_inverse=True, return_counts=True)
    ranks = np.cumsum(counts) - (counts - 1) / 2
    return np.asarray(special.ndtri((ranks - 3 / 8) / (chains.size + 1 / 4))[which])
