"""Marks for the answers to a problem, and what can be said of an answer before it is marked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tui_infer.course.answers import Choice, Formula, Mark, Proof, Prose, Verdict
from tui_infer.course.answers.blanks import combined
from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.exams.method import final_mark, key_steps
from tui_infer.course.exams.problem import Item, Problem
from tui_infer.errors import UserError, failure
from tui_infer.report.numbers import plural

_AS_GOOD = "My answer means the same as the solution, or follows from my earlier ones"
_FEW_FIGURES = re.compile(r"(?:^|[(\[,;=] *)[-−]?(?:0?\.0*[1-9]\d?|[1-9]\.\d)(?= *(?:$|[)\],;]))")
_ARITHMETIC = re.compile(r"[a-zA-Z][(\[]|[*/^√±]")


@dataclass(frozen=True)
class Result:
    """`mark` is None if nothing was written. What the marker cannot decide, the learner does, by `ticks`."""

    item: Item
    text: str
    mark: Mark | None
    key_steps: Sequence[str] = ()  # that its working has
    ticks: Sequence[bool] | None = None

    @property
    def points(self) -> Sequence[str]:
        """Those for the learner to tick."""
        if not self.mark or self.mark.verdict is not Verdict.UNMARKED:
            return ()
        if isinstance(self.item.question, Proof) and caution(self.item, self.text):  # it is only unfinished
            return ()
        return self.item.question.points if isinstance(self.item.question, Prose) else [_AS_GOOD]

    @property
    def pending(self) -> bool:
        return bool(self.points) and self.ticks is None

    @property
    def for_method(self) -> int:
        """A mark for each key step, up to half of the marks. They are given only if the answer does not earn more."""
        marks = min(len(self.key_steps), self.item.worth // 2)
        return marks if marks > self._for_the_answer else 0

    @property
    def earned(self) -> int:
        return self.for_method or self._for_the_answer

    @property
    def _for_the_answer(self) -> int:
        question, worth = self.item.question, self.item.worth
        if self.points:
            return worth * sum((self.ticks or ())[: len(self.points)]) // len(self.points)
        if not self.mark or self.mark.verdict is Verdict.RIGHT:
            return worth if self.mark else 0
        if isinstance(question, Proof):
            return int(worth * question.share(self.text))
        if isinstance(question, Choice) and question.several:
            picked, right = set(question.read_back(self.text).split(", ")), set(question.model_answer().split())
            return worth // 2 if len(picked ^ right) == 1 else 0
        return worth // 2 if self.mark.only_figures else 0


def marked(problem: Problem, answers: Mapping[str, str]) -> list[Result]:
    """`answers` are by name. One that follows from the learner's earlier ones is right."""
    earlier, results = problem.carried(answers), []
    for item in problem.items:
        text = answers.get(item.name, "")
        results.append(_result(item, text, earlier) if text.strip() else Result(item, text, None))
    return results


def marked_alone(problem: Problem, letter: str, text: str) -> Mark:
    """A whole part in one text. Its answers may have working if they come in order, with ; between them."""
    question, items = problem.part(letter).question, problem.items_of(letter)
    pieces = split_outside_brackets(";", text)
    if not (len(pieces) == len(items) > 1 and all(pieces) and any("\n" in piece for piece in pieces)):
        return question.mark(text)
    answers = {item.name: piece for item, piece in zip(items, pieces, strict=True)}
    earlier = problem.carried(answers)
    return combined({item.name: item.question.mark(answers[item.name], earlier) for item in items})


def _result(item: Item, text: str, earlier: Mapping[str, str]) -> Result:
    """A fault in an author's judge or carry must not keep a paper from being handed in."""
    question = item.question
    try:
        if not isinstance(question, Formula):
            return Result(item, text, question.mark(text, earlier))
        mark = final_mark(question, text, earlier)
        return Result(item, text, mark, () if mark.verdict is Verdict.RIGHT else key_steps(question, mark))
    except Exception as error:
        return Result(item, text, Mark(Verdict.UNMARKED, failure(error)))


def unreadable(item: Item, text: str) -> str:
    """Why an answer cannot be read, if it cannot."""
    try:
        if text.strip():
            item.question.read_back(text)
    except UserError as error:
        return error.message
    return ""


def caution(item: Item, text: str) -> str:
    """What an answer may lack. It is said whether the answer is right or wrong, so it gives nothing away."""
    question = item.question
    if not text.strip() or unreadable(item, text):
        return ""
    if isinstance(question, Proof) and (letters := question.unfilled(text)):
        return f"Still to fill in: {', '.join(letters)}."
    if isinstance(question, Proof) and (short := len(question.true_steps) - len(question.picks(text))) > 0:
        return f"Still to pick: {plural(short, 'step')}."
    if question.takes_working:
        try:
            question.value_text(text)
        except UserError:
            return "That is a step. End with the answer, in the question's symbols."
    rounded = question.kind in ("number", "interval") and not getattr(question, "exact", False)
    if rounded and _FEW_FIGURES.search(text.strip()) and not _ARITHMETIC.search(text):
        return "If that is rounded, give three or more significant figures."
    return ""
