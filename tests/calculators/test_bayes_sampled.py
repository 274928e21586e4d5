"""`bayes` with more than two parameters."""

import itertools
import math

import numpy as np
import pytest
from scipy import special, stats

from tui_infer import calculate
from tui_infer.calculators.catalogue.bayes import bayes
from tui_infer.errors import UserError

RNG = np.random.default_rng(0)
X = np.arange(30.0)
Y = 1 + X / 2 + RNG.normal(size=30)
LINE = "-s - (y - a - b*x)^2/(2*exp(2*s))"
KNOWN_SD = "-log(2*pi)/2 - (y - a - b*x - c*w)^2/2"
LOGISTIC = "y*(a + b*x + c*w) - log(1 + exp(a + b*x + c*w))"
W = np.cos(X)


def fields(logpdf=LINE, start="a=0, b=1, s=0", prior="flat", x=X, y=Y, **more):
    data = {"x": x, "y": y, "w": W[: len(x)], **more.pop("columns", {})}
    return {"data": data, "y": "y", "logpdf": logpdf, "start": start, "prior": prior, **more}


def run(*arguments, **more):
    return calculate("bayes", **fields(*arguments, **more))


def slope_law(x, y):
    fit = stats.linregress(x, y)
    return stats.t(len(x) - 2, fit.slope, fit.stderr)


def assert_has_law(result, name, law, mean=True):
    row, errors = result.tables["parameters"][name], result.tables["mcse"][name]
    assert row["lower"] == pytest.approx(law.ppf(0.025), abs=4 * errors["lower_limit"])
    assert row["upper"] == pytest.approx(law.ppf(0.975), abs=4 * errors["upper_limit"])
    if mean:
        assert row["mean"] == pytest.approx(law.mean(), abs=4 * errors["mean"])
        assert row["sd"] == pytest.approx(law.std(), rel=0.06)


@pytest.mark.parametrize(("x", "y"), [(X, Y), (1e9 + 1e4 * X, 1e-7 * Y), (2000 + X, 1e8 * Y)])
def test_a_line_with_flat_priors_has_students_law_in_any_units(x, y):
    result = run(x=x, y=y)
    assert_has_law(result, "b", slope_law(x, y))
    assert math.isnan(result.values["log_marginal"])
    for row in result.tables["mixing"].values():
        assert min(row["ess_bulk"], row["ess_tail"]) >= 4000
        assert row["rhat"] < 1.01
    assert not result.warnings


def test_conjugate_priors_give_the_normal_posterior_and_the_marginal_likelihood():
    design, sds = np.column_stack([np.ones(30), X, W]), np.array([10, 10, 2])
    result = run(KNOWN_SD, "a=0, b=0, c=0", "a, b ~ normal(0, 10); c ~ normal(0, 2)", null="c=0")
    covariance = np.linalg.inv(design.T @ design + np.diag(sds**-2.0))
    for name, mean, variance in zip("abc", covariance @ design.T @ Y, np.diag(covariance), strict=True):
        assert_has_law(result, name, stats.norm(mean, math.sqrt(variance)))
    whole, null = (stats.multivariate_normal(cov=np.eye(30) + design * v @ design.T) for v in (sds**2, [100, 100, 0]))
    values = result.values
    assert values["log_marginal"] == pytest.approx(whole.logpdf(Y), abs=4 * values["log_marginal_mcse"])
    assert values["log_bayes_factor"] == pytest.approx(null.logpdf(Y) - whole.logpdf(Y), abs=0.01)
    assert [plot.x for plot in result.plots()] == ["a", "b", "c", "draw"]


def test_probabilities_that_must_sum_to_less_than_one_have_dirichlets_law():
    cells = {"i": [1, 0, 0, 0], "j": [0, 1, 0, 0], "k": [0, 0, 1, 0], "f": [5, 3, 8, 4]}
    logpdf = "i*log(a) + j*log(b) + k*log(c) + y*log(1 - a - b - c)"
    more = {"x": X[:4], "y": [0, 0, 0, 1], "columns": cells, "frequency": "f"}
    result = run(logpdf, "a=0.2, b=0.2, c=0.2", "a, b, c ~ uniform(0, 1)", **more)
    assert_has_law(result, "a", stats.beta(6, 18))
    exact = special.gammaln([6, 4, 9, 5]).sum() - special.gammaln(24)
    assert result.values["log_marginal"] == pytest.approx(exact, abs=4 * result.values["log_marginal_mcse"])


def test_where_and_frequency_give_the_law_of_the_expanded_rows():
    counts = np.arange(30) % 3
    result = run(columns={"f": counts}, frequency="f", where="x < 20")
    assert_has_law(result, "b", slope_law(np.repeat(X[:20], counts[:20]), np.repeat(Y[:20], counts[:20])))


def test_the_next_observation_and_a_null_that_leaves_three_parameters():
    logpdf = "-log(2*pi)/2 - (y - a - b - c - d)^2/2"
    more = {"y": Y[:1], "x": X[:1], "null": "d=0", "predict": 2, "effective": 1000}
    values = run(logpdf, "a=0, b=0, c=0, d=0", "a, b, c, d ~ normal(0, 1)", **more).values
    density = stats.norm(0.8 * Y[0], math.sqrt(1.8)).pdf(2)
    assert values["predict_density"] == pytest.approx(density, abs=4 * values["predict_density_mcse"])
    exact = stats.norm(0, 2).logpdf(Y[0]) - stats.norm(0, math.sqrt(5)).logpdf(Y[0])
    assert values["log_bayes_factor"] == pytest.approx(exact, abs=4 * values["log_bayes_factor_mcse"])


def test_the_seed_alone_fixes_the_figures(monkeypatch):
    first = run(effective=1000)
    assert run(effective=1000, seed=2).tables != first.tables
    monkeypatch.setattr("tui_infer.calculators.profiles.progress.time.monotonic", itertools.count().__next__)
    *earlier, last = bayes.stream(fields(effective=1000))
    assert last.tables == first.tables
    shares = [each.progress for each in earlier]
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert not any(each.tables for each in earlier)


@pytest.mark.parametrize(("df", "sd"), [(1, math.nan), (2, math.inf)])
def test_a_mean_is_not_given_without_a_variance(df, sd):
    logpdf = f"-{df + 1}/2*log(1 + (y - b)^2/{df}) - a^2 - s^2"
    result = run(logpdf, x=X[:1], y=Y[:1], effective=1000)
    row = result.tables["parameters"]["b"]
    assert [row["mean"], row["sd"]] == pytest.approx([math.nan, sd], nan_ok=True)
    assert_has_law(result, "b", stats.t(df, Y[0]), mean=False)
    assert {each["code"] for each in result.warnings} == {"heavy-tails"}


def test_a_lognormal_prior_on_a_level_likelihood_leaves_a_mean():
    more = {"y": 9 * X / (X + 5) + W / 4, "effective": 1000}
    result = run("-s - (y - a*x/(b + x))^2/(2*exp(2*s))", prior="a, s ~ flat; b ~ lognormal(1, 2)", **more)
    assert result.tables["parameters"]["a"]["mean"] == pytest.approx(9, abs=0.2)
    assert not result.warnings


def test_a_prior_in_conflict_is_reported():
    result = run(prior="a, s ~ flat; b ~ normal(3, 0.1)", effective=1000)
    assert [each["code"] for each in result.warnings] == ["conflict"]


FUNNEL = "-(y - a*(1 - x) - b*x)^2/200 - t - (a*(1 - x) + b*x)^2/(2*exp(2*t))"


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"logpdf": LINE.replace("b*x", "b^2*x")}, "several modes, with b near −0.70"),
        ({"logpdf": LINE.replace("b*x", "b")}, "drift ever further in [ab], so the posterior seems to be improper"),
        ({"logpdf": "-s - (y - a*x/(b + x))^2/(2*exp(2*s))", "y": 9 * X / (X + 5) + W / 4}, "is improper"),
        ({"logpdf": LOGISTIC, "start": "a=0, b=0, c=0", "x": X - 14.5, "y": 1.0 * (X > 14)}, "improper"),
        (
            {
                "logpdf": FUNNEL,
                "start": "a=0, b=1, t=0",
                "x": X[:2],
                "y": Y[:2],
                "prior": "a, b ~ flat; t ~ normal(0, 3)",
            },
            "funnel",
        ),
        ({"level": 0.99999}, "at most 99.98%"),
        ({"start": ", ".join(f"b{j}=0" for j in range(31))}, "at most 30 parameters"),
        ({"prior": "a, b ~ flat"}, "'s' has no prior"),
    ],
)
def test_what_cannot_be_answered_is_refused_by_its_cause(more, cause):
    with pytest.raises(UserError, match=cause):
        run(**more)
