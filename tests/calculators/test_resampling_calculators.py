import math

import numpy as np
import pytest

from tui_infer import calculate
from tui_infer.calculators import find_calculator
from tui_infer.calculators.profiles import progress
from tui_infer.errors import UserError
from tui_infer.inputs.datasets import dataset

X, Y = (dataset("cities").numbers(name) for name in ("in_1920", "in_1930"))
CITIES = {"x": X, "y": Y, "size": np.where(X > 70, "large", "small")}
RATIO = "mean(y)/mean(x)"


def bootstrap(statistic, data=CITIES, reps=2000, **fields):
    return calculate("bootstrap", data=data, statistic=statistic, reps=reps, **fields)


def codes(report):
    return [each["code"] for each in report.warnings]


def test_a_ratio_has_the_error_and_limits_that_boot_gives_in_r():
    found = bootstrap(RATIO, reps=200_000)
    limits = [found.tables["intervals"][row][end] for row in ("percentile", "bca") for end in ("lower", "upper")]
    assert found.values["se"] == pytest.approx(0.035472, abs=3e-4)
    assert limits == pytest.approx([1.178304, 1.317762, 1.181349, 1.323285], abs=0.0015)
    assert not found.warnings


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 sum(y)/n - var(x)", 2 * Y.mean() - X.var(ddof=1)),
        ("Mean(max(x, y))", np.maximum(X, Y).mean()),
        ("atanh(cor(log(x), y)) + cov(x, y)", np.arctanh(np.corrcoef(np.log(X), Y)[0, 1]) + np.cov(X, Y)[0, 1]),
        ("quantile(y, 75%) - quantile(y, probs = 1/4)", np.ptp(np.quantile(Y, [0.25, 0.75]))),
        ("median(abs(y - median(y)))", np.median(abs(Y - np.median(Y)))),
        ("mean((y > 1.2x) * (x - mean(x))^3)", np.mean((Y > 1.2 * X) * (X - X.mean()) ** 3)),
        ("median(y[size == 'large']) - mean(log(y[x <= 70]))", np.median(Y[X > 70]) - np.log(Y[X <= 70]).mean()),
    ],
)
def test_a_statistic_means_what_it_does_in_r(text, value):
    found = bootstrap(text, reps=20)
    assert found.values["estimate"] == pytest.approx(value)
    assert found.values["se"] > 0


def test_a_summary_inside_another_is_worked_out_afresh_in_each_resample():
    nested, plain = bootstrap("sum((y - mean(y))^2)/(n - 1)"), bootstrap("var(y)")
    assert nested.tables["intervals"]["percentile"] == pytest.approx(plain.tables["intervals"]["percentile"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("y", "sums up no column"),
        ("mean(y)/x", "inside a summary"),
        ("mean(z)", "no column 'z'"),
        ("cor(x)", "should have the form"),
        ("mean(y[x > 3)]", "not closed"),
        ("mean(y[1])", "hold a condition"),
        ("cor(x[x > 50], y[y > 50])", "more than one way"),
        ("quantile(y, 90)", "from 0 to 1"),
        ("mean(log(x - 2))", "row 10"),
        ("mean(y[x > 1e4])", "of 0 rows"),
        ("+".join(["sd(y)"] * 41), "40 summaries"),
    ],
)
def test_a_statistic_that_cannot_be_resampled_is_refused(text, words):
    with pytest.raises(UserError, match=f"statistic: .*{words}"):
        bootstrap(text)


@pytest.mark.parametrize(
    ("text", "fields", "code"),
    [
        ("max(y)", {}, "non-regular"),
        ("mean(y) - quantile(y, 0.05)", {}, "non-regular"),
        ("median(y)", {}, "few-values"),
        ("mean(0 y)", {}, "few-values"),
        ("mean(y[x > 350])", {}, "undefined"),
        ("1/mean(x - 100.01)", {}, "heavy-tails"),
        ("mean(y)/sum(x > 380)", {}, "heavy-tails"),
        ("mean(y^6)", {}, "heavy-tails"),
        ("mean(y)", {"where": "x > 110"}, "few-rows"),
        ("mean(y)", {"level": 0.999}, "extreme-limit"),
        ("sd(y)", {"data": {"y": [1, 2]}}, "no-bca"),
    ],
)
def test_a_bootstrap_that_cannot_be_trusted_says_why(text, fields, code):
    found = bootstrap(text, **fields)
    assert code in codes(found)
    assert "estimate" in str(found)


def test_frequencies_row_order_and_gaps_change_nothing_and_units_only_what_they_must():
    frequency = np.arange(49) % 4
    short = bootstrap(RATIO, {"x": [*X, 5], "y": [*Y, math.nan], "f": [*frequency, 1]}, frequency="f")
    long = bootstrap(RATIO, {"x": np.repeat(X, frequency)[::-1], "y": np.repeat(Y, frequency)[::-1]})
    assert (short.values, short.tables, codes(short)) == (long.values, long.tables, ["missing"])
    tiny, plain = bootstrap("sd(y)", {"y": Y * 1e-200}), bootstrap("sd(y)")
    assert tiny.tables["intervals"]["bca"]["upper"] * 1e200 == pytest.approx(plain.tables["intervals"]["bca"]["upper"])
    assert tiny.values["se"] * 1e200 == pytest.approx(plain.values["se"])


@pytest.mark.parametrize(
    ("name", "fields"),
    [("bootstrap", {"data": CITIES, "statistic": RATIO}), ("permutation", {"first": X, "second": Y})],
)
def test_a_seed_repeats_a_run_however_often_it_reports(name, fields, monkeypatch):
    monkeypatch.setattr(progress, "_BLINK", math.inf)
    quiet = calculate(name, **fields, reps=30_000)
    monkeypatch.setattr(progress, "_BLINK", 0)
    reports = list(find_calculator(name).stream(fields | {"reps": 30_000}))
    assert 0 < reports[0].progress < reports[-1].progress == 1
    assert (reports[-1].values, reports[-1].tables) == (quiet.values, quiet.tables)
    assert calculate(name, **fields, reps=30_000, seed=2).values != quiet.values


def test_darwins_differences_have_fishers_p_value_and_no_monte_carlo_error():
    found = calculate("permutation", data="darwin", first="difference", paired="yes").values
    assert (found["p_value"], found["p_greater"], found["p_value_mc_error"]) == (1726 / 32768, 863 / 32768, 0)


def test_two_groups_in_one_column_have_the_p_value_of_a_listing_in_r():
    found = calculate("permutation", data="plant_growth", y="weight", group="group", where="group != 'trt1'").values
    assert (found["estimate"], found["p_value"]) == pytest.approx((-0.494, 0.0483340189223))
    assert found["lower"] < found["upper"] < 0


@pytest.mark.parametrize("paired", [False, True])
def test_frequencies_give_the_permutation_test_of_the_expanded_rows(paired):
    frequency = np.arange(49) % 3
    short = calculate("permutation", first=X, second=Y, frequency=frequency, paired=paired, reps=999).values
    first, second = (np.repeat(each, frequency)[::-1] for each in (X, Y))
    assert calculate("permutation", first=first, second=second, paired=paired, reps=999).values == short
    assert short["p_value"] == short["count"] / 1000
    assert short["p_value_mc_error"] > 0


def test_the_permutation_test_owns_up_to_too_few_arrangements_and_to_unequal_spreads():
    few = calculate("permutation", first="1 2 3", second="7 8 9")
    assert (few.values["p_value"], few.values["lower"], few.values["upper"]) == (0.1, -math.inf, math.inf)
    assert "too few arrangements" in few.summary
    assert codes(calculate("permutation", first=np.arange(40), second=np.arange(5) * 50)) == ["unequal-spread"]
