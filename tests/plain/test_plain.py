import re

import pytest

from support.commands import run
from support.study import Learner


@pytest.fixture
def talk(tmp_path, monkeypatch):
    Learner(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))

    def talk(*lines, command=("learn", "sums")):
        said = run("--plain", "--lessons", tmp_path, *command, typed="".join(f"{line}\n" for line in lines))
        assert (said.status, said.err) == (0, "")
        return " ".join(said.out.split())

    return talk


def test_an_exercise_and_its_place_are_kept(talk):
    a = int(re.search(r"What is (\d+)", talk("page 4"))[1])
    said = talk("junk (", a, "hint", f"{a} + 1")
    assert re.search("Page 4 of 11.*Wrong.*Hint 1. Count on.*Read as.*Right.*Well added", said)
    assert f"Your answer so far: {a} + 1" in talk()
    assert re.search(r"sums 2 of 11 0 1", talk(command=["progress"]))


def test_an_experiment_waits_for_a_guess_and_tells_its_plot(talk):
    assert "The slope is" not in talk("page 3", "slope = 2")
    said = talk("a", "slope = 3", "slope = 99", "slope = 7", "slop = 1", "")
    assert "You guessed: Slope one In fact: Slope two" in said
    assert "Plot. It rises by 3." in said
    assert re.search("out of range.*seven is unlucky.*Did you mean 'slope'.*Page 4", said)


def test_a_written_answer_is_saved_by_the_line_and_self_assessed(talk):
    talk("page 9", "To get", "a total")
    said = talk("quickly", ".", "z", "a")
    assert "Your answer so far: To get a total" in said
    assert re.search("A model answer.*Type letters from a to b.*Self-assessed: 1 of 2.*Well explained", said)


def test_a_calculator_the_glossary_and_search(talk):
    said = talk(
        "calc normal-mean", "y = 1 2 6", "command", "back", "glossary total", "search repeated addition", command=()
    )
    assert "The mean of 3 observations is 3." in said
    assert "--y '1 2 6'" in said
    assert "total: What the terms add up to. See sums, page 1." in said
    assert "products, page 2: Recap" in said


def test_a_pasted_table_takes_the_place_of_the_example(talk):
    said = talk("calc regression", "paste", "x\ty", "1\t3", "2\t5", "3\t8", ".", "formula = y ~ x", command=())
    assert "Cleared from the example: formula, predict." in said
    assert re.search("Its columns: x, y.*With data = 4 pasted lines.*changes by 2.5 for each unit of x", said)


def test_the_examples_parameters_step_aside_for_another_family(talk):
    assert "If X is normal(mean=0, sd=1)" in talk("calc distribution", "family = normal", command=())


def test_a_long_job_says_how_far_it_has_got(talk, monkeypatch):
    monkeypatch.setattr("tui_infer.plain.waiting._FIRST", 0)
    said = talk("calc coverage", "reps = 100000", command=())
    assert re.search(r"Working: \d+% done. Ctrl\+C stops it.*In 100,000 Poisson samples", said)


def test_review_brings_back_a_missed_exercise(talk, monkeypatch):
    talk("page 7", "a")
    monkeypatch.setattr("tui_infer.study.progress.Progress.__init__.__defaults__", (lambda: 4e9,))
    assert re.search("Review 1 of 1. Sums: Pick.*Two twos.*Course map", talk("b", "", command=["review"]))


def test_it_is_the_default_on_a_dumb_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    said = run(typed="quit\n")
    assert "Course map" in said.out
    assert "\x1b" not in said.out


def test_colour_codes_are_dropped_and_a_marked_paste_holds_no_commands(talk):
    assert "3 observations is 3" in talk("calc normal-mean", "y = 1 \x1b[31m2\x1b[0m 6", command=())
    assert "observations is 46" not in talk("calc normal-mean", "y = 1 1\x1b[D2 125", command=())
    said = talk("page 9", "\x1b[200~To get\n\n.\nquit\na total\x1b[201~", ".", "a", "repeat")
    assert "Your answer so far: To get . quit a total" in said


def test_practice_on_demand_and_the_placement(talk):
    said = talk("1", "", command=["practice", "products"])
    assert re.search("Practice 1 of 1. Products: Times.*That is all for now. Of 1 exercise: 1 missed", said)
    assert "My mistakes 1 of 1. Products: Times" in talk("practice mistakes", command=[])
    assert re.search(r"Placement 2 of \d+.*Where to start.*type likelihood", talk("", "", command=["placement"]))


def test_notes(talk):
    talk("note: about θ", "note: and more", "page 9", "Note that it adds.")
    assert re.search("You have a note.*Your note about θ and more", talk("page 1", "note"))
    assert talk(command=["notes", "theta"]) == "Sums, page 1: Welcome about θ and more"
    assert talk("unnote", "notes").count("You have no notes yet.") == 1
