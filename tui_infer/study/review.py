"""What is due for review, and a sitting that works through it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from tui_infer.course.drills import SKILLS
from tui_infer.course.lesson import Lesson, Page
from tui_infer.course.loader import Course
from tui_infer.report.numbers import plural
from tui_infer.study.drills import drill_place
from tui_infer.study.exams.retries import missed_parts
from tui_infer.study.progress import Progress
from tui_infer.study.rounds import SECOND_TRY, Grade

if TYPE_CHECKING:
    from tui_infer.study.practice import Practice

_STILL_DUE = " One that was skipped stays due, and one that was missed is due again after ten minutes."
_RESULTS: dict[Grade, str] = {"solved": "right at once", "helped": "right with help or as a repeat", "missed": "missed"}


class Item(NamedTuple):
    """Something to practise. If it is not a lesson's exercise, `begin` sets it, and the rest only name it."""

    lesson: Lesson
    page: Page
    begin: Callable[[Progress], Practice] | None = None

    @property
    def key(self) -> tuple[str, str]:
        """Under which its results are stored."""
        return self.lesson.id, self.page.activity


class Due(NamedTuple):
    time: float
    item: Item


class Ending(NamedTuple):
    title: str
    text: str  # Markdown
    lesson: Lesson | None = None  # to go on to
    more_due: bool = False


def exercises_of(lessons: Iterable[Lesson]) -> Iterator[Item]:
    return (Item(lesson, page) for lesson in lessons for page in lesson.pages if page.kind == "exercise")


def reviewable(progress: Progress, course: Course) -> Iterator[Item]:
    """All that review may bring back, once it has been tried. The map calls this, so it must import nothing heavy."""
    yield from exercises_of(course)
    yield from (Item(*drill_place(course, skill)) for skill in SKILLS)
    yield from (Item(*each) for each in missed_parts(progress, course))


def schedule(progress: Progress, course: Course) -> list[Due]:
    """Each exercise that has been tried, soonest first. It is replayed from the results, so it cannot go stale."""
    from fsrs import Card, Rating, Scheduler

    scheduler = Scheduler(learning_steps=[SECOND_TRY], relearning_steps=[SECOND_TRY], enable_fuzzing=False)
    ratings = {"missed": Rating.Again, "helped": Rating.Hard, "solved": Rating.Good}
    dues = []
    for item in reviewable(progress, course):
        history = progress.history(*item.key)
        if rounds := history.graded:
            card = Card(card_id=0)
            for each in rounds:
                when = datetime.fromtimestamp(each.graded_at, UTC)
                card, _ = scheduler.review_card(card, ratings[str(each.grade)], when)
            # Any sooner, and a right answer might count as a repeat, and leave it due.
            rested = max(each.worked_at for each in history.rounds.values()) + SECOND_TRY.total_seconds()
            dues.append(Due(max(card.due.timestamp(), rested), item))
    return sorted(dues, key=lambda due: due.time)


def due_now(progress: Progress, course: Course) -> list[Due]:
    return [due for due in schedule(progress, course) if due.time <= progress.clock()]


def outlook(progress: Progress, course: Course) -> str:
    """A sentence on what is due, or on when something will be."""
    waits = [due.time - progress.clock() for due in schedule(progress, course)]
    if not waits:
        return "Nothing to review yet: exercises come back here once you have tried them."
    if count := sum(wait <= 0 for wait in waits):
        return f"{plural(count, 'exercise')} {'is' if count == 1 else 'are'} due."
    units = (("day", 86400), ("hour", 3600), ("minute", 60))
    unit, size = next((each for each in units if waits[0] >= 0.95 * each[1]), units[-1])
    return f"Nothing is due. The next exercise comes back in {plural(max(round(waits[0] / size), 1), unit)}."


class Review:
    """A sitting with some items, or else with those that are due. A problem's step brings the steps that lead to it."""

    advice = ""  # that goes with each question

    def __init__(
        self,
        progress: Progress,
        course: Course,
        items: Iterable[Item] | None = None,
        title: str = "Review",
        if_none: str = "",
    ) -> None:
        self.progress, self.course, self.title = progress, course, title
        self._if_none = if_none
        self.index = 0
        self.queue = _mixed((due.item for due in due_now(progress, course)) if items is None else items)
        self._seeds: dict[tuple[str, str], int] = {}
        self._opened: dict[int, Practice] = {}

    @property
    def at_end(self) -> bool:
        """Past the last exercise."""
        return self.index == len(self.queue)

    @property
    def count(self) -> str:
        """How far through it the learner is."""
        return f"{self.index + 1} of {len(self.queue)}"

    @property
    def skipped_last(self) -> bool:
        """Whether the one before this was opened, and left without a result."""
        before = self._opened.get(self.index - 1)
        return bool(before and not before.round.grade and not before.round.finished)

    def go(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.queue))

    def practice(self) -> Practice:
        """The item that is open, as it was left."""
        if self.index not in self._opened:
            self._opened[self.index] = self._begin(self.queue[self.index])
        return self._opened[self.index]

    def ending(self) -> Ending:
        """How it went, and what is due as things now stand."""
        due, when = due_now(self.progress, self.course), outlook(self.progress, self.course)
        if not self.queue:
            title = "Nothing to practise" if self._if_none else "Time to review" if due else "Nothing to review"
            return Ending(title, self._if_none or when, more_due=bool(due))
        grades = Counter(each.round.grade for each in self._opened.values() if each.round.grade)
        counts = {said: grades[grade] for grade, said in _RESULTS.items()} | {
            "skipped": len(self.queue) - grades.total()
        }
        went = ", ".join(f"{count} {said}" for said, count in counts.items() if count)
        title = "The end of this round" if due else "That is all for now"
        why = _STILL_DUE if {each.item.key for each in due} & {item.key for item in self.queue} else ""
        return Ending(title, f"Of {plural(len(self.queue), 'exercise')}: {went}.\n\n{when}{why}", more_due=bool(due))

    def _begin(self, item: Item) -> Practice:
        from tui_infer.study.practice import Practice, fresh_seed

        if item.begin:
            return item.begin(self.progress)
        key = _leading_to(item)[0].key
        if key not in self._seeds:
            self._seeds[key] = fresh_seed(self.progress, item.lesson, item.page.activity)
        return Practice(self.progress, item.lesson, item.page, self._seeds[key])


def _mixed(items: Iterable[Item]) -> list[Item]:
    """A lesson at a time in turn, with the steps of a problem kept together."""
    runs: defaultdict[str, dict[tuple[str, str], list[Item]]] = defaultdict(dict)
    for item in items:
        run, others = _leading_to(item), runs[item.lesson.id]
        others[run[0].key] = max(others.get(run[0].key, []), run, key=len)
    turns = zip_longest(*(each.values() for each in runs.values()), fillvalue=())
    return [item for turn in turns for run in turn for item in run]


def _leading_to(item: Item) -> list[Item]:
    lesson, page, begin = item
    try:
        if begin or lesson.exercise(page.activity).ask(0).kind == "prose":  # nothing is carried forward into it
            return [item]
        ids = lesson.steps(page.activity)
    except Exception:  # its page will say what is wrong
        return [item]
    return [Item(lesson, each) for each in lesson.pages if each.activity in ids and each.line <= page.line]
