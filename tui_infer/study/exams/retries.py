"""The parts that lost marks in an exam, as exercises for review and for "my mistakes"."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from tui_infer.course.exams.bank import Bank, ProblemFile
from tui_infer.course.lesson import Lesson, Page
from tui_infer.course.loader import Course
from tui_infer.study.progress import Progress

if TYPE_CHECKING:
    from tui_infer.study.practice import Practice

RETRIES = "retry/"


def missed_parts(progress: Progress, course: Course) -> Iterator[tuple[Lesson, Page, Callable[[Progress], Practice]]]:
    """What review's items are made of. No problem is posed until one is begun."""
    missed = [
        (name.removeprefix(RETRIES), letter)
        for name, letter in progress.tried(RETRIES)
        if any(round.grade == "missed" for round in progress.history(name, letter).graded)
    ]
    files = Bank(course).by_id if missed else {}
    for id, letter in missed:
        if id in files:
            page = Page(letter, f"Part ({letter})", 0, "", "exercise", letter)
            lesson = Lesson(RETRIES + id, files[id].path, f"The exam problem {id}", "", "", (), None, (), (), (page,))
            yield lesson, page, partial(_begin, files[id], lesson)


def _begin(file: ProblemFile, lesson: Lesson, progress: Progress) -> Practice:
    from tui_infer.study.exams.retry_practice import RetryPractice

    return RetryPractice(progress, file, lesson)
