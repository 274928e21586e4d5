"""What holds for every exam problem, and the commands that list, print, mark and verify them."""

import json
from pathlib import Path

import pytest

from support.commands import run
from support.exams import bank
from support.lessons import course
from tui_infer.course.answers import Verdict
from tui_infer.course.exams.check import check_problem
from tui_infer.course.exams.layout import Printed
from tui_infer.report.lines import Paper, plain_text

each_problem = pytest.mark.parametrize("file", list(bank()), ids=lambda file: file.id)

TEACHERS = """
from tui_infer.course.kit import Carry, Number, Part, Problem

def problem():
    page = ["confidence/Your first limit"]
    first = Number("Give σ/√n for σ = 6 and n = 9.", answer=2, solution="6/3.")
    second = Number("Double it.", answer=4, carry=Carry(["a"], lambda se: 2 * se), solution="2 × 2.")
    return Problem("Mine", "A stem.", [Part(first, marks=1, reread=page), Part(second, marks=2, reread=page)])
"""


@each_problem
def test_it_passes_the_check(file):
    assert check_problem(file, course(), seeds=5) == []  # .ci/run tries 100


@each_problem
def test_it_has_the_shape_of_a_papers_problem(file):
    problem = file.pose(0)
    assert 4 <= len(problem.parts) <= 6
    assert problem.worth == 20
    assert all(getattr(item.question, "traps", True) for item in problem.items)
    assert any(getattr(item.question, "carry", None) for item in problem.items)
    assert file.seeded == (
        len({tuple(part.question.prompt for part in file.pose(seed).parts) for seed in range(4)}) > 1
    )
    text = plain_text(Printed(file.id, problem, course(), Paper(80, ascii=True), solutions=True).lines())
    assert text.isascii()


@each_problem
def test_every_carry_follows_from_some_usual_mistake_and_never_refuses_the_truth(file):
    problem = file.pose(1)
    questions = {item.name: item.question for item in problem.items}
    for name, question in questions.items():
        if not getattr(question, "carry", None):
            continue
        followed = []
        for step in question.carry.steps:
            for trap in questions[step].traps:
                earlier = problem.carried({step: str(trap.answer)})
                assert question.mark(question.model_answer(), earlier).verdict is Verdict.RIGHT
                followed += [question.mark(str(each), earlier).message for each in question.carried_answer(earlier)]
        assert any("follows from your earlier answer" in message for message in followed), name


@pytest.mark.parametrize("name", ["molecular-speeds", "noisy-dose"])
def test_a_last_step_may_cite_every_condition_that_it_rests_on(name):
    question = bank().file(name).pose(0).part("b").question
    *earlier, last = question.model_picks
    picks = [*earlier, last._replace(cited=tuple(question.by_number))]
    assert question.mark("; ".join(map(str, picks))).verdict is Verdict.RIGHT


def test_they_are_listed():
    listed = {each["id"]: each for each in json.loads(run("exam", "--list", "--json").out)}
    assert len(listed) >= 8
    assert listed["floods"]["parts"][1] == {"id": "b", "kind": "formula", "marks": 3}
    assert listed["floods"]["lessons"] == ["score", "wrong-model", "three-tests"]
    assert "A faint source (20 marks, 30 min)" in run("exam", "--list").out


def test_a_printed_problem_gives_nothing_away_unless_asked():
    sheet, key = run("print", "exam/floods").out, run("print", "exam/floods", "--solutions").out
    assert "(c) [3 + 3 marks]" in sheet
    for words in ("harmonic mean", "wrong-model, page"):
        assert words in key
        assert words not in sheet


def test_a_printed_problem_offers_working():
    several, single = " ".join(run("print", "exam/aphids").out.split()).split("Answer as")[:2]
    assert "show working" in several
    assert "show working" in single


@pytest.mark.parametrize(
    ("name", "text", "status", "words"),
    [
        ("floods/b", "s(k-1)", 0, "Right"),
        ("floods/b", "ks", 1, "That is E(Y)"),
        ("floods/b", "(k", 2, "not closed"),
        ("floods/a", "n/θ - Σ 1/yᵢ; 1/mean(1/y)", 0, "Right"),
        ("floods/a", "l = n log(θ) - θ Σ 1/yᵢ\nU = n/θ - Σ 1/yᵢ;\nn/θ = Σ 1/yᵢ\n1/mean(1/y)", 0, "Right"),
        ("floods/a", "l = n log(θ) - θ Σ 1/yᵢ\nU = 1/θ - Σ 1/yᵢ; 1/mean(1/y)", 1, "line 2"),
        ("homing-pigeons/e", "4.35e-4; ±0.498", 0, "Right"),
        ("barley-trials/a", "(a-1)(b-1); d^2 r/(ab)", 0, "Right"),
        ("more-tremors/e", "f by 2; d by 3; b by 4; g by 1; a", 0, "Right"),
        ("floods/z", "1", 2, "no part 'z'"),
        ("floods", "1", 2, "exam/floods/a"),
        ("flood/a", "1", 2, "floods"),
    ],
)
def test_a_part_is_marked(name, text, status, words):
    result = run("answer", f"exam/{name}", text)
    assert result.status == status
    assert words in result.out + result.err


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("", "", "1 exam problem checked: 0 faults"),
        ("2 * se", "3 * se", "its carry does not lead to"),
        ('["a"]', '["b"]', "no earlier part's letter"),
        ("first limit", "last limit", "Did you mean 'Your first limit'"),
        ("confidence/", "confident/", "no lesson 'confident' has loaded"),
        ("marks=2", "marks=(1, 1)", "(b) needs a whole number of marks"),
        (', solution="6/3."', "", "(a) has no solution"),
        ("def problem", "def other", "needs a function named 'problem'"),
        ("answer=2,", "answer=1/0,", "mine.py:6: ZeroDivisionError"),
    ],
)
def test_a_teachers_problem_is_verified(tmp_path, old, new, words):
    (tmp_path / "exams").mkdir()
    (tmp_path / "exams" / "mine.py").write_text(TEACHERS.replace(old, new), "utf-8")
    result = run("check", str(tmp_path / "exams" / "mine.py"))
    assert words in result.out
    assert result.status == bool(old)
    assert "floods" in run("--lessons", str(tmp_path), "exam", "--list").out


def test_the_example_in_the_manual_passes_the_check(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "writing-exams.md").read_text("utf-8")
    (tmp_path / "exams").mkdir()
    (tmp_path / "exams" / "buses.py").write_text(manual.split("```python\n")[1].split("```")[0], "utf-8")
    assert run("check", tmp_path).status == 0
    typed = manual.split("my-lessons answer")[1].splitlines()[0].split()
    assert run("--lessons", tmp_path, "answer", *typed).status == 0
