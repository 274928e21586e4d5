"""`glm` with `strata`. Figures are from R 4.2's `clogit`, from enumeration, or from SciPy's hypergeometric law."""

import numpy as np
import pytest
from scipy.stats import chi2
from scipy.stats.contingency import odds_ratio

from support.lifetimes import conditional, highest
from tui_infer import calculate
from tui_infer.errors import UserError

INFERTILITY = {"data": "infertility", "formula": "case ~ spontaneous + induced", "strata": "set"}


def fit(**fields):
    return calculate("glm", **{"family": "binomial"} | fields)


def column(result, key):
    return [row[key] for row in result.tables["coefficients"].values()]


@pytest.mark.parametrize(
    ("strata", "estimates", "errors"),
    [
        ("set", [1.98587551668, 1.40901163188], [0.352443539807, 0.360712436249]),
        ("set - 3*floor(set/3)", [1.18845964533, 0.42125796442], [0.21092752439, 0.20548745393]),
    ],
)
def test_sets_with_one_case_and_with_many(strata, estimates, errors):
    result = fit(**INFERTILITY | {"strata": strata})
    assert (*column(result, "estimate"), *column(result, "se")) == pytest.approx((*estimates, *errors))


@pytest.mark.parametrize("table", [[[3, 1], [2, 7]], [[300, 2], [150, 40]], [[5000, 4000], [3000, 7000]]])
def test_one_table_by_trials_or_by_frequency(table):
    (a, b), (c, d) = table
    grouped = fit(
        data={"y": [a, c], "n": [a + b, c + d], "x": [1, 0], "s": [1, 1]}, formula="y ~ x", trials="n", strata="s"
    )
    cells = {"y": [1, 0, 1, 0], "x": [1, 1, 0, 0], "f": [a, b, c, d], "s": [1] * 4}
    counted = fit(data=cells, formula="y ~ x", frequency="f", strata="s")
    assert np.exp(column(grouped, "estimate")) == pytest.approx([odds_ratio(table).statistic], rel=1e-7)
    assert counted.tables["coefficients"]["x"] == pytest.approx(grouped.tables["coefficients"]["x"])


@pytest.mark.parametrize("seed", range(8))
def test_small_sets_which_are_often_separated(seed):
    rng = np.random.default_rng(seed)
    x, z, sets = rng.normal(size=12), rng.integers(0, 2, 12), np.arange(12) % 3
    y = 1 * (x + 2 * z + rng.normal(size=12) > 1)
    result = fit(data={"y": y, "x": x, "z": z, "s": sets}, formula="y ~ x + z", strata="s")
    top, row = result.values["loglik"], result.tables["coefficients"]["z"]
    assert top == pytest.approx(highest(lambda beta: conditional(beta @ [x, z], y == 1, sets), 2), abs=1e-4)
    for limit in filter(np.isfinite, (row["lower"], row["upper"])):
        held = highest(lambda beta, limit=limit: conditional(beta * x + limit * z, y == 1, sets), 1)
        assert 2 * (top - held) == pytest.approx(chi2.ppf(0.95, 1), abs=1e-3)


def test_discordant_pairs_that_all_agree():
    data = {"y": [1, 0] * 6 + [1, 1], "x": [1, 0] * 5 + [1, 1, 0, 1], "s": np.arange(14) // 2}
    result = fit(data=data, formula="y ~ x", strata="s")
    share = np.exp(-chi2.ppf(0.95, 1) / 10)  # of each of the five pairs, at the limit
    assert (*column(result, "estimate"), *column(result, "lower")) == pytest.approx(
        (np.inf, np.log(share / (1 - share)))
    )
    assert [notice["code"] for notice in result.warnings] == ["infinite-estimate"]
    assert (result.values["sets"], result.values["informative_sets"]) == (7, 6)


def test_what_is_constant_in_each_set_cancels():
    plain = fit(**INFERTILITY)
    formula = "case ~ spontaneous + set + induced + I(induced/10 + 1990.1 + set/3)"
    result = fit(**INFERTILITY | {"formula": formula}, against="~ spontaneous + log(set)")
    assert column(result, "estimate") == pytest.approx(column(plain, "estimate"))
    assert "constant within each set" in result.warnings[-1]["message"]
    assert result.values["comparison_statistic"] == pytest.approx(plain.tables["terms"]["induced"]["statistic"])


def test_a_parameter_for_each_set_points_here():
    result = fit(data="infertility", formula="case ~ induced + C(set)", where="set <= 12")
    assert "give it as glm's strata" in result.warnings[0]["message"]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"family": "poisson"}, "family"),
        ({"link": "probit"}, "link"),
        ({"method": "firth"}, "method"),
        ({"predict": "induced=1, spontaneous=1"}, "predict"),
        ({"strata": "case"}, "strata"),
    ],
)
def test_refusals(fields, field):
    with pytest.raises(UserError, match=f"^{field}: "):
        fit(**INFERTILITY | fields)
