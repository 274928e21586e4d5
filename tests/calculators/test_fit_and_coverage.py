"""`fit` against R's values, and `coverage` against exact coverages."""

import math

import numpy as np
import pytest
from scipy import stats

from tui_infer import calculate
from tui_infer.calculators.catalogue.coverage import coverage
from tui_infer.calculators.catalogue.fit import fit
from tui_infer.errors import UserError
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Paper

HOURS = "3 5 7 18 43 85 91 98 100 130 230 487"
DARWIN = "49 -67 8 16 6 23 28 41 14 29 56 24 75 60 -48"
GUMBEL = {"logpdf": "-log(s) - (y - m)/s - exp(-(y - m)/s)", "start": "m=10, s=20", "y": DARWIN}
CUT = stats.chi2.ppf(0.95, 1)


@pytest.mark.parametrize(
    "fields, name, loglik, row",
    [
        ({"family": "gamma", "y": HOURS}, "shape", -67.645425, [0.7064932, 0.2459717, 0.3343015, 1.316981, 0.2003704]),
        ({"family": "cauchy", "y": DARWIN}, "scale", -75.34362, [15.705869, 5.746036, 7.503817, 31.733454, 5.93014]),
        (GUMBEL, "m", -78.21187, [1.106228, 11.655209, -22.297766, 25.808322, 12.009567]),
    ],
)
def test_fits_agree_with_r(fields, name, loglik, row):
    report = calculate("fit", **fields)
    columns = ("estimate", "se", "lower", "upper", "sandwich_se")
    assert report.tables["parameters"][name] == pytest.approx(dict(zip(columns, row, strict=True)))
    assert (report.values["loglik"], report.warnings) == (pytest.approx(loglik), [])


def test_the_four_tests_of_a_poisson_mean():
    tests = calculate("fit", family="poisson", y="5 3 0 2 0 3 2 3 6 1", null="mean=2").tables["tests"]
    expected = {"wald": 1, "wald_null": 1.25, "score": 1.25, "likelihood": 50 * math.log(1.25) - 10}
    assert {row: cells["statistic"] for row, cells in tests.items()} == pytest.approx(expected)
    assert tests["score"]["p_value"] == pytest.approx(stats.chi2.sf(1.25, 1))


def test_a_typed_density_tests_with_observed_information_and_says_so():
    report = calculate("fit", logpdf="y*log(m) - m", start="m=1", y="5 3 0 2 0 3 2 3 6 1", null="m=2")
    assert report.tables["tests"]["score"]["statistic"] == pytest.approx(2.5**2 / (25 / 4))
    assert "observed" in report.labels["tests/score"]


def test_only_wald_changes_with_the_scale():
    plain, logged = (calculate("fit", family="exponential", y=HOURS, scale=s).tables for s in ("natural", "log"))
    assert logged["intervals"]["wald"]["upper"] == pytest.approx(12 / 1297 * math.exp(math.sqrt(CUT / 12)))
    assert [row for row in plain["intervals"] if plain["intervals"][row] != logged["intervals"][row]] == ["wald"]


def test_a_set_in_pieces_is_listed_and_spanned():
    report = calculate("fit", family="cauchy", y="-6 -5.5 5 5.4", fix="scale=1")
    first, second = report.tables["location_set"].values()
    row = report.tables["parameters"]["location"]
    assert row["lower"] == first["lower"] < first["upper"] < 0 < second["lower"] < second["upper"] == row["upper"]
    assert len(report.tables["modes"]) == 2


@pytest.mark.parametrize(
    "fields, code, has_wald",
    [
        ({"family": "weibull", "y": "7 7 7 7", "null": "shape=1"}, "infinite-estimate", False),
        ({"family": "negative-binomial", "y": "3 4 4 5 5", "interest": "size"}, "infinite-estimate", False),
        ({"family": "negative-binomial", "y": "0 0 0"}, "boundary", False),
        ({"family": "poisson", "y": "0 0 0", "scale": "log"}, "boundary", False),
        ({"family": "bernoulli", "y": "1 1 1", "scale": "logit"}, "boundary", False),
        ({"family": "bernoulli", "y": "1 0 1", "null": "p=0"}, "boundary", True),
        ({"family": "cauchy", "y": "1 1 3 4"}, "boundary", False),
        ({"family": "cauchy", "y": "1.3 4"}, "non-regular", False),
        ({"family": "cauchy", "y": "-1 1", "fix": "scale=1"}, "non-regular", False),
        ({"family": "cauchy", "y": "-6 -5.5 5 5.4 5.9", "fix": "scale=1"}, "multimodal", True),
        ({"family": "uniform", "y": "0.8 2.9 4.1", "null": "upper=3"}, "non-regular", False),
        ({"logpdf": "-abs(y - m)", "start": "m=0", "y": DARWIN}, "non-regular", False),
        ({"logpdf": "y*t - exp(t)", "start": "t=0", "y": "0 0"}, "infinite-estimate", False),
        ({"logpdf": "log(r) - r*(y - a)", "start": "r=1, a=0", "y": HOURS}, "non-regular", False),
        ({"logpdf": "log(2*r) - r*(y - a)", "start": "r=1, a=0", "y": HOURS}, "unbounded", False),
    ],
)
def test_where_theory_fails_it_says_so_and_still_draws(fields, code, has_wald):
    report = calculate("fit", **fields)
    assert code in [warning["code"] for warning in report.warnings]
    assert math.isfinite(report.tables["intervals"]["wald"]["lower"]) == has_wald
    assert all("nan" not in span.text for line in report_lines(report, Paper(80), 12) for span in line)


def test_the_uniform_leads_with_its_exact_interval_and_test():
    report = calculate("fit", family="uniform", fix="lower=0", y="0.8 2.9 1.7 4.1 3.3", null="upper=5")
    assert report.tables["intervals"]["exact"] == pytest.approx({"lower": 4.1, "upper": 4.1 / 0.05**0.2})
    assert report.tables["parameters"]["upper"]["upper"] == pytest.approx(4.1 * math.exp(0.3841458821))
    assert report.tables["tests"]["exact"]["p_value"] == pytest.approx((4.1 / 5) ** 5)
    assert "4.1 to 7.464" in report.summary and "covers 85.3%" in report.warnings[-1]["message"]


def test_with_both_ends_unknown_the_uniforms_exact_results_match_simulation():
    y = np.random.default_rng(1).uniform(size=(200_000, 4))
    overhang = y.min(axis=1) / np.ptp(y, axis=1)
    tables = calculate("fit", family="uniform", y="2 2.1 2.3 2.5", level=0.8, null="lower=1.8, upper=2.8").tables
    assert np.mean(overhang < (2 - tables["intervals"]["exact"]["lower"]) / 0.5) == pytest.approx(0.8, abs=0.004)
    assert np.mean(np.ptp(y, axis=1) <= 0.5) == pytest.approx(tables["tests"]["exact"]["p_value"], abs=0.004)


def test_a_gamma_far_from_the_origin_keeps_its_digits():
    y = 1e7 + np.array([12, 31, -13, 4, -32, 22, -5, 9])
    shape = calculate("fit", family="gamma", y=y).tables["parameters"]["shape"]["estimate"]
    assert shape == pytest.approx(285103400948.72766, rel=1e-7)  # from mpmath


def test_no_level_is_promised_where_a_typed_support_moves():
    report = calculate("fit", logpdf="a - y", start="a=0", y=HOURS, null="a=2")
    assert "consistent" not in report.summary and "nominal" in report.summary
    assert any("y ≥ a" in note for note in report.notes)


def test_the_uniforms_parameters_keep_their_names_on_screen():
    lines = report_lines(calculate("fit", family="uniform", y=HOURS), Paper(80))
    assert ["lower", "3"] in [line[0].text.split()[:2] for line in lines if line]


def test_the_example_has_its_four_plots():
    axes = [(plot.x, plot.y) for plot in fit.run(fit.example).plots()]
    assert axes == [("shape", "log likelihood"), ("shape", ""), ("shape", "rate"), ("y", "density")]


def test_a_large_fit_shows_progress():
    y = np.random.default_rng(1).logistic(size=6000)
    progress = [report.progress for report in fit.stream({"family": "logistic", "y": y})]
    assert progress == sorted(progress) and progress[0] < progress[-1] == 1


@pytest.mark.parametrize(
    "fields, field, words",
    [
        ({"y": "1 2"}, "family", "logpdf"),
        ({**GUMBEL, "family": "normal"}, "logpdf", "not both"),
        ({"family": "gamma", "y": "1.5 -2 3"}, "y", "-2"),
        ({"family": "weibull", "y": "1 0"}, "y", "above 0"),
        ({"family": "poisson", "y": "1 2.5"}, "y", "2.5"),
        ({"family": "beta", "y": "0.5 1"}, "y", "below 1"),
        ({"family": "normal", "y": "1e200 2e200"}, "y", "units"),
        ({"family": "uniform", "y": "1 5", "fix": "upper=4"}, "y", "at most 4"),
        ({"family": "binomial", "y": "1 5", "fix": "trials=4"}, "y", "0 to 4"),
        ({"family": "binomial", "y": "1 2"}, "fix", "binomial-index"),
        ({"family": "normal", "y": "1 2", "fix": "sd=0"}, "fix", "above 0"),
        ({"family": "normal", "y": "1 2", "fix": "sigma=1"}, "fix", "mean, sd"),
        ({"family": "poisson", "y": "1 2", "fix": "mean=1"}, "fix", "at least one"),
        ({"family": "normal", "y": "1 2", "fix": "sd=1", "null": "sd=2"}, "null", "free parameter"),
        ({"family": "normal", "y": "1 2", "null": "sd=0"}, "null", "above 0"),
        ({"family": "normal", "y": "1 2", "scale": "log"}, "scale", "natural"),
        ({"family": "normal", "y": "1 2", "interest": "mu"}, "interest", "mean, sd"),
        ({**GUMBEL, "start": ""}, "start", "starting value"),
        ({**GUMBEL, "start": "m=1"}, "logpdf", "'s'"),
        ({**GUMBEL, "start": "m=1, s=-1"}, "start", "not finite"),
        ({**GUMBEL, "start": "m=1, s=9, k=2"}, "start", "'k'"),
        ({**GUMBEL, "null": "s=-1"}, "null", "-1"),
        ({"logpdf": "a - y", "start": "a=4", "y": HOURS}, "start", "y ≥ a"),
        (
            {"logpdf": "log(r) - r*sqrt((y - m)^2)", "start": "m=0, r=1", "y": "2.3 3.1 4.7 2.9 8.8 3.5 2.6 5.2"},
            "start",
            "converge",
        ),
        ({"logpdf": "-(y - a - b)^2", "start": "a=0, b=1", "y": DARWIN}, "logpdf", "apart"),
        ({"logpdf": "-(y - a*b)^2", "start": "a=2, b=1", "y": DARWIN}, "logpdf", "apart"),
    ],
)
def test_fit_refuses(fields, field, words):
    with pytest.raises(UserError, match=words) as caught:
        calculate("fit", **fields)
    assert caught.value.field == field


def covered(**fields):
    return calculate("coverage", reps=40_000, **fields).tables["coverage"]


def test_coverage_counts_the_samples_that_have_no_interval():
    rows = covered(family="poisson", truth="mean=0.6", n=5)
    for method, exact in {"wald": 0.797049, "score": 0.966491, "likelihood": 0.916704}.items():
        assert rows[method]["coverage"] == pytest.approx(exact, abs=4 * rows[method]["se"])
        assert rows[method]["se"] == pytest.approx(math.sqrt(exact * (1 - exact) / 40_000), rel=0.06)
    assert rows["wald"]["undefined"] / 40_000 == pytest.approx(math.exp(-3), abs=0.004)


def test_coverage_with_a_nuisance_parameter():
    """For a normal mean each statistic is a function of Student's t."""
    rows = covered(family="normal", truth="mean=3, sd=2", n=6)
    squares = {"wald": CUT * 5 / 6, "score": 5 * CUT / (6 - CUT), "likelihood": 5 * math.expm1(CUT / 6)}
    for method, square in squares.items():
        assert rows[method]["coverage"] == pytest.approx(stats.f.cdf(square, 1, 5), abs=4 * rows[method]["se"])


def test_the_first_parameter_in_the_truth_is_the_one_of_interest():
    row = covered(family="normal", truth="sd=2, mean=3", n=6, scale="log")["wald"]
    limits = 6 * np.exp(2 * np.array([-1, 1]) * math.sqrt(CUT / 12))
    assert row["coverage"] == pytest.approx(np.diff(stats.chi2.cdf(limits, 5))[0], abs=4 * row["se"])


def test_coverage_comes_in_chunks_and_repeats_from_its_seed():
    fields = {"family": "gamma", "truth": "shape=2", "fix": "rate=1", "n": 100, "reps": 1500}
    reports = list(coverage.stream(fields))
    assert [report.progress for report in reports] == [report.values["reps"] / 1500 for report in reports]
    assert len(reports) > 1 and reports[-1].progress == 1
    assert reports[-1].tables == coverage.run(fields).tables != coverage.run(fields | {"seed": 2}).tables
    assert report_lines(reports[-1], Paper(80), 12)


def test_values_rounded_to_the_end_of_the_support_are_owned_up_to():
    report = calculate("coverage", family="beta", truth="a=0.05, b=0.05", n=5, reps=200)
    assert [warning["code"] for warning in report.warnings] == ["not-converged"]


@pytest.mark.parametrize(
    "fields, field, words",
    [
        ({"family": "normal", "truth": "mean=0"}, "truth", "sd"),
        ({"family": "normal", "truth": "mean=0, sd=1", "fix": "sd=1"}, "truth", "free parameter"),
        ({"family": "uniform", "truth": "lower=2, upper=1"}, "truth", "below"),
        ({"family": "bernoulli", "truth": "p=0"}, "truth", "every sample"),
        ({"family": "normal", "truth": "mean=0, sd=1", "n": 1}, "n", "at least 2"),
        ({"family": "cauchy", "truth": "location=0, scale=1", "n": 2}, "n", "at least 3"),
        ({"family": "poisson", "truth": "mean=1", "n": 10**6}, "reps", "at most 1,000"),
    ],
)
def test_coverage_refuses(fields, field, words):
    with pytest.raises(UserError, match=words) as caught:
        calculate("coverage", **{"n": 5} | fields)
    assert caught.value.field == field


def test_too_few_values_for_the_parameters_are_refused():
    with pytest.raises(UserError, match="at least 2 values"):
        calculate("fit", family="gamma", y="2")
    with pytest.raises(UserError, match="ridge"):
        calculate("fit", logpdf="-log(s) - log(1 + ((y - m)/s)^2)", start="m=1, s=2", y="1 3")
