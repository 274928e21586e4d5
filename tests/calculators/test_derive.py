"""`derive`: the limits of a function of the parameters are the ends of its values over the likelihood region."""

import numpy as np
import pytest
from scipy import special, stats
from scipy.optimize import minimize_scalar

from tui_infer import calculate
from tui_infer.errors import UserError
from tui_infer.inputs.sources import read_table

CUT, INF = stats.chi2.ppf(0.95, 1), np.inf
HOURS = np.array([3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487.0])
ENDOMETRIAL = {"data": "endometrial", "formula": "HG ~ NV + PI + EH", "family": "binomial"}


def derived(calculator, function, **fields):
    """The row, and the pieces of the set."""
    tables = calculate(calculator, derive={"f": function}, **fields).tables
    row = tables["derived"]["f"]
    return row, np.array([(each["lower"], each["upper"]) for each in tables.get("f_set", {"": row}).values()])


def test_the_gamma_mean_agrees_with_r():
    row, _ = derived("fit", "shape/rate", y=HOURS, family="gamma")
    assert list(row.values()) == pytest.approx([108.083333333, 37.1205259966, 57.1081672766, 242.871157219], rel=1e-7)


def test_a_slope_at_zero_agrees_with_the_curve_written_in_it():
    fields = {"data": "puromycin", "start": "top=200, half=0.05"}
    row, _ = derived("nonlinear", "top/half", formula="rate ~ top*conc/(half + conc)", **fields)
    data = read_table("puromycin")
    x, y = data.numbers("conc"), data.numbers("rate")

    def least(curve):
        return minimize_scalar(
            lambda half: ((y - curve(half)) ** 2).sum(), bounds=(0.01, 0.2), options={"xatol": 1e-12}
        )

    best = least(lambda half: (u := x / (half + x)) * (u @ y) / (u @ u)).fun
    rises = [least(lambda half, s=s: s * half * x / (half + x)).fun / best - 1 for s in (row["lower"], row["upper"])]
    assert np.multiply(rises, len(y) - 2) == pytest.approx(stats.t.ppf(0.975, len(y) - 2) ** 2, rel=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_a_ratio_in_a_linear_model_has_fiellers_set(seed):
    rng = np.random.default_rng(seed)
    x, y = np.arange(8.0), 3 + 0.3 * np.arange(8) + rng.normal(size=8)
    _, pieces = derived("regression", "-Intercept/x", data={"x": x, "y": y}, formula="y ~ x")
    (b, a), covariance = np.polyfit(x, y, 1, cov=True)
    (vb, c), (_, va) = stats.t.ppf(0.975, 6) ** 2 * covariance
    low, high = np.sort(np.roots([b * b - vb, 2 * (a * b - c), a * a - va]).real)
    assert pieces == pytest.approx(np.array([(low, high)] if b * b > vb else [(-INF, low), (high, INF)]), rel=1e-6)


HALF = np.sqrt(CUT / 4)  # of the interval for the mean of 4 values with sd 1, about 0.5


@pytest.mark.parametrize(
    ("formula", "pieces"),
    [
        ("exp(-mean)", [(np.exp(-0.5 - HALF), np.exp(HALF - 0.5))]),
        ("mean^2", [(0, (0.5 + HALF) ** 2)]),
        ("1/mean", [(-INF, 1 / (0.5 - HALF)), (1 / (0.5 + HALF), INF)]),
        ("1/(mean - 1)", [(-INF, 1 / (-0.5 - HALF)), (1 / (HALF - 0.5), INF)]),
        ("log(mean)", [(-INF, np.log(0.5 + HALF))]),
        ("sqrt(mean) sd", [(0, np.sqrt(0.5 + HALF))]),
        ("cos(4 mean)", [(-1, 1)]),
    ],
)
def test_a_function_of_one_parameter_may_turn_or_break(formula, pieces):
    found = derived("fit", formula, y="-1 0 1 2", family="normal", fix="sd=1")[1]
    assert found == pytest.approx(np.array(pieces), rel=1e-7, abs=1e-12)


def test_functions_of_estimates_on_a_bound_or_at_infinity():
    row, pieces = derived("fit", "p/(1 - p)", y="1 1 1 1", family="bernoulli")
    assert (row["estimate"], *pieces[0]) == pytest.approx((INF, 1 / np.expm1(CUT / 8), INF))
    row, pieces = derived("fit", "(lower + upper)/2", y="1 4 2 3.3", family="uniform")
    assert pieces[0] == pytest.approx(2.5 + 1.5 * np.expm1(CUT / 8) * np.array([-1, 1]), rel=1e-6)
    assert np.isnan(row["se"])


def test_a_function_that_loses_its_digits_at_infinity_has_its_limit():
    row, _ = derived("fit", "(1 + mean/size)^-size", y=[2, 3] * 8, family="negative-binomial")
    assert row["estimate"] == pytest.approx(np.exp(-2.5), rel=1e-5)


def test_a_separated_levels_own_probability_is_that_of_its_rows():
    data = {"g": list("aaaabbbb"), "y": [0, 0, 0, 0, 1, 0, 1, 1]}
    row, _ = derived("glm", "expit(Intercept + `g[T.b]`)", data=data, formula="y ~ g", family="binomial")
    falls = stats.binom.logpmf(3, 4, 0.75) - stats.binom.logpmf(3, 4, [row["lower"], row["upper"]])
    assert (row["estimate"], *(2 * falls)) == pytest.approx((0.75, CUT, CUT), rel=1e-5)


LAWS = {
    "normal": lambda y, a, b: stats.norm.logpdf(y, a, b),
    "gamma": lambda y, a, b: stats.gamma.logpdf(y, a, scale=1 / b),
    "weibull": lambda y, a, b: stats.weibull_min.logpdf(y, a, scale=b),
    "cauchy": lambda y, a, b: stats.cauchy.logpdf(y, a, b),
    "laplace": lambda y, a, b: stats.laplace.logpdf(y, a, b),
}


@pytest.mark.parametrize(
    ("law", "formula", "function"),
    [
        ("normal", "mean^2 + sd^2", lambda a, b: a * a + b * b),
        ("normal", "pnorm(1, mean, sd)", lambda a, b: special.ndtr((1 - a) / b)),
        ("gamma", "qgamma(0.5, shape, rate)", lambda a, b: special.gammaincinv(a, 0.5) / b),
        ("weibull", "scale gamma(1 + 1/shape)", lambda a, b: b * special.gamma(1 + 1 / a)),
        ("cauchy", "location/scale", lambda a, b: a / b),
        ("laplace", "m + s", lambda a, b: a + b),
    ],
)
def test_limits_are_the_extremes_over_the_region(law, formula, function):
    y = np.random.default_rng(len(formula)).gamma(2, size=9)
    model = {"logpdf": "-log(2s) - abs(y - m)/s", "start": "m=1, s=1"} if law == "laplace" else {"family": law}
    result = calculate("fit", y=y, derive=formula, **model)
    a, b = np.meshgrid(*(np.linspace(row["lower"], row["upper"], 400) for row in result.tables["parameters"].values()))
    values = function(a, b)[2 * (result.values["loglik"] - sum(LAWS[law](each, a, b) for each in y)) <= CUT]
    row = result.tables["derived"][formula]
    assert row["lower"] <= values.min() < values.max() <= row["upper"]
    assert (row["lower"], row["upper"]) == pytest.approx((values.min(), values.max()), abs=np.ptp(values) / 150)


def test_several_functions_may_use_each_other_and_awkward_names():
    derive = "a = `I(speed^2)`; b = max(a, 0, speed) + 0 speed,\n`twice a` = 2a"
    tables = calculate("regression", data="cars", formula="dist ~ speed + I(speed^2)", derive=derive).tables
    square = tables["coefficients"]["I(speed ** 2)"]
    assert list(tables["derived"]) == ["a", "b", "twice a"]
    assert tables["derived"]["twice a"] == pytest.approx({key: 2 * square[key] for key in tables["derived"]["a"]})


def test_firths_probit_fit_has_walds_limits():
    result = calculate("glm", **ENDOMETRIAL, link="probit", method="firth", derive="d = NV - EH")
    for row in [*result.tables["coefficients"].values(), result.tables["derived"]["d"]]:
        assert (row["lower"], row["upper"]) == pytest.approx(stats.norm.interval(0.95, row["estimate"], row["se"]))


@pytest.mark.parametrize(
    ("derive", "message"),
    [
        ("speed = 2 speed", "a parameter's name"),
        ("a = speed, a = Intercept", "given twice"),
        ("a = 3", "no parameter"),
        ("a = sped", "Did you mean 'speed'"),
        ("a = log(speed)", r"write `log\(speed\)`"),
        ("a = `I(2*speed)`", "aliased"),
        ("a = log(-`speed`^2)", "no value at the estimates"),
    ],
)
def test_a_function_that_cannot_be_estimated_is_refused(derive, message):
    with pytest.raises(UserError, match=f"^derive: .*{message}"):
        calculate("glm", data="cars", formula="dist ~ speed + log(speed) + I(2*speed)", derive=derive)


def test_a_function_called_root_keeps_its_pieces_beside_the_lines_own():
    data = {"z": [1, 2, 3, 4, 5], "y": [10.2, 9.7, 10.4, 9.9, 10.3]}
    tables = calculate("regression", data=data, formula="y ~ z", derive="root = Intercept/z").tables
    assert tables["derived_root_set"]["1"]["upper"] == pytest.approx(-tables["root_set"]["2"]["lower"])
