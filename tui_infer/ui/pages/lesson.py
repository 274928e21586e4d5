"""The lesson screen."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tui_infer.calculators import calculator_purposes
from tui_infer.course.lesson import Lesson, Page
from tui_infer.report.lines import Line, Span
from tui_infer.study.visit import Visit
from tui_infer.ui.frame.view import Key, Pane
from tui_infer.ui.menus.menu import Finder, Item
from tui_infer.ui.pages.reading import ProsePage
from tui_infer.ui.pages.turning import Turning, dots, exercise_page

if TYPE_CHECKING:
    from tui_infer.ui.shell import Shell


class LessonView(Turning):
    def __init__(self, shell: Shell, lesson: Lesson, page: Page | None) -> None:
        super().__init__(shell)
        self.visit = Visit(shell.progress, shell.course, lesson, page)
        self.place = f"{lesson.part_title.partition(':')[0]} › {lesson.title}"
        self._settings: dict[str, dict[str, str]] = {}  # of each experiment, kept while the lesson is open
        self.show(lesson, self.visit.page)

    @property
    def position(self) -> tuple[int, int]:
        return self.visit.index, len(self.visit.lesson.pages) - 1

    def turn_to(self, index: int) -> None:
        self.visit.go(index)
        self.show(self.visit.lesson, self.visit.page)

    def resume(self) -> None:
        self.visit.go(self.visit.index)

    def make(self, page: Page) -> Pane:
        if page.kind == "prose":
            return ProsePage(page.text, self._offers() if self.visit.at_end else ())
        if page.kind == "exercise":
            return exercise_page(self.visit.practice())
        from tui_infer.ui.pages.experiment import ExperimentPage, FigurePage

        if page.kind == "figure":
            return FigurePage(page, self.visit.lesson.experiment(page.activity))
        return ExperimentPage(self.shell, self.visit, self._settings.setdefault(page.id, {}))

    def corner(self) -> tuple[Line, Line]:
        lesson, index = self.visit.lesson, self.visit.index
        seen = [self.shell.progress.has_seen(lesson.id, page.id) for page in lesson.pages]
        return [Span(f"page {index + 1} of {len(seen)}", "faint")], dots(seen, index)

    def moves(self) -> list[Key]:
        label = "pages and links" if self.visit.linked else "pages"
        return [*super().moves(), Key("ctrl+l", self._list_pages, label, "list the pages, and this page's links")]

    def _offers(self) -> list[tuple[Key, str]]:
        purposes = calculator_purposes()
        names = [name for name in self.visit.lesson.calculators if name in purposes][:9]
        offers = []
        for digit, name in enumerate(names, 1):
            use = partial(self.shell.open.calculator, name)
            offers.append((Key(str(digit), use, "calculator" * (digit == 1), f"open {name}. {purposes[name]}"), name))
        if following := self.visit.following:
            go_on = Key("n", partial(self._go_on, following), "next lesson", f"go on to {following.title}")
            offers.append((go_on, following.title))
        return offers

    def _go_on(self, lesson: Lesson) -> None:
        self.shell.back()
        self.shell.open.lesson(lesson)

    def _list_pages(self) -> None:
        links = [
            Item(each.title, partial(self.shell.open.lesson, each), group="Linked from this page")
            for each in self.visit.linked
        ]
        pages = [
            Item(f"{index + 1:>2}  {page.title}", partial(self.turn_to, index), self._note(page), text=page.kind)
            for index, page in enumerate(self.visit.lesson.pages)
        ]
        self.shell.push(Finder(self.shell, "Go to a page", pages + links, self.visit.index))

    def _note(self, page: Page) -> Line:
        progress, lesson = self.shell.progress, self.visit.lesson.id
        strength = progress.history(lesson, page.activity).strength
        return [
            Span(strength, "right" if strength == "solid" else "warning"),
            Span(f"{page.kind if page.activity else '':>12}  ", "faint"),
            *dots([progress.has_seen(lesson, page.id)], 0 if page is self.visit.page else 1),
        ]
