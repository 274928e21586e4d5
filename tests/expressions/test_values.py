"""Values and derivatives, against mpmath."""

import math
import random

import mpmath as mp
import numpy as np
import pytest

from support.random_formulas import RANGES, random_formula
from tui_infer.expressions import compile_together, parse, walk
from tui_infer.expressions.functions import FUNCTIONS

ORACLES = {
    "log1pexp": lambda u: mp.log(1 + mp.exp(u)),
    "log2": lambda u: mp.log(u, 2),
    "xlogy": lambda u, v: u * mp.log(v),
    "abs": abs,
    "min": min,
    "max": max,
    "logit": lambda u: mp.log(u / (1 - u)),
    "expit": mp.sigmoid,
    "lgamma": mp.loggamma,
    "trigamma": lambda u: mp.psi(1, u),
    "lfactorial": lambda u: mp.loggamma(u + 1),
    "choose": mp.binomial,
    "lchoose": lambda u, v: mp.log(mp.binomial(u, v)),
    "lbeta": lambda u, v: mp.log(mp.beta(u, v)),
    "Phi": mp.ncdf,
    "logPhi": lambda u: mp.log(mp.ncdf(u)),
    "dnorm": mp.npdf,
    "qnorm": lambda u: mp.sqrt(2) * mp.erfinv(2 * u - 1),
}


def assert_matches(expression, oracle, point, orders):
    for order in orders:
        derivative = expression
        for name, times in zip(point, order, strict=True):
            for _ in range(times):
                derivative = derivative.derivative(name)
        expected = float(mp.diff(oracle, list(point.values()), order))
        assert derivative.evaluate(point) == pytest.approx(expected, rel=1e-9, abs=1e-12), (str(expression), order)


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"polygamma"}))  # which is trigamma's derivative
def test_each_function_and_its_derivatives(name):
    oracle = ORACLES.get(name) or getattr(mp, name)
    if len(FUNCTIONS[name].partials) == 1:
        assert_matches(parse(f"{name}(x)"), oracle, {"x": 1.37 if name == "acosh" else 0.37}, [(0,), (1,), (2,)])
    else:
        assert_matches(parse(f"{name}(x, y)"), oracle, {"x": 5.2, "y": 1.7}, [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)])


def test_random_formulas_and_their_derivatives():
    rng = random.Random(2)
    for _ in range(60):
        plain, rewritten = random_formula(rng)
        oracle = eval(f"lambda x, y, mu: mp.mpf({plain})", {"mp": mp, "sqrt": mp.sqrt, "log": mp.log, "exp": mp.exp})
        orders = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 1, 1)]
        assert_matches(parse(rewritten, RANGES), oracle, {"x": 0.7, "y": 1.3, "mu": 1.9}, orders)


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("(-x)^y", lambda x, y: (-x) ** y),
        ("(-x y)^y", lambda x, y: (-x * y) ** y),
        ("(x^2)^0.5 y", lambda x, y: abs(x) * y),
        ("((x y)^2)^1.5/x", lambda x, y: abs(x * y) ** 3 / x),
    ],
)
def test_powers_of_negative_numbers_are_not_simplified_wrongly(text, oracle):
    expression = parse(text)
    assert_matches(expression, oracle, {"x": -0.7, "y": 1.3}, [(1, 0), (0, 1), (2, 0), (1, 1), (0, 2)])


@pytest.mark.parametrize("names", ["b", "c", "bb", "bc", "cb", "cc"])
def test_a_dose_of_zero_has_zero_slopes(names):
    expression = parse("1/(1 + (dose/c)^b) + dose^b")
    for name in names:
        expression = expression.derivative(name)
    assert expression.evaluate({"dose": 0, "b": 0.5, "c": 2}) == 0


def test_derivatives_stay_small():
    assert str(parse("y log(mu) - mu - log(y!)").derivative("mu").derivative("mu")) == "−y/μ²"
    chain = parse("".join(f"(x + {k})" for k in range(100)))
    assert len(list(walk([chain.derivative("x").derivative("x")]))) < 3000


def test_logs_of_huge_and_tiny_values():
    assert parse("log(n!)").evaluate({"n": 1000}) == pytest.approx(math.lgamma(1001))
    assert parse("log(Phi(-40))").evaluate({}) == pytest.approx(float(mp.log(mp.ncdf(-40))))


def test_outside_a_domain_is_nan_and_quiet():
    results = compile_together(map(parse, ["log(x)", "x^0.5", "1/(x + 1)", "exp(-1000x)"]))({"x": -1})
    np.testing.assert_equal(results, [np.nan, np.nan, np.inf, np.inf])


def test_results_compiled_together_have_one_shape():
    line = parse("a + b x")
    evaluate = compile_together([line, line.derivative("a"), line.derivative("b"), line])
    for b in (2, 3):
        values = evaluate({"a": 1, "b": b, "x": [0, 1, 2]})
        np.testing.assert_equal(np.array(values), [[1, 1 + b, 1 + 2 * b], [1, 1, 1], [0, 1, 2], [1, 1 + b, 1 + 2 * b]])


def test_substitution_is_simultaneous():
    assert str(parse("x^2 - y/n").substitute({"x": parse("y + 1"), "y": parse("x"), "n": -2})) == "(y + 1)² − x/(−2)"
