import random
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.random_formulas import RANGES, random_formula
from tui_infer.course.answers import Blanks, Choice, Formula, Interval, Number, Option, Order, Task, Verdict
from tui_infer.errors import UserError

EVERY_KIND = [
    Number(answer=2.5, n=4),
    Interval(answer=(1, 2)),
    Formula(answer="x/n", symbols={"x": (1, 2), "n": (2, 9)}),
    Blanks(blanks={"x": Number(answer=1), "set": Interval(answer=(1, 2))}),
    Choice(options=[Option("Yes", "So.", right=True), Option("No", "Not so.")]),
    Order(steps=["First", "Second", "Third"]),
    Task(start="1", example="1 2", judge=lambda y: None if len(y) == 2 else "Give two."),
]


def test_rewritten_formulas_are_right_and_perturbed_ones_wrong():
    rng = random.Random(3)
    for _ in range(120):
        plain, rewritten = random_formula(rng)
        question = Formula(answer=plain, symbols=RANGES)
        assert question.mark(rewritten).verdict is Verdict.RIGHT, (plain, rewritten)
        change = rng.choice([" + x/1e7", "*(1 + 1e-9)", "*(y + 99)/(y + 100)", " + max(0, mu - 1.9)"])
        assert question.mark(rewritten + change).verdict is Verdict.WRONG, (plain, change)


def test_a_constant_may_be_added_to_a_log_likelihood_and_nothing_else():
    rng = random.Random(4)
    for _ in range(60):
        plain, rewritten = random_formula(rng)
        constant = random_formula(rng)[0].replace("mu", "y")
        question = Formula(answer=f"{plain} - mu", symbols=RANGES, up_to_constant_in="mu")
        assert question.mark(f"{rewritten} - (mu - {constant})").verdict is Verdict.RIGHT, (plain, constant)
        assert question.mark(f"{rewritten} - mu + mu {constant}/1e4").verdict is Verdict.WRONG, (plain, constant)


def test_rounding_at_every_scale():
    rng = random.Random(5)
    for _ in range(300):
        answer = rng.choice([-1, 1]) * 10 ** rng.uniform(-200, 200)
        question, three = Number(answer=answer), Decimal(f"{answer:.2e}")
        assert question.mark(f"{answer:.{rng.randrange(2, 17)}e}").verdict is Verdict.RIGHT
        for figures in (1, 2):
            coarse = f"{answer:.{figures - 1}e}"
            assert question.mark(coarse).verdict is (Verdict.RIGHT if Decimal(coarse) == three else Verdict.UNMARKED)
        assert question.mark(f"{answer * rng.choice([0.988, 1.012]):.6e}").verdict is Verdict.WRONG


PIECES = [*"120.,;()[]-±<>=% xnabU^/!∞", "inf", " to ", " or ", " and ", "outside ", "1e308", "log", "set"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_gets_a_mark_and_only_readable_text_costs_an_attempt(text):
    for question in EVERY_KIND:
        mark = question.mark(text)
        assert mark.message and mark.message.isprintable()
        try:
            assert question.read_back(text).isprintable()
        except UserError:
            assert mark.verdict is Verdict.UNMARKED


@pytest.mark.parametrize(
    "text",
    ["", "9^9^9^9", "(" * 10_000 + "1" + ")" * 10_000, "(" * 2000 + "1" + ")" * 2000 + "!", "1+" * 500_000],
    ids=len,
)
@pytest.mark.parametrize("question", EVERY_KIND, ids=lambda question: question.kind)
def test_nothing_and_too_much_are_refused(question, text):
    assert question.mark(text).verdict is Verdict.UNMARKED
