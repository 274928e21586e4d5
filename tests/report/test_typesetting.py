"""Formulas in two dimensions: how they look, and above all that they mean what was written."""

import random
import re
from textwrap import dedent

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.layouts import read_layout
from support.lessons import ask, course
from tui_infer.course import layout
from tui_infer.course.answers import Formula
from tui_infer.course.handout import Handout
from tui_infer.expressions import parse
from tui_infer.report.indices import with_small_indices
from tui_infer.report.lines import Paper, Span, line_width, plain_text
from tui_infer.report.prose import displayed, prose

PAPER = Paper()


def shown(formula, paper=PAPER):
    return plain_text(displayed(formula, paper, Span("")))


def picture(text):
    return dedent(text).strip("\n").rstrip()


PICTURES = {
    "z = −(ȳ − μ)/(σ/√n)": """
              ȳ − μ
        z = − ─────
              σ/√n
        """,
    "1/j^ψψ = j_ψψ − j_ψλ²/j_λλ": """
                    j²
         1           ψλ
        ─── = j   − ───
         ψψ    ψψ   j
        j            λλ
        """,
    "{1 + t²/(n − 1)}^(−n/2)": """
        ⎧     t²  ⎫−n/2
        ⎨1 + ─────⎬
        ⎩    n − 1⎭
        """,
    "√{p(1 − p)/n} + √(1 + r)": """
         ┌─────────
         │ p(1 − p)    _____
         │ ──────── + √1 + r
        ╲│    n
        """,
    "Σ_(i = 1)^n yᵢ + ∫_0^∞ f(y) dy + Π_(r < s) p": """
         n       ⌠∞
         Σ  yᵢ + ⎮  f(y) dy +  Π  p
        i=1      ⌡0           r<s
        """,
    "i = [[a, b], [c + d, 1]]": """
        i = ⎡   a    b ⎤
            ⎣ c + d  1 ⎦
        """,
    "l(θ)  = (n/2) log(1 + θ)\nl′(θ) = (n/2) × 1/(1 + θ)\n      = 0": """
        l(θ)  = (n/2) log(1 + θ)

                n     1
        l′(θ) = ─ × ─────
                2   1 + θ

              = 0
        """,
    "Y_(1) + θ^(k) + Σ_λ": """
                (k)
        Y₍₁₎ + θ    + Σ
                       λ
        """,
}


@pytest.mark.parametrize("formula", PICTURES)
def test_how_it_looks(formula):
    assert shown(formula) == picture(PICTURES[formula])


@pytest.mark.parametrize("formula", PICTURES)
def test_plain_keeps_each_row_as_written(formula):
    assert shown(formula, Paper(plain=True)) == formula


def test_ascii_is_spelt_out_before_it_is_laid_out():
    assert shown("θ̂ = exp{−(y − μ)²/(2σ²)}\n  = j^ψψ", Paper(ascii=True)) == picture("""
                       /   (y - mu)^2 \\
        theta_hat = exp{ - ---------- }
                       \\   2 sigma^2  /

                     psi psi
                  = j
        """)


def test_columns_that_were_padded_stay_in_line():
    assert shown("θ₀  is N(0, 1),\nW_L is χ².", Paper(ascii=True)) == "theta0 is N(0, 1),\nW_L    is chi^2."


def test_a_matrix_drawn_by_hand_is_set_again():
    drawn = "i = ⎡ ψ   λ + 1 ⎤\n    ⎣ 10  θ     ⎦"
    assert shown(drawn, Paper(ascii=True)) == "i = [  psi  lambda + 1  ]\n    [  10     theta     ]"
    assert shown(drawn, Paper(plain=True)) == "i = [[ψ, λ + 1], [10, θ]]"


def test_anything_else_drawn_by_hand_is_left_alone():
    drawn = "x =  (a + b)/(c + d)\n    -----------------\n          e^ψ"
    assert shown(drawn) == drawn


@pytest.mark.parametrize(
    "doubtful",
    [
        *("(a + b)/2n", "(a + b)/cd", "(a + b)/c d", "(a + b)/c·d", "(a + b)/c*d", "(a + b)/c/d", "(a + b)/−c/d"),
        *("(a + b)/n(n − 1)", "(a + b)/√2π", "(a + b)/log 2", "(a + b) / (c + d)", "a ÷ b/(c + d)"),
        *("log x/(a + b)", "trace A/(a + b)", "Πyᵢ/(a + b)", "√ x/(a + b)", "Σ(θ)/(a + b)", "4 1/(a + b)"),
        *("1,200/(a + b)", "p-value/(a + b)", "pr(A|b/(c + d))", "a + b)/(c + d)", "{a/(b + c)", "`a/(b + c)`"),
        *("e^2x", "e^xy", "e^f(x)", "e^-x/(a + b)", "x^1/2", "x^n!", "a^b^c", "x_iy_i", "x²^y", "e^x²"),
    ],
)
def test_what_has_two_readings_stays_as_written(doubtful):
    assert shown(doubtful) == doubtful


@pytest.mark.parametrize(
    ("formula", "over", "under"),
    [
        ("Σ(yᵢ − m)²/vᵢ", "(yᵢ − m)²", "vᵢ"),  # the denominator may be within the sum
        ("Σwᵢyᵢ/Σwᵢ", "Σwᵢyᵢ", "Σwᵢ"),
        ("∫ f(y)/(1 + y) dy", "f(y)", "1 + y"),
        ("g (x + y)/(a + b)", "g (x + y)", "a + b"),  # g may be a function
        ("b ∂ log f/∂θ", "∂ log f", "∂θ"),
        ("[x]/(a + b)", "[x]", "a + b"),
        ("(x, y)/(a + b)", "(x, y)", "a + b"),
        ("n − 1/f(y; θ)", "1", "f(y; θ)"),
    ],
)
def test_the_reach_of_a_bar(formula, over, under):
    top, middle, bottom = shown(formula).split("\n")
    bar = slice(middle.index("─"), middle.rindex("─") + 1)
    assert (top[bar].strip(), bottom[bar].strip()) == (over, under)


def test_a_row_that_is_too_wide_breaks_at_a_relation_and_then_at_a_sign():
    assert shown("y = aaaa + bbbb = cccc + dddd + eeee + ffff", Paper(26)) == picture("""
        y = aaaa + bbbb
          = cccc + dddd + eeee
            + ffff
        """)


def test_a_fraction_that_is_too_wide_keeps_its_slash_and_brackets():
    formula = "(aaaa + bbbb + cccc + dddd)/(x + y)"
    assert shown(formula, Paper(20)).split() == formula.split()


VALUES = {"x": 0.7, "y": 1.3, "mu": 1.9, "2": 2, "3": 3, "0.25": 0.25}
OPERATIONS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} / {})": lambda a, b: a / b,
    "(-{} / {})": lambda a, b: -a / b,
    "({} / {})^2": lambda a, b: (a / b) ** 2,
    "({} + {})^-1": lambda a, b: 1 / (a + b),
    "(1 + {}^2)^(1/(2 + {}^2))": lambda a, b: (1 + a**2) ** (1 / (2 + b**2)),
    "(x^y * {} / {})": lambda a, b: 0.7**1.3 * a / b,
    "sqrt({}^2 / (1 + {}^2))": lambda a, b: np.sqrt(a**2 / (1 + b**2)),
    "(sqrt(x + {}^2) * {})": lambda a, b: np.sqrt(0.7 + a**2) * b,
    "(log(2 + {}^2) / {})": lambda a, b: np.log(2 + a**2) / b,
    "(abs({} / x) + {})": lambda a, b: abs(a / 0.7) + b,
}


def random_answer(rng, depth):
    """Its text, and its value by plain arithmetic."""
    if not depth:
        return rng.choice([(text, np.float64(value)) for text, value in VALUES.items()])
    form = rng.choice(list(OPERATIONS))
    (a, a_value), (b, b_value) = rng.sample([random_answer(rng, size) for size in (depth - 1, rng.randrange(depth))], 2)
    return form.format(f"({a})", f"({b})"), OPERATIONS[form](a_value, b_value)


def test_a_typed_answer_keeps_its_value_when_it_is_typeset():
    question, rng = Formula(answer="x", symbols=dict.fromkeys(("x", "y", "mu"), (0.5, 2))), random.Random(0)
    stacked = 0
    for _ in range(500):
        with np.errstate(all="ignore"):
            text, value = random_answer(rng, rng.randint(1, 3))
        drawn = plain_text(layout.read_back_lines(question, text, Paper(1000)))
        stacked += "─" in drawn
        if np.isfinite(value):
            assert parse(read_layout(drawn, "reads as ")).evaluate(VALUES) == pytest.approx(value), drawn
    assert stacked > 250


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            [*"()[]{}|/_^√Σ∫²ᵢ′!,=+−xθ2 \n⎡⎤⎣⎦\x1b", "  ", "(a + b)", "[[a, b], [c, d]]", "log", "/(n − 1)"]
        )
    ),
    st.integers(8, 80),
    st.booleans(),
)
def test_any_text_fits_and_loses_no_letter(pieces, columns, ascii):
    formula = "".join(pieces)
    lines = displayed(formula, Paper(columns, ascii))
    text = plain_text(lines)
    assert all(line_width(line) <= columns for line in lines)
    assert text.replace("\n", "").isprintable() and (text.isascii() or not ascii)
    assert ascii or text.count("θ") == formula.count("θ")


def test_brackets_nested_past_all_reason_stay_as_written():
    formula = "(" * 2000 + "1/(a + b)" + ")" * 2000
    assert shown(formula, Paper(5000)) == formula


@pytest.mark.parametrize(
    ("written", "small"),
    [
        ("W_L and l_CR(ψ)", "Wʟ and lᴄʀ(ψ)"),
        ("θ^s (1 − θ)^(n − s)", "θˢ (1 − θ)ⁿ⁻ˢ"),
        ("(1 − θ)^37, U_r.", "(1 − θ)³⁷, Uᵣ."),
        *((same, same) for same in ("j_ψψ, j^ψψ", "p_value, dose_1, a_b_1", "x^1/2, e^2x, 2^0.5", "x^y^2, x²^3")),
    ],
)
def test_an_index_in_a_sentence_is_small_where_it_can_be(written, small):
    assert with_small_indices(written) == small


@pytest.mark.parametrize(
    ("paper", "said"), [(Paper(), "Wʟ, x^2"), (Paper(plain=True), "W_L, x^2"), (Paper(ascii=True), "W_L, x^2")]
)
def test_prose_has_small_indices_but_not_in_code(paper, said):
    assert plain_text(prose("W_L, `x^2`", paper)) == said


def test_an_index_with_no_small_form_has_a_row_of_its_own():
    text = "- So j^ψψ exceeds 1/j_ψψ, by j_ψλ² and c^(1/n), but `j_ψψ` and dose_max stay."
    assert plain_text(prose(text, Paper(46))).splitlines() == [
        "      ψψ                            1/n",
        "• So j   exceeds 1/j  , by j²  and c   ,",
        "                    ψψ      ψλ",
        "  but j_ψψ and dose_max stay.",
    ]
    assert plain_text(prose(text, Paper(100, plain=True))) == "• " + text[2:].replace("`", "")
    assert plain_text(prose("j_ψψ and c^(1/n)", Paper(ascii=True))) == "j_(psi psi) and c^(1/n)"


@pytest.mark.parametrize("lesson", list(course()), ids=lambda lesson: lesson.id)
def test_no_lesson_shows_an_index_as_source_text(lesson):
    shown = plain_text(Handout(lesson, Paper(), solutions=True).lines())
    shown = re.sub(r"Answer: [a-p]( by [\d, ]+)?[;:].*(\n.+)*", "", shown)  # a proof's answer is shown as it is typed
    for code in re.findall("`(.+?)`", lesson.path.read_text("utf-8")):  # as is code, and the instruction for a sample
        shown = shown.replace(code, "") if "_" in code else shown
    shown = re.sub(r"as\s+in\s+ybar\s+or\s+sum\(y_i\^2\)", "", shown)
    names = [*(page.title for page in lesson.pages), *(term.name for page in lesson.pages for term in page.terms)]
    raw = re.findall(r"\S*[^\s_][_^][^\s_]\S*", " ".join([shown, *names]))
    assert raw == (["x^2,", "e^x,"] if lesson.id == "tour" else [])  # the tour shows how to type


def test_a_solution_typesets_its_answer():
    question = ask("relevance/conditional-coverage")
    assert plain_text(layout.solution_lines(question, Paper())).endswith("         2·h\nAnswer: ─────\n        1 − r")
    assert plain_text(layout.solution_lines(question, Paper(plain=True))).endswith("\nAnswer: 2·h/(1 − r)")


def test_the_glossary_displays_a_formula():
    meaning = next(term.meaning for term, _, _ in course().glossary() if term.name == "C(n, k)")
    assert "        n!\n    ──────────.\n    k!(n − k)!" in plain_text(prose(meaning, Paper()))
