"""`compare`. Figures without a formula are those of R's emmeans 1.8.4."""

import math

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq

from support.models import assert_same, codes, column, random_study
from tui_infer import calculate
from tui_infer.errors import UserError

WARP = {"data": "warpbreaks", "formula": "breaks ~ wool*tension", "compare": "tension"}


def test_unequal_cells_count_equally_and_the_interaction_is_pointed_out():
    result = calculate("regression", frequency=1 - np.isin(np.arange(1, 55), [1, 2, 3, 30]), **WARP)
    assert column(result, "means", "estimate") == pytest.approx([21.66666667, 38.3125, 26.38888889])
    assert column(result, "means", "lower") == pytest.approx([16.59997535, 32.50787587, 21.32219757])
    assert list(result.tables["pairs"]) == ["L - H", "M - H", "M - L"]
    assert column(result, "pairs", "upper") == pytest.approx([25.918595232, 13.345715625, -2.650849213])
    assert column(result, "pairs", "p_value") == pytest.approx([0.000228344542, 0.387393177479, 0.008803738024])
    assert "averaged equally over the levels of wool" in result.warnings[codes(result).index("interaction")]["message"]


def test_a_mean_over_an_empty_cell_is_not_estimated():
    result = calculate("regression", where="not (wool == 'B' and tension == 'M')", **WARP)
    assert column(result, "pairs", "lower") == pytest.approx([5.621154327, math.nan, math.nan], nan_ok=True)
    assert math.isnan(result.tables["means"]["M"]["estimate"])
    assert "not-estimable" in codes(result)


def test_rates_are_compared_by_ratios_at_a_unit_of_exposure():
    fields = {"data": "ships", "family": "poisson", "exposure": "service", "compare": "type"}
    result = calculate("glm", formula="incidents ~ type + period + year", **fields)
    rate, pair = result.tables["means"]["A"], result.tables["pairs"]["B - A"]
    assert list(rate.values()) == pytest.approx([0.003466613607, 0.0005621097886, 0.002522803948, 0.004763513198])
    assert (pair["estimate"], pair["lower"], pair["p_value"]) == pytest.approx(
        (-0.5460899673, -1.032765295, 0.01876608722)
    )
    assert pair["ratio_lower"] == pytest.approx(math.exp(-1.032765295))


def test_an_infinite_difference_has_one_profile_limit():
    data = {"g": list("abcd"), "y": [12, 0, 7, 0]}
    result = calculate("glm", data=data, formula="y ~ g", family="poisson", compare="g")
    pairs, law = result.tables["pairs"], stats.studentized_range(4, math.inf)
    upper = brentq(lambda b: 24 * math.log1p(math.exp(b)) - law.ppf(0.95) ** 2 / 2, -9, 9)  # given the two's total
    assert [pairs["b - a"][key] for key in ("estimate", "lower", "upper")] == pytest.approx(
        [-math.inf, -math.inf, upper]
    )
    assert pairs["b - a"]["p_value"] == pytest.approx(law.sf(math.sqrt(48 * math.log(2))))
    assert pairs["c - b"]["estimate"] == math.inf
    assert pairs["c - a"]["se"] == pytest.approx(math.sqrt(1 / 12 + 1 / 7))
    assert math.isnan(pairs["d - b"]["estimate"])
    assert column(result, "means", "estimate") == pytest.approx(data["y"])
    assert "no finite difference" in str(result)


@pytest.mark.parametrize("name", ["regression", "glm"])
def test_neither_the_coding_nor_a_far_origin_changes_the_pairs(name):
    data = random_study(6, 45)
    data["stamp"] = 1.7e9 + 1000 * data["x"]
    plain = calculate(name, data=data, formula="normal ~ g*x + I(x^2)", compare="g")
    for formula in ("normal ~ 0 + g + g:x + I(x^2)", "normal ~ C(g)*stamp + I(stamp^2)"):
        other = calculate(name, data=data, formula=formula, compare="g")
        assert_same(other, plain, tables=("pairs", "means"))


def test_a_level_called_lower_keeps_its_name():
    data = {"class": ["lower", "upper"] * 2, "y": [1, 5, 2, 7]}
    assert "\nlower " in str(calculate("regression", data=data, formula="y ~ class", compare="class"))


@pytest.mark.parametrize(("factor", "said"), [("x", r"Write C\(x\)"), ("m", "Choose from: g, x")])
def test_what_is_no_factor_of_the_formula_is_refused(factor, said):
    with pytest.raises(UserError, match=f"compare: .*{said}"):
        calculate("regression", data=random_study(0), formula="normal ~ g + x", compare=factor)


def test_many_pairs_under_separation_are_those_of_their_own_counts():
    counts = np.array([5, 9, 0, 14, 3, 7, 11, 6])
    result = calculate("glm", data={"g": list("abcdefgh"), "y": counts}, formula="y ~ g", family="poisson", compare="g")
    earlier, later = np.triu_indices(8, 1)
    with np.errstate(divide="ignore"):
        assert column(result, "pairs", "ratio") == pytest.approx(counts[later] / counts[earlier])


def test_a_bar_compares_within_each_level_of_another_factor():
    """In a balanced design each is a difference of two cells' means, with the whole fit's σ."""
    result = calculate("regression", **WARP | {"compare": "tension | wool"})
    assert list(result.tables["means"])[2:4] == ["M at wool = A", "H at wool = B"]
    assert column(result, "means", "estimate") == pytest.approx(np.array([221, 401, 216, 169, 254, 259]) / 9)
    reach = stats.studentized_range(3, 48).ppf(0.95) * result.values["sigma"] / 3
    pair = result.tables["pairs"]["M - H at wool = B"]
    assert (pair["lower"], pair["upper"]) == pytest.approx((10 - reach, 10 + reach))
    assert len(result.tables["pairs"]) == 6
    assert "interaction" not in codes(result)
    assert "compare tension | wool." in str(calculate("regression", **WARP).warnings)


def test_a_bar_compares_at_typed_values_of_a_number():
    fields = {"data": "budworm", "formula": "dead ~ sex*log(dose)", "family": "binomial", "trials": "total"}
    result = calculate("glm", compare="sex | dose = 1, 16", **fields)
    _, sex, _, slope = column(result, "coefficients", "estimate")
    assert column(result, "pairs", "estimate") == pytest.approx([sex, sex + slope * math.log(16)])
    assert (result.plots()[0].x, result.plots()[0].x_log) == ("odds ratio", True)
    for typed, fault in [("dose", "Give its values"), ("dose = 0", "not a finite"), ("sex", "both sides")]:
        with pytest.raises(UserError, match=f"compare: .*{fault}"):
            calculate("glm", compare=f"sex | {typed}", **fields)


def test_the_profiles_axis_says_that_it_is_a_coefficient():
    result = calculate("glm", data="menarche", formula="reached ~ age", family="binomial", trials="total")
    assert "coefficient of age" in [plot.x for plot in result.plots()]


def test_a_lone_pair_is_stated_and_a_band_is_bracketed():
    data = {"age": ["20-29"] * 2 + ["30-39"] * 2, "y": [1, 3, 5, 7]}
    result = calculate("regression", data=data, formula="y ~ age", compare="age")
    assert result.summary.startswith("The difference (30-39) - (20-29) in the mean of y is 4 (95% interval −2.085 to")
    assert list(result.tables["pairs"]) == ["30-39 - 20-29"]
