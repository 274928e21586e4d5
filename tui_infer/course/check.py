"""Verifying lessons, so that a learner is never the first to meet a fault in one."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from tui_infer.calculators import calculator_purposes
from tui_infer.course.activities import Exercise
from tui_infer.course.answers import FalseStep, Proof, Question
from tui_infer.course.faults import LessonError, located
from tui_infer.course.handout import Handout
from tui_infer.course.lesson import Lesson, Page
from tui_infer.course.loader import Course
from tui_infer.course.text_faults import UNFILLED, computed_text_faults, text_faults
from tui_infer.errors import UserError, quoted
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Line, Paper, line_width, plain_text

SEEDS = 100
COLUMNS = 76  # of 80, less a screen's margins and its scroll bar
_REPORTS = 3  # of a long job at a field's limit: enough to show that it runs
_ASKED_TWICE = 3  # seeds, so that stray random numbers seldom agree by chance
_NOT_FINITE = re.compile(r"(?<![`(\[\w-])-?inf\b(?![`)\]])")


def check_lesson(lesson: Lesson, course: Course, seeds: int = SEEDS) -> list[str]:
    """What is wrong with the lesson, each fault with its file and line."""
    try:
        _ = lesson.activities
    except LessonError as error:
        return [str(error)]
    faults = [f"{lesson.path}:1: {fault}" for fault in _header_faults(lesson, course)]
    for page in lesson.pages:
        try:
            faults += [f"{lesson.path}:{page.line}: {fault}" for fault in _page_faults(lesson, page, course, seeds)]
        except (Exception, SystemExit) as error:
            notes = "".join(f" ({note})" for note in getattr(error, "__notes__", ()))
            faults.append(f"{located(error, lesson.module_path)}{notes}")
    return list(dict.fromkeys(faults))


def _header_faults(lesson: Lesson, course: Course) -> Iterator[str]:
    for name in lesson.needs:
        if name not in course.by_id:
            yield f"it needs {quoted(name)}, which is not a lesson."
    for name in lesson.calculators:
        if name not in calculator_purposes():
            yield f"there is no calculator {quoted(name)}."


def _page_faults(lesson: Lesson, page: Page, course: Course, seeds: int) -> Iterator[str]:
    yield from text_faults([page.title, page.text, page.after, *(term.meaning for term in page.terms)], course)
    if page.kind == "exercise":
        yield from (faults := _exercise_faults(lesson, page, course, seeds))
        if faults:  # its solution may not even print
            return
    elif page.activity:
        yield from _experiment_faults(lesson, page)
    for ascii in (False, True):
        yield from width_faults(Handout(lesson, Paper(COLUMNS, ascii), solutions=True).page(page), ascii)


def width_faults(lines: Iterable[Line], ascii: bool) -> Iterator[str]:
    for line in lines:
        if line_width(line) > COLUMNS:
            form = " in ASCII" if ascii else ""
            yield f"{quoted(plain_text([line]).strip())} is {line_width(line) - COLUMNS} columns too wide{form}."


def _exercise_faults(lesson: Lesson, page: Page, course: Course, seeds: int) -> list[str]:
    """Those of the first seed that has any."""
    exercise = lesson.exercise(page.activity)
    if faults := list(_draw_faults(lesson, exercise)):
        return [f"{exercise.id}: {fault}" for fault in faults]
    # A draw from a few cases soon repeats itself. Each is kept, so that no later function takes an address in its repr.
    checked: dict[str, Question] = {}
    for seed in range(seeds if exercise.seeded else 1):
        try:
            question = exercise.ask(seed)
            faults = [] if (whole := repr(question)) in checked else list(question_faults(question, course))
            checked.setdefault(whole, question)
        except Exception as error:
            error.add_note(f"in {exercise.id}, with seed {seed}")
            raise
        if not faults and seed < _ASKED_TWICE:
            faults = list(chance_faults(question, exercise.ask(seed)))
        if faults:
            return [f"{exercise.id}, seed {seed}: {fault}" for fault in faults]
    return []


def _draw_faults(lesson: Lesson, exercise: Exercise) -> Iterator[str]:
    if not exercise.draw:
        return
    sharing = [each for each in lesson.activities.exercises.values() if each.draw is exercise.draw]
    for name in sorted(exercise.drawn(1).keys() - {name for each in sharing for name in each.parameters}):
        yield f"its draw gives {quoted(name)}, which is not a parameter."
    if not any(name in exercise.parameters for name in exercise.drawn(1)):
        yield "its draw gives none of its parameters."


def chance_faults(first: Question, second: Question) -> Iterator[str]:
    """Of one question that was asked twice with one seed."""
    if (first.prompt, first.model_answer()) != (second.prompt, second.model_answer()):
        yield "one seed gives different questions. Take every random number from the generator that is passed in."


def question_faults(question: Question, course: Course) -> Iterator[str]:
    if not isinstance(question, Question):
        yield f"it should give a question, such as a Number, and gives {quoted(repr(question))}. Is a return missing?"
        return
    if isinstance(question.hints, str):
        yield "hints must be a list, even of one."
    yield from question.faults()
    texts = [question.prompt, question.solution, *question.hints, *(text for _, text in question.listed)]
    if isinstance(question, Proof):
        texts += [*question.conditions.values(), *(each.why for each in question.steps if isinstance(each, FalseStep))]
    yield from computed_text_faults(texts, course)
    for text in texts:
        if _NOT_FINITE.search(text):
            yield f"the text has a value that is not finite: {quoted(text)}."


def _experiment_faults(lesson: Lesson, page: Page) -> Iterator[str]:
    tool = lesson.experiment(page.activity)
    settings = [{}, *({field.name: text} for field in tool.fields for text in field.extremes())]
    for given in settings:
        at = ", ".join(f"{name} = {text}" for name, text in given.items()) or "its defaults"
        try:
            report = deque(islice(tool.stream(given), _REPORTS), maxlen=1)[0]
            text = plain_text(report_lines(report, Paper(COLUMNS), plot_height=12))
        except UserError as error:
            yield f"{tool.name} refuses {at}: {error}"
        except Exception as error:
            error.add_note(f"at {at}")
            raise
        else:
            if found := UNFILLED.search(text):
                yield f"{tool.name}, at {at}, shows an unfilled or raw value: {quoted(found[0])}."
