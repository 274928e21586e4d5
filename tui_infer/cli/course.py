"""The commands that list, print, mark and verify lessons. None of them touches the learner's progress."""

from __future__ import annotations

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_infer.cli import drill, exam
from tui_infer.cli.options import Options, common_options, pass_options
from tui_infer.errors import UserError, quoted
from tui_infer.report.lines import Line, Span, pad, stacked

if TYPE_CHECKING:
    from tui_infer.course.lesson import Lesson

_seed = click.option("--seed", type=click.IntRange(min=0), default=0, help="Which numbers the exercises have.")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the exercises.")
@click.option("--route", default="all", metavar="NAME", help="Only the route firth, theory or applied.")
@common_options
@pass_options
def lessons(options: Options, as_json: bool, route: str) -> None:
    """List the course."""
    from tui_infer.course.routes import find_route

    course, paper = find_route(route).lessons(options.course()), options.paper
    if as_json:
        import json

        described = []
        for lesson in course:
            try:
                described.append(_described(lesson))
            except UserError as error:
                options.complain(str(error))
        click.echo(json.dumps(described, indent=2))
        return
    size = max(len(lesson.id) for lesson in course) + 2
    parts: list[list[Line]] = []
    for part, members in groupby(course, lambda lesson: lesson.part_title):
        rows = (paper.say(f"{each.title} ({each.minutes} min)", first="  " + pad(each.id, size)) for each in members)
        parts.append([[Span(paper.spell(part), "heading")], *(line for row in rows for line in row)])
    options.show(stacked(*parts))


def _described(lesson: Lesson) -> dict[str, object]:
    exercises = [lesson.exercise(id) for id in lesson.activity_ids("exercise")]
    return {
        "id": lesson.id,
        "title": lesson.title,
        "part": lesson.number[0],
        "minutes": lesson.minutes,
        "pages": len(lesson.pages),
        "experiments": len(lesson.activity_ids("experiment")),
        "exercises": [{"id": each.id, "kind": each.ask(0).kind, "seeded": each.seeded} for each in exercises],
    }


@click.command("print")
@click.argument("lesson")
@_seed
@click.option("--solutions", is_flag=True, help="Add the hints, the solutions and the answers.")
@click.option("--exercises", is_flag=True, help="Print the exercises alone.")
@drill.model_option
@common_options
@pass_options
def print_lesson(options: Options, lesson: str, seed: int, solutions: bool, exercises: bool, model: str) -> None:
    """Print a handout or a problem sheet. LESSON may also be exam/PROBLEM or drill/SKILL."""
    from tui_infer.course.handout import Handout

    if drill.is_named(lesson, model):
        options.show(drill.printed(options, lesson, model, seed, solutions))
        return
    if lesson.startswith(exam.PREFIX):
        options.show(exam.printed_problem(options, lesson, seed, solutions))
        return
    handout = Handout(options.course().lesson(lesson), options.paper, seed, solutions)
    options.show(handout.exercise_sheet() if exercises else handout.lines())


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("exercise", metavar="LESSON/EXERCISE")
@click.argument("text", nargs=-1, required=True, type=click.UNPROCESSED)
@_seed
@drill.model_option
@common_options
@pass_options
def answer(options: Options, exercise: str, text: tuple[str, ...], seed: int, model: str) -> int:
    """Mark one answer, and record nothing. A part of an exam problem is named as exam/PROBLEM/a, and a drill as
    drill/SKILL.

    Exits 0 if it is right, 1 if it is wrong, and 2 if it cannot be marked.
    """
    from tui_infer.course.answers import Verdict
    from tui_infer.course.layout import mark_lines

    lesson, slash, name = exercise.partition("/")
    if not slash:
        raise UserError(
            f"name the exercise as LESSON/EXERCISE, such as confidence/upper-limit, not {quoted(exercise)}."
        )
    if drill.is_named(exercise, model):
        mark = drill.asked(exercise, model, seed).mark(" ".join(text))
    elif exercise.startswith(exam.PREFIX) and ("/" in name or lesson not in options.course().by_id):
        mark = exam.marked_part(options.course(), exercise, seed, " ".join(text))
    else:
        found = options.course().lesson(lesson)
        mark = found.exercise(name).ask(seed).mark(" ".join(text), found.earlier_answers(name, seed))
    options.show(mark_lines(mark, options.paper))
    return {Verdict.RIGHT: 0, Verdict.WRONG: 1, Verdict.UNMARKED: 2}[mark.verdict]


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(exists=True, path_type=Path))
@common_options
@pass_options
def check(options: Options, folder: Path | None) -> int:
    """Verify lessons and exam problems. They are ours, those in DIR, or one file."""
    from tui_infer.course.check import check_lesson
    from tui_infer.course.loader import load_course
    from tui_infer.report.numbers import plural

    folders = [folder if folder.is_dir() else folder.parent] if folder else []
    course = load_course([*options.lessons, *folders])
    chosen = [each for each in course if not folder or each.path.is_relative_to(folder.resolve())]
    faults = [*course.faults, *(fault for lesson in chosen for fault in check_lesson(lesson, course))]
    problems, more = exam.checked_problems(course, folder)
    faults += more
    if not chosen and not problems and not faults:
        raise UserError(f"there are no lessons in {quoted(folder)}: each is a file whose name ends in .md.")
    checked = plural(len(chosen), "lesson") + (f" and {plural(problems, 'exam problem')}" if problems else "")
    for line in [*faults, f"{checked} checked: {plural(len(faults), 'fault')}."]:
        click.echo(options.paper.spell(line))
    return int(bool(faults))
