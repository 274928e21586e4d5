import math

import numpy as np
import pytest
from scipy import stats

from tui_infer.core import distributions as d
from tui_infer.errors import UserError

PEERS = [
    (d.Normal(2, 3), stats.norm(2, 3)),
    (d.StudentT(4.5), stats.t(4.5)),
    (d.ChiSquared(3), stats.chi2(3)),
    (d.F(5, 11), stats.f(5, 11)),
    (d.LogNormal(0.5, 0.7), stats.lognorm(0.7, scale=math.exp(0.5))),
    (d.Logistic(-1, 2), stats.logistic(-1, 2)),
    (d.Cauchy(1, 0.5), stats.cauchy(1, 0.5)),
    (d.Exponential(0.25), stats.expon(scale=4)),
    (d.Gamma(22.5, 4), stats.gamma(22.5, scale=0.25)),
    (d.Weibull(1.7, 3), stats.weibull_min(1.7, scale=3)),
    (d.Beta(1.5, 4), stats.beta(1.5, 4)),
    (d.Uniform(-1, 3), stats.uniform(-1, 4)),
    (d.Bernoulli(0.35), stats.bernoulli(0.35)),
    (d.Binomial(40, 0.3), stats.binom(40, 0.3)),
    (d.Poisson(3.1), stats.poisson(3.1)),
    (d.NegativeBinomial(6, 1.5), stats.nbinom(1.5, 0.2)),
]
LAWS = [law for law, _ in PEERS]
each_pair = pytest.mark.parametrize(("law", "peer"), PEERS, ids=[law.name for law in LAWS])
each_law = pytest.mark.parametrize("law", LAWS, ids=[law.name for law in LAWS])
POINTS = np.array([-7, -1, 0, 0.01, 0.5, 1, 2, 2.5, 3, 12, 40, 41])
PROBABILITIES = np.array([1e-6, 0.025, 0.3, 0.5, 0.9, 0.9999])


def close(expected, rel=1e-11):
    return pytest.approx(expected, rel=rel, abs=0, nan_ok=True)


def test_every_family_is_listed_and_compared():
    assert list(d.FAMILIES.values()) == [type(law) for law in LAWS]


@each_pair
def test_agrees_with_scipy_at_ordinary_values(law, peer):
    assert law.density(POINTS) == close(peer.pmf(POINTS) if law.discrete else peer.pdf(POINTS))
    assert law.cdf(POINTS) == close(peer.cdf(POINTS))
    assert law.sf(POINTS) == close(peer.sf(POINTS))
    assert law.quantile(PROBABILITIES) == close(peer.ppf(PROBABILITIES), 1e-9)
    assert law.upper_quantile(PROBABILITIES) == close(peer.isf(PROBABILITIES), 1e-9)
    assert (law.expectation(), law.variance()) == close((peer.mean(), peer.var()))
    assert law.support() == peer.support()


@each_law
def test_floats_give_floats_that_match_the_arrays(law):
    for method, arguments in ((law.log_density, POINTS), (law.sf, POINTS), (law.quantile, PROBABILITIES)):
        singly = [method(float(argument)) for argument in arguments]
        assert {type(value) for value in singly} == {float}
        assert singly == close(method(arguments), 1e-14)


@each_law
def test_each_parameter_broadcasts(law):
    given = {name: getattr(law, name) for name in law.parameters}
    for name, value in given.items():
        values = np.array([[value], [2.0 * value]])
        batch = type(law)(**given | {name: values})
        singles = [type(law)(**given | {name: float(each)}) for each in values[:, 0]]
        for method in ("density", "cdf", "sf", "quantile", "upper_quantile"):
            for argument in (np.array([0, 0.2, 1]), 0.0, 0.2, 1.0):
                expected = np.array([np.atleast_1d(getattr(single, method)(argument)) for single in singles])
                assert getattr(batch, method)(argument) == close(expected)
        assert batch.sample(np.random.default_rng(1)).shape == (2, 1)
        assert batch.sample(np.random.default_rng(1), (2, 5)).shape == (2, 5)


@each_law
def test_ends_and_missing_values(law):
    ends = np.array([-math.inf, math.inf, math.nan])
    assert law.cdf(ends) == close([0, 1, math.nan])
    assert law.sf(ends) == close([1, 0, math.nan])
    assert law.density(ends) == close([0, 0, math.nan])
    assert law.quantile(np.array([0, 1, 1.5, math.nan])) == close([*law.support(), math.nan, math.nan])


@each_law
def test_samples_follow_the_law(law):
    draws = law.sample(np.random.default_rng(5), 20_000)
    points = law.quantile(np.array([0.1, 0.5, 0.9]))
    assert np.mean(draws[:, None] <= points, axis=0) == pytest.approx(law.cdf(points), abs=0.015)


@pytest.mark.parametrize(
    ("family", "values", "message"),
    [
        (d.Normal, {"sd": -1}, "sd is -1, but must be a finite number above 0"),
        (d.Normal, {"men": 1}, "Did you mean 'mean'"),
        (d.F, {"df1": 3}, "needs a value for df2"),
        (d.Binomial, {"trials": 2.5, "p": 0.5}, "whole number"),
        (d.Poisson, {"mean": math.nan}, "mean is nan"),
        (d.Uniform, {"lower": 2}, "must be below upper"),
    ],
)
def test_a_users_parameters_are_checked(family, values, message):
    with pytest.raises(UserError, match=message) as caught:
        family.checked(values, "parameters")
    assert caught.value.field == "parameters"


def test_standard_parameters_may_be_left_out():
    assert d.Normal.checked({"sd": 2}) == d.Normal(0, 2)
