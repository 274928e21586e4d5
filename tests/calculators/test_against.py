"""`against`, `loglik` and `aic`. Figures without a formula are those of R 4.2."""

import math

import numpy as np
import pytest
from scipy import stats

from support.models import codes, random_study
from tui_infer import calculate
from tui_infer.errors import UserError

CARS = {"data": "cars", "formula": "dist ~ speed + I(speed^2)", "weights": "1/speed", "against": "dist ~ 0 + speed"}
WARP = {"data": "warpbreaks", "formula": "breaks ~ wool + tension", "family": "gamma", "against": "~ wool"}
MOTHS = {"data": "budworm", "formula": "dead ~ sex*log(dose)", "family": "binomial", "trials": "total"}


@pytest.mark.parametrize(
    ("name", "fields", "aic", "statistic", "p_value"),
    [
        ("regression", CARS, 412.26347645, 4.85833, 0.012081),
        ("glm", WARP, 406.72472868, 8.61565, 0.00060948),
        ("glm", {**MOTHS, "against": "log(dose)"}, 43.104128309, 11.99030536, 0.0024908),
    ],
)
def test_nested_models(name, fields, aic, statistic, p_value):
    values = calculate(name, **fields).values
    assert values["aic"] == pytest.approx(aic)
    found = [values[f"comparison_{key}"] for key in ("statistic", "df", "p_value")]
    assert found == pytest.approx([statistic, 2, p_value], rel=1e-4)


def test_other_fits_have_an_aic_and_a_quasi_likelihood_has_none():
    curve = calculate("nonlinear", data="puromycin", formula="rate ~ a*conc/(k + conc)", start="a=200, k=0.1")
    assert curve.values["aic"] == pytest.approx(203.68027495)
    waits = {"data": "aircondit", "y": "hours"}
    assert calculate("fit", family="exponential", **waits).values["aic"] == pytest.approx(138.38966083)
    assert calculate("fit", family="gamma", fix="shape=1", **waits).values["aic"] == pytest.approx(138.38966083)
    assert math.isnan(calculate("glm", **MOTHS | {"family": "quasibinomial"}).values["aic"])


def test_the_likelihood_with_a_covariance_is_the_multivariate_normals():
    y, covariance = np.array([1.0, 3, 2, 6]), 2 * 0.5 ** np.abs(np.subtract.outer(range(4), range(4)))
    result = calculate("regression", data={"y": y}, formula="y ~ 1", covariance=covariance)
    law = stats.multivariate_normal(
        [result.tables["coefficients"]["Intercept"]["estimate"]] * 4, covariance * result.values["rss"] / 4
    )
    assert result.values["loglik"] == pytest.approx(law.logpdf(y))


@pytest.mark.parametrize("name", ["regression", "glm"])
@pytest.mark.parametrize(
    ("formula", "against", "df"),
    [
        ("x + t", "I(x + t)", 1),
        ("g", "I(g == 'a')", 1),
        ("poly(x, 3)", "x + I(x^2)", 1),
        ("x + t", "x + offset(2*t)", 1),
        ("x + t", "x + offset(m)", None),
        ("x + t + offset(m)", "x", None),
        ("g + x", "t", None),
        ("0 + x + t", "x", None),
        ("x", "x + t", None),
        ("g", "0 + g", None),
    ],
)
def test_nesting_is_decided_by_spans_and_offsets(name, formula, against, df):
    data = random_study(7)
    data["y"] = data["normal"] + 1000
    result = calculate(name, data=data, formula=f"y ~ {formula}", against=against)
    assert result.values["against_aic"] == pytest.approx(
        calculate(name, data=data, formula=f"y ~ {against}").values["aic"]
    )
    assert result.values["comparison_df"] == pytest.approx(df or math.nan, nan_ok=True)
    assert ("not-nested" in codes(result)) == math.isnan(result.values["comparison_p_value"]) == (df is None)


@pytest.mark.parametrize(("formula", "against"), [("normal ~ x + t", "x"), ("normal ~ x", "t")])
def test_a_row_that_either_model_lacks_is_left_out_of_both(formula, against):
    data = random_study(8)
    data["t"][:3] = np.nan
    cut = {key: values[3:] for key, values in data.items()}
    gappy, whole = (calculate("regression", data=each, formula=formula, against=against) for each in (data, cut))
    assert gappy.values == pytest.approx(whole.values, nan_ok=True)
    assert "3 rows were left out" in str(gappy.warnings)


@pytest.mark.parametrize("method", ["ml", "firth"])
def test_dropping_a_term_that_separates_is_that_terms_test(method):
    fields = {"data": "endometrial", "formula": "HG ~ NV + PI + EH", "family": "binomial", "method": method}
    result = calculate("glm", against="PI + EH", **fields)
    assert result.values["comparison_statistic"] == pytest.approx(result.tables["terms"]["NV"]["statistic"])


@pytest.mark.parametrize(("against", "said"), [("log(dist) ~ 1", "one response"), ("dist ~ sped", "Did you mean")])
def test_a_fault_in_the_other_formula_is_put_to_its_field(against, said):
    with pytest.raises(UserError, match=f"against: .*{said}"):
        calculate("regression", **CARS | {"against": against})
