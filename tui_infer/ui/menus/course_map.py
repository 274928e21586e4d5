"""The course map: the first screen."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tui_infer.course.lesson import Lesson
from tui_infer.report.lines import Line, Paper, Span
from tui_infer.report.numbers import plural
from tui_infer.study.review import due_now, outlook
from tui_infer.ui.frame.theme import ACCENT
from tui_infer.ui.frame.view import Body, Key, Room
from tui_infer.ui.menus.menu import Item, Menu

if TYPE_CHECKING:
    from tui_infer.ui.shell import Shell

_DOTS = 5
_REVIEW = "Exercises come back with fresh numbers, just before you would forget them."
_CALCULATORS = "The methods of the course, on your own numbers or files. Each opens with a worked example."
_GLOSSARY = "Terms and symbols, each with the page that teaches it. Ctrl+G opens it from anywhere."


class CourseMap(Menu):
    place = "tui-infer"
    title = "The theory of statistical inference"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, ())
        self._listed_with: bool | None = None  # whether the schedule was known when the items were made

    def resume(self) -> None:
        self._listed_with = None

    def body(self, room: Room) -> Body:
        if self._listed_with != (scheduled := self.shell.warm_up.can_schedule):
            self._listed_with = scheduled
            self.items = [*self._ways_in(scheduled), *map(self._lesson, self.shell.course), *self._faults()]
        return super().body(room)

    def corner(self) -> tuple[Line, Line]:
        course = self.shell.course
        read = sum(self.shell.progress.standing(lesson).finished for lesson in course)
        return [Span(f"{read} of {plural(len(course.by_id), 'lesson')} read", "faint")], ()

    def bindings(self) -> list[Key]:
        go = self.shell.open
        return [
            *super().bindings(),
            Key("c", self._continue, "continue", "continue where you stopped"),
            Key("slash", go.search, "search", "search the titles and the text of the lessons"),
            Key("q", self.shell.terminal.exit, "quit", "quit"),
            Key("r", go.review, "review", "review the exercises that are due"),
            Key("k", go.calculators, "calculators", "open the calculators"),
            Key("g", go.glossary, "glossary", "open the glossary"),
        ]

    def _continue(self) -> None:
        if lesson := self.shell.progress.next_lesson(self.shell.course):
            self.shell.open.lesson(lesson)

    def _ways_in(self, scheduled: bool) -> list[Item]:
        progress, course, go = self.shell.progress, self.shell.course, self.shell.open
        due = len(due_now(progress, course)) if scheduled else 0
        review = f"{_REVIEW} {outlook(progress, course)}" if scheduled else _REVIEW
        items = [
            Item("Review", go.review, [Span(f"{due} due", "warning")] if due else (), lambda paper: paper.say(review)),
            Item("Calculators", go.calculators, about=lambda paper: paper.say(_CALCULATORS)),
            Item("Glossary", go.glossary, about=lambda paper: paper.say(_GLOSSARY)),
        ]
        if lesson := progress.next_lesson(course):
            label = f"{'Continue' if progress.places else 'Begin'}: {lesson.title}"
            note = [Span(f"page {progress.place(lesson) + 1} of {len(lesson.pages)}", "faint")]
            items.insert(0, Item(label, self._continue, note, partial(self._about, lesson)))
        return items

    def _lesson(self, lesson: Lesson) -> Item:
        seen, pages, solid, shaky, _ = self.shell.progress.standing(lesson)
        filled = max(_DOTS * seen // pages, bool(seen))
        note = [
            Span(f"{solid} solid  " if solid else "", "right"),
            Span(f"{shaky} shaky  " if shaky else "", "warning"),
            Span("●" * filled, ACCENT),
            Span("○" * (_DOTS - filled) + f" {lesson.minutes:>3} min", "faint"),
        ]
        about = partial(self._about, lesson)
        return Item(lesson.title, partial(self.shell.open.lesson, lesson), note, about, lesson.part_title)

    def _about(self, lesson: Lesson, paper: Paper) -> list[Line]:
        by_id = self.shell.course.by_id
        seen, pages, *_, exercises = self.shell.progress.standing(lesson)
        size = f"{seen} of {pages} pages read" if seen else plural(pages, "page")
        needs = "; ".join(by_id[id].title for id in lesson.needs if id in by_id)
        facts = f"{size}, {plural(exercises, 'exercise')}." + (f" Builds on: {needs}." if needs else "")
        return [*paper.say(lesson.summary), *paper.say(facts, "faint")]

    def _faults(self) -> list[Item]:
        def item(fault: str) -> Item:
            name = fault.partition(".md:")[0].rpartition("/")[2]
            tell = partial(self.shell.say, fault, "wrong")
            return Item(name, tell, [Span("broken", "wrong")], lambda paper: paper.say(fault), "Could not be loaded")

        return [item(fault) for fault in self.shell.course.faults]
