"""Marking a proof, and checking one."""

import random
import re
from collections import Counter
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest

from support.commands import run
from support.lessons import ask
from support.proofs import RIGHT, spelt, write_lesson
from tui_infer.course.answers import FalseStep, TrueStep, Verdict

FILLED = {
    "expand": "{expand}",
    "cross": "{cross} by {mean}: 0",
    "first": "{first} by {spread}",
    "sum": "{sum}: v + m^2",
}


@pytest.fixture(scope="module")
def proof(tmp_path_factory):
    return write_lesson(tmp_path_factory.mktemp("proof")).lesson("squares").exercise("square").ask(0)


def marked(proof, text):
    mark = proof.mark(spelt(proof, text))
    return mark.verdict, " ".join(each.message for each in (mark, *mark.parts))


def test_just_the_orders_that_respect_what_rests_on_what_are_right(proof):
    for order in permutations(FILLED):
        valid = order[-1] == "sum" and order.index("expand") < order.index("first")
        assert marked(proof, "; ".join(map(FILLED.get, order)))[0] is (Verdict.RIGHT if valid else Verdict.WRONG)


@pytest.mark.parametrize(
    "text",
    [
        RIGHT.replace("; ", "\n"),
        RIGHT.replace("; ", "\r\n") + "\r\n",
        RIGHT.replace(";", ","),
        RIGHT.replace("m^2 + v", r"$m^{{2}} + v$") + ";",
        "({expand}) then ({cross}) using condition {mean}: 0; {first} ({spread}); step {sum} = m² + v",
        "{expand} {first}{spread} {cross}: 0 by {mean}; {sum}: E(Y²) = v + m m",
        "{expand}; {cross}: 0, by {mean}; {first} by {spread} and {mean}; {sum} by {mean}, {spread}: v + m^2",
    ],
)
def test_ways_of_typing_it(proof, text):
    assert marked(proof, text) == (Verdict.RIGHT, "Right: that proves it.")


@pytest.mark.parametrize(
    ("old", "new", "verdict", "said"),
    [
        ("{expand}", "{expand}; {wrong}", Verdict.WRONG, "({wrong}) Squaring is not linear."),
        ("{expand}", "{constant} {wrong}", Verdict.WRONG, "2 steps are false. ({constant}) It has a variance."),
        ("{expand}; ", "", Verdict.WRONG, "({first}) It rests on a step that you have left out."),
        ("; {sum}: m^2 + v", "", Verdict.WRONG, "one is missing"),
        ("m^2 + v", "v", Verdict.WRONG, "({sum}) Formula: Add m²."),
        ("by {mean}", "by {normal}", Verdict.WRONG, "Condition {normal} is not what this step needs."),
        ("by {mean}", "by 1, 2, 3", Verdict.WRONG, "is not what this step needs."),
        ("by {spread}", "by {mean}", Verdict.WRONG, "({first}) It needs another condition"),
        (" by {spread}", "", Verdict.UNMARKED, "({first}) Say which conditions"),
        (": 0", "", Verdict.UNMARKED, "({cross}) Give the formula"),
        ("m^2 + v", "m^2 + (", Verdict.UNMARKED, "Not all of it can be read. ({sum})"),
        ("; {first}", " {first}", Verdict.UNMARKED, "Not all of it can be read. ({cross})"),
        ("{expand}", "{expand}: 1", Verdict.UNMARKED, "has no blank"),
        ("by {mean}", "by 7", Verdict.UNMARKED, "There is no condition 7."),
        ("{expand}", "{expand} {expand}", Verdict.UNMARKED, "{expand} is repeated"),
        ("{expand}", "z", Verdict.UNMARKED, "is not a step"),
    ],
)
def test_each_slip_is_named(proof, old, new, verdict, said):
    given, message = marked(proof, RIGHT.replace(old, new))
    assert given is verdict
    assert spelt(proof, said) in message


def test_no_step_can_be_tried_for_nothing(proof):
    assert {proof.mark(letter).verdict for letter, _ in proof.listed} == {Verdict.WRONG}


def test_any_text_gets_a_mark(proof):
    rng = random.Random(1)
    for _ in range(500):
        text = "".join(rng.choices([*"abcdefz0123;:=,() \n²٣", " by ", "m^2"], k=rng.randint(0, 12)))
        assert proof.mark(text).verdict is not Verdict.RIGHT


def test_the_letters_tell_nothing(proof):
    false = Counter()
    for seed in range(600):
        shuffled = proof.shuffled(seed)
        false.update(spelt(shuffled, "{wrong}{constant}"))
        order = spelt(shuffled, "{expand}{cross}{first}{sum}")
        assert order != "".join(sorted(order))
    assert all(150 < false[letter] < 250 for letter in "abcdef")  # a third of 600, give or take four deviations


@pytest.mark.parametrize(
    ("place", "changes", "said"),
    [
        (0, {"after": "sum"}, "which is not an earlier step"),
        (3, {"after": "first"}, "no later step rests on 'cross'"),
        (1, {"uses": "men"}, "'men', which is no condition"),
        (1, {"formula": None}, "must have one ___"),
        (2, {"id": "cross"}, "the same id"),
        (5, {"why": ""}, "has no why"),
        (4, {"uses": ()}, "only true steps ask for a condition"),
        (4, {"formula": None, "text": "Square it."}, "only true steps have a blank"),
    ],
)
def test_an_authors_slip_is_a_fault(proof, place, changes, said):
    assert proof.faults() == []
    steps = [replace(step, **changes) if at == place else step for at, step in enumerate(proof.steps)]
    assert said in " ".join(replace(proof, steps=steps).faults())


def test_it_needs_false_steps_and_sound_formulas(proof):
    assert "a false one" in replace(proof, steps=proof.true_steps).faults()[0]
    end = TrueStep("end", "So ___.", after="sum", formula=replace(proof.steps[1].formula, answer="q + 1"))
    assert "faulty formula" in replace(proof, steps=[*proof.steps, end, FalseStep("No.", "No.")]).faults()[0]


def test_from_the_command_line(tmp_path):
    proof = write_lesson(tmp_path).lesson("squares").exercise("square").ask(5)
    ours = "--lessons", tmp_path
    sheet, key = (run(*ours, "print", "squares", "--seed", 5, *more).out for more in ([], ["--solutions"]))
    assert "not linear" not in sheet
    assert "not linear" in key
    printed = re.search(r"Answer: (.*)", key)[1]
    answers = [printed, spelt(proof, RIGHT), spelt(proof, "{wrong}"), "what"]
    assert [run(*ours, "answer", "squares/square", "--seed", 5, each).status for each in answers] == [0, 0, 1, 2]


def test_the_guides_proof_passes_the_check(tmp_path):
    guide = (Path(__file__).parents[3] / "docs" / "writing-lessons.md").read_text("utf-8")
    code = re.search(r'```python\n(@exercise\("no-memory.*?)```', guide, re.S)[1]
    fold = re.search(r"```markdown\n([^`]*@fold.*?)```", guide, re.S)[1]
    (tmp_path / "wait.py").write_text(f"from tui_infer.course.kit import *\n{code}", "utf-8")
    (tmp_path / "wait.md").write_text(f"---\ntitle: Wait\n---\n## One\n{fold}@exercise no-memory\n", "utf-8")
    assert run("check", tmp_path)[:2] == (0, "1 lesson checked: 0 faults.\n")


@pytest.mark.parametrize(
    ("name", "answer", "typed", "verdict"),
    [
        ("non-regular/endpoint-proof", "(1 - t^a / n)^n", "(1 - (d/theta)^a)^n", Verdict.RIGHT),
        ("non-regular/endpoint-proof", "(1 - t^a / n)^n", "1 - (d/theta)^a", Verdict.WRONG),
        ("non-regular/endpoint-proof", "theta t / n^(1/a)", "d", Verdict.UNMARKED),  # the step says d = ___
        ("boundary/mixture-proof", "n ybar^2", "Z²", Verdict.RIGHT),
        ("information/identity-proof", "a^2/f^2 - b/f", "U^2 - b/f", Verdict.RIGHT),
        ("separation/no-maximum-proof", "y eta - log(1 + exp(eta))", "y log p + (1-y) log(1-p)", Verdict.RIGHT),
        ("empirical-bayes/james-stein-proof", "(k - 2)^2 h", "a^2 h", Verdict.RIGHT),
        ("matched-pairs/inconsistency-proof", "2 log(B / C)", "2 logit(q)", Verdict.RIGHT),
    ],
)
def test_a_blank_reads_a_letter_that_is_defined_by_the_others(name, answer, typed, verdict):
    proof = ask(name, 0)
    picks = [pick._replace(formula=typed) if pick.formula == answer else pick for pick in proof.model_picks]
    assert picks != proof.model_picks
    assert proof.mark("; ".join(map(str, picks))).verdict is verdict
