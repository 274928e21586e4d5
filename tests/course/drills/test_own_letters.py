"""A typed model is answered in its own letters, even those that a drill has a use for."""

import pytest

from tui_infer.course.answers import Standing, Verdict
from tui_infer.course.drills import ask


def rate(letter, y="x"):
    return f"f({y}; {letter}) = {letter} exp(-{letter} {y}), {y} > 0, {letter} > 0"


@pytest.mark.parametrize("letter", ["a", "k", "v", "N", "π"])
def test_any_letter_for_the_parameter(letter):
    for skill, right, wrong in [
        ("log-likelihood", "l(@) = n log(@) - @ sum(x)", "l(@) = log(@) - @ sum(x)"),
        ("mle", "dl/d@ = n/@ - sum(x)\n@_hat = 1/xbar", "@_hat = xbar"),
        ("canonical", "phi = -@, t = x, k = -log(@)", "phi = -@, t = x, k = log(@)"),
        ("limit-law", "v = @^2", "v = @"),
        ("limit-law", "sqrt(n)(@_hat - @) -> N(0, @^2)", "N(0, 1/@^2)"),
        ("likelihood-ratio", "2n (log(@_hat/@0) - 1 + @_0 xbar)", "2n log(@_hat/@0)"),
        ("posterior", "l = n log(@) - @ sum(x)\na' = a + n, b' = b + sum(x)", "a' = a + n, b' = b + xbar"),
    ]:
        drill = ask(skill, rate(letter))
        assert drill.mark(right.replace("@", letter)).verdict is Verdict.RIGHT, skill
        assert drill.mark(wrong.replace("@", letter)).verdict is Verdict.WRONG, skill


@pytest.mark.parametrize(
    ("skill", "model", "working"),
    [
        ("mle", rate("c", "t"), "E(t) c + c = 1 + c\nc_hat = sqrt(n)^2/sum(t_i)"),
        ("canonical", rate("c", "t"), "phi = -c, t = t, k = -log(c)"),
        ("score", rate("s", "k"), "S = n kbar\nn/s - S"),
        ("sufficient", rate("s"), "l = n log(s) - s sum(x)\nxbar"),
        ("efficiency", rate("v"), "v = v^2\neff = n/(i v)\n= 1"),
        ("delta-method", rate("m"), "g'(m) = m\nv = g'(m)^2 var(x)\n= 1"),
        ("jeffreys", rate("p"), "p(p) ∝ 1/p"),
        ("mle", rate("a"), "l = n log(a) - a sum(x) + a constant\nâ = 1/xbar"),
        ("posterior", rate("gamma"), "gamma(a + n, b + sum(x))"),
    ],
)
def test_a_letter_that_has_another_use(skill, model, working):
    mark = ask(skill, model).mark(working)
    assert mark.verdict is Verdict.RIGHT, mark.message
    assert Standing.UNREAD not in {step.standing for step in mark.steps}


@pytest.mark.parametrize(
    ("skill", "model", "answer"),
    [
        ("mle", "1/(3 theta); -theta < y < 2 theta; theta > 0", "θ̂ = max(max(y)/2, −min(y))"),
        ("sufficient", "1/(3 theta); -theta < y < 2 theta; theta > 0", "T = max(max(y)/2, −min(y))"),
        ("sufficient", "1/theta; 0 < y < theta; theta > 1", "T = max(max(y), 1)"),
        ("sufficient", "theta/(pi (theta^2 + (y - 1)^2)); y real; theta > 0", "T = sorted((y − 1)²)"),
    ],
)
def test_a_typed_model_s_solution_reaches_the_answer(skill, model, answer):
    assert ask(skill, model).model_answer() == answer
