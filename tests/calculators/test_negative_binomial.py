import math

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import minimize

from support.models import codes, column, random_study
from tui_infer import calculate
from tui_infer.errors import UserError


def fit(data, formula, **fields):
    return calculate("glm", data=data, formula=formula, family="negative-binomial", **fields)


def test_the_fit_is_that_of_glm_nb_in_r():
    result = fit("epilepsy", "seizures ~ treatment + log(base)", against="log(base)")
    assert column(result, "coefficients", "estimate") == pytest.approx([-1.39291524173, -0.25742602738, 1.0423828729])
    assert column(result, "coefficients", "se") == pytest.approx([0.234220340845, 0.099756849757, 0.06781060284])
    found = [result.values[key] for key in ("size", "aic", "deviance", "poisson_statistic", "comparison_statistic")]
    assert found == pytest.approx([2.5340222547, 1313.7099637952, 265.0048830431, 442.524722015, 6.5484513239])
    assert result.values["poisson_p_value"] == pytest.approx(stats.chi2.sf(442.524722015, 1) / 2, rel=1e-5, abs=0)


@pytest.mark.parametrize("scale", [1, 1e6])
def test_every_limit_is_where_the_likelihood_over_all_the_rest_has_fallen_by_the_cut_off(scale, seed=10):
    data = random_study(seed)
    y, x = np.rint(data["positive"] ** 2 * scale), data["x"]
    result = fit({"x": x, "y": y}, "y ~ x", derive="twice = 2*x")
    values, slope = result.values, result.tables["coefficients"]["x"]
    best = np.array([*column(result, "coefficients", "estimate"), math.log(values["size"])])

    def statistic(place, value):
        def loss(rest):
            a, b, log_size = np.insert(rest, place, value)
            return -stats.nbinom.logpmf(y, np.exp(log_size), 1 / (1 + np.exp(a + b * x - log_size))).sum()

        return 2 * (values["loglik"] + minimize(loss, np.delete(best, place), method="Nelder-Mead", tol=1e-5).fun)

    ends = [
        (1, slope["lower"]),
        (1, result.tables["derived"]["twice"]["upper"] / 2),
        (2, math.log(values["size_lower"])),
    ]
    assert [statistic(*end) for end in ends] == pytest.approx([3.841459] * 3, abs=1e-4)


def test_counts_that_vary_too_little_give_the_poisson_fit_on_the_boundary():
    data = {"x": range(8), "y": [3, 4, 4, 5, 6, 6, 8, 8]}
    result, poisson = fit(data, "y ~ x"), calculate("glm", data=data, formula="y ~ x", family="poisson")
    assert [result.values[key] for key in ("size", "size_upper", "poisson_p_value")] == [math.inf, math.inf, 1]
    assert 0 < result.values["size_lower"] < math.inf
    assert codes(result) == ["boundary"]
    assert result.values["aic"] == pytest.approx(poisson.values["aic"] + 2)
    assert column(result, "coefficients", "se") == pytest.approx(column(poisson, "coefficients", "se"))


def test_a_peak_on_the_boundary_does_not_hide_a_higher_one():
    """The one large count is fitted exactly, so the likelihood falls at first as the size leaves ∞."""
    small = [0, 0, 9, 1, 0, 14, 0, 2, 11, 0]
    result = fit({"g": ["a"] * 10 + ["b"], "y": [*small, 5000]}, "y ~ g")
    sizes, means = np.geomspace(0.05, 50, 4000)[:, None], np.array([3.7] * 10 + [5000])
    logliks = stats.nbinom.logpmf([*small, 5000], sizes, sizes / (sizes + means)).sum(axis=1)
    assert result.values["loglik"] == pytest.approx(logliks.max())


def test_a_group_of_zeros_goes_to_infinity_and_leaves_the_size_to_the_others():
    counts = [0, 7, 2, 15, 1, 4]
    result = fit({"g": ["a"] * 6 + ["b"] * 3, "y": [*counts, 0, 0, 0]}, "y ~ g")
    row = result.tables["coefficients"]["g[T.b]"]
    assert (row["estimate"], row["lower"]) == (-math.inf, -math.inf)
    assert math.isfinite(row["upper"])
    alone = calculate("fit", y=counts, family="negative-binomial").tables["parameters"]["size"]
    assert [result.values[key] for key in ("size", "size_lower")] == pytest.approx([alone["estimate"], alone["lower"]])


@pytest.mark.parametrize(
    ("y", "fields", "said"),
    [
        ([0, 0, 0], {}, "every count is 0"),
        ([1, 2.5, 3], {}, "use quasipoisson"),
        ([1, 2, 9], {"link": "identity"}, "Choose from: log"),
        ([1, 2, 9], {"method": "firth"}, "binomial and poisson"),
        ([1, 2, 9], {"rstar": "yes"}, "no r"),
    ],
)
def test_refusals(y, fields, said):
    with pytest.raises(UserError, match=said):
        fit({"y": y}, "y ~ 1", **fields)
