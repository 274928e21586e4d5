"""What a learner did with one exercise and one set of numbers."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal

from tui_infer.study.events import Event

Grade = Literal["missed", "helped", "solved"]
SECOND_TRY = timedelta(minutes=10)  # the wait before a review sets an exercise that was missed
# A stored seed below this asks an exercise as it is written. Format 1 gave such seeds to fixed exercises too.
FIRST_FRESH_SEED = 10**6


@dataclass
class Round:
    seed: int
    text: str = ""  # as last typed
    question: str = ""  # as last asked; format 1 did not keep it
    detail: dict[str, Any] = field(default_factory=dict)  # that of all its events, with the later prevailing
    attempts: list[Event] = field(default_factory=list)
    hints: int = 0
    shown: bool = False  # the solution
    repeat: bool = False  # of a question whose answer, solution or hints the learner has already met
    assessment: Event | None = None  # of a written answer
    grade: Grade | None = None  # the first result is what counts for review
    graded_at: float = 0
    worked_at: float = 0  # the time of the last attempt, hint or solution

    @property
    def as_written(self) -> bool:
        return self.seed < FIRST_FRESH_SEED

    @property
    def solved(self) -> bool:
        return any(attempt.outcome == "right" for attempt in self.attempts)

    @property
    def written(self) -> bool:
        return any(attempt.outcome == "written" for attempt in self.attempts)

    @property
    def finished(self) -> bool:
        return self.solved or self.shown or self.written

    def note(self, event: Event) -> None:
        self.question = event.question or self.question
        self.detail.update(event.detail)
        if event.kind in ("attempt", "hint", "solution", "result"):
            self.worked_at = event.time
        match event.kind:
            case "repeat":
                self.repeat = True
            case "draft":
                self.text = event.text
            case "hint":
                self.hints += 1
            case "solution":
                self.shown = True
                self._grade(self.grade or "missed", event)
            case "attempt":
                self.text = event.text
                self.attempts.append(event)
                if event.outcome != "written":
                    self._grade(self.grade or self._grade_of(event.outcome == "right"), event)
            case "result":
                self._grade(self._grade_of(event.outcome == "right"), event)
            case "assessment":
                self.assessment = event
                made, points = event.text.count("x"), len(event.text)
                self._grade("helped" if points <= 2 * made < 2 * points else self._grade_of(made == points), event)

    def _grade_of(self, right: bool) -> Grade:
        return "missed" if not right else "helped" if self.hints or self.repeat else "solved"

    def _grade(self, grade: Grade, event: Event) -> None:
        self.grade, self.graded_at = grade, self.graded_at or event.time


@dataclass
class History:
    """Every round of one exercise. Rounds are told apart by seed, so two terminals do not mix theirs."""

    rounds: dict[int, Round] = field(default_factory=dict)
    current: int | None = None  # the seed on the lesson's page; a review has its own

    def note(self, event: Event) -> None:
        if event.kind == "numbers":
            self.current = event.seed
        self.round(event.seed).note(event)

    def round(self, seed: int) -> Round:
        return self.rounds.setdefault(seed, Round(seed))

    @property
    def graded(self) -> list[Round]:
        """The rounds that count, oldest first. Getting a repeat right shows nothing, so it changes no earlier grade."""
        rounds = sorted((each for each in self.rounds.values() if each.grade), key=lambda each: each.graded_at)
        return rounds[:1] + [each for each in rounds[1:] if not each.repeat or each.hints or each.grade == "missed"]

    @property
    def strength(self) -> Literal["solid", "shaky", ""]:
        """Solid if it was last solved at the first attempt, with no hint, and not as a repeat."""
        graded = self.rounds and self.graded
        return "" if not graded else "solid" if graded[-1].grade == "solved" else "shaky"
