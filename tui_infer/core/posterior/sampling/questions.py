"""A sampled posterior from a model, and what else can be asked of one."""

import math
from collections.abc import Generator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.distributions import Normal
from tui_infer.core.likelihood import Likelihood, Model, Observations, maximise
from tui_infer.core.model import Range
from tui_infer.core.numerics import Unconstrained, infinities_allowed, inverse_root, newton, one_sample, row_lengths
from tui_infer.core.posterior.diagnostics import Draws
from tui_infer.core.posterior.joint import Posterior
from tui_infer.core.posterior.priors import Choice, Prior, prior_for
from tui_infer.core.posterior.refusals import ImpossibleError, ImproperError, UnmixedError
from tui_infer.core.posterior.sampling.run import EFFECTIVE, Progress, Sampled, reported, run
from tui_infer.core.posterior.sampling.target import Target

MOST_INTEGRATED = 2  # parameters, beyond which quadrature costs too much


def sample_posterior(
    model: Model,
    data: Observations | ArrayLike,
    prior: Choice | Mapping[str, Choice],
    seed: int = 1,
    effective: int = EFFECTIVE,
) -> Generator[Progress, None, Sampled]:
    """It yields its progress often, and returns the result."""
    target = Target(Likelihood(model, data), prior_for(model, prior))
    return run(target, seed, effective)


def null_total(
    found: Sampled, null: Mapping[str, float], seed: int, effective: int
) -> Generator[Progress, None, tuple[float, float]]:
    """The `log_total` with some parameters held, and its error: NaN unless those have proper priors."""
    likelihood, factors = found.target.likelihood, dict(zip(found.marginals, found.target.prior.factors, strict=True))
    if not all(factors[name].proper for name in null):
        return math.nan, math.nan
    rest = Prior(tuple(factor for name, factor in factors.items() if name not in null))
    if not rest.factors:
        return float(likelihood.log(**null)), 0.0
    model = likelihood.model.fix(**null)
    try:
        if len(rest.factors) <= MOST_INTEGRATED:
            return Posterior(maximise(model, likelihood.data), rest).log_total, 0.0
        job = run(Target(Likelihood(model, likelihood.data), rest), seed + 1, effective)
        restricted = yield from reported(Progress("Sampling under the null", 0.98), job)
    except (ImproperError, UnmixedError):
        return math.nan, math.nan
    except ImpossibleError:
        return -math.inf, 0.0
    return restricted.log_total, restricted.log_total_error


@infinities_allowed
def predictive_draws(found: Sampled, y: float) -> Draws:
    """The density of one more observation at each draw. Their mean is the predictive density."""
    theta = [each.values[..., None] for each in found.marginals.values()]
    logs = found.target.likelihood.model.log_density(Observations(np.array([y])), theta)
    return Draws(np.fmax(np.exp(logs[..., 0]), 0))


@infinities_allowed
def wald_limits(found: Sampled, level: float) -> dict[str, Range]:
    """From the data alone, at the likelihood's peak nearest the posterior's. They are NaN if it has none there."""
    likelihood, start = found.target.likelihood, found.peak[None]
    top = newton(likelihood, start, one_sample(start), np.arange(start.size))
    se = row_lengths(inverse_root(likelihood.derivatives_at(top.theta, one_sample(start))[1]))[0]
    scale = Unconstrained(top.theta[0], likelihood.low[0], likelihood.high[0], se)
    reach = Normal().quantile((1 + level) / 2) * se / scale.slope if top.interior[0] else se * np.nan
    limits = zip(scale.parameter(-reach).tolist(), scale.parameter(reach).tolist(), strict=True)
    return dict(zip(found.marginals, limits, strict=True))
