"""The fit of a generalised linear model: its coefficients, their errors, and where to profile them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.glm import separation
from tui_infer.core.glm.basis_fit import BasisFit
from tui_infer.core.glm.families import Rows
from tui_infer.core.glm.model import Criterion, Glm, pearson_residuals
from tui_infer.core.glm.newton import minimise, starting_point
from tui_infer.core.glm.supremum import Supremum, supremum
from tui_infer.core.model import Fit, Interest, Status, check_size
from tui_infer.core.numerics import Maxima, infinities_allowed, inverse, sandwich
from tui_infer.errors import UserError

_ROUNDING = 2e-15  # of η: residuals below this are those of an exact fit
_LARGEST = 1e60  # response: the information may hold its fourth power
_NO_CURVATURE = 1e-12  # an eigenvalue of a sum of the rows' projections


@dataclass(frozen=True, kw_only=True)
class GlmFit(BasisFit):
    """Arrays of coefficients have an entry for each column that is not aliased, in the order of `kept`.

    An estimate is ±∞ where separation sends it there, and NaN where it has no limit. Neither has a standard error, and
    nor has any estimate of a fit on the `boundary`.
    """

    model: Glm  # without its aliased columns
    kept: tuple[int, ...]
    aliased: tuple[int, ...]
    supremum: Supremum
    estimate: Array
    se: Array  # from the expected information and the dispersion
    sandwich_se: Array
    fitted: Array  # each row's probability, rate or mean
    pearson: float
    df: int
    ridge: bool  # other estimates on that boundary fit as well
    reduced: bool  # this is Firth's fit
    has_likelihood: bool = True  # unless the estimate only solves an equation, so that `criterion` is Wald's
    held_overlap: Mapping[int, Mask] = field(repr=False)  # for each infinite estimate, when that is held finite
    _approaches: dict[tuple[bytes, float], BasisFit] = field(default_factory=dict, repr=False)

    @property
    def deviance(self) -> float:
        return self.supremum.deviance

    @property
    def separated(self) -> Mask:
        return ~self.supremum.overlap

    @property
    def parameters(self) -> Array:
        return self.estimate

    @property
    def status(self) -> Status:
        return Status.INFINITE if self.separated.any() else super().status

    def focus(self, interest: Interest, fall: float) -> tuple[Fit, Interest]:
        """While an infinite coefficient is held finite, some of the separated rows come back into the likelihood."""
        columns = list(interest.involves)
        within: BasisFit = self
        if not np.isfinite(self.estimate[columns]).all():
            rows = self.held_overlap[columns[0]] if interest.linear else np.ones(len(self.fitted), dtype=bool)
            within = self.approach(rows, fall)
        basis = within.part.basis
        to_coefficients = basis.to_coefficients[[basis.kept.index(column) for column in columns]]
        return within, interest.through(to_coefficients, self.model.origin * np.equal(columns, 0))

    def approach(self, rows: Mask, fall: float) -> BasisFit:
        """These rows' likelihood, at the first point on Newton's way to infinity that is within `fall` of the top."""
        key = rows.tobytes(), fall
        if key not in self._approaches:  # the levels of a factor often go to infinity together
            part = self.model.only(rows)
            start = starting_point(part)
            assert start is not None
            z = minimise(part, part.at, start, enough=self.least + fall * self.dispersion / 2).z
            self._approaches.clear()
            self._approaches[key] = BasisFit(
                part=part,
                criterion=part,
                theta=z,
                least=self.least,
                dispersion=self.dispersion,
                others=Maxima.none(len(z)),
            )
        return self._approaches[key]


@infinities_allowed
def fit_glm(model: Glm) -> GlmFit:
    """Fit by maximum likelihood, from no starting values: `newton.py` has the method, and `supremum.py` its cases."""
    if model.family.free_dispersion:
        check_size(model.y + model.origin, _LARGEST)
    found = supremum(without_aliases(model))
    return describe(model, found, found.model)


def without_aliases(model: Glm) -> Glm:
    return model.columns(model.basis.kept) if model.basis.aliased else model


def describe(given: Glm, found: Supremum, criterion: Criterion) -> GlmFit:
    """The coefficients and errors that go with a solution, and the criterion that it minimises."""
    if np.isinf(found.deviance):
        raise UserError("no coefficients give every row a possible mean. Add an intercept, or change the link.", "link")
    model, part, z = without_aliases(given), found.model, found.z
    rows, df = part.rows(z), model.n - model.matrix.shape[1]
    pearson = float((pearson_residuals(rows) ** 2).sum())
    rounding = _ROUNDING * part.magnitude(z) + math.ulp(model.origin) / 2
    if model.family.free_dispersion and pearson <= rows.expected @ rounding**2:
        pearson, rows = 0.0, rows._replace(score=0 * rows.score)
    dispersion = (pearson / df if df else np.nan) if model.family.free_dispersion else 1.0
    boundary, ridge = _on_boundary(part, z, rows)

    covariance = np.full((len(z), len(z)), np.nan) if boundary else inverse(part.information(rows.expected))
    scores = rows.score if part.counts is None else rows.score / np.sqrt(part.counts)
    robust = sandwich(covariance, scores[:, None] * part.basis.q) if df else covariance * np.nan
    estimate, se, sandwich_se = coefficients(part, z, dispersion * covariance, robust)
    held_overlap = {}
    for column in np.flatnonzero(np.isnan(estimate)).tolist():
        estimate[column], held_overlap[column] = found.split.limit_of(model, column)
    fitted = model.y.copy()
    fitted[found.overlap] = np.clip(part.link.mean(part.predictor(z)), *part.family.means)
    return GlmFit(
        part=part,
        criterion=criterion,
        theta=z,
        least=found.deviance / 2 if criterion is part else float(criterion.loss(z)),
        dispersion=dispersion,
        others=found.others,
        boundary=boundary,
        model=model,
        kept=given.basis.kept,
        aliased=given.basis.aliased,
        supremum=found,
        estimate=estimate,
        se=se,
        sandwich_se=sandwich_se,
        fitted=fitted + model.origin,
        pearson=pearson,
        df=df,
        ridge=ridge,
        reduced=criterion is not part,
        held_overlap=held_overlap,
    )


def _on_boundary(model: Glm, z: Array, rows: Rows) -> tuple[bool, bool]:
    """Whether the maximum attains a constraint, and whether it is a level ridge (which must end at one)."""
    if not (len(z) and model.constraints and model.constraints.attainable.any()):
        return False, False
    attained = bool((model.constraints.slack(z)[model.constraints.attainable] <= 0).any())
    # Rows whose loss is straight in η can leave directions of no curvature, and some of those may have no slope.
    slope = rows.score @ model.basis.q / (np.linalg.norm(rows.score) or 1.0)
    values, vectors = np.linalg.eigh(model.information(1.0 * (rows.observed != 0)) + np.outer(slope, slope))
    ridge = model.constraints.allow_movement(z, vectors[:, values < _NO_CURVATURE])
    return attained or ridge, ridge


def coefficients(model: Glm, z: Array, *covariances: Array) -> Array:
    """Rows of the estimates at z and of their errors under each covariance, with NaN for those left unsettled."""
    basis, table = model.basis, np.full((1 + len(covariances), model.matrix.shape[1]), np.nan)
    table[:, list(basis.kept)] = [basis.coefficients(z), *map(basis.standard_errors, covariances)]
    table[0, :1] += model.origin
    return np.where(separation.determined(model), table, np.nan) if basis.aliased else table
