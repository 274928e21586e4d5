"""One sitting with a lesson: the page that is open, and what can be done on it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_infer.course.lesson import Lesson, Page
from tui_infer.course.loader import Course
from tui_infer.study.progress import Progress

if TYPE_CHECKING:
    from tui_infer.study.practice import Practice


class Visit:
    def __init__(self, progress: Progress, course: Course, lesson: Lesson, page: Page | None = None) -> None:
        """Opens at `page`, or where the learner stopped."""
        self.progress, self.course, self.lesson = progress, course, lesson
        self._opened: set[str] = set()
        self.go(lesson.pages.index(page) if page else progress.place(lesson))

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.index]

    @property
    def at_end(self) -> bool:
        return self.index == len(self.lesson.pages) - 1

    @property
    def following(self) -> Lesson | None:
        """The next lesson of the learner's route."""
        return next(iter(self.progress.ahead(self.course, self.lesson)), None)

    @property
    def linked(self) -> list[Lesson]:
        """The lessons to which this page's prose refers."""
        from tui_infer.report.prose import links

        ids = dict.fromkeys([*links(self.page.text), *links(self.page.after)])
        return [self.course.by_id[id] for id in ids if id in self.course.by_id]

    @property
    def guessed(self) -> int | None:
        """Which option was picked on this page. The guess is kept by its words, in case their order changes."""
        options = self.page.guess.options if self.page.guess else ()
        text = self.progress.guesses.get((self.lesson.id, self.page.activity))
        return options.index(text) if text in options else None

    def go(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.lesson.pages) - 1)
        if next(reversed(self.progress.places.items()), None) != (self.lesson.id, self.page.id):
            self.progress.record("page", self.lesson.id, self.page.id)

    def guess(self, option: int) -> None:
        guess = self.page.guess
        assert guess
        outcome = "right" if option == guess.right else "wrong"
        self.progress.record(
            "guess",
            self.lesson.id,
            self.page.activity,
            text=guess.options[option],
            outcome=outcome,
            question=guess.question,
        )

    def practice(self) -> Practice:
        """This page's exercise. One that was given up in an earlier sitting returns with new numbers.

        A step of a problem does not, since that would undo the other steps.
        """
        from tui_infer.study.practice import Practice

        practice = Practice(self.progress, self.lesson, self.page)
        given_up = practice.round.shown and not practice.round.solved
        if given_up and self.page.id not in self._opened and not practice.exercise.problem:
            practice.renew()
        self._opened.add(self.page.id)
        return practice
