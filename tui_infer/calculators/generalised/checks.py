"""How far a generalised linear model's fit can be trusted: its warnings and its test of fit."""

import numpy as np

from tui_infer.calculators.generalised.study import EXACT_FIT, Study
from tui_infer.core.distributions import ChiSquared
from tui_infer.core.glm import NEGATIVE_BINOMIAL, POISSON, GlmFit
from tui_infer.report.model import Notice, notices
from tui_infer.report.numbers import number

_WIDE = 1.5  # a dispersion that makes intervals a fifth too narrow
_SURE = 0.001  # a p-value: a warning should seldom be a false alarm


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
            f"the intervals are too narrow. Try quasi{family.name}{' or negative-binomial' * (family is POISSON)}"
            f"{' with the method ml' * fit.reduced}, or look for a missing term."
        )
    elif family.free_dispersion and study.single_events and (study.binary or study.sized_by):
        messages["single-events"] = (
            "A response of 0 or 1 cannot be overdispersed, so X²/df estimates nothing here, and should not scale the "
            f"errors. Use {family.name.removeprefix('quasi')}."
        )
    return notices(messages)


def overdispersed(study: Study, fit: GlmFit) -> bool:
    """Whether the counts vary far too much for a family whose dispersion is 1.

    One event where few were expected can make Pearson's X² huge. So no squared residual is divided by less than 1, and
    their sum is referred to the multiple of χ² with its own mean and variance, as X² is for large counts.
    """
    if _models_spread(study) or study.single_events or not fit.pearson > _WIDE * fit.df > 0:
        return False
    variances = study.sizes * fit.fitted * (1 - fit.fitted if study.binary else 1)
    divisors = np.maximum(variances, 1)
    statistic = ((study.sizes * (fit.model.y - fit.fitted)) ** 2 / divisors) @ study.counts
    mean, variance = np.array([variances / divisors, (2 * variances**2 + variances) / divisors**2]) @ study.counts
    scale = variance / mean / 2
    return bool(ChiSquared(mean / scale * fit.df / fit.model.n).sf(statistic / scale) < _SURE)


def goodness_of_fit(study: Study, fit: GlmFit) -> tuple[dict[str, float], list[str]]:
    """The deviance's p-value where χ² can be trusted, and otherwise a note that says why there is none."""
    if _models_spread(study) or fit.reduced or not fit.df:
        return {}, []
    if study.ungrouped:
        return {}, ["With ungrouped binary data the deviance says nothing about fit, so it has no p-value."]
    if study.single_events:
        reading = (
            "Each row has one event or none, so the likelihood is that of waiting times at a constant rate."
            if study.model.offset is not None or study.sized_by
            else "A response of 0 or 1 varies less than a Poisson count, so use the sandwich errors, or binomial."
        )
        return {}, [f"{reading} The deviance and X² say nothing about fit."]
    expected = study.sizes * (np.concatenate([[fit.fitted], [1 - fit.fitted]]) if study.binary else fit.fitted)
    if expected.min() < 1 or np.mean((expected >= 5) @ study.counts) < 0.8 * fit.model.n:
        return {}, ["Some expected counts are too small for the deviance to be tested against χ²."]
    return {"fit_p_value": ChiSquared(fit.df).sf(fit.deviance)}, []


def _models_spread(study: Study) -> bool:
    return study.model.family.free_dispersion or study.model.family is NEGATIVE_BINOMIAL
