"""Inference from any fit: profile sets, functions of the parameters, the three tests and r*. There is one of each.

>>> from tui_infer.core.likelihood import POSITIVE, Reparameterised, family, maximise, simulate
>>> three = maximise(family("binomial", trials=20), [3])
>>> [(lower, upper)] = likelihood_set(three, "p", 0.95)  # a list of pieces, as from score_set; or wald_interval
>>> print(f"{lower:.3f} {upper:.3f}")
0.040 0.344

The three tests, of one parameter or several:

>>> tests = Hypothesis(three, {"p": 0.5}, SCALES["logit"])  # also .wald, at the estimate, .rstar and .p_value(w)
>>> print(f"{tests.wald_null:.4f} {tests.score:.4f} {tests.likelihood:.4f}")
15.0442 9.8000 10.8175

Cox and Reid's adjustment (`cox_reid` gives its curve):

>>> by_mean = Reparameterised(
...     family("gamma"),
...     {"shape": POSITIVE, "mean": POSITIVE},
...     old=lambda shape, mean: (shape, shape / mean),
...     new=lambda shape, rate: (shape, shape / rate),
... )
>>> print(f"{cox_reid_estimate(maximise(by_mean, [1, 2, 3, 5, 9]), 'shape'):.6f}")
1.680565

Simulation is the same code, with a sample in each row of `y`. Every result then has an entry for each row.

>>> model = family("uniform", lower=0)
>>> y = simulate(model, {"upper": 2}, n=10, reps=5000, rng=np.random.default_rng(1))
>>> rejected = Hypothesis(maximise(model, y), {"upper": 2}).likelihood > cut_off(0.95)
>>> print(f"{rejected.mean():.1f}")
0.1
"""

from tui_infer.core.distributions import cut_off
from tui_infer.core.inference import uniform
from tui_infer.core.inference.coverage import Replicates, replicates
from tui_infer.core.inference.cox_reid import cox_reid, cox_reid_estimate
from tui_infer.core.inference.hypotheses import Hypothesis
from tui_infer.core.inference.intervals import score_set, wald_interval
from tui_infer.core.inference.nulls import statistics_at_zero
from tui_infer.core.inference.profile import (
    Sets,
    estimate_of,
    likelihood_limits,
    likelihood_set,
    profile_deviance,
    span,
    successive_sets,
)
from tui_infer.core.inference.rstar import rstar_limits
from tui_infer.core.inference.scales import SCALES, Scale

__all__ = [
    "SCALES", "Hypothesis", "Replicates", "Scale", "Sets", "cox_reid", "cox_reid_estimate", "cut_off", "estimate_of",
    "likelihood_limits", "likelihood_set", "profile_deviance", "replicates", "rstar_limits", "score_set", "span",
    "statistics_at_zero", "successive_sets", "uniform", "wald_interval",
]  # fmt: skip
