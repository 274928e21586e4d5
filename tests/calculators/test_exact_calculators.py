"""The calculators for tables of counts, from typed values and from files. Expected figures are from R 4.2."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tui_infer import UserError, calculate
from tui_infer.calculators import find_calculator
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Paper, line_width

KINDS = {"arm": ["new", "new", "old", "old"], "cured": ["yes", "no", "yes", "no"], "n": [18, 2, 11, 9]}
SUBJECTS = {key: np.repeat(KINDS[key], KINDS["n"]).tolist() for key in ("arm", "cured")}
ADMISSIONS = find_calculator("stratified").example


def codes(report):
    return [warning["code"] for warning in report.warnings]


def picked(report, keys):
    return [report.values[key] for key in keys.split()]


def test_a_table_with_its_difference():
    report = calculate("two-by-two", table="56 14; 48 32")
    expected = [0.2, 0.0533338492913, 0.337729463741]
    assert picked(report, "difference difference_lower difference_upper") == approx(expected)


@pytest.mark.parametrize("fields", [{"data": SUBJECTS}, {"data": KINDS, "frequency": "n"}])
def test_a_table_from_columns_says_which_odds_it_compares(fields):
    report = calculate("two-by-two", group="arm", outcome="cured", **fields)
    assert report.values == calculate("two-by-two", table="11 9; 18 2").values
    assert "odds of cured = yes (against cured = no) where arm = old" in report.summary
    assert "those where arm = new" in report.summary
    other = calculate("two-by-two", group="arm", outcome="cured", event="no", **fields)
    assert other.values["odds_ratio"] == approx(6.99439827096)


def test_a_table_from_columns_of_counts():
    data = {"dose": [1, 0, 1], "dead": [10, 11, 8], "alive": [1, 9, 1]}
    report = calculate("two-by-two", data=data, group="dose", cells="dead alive")
    assert report.values["odds_ratio"] == approx(6.99439827096)
    pooled = calculate("two-by-two", data="admissions", cells=ADMISSIONS["cells"])
    assert pooled.values["p_value"] == approx(4.83590317934e-22, rel=1e-9, abs=0)


def test_rows_with_missing_values_are_counted():
    data = {"arm": [*KINDS["arm"], None, "new", "new"], "cured": [*KINDS["cured"], "no", None, "no"]}
    data["n"] = [*KINDS["n"], 5, 5, math.nan]
    report = calculate("two-by-two", data=data, group="arm", outcome="cured", frequency="n")
    assert report.values == calculate("two-by-two", table="11 9; 18 2").values
    assert [each["message"] for each in report.warnings] == [
        "2 rows were left out for missing values.",
        "1 row was left out of frequency for missing values.",
    ]


def test_admissions_by_department():
    report = calculate("stratified", **ADMISSIONS)
    assert picked(report, "odds_ratio lower upper p_value") == approx(
        [0.905069961341, 0.769730358526, 1.06342922809, 0.227762526798]
    )
    assert list(report.tables["strata"]) == list("ABCDEF")
    assert codes(report) == ["heterogeneous"]
    assert "Simpson" in report.notes[0]


def test_one_stratum_gives_the_two_by_two_answer():
    keys = "odds_ratio lower upper p_value p_less p_greater"
    one, table = calculate("stratified", tables="18 2 11 9"), calculate("two-by-two", table="18 2; 11 9")
    assert picked(one, keys) == picked(table, keys)


def test_pairs_typed_by_row_and_as_strata_agree():
    before, after = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [20, 15, 5, 10], axis=1)
    typed = calculate("matched-pairs", table="20 15; 5 10")
    assert picked(typed, "odds_ratio unconditional_odds_ratio p_value") == approx([3, 9, 0.041389], abs=1e-6)
    wide = calculate("matched-pairs", data={"before": before, "after": after}, first="before", second="after")
    assert wide.values == typed.values
    long = {"pair": np.tile(np.arange(50), 2), "early": np.repeat([1, 0], 50), "y": np.append(before, after)}
    strata = calculate("stratified", data=long, stratum="pair", group="early", outcome="y")
    assert picked(strata, "odds_ratio lower upper p_value") == approx(picked(typed, "odds_ratio lower upper p_value"))


def test_pairs_whose_first_member_always_says_the_same():
    report = calculate("matched-pairs", data={"a": ["no"] * 3, "b": ["no", "yes", "yes"]}, first="a", second="b")
    assert picked(report, "odds_ratio mixed_pairs") == [0, 2]
    assert codes(report) == ["infinite-estimate"]


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("two-by-two", {"table": "0 0; 3 4"}),
        ("stratified", {"tables": "0 6 0 5; 2 0 5 0"}),
        ("matched-pairs", {"table": "12 0; 0 9"}),
    ],
)
def test_no_information_gives_no_estimate(name, fields):
    report = calculate(name, **fields)
    assert picked(report, "odds_ratio lower upper p_value") == approx([math.nan, 0, math.inf, 1], nan_ok=True)
    assert codes(report) == ["no-information"]


def test_strata_too_large_for_the_exact_law_name_the_approximation():
    report = calculate("stratified", tables=np.full((100, 4), 10**8))
    assert codes(report) == ["approximation"]
    assert report.values["lower"] == report.values["mh_lower"]
    assert "Mantel–Haenszel" in report.summary


def test_poisson_fit_from_a_frequency_table():
    report = calculate("poisson-fit", counts="0 1 2 3 4 9", frequency="124 12 2 1 1 0")
    expected = [250.913043478, 8.50472663709e-05, 1.91909379903e-08]
    assert picked(report, "dispersion_statistic dispersion_p_value chi2_p_value") == approx(expected, rel=1e-9, abs=0)
    assert not report.warnings


def test_poisson_fit_names_its_simulation_and_shows_progress():
    reports = find_calculator("poisson-fit").stream({"counts": np.random.default_rng(1).poisson(4, 5000)})
    first, second = next(reports), next(reports)
    assert 0 < first.progress < second.progress < 1
    assert first.values["monte_carlo_se"] > second.values["monte_carlo_se"] > 0
    assert "simulation" in first.warnings[0]["message"]


def test_estimates_at_a_boundary_or_at_infinity_say_so():
    assert codes(calculate("binomial-index", y="2 9 4 0 7 3")) == ["infinite-estimate", "non-regular"]
    schools = calculate("empirical-bayes", estimates="28 8 -3 7 -1 1 18 12", se="15 10 16 11 9 11 10 18")
    assert codes(schools) == ["boundary"]
    assert schools.tables["units"]["1"]["posterior_mean"] == approx(7.68561672496)


def test_units_keep_their_row_numbers_when_one_is_missing():
    report = calculate("empirical-bayes", estimates="1 NA 9 4", se="1 1 2 1")
    assert list(report.tables["units"]) == ["1", "3", "4"]
    assert codes(report) == ["missing"]


@pytest.mark.parametrize(
    ("name", "fields", "field", "words"),
    [
        ("two-by-two", {}, "table", "needed"),
        ("two-by-two", {"table": "3 -1; 1 3"}, "table", "-1"),
        ("two-by-two", {"table": "3 1; 1 3e9"}, "table", "at most"),
        ("two-by-two", {"table": "3 1; 1 3", "data": KINDS, "group": "arm"}, "group", "beside table"),
        ("two-by-two", {"data": KINDS}, "group", "'cured'"),
        ("two-by-two", {"data": KINDS, "group": "n", "outcome": "cured"}, "group", "takes 4"),
        ("two-by-two", {"data": KINDS, "group": "arm", "outcome": "cured", "event": "y"}, "event", "no, yes"),
        ("two-by-two", {"data": KINDS, "group": "arm", "outcome": "cured", "frequency": "arm"}, "frequency", "text"),
        ("two-by-two", {"data": KINDS, "cells": "n n n"}, "cells", "four"),
        ("stratified", {"data": KINDS, "group": "arm", "outcome": "cured"}, "stratum", "needed"),
        ("matched-pairs", {"data": KINDS, "first": "arm", "second": "cured"}, "first", "two values"),
        ("poisson-fit", {"counts": "4"}, "counts", "at least 2"),
        ("poisson-fit", {"counts": "0 1 2", "frequency": "3 4"}, "counts", "3 values for 2 frequencies"),
        ("empirical-bayes", {"estimates": "1 2 3", "se": "1 2"}, "se", "each of the 3"),
        ("empirical-bayes", {"estimates": "1 2", "se": "1 0"}, "se", "above 0"),
    ],
)
def test_bad_input_names_its_field(name, fields, field, words):
    with pytest.raises(UserError, match=words) as caught:
        calculate(name, **fields)
    assert caught.value.field == field


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        *[("two-by-two", {"table": t}) for t in ("0 0; 0 0", "7 0; 2 5", "1e6 5; 5 1e6", "0 1e9; 1 1")],
        *[("matched-pairs", {"table": t}) for t in ("0 0; 0 0", "1 0; 4 2", "1 1e6; 2e6 1")],
        *[("stratified", {"tables": t}) for t in ("0 0 0 0", "3 0 0 3; 2 0 1 1", "1 2 3 4;" * 70, "0 1 1 0; 1 0 0 1")],
        *[("poisson-fit", {"counts": y}) for y in ("0 0", "0 1", "5 5 5", "0 1 2 90")],
        ("poisson-fit", {"counts": "1e6 1002000", "frequency": "2e5 2e5"}),
        *[("binomial-index", {"y": y}) for y in ("0 0", "1 1", "0 1", "0 1e9", "1e9 1e9", "7 8 8 9 7 8 10 8")],
        *[("empirical-bayes", {"estimates": y, "se": "1"}) for y in ("3 3", "0 1e9", "1 5 9 " * 30)],
    ],
)
def test_edge_cases_can_be_shown_in_80_columns(name, fields):
    report = calculate(name, **fields)
    assert max(map(line_width, report_lines(report, Paper(80), plot_height=12))) <= 80
    assert "undefined" not in report.summary


def test_many_small_strata_with_one_ratio_are_not_called_heterogeneous():
    a, c = np.random.default_rng(1).binomial(20, 0.5, (2, 40_000))
    report = calculate("stratified", tables=np.column_stack([a, 20 - a, c, 20 - c]))
    assert report.values["homogeneity_p_value"] < 0.01
    assert codes(report) == []
    assert "rough guide" in report.notes[-1]


def test_an_infinite_ratio_has_its_exact_limit_however_many_the_strata():
    report = calculate("stratified", tables=np.tile([50, 0, 50, 50], (85_000, 1)))
    moves = np.arange(50.0)
    ratios = (50 - moves) ** 2 / ((moves + 1) * (51 + moves)) / report.values["lower"]  # of neighbouring chances
    assert np.exp(-85_000 * np.log1p(ratios.cumprod().sum())) == pytest.approx(0.025)


def test_a_p_value_that_underflows_is_not_called_zero():
    assert "p < 1e-300" in calculate("stratified", tables="9000 9 9 9000; 9 9000 9000 9").warnings[0]["message"]
    assert "below 1e-300" in calculate("two-by-two", table="9000 9; 9 9000").plots()[0].caption


def test_many_large_counts_get_chi_squared_and_not_a_handful_of_draws():
    counts = np.random.default_rng(2).poisson(10_000, 50_000)
    report = calculate("poisson-fit", counts=counts)
    assert report.values["dispersion_p_value"] == pytest.approx(stats.chisquare(counts).pvalue)
    assert "χ²" in report.warnings[0]["message"]


@pytest.mark.parametrize(
    ("counts", "chance"), [("0 1000", 2.0**-999), ("0 600 0", 3.0**-599), ("0 0 400 0", 4.0**-399)]
)
def test_a_few_large_counts_have_an_exact_p_value(counts, chance):
    assert calculate("poisson-fit", counts=counts).values["dispersion_p_value"] == pytest.approx(
        chance, rel=1e-9, abs=0
    )


def test_standard_errors_too_small_to_square_are_refused():
    with pytest.raises(UserError, match="1e-170 is too small"):
        calculate("empirical-bayes", estimates="1e-170 5e-170 9e-170", se="1e-170")
