"""A model's log likelihood about one point, in the coordinates of its basis: a `Fit` to profile in."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.glm.model import Criterion, Glm, Quadratic
from tui_infer.core.glm.newton import best_start, minimise
from tui_infer.core.glm.peaks import other_minima
from tui_infer.core.model import Fit, Interest, Status
from tui_infer.core.numerics import EPSILON, SUM_ROUNDING, Maxima, Penalty, Smooth, inverse_root, row_lengths


@dataclass(frozen=True, kw_only=True)
class BasisFit(Fit):
    """−`criterion`/`dispersion`, whose supremum is at a loss of `least`. If that is at infinity, `theta` is short."""

    part: Glm  # of the rows that are not separated here
    criterion: Criterion
    theta: Array = field()
    least: float
    dispersion: float
    others: Maxima  # where other ascents ended
    boundary: bool = False

    @cached_property
    def loglik(self) -> float:  # type: ignore[override]
        return -self.least / self.dispersion if self.dispersion > 0 else math.nan

    @cached_property
    def objective(self) -> Smooth:
        def derivatives(z: Array) -> tuple[Array, Array]:
            _, gradient, hessian = self.criterion.at(z)
            return -gradient / self.dispersion, hessian / self.dispersion

        return Smooth(
            lambda z: -self.criterion.loss(z) / self.dispersion, derivatives, len(self.theta), len(self.part.y)
        )

    @property
    def status(self) -> Status:
        return Status.BOUNDARY if self.boundary or self.dispersion == 0 else Status.INTERIOR

    @property
    def unimodal(self) -> bool:
        return self.criterion.concave

    @cached_property
    def other_peaks(self) -> Maxima:
        others = self.others
        return replace(others, value=-self.criterion.loss(others.theta) / self.dispersion) if len(others) else others

    @cached_property
    def rounding(self) -> float:
        """Rounding in η moves the log likelihood by the standardised residuals times that error."""
        error = EPSILON * self.part.magnitude(self.theta) + math.ulp(self.part.origin)
        in_sds = math.sqrt(
            np.sum(np.abs(self._expected) * error**2, where=np.isfinite(self._expected)) / self.dispersion
        )
        return in_sds * (2 + math.sqrt(abs(2 * self.loglik))) + SUM_ROUNDING * abs(self.loglik)

    @property
    def cost(self) -> int:
        return len(self.part.y) if self.criterion.concave or self.criterion is self.part else self.part.basis.q.size

    @cached_property
    def covariance_root(self) -> Array:
        """From the expected information."""
        root = inverse_root(self.part.information(self._expected)) * math.sqrt(self.dispersion)
        return root * np.nan if self.boundary else root

    @cached_property
    def spread(self) -> Array:
        root = self.covariance_root
        return root if np.isfinite(root).all() else self._size * np.eye(len(root))

    def evaluate(self, theta: Array) -> tuple[Array, Array]:
        loss, gradient = self.criterion.slope(theta)
        return -loss / self.dispersion, -gradient / self.dispersion

    def constrained(self, interest: Interest, value: float, starts: Array, search: bool = False) -> Maxima:
        if not interest.linear:
            return super().constrained(interest, value, starts, search)
        gradient = interest.gradient(self.theta)
        normal = gradient / row_lengths(gradient)
        starts = np.vstack([starts, self.others.theta]) if search else starts
        starts = starts + ((value - interest.value(starts)) / row_lengths(gradient))[:, None] * normal
        return self.holding(normal[None], starts, search)

    def holding(self, normals: Array, starts: Array, search: bool) -> Maxima:
        """The best fit with `normals @ z` as it is in all the starts."""
        start = best_start(self.part, self.criterion.loss(starts), starts, normals, self._size)
        if start is not None and search and not self.unimodal and len(normals) < len(start):
            reached = other_minima(self.part, self.criterion, self.dispersion, np.vstack([start, starts[3:]]), normals)
            start = reached.theta[reached.value.argmax()]
        return self._maximum(start, self.criterion.at, normals)

    def penalised(self, penalty: Penalty, starts: Array) -> Maxima:
        def loss(z: Array) -> Quadratic:
            return Quadratic(
                *(a + self.dispersion * b for a, b in zip(self.criterion.at(z), penalty.terms(z), strict=True))
            )

        losses, unheld = self.criterion.loss(starts) + self.dispersion * penalty.terms(starts)[0], starts[:0]
        return self._maximum(best_start(self.part, losses, starts, unheld, self._size), loss, unheld)

    def canonical(self, theta: Array) -> tuple[Array, Array]:
        """Each row's natural parameter, weighted by the slope of its mean at the estimate."""
        part = self.part
        (natural, slope), (at_estimate, slope_at_estimate) = (
            part.family.natural(part.predictor(z), part.link) for z in (theta, self.theta)
        )
        weights = self._expected / slope_at_estimate
        return (weights * (natural - at_estimate)) @ part.basis.q, part.information(weights * slope)

    def _maximum(self, start: Array | None, loss: Callable[[Array], Quadratic], held: Array) -> Maxima:
        if start is None:
            return Maxima.at(self.theta[None], np.array([-np.inf]))
        found = minimise(self.part, loss, start, held)
        return Maxima.at(found.z[None], np.array([-found.loss / self.dispersion]), found.converged)

    @cached_property
    def _expected(self) -> Array:
        return self.part.rows(self.theta).expected

    @cached_property
    def _size(self) -> float:
        """Typical of η."""
        return self.part.link.unit or float(self.part.magnitude(self.theta).mean()) or 1.0
