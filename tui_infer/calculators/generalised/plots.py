"""The plots of a generalised linear model: its means, a profile and its residuals."""

import math

import numpy as np

from tui_infer.calculators.formula_models.coefficients import in_terms
from tui_infer.calculators.formula_models.fit_plots import agreement_plot, fit_plot
from tui_infer.calculators.formula_models.profile_plot import profile_plots
from tui_infer.calculators.formula_models.residual_plots import (
    influence_plots,
    normal_plots,
    residual_plot,
    standardised,
)
from tui_infer.calculators.generalised.study import Study
from tui_infer.core.arrays import Array
from tui_infer.core.glm import GAMMA, GAUSSIAN, IDENTITY, LOG, GlmFit, pearson_residuals
from tui_infer.core.numerics import inverse_root
from tui_infer.report.numbers import number, plural
from tui_infer.report.plot import Curve, Mark, Plot, Points


def plots(study: Study, fit: GlmFit, limits: Array, level: float) -> list[Plot]:
    label, shown = "penalised " * fit.reduced + "profile", [mean_plot(study, fit, fit.supremum.z)]
    profile = profile_plots(fit, study.names(fit), fit.model.matrix, limits, level, label) if fit.has_likelihood else []
    return (profile + shown if fit.separated.any() else shown + profile) + _residual_plots(study, fit)


def _residual_plots(study: Study, fit: GlmFit) -> list[Plot]:
    """Those of one case in each row. A separated row is fitted exactly, and has no leverage."""
    design, part, overlap = study.design, fit.part, ~fit.separated
    rows, counts = part.rows(fit.theta), study.counts[overlap]
    signs = np.sign(fit.model.y + fit.model.origin - fit.fitted)[overlap]
    pearson, deviance, leverage = np.zeros(len(overlap)), np.zeros(len(overlap)), np.full(len(overlap), np.nan)
    pearson[overlap] = signs * np.abs(pearson_residuals(rows)) / np.sqrt(counts)
    deviance[overlap] = signs * np.sqrt(part.deviances(fit.theta) / counts)
    shown = [] if study.single_events else [residual_plot(design, fit.fitted, pearson, "Pearson residual")]
    if fit.boundary or not (fit.dispersion > 0 and len(fit.theta)):
        return shown
    positions = part.basis.q @ inverse_root(part.information(rows.expected))
    leverage[overlap] = rows.expected * np.vecdot(positions, positions) / counts
    pearson, deviance = (standardised(each, leverage, math.sqrt(fit.dispersion)) for each in (pearson, deviance))
    if not study.single_events:
        shown += normal_plots(design, deviance, "standardised deviance residual", part.family not in (GAUSSIAN, GAMMA))
    return shown + influence_plots(design, pearson, leverage, len(fit.theta), "standardised Pearson residual")


def mean_plot(study: Study, fit: GlmFit, z: Array) -> Plot:
    """The data with the means at z, in the fit's basis: as curves if the estimates are finite and predictors few.

    Curves need an offset that can be taken out of the data, as under the log and identity links.
    """
    design, model = study.design, study.model

    def mean_at(rows: Array, offset: Array | float = 0.0) -> Array:
        return model.link.mean(fit.model.basis.positions(rows[:, list(fit.kept)]) @ z + offset) + model.origin

    name = design.response_name + {"trials": " per trial", "exposure": " per exposure", "": ""}[study.sized_by]
    y, curves = (
        model.y + model.origin,
        not fit.separated.any() and (model.offset is None or model.link in (LOG, IDENTITY)),
    )
    if not curves or (study.ungrouped and len(in_terms(design)) != 1):
        fitted = fit.fitted if fit.separated.any() else mean_at(design.matrix, model.known)
        return (
            _calibration_plot(fitted, y, study.counts, name)
            if study.ungrouped
            else agreement_plot(design, fitted, y, name)
        )
    if model.offset is not None:
        y = y / np.exp(model.offset) if model.link is LOG else y - model.offset
        name += " per exposure" if design.offset is None else " net of the offset"
    return fit_plot(design, y, mean_at, name)


def _calibration_plot(fitted: Array, y: Array, counts: Array, name: str) -> Plot:
    """Single trials are all 0 or 1, so they are pooled with others of a like fitted probability."""
    shares = np.linspace(0, 1, min(10, int(counts.sum()) // 10 + 2) + 1)[1:-1]
    edges = np.quantile(fitted, shares, weights=counts, method="inverted_cdf")
    groups = np.unique(np.searchsorted(edges, fitted), return_inverse=True)[1]
    sizes = np.bincount(groups, counts)
    expected, seen = (np.bincount(groups, counts * values) / sizes for values in (fitted, y))
    caption = (
        f"In {plural(len(sizes), 'group')} of rows with like fitted probabilities, the proportion seen is within "
        f"{number(round(np.abs(seen - expected).max(), 3), 2)} of that fitted."
    )
    ends = [min(expected.min(), seen.min()), max(expected.max(), seen.max())]
    marks: list[Mark] = [Curve(ends, ends, "a perfect fit"), Points(expected, seen, "groups")]
    return Plot(marks, x="fitted probability", y=f"proportion of {name}", caption=caption)
