"""Working on one drill."""

import random
from collections.abc import Callable
from typing import Any

from tui_infer.course.drills import ask
from tui_infer.course.lesson import Lesson
from tui_infer.study.lone_exercise import lesson_of_one
from tui_infer.study.practice import Practice
from tui_infer.study.progress import Progress
from tui_infer.study.rounds import FIRST_FRESH_SEED, SECOND_TRY


class DrillPractice(Practice):
    """`model` is one to keep to, or a way to choose one. Work that was left half done on it is taken up again."""

    def __init__(self, progress: Progress, lesson: Lesson, model: str | Callable[[list[str]], str]) -> None:
        page, self._choose = lesson.pages[0], model
        self._model = model if isinstance(model, str) else model([])
        own = lesson_of_one(lesson, lambda seed: ask(page.activity, self._model, seed), varies=callable(model))
        rounds = progress.history(lesson.id, page.activity).rounds.values()
        last = next((each for each in reversed(rounds) if each.detail.get("model") == self._model), None)
        resumes = last and not last.finished and not (last.grade and callable(model))  # a review needs a new result
        super().__init__(progress, own, page, last.seed if last and resumes else _new_seed())

    @property
    def detail(self) -> dict[str, Any]:
        return {"model": self._model}

    def renew(self) -> None:
        if callable(self._choose):
            self._model = self._choose([self._model])
        self._begin(_new_seed())

    def _is_repeat(self) -> bool:
        """A question is as good as new once the wait for a second try is over."""
        since, prompt = self.progress.clock() - SECOND_TRY.total_seconds(), self.question.prompt
        rounds = (each for each in self._history.rounds.values() if each is not self.round)
        return any(each.worked_at > since and each.question == prompt for each in rounds)


def _new_seed() -> int:
    return random.randrange(FIRST_FRESH_SEED, 10**9)
