import json
import math

import numpy as np
import pytest
from scipy import stats

from tui_infer import calculate
from tui_infer.errors import UserError
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Paper, plain_text

MEANS = {"design": "two-means", "difference": 1, "sd": 1}
SHARES = {"design": "two-proportions", "first": 0.5, "second": 0.75}


def shown(report):
    return plain_text(report_lines(report, Paper(80), 12))


def test_power_and_sample_size_are_those_of_r():
    assert calculate("power", **MEANS, n=20).values["power"] == pytest.approx(0.868953027725)
    assert calculate("power", **SHARES, n=60).values["power"] == pytest.approx(0.815659314866)
    found = calculate("power", design="one-mean", difference=-4e-200, sd=12e-200, power=0.9, size=0.01).values
    assert (found["n"], found["power"]) == pytest.approx((138, 0.90188383021))


def test_the_detectable_difference_has_the_power_asked_for():
    found = calculate("power", design="two-means", sd=3e7, n=20, power=0.868953027725)
    assert found.values["difference"] == pytest.approx(3e7)


def test_the_exact_power_is_beside_the_approximation_and_a_gap_is_warned_of():
    found = calculate("power", design="two-proportions", first=0, second=0.2, n=20)
    assert found.values["exact_power"] == pytest.approx(stats.binom.sf(3, 20, 0.2))  # z passes 1.96 from 4 successes
    assert [each["code"] for each in found.warnings] == ["approximate"]


@pytest.mark.parametrize(
    "fields",
    [
        MEANS | {"n": 2, "size": 1e-100},
        MEANS | {"n": 1e15, "sides": 1, "size": 0.5},
        MEANS | {"difference": 0, "n": 9},
        MEANS | {"difference": 1e300, "sd": 1e-300, "power": 0.999999},
        MEANS | {"difference": 1e-6, "power": 0.8},
        SHARES | {"n": 1},
        SHARES | {"n": 1e15},
        SHARES | {"first": 1, "sides": 1, "power": 0.9},
        SHARES | {"first": 1e-12, "second": 2e-12, "power": 0.8},
    ],
)
def test_extreme_plans_have_a_power_and_its_curves(fields):
    report = calculate("power", **fields)
    assert fields.get("size", 0.05) * (1 - 1e-9) <= report.values["power"] <= 1
    assert shown(report).count("↑ power") == 2
    assert "undefined" not in report.summary


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        (MEANS, "give n"),
        (MEANS | {"n": 1}, "at least 2"),
        (MEANS | {"n": 9, "power": 0.8}, "both given"),
        (MEANS | {"power": 0.04}, "above the size"),
        (MEANS | {"difference": 0, "power": 0.8}, "so small"),
        (MEANS | {"first": 0.3, "n": 9}, "Leave this blank"),
        (SHARES | {"second": None, "n": 9}, "needed"),
        (SHARES | {"first": 0, "second": 1, "n": 9}, "chance"),
    ],
)
def test_a_plan_that_has_no_answer_is_refused(fields, word):
    with pytest.raises(UserError, match=word):
        calculate("power", **fields)


def test_adjusted_p_values_are_those_of_r_and_a_missing_one_keeps_its_row():
    table = calculate("multiple-tests", p="0.01 0.04 NA 0.03 0.005 0.2 0.03 0.7").tables["adjusted"]
    assert table["4"] == pytest.approx({"p": 0.03, "bonferroni": 0.21, "holm": 0.15, "bh": 0.0525, "by": 0.136125})
    assert math.isnan(table["3"]["holm"])


def test_a_p_value_on_the_line_is_rejected_whatever_the_rounding():
    assert calculate("multiple-tests", p=[0.035] * 7 + [1] * 3).values["bh_rejected"] == 7
    assert calculate("multiple-tests", p=[0.1] * 3, size=0.3).values["holm_rejected"] == 3


@pytest.mark.parametrize("p", ["0", "1", "1 1 0 0", "0.04"])
def test_the_smallest_families_are_drawn(p):
    assert "↑ p-value" in shown(calculate("multiple-tests", p=p))


def test_a_long_family_lists_its_smallest_by_name_and_holds_them_all():
    p = np.random.default_rng(1).random(10_001) ** 3
    report = calculate("multiple-tests", data={"p": p, "gene": [f"g{i}" for i in range(p.size)]}, p="p", names="gene")
    table = report.tables["adjusted"]
    assert [row["bh"] for row in table.values()] == pytest.approx(stats.false_discovery_control(p))
    assert json.loads(report.to_json())["tables"]["adjusted"]["10001"] == table["10001"]
    assert not {"0", "01", "10002", "x"} & table.keys()
    assert f"\ng{p.argmin()} " in shown(report)
    assert shown(report).count("\n") < 80
