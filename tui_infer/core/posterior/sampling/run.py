"""Warm the chains up, run them until their draws are enough, and refuse them if they have not mixed.

Every decision rests on counts and never on the clock, so a seed fixes the result.
"""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.numerics import infinities_allowed, row_lengths
from tui_infer.core.posterior.diagnostics import Draws
from tui_infer.core.posterior.refusals import UnmixedError
from tui_infer.core.posterior.sampling import causes
from tui_infer.core.posterior.sampling.bridge import covariance_root, log_integral
from tui_infer.core.posterior.sampling.hamiltonian import CHAINS, Chains
from tui_infer.core.posterior.sampling.margin import Margin
from tui_infer.core.posterior.sampling.outskirts import explore, refuse_a_cliff
from tui_infer.core.posterior.sampling.peaks import Peak, find_peaks
from tui_infer.core.posterior.sampling.target import Target

T = TypeVar("T")

EFFECTIVE = 4000  # draws: a mean is then known to 1/60 of its sd
MIXED = 1.01  # the greatest R̂ that Vehtari and others allow
_WINDOWS = (10, 15, 25, 25, 40, 40, 60, 60, 60, 60)  # paths between estimates of the covariance
_FEWEST_WINDOWS = 3
_SETTLED = 1.6  # the greatest factor by which an sd may have changed in the last window
_ACCEPTED = 0.85  # the share of paths that the step is tuned to
_DRIFT = 300.0  # a growth in sd, after the third window, for which a proper posterior would have no room
_SHORTEST = 100  # paths in a run
_RARE = 1 / 5000  # the share of paths that may diverge: too few to hide a tenth of a limit's error
_MOST_HALVINGS = 3  # of the step, to be rid of them
_PATIENCE = 400  # paths, after which slow chains are given up
_SLOWEST = 60  # draws for each effective one
_MOST_LEAPS = 12  # for each effective draw wanted
_UNSEEN = 0.005  # the probability that may seem to lie beyond all the draws, by an approximation that is rough
_HEAVY = 4.5  # a tail that falls at a lower rate is drawn in


class Progress(NamedTuple):
    doing: str
    share: float


@dataclass(frozen=True)
class Sampled:
    """`log_total` is the log of the integral of prior × likelihood, or NaN if it is in doubt."""

    target: Target
    marginals: Mapping[str, Margin]
    peak: Array  # θ near the highest density
    divergences: int
    log_total: float
    log_total_error: float


def run(target: Target, seed: int, effective: int) -> Generator[Progress, None, Sampled]:
    rng = np.random.default_rng(seed)
    peaks = yield from reported(Progress("Seeking the posterior's peaks", 0.02), find_peaks(target, rng))
    outskirts = yield from reported(Progress("Following its tails", 0.1), explore(target, peaks[0]))
    heavy = [
        each.linear and min(side.rate for side in sides) < _HEAVY
        for each, sides in zip(target.coordinates, outskirts, strict=True)
    ]
    chains = Chains(target, peaks, np.array(heavy), rng)
    yield from reported(Progress("Warming up the chains", 0.2), _warm_up(chains))
    sampler = _Sampler(chains, peaks, effective)
    draws = yield from sampler.draw()
    points, values = np.stack(sampler.points, 1), np.stack(sampler.values, 1)
    yield from reported(Progress("Summing up", 0.96), refuse_a_cliff(target, chains.t(points)))
    bridge = log_integral(chains.value_at, points, values, rng)
    log_total, error = yield from reported(Progress("Summing up", 0.97), bridge)
    whole = peaks[0].log_mass if math.isnan(log_total) else log_total
    marginals = {name: Margin(draws[name].values, sides, whole) for name, sides in zip(draws, outskirts, strict=True)}
    for name, margin in marginals.items():
        if margin.unseen() > _UNSEEN:
            raise causes.unseen_mass(target, name)
    return Sampled(target, marginals, target.theta(peaks[0].t), sampler.divergences, log_total, error)


def reported(progress: Progress, job: Generator[object, None, T]) -> Generator[Progress, None, T]:
    """The job, with this for its progress at each of its pauses."""
    try:
        while True:
            next(job)
            yield progress
    except StopIteration as end:
        result: T = end.value
        return result


def _warm_up(chains: Chains) -> Generator[None]:
    """Tune the step, and fit the coordinates to the spread within the chains, until that stops changing."""
    sds = []
    for done, length in enumerate(_WINDOWS, 1):
        points = yield from _tune(chains, length)
        change = _spread(points[length // 5 :], chains.root)
        chains.root = chains.root @ change
        sds.append(row_lengths(chains.root))
        growth = sds[-1] / sds[:_FEWEST_WINDOWS][-1]
        if not growth.max() < _DRIFT and not chains.target.prior.proper:
            raise causes.drift(chains.target.names[int(growth.argmax())])
        if done >= _FEWEST_WINDOWS and np.abs(np.log(np.linalg.svdvals(change))).max() < math.log(_SETTLED):
            break
    yield from _tune(chains, _WINDOWS[0])


def _tune(chains: Chains, length: int) -> Generator[None, None, Array]:
    points = []
    for done in range(length):
        yield from chains.advance()
        chains.step = min(chains.step * math.exp(3 * (chains.acceptance - _ACCEPTED) / math.sqrt(1 + done)), 2.0)
        points.append(chains.u)
    return np.array(points)


@infinities_allowed
def _spread(points: Array, root: Array) -> Array:
    """A root of the covariance within chains, in units of the last. One draw's worth of that keeps it invertible."""
    z = np.linalg.solve(root, (points - points.mean(axis=0)).reshape(-1, len(root)).T)
    return covariance_root(np.vstack([z.T, np.eye(len(root))]), z.shape[1] - CHAINS).T


class _Sampler:
    def __init__(self, chains: Chains, peaks: Sequence[Peak], effective: int) -> None:
        self._chains, self._peaks, self._wanted = chains, peaks, effective
        self._target, self._share = chains.target, 0.3
        self.points: list[Array] = []
        self.values: list[Array] = []
        self.divergences = 0

    def draw(self) -> Generator[Progress, None, dict[str, Draws]]:
        first = max(math.ceil(1.5 * self._wanted / CHAINS), _SHORTEST)
        length, halvings, doing = min(first, _PATIENCE), 0, "Sampling"
        while True:
            yield from self._extend(length, max(length, first), doing)
            if len(self.points) < length:
                if halvings == _MOST_HALVINGS:
                    raise self._refusal()
                self._chains.step = min(self._chains.step, 1.0) / 2
                self.points, self.values, self.divergences = [], [], 0
                length, halvings, doing = min(first, _PATIENCE), halvings + 1, "Sampling afresh, with a shorter step"
                continue
            margins, least, rhat = self._margins(), math.inf, 1.0
            for each in margins.values():
                yield Progress(doing, self._share)
                least, rhat = np.min([least, each.bulk_size, each.tail_size]), np.max([rhat, each.rhat])
            if least >= self._wanted and rhat < MIXED:
                return margins
            needed = length * np.max([self._wanted / least, min((rhat - 1) / (MIXED - 1), 2)])
            slow = not least > length * CHAINS / _SLOWEST
            work = self._chains.work + (needed - length) * self._chains.leaps
            long = work > _MOST_LEAPS * max(self._wanted, EFFECTIVE)
            if math.isnan(needed) or (length >= _PATIENCE and (slow or long)):
                raise self._refusal()
            length = math.ceil(min(1.1 * needed, max(3 * length, _PATIENCE)))
            doing = f"Sampling: an effective size of {least:,.0f} so far"

    def _extend(self, length: int, expected: int, doing: str) -> Iterator[Progress]:
        """It stops short if too many paths diverge."""
        chains, begun, start = self._chains, len(self.points), self._share
        while len(self.points) < length:
            self._share = start + (0.95 - start) * 0.8 * (len(self.points) - begun) / (expected - begun)
            yield from reported(Progress(doing, self._share), chains.advance())
            self.divergences += int(chains.diverged.sum())
            if self._diverging(length):
                return
            self.points.append(chains.u)
            self.values.append(chains.value)

    def _margins(self) -> dict[str, Draws]:
        theta = self._target.theta(self._chains.t(np.array(self.points))).T
        return dict(zip(self._target.names, map(Draws, theta), strict=True))

    def _refusal(self) -> UnmixedError:
        if len(self._peaks) > 1:
            return causes.several_modes(self._target, *self._peaks[:2])
        if self._diverging(len(self.points)):
            return causes.funnel(self._target, self._peaks)
        return causes.slow(self._target, self._peaks, self._margins())

    def _diverging(self, length: int) -> bool:
        return self.divergences > _RARE * CHAINS * length
