"""Where a learner has got to. It is all worked out from the store's events, with nothing heavy imported."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from tui_infer.course.lesson import Lesson
from tui_infer.course.loader import Course
from tui_infer.course.routes import ROUTES, WHOLE, Route
from tui_infer.study.events import REWRITTEN, Event, Kind, is_lesson
from tui_infer.study.notebook import Notebook
from tui_infer.study.rounds import History
from tui_infer.study.store import Store

_FREQUENT: tuple[Kind, ...] = (*REWRITTEN, "page", "numbers")
_LATEST_HOLDS: tuple[Kind, ...] = ("page", "guess", "setting", "numbers", "paper")
_EARLIEST = 1e9  # in 2001: no store is older
_DRIFT = 86400  # seconds by which another machine's clock may be ahead


class Standing(NamedTuple):
    """In one lesson as it now is: pages and exercises that have since gone are kept, but not counted."""

    seen: int
    pages: int
    solid: int
    shaky: int
    exercises: int

    @property
    def finished(self) -> bool:
        return self.seen == self.pages


class Progress:
    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self.store = store
        self.clock = clock
        self.changes = 0  # grows with each event, so that a screen can tell when it is out of date
        self._told = False
        self._load()

    def record(
        self,
        kind: Kind,
        lesson: str,
        item: str,
        seed: int = 0,
        text: str = "",
        outcome: str = "",
        question: str = "",
        detail: Mapping[str, Any] = {},
    ) -> None:
        event = Event(self.clock(), lesson, item, kind, seed, text, outcome, question, dict(detail))
        self._note(event)
        if kind in _LATEST_HOLDS:
            self._choices.append(event)
        (self.store.add_soon if kind in _FREQUENT else self.store.add)(event)

    def reset(self, lesson: str | None = None) -> None:
        self.store.erase(lesson)
        self._load()

    def news(self) -> str:
        """Trouble with the store, once each time that it begins. When it ends, earlier sittings are caught up on."""
        told, trouble = self._told, self.store.trouble
        if earlier := self.store.late:
            self.store.late = []
            self._replay([*earlier, *self._choices])
        self._told = bool(trouble)
        return "" if told else trouble

    def is_possible(self, time: float) -> bool:
        """A stored time may not be, if a clock was wrong or the file was edited."""
        return _EARLIEST <= time <= self.clock() + _DRIFT

    def history(self, lesson: str, exercise: str) -> History:
        return self._histories[lesson, exercise]

    def tried(self, prefix: str) -> list[tuple[str, str]]:
        """The lesson and item of all that has a result, in the lessons whose names begin so."""
        return sorted(key for key, history in self._histories.items() if key[0].startswith(prefix) and history.graded)

    def has_seen(self, lesson: str, page: str) -> bool:
        return (lesson, page) in self._seen

    def standing(self, lesson: Lesson) -> Standing:
        strengths = [self.history(lesson.id, id).strength for id in lesson.activity_ids("exercise")]
        seen = sum(self.has_seen(lesson.id, page.id) for page in lesson.pages)
        return Standing(seen, len(lesson.pages), strengths.count("solid"), strengths.count("shaky"), len(strengths))

    def elsewhere(self, course: Course) -> Iterator[tuple[str, int, int, int]]:
        """Each lesson that was worked on but is not loaded, such as a teacher's: its pages seen, solid and shaky."""
        named = {lesson for lesson, _ in (*self._seen, *self._histories) if is_lesson(lesson)}
        for id in sorted(named - course.by_id.keys()):
            strengths = [each.strength for (lesson, _), each in self._histories.items() if lesson == id]
            yield id, sum(lesson == id for lesson, _ in self._seen), strengths.count("solid"), strengths.count("shaky")

    def place(self, lesson: Lesson) -> int:
        """The index of the page last open. If that page has gone, the first that is unread."""
        ids = [page.id for page in lesson.pages]
        if (last := self.places.get(lesson.id)) in ids:
            return ids.index(last)
        return next((index for index, id in enumerate(ids) if not self.has_seen(lesson.id, id)), 0)

    @property
    def route(self) -> Route:
        return ROUTES.get(self.settings.get("route", ""), WHOLE)

    def follow(self, route: Route) -> None:
        self.record("setting", "", "route", text=route.name)

    def ahead(self, course: Course, lesson: Lesson) -> list[Lesson]:
        """The route's lessons that are taught after this one, which need not be on it."""
        order = list(course.by_id)
        later = set(order[order.index(lesson.id) + 1 :])
        return [each for each in self.route.lessons(course) if each.id in later]

    def next_lesson(self, course: Course) -> Lesson | None:
        """The last that was open, or once that is read to its end, the next on the route that is not."""
        last = next((course.by_id[id] for id in reversed(self.places) if id in course.by_id), None)
        if last and not (self.standing(last).finished and self.place(last) == len(last.pages) - 1):
            return last
        lessons = [*(self.ahead(course, last) if last else ()), *self.route.lessons(course)]
        return next((each for each in lessons if not self.standing(each).finished), last)

    def _load(self) -> None:
        self.settings: dict[str, str] = {}
        self.guesses: dict[tuple[str, str], str] = {}
        self.places: dict[str, str] = {}  # the latest comes last
        self.papers: dict[int, Event] = {}  # each exam paper as it last stood, by its seed, with the latest last
        self.notebook = Notebook()
        self._seen: set[tuple[str, str]] = set()
        self._histories: defaultdict[tuple[str, str], History] = defaultdict(History)
        self._choices: list[Event] = []  # this sitting's, which earlier sittings must not override
        self._replay(self.store.read_or_wait())

    def _replay(self, events: Iterable[Event]) -> None:
        """An event whose time is impossible is taken to have come straight after the one before."""
        last = _EARLIEST
        for event in events:
            if self.is_possible(event.time):
                last = event.time
            self._note(event if event.time == last else event._replace(time=last))

    def _note(self, event: Event) -> None:
        self.changes += 1
        if event.kind == "page":
            self.places.pop(event.lesson, None)
            self.places[event.lesson] = event.item
            self._seen.add((event.lesson, event.item))
        elif event.kind == "guess":
            self.guesses[event.lesson, event.item] = event.text
        elif event.kind == "setting":
            self.settings[event.item] = event.text
        elif event.kind == "note":
            self.notebook.take(event)
        elif event.kind == "paper":
            if _claim(event) >= _claim(self.papers.get(event.seed, event)):
                self.papers.pop(event.seed, None)
                self.papers[event.seed] = event
        else:
            self.history(event.lesson, event.item).note(event)


def _claim(paper: Event) -> tuple[bool, float]:
    """After a dropped link the old tutor may run on for a while. Its clock must not undo what the learner did since."""
    touched = paper.detail.get("touched")
    return paper.detail.get("handed_in") is True, touched if isinstance(touched, int | float) else 0
