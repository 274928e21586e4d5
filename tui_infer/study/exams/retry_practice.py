"""Working on one part of an exam problem, as on an exercise."""

from dataclasses import replace
from functools import cache

from tui_infer.course.exams.bank import ProblemFile
from tui_infer.course.exams.problem import Problem
from tui_infer.course.lesson import Lesson
from tui_infer.study.lone_exercise import lesson_of_one
from tui_infer.study.practice import Practice, fresh_seed
from tui_infer.study.progress import Progress


class RetryPractice(Practice):
    """Its page has the problem's stem, with the earlier parts and their solutions in a fold."""

    def __init__(self, progress: Progress, file: ProblemFile, lesson: Lesson) -> None:
        page, self._pose = lesson.pages[0], cache(file.pose)
        own = lesson_of_one(lesson, lambda seed: self._pose(seed).part(page.activity).question, file.seeded)
        super().__init__(progress, own, page, fresh_seed(progress, own, page.activity))

    def _open(self, seed: int) -> None:
        self.page = replace(self.page, text=_lead(self._pose(seed), self.page.activity))
        super()._open(seed)


def _lead(problem: Problem, letter: str) -> str:
    earlier = [
        f"**({each})** {part.question.prompt}\n\n{part.question.solution}"
        for each, part in problem.by_letter.items()
        if each < letter
    ]
    fold = "\n\n@fold The earlier parts, with their solutions\n" + "\n\n".join(earlier) + "\n@end"
    return problem.stem + fold * bool(earlier)
