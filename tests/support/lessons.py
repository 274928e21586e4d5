"""Asking a lesson what it says and how it marks."""

import re
from decimal import Decimal
from functools import cache

from tui_infer.course.answers import Verdict
from tui_infer.course.loader import load_course
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Paper, plain_text

course = cache(load_course)


def ask(name, seed=0):
    """The question of "lesson/exercise"."""
    lesson, _, exercise = name.partition("/")
    return course().lesson(lesson).exercise(exercise).ask(seed)


def right(name, answer, seed=0):
    return ask(name, seed).mark(str(answer)).verdict is Verdict.RIGHT


def feedback(name, answer, seed=0):
    """What is said of an answer, which must be marked wrong."""
    mark = ask(name, seed).mark(str(answer))
    assert mark.verdict is Verdict.WRONG, mark
    return " ".join(each.message for each in (mark, *mark.parts))


def numbers_in(name, seed=0):
    """The numbers in a prompt, from which a test can work out the answer for itself."""
    return [float(text.replace("−", "-")) for text in re.findall(r"−?[0-9]+(?:\.[0-9]+)?", ask(name, seed).prompt)]


def shows(name, **fields):
    """The text of "lesson/experiment" at these settings, with its plots."""
    lesson, _, experiment = name.partition("/")
    report = course().lesson(lesson).experiment(experiment).run(fields)
    return " ".join(plain_text(report_lines(report, Paper(200), plot_height=8)).split())


def assert_says(lesson, phrase, *values):
    """The lesson's prose has the phrase, and the figures marked «so» in it are the values, correctly rounded."""
    prose = " ".join(course().lesson(lesson).path.read_text("utf-8").split())
    assert re.sub("[«»]", "", phrase) in prose
    for figure, value in zip(re.findall("«(.*?)»", phrase), values, strict=True):
        written = Decimal(figure.replace("−", "-").replace(",", ""))
        assert abs(float(written) - value) <= 0.50001 * 10.0 ** written.as_tuple().exponent, (figure, value)
