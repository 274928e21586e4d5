"""A learner's papers as the store has them. Nothing here needs NumPy."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from math import ceil, isfinite

from tui_infer.report.numbers import plural
from tui_infer.study.events import Event
from tui_infer.study.progress import Progress
from tui_infer.study.rounds import FIRST_FRESH_SEED

PROBLEMS = 4
PREFIX = "exam/"
_MINUTE = 60


@dataclass
class ExamPaper:
    """All but the answers, which are drafts of their own. Times are in seconds."""

    seed: int
    problems: list[str]
    alone: bool = False  # one problem that was asked for by name
    allowed: float = 0
    used: float = 0
    place: int = 0  # among all the parts
    touched: float = 0  # when the learner last did anything
    handed_in: bool = False
    late: list[str] = field(default_factory=list)  # the answers that were changed after time
    score: str = ""

    @property
    def title(self) -> str:
        return (
            f"The problem {self.problems[0]}" if self.alone else f"A paper of {plural(len(self.problems), 'problem')}"
        )

    @property
    def time_left(self) -> str:
        minutes = ceil(abs(self.allowed - self.used) / _MINUTE)
        return f"{minutes} min {'over' if self.used > self.allowed else 'left'}"

    @property
    def standing(self) -> str:
        return self.score if self.handed_in else self.time_left

    @property
    def day(self) -> str:
        return datetime.fromtimestamp(self.touched).date().isoformat()

    def save(self, progress: Progress) -> None:
        detail = {name: value for name, value in asdict(self).items() if name not in ("seed", "score")}
        progress.record("paper", PREFIX, "", self.seed, outcome=self.score, detail=detail)


def papers(progress: Progress) -> Iterator[ExamPaper]:
    """The latest first. A row that has been edited into something else is passed over."""
    return filter(None, (_read(event, progress) for event in reversed(progress.papers.values())))


def _read(event: Event, progress: Progress) -> ExamPaper | None:
    try:
        paper = ExamPaper(event.seed, score=event.outcome, **event.detail)
        names = [*paper.problems, *paper.late]
        sound = isfinite(paper.allowed - paper.used) and paper.problems and all(isinstance(id, str) for id in names)
        paper.touched = paper.touched if progress.is_possible(paper.touched) else event.time
        return paper if sound and isinstance(paper.place, int) and paper.seed >= 0 else None
    except TypeError:
        return None


def new_paper(progress: Progress, offered: Mapping[str, Sequence[str]], alone: bool = False) -> ExamPaper:
    """The problems that were set longest ago, or never, with new numbers. Each is `offered` with its lessons.

    Among equals, those come first that share the fewest lessons with the paper so far.
    """
    last_set = {id: paper.touched for paper in reversed([*papers(progress)]) for id in paper.problems}
    left, chosen, covered = random.sample(list(offered), len(offered)), [], set[str]()
    for _ in range(min(PROBLEMS, len(left))):
        left.sort(key=lambda id: (last_set.get(id, 0), len(covered.intersection(offered[id]))))
        chosen.append(left.pop(0))
        covered.update(offered[chosen[-1]])
    seeds = random.sample(range(FIRST_FRESH_SEED, 10 * FIRST_FRESH_SEED), len(progress.papers) + 1)
    return ExamPaper(next(seed for seed in seeds if seed not in progress.papers), chosen, alone)


def on_route(offered: Mapping[str, Sequence[str]], route: Collection[str]) -> dict[str, Sequence[str]]:
    """The problems whose lessons are all on the route, or if those would not fill a paper, the nearest too."""
    strays = {id: sum(lesson not in route for lesson in lessons) for id, lessons in offered.items()}
    most = max(sorted(strays.values())[:PROBLEMS], default=0)
    return {id: lessons for id, lessons in offered.items() if strays[id] <= most}
