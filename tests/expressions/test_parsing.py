import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.random_formulas import RANGES, random_formula
from tui_infer.errors import UserError
from tui_infer.expressions import find_symbol, parse, tokenize

SYMBOLS = ["x", "y", "n", "v", "p", "mu", "sigma", "phi", "lambda", "ybar", "p0", "theta_hat"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("2mu + nv", "2·μ + n·v"),
        ("-x^2", "−x²"),
        ("x^y^2", "x^(y²)"),
        ("(x^y)^2", "(x^y)²"),
        ("x^-1/2", "x⁻¹/2"),
        ("x^2y", "x²·y"),
        ("x/y/n", "x/(y·n)"),
        ("x/y*n", "(x/y)·n"),
        ("x - (y - n)", "x − (y − n)"),
        ("sigma^2/2n", "σ²/(2·n)"),
        ("1/2 n", "(1/2)·n"),
        ("1/2(x + y)", "(1/2)·(x + y)"),
        ("1/p(1-p)", "1/(p·(1 − p))"),
        ("x/sigma√n", "x/(σ·√n)"),
        ("-n/2log(x)", "−(n/2)·log(x)"),
        ("e^2x", "exp(2·x)"),
        ("e^-mu mu^y/y!", "exp(−μ)·μ^y/y!"),
        ("log 2pi", "log(2·π)"),
        ("log2pi", "log(2·π)"),
        ("n log2", "n·log(2)"),
        ("log₂(x)", "log2(x)"),
        ("log(x, 2)", "log(x)/log(2)"),
        ("log x^2", "log(x²)"),
        ("log(x)^2", "log(x)²"),
        ("log^2 x", "log(x)²"),
        ("log x log y", "log(x)·log(y)"),
        ("log log x + 1", "log(log(x)) + 1"),
        ("xlogy", "x·log(y)"),
        ("logphi", "log(φ)"),
        ("Phi(x) phi(1 + x)", "Φ(x)·φ·(1 + x)"),
        ("tan^-1(x)", "atan(x)"),
        ("gamma(x)", "Γ(x)"),
        ("lambda(1 + x)", "λ·(1 + x)"),
        ("√n(ȳ − µ)", "√n·(ȳ − μ)"),
        ("||x| - 1|", "abs(|x| − 1)"),
        ("2|x||y|", "2·|x|·|y|"),
        ("y_bar Ȳ p_0 p₀ thetahat θ̂", "ȳ·ȳ·p₀·p₀·θ̂·θ̂"),
        ("nȳθ̂", "n·ȳ·θ̂"),
        (r"\frac{\hat\theta}{\sqrt{\frac12 n}} + \log p_{0}", "θ̂/√((1/2)·n) + log(p₀)"),
    ],
)
def test_reading(text, shown):
    assert str(parse(text, SYMBOLS)) == shown
    assert str(parse(shown, SYMBOLS)) == shown


@pytest.mark.parametrize(
    ("text", "symbols", "found"),
    [
        ("e^x + pi", ["e", "pi", "x"], {"e", "pi", "x"}),
        ("gamma(x)", ["gamma", "x"], {"gamma", "x"}),
        ("exp(exp)", ["exp"], {"exp"}),
        ("nv", ["n", "v", "nv"], {"nv"}),
        ("N/n", ["n", "N"], {"n", "N"}),
        ("sepal_length * `body mass (g)`", ["Sepal.Length", "body mass (g)"], {"Sepal.Length", "body mass (g)"}),
        ("DURÉE + x_1", ["durée", "x_1", "x1"], {"durée", "x_1"}),
        ("`2020` + `log`", ["2020", "log"], {"2020", "log"}),
        (
            "b_0 + beta*Days + gamma + max + E + e^μ + θ̂",
            None,
            {"b_0", "beta", "Days", "gamma", "max", "E", "mu", "theta_hat"},
        ),
    ],
)
def test_symbols(text, symbols, found):
    expression = parse(text, symbols)
    assert expression.symbols == found
    assert parse(str(expression), symbols) == expression


def test_a_name_that_could_be_either_of_two_is_neither():
    assert find_symbol("dose", ["Dose", "DOSE"]) is None
    assert find_symbol("dose", ["Dose", "age"]) == "Dose"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "nothing"),
        ("z + 1", "Choose from: x, y, n"),
        ("x2", "no symbol 'x2'"),
        ("(x]", "not closed"),
        ("x * * y", "cannot come after"),
        ("exp - x", "cannot come after"),
        ("max x", "needs brackets"),
        ("choose(n)", "two arguments"),
        ("x, y", "comma"),
        ("`x", "backticks"),
        ("x\x1b[2J", "'?' has no meaning"),
        ("x.__class__", "no symbol"),
        ("9^9^9^9", "too large"),
        ("(" * 10_000 + "x" + ")" * 10_000, "limit"),
        ("x+" * 500_000, "limit"),
        ("(" * 2000 + "x" + ")" * 2000, "deep"),
        ("x^" * 2000 + "x", "deep"),
        ("log " * 1000 + "x", "deep"),
        ("sin^" * 1000 + "x", "deep"),
        ("x" + "!" * 4000, "deep"),
        ("|" * 4000, "deep"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_refusals(text, words):
    with pytest.raises(UserError) as caught:
        parse(text, SYMBOLS)
    assert words in caught.value.message


@pytest.mark.parametrize(
    ("text", "value", "slope"),
    [
        ("x+" * 1999 + "x", 2000, 2000),
        ("x*" * 1999 + "x", 1, 2000),
        ("x" + "/x" * 2000, 1, -1999),
        ("x" + "/x*x" * 1000, 1, 1),
        ("-" * 4000 + "x", 1, 1),
        ("(" * 50 + "x" + ")" * 50, 1, 1),
        ("sqrt(" * 50 + "x" + ")" * 50, 1, 0.5**50),
    ],
    ids=range(7),
)
def test_long_chains_within_the_limits(text, value, slope):
    expression = parse(text)
    assert str(expression).count("x") == text.count("x")
    assert expression.evaluate({"x": 1}) == value
    assert expression.derivative("x").evaluate({"x": 1}) == pytest.approx(slope, abs=0)


def test_tokens_of_a_model_formula():
    text = "y ~ `a b`:x**2"
    assert [(token.kind, token.text, text[token.start : token.end]) for token in tokenize(text)] == [
        ("name", "y", "y"),
        ("operator", "~", "~"),
        ("quoted", "a b", "`a b`"),
        ("operator", ":", ":"),
        ("name", "x", "x"),
        ("operator", "^", "**"),
        ("number", "2", "2"),
    ]


def test_the_read_back_of_a_formula_or_its_derivative_has_its_value():
    rng, point = random.Random(1), {"x": 0.7, "y": 1.3, "mu": 1.9}
    for _ in range(100):
        formula = parse(random_formula(rng)[1], RANGES)
        for each in (formula, formula.derivative("x")):
            assert parse(str(each), RANGES).evaluate(point) == pytest.approx(each.evaluate(point), rel=1e-9)


PIECES = [*"xy2e0.^*/+-()[]{}|!%,√²⁻½_` \\∞", "log", "mu", "max", "gamma", "1e308", "\\frac", "\u0302"]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join), st.sampled_from([None, SYMBOLS])
)
def test_any_text_is_read_or_refused(text, symbols):
    try:
        expression = parse(text, symbols)
    except UserError as error:
        assert error.message.isprintable()
    else:
        assert parse(str(expression), symbols).symbols == expression.symbols
        assert expression.derivative("x").evaluate(dict.fromkeys(expression.symbols, 0.3)).shape == ()


def test_scipy_is_not_imported_for_ordinary_functions():
    script = "import sys, tui_infer.expressions as x; x.parse('exp(2)').evaluate({}); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
