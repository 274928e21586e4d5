"""Every pair on offer has a worked solution whose lines are accepted, and a slip in any one of them is caught there."""

import re

import pytest

from tui_infer.course.answers import Standing, Verdict
from tui_infer.course.drills import SKILLS, ask, catalogue, pairs, skills_of
from tui_infer.course.drills.drill import DoesNotApply
from tui_infer.report.ascii import to_ascii


def with_a_slip(line):
    """The last formula in the line is changed, by more than the term or factor that it may be out by."""
    line, comma, condition = line.partition(",   for ")
    if line.startswith("T ="):
        return (
            "T = (ybar, max(y))"
            if "sorted" in line
            else f"T = ({line[3:].strip().removeprefix('(')}".removesuffix(")" * ("," in line)) + ", y_1)"
        )
    if line.endswith(("> c", "< c")):
        return line[:-3] + ("< c" if line.endswith("> c") else "> c")
    lead, sign, formula = re.fullmatch("(.*)([=∝])([^=∝]*)", line).groups()
    has_freedom = sign == "∝" or re.match("l |log f|φ", line)
    return f"{lead}{sign} 1.1 ({formula}) + {'θ²/7' if has_freedom else '0.1'}{comma}{condition}"


def check_solution(drill, tried):
    """Many skills begin with the same lines, which need be `tried` only once."""
    lines = [move.line for move in drill.worked if move.line]
    mark = drill.mark("\n".join(lines))
    assert mark.verdict is Verdict.RIGHT, (drill.request, mark.message)
    assert {step.standing for step in mark.steps} <= {Standing.TRUE, Standing.ANSWER}, drill.request
    assert drill.mark(drill.model_answer()).verdict is Verdict.RIGHT, drill.request
    assert drill.read_back("\n".join(lines))
    assert len(drill.hints) >= 2
    for at, step in enumerate(mark.steps):
        if step.line.claim not in tried or at == len(lines) - 1:
            tried.add(step.line.claim)
            slipped = drill.mark("\n".join([*lines[:at], with_a_slip(lines[at])]))
            assert slipped.steps[at].standing is Standing.WRONG, (drill.request, lines[at], slipped.message)
            assert not at or f"line {at + 1}." in slipped.message


@pytest.mark.parametrize(("seed", "model"), list(enumerate(catalogue())), ids=list(catalogue()))
def test_each_solution_is_accepted_and_a_slip_is_caught_at_its_line(seed, model):
    tried = set()
    for skill in skills_of(model):
        check_solution(ask(skill, model, seed), tried)


@pytest.mark.parametrize(
    ("skill", "model", "seeds"),
    [
        ("unbiased", "poisson", [1, 2]),
        ("unbiased", "geometric", [0]),
        ("unbiased", "normal-mean", [2]),
        ("unbiased", "normal-sd", [0]),
        ("unbiased", "shifted-exponential", [0, 1]),
        ("risk", "shifted-exponential", [0]),
        ("risk", "uniform", [3]),
        ("bayes-rule", "poisson", range(5)),
        ("bayes-rule", "exponential-mean", range(4)),
        ("bayes-rule", "bernoulli", range(4)),
        ("bayes-rule", "normal-mean", range(3)),
        ("bayes-rule", "uniform", range(5)),
    ],
)
def test_every_kind_of_estimator_and_loss_has_a_solution(skill, model, seeds):
    drills, tried = [ask(skill, model, seed) for seed in seeds], set()
    assert len({drill.prompt for drill in drills}) == len(drills)
    for drill in drills:
        check_solution(drill, tried)


@pytest.mark.parametrize("skill", ["mle", "wald", "posterior"])
def test_a_solution_is_still_true_when_it_is_spelt_in_ascii(skill):
    drill = ask(skill, "normal-mean")
    steps = drill.mark("\n".join(to_ascii(move.line) for move in drill.worked if move.line)).steps
    assert {step.standing for step in steps} == {Standing.TRUE, Standing.ANSWER}


def test_the_catalogue_is_large_and_varied():
    entries = catalogue().values()
    assert len(entries) >= 40
    assert len(pairs()) >= 300
    assert len({entry.story for entry in entries}) == len(entries)
    assert sum("y = " in entry.model for entry in entries) >= 10
    assert sum("information" not in entry.skills for entry in entries) >= 5
    assert all(sum(skill in entry.skills for entry in entries) >= 20 for skill in SKILLS)


@pytest.mark.parametrize(
    ("skill", "model", "reason"),
    [
        ("information", "uniform", "support moves"),
        ("jeffreys", "shifted-exponential", "support moves"),
        ("wald", "uniform", "support moves"),
        ("score", "discrete-uniform", "whole values"),
        ("information", "2 (theta - y)/theta^2; 0 < y < theta; theta > 0", "infinite"),
        ("canonical", "cauchy", "not an exponential family"),
        ("canonical", "normal-curved", "not an exponential family"),
        ("moments", "cauchy", "Neither E"),
        ("posterior", "gamma-shape", "no gamma"),
        ("likelihood-ratio", "uniform-location", "no one highest"),
        ("limit-law", "uniform-location", "support moves"),
    ],
)
def test_a_skill_that_does_not_apply_says_why(skill, model, reason):
    with pytest.raises(DoesNotApply, match=reason):
        ask(skill, model)


@pytest.mark.parametrize("model", ["binomial", "rayleigh", "cauchy"])
def test_every_function_of_theta_has_a_solution(model):
    for skill in ("other-scale", "bound"):
        drills = [ask(skill, model, seed) for seed in range(3)]
        assert drills[0].prompt != drills[1].prompt
        assert [drill.faults() for drill in drills] == [[]] * 3


def test_a_solution_stops_where_there_is_no_closed_form_and_marking_goes_on():
    drill = ask("information", "muon-decay")
    assert "No closed form was found" in drill.solution
    assert drill.model_answer() == ""
    assert drill.mark("n (atanh(theta) - theta)/theta^3").verdict is Verdict.RIGHT
    assert drill.mark("n/3").verdict is Verdict.WRONG
