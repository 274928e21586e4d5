"""The fit of a `Concave` model: its estimates, finite or not, and where to profile each."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.concave.model import Concave
from tui_infer.core.glm import determined
from tui_infer.core.model import POSITIVE, REAL, Fit, Interest, Range, Status
from tui_infer.core.numerics import (
    SUM_ROUNDING,
    Maxima,
    Smooth,
    infinities_allowed,
    newton,
    null_space,
    one_sample,
    row_lengths,
)
from tui_infer.errors import UserError

M = TypeVar("M", bound=Concave)


@dataclass(frozen=True, kw_only=True)
class _Around(Fit, Generic[M]):
    """The likelihood of `part` about `theta`, which is short of the supremum if that is at infinity."""

    part: M
    theta: Array = field()
    loglik: float = field()

    @cached_property
    def objective(self) -> Smooth:
        return _objective(self.part, len(self.part.matrix))

    @property
    def unimodal(self) -> bool:
        return True

    @property
    def rounding(self) -> float:
        return SUM_ROUNDING * abs(self.loglik)

    @cached_property
    def covariance_root(self) -> Array:
        return super().covariance_root if len(self.theta) else np.empty((0, 0))

    def evaluate(self, theta: Array) -> tuple[Array, Array]:
        values, scores, _ = zip(*map(self.part.slopes, theta), strict=True)
        return np.where(np.isnan(values), -np.inf, values), np.array(scores)

    def constrained(self, interest: Interest, value: float, starts: Array, search: bool = False) -> Maxima:
        """A parameter is held exactly, by turning the basis until it is one coordinate."""
        if not interest.linear:
            return super().constrained(interest, value, starts, search)
        gradient, size, own = interest.gradient(self.theta), len(self.part.basis.kept), self.objective
        normal, turn, held = gradient / row_lengths(gradient), np.eye(len(gradient)), size
        if normal[:size].any():
            turn[:size, :size], held = np.column_stack([normal[:size], null_space(normal[None, :size])]), 0
        starts = np.vstack([starts, self.part.start()])
        starts = starts + ((value - interest.value(starts)) / row_lengths(gradient))[:, None] * normal
        start = starts[own.value_at(starts, one_sample(starts)).argmax()][None] @ turn

        def derivatives(points: Array) -> tuple[Array, Array]:
            score, information = own.derivatives_at(points @ turn.T, one_sample(points))
            return score @ turn, turn.T @ information @ turn

        def height(points: Array) -> Array:
            return own.value_at(points @ turn.T, one_sample(points))

        turned = Smooth(height, derivatives, len(turn), own.n, self.part.scales)
        found = newton(turned, start, one_sample(start), np.delete(np.arange(len(turn)), held))
        return Maxima.at(found.theta @ turn.T, found.value, found.converged)


@dataclass(frozen=True, kw_only=True)
class ConcaveFit(_Around[M]):
    """The parameters are the coefficients of the columns `kept`, and then any scale.

    An estimate is ±∞ where the likelihood rises for ever, and NaN where it has no limit.
    """

    model: M  # without its aliased columns
    kept: tuple[int, ...]
    aliased: tuple[int, ...]
    estimate: Array
    held: Mapping[int, M] = field(repr=False)  # for each infinite estimate, the limit when that is held finite
    _approaches: dict[tuple[int, float], _Around[M]] = field(default_factory=dict, repr=False)

    @property
    def parameters(self) -> Array:
        return self.estimate

    @property
    def se(self) -> Array:
        """From the observed information."""
        errors = row_lengths(_to_parameters(self.part) @ self.covariance_root)
        return np.where(np.isfinite(self.estimate), errors, np.nan)

    @property
    def status(self) -> Status:
        return Status.INTERIOR if self.part is self.model else Status.INFINITE

    def range_of(self, index: int) -> Range:
        return REAL if index < len(self.kept) else POSITIVE

    def focus(self, interest: Interest, fall: float) -> tuple[Fit, Interest]:
        involved = list(interest.involves)
        within: _Around[M] = self
        if not np.isfinite(self.estimate[involved]).all():
            within = self._approach(self.held[involved[0]] if interest.linear else self.model, fall)
        return within, interest.through(_to_parameters(within.part)[involved])

    def _approach(self, part: M, fall: float) -> _Around[M]:
        """At the first point on Newton's way to infinity that is within `fall` of the top."""
        if (key := (id(part), fall)) not in self._approaches:
            # Counted as one term, the likelihood is climbed in short steps, which do not leap on to the plateau.
            found = _ascend(part, _objective(part, 1, enough=self.loglik - fall / 2))
            self._approaches[key] = _Around(part=part, theta=found.theta[0], loglik=self.loglik)
        return self._approaches[key]


@infinities_allowed
def fit_concave(given: M) -> ConcaveFit[M]:
    model = given.columns(given.basis.kept) if given.basis.aliased else given
    part = model.limit()
    theta, loglik = _maximum(part)
    estimate, held, size = np.zeros(model.matrix.shape[1]), {}, len(part.basis.kept)
    estimate[list(part.basis.kept)] = part.basis.coefficients(theta[:size])
    for column in np.flatnonzero(~determined(part.comparisons)).tolist():
        # If the other columns can reach the supremum by themselves, then any value of this one will do.
        held[column] = model.limit(held=column)
        found = held[column].recession()
        estimate[column] = math.copysign(math.inf, found.direction[column]) if found else math.nan
    return ConcaveFit(
        part=part,
        theta=theta,
        loglik=loglik,
        model=model,
        kept=given.basis.kept,
        aliased=given.basis.aliased,
        estimate=np.append(estimate, theta[size:]),
        held=held,
    )


@infinities_allowed
def greatest(model: Concave) -> float:
    """The supremum of the log likelihood."""
    return _maximum(model.limit())[1]


def term_test(model: M, fit: ConcaveFit[M], columns: Sequence[int], without: Collection[int] = ()) -> tuple[float, int]:
    """The likelihood ratio statistic for dropping `columns` from the model that lacks those `without`, and its df."""
    used = [column for column in range(model.matrix.shape[1]) if column not in without]
    larger = model.columns(used) if without else model
    smaller = model.columns([column for column in used if column not in columns])
    if not (df := len(larger.basis.kept) - len(smaller.basis.kept)):
        return math.nan, 0
    return max(2 * ((greatest(larger) if without else fit.loglik) - greatest(smaller)), 0.0), df


def _maximum(model: Concave) -> tuple[Array, float]:
    if not model.basis.kept and not model.scales:
        return np.empty(0), model.slopes(np.empty(0)).loglik if len(model.matrix) else 0.0
    found = _ascend(model, _objective(model, len(model.matrix)))
    if not found.converged[0] or found.unbounded[0]:
        raise UserError("the fit did not converge, so there is no result. Try fewer terms.", "formula")
    return found.theta[0], float(found.value[0])


def _ascend(model: Concave, objective: Smooth) -> Maxima:
    start = model.start()[None]
    return newton(objective, start, one_sample(start), np.arange(start.shape[1]))


def _objective(model: Concave, terms: int, enough: float = math.inf) -> Smooth:
    """Above `enough` it has no slope, so that an ascent stops there."""

    def value(points: Array) -> Array:
        values = np.array([model.slopes(theta).loglik for theta in points])
        return np.where(np.isnan(values), -np.inf, values)

    def derivatives(points: Array) -> tuple[Array, Array]:
        values, scores, informations = map(np.array, zip(*(model.slopes(each, True) for each in points), strict=True))
        return scores * (values < enough)[:, None], informations

    return Smooth(value, derivatives, len(model.basis.kept) + model.scales, terms, model.scales)


def _to_parameters(model: Concave) -> Array:
    """The rows that take θ to each parameter. That of a column which is aliased here is 0."""
    width, kept = model.matrix.shape[1], list(model.basis.kept)
    rows = np.zeros((width + model.scales, len(kept) + model.scales))
    rows[kept, : len(kept)], rows[width:, len(kept) :] = model.basis.to_coefficients, np.eye(model.scales)
    return rows
