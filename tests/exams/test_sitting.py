"""A paper's clock, its marks, and what survives; then the same through the screens and line by line."""

import json
import re
from dataclasses import replace

import pytest

from support.commands import run
from support.exams import bank, with_exams
from support.lessons import course
from support.screens import tutor
from support.study import MINUTE, Learner
from tui_infer.course.answers import FalseStep
from tui_infer.course.exams.marking import caution, marked, unreadable
from tui_infer.errors import UserError
from tui_infer.report.lines import Paper, line_width, plain_text
from tui_infer.study.exams.pages import cover_lines, ending_lines, marked_lines, points, summary_lines
from tui_infer.study.exams.papers import papers
from tui_infer.study.exams.sitting import sit


@pytest.fixture
def learner(tmp_path):
    return with_exams(Learner(tmp_path))


def begin(learner, problem=""):
    sitting = sit(learner.progress, learner.course, problem)
    sitting.go(sitting.paper.place)
    return sitting


def write(sitting, **answers):
    for place in sitting.places:
        for item in place.items:
            if item.name in answers:
                sitting.write(place, item, str(answers[item.name]))


def earned(sitting):
    return {result.item.name: "?" if result.pending else result.earned for _, result in sitting.all_results}


def copied(sitting):
    return sitting.places[0].part.question.answer


def test_one_slip_costs_its_own_marks_and_no_more(learner):
    sitting = begin(learner)
    write(sitting, a=copied(sitting) + 50, double=2 * copied(sitting) + 100, c="a")
    sitting.hand_in()
    assert earned(sitting) == {"a": 0, "double": 3, "third": 0, "c": 1, "d": 0}
    assert sitting.paper.score == "4 of 13"


@pytest.mark.parametrize(("third", "marks"), [("1/3", 2), ("0.334", 1), ("0.5", 0), ("0.33", "?"), ("1/(3", "?")])
def test_what_cannot_be_marked_is_left_to_the_learner(learner, third, marks):
    sitting = begin(learner)
    write(sitting, third=third, d="A reason.")
    sitting.hand_in()
    assert (earned(sitting)["third"], earned(sitting)["d"]) == (marks, "?")
    sitting.assess(sitting.places[1], [True])
    sitting.assess(sitting.places[3], [True, False])
    again = sit(with_exams(learner).progress, learner.course, seed=sitting.paper.seed)
    assert (earned(again)["third"], earned(again)["d"]) == (2 if marks == "?" else marks, 2)


def test_the_caution_about_figures_is_the_same_for_right_and_wrong(learner):
    third = begin(learner).places[1].items[1]
    assert caution(third, "0.33") == caution(third, "x = 7.5") != ""
    assert {caution(third, text) for text in ("0.333", "0.750", "1/3", "0.5/1.5", "12")} == {""}


def test_a_kill_keeps_the_answers_the_place_and_the_clock(learner):
    sitting = begin(learner)
    sitting.go(1)
    write(sitting, double="12 +", d="Two\nlines")
    learner.clock.now += 5 * MINUTE
    sitting.tick()
    learner.clock.now += 600 * MINUTE
    again = sit(with_exams(learner).progress, learner.course)
    assert (again.paper.seed, again.paper.place, again.paper.time_left) == (sitting.paper.seed, 1, "15 min left")
    assert [again.text(place, place.items[0]) for place in again.places] == ["", "12 +", "", "Two\nlines"]
    assert not again.running


def test_a_tutor_that_outlives_its_link_undoes_nothing(learner):
    old = begin(learner)
    learner.clock.now += MINUTE
    new = begin(with_exams(learner))
    write(new, a=copied(new))
    new.pause()
    for finished in (False, True):
        if finished:
            new.hand_in()
        new.progress.store.flush()
        learner.clock.now += 30 * MINUTE
        old.tick()
        old.progress.store.flush()
        (paper,) = papers(with_exams(learner).progress)
        assert paper.standing == ("2 of 13" if finished else "20 min left")


def test_a_pause_is_not_counted_and_late_marks_are_told_apart(learner):
    sitting = begin(learner)
    write(sitting, a=copied(sitting))
    sitting.pause()
    learner.clock.now += 99 * MINUTE
    sitting.go(1)
    learner.clock.now += 23 * MINUTE
    write(sitting, double=2 * copied(sitting))
    assert sitting.paper.time_left == "3 min over"
    sitting.hand_in()
    said = " ".join(plain_text(summary_lines(sitting, Paper(80))).split())
    assert "5 of 13 marks. You took 23 of the 20 minutes. 3 marks came from answers changed after time." in said
    assert "products, page 1: Times" in said


def test_a_new_paper_has_the_problems_that_were_not_set_last(learner):
    with_exams(learner, "abcdefg")
    first = begin(learner)
    first.hand_in()
    second = begin(learner)
    assert len(first.problems) == len(second.problems) == 4
    assert len({*first.problems, *second.problems}) == 8
    assert begin(learner, "a").paper.problems == ["a"]
    assert begin(learner).paper.seed == second.paper.seed


def test_a_paper_whose_problem_has_gone_says_so_and_an_edited_row_is_passed_over(learner):
    begin(learner)
    with pytest.raises(UserError, match="'halves', which is not loaded"):
        sit(learner.progress, replace(learner.course, folders=[]))
    for seed, detail in enumerate([{}, {"problems": 3}, {"problems": ["a"], "used": "x"}, {"problems": [[]]}]):
        learner.progress.record("paper", "exam/", "", seed, detail=detail)
    assert len(list(papers(learner.progress))) == 1


@pytest.mark.parametrize("file", list(bank()), ids=lambda file: file.id)
def test_every_page_of_our_problems_with_no_answers_nonsense_and_the_right_ones(learner, file):
    paper = Paper(76, ascii=True)
    for answer, score in ((lambda _: " ", 0), (lambda _: "(a; \x1b[2J", 0), (lambda each: each.model_answer(), 20)):
        sitting = sit(learner.progress, course(), file.id)
        write(sitting, **{item.name: answer(item.question) for item in sitting.problems[file.id].items})
        lines = [*cover_lines(sitting, paper), *ending_lines(sitting, paper)]
        sitting.hand_in()
        for place in sitting.places:
            sitting.assess(place, [bool(score)] * len(points(sitting, place)))
            lines += marked_lines(sitting, place, paper)
        assert sitting.paper.score == f"{score} of 20"
        assert "\x1b" not in plain_text(lines)
        assert max(map(line_width, [*lines, *summary_lines(sitting, paper)])) <= paper.width


def test_a_fault_in_a_teachers_carry_does_not_stop_the_marking(learner):
    path = learner.folder / "exams" / "halves.py"
    path.write_text(path.read_text("utf-8").replace("lambda a: 2 * a", "lambda a: {}[a]"), "utf-8")
    sitting = begin(learner)
    write(sitting, a=copied(sitting), double=5)
    sitting.hand_in()
    assert (earned(sitting)["a"], earned(sitting)["double"]) == (2, "?")


def test_a_proof_earns_marks_step_by_step():
    problem = bank().file("noisy-dose").pose(5)
    proof = problem.part("b").question
    picks = [str(pick) for pick in proof.model_picks]
    false = next(letter for letter, step in proof.by_letter.items() if isinstance(step, FalseStep))
    answers = [picks, picks[:2], [*picks, false], [*picks[:3], picks[3][0]], [picks[3], *picks[:3]], [false]]
    results = [marked(problem, {"b": "; ".join(answer)})[1] for answer in answers]
    assert [result.earned for result in results] == [6, 3, 4, 5, 4, 0]
    assert not any(result.pending for result in results)
    assert "no condition 9" in unreadable(results[0].item, "a by 9")


async def test_a_paper_on_the_screens(learner):
    async with tutor(learner) as screen:
        await screen.press("e", "enter")
        await screen.shows("13 marks in 20 minutes", "stopped")
        await screen.press("enter")
        await screen.shows("A stem to read.", "(a) [2 marks] Copy")
        a = int(re.search(r"Copy (\d+)", screen.text)[1])
        await screen.press(*str(a + 50), "enter", *str(2 * a + 100), "enter", *"1/")
        await screen.shows("Cannot be read", "(a) done [b] unread")
        learner.clock.now += 2 * MINUTE
        await screen.press("ctrl+t")
        await screen.shows("The clock is stopped, with 18 min left.")
        assert "Double it" not in screen.text
    async with tutor(with_exams(learner), "exam") as screen:
        await screen.shows("stopped, 18 min left")
        await screen.press("enter", "down", "end", "3")
        await screen.shows(str(2 * a + 100), "[b] done")
        assert not re.search("Right|Fifty|Twice", screen.text)
        await screen.press("enter", "a", "c", "enter", *"yes", "ctrl+o")
        await screen.shows("Hand in?")
        await screen.press("y")
        await screen.shows("7 of 13 marks", "(a) 0/2 (b) 5/5 (c) 2/2 (d) ?/4", "sums, page 1: Welcome")
        await screen.click("sums, page 1")
        await screen.shows("The total is θ.")
        await screen.press("escape")
        await screen.press("pagedown")
        await screen.shows("Fifty too many.", "Just copy it.")
        await screen.press("ctrl+l", *"1d", "enter")
        await screen.shows("A model answer. Because.")
        await screen.press("b")
        await screen.shows("9 of 13", "[d] 2/4")
        await screen.press("ctrl+l", *"Times", "enter")
        await screen.shows("What is 3 ×")


def test_a_paper_line_by_line_and_its_export(learner, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(learner.folder / "home"))

    def talk(*lines, command=("exam", "halves")):
        said = run("--plain", "--lessons", learner.folder, *command, typed="".join(f"{line}\n" for line in lines))
        assert (said.status, said.err) == (0, "")
        return " ".join(said.out.split())

    assert "Copy" not in talk()
    a = int(re.search(r"Copy (\d+)", talk(""))[1])
    said = talk("", "hint", a + 50, "2 (", 2 * a + 100, "part 9z", "part d", "A reason")
    assert re.search("no hints.*Read as.*Cannot be read.*Read as.*no part '9z'.*Why", said)
    assert not re.search("Right|Wrong", said)
    said = talk("", "and more", ".", "finish", "no", "finish", "yes", "part b", "part d", "a b")
    assert re.search("so far: A reason.*2 parts are not finished.*3 of 13 marks.*follows from.*now have 7 of 13", said)
    assert "7 of 13 marks" in talk("marks", command=())
    assert "The problem halves: 7 of 13" in talk(command=["progress"])
    talk(command=["progress", "--export", learner.folder / "out.json"])
    events = json.loads((learner.folder / "out.json").read_text("utf-8"))["events"]
    attempt = next(each for each in events if each["item"] == "b double")
    assert (attempt["lesson"], attempt["detail"]) == ("exam/halves", {"marks": 3, "out of": 3})
    assert "Double it" in attempt["question"]


def test_an_unknown_problem_is_refused_before_the_tutor_opens():
    said = run("exam", "flood")
    assert said.status == 2
    assert "floods" in said.err


async def test_enter_goes_through_the_solutions_as_it_does_through_a_lesson(learner):
    async with tutor(learner) as screen:
        await screen.press("e", "enter", "enter", "ctrl+o")
        await screen.shows("Hand in?")
        await screen.press("y")
        await screen.shows("0 of 13 marks")
        await screen.press("enter")
        await screen.shows("(a) [2 marks] Copy", "Not answered")
        await screen.press("space")
        await screen.shows("[b] 0/5")
