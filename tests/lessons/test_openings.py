"""An experiment opens on the case that its question asked about, so the first thing seen settles the guess."""

import pytest

from support.lessons import course

# Those whose question moves away from a case in the text: the settings asked about, and the question's words for them.
ASKED = {
    "tour/tosses": ({"n": 10_000}, "10,000"),
    "likelihood/sharpen": ({"copies": 4}, "four times the data"),
    "confidence/hundred-intervals": ({"n": 1000}, "n = 1000"),
    "confidence/every-level": ({"null": 0.9}, "0.90"),
    "posterior/prior-and-data": ({"m": -60}, "to −60"),
    "prediction-and-decision/two-targets": ({"n": 175}, "As n grows"),
    "linear-model/weak-slope": ({"slope": 0.4}, "cannot be told from zero"),
    "nonlinear-regression/iterate": ({"gamma": -0.001, "steps": 1}, "hundredfold"),
    "nonlinear-regression/too-early": ({"n": 20}, "After 20 weighings"),
    "rates-and-proportions/three-scales": ({"n": 3}, "reach infinity"),
    "rates-and-proportions/odds-and-risks": ({"baseline": 0.5, "ratio": 3}, "baseline risk is 0.5"),
    "invariance/change-units": ({"units": "tenths"}, "tenths of a degree"),
    "invariance/main-axis": ({"a": 10}, "tenths of a degree"),
    "ancillarity/two-instruments": ({"rule": "shortest"}, "shorter"),
    "ancillarity/configuration": ({"gap": 8}, "from 1 to 8"),
    "exponential-families/tilt": ({"phi": 4}, "from 0 to 4"),
    "exponential-families/two-counts": ({"times": 10}, "ten times the service"),
    "two-by-two/tilted-table": ({"psi": 1.9}, "most probable"),
    "poisson-fit/beside-chi-squared": ({"n": 200, "total": 8}, "200 counts"),
    "information/identity": ({"spread": 2}, "twice as spread out"),
    "reparameterization/three-scales": ({"scale": "mean"}, "The mean"),
    "large-samples/law-of-estimate": ({"n": 1000}, "1000"),
    "large-samples/coverage-by-n": ({"n": 30}, "n = 30"),
    "large-samples/posterior-limit": ({"n": 4 * 189}, "four times the data"),
    "three-tests/one-curve": ({"scale": "logit"}, "logit"),
    "three-tests/coverage": ({"method": "likelihood"}, "likelihood interval"),
    "several-parameters/contours": ({"n0": 10}, "from 115 to 10"),
    "profile-likelihood/null-law": ({"n": 200, "curve": "slice"}, "n = 200"),
    "orthogonality/straighten": ({"nuisance": "mean"}, "to the mean"),
    "orthogonality/adjust": ({"nuisance": "rate"}, "use the rate"),
    "non-regular/shortfall": ({"n": 1000}, "n = 1000"),
    "non-regular/tails": ({"n": 1000}, "very large samples"),
    "boundary/spike": ({"n": 200}, "large samples"),
    "multimodal/pull-apart": ({"a": 8}, "±8"),
    "separation/escape": ({"last": 6}, "On reaching 6"),
    "priors/two-quantiles": ({"low": 0.45, "high": 0.75}, "0.45 to 0.75"),
    "empirical-bayes/raw-and-shrunk": ({"tau": 10}, "τ = 10"),
    "estimating-equations/race": ({"errors": "Cauchy", "n": 400}, "to 400"),
    "quasi-likelihood/weights": ({"power": 0}, "p = 0"),
    "gee/coverage": ({"clusters": 6}, "6 clusters"),
    "robust-estimation/drag": ({"value": 29}, "to 29"),
    "linear-hypotheses/dilute": ({"r": 10, "noncentrality": 8}, "r = 10"),
    "linear-hypotheses/ellipse": ({"first": 0.6, "second": 0.6}, "Both differences are 0.6"),
    "robust-estimation/contamination": ({"share": 1}, "About 1%"),
    "composite-likelihood/pairs-and-full": ({"m": 100}, "to 100"),
    "convergence/paths": ({"law": "heavy"}, "The heavy law"),
    "convergence/laws": ({"law": "heavy", "n": 256}, "as n grows"),
    "limit-theorems/flat-point": ({"p": 0.48, "n": 100}, "p = 0.48"),
    "empirical-distribution/band": ({"n": 100}, "n = 100"),
    "empirical-distribution/jackknife-median": ({"estimator": "median", "n": 80}, "As n grows"),
    "binomial-index/share-infinite": ({"n": 500}, "Over 400"),
    "binomial-index/posterior": ({"cap": 100_000}, "100,000"),
    "censoring/three-ways": ({"method": "drop", "censored": 0.5}, "drop the censored half"),
    "partial-likelihood/warp": ({"clock": "exp(t/5)"}, "exp(t/5)"),
    "partial-likelihood/follow-up": ({"years": 8}, "8 years"),
    "laplace/scales": ({"scale": "log x"}, "scale of log x"),
    "modified-root/tails": ({"n": 3}, "n = 3"),
    "missing-data/losses": ({"by": "Y2", "rho": 0.7}, "the correlation is 0.7"),
    "random-effects/lines": ({"seen": 5}, "After five days"),
    "generalised-linear-models/links": ({"kill": 99.9}, "99.9%"),
    "model-choice/coverage": ({"n": 10**6, "rho": 0.9}, "As n grows"),
    "smoothing/jolt": ({"h": 5}, "to 5 ms"),
}


@pytest.mark.parametrize("name", ASKED)
def test_it_opens_on_the_case_asked_about(name):
    settings, words = ASKED[name]
    lesson, activity = course().lesson(name.split("/")[0]), name.split("/")[1]
    guess = next(page.guess for page in lesson.pages if page.activity == activity and page.guess)
    assert words in f"{guess.question} {guess.options[guess.right]}"
    assert settings.items() <= {field.name: field.default for field in lesson.experiment(activity).fields}.items()
