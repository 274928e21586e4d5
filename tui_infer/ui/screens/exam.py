"""The exam screen, and the list of papers and problems."""

from collections.abc import Callable, Iterator
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from tui_infer.course.exams.bank import Bank, page_named
from tui_infer.course.exams.problem import Problem
from tui_infer.report.lines import Line, Paper, Span, stacked
from tui_infer.report.numbers import plural
from tui_infer.study.exams import pages
from tui_infer.study.exams.papers import PROBLEMS, ExamPaper, papers
from tui_infer.study.exams.sitting import Place, Sitting
from tui_infer.ui.pages.exam import MarkedSheet, NoticeSheet, PartSheet
from tui_infer.ui.pages.exam_field import Changed
from tui_infer.ui.screens.finder import Finder
from tui_infer.ui.screens.pager import Pager
from tui_infer.ui.shell import Shell
from tui_infer.ui.widgets.bars import KeyBar, StatusBar, TopBar
from tui_infer.ui.widgets.menu import Item

_LOOK = 5  # seconds between looks at the clock. It shows whole minutes, and is repainted only when they change


class ExamScreen(Pager):
    """Page 0 is the cover, where the clock is stopped, or the marks. After the parts comes the page for handing in."""

    DEFAULT_CSS = "ExamScreen { align-horizontal: center; & > Vertical { max-width: 100; } }"
    BINDINGS = [
        Binding("enter,space,ctrl+t", "start", "start the clock", tooltip="start the clock"),
        Binding("enter,space", "read(1)", tooltip="read on, then turn the page"),  # the line above hides the pager's
        Binding("ctrl+t", "front(False)", "pause", tooltip="stop the clock, and hide the questions"),
        Binding("ctrl+t", "front(True)", "marks", tooltip="go back to the marks"),
        Binding(
            "ctrl+l", "list_parts", "parts", tooltip="list the parts, and once they are marked the pages to reread"
        ),
        Binding("ctrl+o", "finish", "hand in", tooltip="go to the page for handing in"),
        Binding("y", "hand_in", "hand in", tooltip="hand in the paper, and have it marked"),
    ]

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting, self._page = sitting, 0

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Vertical(StatusBar())
        yield KeyBar()

    async def on_mount(self) -> None:
        self.set_interval(_LOOK, self.catch_up)

    def on_unmount(self) -> None:
        self.sitting.pause()

    @property
    def position(self) -> tuple[int, int]:
        return self._page, len(self.sitting.places) + (not self.sitting.paper.handed_in)

    @property
    def _place(self) -> Place | None:
        return self.sitting.places[self._page - 1] if 0 < self._page <= len(self.sitting.places) else None

    async def action_go(self, index: int) -> None:
        sitting, self._page = self.sitting, index
        if index:
            sitting.go(index - 1)
        else:
            sitting.pause()
        if place := self._place:
            sheet = MarkedSheet if sitting.paper.handed_in else PartSheet
            await self.show(f"{place.name} {place.problem.title}", sheet(sitting, place))
        elif sitting.paper.handed_in:
            await self._notice(
                "Your marks", pages.summary_lines, "PgDn goes through the solutions. Ctrl+L opens any part or page."
            )
        elif index:
            await self._notice("Hand in?", pages.ending_lines, "Press y to hand in. Nothing can be changed after that.")
        else:
            await self._notice(sitting.paper.title, pages.cover_lines, "Enter starts the clock.")

    async def _notice(self, title: str, lines: Callable[[Sitting, Paper], list[Line]], what_next: str) -> None:
        await self.show(
            title, NoticeSheet(lambda paper: stacked(lines(self.sitting, paper), paper.say(what_next, "strong")))
        )

    @on(Changed)
    def catch_up(self) -> None:
        sitting, paper, place = self.sitting, self.sitting.paper, self._place
        sitting.tick()
        is_over = paper.used > paper.allowed and not paper.handed_in
        standing = paper.standing if sitting.running or paper.handed_in else f"stopped, {paper.standing}"
        where = [f"Problem {place.number} of {len(sitting.problems)}"] if place else []
        self.query_one(TopBar).tell("Exam", *where, right=[Span(standing, "warning" if is_over else "strong")])
        self.query_one(StatusBar).tell(self._parts(place) if place else ())
        if paper.handed_in:
            self.refresh_bindings()

    def _parts(self, here: Place) -> Line:
        """How the parts of this problem stand."""
        line = []
        for place in self.sitting.places:
            if place.id == here.id:
                letter = Span(f"[{place.letter}] ", "heading") if place is here else Span(f"({place.letter}) ", "faint")
                line += [Span(" "), letter, pages.state(self.sitting, place)]
        return line[1:]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        (page, last), handed_in = self.position, self.sitting.paper.handed_in
        if action in ("turn", "read") and not handed_in and page == 0:
            return False
        if (action, parameters) == ("read", (1,)) and not handed_in:
            return False
        works = {
            "start": not handed_in and page == 0,
            "front": page > 0 and parameters == (handed_in,),
            "finish": not handed_in and page < last and self.sitting.begun,
            "hand_in": not handed_in and page == last,
        }
        return works[action] if action in works else super().check_action(action, parameters)

    async def action_start(self) -> None:
        await self.action_go(self.sitting.paper.place + 1)

    async def action_front(self, marks: bool) -> None:
        await self.action_go(0)

    async def action_finish(self) -> None:
        await self.action_go(self.position[1])

    async def action_hand_in(self) -> None:
        self.sitting.hand_in()
        await self.action_go(0)

    def action_list_parts(self) -> None:
        items = [
            Item(
                [
                    Span(f"{place.name} ", "heading"),
                    Span(place.problem.title),
                    Span(f"  {plural(place.part.worth, 'mark')}", "faint"),
                ],
                f"go({index})",
                [pages.state(self.sitting, place)],
                names=[f"{place.number}{place.letter}"],
            )
            for index, place in enumerate(self.sitting.places, 1)
        ]
        at = min(max(self._page, 1), len(items)) - 1
        self.app.push_screen(Finder(["Exam", "Go to a part"], [*items, *self._pages_to_reread()], at))

    def _pages_to_reread(self) -> Iterator[Item]:
        if not self.sitting.paper.handed_in:
            return
        named = self._place.part.reread if self._place else pages.to_reread(self.sitting)
        if found := list(filter(None, (page_named(each, self.app.course) for each in named))):
            yield from (Item(), Item([Span("To reread", "heading")]))
        for lesson, page in found:
            action = f"app.lesson({lesson.id!r}, {page.id!r})"
            yield Item([Span(page.title), Span(f"  {lesson.title}", "faint")], action, text="reread")


def exams_screen(app: Shell) -> Finder:
    sat = list(papers(app.progress))
    problems = Bank(app.course).posed(0, partial(app.say, severity="warning"))
    items = [
        *(_paper_item("Go on: ", each) for each in sat if not each.handed_in),
        Item([Span(f"A new paper of {plural(min(PROBLEMS, len(problems)), 'problem')}")], "app.exam('', True)"),
        Item(),
        Item([Span("One problem", "heading")]),
        *(_problem_item(*each) for each in problems.items()),
    ]
    if marked := [_paper_item(f"{each.day}  ", each) for each in sat if each.handed_in]:
        items += [Item(), Item([Span("Handed in", "heading")]), *marked]
    return Finder(["Exams"], items)


def _paper_item(lead: str, paper: ExamPaper) -> Item:
    return Item([Span(lead), Span(paper.title)], f"app.exam('', False, {paper.seed})", [Span(paper.standing)])


def _problem_item(id: str, problem: Problem) -> Item:
    note = [Span(f"{problem.minutes} min", "faint")]
    return Item([Span(problem.title)], f"app.exam({id!r})", note, text=" ".join(problem.lessons), names=[id])
