"""The course map: the first screen."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from tui_infer.course.lesson import Lesson
from tui_infer.course.routes import ROUTES
from tui_infer.report.lines import Line, Paper, Span, stacked
from tui_infer.report.numbers import plural
from tui_infer.study.exams.papers import papers
from tui_infer.study.mastery import Mastery
from tui_infer.study.review import outlook
from tui_infer.ui.screens.place import Place
from tui_infer.ui.widgets.bars import KeyBar, TopBar
from tui_infer.ui.widgets.ink import DUE, SOLID
from tui_infer.ui.widgets.lines import Lines
from tui_infer.ui.widgets.marks import short_tally, sign, tally
from tui_infer.ui.widgets.menu import Item, Menu
from tui_infer.ui.widgets.prospectus import heading, prospectus
from tui_infer.ui.widgets.scroller import Scroller

_REVIEW = "Exercises come back with fresh numbers, just before you would forget them."
_PRACTICE = "A lesson, a part or your mistakes, with fresh numbers, whether they are due or not."
_DRILLS = (
    "Derive scores, estimates, information and more, on model after model, or on one from your own problem sheet. "
    "Your working is marked line by line."
)
_PLACEMENT = "If you know some of this already: short questions, for up to 15 minutes, that say where to start."
_ROUTE = "Choose another for Firth's course alone, a theory exam or applied work. The map lists the route's lessons."
_NOTES = "What you have written on the pages. F7 opens the note on any page."
_EXAMS = "Four problems on new models, against a clock, with no hints or marks until the end."
_CALCULATORS = "The methods of the course, on your own numbers or files. Each opens with a worked example."
_GLOSSARY = "Terms and symbols, each with the page that teaches it. Ctrl+G opens it from anywhere."


class MapScreen(Place):
    DEFAULT_CSS = """
    MapScreen {
        Menu { width: 46; max-width: 60%; height: 100%; }
        &.-wide Menu { width: 62; }
    }
    """
    BINDINGS = [
        Binding("c", "app.lesson", "continue", tooltip="continue where you stopped"),
        Binding("slash", "app.palette", "find", tooltip="find any lesson, page, term, calculator, data set or command"),
        Binding("r", "app.review", "review", tooltip="review the exercises that are due"),
        Binding("p", "practise", "practise", tooltip="practise a lesson, a part or your mistakes"),
        Binding("q", "app.quit", "quit", tooltip="quit: your progress is saved as you go"),
        Binding("d", "app.choose_drill", "drill", tooltip="drill a skill or a model, or type your own model"),
        Binding("k", "app.calculators", "calculators", tooltip="open the calculators"),
        Binding("e", "app.exams", "exam", tooltip="sit an exam, or see your marks"),
        Binding("g", "app.glossary", "glossary", tooltip="look up a term or a symbol in the glossary"),
        Binding("o", "choose_route", tooltip="choose a route: Firth's course, a theory exam or applied work"),
        Binding("n", "app.notes", "notes", tooltip="list and search your notes"),
    ]

    def compose(self) -> ComposeResult:
        yield TopBar()
        with Horizontal():
            yield Menu(classes="panel")
            yield Scroller(Lines(id="about"), classes="panel")
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(Menu).border_title = "Course"

    def catch_up(self) -> None:
        course, progress = self.app.course, self.app.progress
        mastery = Mastery(progress, course, self.app.warm_up.can_schedule)
        lessons = progress.route.lessons(course)
        self.query_one(Menu).show([*self._ways_in(mastery), *self._parts(lessons, mastery), *self._faults()])
        read = sum(progress.standing(lesson).finished for lesson in lessons)
        count = Span(f"{read} of {plural(len(lessons), 'lesson')} read")
        self.query_one(TopBar).tell("tui-infer", "The theory of statistical inference", right=[count])
        self._describe()

    @on(Menu.OptionHighlighted)
    def _describe(self) -> None:
        if item := self.query_one(Menu).item:
            self.query_one("#about", Lines).show(item.about)
            self.query_one(Scroller).scroll_home(animate=False)

    @on(Menu.OptionSelected)
    async def _open(self, event: Menu.OptionSelected) -> None:
        await self.run_action(self.query_one(Menu).items[event.option_index].value)

    async def action_practise(self) -> None:
        """The list opens at the lesson that is highlighted here."""
        item = self.query_one(Menu).item
        await self.run_action(f"app.choose_practice({item.names[0] if item and item.names else ''!r})")

    def action_choose_route(self) -> None:
        from tui_infer.ui.screens.routes import RoutesScreen

        self.app.push_screen(RoutesScreen())

    def action_follow(self, name: str) -> None:
        self.app.progress.follow(ROUTES[name])
        self.catch_up()

    def _ways_in(self, mastery: Mastery) -> Iterator[Item]:
        course, progress = self.app.course, self.app.progress
        if lesson := progress.next_lesson(course):
            label = [Span("Continue: " if progress.places else "Begin: ", "heading"), Span(lesson.title)]
            yield Item(label, "app.lesson", about=partial(prospectus, lesson, course, progress, mastery))
        due = [Span(f"{len(mastery.due)} due", DUE)] if mastery.due else []
        yield Item([Span("Review")], "app.review", due, partial(self._about_review, mastery))
        yield Item([Span("Practice")], "app.choose_practice", about=partial(_notice, "Practice", _PRACTICE))
        yield Item([Span("Drills")], "app.choose_drill", about=partial(_notice, "Drills", _DRILLS))
        if not progress.places:
            yield Item(
                [Span("Where should I start?")], "app.placement", about=partial(_notice, "Placement", _PLACEMENT)
            )
        paper = next(papers(progress), None)
        yield Item(
            [Span("Exams")], "app.exams", [Span(paper.standing)] if paper else [], partial(_notice, "Exams", _EXAMS)
        )
        yield Item([Span("Calculators")], "app.calculators", about=partial(_notice, "Calculators", _CALCULATORS))
        yield Item([Span("Glossary")], "app.glossary", about=partial(_notice, "Glossary", _GLOSSARY))
        if any(progress.notebook.notes(course)):
            yield Item([Span("Notes")], "app.notes", about=partial(_notice, "Notes", _NOTES))
        about = partial(_notice, progress.route.title, f"{progress.route.purpose} {_ROUTE}")
        yield Item([Span("Route")], "choose_route", [Span(progress.route.title, "faint")], about)

    def _parts(self, route: list[Lesson], mastery: Mastery) -> Iterator[Item]:
        for title, part in groupby(route, lambda lesson: lesson.part_title):
            lessons = list(part)
            tried = [state for state in mastery.of_exercises(*lessons) if state != "untried"]
            yield Item()
            yield Item([Span(title, "heading")], note=short_tally(tried, self.app.ascii))
            yield from (self._lesson(lesson, mastery) for lesson in lessons)

    def _lesson(self, lesson: Lesson, mastery: Mastery) -> Item:
        course, progress = self.app.course, self.app.progress
        standing = progress.standing(lesson)
        read = Span("✓ ", SOLID) if standing.finished else Span("› " if standing.seen else "  ", "faint")
        signs = [sign(state, self.app.ascii) for state in mastery.of_exercises(lesson)]
        about = partial(prospectus, lesson, course, progress, mastery)
        return Item([read, Span(lesson.title)], f"app.lesson({lesson.id!r})", signs, about, names=[lesson.id])

    def _faults(self) -> Iterator[Item]:
        if self.app.course.faults:
            yield from (Item(), Item([Span("Could not be loaded", "heading")]))
        for fault in self.app.course.faults:
            name = fault.partition(".md:")[0].rpartition("/")[2]
            yield Item([Span(f"  {name}")], "app.bell", [Span("broken", "wrong")], partial(_notice, name, fault))

    def _about_review(self, mastery: Mastery, paper: Paper) -> list[Line]:
        course = self.app.course
        when = outlook(self.app.progress, course) if self.app.warm_up.can_schedule else ""
        parts = [(title, mastery.of_exercises(*part)) for title, part in groupby(course, lambda each: each.part_title)]
        tallies = [[*heading(title, paper), *tally(states, paper)] for title, states in parts]
        return stacked(_notice("Review", f"{_REVIEW} {when}", paper), *tallies)


def _notice(title: str, text: str, paper: Paper) -> list[Line]:
    return [*paper.say(title, "heading"), *paper.say(text)]
