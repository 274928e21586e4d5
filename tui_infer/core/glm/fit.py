"""The maximum likelihood fit of a generalised linear model, wherever it lies: inside, on a boundary or at infinity."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.estimating.solver import in_coefficients
from tui_infer.core.glm import separation
from tui_infer.core.glm.families import GAMMA, GAUSSIAN, Rows
from tui_infer.core.glm.links import IDENTITY
from tui_infer.core.glm.model import Model, pearson_residuals
from tui_infer.core.glm.newton import Minimum, Objective, inverse, minimise, starting_point
from tui_infer.core.least_squares.weighting import check_size
from tui_infer.core.sandwich import sandwich
from tui_infer.errors import UserError

_ROUNDING = 2e-15  # of η: residuals below this are those of an exact fit
_LARGEST = 1e60  # response: the information may hold its fourth power


@dataclass(frozen=True)
class Support:
    """Where a likelihood's supremum is reached: at `z`, in the model of the rows that are not separated."""

    overlap: Mask
    model: Model
    z: Array
    deviance: float

    @cached_property
    def split(self) -> separation.Split:
        return separation.Split(self.overlap, np.flatnonzero(self.overlap)[separation.spanning_rows(self.model)])


@dataclass(frozen=True)
class Fit:
    """Arrays of coefficients have an entry for each column that is not aliased, in the order of `kept`.

    An estimate is ±∞ where separation sends it there, and NaN where it has no limit. Neither has a standard error, and
    nor has any estimate of a fit on the `boundary`.
    """

    model: Model  # without its aliased columns
    kept: tuple[int, ...]
    aliased: tuple[int, ...]
    support: Support
    estimate: Array
    se: Array  # from the expected information and the dispersion
    sandwich_se: Array
    fitted: Array  # each row's probability, rate or mean
    pearson: float
    dispersion: float
    df: int
    boundary: bool
    ridge: bool  # other estimates on that boundary fit as well
    objective: Objective | None  # what the estimate minimises in `support.model`, if anything
    held_overlap: Mapping[int, Mask] = field(repr=False)  # for each infinite estimate, when that is held finite

    @property
    def deviance(self) -> float:
        return self.support.deviance

    @property
    def reduced(self) -> bool:
        """Whether this is Firth's fit."""
        return self.objective != self.support.model.at

    @property
    def concave(self) -> bool:
        """Whether the function maximised is sure to have one peak, and each profile too."""
        family, link = self.model.family, self.model.link
        irregular = (family is GAUSSIAN and link is not IDENTITY) or (family is GAMMA and link is IDENTITY)
        return not (irregular or self.reduced)

    @property
    def separated(self) -> Mask:
        return ~self.support.overlap


def fit_glm(model: Model) -> Fit:
    """Fit by maximum likelihood, from no starting values."""
    if model.family.free_dispersion:
        check_size(model.y + model.origin, _LARGEST)
    with np.errstate(all="ignore"):
        support = supremum(without_aliases(model))
        return describe(model, support, support.model.at)


def without_aliases(model: Model) -> Model:
    return model.columns(model.basis.kept) if model.basis.aliased else model


def supremum(model: Model, wider: Support | None = None) -> Support:
    """The least deviance of a model. It is infinite if no coefficients make every mean possible.

    That of a `wider` model, which has all these columns, spares the search for separation.
    """
    overlap = wider.split.overlap_in(model) if wider and not wider.overlap.all() else np.ones(len(model.y), dtype=bool)
    model = model.only(overlap)
    found = _descend(model)
    if not wider and np.isfinite(found.loss) and not separation.rules_out_separation(model, found.z):
        overlap = separation.overlapping(model)
        if not overlap.all():
            model = model.only(overlap)
            found = _descend(model)
    # Only under normal errors can a likelihood level off in a way that separation does not account for.
    if not found.converged or (found.stride > 1e-3 and model.family is GAUSSIAN and model.link is not IDENTITY):
        raise no_convergence()
    return Support(overlap, model, found.z, max(2 * found.loss, 0.0))


def no_convergence() -> UserError:
    return UserError("the fit did not converge, so there is no result. Try another link, or fewer terms.", "formula")


def _descend(model: Model) -> Minimum:
    if not model.basis.kept:
        return Minimum(np.empty(0), float(model.at(np.empty(0)).loss), True)
    start = starting_point(model)
    return Minimum(np.empty(0), np.inf, True) if start is None else minimise(model, model.at, start)


def describe(given: Model, support: Support, objective: Objective | None) -> Fit:
    """The coefficients and errors that go with a solution."""
    if np.isinf(support.deviance):
        raise UserError("no coefficients give every row a possible mean. Add an intercept, or change the link.", "link")
    model, part, z = without_aliases(given), support.model, support.z
    rows, df = part.rows(z), len(model.y) - model.matrix.shape[1]
    pearson = float((pearson_residuals(rows) ** 2).sum())
    rounding = _ROUNDING * np.abs(part.basis.q @ z) + math.ulp(model.origin) / 2
    if model.family.free_dispersion and pearson <= rows.expected @ rounding**2:
        pearson, rows = 0.0, rows._replace(score=0 * rows.score)
    dispersion = (pearson / df if df else np.nan) if model.family.free_dispersion else 1.0
    boundary, ridge = _against_walls(part, z, rows)

    covariance = np.full((len(z), len(z)), np.nan) if boundary else inverse(part.information(rows.expected))
    robust = sandwich(covariance, rows.score[:, None] * part.basis.q) if df else covariance * np.nan
    estimate, se, sandwich_se = coefficients(part, z, dispersion * covariance, robust)
    held_overlap = {}
    for column in np.flatnonzero(np.isnan(estimate)).tolist():
        estimate[column], held_overlap[column] = support.split.limit_of(model, column)
    fitted = model.y.copy()
    fitted[support.overlap] = np.clip(part.link.mean(part.basis.q @ z), *part.family.means)
    kept, aliased = given.basis.kept, given.basis.aliased
    figures = estimate, se, sandwich_se, fitted + model.origin, pearson, dispersion, df, boundary, ridge
    return Fit(model, kept, aliased, support, *figures, objective, held_overlap)


def _against_walls(model: Model, z: Array, rows: Rows) -> tuple[bool, bool]:
    """Whether the maximum touches a wall, and whether it is a level ridge (which must end at one)."""
    if not (len(z) and model.walls and model.walls.touchable.any()):
        return False, False
    touching = bool((model.walls.room(z)[model.walls.touchable] <= 0).any())
    # Rows whose loss is straight in η can leave directions of no curvature, and some of those may have no slope.
    slope = rows.score @ model.basis.q / (np.linalg.norm(rows.score) or 1.0)
    values, vectors = np.linalg.eigh(model.information(1.0 * (rows.observed != 0)) + np.outer(slope, slope))
    ridge = model.walls.let_slide(z, vectors[:, values < 1e-12])
    return touching or ridge, ridge


def coefficients(model: Model, z: Array, *covariances: Array) -> Array:
    """Rows of the estimates at z and of their errors under each covariance, with NaN for those left unsettled."""
    to_coefficients, table = model.basis.to_coefficients, np.full((1 + len(covariances), model.matrix.shape[1]), np.nan)
    errors = [standard_errors(to_coefficients, covariance) for covariance in covariances]
    table[:, list(model.basis.kept)] = [in_coefficients(to_coefficients, z), *errors]
    table[0, :1] += model.origin
    return np.where(separation.determined(model), table, np.nan) if model.basis.aliased else table


def standard_errors(to_coefficients: Array, covariance: Array) -> Array:
    """Of the coefficients, from the covariance of z. Leading axes are a batch."""
    lengths = np.hypot.reduce(to_coefficients, axis=1, initial=0)  # taken out, or their squares could overflow
    directions = to_coefficients / lengths[:, None]
    return lengths * np.sqrt(np.maximum(np.vecdot(directions @ covariance, directions), 0))
