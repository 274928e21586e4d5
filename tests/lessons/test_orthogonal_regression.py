import numpy as np
import pytest

from support.lessons import ask, course, feedback, right
from tui_infer.course.answers import Verdict
from tui_infer.expressions import parse
from tui_infer.inputs.datasets import dataset

LESSON = "orthogonal-regression"
SPEED = dataset("cars").numbers("speed")
RIGHT = {
    "score": "(x y - x λ - ψ x^2)/σ^2; (y - λ - ψ x)/σ^2",
    "information": "i_psipsi = Q/σ²; i_psilambda = n xbar/σ²; i_lambdalambda = n/σ²",
    "slope-variance": "n σ²/(n Q - (n xbar)^2)",
    "correlation": "-0.947",
    "cross-information": "n xbar/σ² - c n/σ²",
    "tau": "τ = λ + ψ x̄",
    "new-information": "n (Q/n - xbar^2)/σ²",
}


def wrong_steps(answers):
    earlier, wrong = {}, []
    for step, answer in answers.items():
        question = ask(f"{LESSON}/{step}")
        if question.mark(answer, earlier).verdict is not Verdict.RIGHT:
            wrong.append(step)
        earlier[step] = question.value_text(answer)
    return wrong


def test_a_right_script_loses_nothing():
    assert wrong_steps(RIGHT) == []
    assert {each.problem for each in course().lesson(LESSON).activities.exercises.values()} == {"line"}


@pytest.mark.parametrize(
    "slip",
    [
        {
            "score": "x (y - λ - ψ x)/σ; (y - λ - ψ x)/σ",
            "information": "Q/σ; n xbar/σ; n/σ",
            "slope-variance": "σ/(Q - n xbar^2)",
            "cross-information": "n (xbar - c)/σ",
            "new-information": "(Q - n xbar^2)/σ",
        },
        {
            "information": "Q/σ²; xbar/σ²; n/σ²",
            "slope-variance": "σ²/(Q - xbar^2/n)",
            "correlation": "-15.4/sqrt(50*13228)",
            "cross-information": "(xbar - c n)/σ²",
            "tau": "λ + ψ xbar/n",
            "new-information": "(Q - xbar^2/n)/σ²",
        },
        {"cross-information": "n (xbar + c)/σ²", "tau": "λ - ψ xbar"},
    ],
)
def test_one_slip_costs_one_mark(slip):
    assert wrong_steps(RIGHT | slip) == [next(iter(slip))]
    assert not any(right(f"{LESSON}/{step}", answer) for step, answer in slip.items())


def test_the_answers_agree_with_matrix_algebra():
    values = {"n": 50, "xbar": SPEED.mean(), "Q": SPEED @ SPEED, "sigma": 3, "c": 2}

    def value(question):
        return float(parse(question.answer, list(values)).evaluate(values))

    def information(origin):
        design = np.column_stack([SPEED - origin, np.ones(50)])
        return design.T @ design / 9

    covariance = np.linalg.inv(information(0))
    entries = [value(blank) for blank in ask(f"{LESSON}/information").blanks.values()]
    assert entries == pytest.approx(information(0)[np.triu_indices(2)])
    assert value(ask(f"{LESSON}/slope-variance")) == pytest.approx(covariance[0, 0])
    assert right(f"{LESSON}/correlation", covariance[0, 1] / np.sqrt(covariance.diagonal().prod()))
    assert value(ask(f"{LESSON}/cross-information")) == pytest.approx(information(2)[0, 1])
    assert information(SPEED.mean())[0] == pytest.approx([value(ask(f"{LESSON}/new-information")), 0], abs=1e-9)


def test_inverting_one_entry_is_named():
    assert "if λ is known" in feedback(f"{LESSON}/slope-variance", "σ²/Q")
