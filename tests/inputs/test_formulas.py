import math

import formulaic
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tui_infer.errors import UserError
from tui_infer.inputs.formulas import build_design, split_formula
from tui_infer.inputs.sources import read_table

_RNG = np.random.default_rng(4)
FRAME = pd.DataFrame(
    {
        "y": _RNG.gamma(3, size=60),
        "x": _RNG.gamma(3, size=60),
        "z": _RNG.normal(size=60),
        "a": _RNG.choice(["low", "High"], 60),
        "b": _RNG.choice(["p", "q", "r"], 60),
        "c": _RNG.choice(["u", "v", "w"], 60),
        "k": _RNG.choice([2, 10, 33], 60),
        "dose": _RNG.choice([0.5, 1.0, 2.5], 60),
        "body mass": _RNG.gamma(9, size=60),
    }
)
DATA = read_table(FRAME)


def assert_matches_formulaic(formula, atol=0):
    design, expected = build_design(formula, DATA), formulaic.model_matrix(formula, FRAME)
    assert list(design.names) == list(expected.rhs.columns)
    np.testing.assert_allclose(design.matrix, expected.rhs.to_numpy(float), rtol=1e-14, atol=atol)
    np.testing.assert_allclose(design.response, expected.lhs.to_numpy().ravel(), rtol=1e-14)
    assert design.response_name == expected.lhs.columns[0]
    indices = expected.rhs.model_spec.term_indices.values()
    assert [list(each) for each in design.terms.values()] == [list(each) for each in indices]


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ 1",
        "y ~ x + I(x>2.5) + I(b=='q'):z",
        "y ~ x - 1",
        "y ~ -1 + a + b",
        "y ~ 0 + a:b",
        "y ~ a:b:c",
        "y ~ a*b*c - a:b:c",
        "y ~ x:a + b:a",
        "y ~ (a + b + x)**2",
        "y ~ (a + b + c + x)^3",
        "y ~ a/b/x",
        "y ~ (a + b)/x",
        "y ~ C(k) + C(dose):x",
        "y ~ .",
        "log(y) ~ . - a",
        "y ~ `body mass` + log(`body mass`)",
        "y ~ I(x**2) + I(x*z+1) + log( x ) + I(-x/2.50) + np.sqrt(x)",
        "I(1/y) ~ x - 1 + 1",
    ],
)
def test_matches_formulaic(formula):
    assert_matches_formulaic(formula)


_SIDES = st.recursive(
    st.sampled_from(["a", "b", "c", "x", "z", "C(k)", "log(x)"]),
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from("++**::/"), inner),
    max_leaves=6,
)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(_SIDES, st.sampled_from(["", " - 1", " - a", " - a:b", " - x - 1"]))
def test_generated_formulas_match_formulaic(side, removed):
    assume(set(side) - set("(x+*:/ )"))  # so that something is left to fit
    assert_matches_formulaic(f"y ~ {side}{removed}")


def test_both_spellings_of_a_power_are_one_term():
    design = build_design("y ~ I(x^2) + I(x**2)", DATA)
    assert design.names == ("Intercept", "I(x ** 2)")
    np.testing.assert_allclose(design.matrix[:, 1], FRAME.x**2)


def test_names_are_as_typed_whatever_the_file_has():
    data = read_table({"DIST": [1, 2, 4], "Café au lait": [3, 5, 6], "exp": [1, 2, 3]})
    design = build_design("dist ~ cafe au lait + log(cafe_au_lait) + exp(exp)", data)
    assert design.names == ("Intercept", "cafe au lait", "log(cafe_au_lait)", "exp(exp)")
    np.testing.assert_allclose(design.matrix[0], [1, 3, math.log(3), math.e])


def test_incomplete_rows_and_their_levels_are_left_out():
    data = read_table("y,g,w,unused\n1,a,1,\nNA,first,1,\n3,b,1,\n4,,1,\n5,c,,\n6,b,2,\n7,d,1,\n")
    design = build_design("y ~ g", data, also=["W"], present=np.arange(7) < 6)
    assert design.kept.tolist() == [True, False, True, False, False, True, False]
    assert (design.left_out, design.names) == (4, ("Intercept", "g[T.b]"))
    assert design.response.tolist() == [1, 3, 6]


def test_the_dot_leaves_out_columns_with_another_role():
    data = read_table({"y": [1, 2], "x": [1, 3], "w": [1, 2]})
    assert build_design("y ~ .", data, also=["w"]).names == ("Intercept", "x")


def test_a_response_of_two_words_is_coded():
    design = build_design("a ~ x", DATA)
    assert design.response_levels == ("High", "low")
    assert design.response.tolist() == (FRAME.a == "low").tolist()


def test_terms_know_their_variables():
    design = build_design("y ~ a * x", DATA)
    assert design.factors_of == {"Intercept": set(), "a": {"a"}, "x": {"x"}, "a:x": {"a", "x"}}
    assert design.has_intercept
    assert not build_design("y ~ (x + 0) + z", DATA).has_intercept  # as in R


def test_a_new_row_is_coded_like_the_old():
    design = build_design("y ~ b * log(x) + C(dose)", DATA)
    for at in range(6):
        typed = {"X": repr(float(FRAME.x[at])), "b": FRAME.b[at].upper(), "dose": f"{FRAME.dose[at]:g}"}
        np.testing.assert_allclose(design.row(typed), design.matrix[at], rtol=1e-15)


def test_a_fit_can_be_drawn_against_a_predictor():
    design = build_design("y ~ a + I(x^2)", DATA)
    assert design.predictors["x"].tolist() == FRAME.x.tolist()
    assert design.predictors["a"].levels == ("High", "low")
    assert design.rows_at({"a": "low", "x": [2.0, 3.0]}).tolist() == [[1, 1, 4], [1, 1, 9]]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"x": "1"}, "'b' needs a value"),
        ({"x": "1", "b": "s"}, "Choose from: p, q, r"),
        ({"x": "0", "b": "p"}, r"'log\(x\)' is not a finite"),
        ({"x": "one", "b": "p"}, "'one' is not a number"),
        ({"x": "1", "b": "p", "z": "2"}, "no predictor 'z'"),
    ],
)
def test_a_bad_new_row_is_refused(typed, message):
    with pytest.raises(UserError, match=message):
        build_design("y ~ b + log(x)", DATA).row(typed)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ dosee", "Did you mean 'dose'"),
        ("y ~ log(xz)", "no column 'xz'"),
        ("y ~ I(x + len(dir()))", "no function 'len'"),
        ("y ~ poly(k, 3)", "at least 4 different values"),
        ("y ~ poly(x, 0)", "degree from 1 to 20"),
        ("y ~ poly(x, z, 2)", "a column and a degree"),
        ("y ~ log(poly(x, 2))", "whole term"),
        ("poly(y, 2) ~ x", "cannot be the response"),
        ("y ~ x + offset(z)", "takes no offset"),
        ("y ~ x - offset(z)", "an offset is added"),
        ("y ~ x * offset(z)", "cannot interact"),
        ("y ~ x > 2", r"inside I\("),
        ("y ~ I(b == 's')", "Choose from: p, q, r"),
        ("y ~ relevel(b, ref='s')", "Choose from: p, q, r"),
        ("y ~ relevel(b)", "choose the base"),
        ("y ~ C(b, Sum)", "choose the base"),
        ("y ~ relevel(b, 'q') + x:relevel(b, 'r')", "two base levels"),
        ("y ~ 'x'", "backticks"),
        ("y ~ x^2", r"write I\(x\^2\)"),
        ("y ~ 2*x", "'2' is not a term"),
        ("y ~ 1/x", "inside I"),
        ("y ~ x +", "missing at the end"),
        ("y ~ (x", "not closed"),
        ("y ~ log(x", "not closed"),
        ("y ~ x | a", "calculator mixed"),
        ("y = x", "needs one ~"),
        ("~ x", "needs one ~"),
        ("y ~ 0", "nothing to fit"),
        ("y ~ x + y", "is the response"),
        ("y ~ I(2)", "uses no column"),
        ("y ~ log(a)", "is text"),
        ("y ~ C(a + b)", "one column's name"),
        ("b ~ x", "3 levels"),
        ("y ~ " + "(" * 200 + "x" + ")" * 200, "nested"),
    ],
)
def test_bad_formulas_are_refused(formula, message):
    with pytest.raises(UserError, match=message) as caught:
        build_design(formula, DATA)
    assert caught.value.field == "formula"


@pytest.mark.parametrize(
    ("text", "formula", "message"),
    [
        ("y,x\nNA,-1\n1,2\n2,0\n", "y ~ log(x)", "row 3, where x is 0"),
        ("y,x\n1,1\n2,oops\n3,4\n", "y ~ x", r"'oops' in row 2.*write C\(x\)"),
        ("y,g\n1,a\n2,a\nNA,b\n", "y ~ g", "at least 2 levels"),
        ("y,x\n1,\n2,\n", "y ~ x", "'x' has no values"),
        ("y,x\n1,\n,2\n", "y ~ x", "every row lacks"),
        ("y,Intercept\n1,1\n2,3\n", "y ~ Intercept", "two coefficients"),
    ],
)
def test_data_that_do_not_suit_the_formula_are_refused(text, formula, message):
    with pytest.raises(UserError, match=message):
        build_design(formula, read_table(text))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ C(id)", "200,000 levels"),
        ("y ~ C(g) * C(h)", "1,000 columns"),
        ("y ~ C(g)", "cells"),
        ("y ~ " + "*".join(f"I(y + {k})" for k in range(40)), "1,000 columns"),
        ("y ~ (" + "+".join(f"I(y + {k})" for k in range(40)) + ")^99999", "1,000 columns"),
    ],
)
def test_a_huge_design_is_refused_before_it_is_built(formula, message):
    rows = np.arange(200_000)
    with pytest.raises(UserError, match=message):
        build_design(formula, read_table({"y": rows, "id": rows, "g": rows % 900, "h": rows % 7}))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"yxab01.~+-*/:^(),`", "I(", "C(", "log(", "log ", " ", "2"]), max_size=9))
def test_any_text_gives_a_design_or_a_message(pieces):
    try:
        design = build_design("y ~ " + "".join(pieces), DATA)
    except UserError as error:
        assert error.field == "formula"
    else:
        assert design.matrix.shape == (60, len(design.names))


def test_a_formula_splits_at_its_tilde():
    assert split_formula("log(`a~b`) ~ b1*exp(-b2*x)") == ("log(`a~b`)", "b1*exp(-b2*x)")


@pytest.mark.parametrize("formula", ["y ~ poly(x, 4)", "y ~ b * poly(log(x), 2)", "y ~ poly(x, 2):a:poly(z, 3)"])
def test_orthogonal_polynomials_match_formulaic(formula):
    assert_matches_formulaic(formula, atol=1e-13)


def test_orthogonal_polynomials_are_those_of_r_at_new_values_too():
    """R: p <- poly(cars$speed, 3); p[1, ]; predict(p, 30)."""
    design = build_design("dist ~ poly(speed, 3)", read_table("cars"))
    assert design.matrix[0] == pytest.approx([1, -0.307995639366, 0.416254797917, -0.359621513043], rel=1e-10)
    assert design.row({"speed": "30"}) == pytest.approx([1, 0.394450555680, 0.845328319266, 1.943138225758], rel=1e-10)


@pytest.mark.parametrize(
    "term",
    ["relevel(b, ref='q')", 'relevel(factor(b), "q")', "C(b, Treatment('q'))", "C(b, Treatment(reference=q))"],
)
def test_a_base_level_holds_wherever_the_factor_is_used(term):
    design = build_design(f"y ~ x + x:b + {term}", DATA)
    assert design.names == ("Intercept", "x", "b[T.p]", "b[T.r]", "x:b[T.p]", "x:b[T.r]")
    assert (design.matrix[:, 2] == (FRAME.b == "p")).all()
    assert design.row({"x": "2", "b": "r"}).tolist() == [1, 2, 0, 1, 0, 2]


def test_raw_polynomials_are_powers():
    design = build_design("y ~ 0 + poly(x, 2, raw=TRUE)", DATA)
    assert design.names == ("poly(x, 2, raw=TRUE)[1]", "poly(x, 2, raw=TRUE)[2]")
    assert design.row({"x": "3"}).tolist() == [3, 9]


def test_a_base_level_may_be_a_number():
    assert build_design("y ~ relevel(k, ref=10)", DATA).names == ("Intercept", "k[T.2]", "k[T.33]")


def test_offsets_add_up_and_have_no_column():
    design = build_design("y ~ a + offset(log(x)) + offset(-z)", DATA, takes_offset=True)
    assert design.names == ("Intercept", "a[T.low]")
    assert design.offset == pytest.approx(np.log(FRAME.x) - FRAME.z)
    assert design.row_offset({"a": "low", "x": "1", "z": "2"}) == -2


def test_a_comparison_with_a_label_holds_at_new_values():
    design = build_design("y ~ I(b == 'q') + I(b in ('q', 'r') and x > 2)", DATA)
    assert design.names[2] == "I(b in ('q', 'r') and x > 2)"
    assert design.rows_at({"b": "r", "x": [1, 3]}).tolist() == [[1, 0, 0], [1, 0, 1]]
