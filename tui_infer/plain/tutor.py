"""The map of the line-by-line tutor, and the commands that work anywhere."""

from itertools import groupby

from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.course.drills import EXAMPLES, SKILLS, catalogue
from tui_infer.course.lesson import Lesson
from tui_infer.course.loader import Course
from tui_infer.course.routes import ROUTES, find_route
from tui_infer.errors import UserError, quoted
from tui_infer.plain.console import Command, Console, Leave
from tui_infer.plain.form import use_calculator
from tui_infer.plain.pages import read_lesson, work_review
from tui_infer.report.lines import Paper
from tui_infer.study.drilling import Drilling
from tui_infer.study.drills import split_request
from tui_infer.study.exams.papers import papers
from tui_infer.study.notes import found_lines
from tui_infer.study.on_demand import on_demand
from tui_infer.study.placement import Placement
from tui_infer.study.progress import Progress
from tui_infer.study.review import Review, outlook
from tui_infer.study.search import Findable, search
from tui_infer.study.visit import Visit

_MOST_FOUND = 10


def run_plain(course: Course, progress: Progress, paper: Paper, where: str = "map", name: str = "") -> None:
    tutor = _Tutor(course, progress, Console(paper, progress))
    tutor.console.say(*course.faults)
    start = {
        "lesson": tutor.learn,
        "review": tutor.review,
        "practice": tutor.practise,
        "drill": tutor.drill,
        "placement": tutor.place,
        "exam": tutor.exam,
        "calculator": tutor.calculate,
    }.get(where)
    while True:
        try:
            if start:
                start(name)
            tutor.map()
        except Leave as leave:
            if leave.quit:
                return
        start = None


def _leave(quit: bool) -> None:
    raise Leave(quit)


class _Tutor:
    def __init__(self, course: Course, progress: Progress, console: Console) -> None:
        self.course, self.progress, self.console = course, progress, console
        console.everywhere = [
            Command("calc NAME", "use a calculator, or with no name list them", self.calculate),
            Command("scratch LINE", "work out arithmetic, or name a value; alone, list the names", self._scratch),
            Command("glossary WORD", "look up a term or a symbol", self._look_up),
            Command("search WORDS", "find the pages that have these words", self._search),
            Command("notes WORDS", "find your notes that have these words, or list them all", self._notes),
            Command("map", "go to the course map", lambda _: _leave(quit=False)),
            Command("quit", "quit; your progress is saved as you go", lambda _: _leave(quit=True)),
        ]

    def map(self) -> None:
        following = self.progress.next_lesson(self.course)
        self.console.say(
            f"Course map. {outlook(self.progress, self.course)}",
            f"Press Enter for {following.title}." if following else "",
            "Or type a lesson's name, lessons, route, review, practice, drill, placement, exam, calc or help.",
        )
        commands = [
            Command("lessons", "list your route's lessons, with your progress", lambda _: self._list()),
            Command("route NAME", "follow a route through the course, or with no name list them", self._route),
            Command("learn LESSON", "open a lesson; its name alone will do", self.learn),
            Command("review", "practise what is due", self.review),
            Command("practice WHAT", "practise a lesson, a part by its number, or mistakes", self.practise),
            Command("drill WHAT", "drill a skill, a model or both; drill list names them", self.drill),
            Command("placement", "find where to start, in up to 15 minutes", self.place),
            Command("exam PROBLEM", "sit one problem, or with no name a paper, or with 'new' a fresh paper", self.exam),
            Command("marks", "go through the exam that you last handed in", lambda _: self._marks()),
        ]
        self.console.converse("map", commands, self.learn)

    def learn(self, name: str) -> bool:
        if lesson := self.course.lesson(name) if name else self.progress.next_lesson(self.course):
            read_lesson(self.console, Visit(self.progress, self.course, lesson))
        return True

    def review(self, _: str) -> bool:
        work_review(self.console, Review(self.progress, self.course))
        return True

    def practise(self, what: str) -> bool:
        if what:
            work_review(self.console, on_demand(self.progress, self.course, what))
        else:
            self.console.say("Type practice, and then a lesson's name, a part's number, or mistakes.")
        return bool(what)

    def drill(self, what: str) -> bool:
        if what == "list":
            self.console.say(
                *(f"{name}: {skill.title}." for name, skill in SKILLS.items()),
                f"The models: {', '.join(catalogue())}.",
                f"Type drill and a skill, a model, or both. A model may be your own, as in: drill mle {EXAMPLES[0]}",
            )
            return False
        work_review(self.console, Drilling(self.progress, self.course, *split_request(what)))
        return True

    def place(self, _: str) -> bool:
        work_review(self.console, Placement(self.progress, self.course))
        return True

    def exam(self, name: str, seed: int | None = None) -> bool:
        from tui_infer.plain.exam import take_exam
        from tui_infer.study.exams.sitting import sit

        afresh = name == "new"
        take_exam(self.console, sit(self.progress, self.course, "" if afresh else name, afresh, seed))
        return True

    def _marks(self) -> bool:
        if not (paper := next((each for each in papers(self.progress) if each.handed_in), None)):
            raise UserError("You have not handed in an exam. Type exam to sit one.")
        return self.exam("", paper.seed)

    def calculate(self, name: str) -> None:
        if name:
            use_calculator(self.console, find_calculator(name))
        else:
            purposes = (f"{name}: {purpose}" for name, purpose in calculator_purposes().items())
            self.console.say(*purposes, "Type calc and a name.")

    def _notes(self, words: str) -> None:
        self.console.show(found_lines(self.progress, self.course, words, self.console.paper))

    def _scratch(self, line: str) -> None:
        from tui_infer.study.scratchpad import HOW_TO_USE, Scratchpad

        pad = Scratchpad(self.progress)
        self.console.say(*([str(pad.work_out(line))] if line else [*pad.listed(), f"After scratch: {HOW_TO_USE}"]))

    def _route(self, name: str) -> bool:
        if name:
            self.progress.follow(find_route(name))
        for route in () if name else ROUTES.values():
            self.console.say(f"{route.name}: {route.title}, {route.length(self.course)}. {route.purpose}")
        self.console.say(
            f"Your route: {self.progress.route.title}.", "" if name else "To change it, type route and a name."
        )
        return bool(name)

    def _list(self) -> None:
        for part, lessons in groupby(self.progress.route.lessons(self.course), lambda lesson: lesson.part_title):
            self.console.say(part, *map(self._standing, lessons))

    def _standing(self, lesson: Lesson) -> str:
        seen, pages, solid, shaky, _ = self.progress.standing(lesson)
        begun = f" Read {seen} of {pages} pages; {solid} solid, {shaky} shaky." if seen else ""
        return f"{lesson.id}: {lesson.title}, {lesson.minutes} minutes.{begun}"

    def _search(self, words: str) -> None:
        entries = [
            Findable(f"{lesson.id}, page {count}: {page.title}", page.title, f"{page.text} {page.after}")
            for lesson in self.course
            for count, page in enumerate(lesson.pages, 1)
        ]
        self._found(words, entries)

    def _look_up(self, words: str) -> None:
        entries = [
            Findable(
                f"{term.name}: {term.meaning} See {lesson.id}, page {lesson.pages.index(page) + 1}.",
                term.name,
                term.meaning,
            )
            for term, lesson, page in self.course.glossary()
        ]
        self._found(words, entries)

    def _found(self, words: str, entries: list[Findable[str]]) -> None:
        if not words:
            raise UserError("Put the words to look for after the command.")
        found = search(words, entries)
        more = [f"And {len(found) - _MOST_FOUND} more: add a word."] if len(found) > _MOST_FOUND else []
        self.console.say(*found[:_MOST_FOUND] or [f"Nothing has {quoted(words)}."], *more)
