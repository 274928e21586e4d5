"""A model given only by a formula for its log density. Its parameters' ranges are found from where that is finite."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.likelihood.corners import FAR_OFF
from tui_infer.core.likelihood.model import (
    Derivatives,
    Frequency,
    Known,
    LogDensity,
    Model,
    Term,
    Theta,
    order_statistics,
)
from tui_infer.core.likelihood.ranges import RangeFinder
from tui_infer.core.likelihood.sample_space import NODES, SampleSpace, sample_space
from tui_infer.core.likelihood.support import Support
from tui_infer.core.model import Observations, Range
from tui_infer.core.numerics import Unconstrained, infinities_allowed

_OTHER_STARTS = np.array([-4, -2, -1, 1, 2, 4])  # in logs or in multiples of the one given
_AMONG_THE_DATA = 40  # more starts, shared among the parameters
_MOST_NODES = 2_000_000  # for expectations at every row


class Typed(Model):
    """`start` must give all the `data` a finite log density. The `bounds` found hold for these data only.

    `counts` says that the formula looks like one for whole numbers, as it does with a factorial of y.
    """

    stable = False

    @infinities_allowed
    def __init__(
        self,
        log_density: LogDensity,
        derivatives: Callable[[Observations, Theta], Derivatives],
        score: Callable[[Observations, Theta], Sequence[Term]],
        start: Mapping[str, float],
        data: Observations,
        support: Support | None = None,
        counts: bool = False,
    ) -> None:
        self.support, self._counts = support, counts  # the first, if `log_density` is known to end at a parameter
        self._log_density, self._derivatives, self._score = log_density, derivatives, score
        self.names, self._start = tuple(start), np.array(list(start.values()), dtype=float)
        data, every = data.at(data.y.ravel()), range(len(start))
        finder = RangeFinder(log_density, self._start, data)
        self.domains = tuple((finder.usual_bound(j, -1), finder.usual_bound(j, 1)) for j in every)
        ends = [[finder.bound(j, *end) for end in zip((-1, 1), self.domains[j], strict=True)] for j in every]
        self._in_data_units = [finder.is_in_data_units(j) and not data.covariates for j in every]
        self.corners = tuple(j for j in every if self._has_corners(j, data))
        self._bounds = [(low, high) for (low, _), (high, _) in ends]
        low, high = np.transpose(self._bounds)
        inward = np.minimum((high - low) / 10, finder.size / 100)  # a start on a bound would pass for the maximum
        self._start = self._start + inward * (1.0 * (self._start <= low) - (self._start >= high))
        self.regular = not (support or self.corners or any(moves for each in ends for _, moves in each))

    def log_density(self, data: Observations, theta: Theta) -> Array:
        return self._log_density(data, theta)

    def derivatives(self, data: Observations, theta: Theta) -> Derivatives:
        return self._derivatives(data, theta)

    def score(self, data: Observations, theta: Theta) -> Sequence[Term]:
        return self._score(data, theta)

    def bounds(self, y: Array) -> Sequence[Range]:
        return self._bounds

    def sample_space(self, data: Observations, theta: Array) -> SampleSpace | None:
        """Where the formula is a density, but for a constant, judged at a `theta` that fits one sample."""
        return sample_space(self, data, theta, self._counts)

    def quadrature(self, data: Observations, theta: Theta) -> tuple[Array, Array] | None:
        rows = data if data.covariates else data.at(np.quantile(data.y, [0.5], method="nearest"))
        space = self.sample_space(data, np.ravel(theta))
        if space is None or len(rows.y) * (space.high if space.discrete else NODES) > _MOST_NODES:
            return None
        return space.quadrature(self, rows, theta)[:2]

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        """The start given, then that with each parameter in turn moved, or put among the data."""
        moving = [value is None and j not in self.corners for j, value in enumerate(known)]  # a corner needs no start
        options = [self._other_starts(j, y) if each else np.empty((len(y), 0)) for j, each in enumerate(moving)]
        owners = np.repeat(np.arange(-1, len(known)), [1, *(each.shape[1] for each in options)])
        moved = np.concatenate([y[:, :1], *options], axis=1)
        return [np.where(owners == j, moved, start) for j, start in enumerate(self._start)]

    def _has_corners(self, j: int, data: Observations) -> bool:
        """Whether the score turns from positive to negative with no curvature to show for it."""
        y, theta = data.y, list(self._start)
        reach = np.ptp(y) / np.pi or 1.0
        theta[j] = np.array([[-FAR_OFF], [y.min() + reach], [self._start[j] + reach], [FAR_OFF]])
        score, observed = self._derivatives(data.part(np.argsort(y)[:: -(-len(y) // 20)]), theta)
        turns = np.broadcast_to(score[j], np.broadcast_shapes(np.shape(score[j]), (4, 1))).sum(axis=1)
        return bool(not np.any(observed[j][j]) and turns[0] > 0 > turns[-1])

    def _other_starts(self, j: int, y: Array) -> Array:
        low, high = np.array(self._bounds[j])
        start = self._start[j]
        nearby = Unconstrained(start, low, high, np.abs(start)).parameter(_OTHER_STARTS)
        among = order_statistics(y, most=_AMONG_THE_DATA // len(self.names))
        options = np.concatenate([np.broadcast_to(nearby, (len(y), len(nearby))), among], axis=1)
        options = np.where((options > low) & (options < high), options, np.nan)
        like_a_location = self._in_data_units[j] and ((np.isinf(low) and np.isinf(high)) or len(self.names) == 1)
        return options if like_a_location else options[:, : len(nearby)]
