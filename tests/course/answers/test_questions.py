"""Reading back, carrying forward, ordering, and the faults that an author is told of."""

from math import inf, nan, sqrt

import pytest

from tui_infer.course.answers import (
    Blanks,
    Carry,
    Choice,
    Formula,
    Interval,
    Number,
    Option,
    Order,
    Prose,
    Task,
    Trap,
    Verdict,
)

SYMBOLS = {"mu": (0.2, 4), "n": (2, 30)}
VARIANCE = Formula(answer="mu/n", symbols=SYMBOLS)
PAIR = Blanks(blanks={"μ̂": Number(answer=1), "P(Y = 0)": Number(answer=0.5)})


@pytest.mark.parametrize(
    ("question", "text", "shown", "plain"),
    [
        (Number(answer=1), "12,5", "12.5", "12.5"),
        (Number(answer=1), "-5%", "−0.05", "-0.05"),
        (Number(answer=1), "1+3/2^2", "1 + 3/2² = 1.75", "1.75"),
        (Interval(answer=(0, 1)), "3 ± 1,96", "(1.04, 4.96)", "(1.04, 4.96)"),
        (Interval(answer=(0, 1)), "outside 1 to 2", "(−∞, 1) ∪ (2, ∞)", "(-inf, 1) U (2, inf)"),
        (VARIANCE, "v = mu/2n", "v = μ/(2·n)", "μ/(2·n)"),
        (PAIR, "p(y=0) = 0,5; mu_hat = 1", "μ̂ = 1; P(Y = 0) = 0.5", "1; 0.5"),
        (Task(start="1", example="2", judge=str), "1, 2.5", "2 numbers: 1, 2.5", "1 2.5"),
    ],
)
def test_reading_back(question, text, shown, plain):
    assert (question.read_back(text), question.value_text(text)) == (shown, plain)


SD = Number(answer=2, carry=Carry(["variance"], sqrt))
ABOUT = Interval(answer=(1, 5), carry=Carry(["mean", "margin"], lambda mean, margin: (mean - margin, mean + margin)))
WIDTH = Number(answer=4, carry=Carry(["interval"], lambda ends: ends[1] - ends[0]))
INFORMATION = Formula(answer="n/mu", symbols=SYMBOLS, carry=Carry(["variance"], lambda variance: f"1/{variance}"))


@pytest.mark.parametrize(
    ("question", "earlier", "text", "verdict", "words"),
    [
        (SD, {"variance": "5"}, "2.24", Verdict.RIGHT, "follows from your earlier answer. The true value is 2."),
        (SD, {"variance": "5"}, "2", Verdict.RIGHT, "Right."),
        (SD, {"variance": "5"}, "2.2", Verdict.UNMARKED, "more figures"),
        (SD, {"variance": "5"}, "3", Verdict.WRONG, ""),
        (SD, {"variance": "-5"}, "2.24", Verdict.WRONG, ""),
        (SD, {}, "2.24", Verdict.WRONG, ""),
        (ABOUT, {"mean": "3", "margin": "4"}, "-1 to 7", Verdict.RIGHT, "(1, 5)"),
        (ABOUT, {"mean": "3"}, "-1 to 7", Verdict.WRONG, ""),
        (WIDTH, {"interval": ABOUT.value_text("3 ± 4")}, "8", Verdict.RIGHT, "follows"),
        (INFORMATION, {"variance": VARIANCE.value_text("mu + n")}, "1/(n + mu)", Verdict.RIGHT, "n/μ"),
        (INFORMATION, {"variance": "mu + n"}, "1/mu + n", Verdict.WRONG, ""),
        (INFORMATION, {"variance": "theta"}, "1/mu", Verdict.WRONG, ""),
    ],
)
def test_carrying_forward(question, earlier, text, verdict, words):
    mark = question.mark(text, earlier)
    assert mark.verdict is verdict
    assert words in mark.message


def test_one_slip_in_the_blanks_costs_one_mark():
    mark = Blanks(blanks={"variance": Number(answer=4), "sd": SD}).mark("6,25; 2.5")
    assert [part.verdict for part in mark.parts] == [Verdict.WRONG, Verdict.RIGHT]
    assert mark.parts[1].message.startswith("sd: Right: that follows")


@pytest.mark.parametrize("count", [2, 3, 4, 7])
def test_steps_are_scrambled_and_the_first_out_of_place_is_named(count):
    for variant in range(20):
        steps = [f"step {variant}.{place}" for place in range(count)]
        question = Order(steps=steps)
        letter_of = {text: letter for letter, text in question.listed}
        right = [letter_of[step] for step in steps]
        assert question.listed == Order(steps=steps).listed
        assert right != sorted(right)
        assert question.mark(" → ".join(right)).verdict is Verdict.RIGHT
        swapped = question.mark("".join([*right[:-2], right[-1], right[-2]]))
        assert swapped.verdict is Verdict.WRONG
        assert f"({right[-1]}) does not come" in swapped.message
        assert question.mark("".join(right[1:])).verdict is Verdict.UNMARKED


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (Number(answer=nan), "nan"),
        (Number(answer=0.1 + 0.2 - 0.3), "rounding error of 0"),
        (Number(answer=1, traps=[Trap(nan, "Why.")]), "a trap is not a number"),
        (Number(answer=10.02, traps=[Trap(10.04, "Why.")]), "cannot be told"),
        (Number(answer=1, traps=[Trap(2, "One."), Trap(2, "Another.")]), "message of its own"),
        (Interval(answer=(2, 1)), "out of order"),
        (Interval(answer=[(-inf, 2), (1, inf)]), "overlap"),
        (Formula(answer="mu/m", symbols=SYMBOLS), "no symbol 'm'"),
        (Formula(answer="log(-mu)", symbols=SYMBOLS), "no value"),
        (Formula(answer="mu", symbols={"mu": (1, 1)}), "range of mu"),
        (Formula(answer="mu", symbols=SYMBOLS, up_to_constant_in="theta"), "theta has no range"),
        (Formula(answer="n", symbols=SYMBOLS, up_to_constant_in="mu"), "any constant"),
        (Formula(answer="mu/n", symbols=SYMBOLS, traps=[Trap("1/(n/mu)", "Why.")]), "cannot be told"),
        (Blanks(blanks={"mean": Number(answer=nan)}), "mean: the answer"),
        (Blanks(blanks={"a;b": Number(answer=1), "c": Number(answer=2)}), "model answer"),
        (Choice(options=[Option("p", "Why."), Option("q", "Why.")]), "0 options are right"),
        (Choice(options=[Option("p", "Why.", True), Option("q", "")]), "no why"),
        (Order(steps=["p", "p"]), "the same"),
        (Task(start="1", example="2", judge=lambda y: None), "already succeeds"),
        (Task(start="1", example="2", judge=lambda y: "No."), "not marked right"),
        (Prose(points=["A point."]), "no model answer"),
    ],
)
def test_faults_are_found(question, words):
    assert words in " ".join(question.faults())


@pytest.mark.parametrize(
    ("prompt", "text", "verdict"),
    [
        ("Two bearings are 30° and 50°. Give their mean.", "40°", Verdict.RIGHT),
        ("Give the wait in minutes.", "40 minutes", Verdict.RIGHT),
        ("Give the wait in minutes.", "41 minutes", Verdict.WRONG),
        ("Give the wait in minutes.", "40 hours", Verdict.UNMARKED),
        ("Buses come 3 an hour. Give the wait in minutes.", "0.667 hours", Verdict.UNMARKED),
    ],
)
def test_a_number_may_end_in_the_questions_own_unit(prompt, text, verdict):
    assert Number(prompt, answer=40).mark(text).verdict is verdict


@pytest.mark.parametrize(
    ("units", "text", "verdict", "words"),
    [
        ("both in hours", "40 hours; 30 to 50 h", Verdict.RIGHT, ""),
        ("both in hours", "40 days; 30 to 50", Verdict.UNMARKED, "Here it is hours"),
        ("in hours and in days", "40; 30 to 50 hours", Verdict.UNMARKED, "no unit is read here"),
    ],
)
def test_blanks_take_a_unit_that_is_asked_of_them_all(units, text, verdict, words):
    blanks = {"mean": Number(answer=40), "limits": Interval(answer=(30, 50))}
    mark = Blanks(f"Give the mean and its limits, {units}.", blanks=blanks).mark(text)
    assert mark.verdict is verdict
    assert words in mark.message


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("0.399 sigma + n/3", Verdict.UNMARKED),
        ("0.3989 sigma + 0.333 n", Verdict.UNMARKED),
        ("0.398 sigma + n/3", Verdict.WRONG),
        ("0.4 sigma + n/3", Verdict.WRONG),
        ("1.001 (sigma/sqrt(2pi) + n/3)", Verdict.WRONG),
    ],
)
def test_a_correctly_rounded_constant_in_a_formula_costs_no_attempt(text, verdict):
    question = Formula("?", answer="sigma/sqrt(2 pi) + n/3", symbols={"sigma": (1, 4), "n": (2, 9)})
    assert question.mark(text).verdict is verdict


@pytest.mark.parametrize("ending", ["+ C", "+c", "+ const.", "+ constant"])
def test_an_optional_constant_may_be_named(ending):
    question = Formula("?", answer="2 sqrt(theta)", symbols={"theta": (1, 4)}, up_to_constant_in="theta")
    assert question.mark(f"sqrt(4theta) {ending}").verdict is Verdict.RIGHT


@pytest.mark.parametrize("text", ["(1.23, 4.57)", "(1.51, 3.22)"])
def test_a_slip_in_the_last_figure_is_known_for_an_alternative_interval_too(text):
    mark = Interval(answer=(1.234, 4.561), also=[(1.512, 3.211)]).mark(text)
    assert (mark.verdict, mark.only_figures) == (Verdict.WRONG, True)
    assert "last figure" in mark.message
