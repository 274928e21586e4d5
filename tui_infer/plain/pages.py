"""Going through the pages of a lesson or a review."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import NamedTuple

from tui_infer.course import layout
from tui_infer.course.lesson import Lesson, Page
from tui_infer.errors import UserError, failure, quoted
from tui_infer.plain.console import Command, Console
from tui_infer.plain.exercise import Asking
from tui_infer.plain.folds import fold_commands, offered
from tui_infer.plain.form import Form
from tui_infer.plain.notes import note_commands
from tui_infer.report.prose import prose
from tui_infer.study.practice import Practice
from tui_infer.study.progress import Progress
from tui_infer.study.review import Review
from tui_infer.study.visit import Visit


def _not_a_command(line: str) -> None:
    raise UserError(f"{quoted(line)} is not a command here. Press Enter to go on, or type help.")


class _Activity(NamedTuple):
    """What a page adds to the conversation: its commands, and what it does with any other line."""

    commands: Sequence[Command] = ()
    take: Callable[[str], None] = _not_a_command


def read_lesson(console: Console, visit: Visit) -> None:
    """Until the learner goes on from the last page."""
    pages = visit.lesson.pages
    console.say(f"{visit.lesson.title}. Press Enter to go on, or type help.")
    wanted = visit.index
    while wanted < len(pages):
        visit.go(wanted)
        console.say(f"Page {visit.index + 1} of {len(pages)}: {visit.page.title}")
        console.show(offered(visit.page.text, visit.page, console.paper))
        more = _page_commands(console, visit.progress, visit.lesson, visit.page)
        wanted = _stay(console, more, visit.index, [page.title for page in pages], lambda: _activity(console, visit))
    console.say(f"That is the end of {visit.lesson.title}.")


def work_review(console: Console, review: Review) -> None:
    console.say(review.advice)
    while not review.at_end:
        titles = [f"{lesson.title}: {page.title}" for lesson, page, _ in review.queue]
        console.say(f"{review.title} {review.count}. {titles[review.index]}")
        lesson, page, begin = review.queue[review.index]
        with suppress(Exception):  # it is told below
            page = review.practice().page if begin else page  # whose text may come only with the question
        console.show(offered(page.text, page, console.paper))
        more = _page_commands(console, review.progress, lesson, page)
        review.go(_stay(console, more, review.index, titles, lambda: _exercise(console, review.practice())))
    ending = review.ending()
    onward = console.paper.say(f"To open it, type {ending.lesson.id}.") if ending.lesson else []
    console.show(console.paper.say(f"{ending.title}."), prose(ending.text, console.paper), onward)


def _page_commands(console: Console, progress: Progress, lesson: Lesson, page: Page) -> list[Command]:
    return [*fold_commands(console, page), *note_commands(console, progress, lesson.id, page.id)]


def _stay(
    console: Console, more: Sequence[Command], index: int, titles: Sequence[str], begin: Callable[[], _Activity]
) -> int:
    """Converse about one page, and return the index of the page that is wanted next."""
    wanted = index + 1
    try:
        activity = begin()
    except Exception as error:
        console.say(failure(error))
        activity = _Activity()

    def turn(to: int) -> bool:
        nonlocal wanted
        wanted = max(to, 0)
        return True

    def jump(text: str) -> bool:
        if text.isdecimal() and 1 <= int(text[:9]) <= len(titles):
            return turn(int(text) - 1)
        console.say(*(f"{count}. {title}" for count, title in enumerate(titles, 1)))
        return False

    moves = [
        *more,
        Command("next", "go to the next page, as Enter alone does", lambda _: turn(index + 1)),
        Command("skip", "the same as next", lambda _: turn(index + 1)),
        Command("back", "go to the page before", lambda _: turn(index - 1)),
        Command("repeat", "read this page again", lambda _: turn(index)),
        Command("page N", "go to that page, or with no number list them", jump),
    ]
    console.converse(
        f"page {index + 1}", [*activity.commands, *moves], lambda line: activity.take(line) if line else True
    )
    return wanted


def _activity(console: Console, visit: Visit) -> _Activity:
    page = visit.page
    if page.kind == "prose":
        return _Activity()
    if page.kind == "exercise":
        return _exercise(console, visit.practice())
    form = Form(console, visit.lesson.experiment(page.activity))

    def reveal() -> None:
        form.run()
        console.show(
            layout.verdict_lines(page.guess, visit.guessed, console.paper), offered(page.after, page, console.paper)
        )
        if form.filling.given:
            console.say("Change a field with 'name = value'. Type fields to list them.")

    def take(line: str) -> None:
        if not page.guess or visit.guessed is not None:
            form.set(line)
            return
        letters = list(ascii_lowercase[: len(page.guess.options)])
        if (letter := line.strip("()").lower()) not in letters:
            raise UserError(f"Guess first: type a letter from a to {letters[-1]}.")
        visit.guess(letters.index(letter))
        reveal()

    if page.guess and visit.guessed is None:
        console.show(layout.guess_lines(page.guess, console.paper), console.paper.say("Type a letter."))
    else:
        reveal()
    return _Activity(form.commands, take) if form.filling.given else _Activity()


def _exercise(console: Console, practice: Practice) -> _Activity:
    asking = Asking(console, practice)
    asking.ask()
    return _Activity(asking.commands, asking.answer)
