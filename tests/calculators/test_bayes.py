import math

import numpy as np
import pytest
from scipy import stats

from tui_infer import calculate
from tui_infer.errors import UserError

COUNTS = [5, 3, 0, 2, 0, 3, 2, 3, 6, 1]
Y = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]


def codes(report):
    return {warning["code"] for warning in report.warnings}


@pytest.mark.parametrize(
    "prior", ["mean ~ gamma(2, 0.5)", "Gamma(2,1/2)", "mean~gamma(rate=0.5, shape=2);", "gamma(2, rate = .5)"]
)
def test_poisson_counts_with_a_gamma_prior(prior):
    report = calculate("bayes", y=COUNTS, family="poisson", prior=prior, null="mean=4", predict=2, level=0.9)
    law, ahead = stats.gamma(27, scale=1 / 10.5), stats.nbinom(27, 10.5 / 11.5)
    summaries = (law.mean(), law.std(), law.median(), *law.interval(0.9))
    assert tuple(report.tables["parameters"]["mean"].values()) == pytest.approx(summaries)
    values = report.values
    assert values["log_marginal"] == pytest.approx(-21.7400402671)
    assert values["bayes_factor"] == pytest.approx(law.pdf(4) / stats.gamma.pdf(4, 2, scale=2))
    assert (values["predict_lower"], values["predict_upper"]) == ahead.interval(0.9)
    assert (values["predict_density"], values["predict_cdf"]) == pytest.approx((ahead.pmf(2), ahead.cdf(2)))
    lower = report.tables["likelihood"]["mean"]["lower"]
    assert 2 * (25 * math.log(2.5 / lower) - 25 + 10 * lower) == pytest.approx(stats.chi2.ppf(0.9, 1))
    assert not report.warnings


def test_a_typed_density_with_a_cauchy_prior():
    logpdf = "-log(2*pi*s^2)/2 - (y-m)^2/(2*s^2)"
    report = calculate("bayes", y=Y, logpdf=logpdf, start="m=0", fix="s=1.2", prior="m ~ cauchy(0, 0.5)")
    assert report.tables["parameters"]["m"]["lower"] == pytest.approx(0.604830978126)  # R's integrate
    assert report.values["log_marginal"] == pytest.approx(-18.4805583554)


@pytest.mark.parametrize("prior", ["mean ~ flat; sd ~ jeffreys", "sd ~ jeffreys, mean ~ flat"])
def test_the_credible_interval_that_is_students(prior):
    report = calculate("bayes", y=Y, family="normal", prior=prior, null="mean=0")
    row = report.tables["parameters"]["mean"]
    assert (row["lower"], row["upper"]) == pytest.approx(stats.ttest_1samp(Y, 0).confidence_interval())
    assert math.isnan(report.values["log_marginal"]) and math.isnan(report.values["bayes_factor"])


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"y": COUNTS, "family": "poisson", "prior": "gamma(200, 10)"}, {"conflict"}),
        ({"y": COUNTS, "family": "poisson", "prior": "gamma(0.001, 0.001)"}, set()),
        ({"y": [0, 0, 0], "family": "bernoulli", "prior": "jeffreys", "null": "p=1"}, set()),
        ({"y": [1] * 40, "family": "bernoulli", "prior": "uniform(0, 0.5)"}, {"conflict"}),
        ({"y": Y, "family": "normal", "prior": "mean ~ cauchy(-90, 1), sd ~ gamma(2, 2)"}, {"conflict"}),
        ({"y": [-9, 9], "family": "cauchy", "fix": "scale=1", "prior": "flat"}, {"multimodal"}),
        ({"y": [1, 2], "family": "uniform", "fix": "lower=0", "prior": "flat"}, {"heavy-tails", "non-regular"}),
        ({"y": [3], "family": "normal", "prior": "mean ~ normal(0, 5); sd ~ gamma(2, 1)"}, set()),
        ({"y": np.sin(np.arange(3000)), "family": "logistic", "prior": "jeffreys"}, {"approximation"}),
    ],
)
def test_warnings_and_plots(fields, expected):
    report = calculate("bayes", **fields)
    assert codes(report) == expected
    for plot in report.plots():
        assert np.isfinite(plot.marks[0].segments()).all(axis=0).any()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"prior": "mean ~ flat"}, "'sd' has no prior"),
        ({"prior": "mu ~ flat"}, "no free parameter 'mu'"),
        ({"prior": "sd ~ flat; sd ~ flat"}, "two priors"),
        ({"prior": "normal(0, 1)"}, "say which parameter"),
        ({"prior": "mean ~ normal(0, 1"}, "not of the form"),
        ({"prior": "mean ~ gama(1, 1)"}, "Did you mean 'gamma'"),
        ({"prior": "mean ~ normal(0, 1, 2)"}, r"normal\(mean, sd\)"),
        ({"prior": "mean ~ normal(0, -1)"}, "above 0"),
        ({"prior": "mean ~ normal(0, x)"}, "'x'"),
        ({"prior": "flat(0, 1)"}, "uniform"),
        ({"prior": "mean ~ poisson(3); sd ~ flat"}, "continuous"),
        ({"prior": "mean ~ flat; sd ~ uniform(-2, -1)"}, "no probability"),
        ({"prior": "flat", "y": [1, 2]}, "improper"),
        ({"prior": "a ~ jeffreys; b ~ flat", "family": "beta", "y": [0.2, 0.3]}, "depends on b"),
        ({"prior": "jeffreys", "family": None, "logpdf": "-(y-m)^2", "start": "m=0"}, "built-in"),
    ],
)
def test_bad_priors(fields, message):
    with pytest.raises(UserError, match=message) as raised:
        calculate("bayes", **{"y": Y, "family": "normal", **fields})
    assert raised.value.field == "prior"
