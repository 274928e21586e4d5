"""The review screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_infer.course.lesson import Page
from tui_infer.report.lines import Line, Span
from tui_infer.study.review import Review, outlook
from tui_infer.ui.frame.view import Key, Pane
from tui_infer.ui.pages.reading import ProsePage
from tui_infer.ui.pages.turning import Turning, exercise_page

if TYPE_CHECKING:
    from tui_infer.ui.shell import Shell


class ReviewView(Turning):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.review = Review(shell.progress, shell.course)
        self.turn_to(0)

    @property
    def position(self) -> tuple[int, int]:
        return self.review.index, len(self.review.queue)

    def turn_to(self, index: int) -> None:
        review = self.review
        review.go(index)
        if review.at_end:
            self.place, self.title = "Review", "That is all for now" if review.queue else "Nothing to review"
            self._pane = ProsePage(outlook(self.shell.progress, self.shell.course))
        else:
            lesson, page = review.queue[index]
            self.place = f"Review › {lesson.title}"
            self.show(lesson, page)

    def make(self, page: Page) -> Pane:
        return exercise_page(self.review.practice())

    def corner(self) -> tuple[Line, Line]:
        index, count = self.position
        return [Span(f"{index + 1} of {count}" if index < count else "", "faint")], ()

    def moves(self) -> list[Key]:
        if self.review.at_end:
            return super().moves()
        lesson, page = self.review.queue[self.review.index]
        before = lesson.pages[max(lesson.pages.index(page) - 1, 0)]
        teach = Key(
            "ctrl+l", lambda: self.shell.open.lesson(lesson, before), "lesson", "open the page that leads to this"
        )
        return [*super().moves(), teach]
