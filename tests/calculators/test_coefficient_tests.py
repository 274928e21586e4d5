"""The p-values and ratios of `glm`."""

import math

import numpy as np
import pytest
from scipy import stats

from support.models import column, random_study
from tui_infer import calculate

MODELS = [
    ("binary", {"family": "binomial"}),
    ("binary", {"family": "binomial", "method": "firth"}),
    ("binary", {"family": "binomial", "method": "firth", "link": "probit"}),
    ("successes", {"family": "binomial", "trials": "m", "link": "log"}),
    ("count", {"family": "quasipoisson"}),
    ("count", {"family": "negative-binomial"}),
    ("positive", {"family": "gamma", "link": "identity"}),
]


@pytest.mark.parametrize(("response", "fields"), MODELS)
def test_at_the_level_of_its_p_value_an_interval_ends_at_zero(response, fields, seed=4):
    fields = {"data": random_study(seed, 15), "formula": f"{response} ~ g + x", **fields}
    rows = calculate("glm", **fields).tables["coefficients"]
    for name, row in rows.items():
        assert (row["p_value"] >= 0.05) == (row["lower"] <= 0 <= row["upper"])
        if 1e-6 < row["p_value"] < 0.99:
            there = calculate("glm", level=1 - row["p_value"], **fields).tables["coefficients"][name]
            assert min(abs(there["lower"]), abs(there["upper"])) < 1e-5


def test_an_infinite_coefficient_has_the_p_value_of_the_likelihood_ratio():
    data = {"g": list("abc"), "y": [3, 0, 5], "m": [10, 8, 10]}
    result = calculate("glm", data=data, formula="y ~ g", family="binomial", trials="m")
    expected = stats.chi2_contingency([[3, 7], [0, 8]], correction=False, lambda_="log-likelihood").pvalue
    assert result.tables["coefficients"]["g[T.b]"]["p_value"] == pytest.approx(expected)
    assert column(result, "ratios", "estimate") == pytest.approx([0, 7 / 3])


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"formula": "binary ~ g + x", "family": "binomial"}, "odds ratio"),
        ({"formula": "count ~ g + x", "family": "quasipoisson"}, "rate ratio"),
        ({"formula": "positive ~ g + x", "family": "gamma", "link": "log"}, "ratio of means"),
    ],
)
def test_ratios_are_the_exponentials_of_the_differences(fields, name):
    result = calculate("glm", data=random_study(5, 60), **fields)
    for key in ("estimate", "lower", "upper"):
        assert column(result, "ratios", key) == pytest.approx(np.exp(column(result, "coefficients", key)[1:]))
    assert name in str(result)


def test_what_is_no_ratio_is_not_called_one():
    data = random_study(5, 60)
    assert list(calculate("glm", data=data, formula="count ~ 0 + g + x", family="poisson").tables["ratios"]) == ["x"]
    assert "ratios" not in calculate("glm", data=data, formula="binary ~ x", family="binomial", link="probit").tables


def test_an_exact_fit_has_no_p_values():
    result = calculate("glm", data={"x": [1, 2, 3], "y": [2, 4, 6]}, formula="y ~ x")
    assert all(map(math.isnan, column(result, "coefficients", "p_value")))
