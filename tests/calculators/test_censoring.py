"""Covariates and censoring in `fit`. The times are Freireich's remissions, and the figures are from R's survival."""

import numpy as np
import pytest
from scipy import stats

from tui_infer import calculate
from tui_infer.errors import UserError

WEEKS = np.array([10, 7, 32, 23, 22, 6, 16, 34, 32, 25, 11, 20, 19, 6, 17, 35, 6, 13, 9, 6, 10.0])
SEEN = np.array([1, 1, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0])
DATA = {"weeks": WEEKS, "seen": SEEN, "x": np.arange(1, 22) % 4}


def column(result, key):
    return [row[key] for row in result.tables["parameters"].values()]


@pytest.mark.parametrize(
    ("family", "estimates", "loglik", "se"),
    [
        ("lognormal", [3.20306765247, 0.978724792996], -40.6801558699, 0.286132041858),
        ("normal", [25.687138016, 15.374295275], -44.2897415775, 4.48625016632),
        ("logistic", [25.0266017612, 9.47647229526], -44.8401720452, 4.59632971894),
    ],
)
def test_families_agree_with_survreg(family, estimates, loglik, se):
    result = calculate("fit", y=WEEKS, status=SEEN, family=family)
    assert [*column(result, "estimate"), result.values["loglik"]] == pytest.approx([*estimates, loglik], rel=1e-8)
    assert column(result, "se")[0] == pytest.approx(se, rel=1e-6)


def test_the_exponentials_tests_use_the_observed_information_and_say_so():
    result = calculate("fit", y=WEEKS, status=SEEN, family="exponential", null="rate=0.05")
    failures, total = SEEN.sum(), WEEKS.sum()
    assert result.tables["tests"]["score"]["statistic"] == pytest.approx((failures - 0.05 * total) ** 2 / failures)
    assert "observed" in result.labels["tests/score"]
    assert "12 of them censored" in result.summary


def test_a_censored_count_exceeds_its_value():
    result = calculate("fit", y="0 1 2", status="no yes no", family="poisson")
    mean = column(result, "estimate")[0]
    assert result.values["loglik"] == pytest.approx(stats.poisson.logsf([0, 2], mean).sum() + np.log(mean) - mean)


def test_a_typed_regression_agrees_with_survreg():
    logpdf = "(log(weeks) - a - b x)/s - exp((log(weeks) - a - b x)/s) - log(s weeks)"
    result = calculate("fit", data=DATA, y="weeks", status="seen", logpdf=logpdf, start="a=3, b=0, s=1")
    assert column(result, "estimate") == pytest.approx([3.73165888406, -0.163158552872, 0.71256253097], rel=1e-6)
    assert column(result, "se")[:2] == pytest.approx([0.412922906202, 0.198530507874], rel=1e-6)
    assert result.values["loglik"] == pytest.approx(-41.3301046471, rel=1e-8)


def test_the_plot_has_kaplan_and_meiers_curve():
    curve = calculate("fit", y=WEEKS, status=SEEN, family="weibull").plots()[-1].marks[0]
    expected = [0.448179271709, 0.53781512605, 0.62745098039, 0.69019607843, 0.75294117647, 0.80672268908, 6 / 7, 1]
    assert np.unique(curve.y) == pytest.approx(expected)


def test_rows_stay_together_when_some_are_missing():
    fields = {"y": "weeks", "status": "seen", "logpdf": "a + b x - y exp(a + b x)", "start": "a=-3, b=0"}
    holed = {name: np.where(np.arange(21) == k, np.nan, values) for k, (name, values) in enumerate(DATA.items())}
    result = calculate("fit", data=holed, **fields)
    assert result.tables == calculate("fit", data={name: each[3:] for name, each in DATA.items()}, **fields).tables
    assert [each["message"] for each in result.warnings] == ["3 rows were left out for missing values."]


def test_a_posterior_with_a_covariate_is_the_normal_one():
    fields = {"data": DATA, "y": "weeks", "logpdf": "-(y - b x)^2/200", "start": "b=1", "prior": "flat"}
    row, x = calculate("bayes", **fields).tables["parameters"]["b"], DATA["x"]
    assert (row["mean"], row["sd"]) == pytest.approx((x @ WEEKS / (x @ x), 10 / np.sqrt(x @ x)))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"status": SEEN + 1, "family": "weibull"}, "status: '2' does not say"),
        ({"status": SEEN[1:], "family": "weibull"}, "status: there are 20, and y has 21"),
        ({"status": 0 * SEEN, "family": "weibull"}, "status: every value is censored"),
        ({"status": SEEN, "family": "uniform"}, "status: .*support moves"),
        ({"status": SEEN, "logpdf": "y log(m) - m", "start": "m=1"}, "logpdf: .*not a density"),
        ({"data": {"x": [1, 2]}, "logpdf": "-(y - b x)^2", "start": "b=1"}, "y: it has 21 values"),
        ({"data": DATA, "logpdf": "-abs(y - a - b x)", "start": "a=1, b=1"}, "corners in only one parameter"),
        ({"data": {"e": WEEKS}, "logpdf": "y log(e m) - e m", "start": "m=1"}, "both a column and a constant"),
    ],
)
def test_what_is_in_doubt_is_refused(fields, message):
    with pytest.raises(UserError, match=message):
        calculate("fit", y=WEEKS, **fields)


@pytest.mark.parametrize(
    ("name", "fields"), [("survival", {"formula": "weeks ~ 1"}), ("fit", {"y": "weeks", "family": "exponential"})]
)
def test_a_status_of_1_and_2_is_not_taken_for_events_when_where_leaves_only_its_ones(name, fields):
    with pytest.raises(UserError, match="2"):
        calculate(name, data={**DATA, "seen": SEEN + 1}, status="seen", where="weeks > 24", **fields)
    kept = calculate(name, data=DATA, status="seen", where="seen == 1", **fields)
    cut = calculate(name, data={key: each[SEEN == 1] for key, each in DATA.items()}, status="seen", **fields)
    np.testing.assert_equal(kept.tables, cut.tables)
