"""One likelihood engine, for any model of independent observations.

Parameters go in and come out by name. Vectors and matrices are in the order of `model.names`.

>>> fit = maximise(family("gamma"), [1, 2, 3, 5, 9])  # or family("cauchy", scale=1), with a parameter known
>>> print(f"{fit.estimate['shape']:.4f} {fit.se['shape']:.4f}")  # also .loglik, .covariance, .sandwich_se, .modes
2.0263 1.1911

The log likelihood, its derivatives and the profile take arrays, which broadcast. `Likelihood(model, y)` needs no fit.

>>> shapes = np.linspace(0.5, 6, 50)
>>> fit.likelihood.log(shape=shapes[:, None], rate=[0.4, 0.5, 0.6]).shape  # or .score, .observed_information, …
(50, 3)
>>> profile = fit.given(shape=shapes)  # its .loglik is the profile, and .estimate["rate"] is λ̂ at each ψ

The three tests, of one parameter or several, and the intervals that invert them:

>>> three = maximise(family("binomial", trials=20), [3])
>>> tests = Hypothesis(three, {"p": 0.5}, SCALES["logit"])  # also .wald, at the estimate, and .p_value(statistic)
>>> print(f"{tests.wald_null:.4f} {tests.score:.4f} {tests.likelihood:.4f}")
15.0442 9.8000 10.8175
>>> [(lower, upper)] = likelihood_set(three, "p", 0.95)  # a list of pieces, as from score_set; or wald_interval

Other coordinates, and Cox and Reid's adjustment (`cox_reid` gives its curve):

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

An estimate on a bound is that bound, finite or not, with `fit.edge` set and a standard error of NaN.
`calculators.models.typed_model` makes a model from a formula, and `newton_path` shows plain Newton's method.
"""

from tui_infer.core.likelihood.families import family
from tui_infer.core.likelihood.fit import Fit, Mode, maximise
from tui_infer.core.likelihood.function import Likelihood
from tui_infer.core.likelihood.hypotheses import Hypothesis, cut_off
from tui_infer.core.likelihood.intervals import likelihood_set, score_set, span, wald_interval
from tui_infer.core.likelihood.model import POSITIVE, PROBABILITY, REAL, Model
from tui_infer.core.likelihood.newton import newton_path
from tui_infer.core.likelihood.nuisance import cox_reid, cox_reid_estimate
from tui_infer.core.likelihood.reparameterise import Reparameterised
from tui_infer.core.likelihood.scales import SCALES, Scale
from tui_infer.core.likelihood.simulation import Replicates, replicate, simulate
from tui_infer.core.likelihood.typed import Typed

__all__ = [
    "POSITIVE", "PROBABILITY", "REAL", "SCALES", "Fit", "Hypothesis", "Likelihood", "Mode", "Model", "Reparameterised",
    "Replicates", "Scale", "Typed", "cox_reid", "cox_reid_estimate", "cut_off", "family", "likelihood_set", "maximise",
    "newton_path", "replicate", "score_set", "simulate", "span", "wald_interval",
]  # fmt: skip
