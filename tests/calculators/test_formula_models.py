"""What holds for every calculator that fits a formula, whatever the units and origin."""

import math

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import ndtri

from tui_infer import calculate
from tui_infer.calculators.catalogue.glm import glm
from tui_infer.errors import UserError

STEPS = np.arange(20.0)
DATA = {
    "y": np.sin(STEPS / 7) + 0.05 * np.cos(STEPS**2),
    "g": list("ab") * 10,
    "id": STEPS // 2,
    "z": np.cos(5 * STEPS),
}
MODELS = [("regression", {}), ("glm", {}), ("robust", {}), ("gee", {"cluster": "id", "correlation": "exchangeable"})]


def fit(name, formula, fields, **columns):
    return calculate(name, data=DATA | columns, formula=formula, **fields)


@pytest.mark.parametrize(("name", "fields"), MODELS)
@pytest.mark.parametrize("formula", ["y ~ t + I(t^2)", "y ~ z + t + I(t^2) + I(t^3)", "y ~ g*(t + I(t^2))", "y ~ t*v"])
def test_the_highest_power_of_a_timestamp_does_not_depend_on_its_origin(name, fields, formula):
    near, far = (fit(name, formula, fields, t=start + STEPS, v=start + STEPS * 7 % 11) for start in (0, 1.7e12))
    assert far.warnings == near.warnings
    assert far.values == pytest.approx(near.values, rel=1e-8)
    last = list(near.tables["coefficients"])[-1]
    assert far.tables["coefficients"][last] == pytest.approx(near.tables["coefficients"][last], rel=1e-7)


def test_lower_powers_of_a_timestamp_follow_the_binomial_theorem():
    start, (c, b, a) = 1.7e9, np.polyfit(STEPS, DATA["y"], 2)
    result = fit("regression", "y ~ t + I(t^2)", {"predict": {"t": start + 3}}, t=start + STEPS)
    estimates = [row["estimate"] for row in result.tables["coefficients"].values()]
    assert estimates == pytest.approx([a - b * start + c * start**2, b - 2 * c * start, c], rel=1e-10)
    assert result.values["predict"] == pytest.approx(a + 3 * b + 9 * c, rel=1e-10)


@pytest.mark.parametrize("name", ["regression", "glm"])
def test_a_lower_power_is_tested_by_the_square_of_its_t(name):
    result = fit(name, "y ~ t + I(t^2) + I(t^3)", {}, t=1.7e9 + STEPS)
    row = result.tables["coefficients"]["t"]
    assert result.tables["terms"]["t"]["statistic"] == pytest.approx((row["estimate"] / row["se"]) ** 2)


def test_the_square_of_a_timestamp_with_two_values_is_aliased():
    result = fit("regression", "y ~ t + I(t^2)", {}, t=1.7e9 + 0.3 * (STEPS % 3 == 0))
    assert list(result.tables["coefficients"]) == ["Intercept", "t"]


@pytest.mark.parametrize(("name", "fields"), MODELS)
@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_a_predictor_may_have_any_unit(name, fields, unit):
    plain, scaled = (fit(name, "y ~ t", fields, t=STEPS * each).tables["coefficients"]["t"] for each in (1, unit))
    for key in ("estimate", "lower", "upper"):
        assert scaled[key] * unit == pytest.approx(plain[key])


@pytest.mark.parametrize(("name", "fields"), MODELS)
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_response_that_cannot_be_squared_is_refused(name, fields, unit):
    with pytest.raises(UserError, match="Use units"):
        fit(name, "y ~ z", fields, y=DATA["y"] * unit)


def test_a_dot_does_not_stand_for_the_weights():
    data = {"y": DATA["y"], "z": DATA["z"], "w": STEPS + 1}
    assert list(calculate("regression", data=data, formula="y ~ .", weights="w").tables["terms"]) == ["z"]


@pytest.mark.parametrize(("name", "fields"), [MODELS[1], MODELS[3]])
def test_an_exact_fit_has_no_errors_of_rounding(name, fields):
    result = fit(name, "y ~ t", fields, t=STEPS, y=0.1 * STEPS + 0.3)
    row = result.tables["coefficients"]["t"]
    assert (row["sandwich_se"], row["lower"], row["upper"]) == (0, row["estimate"], row["estimate"])
    assert [warning["code"] for warning in result.warnings] == ["boundary"]


def test_complete_separation_leaves_a_quasi_model_no_finite_limit():
    result = fit("glm", "y ~ t", {"family": "quasibinomial"}, t=STEPS, y=1 * (STEPS > 8))
    assert math.isnan(result.tables["coefficients"]["t"]["lower"])


def test_every_level_has_its_limit_when_the_base_has_no_events():
    counts = np.array([0, 3, 40, 700])
    *_, report = glm.stream({"data": {"y": counts, "g": list("abcd")}, "formula": "y ~ g", "family": "poisson"})
    # Given their total, the pair is binomial with no failures: the deviance is 2y log(1 + exp(−β)).
    expected = -np.log(np.expm1(ndtri(0.975) ** 2 / 2 / counts[1:]))
    assert [row["lower"] for row in report.tables["coefficients"].values()][1:] == pytest.approx(expected)


def test_a_nonlinear_profile_leaves_the_valley_of_the_estimate():
    x, y = np.arange(1.0, 9), np.array([4.38, 4.2, 3.36, 1.65, 1.47, 1.08, 1.7, 1.16])
    result = calculate("nonlinear", data={"x": x, "y": y}, formula="y ~ c + a*exp(-k*x)", start="c=1, a=5, k=0.4")
    # In the estimate's valley the limit is 8.98, but a slow decay from a = 100 is within the cut-off.
    slow = minimize(lambda k: 8 * np.var(y - 100 * np.exp(-k[0] * x)), [0.005], method="Nelder-Mead").fun
    assert slow < result.values["rss"] * (1 + 2.5706**2 / 5)
    assert result.tables["coefficients"]["a"]["upper"] > 100


def test_robust_does_not_depend_on_the_origin_of_the_response():
    y = np.round(100 * DATA["y"])
    near, far = (fit("robust", "y ~ t", {}, t=STEPS, y=y + origin) for origin in (0, 1.7e12))
    assert far.values == pytest.approx(near.values, rel=1e-10)
    assert far.tables["coefficients"]["t"]["se"] == pytest.approx(near.tables["coefficients"]["t"]["se"], rel=1e-10)


def test_a_scale_that_collapses_slowly_ends_at_zero():
    rng = np.random.default_rng(5)
    for _ in range(60):
        y = 3 + 2 * STEPS[:5] + rng.permutation([0, 0, 0, *rng.integers(-9, 9, 2)])
        scale = calculate("robust", data={"x": STEPS[:5], "y": y}, formula="y ~ x").values["scale"]
        assert scale == 0 or scale > 1e-3


@pytest.mark.parametrize(("name", "fields"), MODELS)
def test_the_coding_of_a_response_in_words_is_stated(name, fields):
    assert "0 for 'a' and 1 for 'b'" in " ".join(fit(name, "g ~ z", fields).notes)


def test_a_negative_response_under_a_link_for_positive_means_is_explained():
    with pytest.raises(UserError, match=r"inverse link gives positive means.*I\(-y\)"):
        fit("glm", "y ~ z", {"link": "inverse"}, y=-1 - STEPS)
