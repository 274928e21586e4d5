"""Posterior distributions on the likelihood engine: by quadrature for one or two parameters, and by sampling for more.

A prior is a distribution, "flat" or "jeffreys": one for every parameter, or a mapping from their names.

>>> from tui_infer.core.distributions import Beta, Normal
>>> from tui_infer.core.likelihood import family
>>> found = posterior(family("normal", sd=2), [1, 2, 4, 5], {"mean": Normal(0, 2)})
>>> mean = found.marginals["mean"]  # also .median, .quantile(p), .interval(level), and .density(values) to plot
>>> print(f"{mean.mean:.4f} {mean.sd**2:.4f}")
2.4000 0.8000

`found.log_marginal` is log pr(y), and `found.fit` is the maximum likelihood fit. An improper posterior raises
`ImproperError`, which is a UserError. The Bayes factor for a point null, and the next observation:

>>> coin = posterior(family("binomial", trials=10), [5], Beta(1, 1))
>>> print(f"{np.exp(coin.log_bayes_factor({'p': 0.5})):.4f}", Predictive(coin).interval(0.9))
2.7070 (2.0, 8.0)

The prior that has two stated quantiles:

>>> print(f"{prior_with_quantiles('beta', {0.25: 0.5, 0.81: 0.9}).a:.4f}")
2.0000

`sample_posterior` takes the same arguments as `posterior`, and `Draws` judges the output of any chains.
"""

from collections.abc import Mapping

from numpy.typing import ArrayLike

from tui_infer.core.likelihood import Model, Observations, maximise
from tui_infer.core.posterior.axis import Axis
from tui_infer.core.posterior.diagnostics import Draws
from tui_infer.core.posterior.elicitation import prior_with_quantiles
from tui_infer.core.posterior.joint import AGREEMENT, Posterior
from tui_infer.core.posterior.marginal import Marginal
from tui_infer.core.posterior.prediction import Predictive
from tui_infer.core.posterior.priors import Choice, Factor, Prior, prior_for
from tui_infer.core.posterior.refusals import ImproperError, UnmixedError
from tui_infer.core.posterior.sampling.margin import Margin
from tui_infer.core.posterior.sampling.questions import (
    MOST_INTEGRATED,
    null_total,
    predictive_draws,
    sample_posterior,
    wald_limits,
)
from tui_infer.core.posterior.sampling.run import EFFECTIVE, Progress, Sampled
from tui_infer.core.posterior.textbook import hierarchy_gibbs, importance_estimate, random_walk

__all__ = [
    "AGREEMENT", "EFFECTIVE", "MOST_INTEGRATED", "Axis", "Choice", "Draws", "Factor", "ImproperError", "Margin",
    "Marginal", "Posterior", "Predictive", "Prior", "Progress", "Sampled", "UnmixedError", "hierarchy_gibbs",
    "importance_estimate", "null_total", "posterior", "predictive_draws", "prior_with_quantiles", "random_walk",
    "sample_posterior", "wald_limits",
]  # fmt: skip


def posterior(model: Model, data: Observations | ArrayLike, prior: Choice | Mapping[str, Choice]) -> Posterior:
    """The posterior given one sample, for a model with one or two free parameters."""
    return Posterior(maximise(model, data), prior_for(model, prior))
