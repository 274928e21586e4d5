"""What else may be asked of a linear model: `against`, `predict` and `compare`."""

import numpy as np

from tui_infer.calculators.formula_models.adjusted_means import AdjustedMeans
from tui_infer.calculators.formula_models.cases import Cases
from tui_infer.calculators.formula_models.effects import mean_of
from tui_infer.calculators.formula_models.nesting import rise_test, with_comparison
from tui_infer.calculators.formula_models.pairs import Estimates, Predictor, comparing
from tui_infer.calculators.formula_models.predictions import check_estimable, with_predictions
from tui_infer.calculators.linear.model import LinearModel, fit_design
from tui_infer.core.model import Combinations
from tui_infer.report.model import Report


def with_rival(report: Report, model: LinearModel) -> Report:
    rival, fit = model.rival, model.fit
    assert rival
    other = fit_design(rival.design, model.whiten)
    rise = float(np.sum((other.residuals - fit.residuals) ** 2))  # the difference of the sums would cancel
    return with_comparison(report, rival, model.likelihood(other), rise_test(rise, rival.df, fit.sigma**2, fit.df), "F")


def with_means(report: Report, model: LinearModel, means: AdjustedMeans, level: float) -> Report:
    def combine(wanted: Combinations) -> Estimates:
        estimate, se = model.fit.combine(wanted)
        return Estimates(estimate, se, ~np.isnan(estimate))

    quantity = mean_of(model.design)
    *_, report = comparing(report, means, Predictor(combine, model.fit.df, quantity, quantity), level)
    return report


def with_cases(report: Report, model: LinearModel, cases: Cases, quantile: float, level: float) -> Report:
    mean, se = model.fit.combine(cases.wanted)
    for_mean, for_one = quantile * se, quantile * np.hypot(se, model.fit.sigma)
    columns = {"predict": mean, "mean_lower": mean - for_mean, "mean_upper": mean + for_mean}
    columns |= {"predict_lower": mean - for_one, "predict_upper": mean + for_one}
    warnings, of_new = check_estimable(cases, ~np.isnan(mean)), f"t{', weight 1' * model.weighted}"
    return with_predictions(report, cases, columns, warnings, quantity="mean", level=level, method="t", of_new=of_new)
