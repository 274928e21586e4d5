"""How far a generalised linear model's fit can be trusted: its warnings, its test of fit and its plots."""

import math

import numpy as np

from tui_infer.calculators.formula_models.coefficients import agreement_plot, fit_plot, residual_plot
from tui_infer.calculators.formula_models.generalised import EXACT_FIT, Study
from tui_infer.core.arrays import Array
from tui_infer.core.distributions import ChiSquared
from tui_infer.core.glm import GlmFit, pearson_residuals
from tui_infer.core.inference import cut_off, profile_deviance
from tui_infer.report.model import Notice
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Curve, HLine, Mark, Plot, Points

_WIDE = 1.5  # a dispersion that makes intervals a fifth too narrow
_SURE = 0.001  # a p-value: a warning should seldom be a false alarm
_PROFILE_POINTS = 25  # each is a refit, and these make a smooth curve
_MOST_PROFILED = 200_000  # cells of a model matrix, beyond which that plot would be slow to appear


def cautions(study: Study, fit: GlmFit) -> list[Notice]:
    family, messages = study.model.family, {}
    if fit.boundary:
        messages["boundary"] = (
            "The maximum is on a boundary: a fitted mean is at the edge of what is possible. Standard errors do not "
            "apply, and the χ² law behind the intervals and tests is only a guide."
            + " Other estimates fit equally well: these are one choice among them."
            * fit.ridge
        )
    elif fit.dispersion == 0:
        messages["boundary"] = EXACT_FIT
    if overdispersed(study, fit):
        messages["overdispersion"] = (
            f"The counts vary {number(fit.pearson / fit.df, 3)} times as much as the {family.name} family allows, so "
            f"the intervals are too narrow. Try quasi{family.name}{' with the method ml' * fit.reduced}, or look for a "
            "missing term."
        )
    elif family.free_dispersion and study.single_events and (study.binary or study.sized_by):
        messages["single-events"] = (
            "A response of 0 or 1 cannot be overdispersed, so X²/df estimates nothing here, and should not scale the "
            f"errors. Use {family.name.removeprefix('quasi')}."
        )
    return [Notice(code=code, message=message) for code, message in messages.items()]


def overdispersed(study: Study, fit: GlmFit) -> bool:
    """Whether the counts vary far too much for a family whose dispersion is 1.

    One event where few were expected can make Pearson's X² huge. So no squared residual is divided by less than 1, and
    their sum is referred to the multiple of χ² with its own mean and variance, as X² is for large counts.
    """
    if study.model.family.free_dispersion or study.single_events or not fit.pearson > _WIDE * fit.df > 0:
        return False
    variances = study.sizes * fit.fitted * (1 - fit.fitted if study.binary else 1)
    divisors = np.maximum(variances, 1)
    statistic = ((study.sizes * (fit.model.y - fit.fitted)) ** 2 / divisors).sum()
    mean, variance = (variances / divisors).sum(), ((2 * variances**2 + variances) / divisors**2).sum()
    scale = variance / mean / 2
    return bool(ChiSquared(mean / scale * fit.df / len(variances)).sf(statistic / scale) < _SURE)


def goodness_of_fit(study: Study, fit: GlmFit) -> tuple[dict[str, float], list[str]]:
    """The deviance's p-value where χ² can be trusted, and otherwise a note that says why there is none."""
    if study.model.family.free_dispersion or fit.reduced or not fit.df:
        return {}, []
    if _ungrouped(study):
        return {}, ["With ungrouped binary data the deviance says nothing about fit, so it has no p-value."]
    if study.single_events:
        reading = (
            "Each row has one event or none, so the likelihood is that of waiting times at a constant rate."
            if study.sized_by
            else "A response of 0 or 1 varies less than a Poisson count, so use the sandwich errors, or binomial."
        )
        return {}, [f"{reading} The deviance and X² say nothing about fit."]
    expected = study.sizes * (np.concatenate([[fit.fitted], [1 - fit.fitted]]) if study.binary else fit.fitted)
    if expected.min() < 1 or np.mean(expected >= 5) < 0.8:
        return {}, ["Some expected counts are too small for the deviance to be tested against χ²."]
    return {"fit_p_value": ChiSquared(fit.df).sf(fit.deviance)}, []


def _ungrouped(study: Study) -> bool:
    return study.binary and study.sizes.max() == 1


def plots(study: Study, fit: GlmFit, limits: Array, level: float) -> list[Plot]:
    residuals = np.zeros(len(fit.fitted))
    sizes = np.abs(pearson_residuals(fit.supremum.model.rows(fit.supremum.z)))
    residuals[fit.supremum.overlap] = np.copysign(
        sizes, (fit.model.y + fit.model.origin - fit.fitted)[fit.supremum.overlap]
    )
    profile = _profile_plots(study, fit, limits, level)
    shown = [mean_plot(study, fit, fit.supremum.z)]
    shown = profile + shown if fit.separated.any() else shown + profile
    return (
        shown
        if study.single_events
        else [*shown, residual_plot(study.design, fit.fitted, residuals, "Pearson residual")]
    )


def mean_plot(study: Study, fit: GlmFit, z: Array) -> Plot:
    """The data with the means at z, in the fit's basis: as curves if the estimates are finite and predictors few."""

    def mean_at(rows: Array) -> Array:
        return study.model.link.mean(fit.model.basis.positions(rows[:, list(fit.kept)]) @ z) + study.model.origin

    name, y = study.design.response_name, study.model.y + study.model.origin
    name += {"trials": " per trial", "exposure": " per exposure", "": ""}[study.sized_by]
    if _ungrouped(study) and (fit.separated.any() or len(study.design.predictors) != 1):
        return _calibration_plot(fit.fitted if fit.separated.any() else mean_at(study.design.matrix), y, name)
    if fit.separated.any():
        return agreement_plot(study.design, fit.fitted, y, name)
    return fit_plot(study.design, y, mean_at, name)


def _calibration_plot(fitted: Array, y: Array, name: str) -> Plot:
    """Single trials are all 0 or 1, so they are pooled with others of a like fitted probability."""
    edges = np.quantile(fitted, np.linspace(0, 1, min(10, len(y) // 10 + 2) + 1)[1:-1])
    _, groups, sizes = np.unique(np.searchsorted(edges, fitted), return_inverse=True, return_counts=True)
    expected, seen = (np.bincount(groups, values) / sizes for values in (fitted, y))
    caption = (
        f"In {plural(len(sizes), 'group')} of rows with like fitted probabilities, the proportion seen is within "
        f"{number(round(np.abs(seen - expected).max(), 3), 2)} of that fitted."
    )
    ends = [min(expected.min(), seen.min()), max(expected.max(), seen.max())]
    marks: list[Mark] = [Curve(ends, ends, "a perfect fit"), Points(expected, seen, "groups")]
    return Plot(marks, x="fitted probability", y=f"proportion of {name}", caption=caption)


def _profile_plots(study: Study, fit: GlmFit, limits: Array, level: float) -> list[Plot]:
    """Of one coefficient: an infinite one if there is any, and otherwise the first after the intercept."""
    usable = np.flatnonzero(np.isinf(fit.estimate) if fit.separated.any() else np.isfinite(limits).all(axis=1))
    if not usable.size or not fit.has_likelihood or fit.model.matrix.size > _MOST_PROFILED:
        return []
    column = int(usable[int(usable[0] == 0 and study.design.has_intercept and usable.size > 1)])
    name, estimate, (lower, upper) = study.names(fit)[column], fit.estimate[column], limits[column]
    if math.isinf(estimate):
        end = lower if estimate > 0 else upper
        step = math.copysign(max(abs(end), 1 / np.abs(fit.model.matrix[:, column]).max()), estimate)
        grid, shape = end + step * np.linspace(-0.7, 6, _PROFILE_POINTS), f"rises for ever towards {number(estimate)}"
    else:
        grid = lower + (upper - lower) * np.linspace(-0.2, 1.2, _PROFILE_POINTS)
        shape = f"peaks at {number(estimate, within=upper - lower)}"
    if not (np.isfinite(grid).all() and upper > lower):
        return []
    cut = -cut_off(level) / 2
    curve = Curve(grid, -profile_deviance(fit, column, grid) / 2, "penalised profile" if fit.reduced else "profile")
    caption = f"The profile of {name} {shape}, and is above the cut-off from {interval(lower, upper)}."
    marks: list[Mark] = [curve, HLine(cut, f"{percent(level)} cut-off")]
    return [Plot(marks, x=name, y="log likelihood", caption=caption, y_range=(2.2 * cut, 0))]
