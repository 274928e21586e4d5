import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tui_infer import UserError, calculate

WEAK = {"z": [1, 2, 3, 4, 5], "y": [1, 3, 2, 5, 4]}
COLLINEAR = {"a": [1, 2, 3, 4, 5, 6], "b": [2, 1, 4, 3, 7, 5], "total": [3, 3, 7, 7, 12, 11], "y": [1, 3, 2, 5, 4, 7]}


def regression(data, formula, **fields):
    return calculate("regression", data=data, formula=formula, **fields)


def codes(report):
    return [warning["code"] for warning in report.warnings]


def column(report, key, table="coefficients"):
    return np.array([row[key] for row in report.tables[table].values()])


def sample(seed, rows=30):
    rng = np.random.default_rng(seed)
    x, group = rng.integers(0, 999, rows), rng.permutation(np.resize(list("aabbbc"), rows))
    return pd.DataFrame({"x": x, "g": group, "w": rng.uniform(0.1, 3, rows), "y": x / 200 + rng.normal(size=rows)})


def test_cars_agree_with_r():
    report = regression("cars", "dist ~ speed", predict="speed=21")
    expected = [3.93240875912, 0.415512776657, 3.09696432814, 4.76785319011, 1.4898364963e-12, 0.398680875607]
    assert list(report.tables["coefficients"]["speed"].values()) == pytest.approx(expected, rel=1e-9, abs=0)
    values = [report.values[key] for key in ("predict_lower", "predict_upper", "root")]
    assert values == pytest.approx([33.4225736405, 96.5804044617, 4.47031220997])
    assert report.tables["root_set"] == {"1": pytest.approx({"lower": 1.26876746587, "upper": 6.63858697499})}


def test_a_weak_slope_gives_two_rays_or_the_whole_line():
    report = regression(WEAK, "y ~ z")
    assert column(report, "lower", "root_set") == pytest.approx([-math.inf, 12.5395535772])
    assert column(report, "upper", "root_set") == pytest.approx([1.80311110882, math.inf])
    flat = regression(WEAK | {"y": [1, -1, 2, -2, 1]}, "y ~ z")
    assert flat.tables["root_set"] == {"1": {"lower": -math.inf, "upper": math.inf}}


@pytest.mark.parametrize("formula", ["y ~ x * g", "y ~ g + log(w) + x", "y ~ 0 + x"])
def test_weighted_fits_agree_with_statsmodels(formula):
    data = sample(1)
    ours = regression(data, formula, weights="w")
    theirs = smf.wls(formula.replace("log", "np.log"), data, weights=data.w).fit()
    order = [name.replace("log", "np.log") for name in ours.tables["coefficients"]]
    for key, expected in {"estimate": theirs.params, "p_value": theirs.pvalues, "sandwich_se": theirs.HC0_se}.items():
        assert column(ours, key) == pytest.approx(expected[order].to_numpy())
    assert ours.values["r_squared"] == pytest.approx(theirs.rsquared)


def test_terms_are_tested_without_those_that_contain_them():
    data = sample(2)
    expected = sm.stats.anova_lm(smf.ols("y ~ x * g", data).fit(), typ=2)
    for name, row in regression(data, "y ~ x * g").tables["terms"].items():
        assert [row["df"], row["p_value"]] == pytest.approx(list(expected.loc[name, ["df", "PR(>F)"]]), abs=0, rel=1e-8)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (1, 1.7e12), (6e4, 1.7e12), (1e150, 0)])
def test_units_origin_and_row_order_change_only_what_they_should(seed, unit, origin):
    data = sample(seed)
    moved = data.assign(x=data.x * unit + origin, y=data.y * 1e-6 + 1e-3, w=data.w * 1e9).sample(frac=1, random_state=0)
    before, after = (regression(each, "y ~ x * g", weights="w") for each in (data, moved))
    assert not after.warnings
    slopes = ["x" in name for name in before.tables["coefficients"]]
    for key in ("estimate", "se", "upper", "sandwich_se"):
        assert column(after, key)[slopes] * unit * 1e6 == pytest.approx(column(before, key)[slopes], rel=1e-7)
    assert column(after, "statistic", "terms") == pytest.approx(column(before, "statistic", "terms"), rel=1e-7)
    assert after.values["r_squared"] == pytest.approx(before.values["r_squared"])


def test_the_root_and_prediction_move_with_the_origin():
    before = regression(WEAK, "y ~ z", predict="z=6")
    after = regression(WEAK | {"z": 1.7e12 + 6e4 * np.array(WEAK["z"])}, "y ~ z", predict={"z": 1.7e12 + 36e4})
    assert (column(after, "lower", "root_set") - 1.7e12) / 6e4 == pytest.approx(column(before, "lower", "root_set"))
    assert after.values["predict_upper"] == pytest.approx(before.values["predict_upper"])


def test_a_covariance_follows_its_rows_when_one_is_missing():
    covariance, kept = 0.5 ** np.abs(np.subtract.outer(range(5), range(5))), [4, 0, 3, 1]
    ours = regression(WEAK | {"y": [1, 3, math.nan, 5, 4]}, "y ~ z", covariance=covariance)
    z, y = (np.array(WEAK[name])[kept] for name in "zy")
    assert column(ours, "se") == pytest.approx(sm.GLS(y, sm.add_constant(z), covariance[np.ix_(kept, kept)]).fit().bse)
    assert np.isnan(column(ours, "sandwich_se")).all()
    assert codes(ours) == ["missing"]


def test_rows_of_weight_zero_add_no_degrees_of_freedom():
    report = regression({"z": [1, 2, 3, 4, 5, 6, 7], "y": [*WEAK["y"], 99, 0]}, "y ~ z", weights="1 1 1 1 1 0 NA")
    assert (report.values["df"], report.values["rss"]) == pytest.approx((3, 3.6))
    assert [warning["message"][:9] for warning in report.warnings] == ["1 row has", "1 row was"]


def test_an_aliased_column_is_named_and_prediction_respects_it():
    report = regression(COLLINEAR, "y ~ a + b + total", predict="a=2, b=9, total=11")
    assert codes(report) == ["aliased", "extrapolation"]
    assert "'total'" in report.warnings[0]["message"]
    assert report.values == pytest.approx(regression(COLLINEAR, "y ~ a + b", predict="a=2, b=9").values)


@pytest.mark.parametrize(("y", "code"), [([0.1, 0.2, 0.3], "boundary"), ([1, 3], "saturated")])
def test_no_scatter_means_no_tests(y, code):
    report = regression({"z": range(len(y)), "y": y}, "y ~ z")
    assert codes(report) == [code]
    assert np.isnan(column(report, "p_value")).all()


def test_powers_that_have_lost_their_figures_are_pointed_out():
    data = {"t": 1.7e12 + 3e5 * np.arange(8.0), "y": [1, 3, 2, 5, 4, 9, 12, 20]}
    assert codes(regression(data, "y ~ I((t + 1)^2) + t")) == ["ill-conditioned"]
    assert not regression(data, "y ~ t + I((t - 1.7e12)^2)").warnings


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ log(w)", "y ~ x + g", "y ~ g", "y ~ x + w"])
def test_every_kind_of_model_is_plotted(formula):
    data = sample(3)
    residuals = np.sort(np.hstack([group.y for group in regression(data, formula).plots()[1].marks[1:]]))
    assert residuals == pytest.approx(np.sort(smf.ols(formula.replace("log", "np.log"), data).fit().resid))


@pytest.mark.parametrize(
    ("data", "formula", "fields", "message"),
    [
        (WEAK, "y ~ z", {"weights": "1 2"}, "weights: .*one for each row"),
        (WEAK, "y ~ z", {"weights": "0 0 0 0 0"}, "weights: every value is 0"),
        (WEAK, "y ~ z", {"weights": "z", "covariance": np.eye(5)}, "not both"),
        (WEAK, "y ~ z", {"covariance": np.eye(4)}, "covariance: .*5 by 5"),
        (WEAK, "y ~ z", {"predict": "x=1"}, "predict: .*z"),
        (WEAK, "y ~ 0 + I(0*z)", {}, "nothing to fit"),
        ({"z": [1], "y": [2]}, "y ~ z", {}, "at least 3 rows"),
        (WEAK, "y ~ z", {"weights": [1e306] * 5}, "Use units"),
        (WEAK, "I(y*1e200) ~ z", {}, "Use units"),
        (COLLINEAR, "y ~ a + b + total", {"predict": "a=2, b=9, total=12"}, "predict: .*aliased"),
    ],
)
def test_bad_input_is_refused(data, formula, fields, message):
    with pytest.raises(UserError, match=message):
        regression(data, formula, **fields)


@pytest.mark.parametrize("calculator", ["regression", "glm"])
@pytest.mark.parametrize(
    "terms", ["I(t^2) + t", "I(t^3) + t + I(t^2)", "g*I(t^2) + g*t", "I(t^2) + I(t^4) + I(t^3) + t"]
)
def test_powers_of_a_timestamp_may_come_in_any_order(calculator, terms):
    u = np.arange(30.0)
    data = {"t": 1.7e9 + u, "g": list("abc") * 10, "y": u**2 / 50 + np.sin(7 * u)}
    near_zero = calculate(calculator, data=data | {"t": u}, formula=f"y ~ {terms}")
    report = calculate(calculator, data=data, formula=f"y ~ {terms}")
    highest = f"I(t ** {max(filter(str.isdigit, terms))})"
    assert report.values == pytest.approx(near_zero.values)
    for table in ("coefficients", "terms"):
        assert list(report.tables[table]) == list(near_zero.tables[table])
    assert report.tables["coefficients"][highest] == pytest.approx(near_zero.tables["coefficients"][highest])


@pytest.mark.parametrize("years", [[2019, 2020] * 3, [2019, 2020, 2020] * 2])
def test_of_powers_that_are_truly_aliased_the_later_is_left_out(years):
    report = regression({"t": years, "y": COLLINEAR["y"]}, "y ~ I(t^2) + t")
    assert list(report.tables["coefficients"]) == ["Intercept", "I(t ** 2)"]
