"""Expected values are R 4.2's (t.test, binom.test, poisson.test, glm), unless a formula is shown."""

import math

import numpy as np
import pytest

from tui_infer import UserError, calculate
from tui_infer.calculators import find_calculator
from tui_infer.core.distributions import FAMILIES
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Paper, line_width

GAIN = np.array([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4])
A, B = [26, 30, 54, 25, 70, 52, 51, 26, 67], [18, 21, 29, 17, 12, 18, 35]


def assert_has(record, **expected):
    assert {key: record[key] for key in expected} == pytest.approx(expected, rel=1e-9, abs=0, nan_ok=True)


def codes(report):
    return [notice["code"] for notice in report.warnings]


def test_distribution():
    report = calculate("distribution", family="poisson", parameters="mean=3.1", x=5, p=0.9)
    assert_has(report.values, cdf=0.905666165394, density=0.10747670148, at_least=0.201810536086, quantile=5)
    assert_has(calculate("distribution", family="normal", x=20).values, sf=2.75362411861e-89)
    assert_has(calculate("distribution", family="t", parameters="df=9", p=0.975).values, quantile=2.2621571628)


def test_the_unlikely_is_told_from_the_impossible():
    assert "probability 1 − 2.754e-89" in calculate("distribution", family="normal", x=20).summary
    assert "greater with probability below 1e-300" in calculate("distribution", family="normal", x=50).summary
    assert "greater with probability 0." in calculate("distribution", family="uniform", x=50).summary


@pytest.mark.parametrize(("x", "side"), [(2, (2, np.inf)), (-1, (-np.inf, -1))])
def test_the_smaller_tail_is_shaded(x, side):
    shade = calculate("distribution", family="normal", x=x).plots()[0].marks[0]
    assert x in shade.x
    assert side[0] <= min(shade.x) < max(shade.x) <= side[1]


@pytest.mark.parametrize("unit", [1, 1e200, 1e-200])
def test_normal_mean_in_any_units(unit):
    values = calculate("normal-mean", y=GAIN * unit).values
    assert_has(values, p_value=0.00283289019738)
    scaled = {key: value / unit for key, value in values.items()}
    assert_has(scaled, mean=1.58, se=0.388958723888, lower=0.700114236723, upper=2.45988576328)
    assert_has(scaled, predict_upper=4.49825093517, sigma_lower=0.846034197542, sigma_upper=2.24549227873)


def test_normal_mean_with_a_prior():
    report = calculate("normal-mean", y=GAIN, sigma=1.2, prior_mean=0, prior_var=4)
    assert_has(report.values, lower=0.836245961235, posterior_mean=1.5250965251, posterior_var=0.138996138996)
    assert not report.warnings
    assert codes(calculate("normal-mean", y=GAIN, sigma=1.2, prior_mean=9, prior_var=4)) == ["prior-conflict"]
    assert codes(calculate("normal-mean", y=GAIN, sigma=0.1)) == ["sigma-conflict"]


def test_one_observation_is_enough_if_sigma_is_known():
    assert_has(calculate("normal-mean", y="3", sigma=2).values, upper=3 + 2 * 1.959963984540, sigma_lower=math.nan)


def test_constant_data_get_no_interval():
    one = calculate("normal-mean", y="0.1 0.1 0.1")
    two = calculate("two-means", first="2 2", second="1 1 1")
    pairs = calculate("two-means", first="1.1 2.1 30.1", second="1 2 30", paired=True)
    for record in (one.values, *two.tables["difference"].values(), pairs.tables["difference"]["paired"]):
        assert_has(record, lower=math.nan, upper=math.nan, p_value=math.nan)
    assert {*codes(one), *codes(two)} == {*codes(pairs)} == {"boundary"}


def test_two_independent_means_from_lists_or_by_group():
    names = ["a" * 50 + "1"] * 9 + ["a" * 50 + "2"] * 7
    by_group = calculate("two-means", data={"v": [*A, *B, 5], "g": [*names, None]}, y="v", group="g", null=3)
    for report in (calculate("two-means", first=[*A, math.nan], second=B, null=3), by_group):
        table = report.tables["difference"]
        assert_has(table["welch"], lower=8.38939273001775, p_value=0.011768333805346, df=11.475597920197)
        assert_has(table["pooled"], upper=38.9333160365023, p_value=0.0162373702577396)
        assert codes(report) == ["missing"]


def test_a_pair_that_lacks_a_value_is_dropped_whole():
    report = calculate("two-means", first=[math.nan, 4, *A[:7]], second=[9, math.nan, *B], paired=True, null=3)
    assert_has(report.tables["difference"]["paired"], lower=5.50259792135943, p_value=0.0309319081850954)
    assert "2 rows" in report.warnings[0]["message"]


def test_proportion():
    report = calculate("proportion", successes=7, trials=20, null=0.6)
    assert_has(report.values, p_value=0.0369900902677794)
    assert_has(report.tables["intervals"]["likelihood"], lower=0.168302823226, upper=0.567940289595)
    assert_has(report.tables["intervals"]["wald"], lower=0.35 - 1.959963984540 * math.sqrt(0.35 * 0.65 / 20))
    assert "p_value" not in calculate("proportion", successes=7, trials=20).values


def test_no_successes():
    report = calculate("proportion", successes=0, trials=12)
    assert_has(report.tables["intervals"]["exact"], lower=0, upper=1 - 0.025 ** (1 / 12))
    assert_has(report.tables["intervals"]["wald"], lower=math.nan, upper=math.nan)
    assert codes(report) == ["boundary"]


@pytest.mark.parametrize(
    ("column", "event", "estimate"),
    [
        ([1.0, 0.0, 0.0, math.nan, 0.0], None, 0.25),
        ([0, 0], None, 0),
        ([True, True, False, True], None, 0.75),
        (["no", "yes", "no", "no"], None, 0.25),
        (["no", "yes", "no", "no"], "No", 0.75),
        (["no", "no"], "yes", 0),
    ],
)
def test_proportion_from_a_column(column, event, estimate):
    assert calculate("proportion", data={"y": column}, y="y", event=event).values["estimate"] == estimate


def test_rate_from_counts():
    report = calculate("rate", counts="4 6 0 NA", exposure="10 14.35 0 3", null=1)
    assert_has(report.values, lower=0.196935880744658, upper=0.755250761479169, p_value=0.00159872403929085)
    assert codes(report) == ["missing"]
    assert_has(calculate("rate", counts="4 6", exposure="2.5").values, estimate=2)


def test_overdispersed_counts_are_summarised_by_the_wider_interval():
    report = calculate("rate", data="ships", counts="incidents", exposure="service")
    assert_has(report.values, lower=0.00195615161202, dispersion=5.76450349099, quasi_se=0.000276943819997)
    assert codes(report) == ["overdispersion"]
    assert "0.00168 to 0.002819" in report.summary


def test_no_events():
    report = calculate("rate", counts="0 0", exposure="1 4")
    assert_has(report.values, estimate=0, lower=0, upper=math.log(40) / 5, dispersion=math.nan)
    assert codes(report) == ["boundary"]


def test_rate_from_waits():
    values = calculate("rate", data="aircondit", waits="hours").values
    assert_has(values, estimate=0.00925212027756, lower=0.004780705558, wait_lower=1 / 0.0151750489694)


@pytest.mark.parametrize(
    ("name", "fields", "field", "words"),
    [
        ("distribution", {"family": "normal"}, "x", "or p"),
        ("distribution", {"family": "t", "x": 1}, "parameters", "df"),
        ("normal-mean", {"y": "4.2"}, "y", "at least 2"),
        ("normal-mean", {"y": "1 2", "prior_mean": 0, "prior_var": 1}, "sigma", "bayes"),
        ("normal-mean", {"y": "1 2", "sigma": 1, "prior_mean": 0}, "prior-var", "both"),
        ("two-means", {"first": "1 2"}, "second", "needed"),
        ("two-means", {"first": "1 2 3", "second": "1 2", "paired": True}, "second", "equally long"),
        ("two-means", {"first": "1 2 NA", "second": "NA 1 2", "paired": True}, "second", "at least 2"),
        ("two-means", {"data": "warpbreaks", "y": "breaks", "group": "tension"}, "group", "takes 3"),
        ("two-means", {"data": "warpbreaks", "y": "wool", "group": "wool"}, "y", "'A'"),
        ("proportion", {"successes": 9, "trials": 5}, "successes", "at most 5"),
        ("proportion", {"data": {"y": ["no", "no"]}, "y": "y"}, "event", "which outcome"),
        ("proportion", {"data": "warpbreaks", "y": "wool", "event": "C"}, "event", "A, B"),
        ("rate", {"counts": "1 2 3", "exposure": "1 2"}, "exposure", "one for each"),
        ("rate", {"counts": "1 2", "exposure": "1 0"}, "exposure", "value 2 is 0"),
        ("rate", {"counts": "1", "waits": "1"}, "waits", "not both"),
        ("rate", {"waits": "0 0"}, "waits", "above 0"),
    ],
)
def test_bad_input_names_the_field_and_the_cure(name, fields, field, words):
    with pytest.raises(UserError, match=words) as caught:
        calculate(name, **fields)
    assert caught.value.field == field


def settings(family, size):
    values = {"p": 0.3, "lower": 0, "trials": math.ceil(size)}
    return {name: values.get(name, size) for name in FAMILIES[family].parameters}


AWKWARD = [
    *(
        (name, find_calculator(name).example)
        for name in ("distribution", "normal-mean", "two-means", "proportion", "rate")
    ),
    *(
        ("distribution", {"family": family, "parameters": settings(family, size), "x": x, "p": p})
        for family in FAMILIES
        for size, x, p in ((1e-3, 0, 1), (1e12, 1e200, 1e-200))
    ),
    ("normal-mean", {"y": GAIN * 1e200, "sigma": 1e200, "prior_mean": 0, "prior_var": 1e-200}),
    ("normal-mean", {"y": "5", "sigma": 1e-200, "prior_mean": 0, "prior_var": 1e200, "level": 1e-20}),
    ("normal-mean", {"y": "5 5"}),
    ("two-means", {"first": "0 0", "second": "0 0"}),
    ("two-means", {"first": GAIN * 1e-200, "second": "0 0", "level": 1 - 1e-15}),
    ("proportion", {"successes": 1, "trials": 1, "null": 0}),
    ("proportion", {"successes": 1, "trials": 2, "level": 1e-20}),
    ("proportion", {"successes": 3e14, "trials": 1e15, "null": 0.3}),
    ("rate", {"counts": "0", "null": 0}),
    ("rate", {"counts": "1e14 1e14", "exposure": "1e-200", "null": 2e214}),
    ("rate", {"counts": "1e9 0", "exposure": "1e-200 1e200", "null": 1}),
    ("rate", {"waits": "1e200", "null": 0, "level": 1 - 1e-15}),
]


@pytest.mark.parametrize(("name", "fields"), AWKWARD)
def test_every_result_can_be_shown_in_80_columns(name, fields):
    report = calculate(name, **fields)
    lines = report_lines(report, Paper(width=80), 10)
    assert max(map(line_width, lines)) <= 80
    for words in (report.summary, *(plot.caption for plot in report.plots())):
        assert "undefined" not in words


@pytest.mark.parametrize(("family", "parameters"), [("poisson", "mean=0"), ("binomial", "trials=10, p=0")])
def test_a_count_that_is_always_zero_has_no_other_quantile(family, parameters):
    assert calculate("distribution", family=family, parameters=parameters, p=1).values["quantile"] == 0
    assert calculate("distribution", family=family, parameters=parameters, p=0).values["upper_quantile"] == 0


def test_underflow_is_not_told_as_fact():
    assert "too near 0" in calculate("distribution", family="gamma", parameters="shape=0.001", p=0.1).summary
    assert "too large" in calculate("distribution", family="t", parameters="df=0.001", p=0.9).summary
    assert calculate("distribution", family="f", parameters="df1=10, df2=0.001", p=0.9).values["quantile"] == math.inf
    assert "below 1e-300" in calculate("distribution", family="normal", parameters="sd=1e-200", x=1e-198).summary


def test_differences_that_overflow_are_refused():
    with pytest.raises(UserError, match="larger units"):
        calculate("two-means", first="1e308 -1e308", second="-1e308 1e308", paired=True)


def test_one_event_in_a_short_exposure_is_not_overdispersion():
    assert codes(calculate("rate", counts="0 0 0 0 1", exposure="1 1 1 1 0.001")) == []


def test_overdispersed_counts_still_test_a_rate_of_zero():
    assert "against a rate of 0" in calculate("rate", counts="0 50 3", null=0).summary


def test_two_samples_are_called_by_their_columns():
    fields = {"data": "sleep", "first": "drug2", "second": "drug1"}
    assert "(drug2 less drug1)" in calculate("permutation", paired="yes", **fields).summary
    assert calculate("two-means", **fields).plots()[-1].rows[::2] == ["drug2", "drug1"]
    assert "(first less second)" in calculate("two-means", first="1 2 4", second="2 5").summary
