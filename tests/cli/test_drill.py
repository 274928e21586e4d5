import json

import pytest

from support.commands import run

POWER = "theta y^(theta - 1); 0 < y < 1; theta > 0"


def test_the_list_has_pairs_and_can_be_narrowed():
    listed = json.loads(run("drill", "--list", "--json").out)
    assert {"skill": "mle", "model": "uniform"} in listed
    assert {"skill": "information", "model": "uniform"} not in listed
    assert {each["skill"] for each in json.loads(run("drill", "score", "--json").out)} == {"score"}
    assert "1/theta; 0 < y < theta" in run("drill", "--list").out


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        ("-n/sum(log(y))", 0, "Right"),
        ("l = n log(theta) + (theta - 1) sum(log(y))\nU = n/theta - sum(log(y))\nn/sum(log(y))", 1, "line 2"),
        ("U = 0", 2, "not yet"),
    ],
)
def test_an_answer_on_a_typed_model(text, status, said):
    marked = run("answer", "drill/mle", "--model", POWER, text)
    assert marked.status == status
    assert said in marked.out.splitlines()[0]


def test_a_drill_is_printed_with_or_without_its_solution():
    assert "Solution" not in run("print", "drill/information", "--model", "poisson").out
    solved = run("--plain", "--ascii", "print", "drill/information", "--model", POWER, "--solutions").out
    assert solved.isascii()
    assert "Answer: i = n/theta^2" in solved


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["answer", "drill/score", "n"], "name the model"),
        (["answer", "drill/scor", "--model", "poisson", "n"], "Did you mean 'score'"),
        (["print", "likelihood", "--model", "poisson"], "goes with a drill"),
        (["drill", "information", "--model", "uniform"], "support moves"),
        (["drill", "--model", "theta; 0 < y < 1; theta > 0"], "integrates to"),
    ],
)
def test_what_cannot_be_drilled_is_explained(arguments, said):
    refused = run(*arguments)
    assert refused.status == 2
    assert said in " ".join(refused.err.split())


def test_line_by_line_a_model_goes_through_its_skills_and_is_recorded():
    typed = ["l = -n log(theta)", "theta >= max(y)", "", "ybar", "max(y)", "", "hint", "solution", "quit"]
    said = " ".join(run("--plain", "drill", "--model", "uniform", typed="\n".join(typed) + "\n").out.split())
    assert said.count("Right.") == 2
    assert all(each in said for each in ("Drill 1 of 13", "Say where", "not sufficient", "Hint 1", "U = −n/θ"))
    assert "drills, by skill 1 2 18" in " ".join(run("progress").out.split())
