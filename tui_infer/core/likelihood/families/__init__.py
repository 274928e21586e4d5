"""The built-in families, by the names and parameters of `core.distributions`."""

from tui_infer.core.likelihood.families.base import Family
from tui_infer.core.likelihood.families.counts import Bernoulli, Binomial, NegativeBinomial, Poisson
from tui_infer.core.likelihood.families.location_scale import Cauchy, Logistic, LogNormal, Normal, Uniform
from tui_infer.core.likelihood.families.shapes import Beta, ChiSquared, Exponential, F, Gamma, StudentT, Weibull
from tui_infer.core.likelihood.model import Model

_FAMILIES: dict[str, type[Family]] = {
    each.distribution.name: each
    for each in (
        Normal, StudentT, ChiSquared, F, LogNormal, Logistic, Cauchy, Exponential, Gamma, Weibull, Beta, Uniform,
        Bernoulli, Binomial, Poisson, NegativeBinomial,
    )
}  # fmt: skip


def family(name: str, /, **known: float) -> Model:
    """A family with any of its parameters known, as `family("cauchy", scale=1)`. The binomial needs `trials`."""
    return _FAMILIES[name]().fix(**known)
