"""The sixteen families of distributions and three noncentral laws, accurate in far tails and at huge parameters."""

from collections.abc import Mapping

from tui_infer.core.distributions.base import Distribution, Real
from tui_infer.core.distributions.bounded import Beta, Uniform
from tui_infer.core.distributions.counts import Bernoulli, Binomial, NegativeBinomial, Poisson
from tui_infer.core.distributions.critical_values import cut_off
from tui_infer.core.distributions.domains import LARGEST_COUNT, MEAN_COUNT, SHAPE, Domain
from tui_infer.core.distributions.gamma_series import (
    digamma_less_log,
    digamma_rise,
    log_less_linear,
    trigamma,
    trigamma_less_reciprocal,
    trigamma_rise,
)
from tui_infer.core.distributions.inversion import first_whole_number
from tui_infer.core.distributions.noncentral import NoncentralChiSquared, NoncentralF, NoncentralT
from tui_infer.core.distributions.positive import ChiSquared, Exponential, F, Gamma, LogNormal, Weibull
from tui_infer.core.distributions.special import (
    Values,
    choose,
    half_deviance,
    log_binomial,
    log_poisson,
    stirling_error,
)
from tui_infer.core.distributions.studentised_range import StudentisedRange
from tui_infer.core.distributions.symmetric import Cauchy, Logistic, Normal, StudentT

__all__ = [
    "FAMILIES", "LARGEST_COUNT", "MEAN_COUNT", "SHAPE", "Bernoulli", "Beta", "Binomial", "Cauchy", "ChiSquared",
    "Distribution", "Domain", "Exponential", "F", "Gamma", "LogNormal", "Logistic", "NegativeBinomial",
    "NoncentralChiSquared", "NoncentralF", "NoncentralT", "Normal", "Poisson", "Real", "StudentT", "StudentisedRange",
    "Uniform", "Values", "Weibull", "choose", "cut_off", "digamma_less_log", "digamma_rise", "first_whole_number",
    "half_deviance", "log_binomial", "log_less_linear", "log_poisson", "stirling_error", "trigamma",
    "trigamma_less_reciprocal", "trigamma_rise",
]  # fmt: skip

FAMILIES: Mapping[str, type[Distribution]] = {
    family.name: family
    for family in (
        Normal, StudentT, ChiSquared, F, LogNormal, Logistic, Cauchy, Exponential, Gamma, Weibull, Beta, Uniform,
        Bernoulli, Binomial, Poisson, NegativeBinomial,
    )
}  # fmt: skip
