"""Verifying an exam problem: each part as an exercise is, and then how the parts hang together."""

from collections.abc import Iterator
from dataclasses import replace

from tui_infer.course.answers import Verdict
from tui_infer.course.answers.calculated import Calculated
from tui_infer.course.check import COLUMNS, SEEDS, chance_faults, question_faults, width_faults
from tui_infer.course.exams.bank import ProblemFile, page_named
from tui_infer.course.exams.layout import Printed
from tui_infer.course.exams.problem import Item, Problem
from tui_infer.course.faults import located
from tui_infer.course.loader import Course
from tui_infer.course.text_faults import computed_text_faults
from tui_infer.errors import quoted, unknown
from tui_infer.report.lines import Paper

_MOST_PARTS = 26


def check_problem(file: ProblemFile, course: Course, seeds: int = SEEDS) -> list[str]:
    """The faults of the first seed that has any."""
    seed, sound = 0, set[tuple[str, str, str]]()
    try:
        for seed in range(seeds if file.seeded else 1):
            problem = file.pose(seed)
            faults = [*_form_faults(problem, course)] or [*_part_faults(problem, course, sound)]
            for part, again in zip(problem.parts, file.pose(seed).parts, strict=False) if seed == 0 else ():
                faults += chance_faults(part.question, again.question) if not faults else ()
            for ascii in (False, True) if seed == 0 and not faults else ():
                faults += width_faults(Printed(file.id, problem, course, Paper(COLUMNS, ascii), True).lines(), ascii)
            if faults:
                return [f"{file.path}:1: seed {seed}: {fault}" for fault in dict.fromkeys(faults)]
    except (Exception, SystemExit) as error:
        return [f"{located(error, file.path)} (with seed {seed})"]
    return []


def _form_faults(problem: Problem, course: Course) -> Iterator[str]:
    yield from computed_text_faults([problem.title, problem.stem], course)
    if len(problem.parts) > _MOST_PARTS:
        yield f"there are more than {_MOST_PARTS} parts."
    names = [item.name for item in problem.items]
    yield from (f"two answers are named {quoted(name)}." for name in names if names.count(name) > 1)
    for letter, part in problem.by_letter.items():
        wanted = len(getattr(part.question, "blanks", "1"))
        if len(part.shares) != wanted or not all(isinstance(share, int) and share > 0 for share in part.shares):
            yield f"({letter}) needs a whole number of marks above 0 for each of its answers: {wanted} in all."
        if not part.question.solution.strip():
            yield f"({letter}) has no solution."
        if not part.reread:
            yield f"({letter}) names no page to reread."
        elif isinstance(part.reread, str):
            yield f"({letter}) must have a list of pages to reread, even of one."
        else:
            lost = (reference for reference in part.reread if not page_named(reference, course))
            yield from (f"({letter}) says to reread {quoted(each)}, but {_why_lost(each, course)}" for each in lost)


def _why_lost(reference: str, course: Course) -> str:
    name, slash, title = reference.partition("/")
    if not slash:
        return "that is not 'lesson/The title of a page'."
    if name not in course.by_id:
        return f"no lesson {quoted(name)} has loaded."
    return unknown("page", title, (page.title for page in course.by_id[name].pages)).message


def _part_faults(problem: Problem, course: Course, sound: set[tuple[str, str, str]]) -> Iterator[str]:
    """`sound` has the parts that an earlier seed gave word for word."""
    true = None
    for letter, part in problem.by_letter.items():
        question = part.question
        if (wording := (question.prompt, question.solution, question.model_answer())) not in sound:
            faults = list(question_faults(question, course))
            for item in () if faults else problem.items_of(letter):
                true = true or problem.carried({})
                faults += _carry_faults(problem, item, true)
            yield from (f"({letter}) {fault}" for fault in faults)
            sound.add(wording)


def _carry_faults(problem: Problem, item: Item, true: dict[str, str]) -> Iterator[str]:
    """The true earlier answers must lead to the true answer."""
    question = item.question
    if not isinstance(question, Calculated) or not question.carry:
        return
    before = [each.name for each in problem.items[: problem.items.index(item)]]
    if missing := [step for step in question.carry.steps if step not in before]:
        yield f"it carries {quoted(missing[0])}, which is no earlier part's letter or blank's label."
        return
    follows = question.carried_answer(true)
    if (
        not follows
        or replace(question, answer=follows[0], also=(), traps=()).mark(question.model_answer()).verdict
        is not Verdict.RIGHT
    ):
        yield f"from the true earlier answers, its carry does not lead to {quoted(question.model_answer())}."
