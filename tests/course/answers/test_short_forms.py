"""Labels and names as people shorten them, and a count that is left unrounded."""

import pytest

from tui_infer.course.answers import Blanks, Formula, Number, Verdict


@pytest.mark.parametrize(
    "text", ["a) 2.4; b) 1.2", "b) 1.2, a) 2.4", "a) 2.4 b) 1.2", "a) 2.4\nb) 1.2", "a) 2(1 + 0.2); (b) 1.2"]
)
def test_a_label_may_have_only_its_closing_bracket(text):
    question = Blanks("Both.", blanks={"(a)": Number(answer=2.4), "(b)": Number(answer=1.2)})
    assert question.mark(text).verdict is Verdict.RIGHT


def test_a_bracket_that_closes_another_is_no_label():
    rest = Formula(answer="1 - a", symbols={"a": (0, 1)})
    question = Blanks("Both.", blanks={"(a)": rest, "(b)": Number(answer=1.2)})
    assert question.mark("a) (1 - a); b) 1.2").verdict is Verdict.RIGHT


@pytest.mark.parametrize("text", ["1/(n eps^2)", "1/(neps^2)", "1/(n ε²)"])
def test_eps_is_epsilon(text):
    question = Formula("The bound.", answer="1/(n epsilon^2)", symbols={"n": (2, 9), "epsilon": (0.1, 1)})
    assert question.mark(text).verdict is Verdict.RIGHT


def test_a_symbol_called_eps_keeps_its_name():
    question = Formula("Which?", answer="eps", symbols={"eps": (2, 9), "epsilon": (0.1, 1)})
    assert [question.mark(text).verdict for text in ("eps", "epsilon")] == [Verdict.RIGHT, Verdict.WRONG]


@pytest.mark.parametrize(("text", "is_told"), [("111.6", True), ("112.4", True), ("111", False), ("50.5", False)])
def test_an_unrounded_count_is_told_to_round(text, is_told):
    mark = Number("How many trials?", answer=112, exact=True).mark(text)
    assert mark.verdict is Verdict.WRONG
    assert ("whole number" in mark.message) == is_told
