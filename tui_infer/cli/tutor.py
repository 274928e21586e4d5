"""The commands that open the tutor or read the learner's progress."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from tui_infer.cli.options import Options, common_options, pass_options
from tui_infer.cli.starting import uncollected
from tui_infer.errors import UserError, unknown

if TYPE_CHECKING:
    from tui_infer.course.loader import Course
    from tui_infer.study.progress import Progress


def open_tutor(
    options: Options,
    where: Literal["map", "lesson", "review", "practice", "drill", "placement", "exam", "calculator"],
    name: str = "",
) -> None:
    """With no `name`, a lesson is the one to continue with, and the calculators are listed."""
    with uncollected():
        from tui_infer.course.loader import load_course
        from tui_infer.terminal.signals import on_ending

        course = load_course(options.lessons)
    if where == "lesson" and name:
        course.lesson(name)
    if where == "exam" and name:
        from tui_infer.course.exams.bank import Bank

        Bank(course).file(name)
    if not options.plain and not all(map(os.isatty, (0, 1, 2))):
        raise UserError("the tutor needs a terminal. Over SSH, use 'ssh -t'. To go line by line, add --plain.")
    with uncollected():
        record, status = _progress(), 0
    try:
        if options.plain:
            from tui_infer.plain.tutor import run_plain

            with on_ending(sys.exit):
                run_plain(course, record, options.paper, where, name)
        else:
            os.environ.setdefault("TEXTUAL_FPS", "1000")  # nothing animates, so this only shortens a key's wait
            with uncollected():
                from tui_infer.ui.app import run_tutor
            status = run_tutor(course, record, options.ascii, not options.no_mouse, where, name)
    finally:
        record.store.flush()
        if record.store.trouble:  # even if it was said before: now it is too late to save
            options.complain(record.store.trouble)
    click.get_current_context().exit(status)


@click.command()
@click.argument("lesson", default="", metavar="[LESSON]")
@common_options
@pass_options
def learn(options: Options, lesson: str) -> None:
    """Open a lesson, or the place where you stopped."""
    open_tutor(options, "lesson", lesson)


@click.command()
@common_options
@pass_options
def review(options: Options) -> None:
    """Practise the exercises that are due, with fresh numbers."""
    from tui_infer.course.loader import load_course
    from tui_infer.study.review import due_now, outlook

    record, course = _progress(), load_course(options.lessons)
    if due_now(record, course):
        open_tutor(options, "review")
    else:
        options.show(options.paper.say(record.news() or outlook(record, course)))


@click.command()
@click.argument("what", nargs=-1, metavar="[LESSON | PART | mistakes]")
@common_options
@pass_options
def practice(options: Options, what: tuple[str, ...]) -> None:
    """Practise a lesson, a part or your mistakes, due or not."""
    from tui_infer.course.loader import load_course
    from tui_infer.study.on_demand import on_demand

    if what:
        record = _progress()
        sitting = on_demand(record, load_course(options.lessons), " ".join(what))
        if not sitting.queue:
            options.show(options.paper.say(record.news() or sitting.ending().text))
            return
    open_tutor(options, "practice", " ".join(what))


@click.command()
@common_options
@pass_options
def placement(options: Options) -> None:
    """Find where to start, in up to 15 minutes."""
    open_tutor(options, "placement")


@click.command()
@click.argument("words", nargs=-1)
@common_options
@pass_options
def notes(options: Options, words: tuple[str, ...]) -> None:
    """Print your notes, or those that have these words."""
    from tui_infer.study.notes import found_lines

    record = _progress()
    if trouble := record.news():
        raise UserError(trouble)
    options.show(found_lines(record, options.course(), " ".join(words), options.paper))


@click.command()
@click.option("--export", "file", type=click.Path(path_type=Path), metavar="FILE", help="Write a .csv or .json file.")
@click.option(
    "--reset", is_flag=False, flag_value="", metavar="[LESSON]", help="Forget a lesson, or all, after confirmation."
)
@common_options
@pass_options
def progress(options: Options, file: Path | None, reset: str | None) -> None:
    """Show your progress, export it or reset it."""
    from tui_infer.study.export import export, progress_lines

    record, course = _progress(), options.course()
    if trouble := record.news():
        raise UserError(trouble)
    if file:
        export(record, course, file)
        options.show(options.paper.say(f"Wrote {file}"))
    if reset is not None:
        _reset(record, course, reset)
    elif not file:
        options.show(progress_lines(record, course, options.paper))


def _reset(record: Progress, course: Course, lesson: str) -> None:
    if lesson and lesson not in course.by_id and lesson not in record.places:
        raise unknown("lesson", lesson, course.by_id)
    if click.confirm(
        f"Forget your place and all your answers in {lesson or 'every lesson'}? Notes stay. This cannot be undone."
    ):
        record.reset(lesson or None)
        click.echo("Reset.")
    else:
        click.echo("Nothing was changed.")


def _progress() -> Progress:
    from tui_infer.study.progress import Progress
    from tui_infer.study.store import Store, default_path

    return Progress(Store(default_path()))
