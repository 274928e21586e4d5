"""What `glm` reports of any fit: its coefficients, ratios, terms and figures, as far as they are known."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from tui_infer.calculators.formula_models.coefficients import (
    coefficient_labels,
    coefficient_table,
    ratio_labels,
    ratio_notes,
    ratio_table,
)
from tui_infer.calculators.formula_models.nesting import LIKELIHOOD_LABELS, Likelihood, rise_test
from tui_infer.calculators.formula_models.singular import checked_sandwich
from tui_infer.calculators.generalised.checks import cautions, goodness_of_fit, overdispersed
from tui_infer.calculators.generalised.plots import plots
from tui_infer.calculators.generalised.study import Study
from tui_infer.calculators.profiles import SKOVGAARD, Profiles, other_peak_warnings, with_profiles
from tui_infer.calculators.wording import p_is
from tui_infer.core.distributions import ChiSquared
from tui_infer.core.glm import (
    GAMMA,
    GAUSSIAN,
    NEGATIVE_BINOMIAL,
    GlmFit,
    NegativeBinomialModel,
    Size,
    log_likelihood,
    term_test,
)
from tui_infer.core.inference import statistics_at_zero
from tui_infer.core.model import Interest
from tui_infer.report.model import Notice, Record, Report, Table
from tui_infer.report.numbers import percent

_FITTING, _LIMITS, _ZEROS, _TERMS = 0.1, 0.5, 0.2, 0.15  # shares of the work. The rest is for what else was asked


@dataclass(frozen=True)
class Stage:
    found: Profiles[GlmFit]
    progress: float
    statistics: Mapping[int, float] = field(default_factory=dict)  # for each coefficient's being 0
    terms: Table = field(default_factory=dict)
    size: Size | None = None


def stages(study: Study, profiles: Iterator[Profiles[GlmFit]]) -> Iterator[Stage]:
    """The limits, then the tests of the coefficients, and then those of the terms."""
    for found in profiles:
        yield (stage := Stage(found, _FITTING + _LIMITS * found.progress))
    fit, design = found.fit, study.design
    statistics: dict[int, float] = {}
    for place, statistic in statistics_at_zero(fit, [Interest.parameter(j) for j in range(len(fit.kept))]):
        statistics[place] = statistic
        yield (stage := replace(stage, statistics=statistics, progress=stage.progress + _ZEROS / len(fit.kept)))
    terms: dict[str, Record] = {}
    for name, without in (containing := design.containing).items():
        columns = design.terms[name]
        known = len(columns) == 1 and not without and not fit.aliased  # it is that coefficient's own test
        rise, df = (
            (statistics[columns[0]] * fit.dispersion, 1) if known else term_test(study.model, fit, columns, without)
        )
        terms[name] = rise_test(rise, df, fit.dispersion, dispersion_df(fit))
        yield (stage := replace(stage, terms=terms, progress=stage.progress + _TERMS / len(containing)))
    if isinstance(fit.part, NegativeBinomialModel):
        yield replace(stage, size=fit.part.size_at(fit.theta, found.level))


def dispersion_df(fit: GlmFit) -> float:
    return fit.df if fit.model.family.free_dispersion else math.inf


def interval_method(fit: GlmFit) -> str:
    return "Wald" if not fit.has_likelihood else "penalised profile" if fit.reduced else "profile"


def statistic_name(fit: GlmFit) -> str:
    if fit.model.family.free_dispersion:
        return "F"
    return "Wald χ²" if not fit.has_likelihood else "penalised LR χ²" if fit.reduced else "LR χ²"


def likelihood_of(study: Study, deviance: float, rank: int) -> Likelihood:
    spread = study.model.family in (GAUSSIAN, GAMMA, NEGATIVE_BINOMIAL)
    return Likelihood(log_likelihood(study.model, study.sizes, deviance), rank + spread)


def stage_report(study: Study, stage: Stage) -> Report:
    found, family = stage.found, study.model.family
    fit, limits, level = found.fit, found.limits, found.level
    method, names, (lower, upper) = interval_method(fit), study.names(fit), limits.T
    sandwich = checked_sandwich(names, fit.sandwich_se, fit.se, fit.part.basis, counts=fit.part.counts)
    p_values = ChiSquared(1).sf(np.array([stage.statistics.get(j, math.nan) for j in range(len(names))]))
    coefficients = coefficient_table(
        names, estimate=fit.estimate, se=fit.se, lower=lower, upper=upper, p_value=p_values, sandwich_se=sandwich.se
    )
    ratios = ratio_table(study.design, fit.kept, fit.estimate, limits) if study.ratio else {}
    fit_test, fit_notes = goodness_of_fit(study, fit)
    peaks = other_peak_warnings(found, f"The {'penalised ' * fit.reduced}likelihood has another peak")
    deviance = fit.part.deviances(fit.theta).sum() if family is NEGATIVE_BINOMIAL else fit.deviance
    figures = {"deviance": deviance, "pearson": fit.pearson, "df": fit.df, "dispersion": fit.dispersion}
    likelihood = likelihood_of(study, fit.deviance, len(names))
    report = Report(
        study.lead(fit, fit.estimate, limits, f"{percent(level)} {method} interval")
        + f" The counts vary too much for the {family.name} family, so its intervals are too narrow."
        * overdispersed(study, fit),
        values={"n": study.model.n, **figures, **fit_test, **likelihood.values},
        tables={"coefficients": coefficients, **({"ratios": ratios} if ratios else {}), "terms": stage.terms},
        warnings=[*study.warnings(fit), *cautions(study, fit), *peaks, *sandwich.warnings],
        labels={
            **coefficient_labels(level, method),
            **{key: "" if math.isnan(likelihood.loglik) else label for key, label in LIKELIHOOD_LABELS.items()},
            "n": "rows used",
            "pearson": "Pearson's X²",
            "df": "degrees of freedom",
            "dispersion": "dispersion (X²/df)" if family.free_dispersion else "",
            "fit_p_value": "p-value of the deviance, for fit",
            **ratio_labels(study.ratio, f"{percent(level)} {method} interval"),
            "terms": "term, given the others",
            "terms/df": "df",
            "terms/statistic": statistic_name(fit),
        },
        notes=[
            study.scale + " The estimates are Firth's." * fit.reduced,
            *(ratio_notes(study.design) if study.ratio else []),
            *fit_notes,
            *[SKOVGAARD] * bool(found.rstar),
        ],
        plots=lambda: plots(study, fit, limits, level),
        progress=stage.progress,
    )
    return with_profiles(_with_size(report, stage.size, level) if stage.size else report, found, "coefficients", method)


def _with_size(report: Report, size: Size, level: float) -> Report:
    values = {"size": size.estimate, "size_lower": size.lower, "size_upper": size.upper}
    values |= {"poisson_statistic": size.statistic, "poisson_p_value": size.p_value}
    labels = {
        "size": "size k, in the variance μ + μ²/k",
        "size_lower": f"{percent(level)} profile interval for k",
        "poisson_statistic": "LR against the Poisson, k = ∞",
        "poisson_p_value": "its p-value (½χ²₀ + ½χ²₁)",
    }
    boundary = (
        "The counts vary no more than a Poisson's, so the size is infinite, on its boundary, and the fit is the "
        "Poisson fit. The standard errors assume that. The profile limits allow for the sizes that also fit."
    )
    verdict = "vary more than" if size.p_value < 1 - level else "do not clearly vary more than"
    summary = f"{report.summary} The counts {verdict} a Poisson's ({p_is(size.p_value)})."
    warnings = [Notice(code="boundary", message=boundary)] * math.isinf(size.estimate)
    return replace(report, summary=summary).extended(values=values, labels=labels, warnings=warnings)
