"""Regression for clustered data, by estimating equations.

Known as: repeated measures, longitudinal data, cluster-robust errors.
"""

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.formula_models.coefficients import FORMULA
from tui_infer.calculators.formula_models.singular import checked_sandwich
from tui_infer.calculators.formula_models.sizes import Sizes
from tui_infer.calculators.formula_models.wald import wald_labels, wald_table
from tui_infer.calculators.generalised.plots import mean_plot
from tui_infer.calculators.generalised.reading import FAMILY, MODEL_FIELDS, read_study
from tui_infer.calculators.generalised.study import EXACT_FIT, Study
from tui_infer.core.arrays import Array, Integers
from tui_infer.core.gee import CORRELATIONS, Autoregressive, Exchangeable, Gee, fit_gee
from tui_infer.errors import UserError, laid_at, quoted
from tui_infer.inputs.fields import LEVEL, Column, Data, Select
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Report, notices
from tui_infer.report.numbers import number, percent, plural

_ENOUGH_CLUSTERS = 30  # the usual rule of thumb for trusting a sandwich


@calculator(
    Data(),
    FORMULA,
    Column("cluster", "the column that says which rows belong together"),
    Select("correlation", "the working correlation within a cluster", options=CORRELATIONS, default="independence"),
    Column("time", "for ar1: the column that says when each row was seen", optional=True, rare=True),
    FAMILY,
    *MODEL_FIELDS,
    LEVEL,
    example={
        "data": "wheeze",
        "formula": "wheeze ~ smoke + age",
        "cluster": "child",
        "correlation": "exchangeable",
        "family": "binomial",
    },
    lesson="gee",
    notes="""
    Liang and Zeger's generalised estimating equations model the mean over the population. Clusters must be independent;
    their rows may come in any order. The sandwich errors hold in large samples whether or not the working correlation
    is right. The model's own errors, `model_se`, hold only if the working correlation and variance are right.

    With few clusters the sandwich runs small. So intervals and p-values use Bell and McCaffrey's `adjusted_se`, which
    corrects each cluster's residuals for its leverage, and Student's t on Satterthwaite's `df`. Both are in the JSON.
    A coefficient that could not be estimated without some one cluster has no sandwich error, interval or p-value. Nor
    has any, if there are no more clusters than coefficients shared among them.

    The dispersion is the mean squared Pearson residual. The exchangeable correlation is the mean product of pairs of
    residuals in a cluster, over that. With `ar1`, rows t steps apart have correlation ρᵗ, fitted to those products by
    least squares (in long clusters, to the nearer pairs). A step is the least gap in `time` if the gaps are small
    multiples of it. Otherwise it is the median gap, and ρ is not negative. A correlation whose estimate is impossible
    gives way to independence, with a warning.

    Rows that the model separates (see `glm`) are left out of the equations, and the estimates that they send to
    infinity are reported as infinite. There is no likelihood, so those have no limits.
    """,
)
def gee(
    data: DataTable,
    formula: str,
    cluster: str,
    correlation: str,
    time: str | None,
    family: str,
    link: str | None,
    trials: Sizes | None,
    exposure: Sizes | None,
    event: str | None,
    level: float,
) -> Report:
    if correlation == "ar1" and time is None:
        raise UserError("ar1 needs it: name the column that says when each row was seen.", "time")
    time = time if correlation == "ar1" else None
    study = read_study(data, formula, family, link, trials, exposure, [cluster, *filter(None, [time])], event=event)
    codes = data.factor(cluster).codes[study.design.kept]
    if codes.min() == codes.max():
        raise UserError(f"{quoted(cluster)} has one value in the rows used. Give at least 2 clusters.", "cluster")
    fit = fit_gee(study.model, codes, correlation, _times(data, time)[study.design.kept] if time else None)
    return _report(study, fit, codes, correlation, level)


def _times(data: DataTable, column: str) -> Array:
    with laid_at("time", always=True):
        return data.numbers(column)


def _report(study: Study, fit: Gee, clusters: Integers, asked: str, level: float) -> Report:
    solution, names = fit.solution, study.names(fit.independent)
    support = fit.independent.supremum
    sandwich = checked_sandwich(
        names, solution.sandwich_se, solution.model_se, support.model.basis, clusters[support.overlap]
    )
    estimate = solution.estimate
    coefficients = wald_table(
        names, estimate, fit.allowance, level, sandwich_se=sandwich.se, model_se=solution.model_se
    )
    limits = np.array([(row["lower"], row["upper"]) for row in coefficients.values()])
    values = {"n": len(study.sizes), "clusters": len(fit.working.sizes), "dispersion": float(solution.dispersion)}
    label = "working correlation"
    if isinstance(fit.working, Autoregressive):
        label += f" at a gap of {number(fit.working.unit)}"
    if isinstance(fit.working, Exchangeable | Autoregressive):
        values["correlation"] = float(solution.correlation)
    return Report(
        study.lead(fit.independent, estimate, limits, f"{percent(level)} sandwich interval"),
        values=values,
        tables={"coefficients": coefficients},
        warnings=[*study.warnings(fit.independent), *sandwich.warnings, *_cautions(fit, asked, limits)],
        labels={
            **wald_labels(level),
            "model_se": "",
            "n": "rows used",
            "correlation": label,
        },
        notes=[study.scale, "The means are averages over the population of clusters."],
        plots=lambda: [mean_plot(study, fit.independent, fit.z)],
    )


def _cautions(fit: Gee, asked: str, limits: Array) -> list[Notice]:
    messages, count = {}, len(fit.working.sizes)
    if fit.abandoned:
        messages["boundary"] = (
            f"The {asked} correlation has no estimate inside its possible range, so the working correlation is "
            "independence. The sandwich errors still allow for the clusters."
        )
    if fit.solution.dispersion == 0:
        messages["boundary"] = EXACT_FIT
    elif count < _ENOUGH_CLUSTERS and not np.isnan(limits).all():
        messages["few-clusters"] = (
            f"With only {plural(count, 'cluster')} the sandwich errors run small. The intervals and p-values allow for "
            "that, so they are wider and larger than those errors suggest."
        )
    return notices(messages)
