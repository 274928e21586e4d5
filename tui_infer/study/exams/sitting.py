"""One sitting of a paper: its clock, its answers, and its marks once it is handed in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tui_infer.course.exams.bank import Bank
from tui_infer.course.exams.marking import Result, marked
from tui_infer.course.exams.problem import Item, Part, Problem
from tui_infer.course.loader import Course
from tui_infer.errors import UserError, quoted
from tui_infer.study.events import Kind
from tui_infer.study.exams.papers import PREFIX, ExamPaper, new_paper, on_route, papers
from tui_infer.study.exams.retries import RETRIES
from tui_infer.study.practice import wording
from tui_infer.study.progress import Progress
from tui_infer.study.rounds import Round

_SAVE_EVERY = 15  # seconds: the most that a kill gives back to the clock


@dataclass(frozen=True, eq=False)
class Place:
    """One part of one problem."""

    number: int  # of the problem, on the paper
    id: str
    problem: Problem
    letter: str

    @property
    def name(self) -> str:
        return f"{self.number}({self.letter})"

    @property
    def part(self) -> Part:
        return self.problem.by_letter[self.letter]

    @property
    def items(self) -> list[Item]:
        return self.problem.items_of(self.letter)


def sit(
    progress: Progress, course: Course, problem: str = "", afresh: bool = False, seed: int | None = None
) -> Sitting:
    """A whole paper, or one `problem`: the latest that is unfinished, or else a new one. Or that with the `seed`."""
    bank = Bank(course)
    for paper in () if afresh else papers(progress):
        wanted = paper.alone and paper.problems == [problem] if problem else not paper.alone
        if paper.seed == seed or (seed is None and wanted and not paper.handed_in):
            return Sitting(progress, course, paper)
    if problem:
        return Sitting(progress, course, new_paper(progress, {bank.file(problem).id: ()}, alone=True))
    offered = {id: each.lessons for id, each in bank.posed(0, complain=lambda fault: None).items()}
    if not offered:
        raise UserError("there are no exam problems.")
    route = {lesson.id for lesson in progress.route.lessons(course)}
    return Sitting(progress, course, new_paper(progress, on_route(offered, route)))


class Sitting:
    """It opens with the clock stopped, and a new paper is not stored until the clock starts."""

    def __init__(self, progress: Progress, course: Course, paper: ExamPaper) -> None:
        self.progress, self.course, self.paper = progress, course, paper
        bank = Bank(course)
        if missing := [id for id in paper.problems if id not in bank.by_id]:
            raise UserError(
                f"your paper has the problem {quoted(missing[0])}, which is not loaded. Its answers are kept. If it is "
                "a teacher's, add --lessons DIR; or begin a new paper from the map."
            )
        self.problems = {id: bank.file(id).pose(paper.seed) for id in paper.problems}
        self.places = [
            Place(number, id, problem, letter)
            for number, (id, problem) in enumerate(self.problems.items(), 1)
            for letter in problem.by_letter
        ]
        self.worth = sum(problem.worth for problem in self.problems.values())
        paper.allowed = paper.allowed or 60 * sum(problem.minutes for problem in self.problems.values())
        paper.place = min(max(paper.place, 0), len(self.places) - 1)
        self._read_at: float | None = None  # when the running clock was last read
        self._saved_at = 0.0

    @property
    def running(self) -> bool:
        return self._read_at is not None

    @property
    def begun(self) -> bool:
        return bool(self.paper.touched)

    def go(self, place: int) -> None:
        """To see a question starts the clock."""
        if not self.paper.handed_in:
            self.tick()
            self.paper.place, self._read_at = min(place, len(self.places) - 1), self.progress.clock()
            self._save(touched=True)

    def pause(self) -> None:
        if self.running:
            self.tick()
            self._read_at = None
            self._save(touched=False)

    def tick(self) -> None:
        """Bring the clock up to date."""
        if self._read_at is not None:
            now = self.progress.clock()
            self.paper.used += max(now - self._read_at, 0)
            self._read_at = now
            if abs(now - self._saved_at) >= _SAVE_EVERY:
                self._save(touched=False)

    def text(self, place: Place, item: Item) -> str:
        round = self._round(place.id, item)
        if self.paper.handed_in:  # another terminal may have typed on
            return round.attempts[-1].text if round.attempts else ""
        return round.text

    def write(self, place: Place, item: Item, text: str) -> None:
        if text != self.text(place, item) and not self.paper.handed_in:
            self.tick()
            self._record("draft", place, item, text)
            if self.paper.used > self.paper.allowed and (key := f"{place.id}/{item.name}") not in self.paper.late:
                self.paper.late.append(key)
            self._save(touched=True)

    def hand_in(self) -> None:
        """The paper is closed last, so that a kill on the way leaves it open."""
        self.pause()
        for place in self.places:
            for result in self.results(place):
                if result.mark:
                    outcome = "written" if result.points else "right" if result.earned == result.item.worth else "wrong"
                    self._record("attempt", place, result.item, result.text, outcome, result.earned)
            self._tell_review(place)
        self.paper.handed_in = True
        self._save(touched=True)

    def results(self, place: Place) -> list[Result]:
        def with_ticks(result: Result) -> Result:
            assessment = self._round(place.id, result.item).assessment
            return replace(result, ticks=[sign == "x" for sign in assessment.text]) if assessment else result

        return [with_ticks(each) for each in self._marked[place.id] if each.item.part == place.letter]

    def assess(self, place: Place, ticks: Sequence[bool]) -> None:
        """`ticks` has one for each point of each of the part's results in turn."""
        for result in self.results(place):
            own, ticks = ticks[: len(result.points)], ticks[len(result.points) :]
            if own:
                signs, outcome = "".join("x" if tick else "-" for tick in own), f"{sum(own)} of {len(own)}"
                self._record("assessment", place, result.item, signs, outcome, replace(result, ticks=own).earned)
        self._tell_review(place)
        self._save(touched=True)

    def was_missed(self, place: Place) -> bool:
        """Whether it lost marks, in a problem that was attempted."""
        lost = any(each.earned < each.item.worth and not each.pending for each in self.results(place))
        return lost and any(each.mark for each in self._marked[place.id])

    def _tell_review(self, place: Place) -> None:
        """A part enters review when it is missed. From then on, full marks for it count too."""
        history, results = self.progress.history(RETRIES + place.id, place.letter), self.results(place)
        is_missed, is_right = self.was_missed(place), all(each.earned == each.item.worth for each in results)
        grade = "missed" if is_missed else "solved" if is_right and history.graded else None
        if grade and grade != history.round(self.paper.seed).grade:
            outcome = "wrong" if is_missed else "right"
            self.progress.record("result", RETRIES + place.id, place.letter, self.paper.seed, outcome=outcome)

    @property
    def all_results(self) -> list[tuple[Place, Result]]:
        return [(place, result) for place in self.places for result in self.results(place)]

    @property
    def late_marks(self) -> int:
        return sum(each.earned for place, each in self.all_results if f"{place.id}/{each.item.name}" in self.paper.late)

    @cached_property
    def _marked(self) -> dict[str, list[Result]]:
        answers: dict[str, dict[str, str]] = {id: {} for id in self.problems}
        for place in self.places:
            answers[place.id] |= {item.name: self.text(place, item) for item in place.items}
        return {id: marked(problem, answers[id]) for id, problem in self.problems.items()}

    def _round(self, id: str, item: Item) -> Round:
        return self.progress.history(PREFIX + id, _stored_name(item)).round(self.paper.seed)

    def _record(
        self, kind: Kind, place: Place, item: Item, text: str, outcome: str = "", earned: int | None = None
    ) -> None:
        asked = wording(place.part.question, place.problem.stem)
        detail = {} if earned is None else {"marks": earned, "out of": item.worth}
        self.progress.record(kind, PREFIX + place.id, _stored_name(item), self.paper.seed, text, outcome, asked, detail)

    def _save(self, touched: bool) -> None:
        self._saved_at = self.progress.clock()
        if touched:
            self.paper.touched = max(self._saved_at, self.paper.touched)  # even if the clock was put back
        if self.paper.handed_in:
            self.paper.score = f"{sum(result.earned for _, result in self.all_results)} of {self.worth}"
        self.paper.save(self.progress)


def _stored_name(item: Item) -> str:
    return f"{item.part} {item.label}".strip()
