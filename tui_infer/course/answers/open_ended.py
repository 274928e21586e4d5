"""Questions with no one right answer: data that must meet a condition, and prose."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers.numerals import written
from tui_infer.course.answers.question import Mark, Question, Verdict
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.typed import read_numbers

_MOST_SHOWN = 12
LONGEST_PROSE = 100_000


@dataclass(frozen=True, kw_only=True)
class Task(Question):
    """The learner changes the numbers in `start` until `judge` returns None and not what is still wrong.

    `example` is text that succeeds. A judge that raises UserError costs the learner no attempt.
    """

    kind = "task"

    start: str
    example: str
    judge: Callable[[Array], str | None]

    def how_to_type(self) -> str:
        return "Type a list of numbers, with spaces between them."

    def model_answer(self) -> str:
        return self.example

    def _read_back(self, text: str) -> str:
        numbers = _numbers(text)
        shown = ", ".join(written(each, ".15g") for each in numbers[:_MOST_SHOWN])
        return f"{len(numbers)} number{'s' * (len(numbers) != 1)}: {shown}{', …' * (len(numbers) > _MOST_SHOWN)}"

    def _value_text(self, text: str) -> str:
        return " ".join(written(each, ".15g") for each in _numbers(text))

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        with np.errstate(all="ignore"):
            complaint = self.judge(_numbers(text))
        return (
            Mark(Verdict.RIGHT, "Right: those numbers do it.") if complaint is None else Mark(Verdict.WRONG, complaint)
        )

    def _faults_of_form(self) -> Iterator[str]:
        if self.mark(self.start).verdict is Verdict.RIGHT:
            yield f"the starting state, {quoted(self.start)}, already succeeds"


def _numbers(text: str) -> Array:
    numbers = read_numbers(text)
    if not numbers.size or np.isnan(numbers).any():
        raise UserError("give a list of numbers, with none missing.")
    return numbers


@dataclass(frozen=True, kw_only=True)
class Prose(Question):
    """The learner marks their own words against `solution`, the model answer, and the `points` it should make."""

    kind = "prose"

    points: Sequence[str]

    def how_to_type(self) -> str:
        return "Write in your own words. You then mark it yourself against a model answer."

    def model_answer(self) -> str:
        return self.solution

    def _typed(self, text: str) -> str:
        if not 0 < len(text.strip()) <= LONGEST_PROSE:
            raise UserError(f"write from one word to {LONGEST_PROSE:,} characters.")
        return text.strip()

    def _read_back(self, text: str) -> str:
        words = len(text.split())
        return f"{words} word{'s' * (words != 1)}"

    def _value_text(self, text: str) -> str:
        return text

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        return Mark(Verdict.UNMARKED, "Prose is self-assessed: compare yours with the model answer and its points.")

    def _faults_of_form(self) -> Iterator[str]:
        if not self.solution.strip():
            yield "there is no model answer in solution"
        if not self.points:
            yield "there are no points to mark against"

    def _faults_of_marking(self) -> Iterator[str]:
        return iter(())
