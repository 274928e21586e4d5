import mpmath
import numpy as np
import pytest

from tui_infer import calculate
from tui_infer.expressions import parse

FAR = np.array([-900, -40, -1, 0, 2, 40, 900.0])


def logistic(u):
    return 1 / (1 + mpmath.exp(-u))


@pytest.mark.parametrize(
    ("text", "probability"),
    [
        ("-log(1 + exp(-u))", logistic),
        ("-log1p(e^-u)", logistic),
        ("log(expit(u))", logistic),
        ("log(plogis(u))", logistic),
        ("log(exp(u)/(exp(u) + 1))", logistic),
        ("log(1/(1 + exp(-u)))", logistic),
        ("log(1 - 1/(1 + exp(u)))", logistic),
        ("log(1 - exp(-u)/(1 + exp(-u)))", logistic),
        ("log(1 - expit(-u))", logistic),
        ("log(dbinom(0, 1, expit(-u)))", logistic),
        ("log(1 - Phi(-u))", mpmath.ncdf),
        ("log(1 - pnorm(-u))", mpmath.ncdf),
        ("log(Phi(u)^3 (1 - Phi(u))^0)/3", mpmath.ncdf),
    ],
)
def test_the_log_of_a_probability_is_right_in_both_tails(text, probability):
    steady = parse(text, ["u"]).steadied()
    with mpmath.workdps(60):
        logs = [float(mpmath.log(probability(mpmath.mpf(u)))) for u in FAR]
        slopes = [float(mpmath.diff(lambda u: mpmath.log(probability(u)), u)) for u in FAR]
    assert steady.evaluate({"u": FAR}) == pytest.approx(logs, rel=1e-12, abs=1e-13)
    assert steady.derivative("u").evaluate({"u": FAR}) == pytest.approx(slopes, rel=1e-9, abs=1e-13)


@pytest.mark.parametrize("text", ["log(u (u - 1))", "log(u exp(u))", "log(2 - Phi(u))", "log(1 - u/(1 + exp(u)))"])
def test_what_may_be_negative_keeps_its_domain(text):
    formula, u = parse(text, ["u"]), np.linspace(-3, 3, 13)
    np.testing.assert_array_equal(formula.steadied().evaluate({"u": u}), formula.evaluate({"u": u}))


def test_a_typed_probit_has_the_limits_of_the_built_in_one():
    data = {"x": [-30, -20, -9, -4, -1, -0.2, 0.1, 0.5, 1.5, 8, 20, 30], "y": [0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1]}
    logpdf = "y log(Phi(a + b x)) + (1 - y) log(1 - Phi(a + b x))"
    typed = calculate("fit", data=data, y="y", logpdf=logpdf, start="a=0, b=0.01").tables["parameters"]["b"]
    built_in = calculate("glm", data=data, formula="y ~ x", family="binomial", link="probit").tables["coefficients"][
        "x"
    ]
    for name in ("estimate", "lower", "upper"):
        assert typed[name] == pytest.approx(built_in[name], rel=1e-5)
