"""The tests, the intervals and the cases where theory fails, against closed forms."""

import doctest
import math

import numpy as np
import pytest
from scipy import stats

from tui_infer.core import likelihood as engine
from tui_infer.core.inference import (
    SCALES,
    Hypothesis,
    cox_reid,
    cox_reid_estimate,
    likelihood_set,
    replicates,
    score_set,
    wald_interval,
)
from tui_infer.core.likelihood import (
    POSITIVE,
    REAL,
    Likelihood,
    Reparameterised,
    family,
    maximise,
    newton_path,
    simulate,
    simulated_fits,
)

CUT = stats.chi2.ppf(0.95, 1)
HOURS = np.array([3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487.0])
BY_MEAN = Reparameterised(
    family("gamma"),
    {"shape": POSITIVE, "mean": POSITIVE},
    old=lambda shape, mean: (shape, shape / mean),
    new=lambda shape, rate: (shape, shape / rate),
)


def test_the_examples_in_the_docstring():
    assert doctest.testmod(engine, extraglobs={"np": np}).failed == 0


@pytest.mark.parametrize("model, y", [(family("binomial", trials=20), [3]), (family("bernoulli"), [1] * 3 + [0] * 17)])
def test_three_of_twenty_against_a_half(model, y):
    fit = maximise(model, y)
    tests, on_logit = Hypothesis(fit, {"p": 0.5}), Hypothesis(fit, {"p": 0.5}, SCALES["logit"])
    assert [tests.wald_null, tests.score, tests.likelihood, tests.wald] == pytest.approx(
        [9.8, 9.8, 10.817524, 19.215686]
    )
    assert on_logit.wald_null == pytest.approx(15.0442, abs=5e-5)
    assert (on_logit.score, on_logit.likelihood) == (tests.score, tests.likelihood)
    assert score_set(fit, "p")[0] == pytest.approx(tuple(stats.binomtest(3, 20).proportion_ci(method="wilson")))
    assert wald_interval(fit, "p") == pytest.approx(0.15 + np.array([-1, 1]) * math.sqrt(CUT * 0.15 * 0.85 / 20))


@pytest.mark.parametrize("scale", SCALES.values(), ids=SCALES)
def test_a_wald_interval_inverts_the_test_on_its_scale(scale):
    fit = maximise(family("binomial", trials=50), [14])
    limits = np.array(wald_interval(fit, "p", 0.95, scale))
    assert limits[0] < 0.28 < limits[1]
    assert Hypothesis(fit, {"p": limits}, scale).wald == pytest.approx([CUT, CUT])


def test_tests_of_two_parameters():
    n, mean, var = HOURS.size, HOURS.mean(), HOURS.var()
    tests = Hypothesis(maximise(family("normal"), HOURS), {"sd": 100, "mean": 50})
    ratio = (var + (mean - 50) ** 2) / 100**2
    assert tests.likelihood == pytest.approx(n * (ratio - 1 - math.log(var / 100**2)))
    assert tests.score == pytest.approx(n * (mean - 50) ** 2 / 100**2 + n * (ratio - 1) ** 2 / 2)
    assert tests.wald == pytest.approx(n * ((mean - 50) ** 2 + 2 * (var**0.5 - 100) ** 2) / var)
    assert tests.wald_null == pytest.approx(tests.wald * var / 100**2)
    assert tests.p_value(3) == pytest.approx(math.exp(-1.5))


def test_the_mean_is_orthogonal_to_the_gamma_shape():
    fit = maximise(BY_MEAN, [1, 2, 3, 5, 9])
    assert fit.estimate == pytest.approx({"shape": 2.026255, "mean": 4})
    assert fit.likelihood.expected_information(shape=3, mean=7)[0, 1] == pytest.approx(0, abs=1e-14)
    assert fit.given(shape=[0.1, 1, 30]).estimate["mean"] == pytest.approx([4, 4, 4])
    assert cox_reid_estimate(fit, "shape") == pytest.approx(1.680565)
    assert cox_reid(fit, "shape", 3) == pytest.approx(fit.given(shape=3).loglik - math.log(5 * 3 / 16) / 2)


def test_cox_and_reid_give_a_normal_variance_its_usual_divisor():
    assert cox_reid_estimate(maximise(family("normal"), HOURS), "sd") == pytest.approx(HOURS.std(ddof=1))


def test_a_canonical_parameter_has_observed_information_equal_to_expected():
    canonical = Reparameterised(
        family("poisson"), {"phi": REAL}, old=lambda p: (np.exp(p),), new=lambda m: (np.log(m),)
    )
    likelihood = Likelihood(canonical, [0, 4, 9])
    for information in (likelihood.observed_information, likelihood.expected_information):
        assert information(phi=0.3)[0, 0] == pytest.approx(3 * math.exp(0.3))
    assert maximise(canonical, [0, 0, 0]).estimate["phi"] == -np.inf


def test_the_profile_does_not_depend_on_the_nuisance_parameter_chosen():
    by_rate, by_mean = maximise(family("gamma"), HOURS), maximise(BY_MEAN, HOURS)
    assert likelihood_set(by_mean, "shape")[0] == pytest.approx(likelihood_set(by_rate, "shape")[0])


def test_the_sandwich_for_a_poisson_mean_is_the_sample_variance():
    assert maximise(family("poisson"), HOURS).sandwich_se["mean"] == pytest.approx(HOURS.std() / math.sqrt(12))


@pytest.mark.parametrize("unit", [1e-110, 1e-9, 3600, 1e110])
@pytest.mark.parametrize("name, power", [("gamma", -1), ("weibull", 1), ("cauchy", 1), ("logistic", 1), ("uniform", 1)])
def test_units_change_only_the_units(name, power, unit):
    plain, scaled = maximise(family(name), HOURS), maximise(family(name), unit * HOURS[::-1])
    key = plain.model.names[1]
    before, after = ([fit.estimate[key], fit.se[key], *likelihood_set(fit, key)[0]] for fit in (plain, scaled))
    assert np.array(after) / unit**power == pytest.approx(before, rel=1e-8, nan_ok=True)


@pytest.mark.parametrize("name", ["normal", "cauchy", "logistic"])
def test_a_far_origin_moves_only_the_location(name):
    y = np.tile(HOURS, 3)
    plain, moved = maximise(family(name), y), maximise(family(name), y + 1e12)
    location, scale = plain.model.names
    assert np.array(likelihood_set(moved, location)[0]) - 1e12 == pytest.approx(
        likelihood_set(plain, location)[0], 1e-5
    )
    assert likelihood_set(moved, scale)[0] == pytest.approx(likelihood_set(plain, scale)[0], 1e-5)


def test_two_cauchy_values_far_apart_have_two_modes_and_a_minimum_between():
    fit = maximise(family("cauchy", scale=1), [-3, 3])
    assert sorted(mode.estimate["location"] for mode in fit.modes) == pytest.approx([-(8**0.5), 8**0.5])
    assert newton_path(fit.likelihood, {"location": 0.5}, 8)["location"][-1] == pytest.approx(0, abs=1e-12)
    assert fit.likelihood.observed_information(location=0)[0, 0] < 0


def test_a_set_in_pieces():
    """For y = ±a the likelihood is 1/{(θ² − a² + 1)² + 4a²}."""
    reach = 2 * 10 * math.sqrt(math.expm1(CUT / 2))
    inner, outer = math.sqrt(99 - reach), math.sqrt(99 + reach)
    pieces = likelihood_set(maximise(family("cauchy", scale=1), [-10, 10]), "location")
    assert np.ravel(pieces) == pytest.approx([-outer, -inner, inner, outer])


def test_a_batch_finds_the_highest_mode():
    model = family("cauchy", scale=1)
    y = simulate(model, {"location": 0}, 4, 3000, np.random.default_rng(3))
    fit = maximise(model, y)
    near_data = y.T + np.linspace(-1, 1, 11)[:, None, None]
    assert np.all(fit.likelihood.log(location=near_data) <= fit.loglik + 1e-9)


@pytest.mark.parametrize(
    "model, y, name, estimate, limits",
    [
        (family("poisson"), [0] * 5, "mean", 0, (0, CUT / 10)),
        (family("bernoulli"), [1] * 3, "p", 1, (math.exp(-CUT / 6), 1)),
        (family("uniform", lower=0), [1, 4, 2], "upper", 4, (4, 4 * math.exp(CUT / 6))),
        (family("uniform"), [0, 4, 2], "lower", 0, (4 - 4 * math.exp(CUT / 6), 0)),
        (family("negative-binomial"), [0] * 4, "mean", 0, (0, np.inf)),
        (family("negative-binomial"), [0] * 4, "size", np.nan, (0, np.inf)),
    ],
)
def test_estimates_on_a_bound(model, y, name, estimate, limits):
    fit = maximise(model, y)
    assert fit.estimate[name] == pytest.approx(estimate, abs=0, nan_ok=True)
    assert likelihood_set(fit, name) == [pytest.approx(limits, rel=1e-8)]
    assert np.isnan([fit.se[name], *wald_interval(fit, name)]).all()


def test_light_tails_send_degrees_of_freedom_to_infinity():
    y = np.array([0.1, -0.5, 1, 0.3])
    fit = maximise(family("t"), y)
    assert (fit.estimate["df"], fit.loglik) == pytest.approx((np.inf, stats.norm.logpdf(y).sum()), rel=1e-12)
    [(lower, upper)] = likelihood_set(fit, "df")
    assert (2 * (fit.loglik - stats.t.logpdf(y, lower).sum()), upper) == pytest.approx((CUT, np.inf))


def test_the_other_parameter_takes_its_limiting_value():
    y = np.array([0.9, 1.1, 1.3, 0.7])
    fit = maximise(family("f"), y)
    df = fit.estimate["df1"] * np.array([1 - 1e-5, 1, 1 + 1e-5])
    in_the_limit = (stats.chi2.logpdf(df * y[:, None], df) + np.log(df)).sum(axis=0)
    assert (fit.estimate["df2"], in_the_limit.argmax(), fit.loglik) == (np.inf, 1, pytest.approx(in_the_limit[1]))


@pytest.mark.parametrize(
    "name, known, limit",
    [
        ("normal", {}, [0.1, 0]),
        ("lognormal", {}, [math.log(0.1), 0]),
        ("logistic", {}, [0.1, 0]),
        ("cauchy", {"location": 0.1}, [0]),
        ("gamma", {}, [np.inf, np.inf]),
        ("beta", {}, [np.inf, np.inf]),
        ("weibull", {}, [np.inf, 0.1]),
        ("weibull", {"scale": 0.1}, [np.inf]),
        ("uniform", {}, [0.1, 0.1]),
    ],
)
@pytest.mark.parametrize("n", [1, 3, 50])
def test_equal_values_have_no_greatest_likelihood(name, known, limit, n):
    fit = maximise(family(name, **known), [0.1] * n)
    assert (list(fit.estimate.values()), fit.loglik) == (pytest.approx(limit), np.inf)
    assert likelihood_set(fit, fit.model.names[0]) == []


def test_a_cauchy_sample_half_tied_has_a_finite_supremum_at_scale_zero():
    fit = maximise(family("cauchy"), [1, 1, 3, 4])
    assert (*fit.estimate.values(), fit.loglik) == pytest.approx((1, 0, -math.log(math.pi**4 * 4 * 9)))


def test_the_uniform_likelihood_ratio_has_the_wrong_law():
    fits = simulated_fits(family("uniform", lower=0), {"upper": 2}, 8, 20_000, np.random.default_rng(1))
    chunks = [replicates(each, {"upper": 2}) for each in fits]
    wald, likelihood = (np.concatenate([each.statistics[test] for each in chunks]) for test in ("wald", "likelihood"))
    assert np.isnan(wald).sum() == 20_000
    assert np.mean(likelihood > CUT) == pytest.approx(math.exp(-CUT / 2), abs=0.008)


def test_a_long_sample_is_summed_in_blocks():
    y = np.random.default_rng(1).logistic(size=40_000)
    expected = [stats.logistic.logpdf(y, at).sum() for at in (0, 1)]
    assert Likelihood(family("logistic"), y).log(location=[0, 1], scale=1) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        ("gamma", "shape", 0),
        ("gamma", "shape", math.inf),
        ("beta", "b", 0),
        ("weibull", "scale", 0),
        ("normal", "mean", math.inf),
        ("uniform", "upper", math.inf),
    ],
)
def test_a_null_at_which_the_density_vanishes_is_rejected_outright(name, parameter, value):
    fit = maximise(family(name), [0.1, 0.2, 0.3, 0.5, 0.9])
    tests = Hypothesis(fit, {parameter: [value, float(fit.estimate[parameter])]})
    assert tests.likelihood == pytest.approx([math.inf, 0], abs=1e-9)
