import doctest
import math

import numpy as np
import pytest
from scipy import integrate, special, stats

import tui_infer.core.posterior
from tui_infer.calculators.models import typed_model
from tui_infer.core.distributions import Beta, Cauchy, Gamma, LogNormal, Normal, Uniform
from tui_infer.core.likelihood import family
from tui_infer.core.posterior import ImproperError, Predictive, posterior, prior_with_quantiles
from tui_infer.errors import UserError

Y = np.array([1.2, 2.4, 1.3, 1.3, 0.1, 1.0, 1.8, 0.8, 4.6, 1.4])


def typed(logpdf, y, **start):
    return typed_model(logpdf, start, np.asarray(y, dtype=float))


def assert_is(marginal, law, tolerance=2e-6):
    """Each summary is within a share of the law's spread, and a far quantile within that share of itself."""
    spread = law.ppf(0.9) - law.ppf(0.1)
    for p in (0.025, 0.5, 0.975):
        assert abs(marginal.quantile(p) - law.ppf(p)) <= tolerance * max(spread, abs(law.ppf(p) - law.median()))
    assert marginal.sd == pytest.approx(law.std(), rel=tolerance, abs=0)
    assert marginal.mean == pytest.approx(law.mean(), rel=0, abs=tolerance * spread)


def test_the_example_in_the_docstring():
    outcome = doctest.testmod(tui_infer.core.posterior, extraglobs={"np": np})
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("n", [1, 12, 10**6])
@pytest.mark.parametrize("unit", [1e-100, 1, 1e80])
@pytest.mark.parametrize(("centre", "sd"), [(0, 10), (300, 1), (3, 1e-5), (0, 1e9)])
def test_normal_mean(n, unit, centre, sd):
    y = 2 + np.sin(np.arange(n))
    found = posterior(family("normal", sd=unit), y * unit, Normal(centre * unit, sd * unit))
    precision = n + sd**-2
    assert_is(found.marginals["mean"], stats.norm(unit * (y.sum() + centre / sd**2) / precision, unit / precision**0.5))
    within = -(n - 1) / 2 * math.log(2 * math.pi) - n * y.var() / 2 - math.log(n) / 2 - n * math.log(unit)
    between = stats.norm.logpdf(y.mean(), centre, math.sqrt(sd**2 + 1 / n))
    assert found.log_marginal == pytest.approx(within + between, rel=1e-12, abs=1e-7)


@pytest.mark.parametrize(("successes", "trials"), [(0, 1), (0, 10), (10, 10), (3, 10), (0, 10**9), (10**6, 10**6)])
@pytest.mark.parametrize(("prior", "a", "b"), [("jeffreys", 0.5, 0.5), ("flat", 1, 1), (Beta(0.05, 0.1), 0.05, 0.1)])
def test_a_probability(successes, trials, prior, a, b):
    found = posterior(family("binomial", trials=trials), [successes], prior)
    after = (float(a + successes), float(b + trials - successes))
    assert_is(found.marginals["p"], stats.beta(*after), 2e-5)
    exact = math.log(math.comb(trials, successes)) + special.betaln(*after) - special.betaln(a, b)
    assert found.log_marginal == pytest.approx(exact, abs=2e-5)


@pytest.mark.parametrize("y", [[0, 0, 0], [5, 3, 0], [10**9, 10**9 + 5]])
@pytest.mark.parametrize(
    ("prior", "a", "b"),
    [("jeffreys", 0.5, 0), ("flat", 1, 0), (Gamma(0.01, 0.01), 0.01, 0.01), (Gamma(900, 3), 900, 3)],
)
def test_poisson_mean_and_the_next_count(y, prior, a, b):
    found = posterior(family("poisson"), y, prior)
    shape, rate = a + sum(y), b + len(y)
    assert_is(found.marginals["mean"], stats.gamma(shape, scale=1 / rate))
    assert Predictive(found).interval() == stats.nbinom(shape, rate / (rate + 1)).interval(0.95)
    assert math.isnan(found.log_marginal) == isinstance(prior, str)


@pytest.mark.parametrize("unit", [1e-110, 1, 1e110])
@pytest.mark.parametrize("n", [1, 10])
def test_exponential_rate_and_the_next_wait(unit, n):
    found, total = posterior(family("exponential"), Y[:n] * unit, "jeffreys"), Y[:n].sum() * unit
    assert_is(found.marginals["rate"], stats.gamma(n, scale=1 / total))
    assert Predictive(found).interval() == pytest.approx(stats.lomax(n, scale=total).interval(0.95), rel=1e-5, abs=0)


@pytest.mark.parametrize(("n", "origin", "unit"), [(2, 0, 1), (5, 0, 1e-90), (10, 1e8, 1), (10**6, 0, 1e90)])
@pytest.mark.parametrize(("prior", "lost"), [("jeffreys", 0), ({"mean": "flat", "sd": "jeffreys"}, 1)])
def test_normal_mean_and_sd(n, origin, unit, prior, lost):
    y, df = origin + unit * np.resize(Y, n), n - lost
    found, root = posterior(family("normal"), y, prior), y.std() * math.sqrt(n)
    mean, sd = found.marginals.values()
    t = stats.t(df, y.mean(), root / math.sqrt(n * df))
    assert mean.interval() == pytest.approx(t.interval(0.95), rel=0, abs=1e-5 * (t.ppf(0.975) - t.median()))
    assert sd.interval() == pytest.approx(root / np.sqrt(stats.chi2.ppf([0.975, 0.025], df)), rel=1e-5, abs=0)
    assert mean.sd == pytest.approx(t.std() if df > 1 else math.nan, rel=1e-5, abs=0, nan_ok=True)
    expected = root / math.sqrt(2) / special.poch((df - 1) / 2, 0.5) if df > 1 else math.inf
    assert sd.mean == pytest.approx(expected, rel=1e-5, abs=0)
    ahead = stats.t(df, y.mean(), root * math.sqrt((1 + 1 / n) / df)).interval(0.95)
    assert Predictive(found).interval() == pytest.approx(ahead, rel=0, abs=1e-4 * np.ptp(ahead))


@pytest.mark.parametrize("unit", [1e-40, 1e6])
def test_gamma_shape_and_rate_are_strongly_correlated(unit):
    y = unit * np.random.default_rng(1).gamma(400, size=30)
    found = posterior(family("gamma"), y, "jeffreys")
    n, gap = len(y), math.log(y.mean()) - np.log(y).mean()
    shape = np.linspace(20, 2500, 20001)  # the rate integrates out exactly
    logs = special.gammaln(n * shape) - n * special.gammaln(shape) - n * shape * (math.log(n) + gap)
    weights = np.exp(logs - logs.max()) * np.sqrt(shape * special.polygamma(1, shape) - 1)
    mean = np.average(shape, weights=weights)
    assert found.marginals["shape"].mean == pytest.approx(mean, rel=1e-6)
    assert found.marginals["rate"].mean * y.mean() == pytest.approx(mean, rel=1e-6)


def test_only_the_prior_tells_two_parameters_apart():
    found = posterior(typed("-(y-a-b)^2/2", Y, a=0, b=1), Y, Normal(0, 1000))
    covariance = np.linalg.inv(len(Y) * np.ones((2, 2)) + np.eye(2) / 1e6)
    assert_is(found.marginals["a"], stats.norm(covariance[0].sum() * Y.sum(), math.sqrt(covariance[0, 0])))


@pytest.mark.parametrize("n", [1, 2, 3, 10, 10**5])
def test_a_support_that_moves_gives_pareto(n):
    y = np.resize(Y, n) * 1e7
    found = posterior(family("uniform", lower=0), y, "jeffreys")
    assert_is(found.marginals["upper"], stats.pareto(n, scale=y.max()))
    upper = y.max() * (0.025 * (n + 1)) ** (-1 / n) if n < 39 else y.max() * 0.975 * (n + 1) / n
    assert Predictive(found).quantile(0.975) == pytest.approx(upper, rel=1e-5)


def test_two_ends_that_move():
    found, n, width = posterior(family("uniform"), Y, "flat"), len(Y), np.ptp(Y)
    assert_is(found.marginals["upper"], stats.lomax(n - 2, Y.max(), width))
    window = posterior(typed("-log(2*w) + log(sign(w - abs(y-m)))", Y, m=2, w=5), Y, "flat")
    assert window.marginals["w"].mean == pytest.approx(width / 2 * (n - 1) / (n - 3), rel=1e-4)


def test_one_cauchy_observation_has_limits_but_no_mean():
    location = posterior(family("cauchy", scale=2), [3], "flat").marginals["location"]
    assert location.interval(0.999) == pytest.approx(stats.cauchy(3, 2).interval(0.999))
    assert math.isnan(location.mean) and math.isnan(location.sd)


@pytest.mark.parametrize("gap", [10, 1e6])
def test_two_modes_far_apart(gap):
    location = posterior(family("cauchy", scale=1), [-gap, gap], "flat").marginals["location"]
    assert location.sd == pytest.approx(math.hypot(gap, 1))
    assert location.peaks == pytest.approx([-gap, gap], abs=1)


def test_a_mode_at_the_prior_and_another_at_the_data():
    found = posterior(family("cauchy", scale=1e-3), [5000], Cauchy(0, 2e-3))
    assert found.log_marginal == pytest.approx(stats.cauchy.logpdf(5000, 0, 3e-3))
    assert found.marginals["location"].mean == pytest.approx(5000 * 2 / 3)


def test_a_prior_that_ends_short_of_the_data():
    found = posterior(family("normal", sd=1), [30], Uniform(0, 1))
    assert_is(found.marginals["mean"], stats.truncnorm(-30, -29, 30))


def test_a_prior_is_cut_down_to_the_parameters_range():
    found = posterior(family("normal", mean=0), Y, Cauchy(0, 1))
    total, _ = integrate.quad(lambda sd: stats.norm.pdf(Y, 0, sd).prod() * stats.halfcauchy.pdf(sd), 0, 200, epsabs=0)
    assert found.log_marginal == pytest.approx(math.log(total))


def test_a_prior_that_only_just_falls_away_is_proper():
    found = posterior(family("poisson"), [0], Gamma(0.001, 0.001))
    assert found.log_marginal == pytest.approx(0.001 * math.log(0.001 / 1.001))
    assert posterior(family("t"), Y, LogNormal(0, 5)).marginals["df"].sd < math.inf
    assert posterior(family("t"), Y, "jeffreys").marginals["df"].mean == math.inf  # the prior falls as 1/df²


@pytest.mark.parametrize(
    ("model", "y", "prior"),
    [
        (family("uniform", lower=0), [3], "flat"),  # as log θ
        (family("normal", mean=0), [3e-50], "flat"),  # as log θ
        (family("normal", mean=0), [0, 0], "jeffreys"),
        (family("t"), Y, "flat"),
        (family("normal"), [1], "jeffreys"),
        (family("normal"), [1], {"mean": "flat", "sd": "jeffreys"}),
        (family("normal"), [1e6, 2e6], "flat"),
        (family("normal"), [7, 7, 7], "jeffreys"),
        (family("cauchy"), [1, 1, 1, 2], "jeffreys"),
        (family("gamma"), [2, 2, 2], "flat"),
        (family("weibull"), np.resize(Y, 200), "flat"),  # in the scale, wherever the shape is below 1/n
        (family("negative-binomial"), np.resize([0, 1, 5, 90, 2], 500), "flat"),
        (typed("-(y-a-b)^2/2", Y, a=0, b=1), Y, "flat"),
        (typed("y*a - log(1+exp(a))", [1, 1], a=0), [1, 1], "flat"),  # level until the formula overflows
        (typed("-log(sqrt(9+(y-m)^2)) - log(log(9+(y-m)^2))", [1], m=0), [1], "flat"),  # as log log θ
    ],
)
def test_an_improper_posterior_is_refused(model, y, prior):
    with pytest.raises(ImproperError):
        posterior(model, y, prior)


def test_a_tail_goes_on_where_a_typed_formula_overflows():
    found = posterior(typed("y*a - log(1+exp(a))", [1], a=0), [1], Cauchy(0, 2.5))
    assert found.marginals["a"].quantile(0.9999) == pytest.approx(stats.cauchy.isf(0.00005, 0, 2.5), rel=1e-4)
    assert found.marginals["a"].mean == math.inf


@pytest.mark.parametrize("prior", [Cauchy(0, 1), Normal(0, 1000), Uniform(-1000, 1000)])
@pytest.mark.parametrize("logpdf", ["y*a - log(1+exp(a))", "y*log(1/(1+exp(-a))) + (1-y)*log(1 - 1/(1+exp(-a)))"])
def test_a_symmetric_prior_for_a_logit_gives_even_odds(logpdf, prior):
    assert posterior(typed(logpdf, [1], a=0), [1], prior).log_marginal == pytest.approx(math.log(0.5))


def test_data_that_the_prior_rules_out():
    with pytest.raises(UserError, match="impossible"):
        posterior(family("uniform", lower=0), [3], Uniform(0, 2))


@pytest.mark.parametrize(("n", "factor"), [(100, 1.500574), (10_000, 14.65355)])
def test_lindleys_paradox(n, factor):
    found = posterior(family("normal", sd=n**-0.5), [1.959964 / math.sqrt(n)], Normal(0, 1))
    assert math.exp(found.log_bayes_factor({"mean": 0})) == pytest.approx(factor, rel=1e-6)


def test_a_bayes_factor_with_a_nuisance_parameter_is_savage_and_dickeys_ratio():
    found = posterior(family("normal"), Y, {"mean": Cauchy(0, 1), "sd": "jeffreys"})
    ratio = found.marginals["mean"].density(0.5) / stats.cauchy.pdf(0.5)
    assert math.exp(found.log_bayes_factor({"mean": 0.5})) == pytest.approx(ratio, rel=1e-6)
    assert math.isnan(found.log_bayes_factor({"sd": 1}))


def test_grouped_data_give_the_exact_posterior():
    y = np.random.default_rng(2).gamma(3, size=20_000)
    prior = {"shape": Gamma(2, 1), "rate": Gamma(2, 1)}
    grouped = posterior(typed("shape*log(rate*y) - log(y) - rate*y - lgamma(shape)", y, shape=2, rate=1), y, prior)
    exact = posterior(family("gamma"), y, prior)
    assert grouped.likelihood.cost < 1000
    assert grouped.log_marginal == pytest.approx(exact.log_marginal, abs=1e-4)
    assert grouped.marginals["rate"].interval() == pytest.approx(exact.marginals["rate"].interval(), rel=1e-6)


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("beta", stats.beta(0.3, 0.6)),
        ("beta", stats.beta(40, 9e5)),
        ("gamma", stats.gamma(0.1, scale=1e-20)),
        ("gamma", stats.gamma(5000, scale=3)),
        ("normal", stats.norm(-4e9, 20)),
    ],
)
def test_a_prior_from_two_quantiles(name, law):
    fitted = prior_with_quantiles(name, {0.9: law.ppf(0.9), 0.2: law.ppf(0.2)})
    assert (fitted.expectation(), fitted.variance()) == pytest.approx(law.stats(), rel=1e-6, abs=0)


@pytest.mark.parametrize("quantiles", [{0.1: 0.5, 0.9: 0.2}, {0.1: 0.5, 0.9: 1.5}, {0: 0.1, 0.5: 0.2}])
def test_impossible_quantiles(quantiles):
    with pytest.raises(UserError, match="must rise"):
        prior_with_quantiles("beta", quantiles)
