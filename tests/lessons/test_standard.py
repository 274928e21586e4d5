"""What holds for every lesson of the course."""

import pytest

from support.lessons import course
from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.course.check import check_lesson
from tui_infer.course.handout import Handout
from tui_infer.report.lines import Paper, plain_text

TOUR, PROBLEMS = "tour", 7
each_lesson = pytest.mark.parametrize("lesson", list(course()), ids=lambda lesson: lesson.id)


def test_every_lesson_loads():
    assert not course().faults


def test_nine_in_ten_numbers_and_intervals_are_fresh_in_review():
    exercises = [lesson.exercise(id) for lesson in course() for id in lesson.activity_ids("exercise")]
    numerical = [each for each in exercises if each.ask(0).kind in ("number", "interval")]
    fresh = [each for each in numerical if len({each.ask(seed).model_answer() for seed in range(8)}) > 1]
    assert len(fresh) >= 0.9 * len(numerical), f"{len(fresh)} of {len(numerical)}"


@each_lesson
def test_it_passes_the_check(lesson):
    assert check_lesson(lesson, course(), seeds=5) == []  # .ci/run tries 100


@each_lesson
def test_its_exercises_have_hints_and_a_solution(lesson):
    for exercise in lesson.activities.exercises.values():
        assert exercise.ask(0).hints, exercise.id
        assert exercise.ask(0).solution, exercise.id
        assert not exercise.seeded or len({exercise.ask(seed).prompt for seed in range(8)}) > 1, exercise.id


@each_lesson
def test_it_builds_only_on_earlier_lessons(lesson):
    assert all(course().lesson(name).number < lesson.number for name in lesson.needs)


@pytest.mark.parametrize("lesson", list(course())[::6], ids=lambda lesson: lesson.id)
def test_it_prints_in_ascii_within_eighty_columns(lesson):
    """The check prints every page of every lesson in ASCII, and this adds what goes round the pages."""
    text = plain_text(Handout(lesson, Paper(80, ascii=True), solutions=True).lines())
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    "lesson", [each for each in course() if each.id != TOUR and each.number[0] != PROBLEMS], ids=lambda each: each.id
)
def test_it_has_what_makes_a_lesson(lesson):
    exercises = lesson.activities.exercises.values()
    experiments = [page for page in lesson.pages if page.kind == "experiment"]
    assert lesson.stated_minutes is None
    assert 15 <= lesson.minutes <= 75
    assert len(exercises) >= 5
    assert 3 * sum(each.ask(0).kind == "choice" for each in exercises) <= len(exercises)
    assert any(each.seeded for each in exercises)
    assert experiments
    assert all(page.guess and page.after for page in experiments)
    assert lesson.calculators
    assert lesson.pages[-1].title == "Recap"
    assert all(part in lesson.pages[-1].text for part in ("**When it fails.**", "**On your data:**", "**Read:**"))


def test_no_term_is_defined_twice():
    names = [term.name.split(",")[0].split(" (")[0].casefold() for term, _, _ in course().glossary()]
    assert {name for name in names if names.count(name) > 1} == set()


@pytest.mark.parametrize("name", calculator_purposes())
def test_a_calculator_and_its_lesson_link_to_each_other(name):
    assert name in course().lesson(find_calculator(name).lesson).calculators
