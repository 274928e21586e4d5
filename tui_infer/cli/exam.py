"""`tui-infer exam`, and what `print`, `answer` and `check` do with an exam problem."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_infer.cli.options import Options, common_options, pass_options
from tui_infer.cli.tutor import open_tutor
from tui_infer.errors import UserError, quoted
from tui_infer.report.lines import Line, pad

if TYPE_CHECKING:
    from tui_infer.course.answers import Mark
    from tui_infer.course.exams.problem import Problem
    from tui_infer.course.loader import Course

PREFIX = "exam/"


@click.command("exam")
@click.argument("problem", default="", metavar="[PROBLEM]")
@click.option("--list", "listing", is_flag=True, help="List the problems.")
@click.option("--json", "as_json", is_flag=True, help="List them as JSON, with their parts.")
@common_options
@pass_options
def exam_command(options: Options, problem: str, listing: bool, as_json: bool) -> None:
    """Sit a timed paper of four problems, or one; or go on with it."""
    if listing or as_json:
        if problem:
            raise UserError(f"--list takes no problem. To read one, run: tui-infer print {PREFIX}PROBLEM")
        _list(options, as_json)
    else:
        open_tutor(options, "exam", problem.removeprefix(PREFIX))


def _list(options: Options, as_json: bool) -> None:
    import json

    from tui_infer.course.exams.bank import Bank

    problems = Bank(options.course()).posed(0, options.complain)
    if as_json:
        click.echo(json.dumps([_described(*each) for each in problems.items()], indent=2))
        return
    size = max(map(len, problems), default=0) + 2
    rows = {id: f"{each.title} ({each.worth} marks, {each.minutes} min)" for id, each in problems.items()}
    options.show(line for id, row in rows.items() for line in options.paper.say(row, first=pad(id, size)))


def _described(id: str, problem: Problem) -> dict[str, object]:
    parts = [
        {"id": letter, "kind": part.question.kind, "marks": part.worth} for letter, part in problem.by_letter.items()
    ]
    return {"id": id, "title": problem.title, "parts": parts, "lessons": problem.lessons}


def printed_problem(options: Options, name: str, seed: int, solutions: bool) -> list[Line]:
    from tui_infer.course.exams.bank import Bank
    from tui_infer.course.exams.layout import Printed

    course = options.course()
    file = Bank(course).file(name.removeprefix(PREFIX))
    suffix = f" --seed {seed}" if file.seeded or seed else ""
    return Printed(file.id, file.pose(seed), course, options.paper, solutions, suffix).lines()


def marked_part(course: Course, name: str, seed: int, text: str) -> Mark:
    from tui_infer.course.exams.bank import Bank
    from tui_infer.course.exams.marking import marked_alone

    id, slash, letter = name.removeprefix(PREFIX).partition("/")
    problem = Bank(course).file(id).pose(seed)
    if not slash:
        raise UserError(f"name the part too, such as {PREFIX}{id}/a, not just {quoted(name)}.")
    return marked_alone(problem, letter, text)


def checked_problems(course: Course, within: Path | None) -> tuple[int, list[str]]:
    """How many problems lie `within` a folder or are that file, and their faults."""
    from tui_infer.course.exams.bank import Bank
    from tui_infer.course.exams.check import check_problem

    bank = Bank(course)
    chosen = [file for file in bank if not within or file.path.is_relative_to(within.resolve())]
    return len(chosen), [*bank.faults, *(fault for file in chosen for fault in check_problem(file, course))]
