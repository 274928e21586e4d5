from math import log

import pytest

from support.lessons import ask, feedback, numbers_in, right
from tui_infer.course.answers import Verdict

PROBLEM = "pairs-derivation"
TREATED, CONTROL = "expit(alpha + psi)", "expit(alpha)"


@pytest.mark.parametrize(
    ("step", "answer"),
    [
        ("treated-only", f"(1 - {CONTROL}) {TREATED}"),
        ("statistic", "c"),
        ("mixed", f"{CONTROL} + {TREATED} - 2 {CONTROL} {TREATED}"),
        ("conditional", "e^ψ/(1 + e^ψ)"),
        ("conditional", f"(1 - {CONTROL}) {TREATED} / ({CONTROL} + {TREATED} - 2 {CONTROL} {TREATED})"),
        ("unmixed", "1"),
        ("law", "r!/(b! (r - b)!) expit(psi)^b expit(-psi)^(r - b)"),
        ("most-mixed", max(2 * k * (100 - k) for k in range(101)) / 100**2),
    ],
)
def test_each_step(step, answer):
    assert right(f"{PROBLEM}/{step}", answer)


@pytest.mark.parametrize("seed", range(5))
def test_the_numerical_steps_share_their_data(seed):
    m, both, treated, control, neither = numbers_in(f"{PROBLEM}/estimate", seed)
    assert m == both + treated + control + neither
    assert right(f"{PROBLEM}/estimate", log(treated / control), seed)
    assert right(f"{PROBLEM}/difference", (both + treated) / m - (both + control) / m, seed)
    assert "tends to 2ψ" in feedback(f"{PROBLEM}/estimate", 2 * log(treated / control), seed)


def wrong_steps(answers):
    earlier, wrong = {}, []
    for step, answer in answers.items():
        question = ask(f"{PROBLEM}/{step}")
        if question.mark(answer, earlier).verdict is not Verdict.RIGHT:
            wrong.append(step)
        earlier[step] = question.value_text(answer)
    return wrong


def test_swapping_the_members_costs_one_mark():
    _, _, treated, control, _ = numbers_in(f"{PROBLEM}/estimate")
    answers = {
        "treated-only": f"{CONTROL} (1 - {TREATED})",
        "mixed": f"{CONTROL} + {TREATED} - 2 {CONTROL} {TREATED}",
        "conditional": "1/(1 + e^psi)",
        "law": "choose(r, b) e^((r - b) psi) / (1 + e^psi)^r",
        "estimate": f"log({control}/{treated})",
    }
    assert wrong_steps(answers) == ["treated-only"]


def test_forgetting_the_control_costs_one_mark():
    chance = f"({TREATED} / ({TREATED} + {CONTROL}))"
    answers = {
        "treated-only": TREATED,
        "mixed": f"{TREATED} + {CONTROL}",
        "conditional": chance,
        "law": f"choose(r, b) {chance}^b (1 - {chance})^(r - b)",
    }
    assert wrong_steps(answers) == ["treated-only"]


def test_a_chance_free_of_psi_leads_to_no_estimate():
    assert wrong_steps({"conditional": "1/2", "estimate": "0"}) == ["conditional", "estimate"]
