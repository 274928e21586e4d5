"""`predict`. Figures without a formula are those of R 4.2."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from support.models import codes, column, random_study
from tui_infer import calculate
from tui_infer.errors import UserError

CARS = {"data": "cars", "formula": "dist ~ speed + I(speed^2)", "weights": "1/speed"}


@pytest.mark.parametrize(
    "cases",
    [
        "speed=10; speed=30",
        "speed = 10\nspeed = 30\n",
        "speed=10 30",
        "speed=10, 30",
        {"speed": np.array([10, 30])},
        [{"speed": 10}, {"speed": 30}],
        pd.DataFrame({"speed": [10, 30]}),
    ],
)
def test_several_cases_however_they_are_given(cases):
    result = calculate("regression", predict=cases, **CARS)
    assert column(result, "predictions", "mean_lower") == pytest.approx([16.729650206, 87.370159099])
    assert codes(result) == ["extrapolation"]
    assert "speed = 30 is outside the data's range (4 to 25)" in result.warnings[0]["message"]


def test_one_case_may_be_on_several_lines_and_the_ends_of_the_range_are_inside():
    fields = {"data": "budworm", "formula": "dead ~ sex + dose"}
    result = calculate("regression", predict="sex=male; dose=32", **fields)
    assert result.values == calculate("regression", predict={"sex": "male", "dose": 32}, **fields).values
    assert not result.warnings


@pytest.mark.parametrize(
    ("response", "fields", "mean"),
    [
        ("binary", {"family": "binomial", "method": "firth"}, expit),
        ("count", {"family": "negative-binomial"}, np.exp),
        ("positive", {"family": "gamma"}, np.reciprocal),
    ],
)
def test_a_prediction_is_the_intercept_of_the_model_centred_there(response, fields, mean):
    fields = {"data": random_study(9, 30), **fields}
    values = calculate("glm", formula=f"{response} ~ g + x", predict="g=b, x=0.3", **fields).values
    row = calculate("glm", formula=f"{response} ~ relevel(g, ref='b') + I(x - 0.3)", **fields).tables["coefficients"][
        "Intercept"
    ]
    expected = np.sort(mean([row["lower"], row["estimate"], row["upper"]]))
    assert [values["mean_lower"], values["predict"], values["mean_upper"]] == pytest.approx(expected)


def test_dates_are_typed_as_dates_and_a_value_outside_a_terms_domain_is_refused():
    data = {"day": ["2024-03-01", "2024-03-03", "2024-03-07", "2024-03-09"], "x": [1, 3, 2, 5], "y": [1, 2, 4, 5]}
    result = calculate("regression", data=data, formula="y ~ day", predict="day=2024-03-05; day=2024-03-11")
    assert column(result, "predictions", "predict") == pytest.approx([3, 6])
    assert "day = 2024-03-11 is outside" in str(result.warnings)
    for formula in ("y ~ log(x)", "y ~ offset(log(x))"):
        with pytest.raises(UserError, match=r"predict: .*log\(x\).* is not a finite number"):
            calculate("glm", data=data, formula=formula, predict="x=2 -1")


def test_a_rate_is_for_one_unit_unless_the_exposure_is_given():
    fields = {
        "data": "ships",
        "formula": "incidents ~ type + period + year",
        "family": "poisson",
        "exposure": "service",
    }
    for extra, expected in (("", 0.002767018053), (", service=1000", 2.767018053)):
        result = calculate("glm", predict=f"type=B, period=75, year=70{extra}", **fields)
        assert result.values["predict"] == pytest.approx(expected)


def test_under_complete_separation_a_probability_is_0_or_1_or_anything():
    data = {"x": [1, 2, 3, 6, 7, 8], "y": [0, 0, 0, 1, 1, 1]}
    result = calculate("glm", data=data, formula="y ~ x", family="binomial", predict="x=2 4.5 7")
    assert column(result, "predictions", "predict") == pytest.approx([0, math.nan, 1], nan_ok=True)
    (_, free, lower), (upper, whole, _) = (column(result, "predictions", key) for key in ("mean_lower", "mean_upper"))
    assert (free, whole, lower) == pytest.approx((0, 1, 1 - upper))
    assert 0 < upper < 1


def test_a_mean_that_the_link_puts_out_of_range_is_undefined():
    data = {"x": [1, 2, 3, 4], "y": [9, 7, 4, 3]}
    result = calculate("glm", data=data, formula="y ~ x", family="poisson", link="identity", predict="x=2 20")
    assert np.isnan(column(result, "predictions", "predict")).tolist() == [False, True]
    assert codes(result) == ["extrapolation", "impossible-mean"]


@pytest.mark.parametrize("name", ["regression", "glm"])
def test_only_the_cases_that_aliasing_hides_are_undefined(name):
    data = {"a": [1, 2, 3, 4], "b": [2, 4, 6, 8], "y": [1, 3, 2, 6]}
    result = calculate(name, data=data, formula="y ~ a + b", predict="a=2.5, b=5 6")
    assert column(result, "predictions", "predict") == pytest.approx([3, math.nan], nan_ok=True)
    assert "not-estimable" in codes(result)


@pytest.mark.parametrize(
    ("cases", "said"),
    [
        ("g=a b, x=1 2 3", "Give 1 or 3"),
        ("g=a, x=1; x=2", "'g' needs a value"),
        ({"g": "a", "x": range(1001)}, "1,000"),
    ],
)
def test_refusals(cases, said):
    with pytest.raises(UserError, match=f"predict: .*{said}"):
        calculate("glm", data=random_study(0), formula="normal ~ g + x", predict=cases)


@pytest.mark.parametrize("cases", ["x=100 150", "x=100, 150", "x = 100  150"])
def test_a_space_parts_two_values_and_never_sets_off_thousands(cases):
    line = {"data": {"x": [50, 100, 200, 250], "y": [1, 3, 3, 5]}, "formula": "y ~ x"}
    assert column(calculate("regression", predict=cases, **line), "predictions", "predict") == pytest.approx([2.2, 3])
    with pytest.raises(UserError, match="one number or two"):
        calculate("regression", predict="x=12 000", **line)
