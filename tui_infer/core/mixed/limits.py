"""Profile limits for the standard deviations, each in coordinates where it is a parameter of the criterion."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.inference import likelihood_set
from tui_infer.core.mixed.criterion import Criterion
from tui_infer.core.mixed.fit import MixedFit, factor_at, triangles, triangular_entries
from tui_infer.core.model import POSITIVE, REAL, Fit, Interest, Range, Status
from tui_infer.core.numerics import Maxima, Objective, newton, one_sample, row_lengths

_OFF_ZERO = 0.01  # of σ: a standard deviation that has derivatives in its log, and next to no effect


@dataclass
class _Variances(Fit):
    """The criterion as the engine sees it. The entry `held` of θ is a multiple of a standard deviation, or log σ."""

    criterion: Criterion
    estimate: Array
    held: int
    others: Maxima
    singular: bool

    def __post_init__(self) -> None:
        self.loglik = float(self.criterion.at(self.estimate[None]).value[0])
        self.theta = self.estimate.copy()
        if self.range_of(self.held) == POSITIVE and not self.theta[self.held]:
            self.theta[self.held] = _OFF_ZERO * np.exp(self.theta[-1])

    @property
    def objective(self) -> Objective:
        return self.criterion.objective

    @property
    def parameters(self) -> Array:
        return self.estimate

    @property
    def status(self) -> Status:
        return Status.BOUNDARY if self.singular else Status.INTERIOR

    @property
    def other_peaks(self) -> Maxima:
        return self.others

    @property
    def spread(self) -> Array:
        root = self.covariance_root
        rough = np.append(np.full(len(root) - 1, np.exp(self.theta[-1])), self.criterion.df**-0.5)
        return root if np.isfinite(root).all() else np.diag(rough)

    def range_of(self, index: int) -> Range:
        return POSITIVE if index < len(self.theta) - 1 else REAL

    def constrained(self, interest: Interest, value: float, starts: Array, search: bool = False) -> Maxima:
        """Another ridge is most likely to have the other signs of correlation."""
        starts = starts.copy()
        starts[:, self.held] = value
        starts = starts[[self.objective.value_at(starts, one_sample(starts)).argmax()]]
        if search and self.criterion.groups.q > 1:
            around = np.random.default_rng(0).normal(size=starts.shape) @ self.spread.T
            mirrored = np.append(-starts[0, :-1], starts[0, -1])
            starts = np.vstack([starts, mirrored, starts + around, self.theta, self.others.theta])
            starts[:, self.held] = value
        found = newton(self.objective, starts, one_sample(starts), np.delete(np.arange(len(self.theta)), self.held))
        return found[np.array([found.value.argmax()])]


def sd_limits(fit: MixedFit, level: float) -> Iterator[list[Range]]:
    """The pieces of the set for each effect's standard deviation, and last for σ."""
    groups, pattern = fit.groups, fit.criterion.pattern
    singular = fit.rank < groups.q
    for j, row in enumerate(groups.to_effects):
        points, own, held = np.vstack([fit.theta, fit.others.theta]), pattern, j
        if fit.correlated:
            axes = np.linalg.qr((row / row_lengths(row))[:, None], mode="complete")[0]
            own, held = triangles(axes), 0
            points[:, :-1] = [triangular_entries(factor_at(pattern, theta), axes) for theta in points]
        points[:, held] = np.abs(points[:, held])
        points[0, held] *= fit.sd[j] > 0
        others = Maxima.at(points[1:], fit.others.value, converged=True)
        view = _Variances(Criterion(groups, own, fit.criterion.restricted), points[0], held, others, singular)
        scale = float(row_lengths(row @ own[held]))
        yield [(scale * low, scale * high) for low, high in likelihood_set(view, held, level)]
    last = len(pattern)
    pieces = likelihood_set(_Variances(fit.criterion, fit.theta, last, fit.others, singular), last, level)
    yield [(groups.unit * np.exp(low), groups.unit * np.exp(high)) for low, high in pieces]
