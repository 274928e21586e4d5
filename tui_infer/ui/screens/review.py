"""The screen of a review, of practice on demand, and of the placement."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from tui_infer.report.lines import Span
from tui_infer.study.review import Ending, Review
from tui_infer.ui.pages.exercise import ExerciseSheet
from tui_infer.ui.pages.sheet import ProseSheet
from tui_infer.ui.screens.lesson import LessonScreen
from tui_infer.ui.screens.pager import Pager
from tui_infer.ui.widgets.bars import KeyBar, StatusBar, TopBar


class ReviewScreen(Pager):
    DEFAULT_CSS = "ReviewScreen { align-horizontal: center; & > Vertical { max-width: 100; } }"
    BINDINGS = [
        Binding("r", "more", "review what is due", tooltip="review the exercises that are now due"),
        Binding("n", "start", "start there", tooltip="open the lesson to start with"),
        Binding("ctrl+l", "lesson", "lesson", tooltip="open the page that leads to this exercise"),
    ]

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.review = review
        self._ending: Ending | None = None  # if it is on show

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Vertical(StatusBar())
        yield KeyBar()

    @property
    def position(self) -> tuple[int, int]:
        return self.review.index, len(self.review.queue)

    async def action_go(self, index: int) -> None:
        review = self.review
        review.go(index)
        self._ending = review.ending() if review.at_end else None
        if self._ending:
            await self.show(self._ending.title, ProseSheet(self._ending.text))
        else:
            lesson, page, _ = review.queue[review.index]
            await self.open(lesson, page, lambda: ExerciseSheet(review.practice()))
            if advice := review.advice or ("PgUp goes back to the one that you skipped." * review.skipped_last):
                self.query_one(StatusBar).tell([Span(advice, "faint")])

    def catch_up(self) -> None:
        index, bar = self.review.index, self.query_one(TopBar)
        if self.review.at_end:
            bar.tell(self.review.title)
            if self._ending and self._ending != self.review.ending():  # time has passed
                self.call_later(self.action_go, index)
        else:
            bar.tell(self.review.title, self.review.queue[index].lesson.title, right=[Span(self.review.count)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("more", "start"):
            return bool(self._ending and (self._ending.more_due if action == "more" else self._ending.lesson))
        if action == "lesson":
            return not self.review.at_end and self.review.queue[self.review.index].lesson.id in self.app.course.by_id
        return super().check_action(action, parameters)

    async def action_more(self) -> None:
        self.review = Review(self.app.progress, self.app.course)
        await self.action_go(0)

    def action_start(self) -> None:
        if self._ending and self._ending.lesson:
            self.app.switch_screen(LessonScreen(self._ending.lesson))

    async def action_lesson(self) -> None:
        lesson, page, _ = self.review.queue[self.review.index]
        before = lesson.pages[max(lesson.pages.index(page) - 1, 0)]
        await self.run_action(f"app.lesson({lesson.id!r}, {before.id!r})")
