"""A lesson as its Markdown gives it. Nothing here needs NumPy, so the map and a first page appear without it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tui_infer.course.duration import page_minutes
from tui_infer.course.faults import LessonError
from tui_infer.errors import UserError, unknown

if TYPE_CHECKING:
    from tui_infer.calculators.declaration import Tool
    from tui_infer.course.activities import Activities, Exercise

Kind = Literal["prose", "figure", "experiment", "exercise"]


@dataclass(frozen=True)
class Guess:
    """What the learner commits to before an experiment runs."""

    question: str
    options: Sequence[str]
    right: int


@dataclass(frozen=True)
class Term:
    """A glossary entry, kept with the page that teaches it."""

    name: str
    written: str  # on one line, which cannot indent, so a displayed formula stands between $$ and $$

    @property
    def meaning(self) -> str:
        """As Markdown."""
        return re.sub(r" *\$\$ *(.+?) *\$\$ *", r"\n\n    \1\n\n", self.written).rstrip()


@dataclass(frozen=True)
class Page:
    """Prose, and perhaps an activity of this `kind`, with more prose for `after` it is seen, run or answered."""

    id: str
    title: str
    line: int
    text: str
    kind: Kind = "prose"
    activity: str = ""
    after: str = ""
    guess: Guess | None = None
    terms: Sequence[Term] = ()


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    path: Path
    title: str
    summary: str
    part: str
    number: tuple[int, ...]  # of the part, then within it
    stated_minutes: int | None
    needs: Sequence[str]
    calculators: Sequence[str]
    pages: Sequence[Page]

    @cached_property
    def minutes(self) -> int:
        estimate = sum(page_minutes(page.kind, page.text, page.after) for page in self.pages)
        return self.stated_minutes or max(round(estimate), 1)

    @property
    def part_title(self) -> str:
        """With its number, by which the prose refers to it."""
        return f"Part {self.number[0]}: {self.part}" if len(self.number) > 1 else self.part

    @property
    def module_path(self) -> Path:
        return self.path.with_name(self.id.rpartition("/")[2].replace("-", "_") + ".py")

    def activity_ids(self, kind: Kind) -> list[str]:
        return [page.activity for page in self.pages if page.kind == kind]

    def exercise(self, name: str) -> Exercise:
        if name not in self.activity_ids("exercise"):
            raise unknown("exercise", name, self.activity_ids("exercise"))
        return self.activities.exercises[name]

    def steps(self, exercise: str) -> list[str]:
        """The exercises that share this one's numbers, in order, with itself among them."""
        problem = self.exercise(exercise).problem
        ids = self.activity_ids("exercise")
        return [id for id in ids if self.exercise(id).problem == problem] if problem else [exercise]

    def earlier_answers(
        self, exercise: str, seed: int, own: Mapping[str, str] = {}, as_written: bool = False
    ) -> dict[str, str]:
        """What a step carries forward: the learner's `own` answers, and the true one for a step that was skipped."""
        steps, earlier = self.steps(exercise), {}
        for id in steps[: steps.index(exercise)]:
            question = self.exercise(id).ask(seed, as_written)
            with suppress(UserError):  # the lesson may have changed since the answer was given
                earlier[id] = question.value_text(own.get(id) or question.model_answer())
        return earlier

    def experiment(self, name: str) -> Tool:
        """An experiment or a figure."""
        return self.activities.experiments[name]

    @cached_property
    def activities(self) -> Activities:
        """The lesson's Python module, imported on first use. Raises LessonError if it is broken."""
        from tui_infer.course.activities import Activities, load_activities

        pages, module = [page for page in self.pages if page.activity], self.module_path
        found = load_activities(module) if pages else Activities({}, {})
        for page in pages:
            if page.activity not in (found.exercises if page.kind == "exercise" else found.experiments):
                raise LessonError(self.path, page.line, f"{module.name} declares no {page.kind} '{page.activity}'.")
        if unused := {*found.exercises, *found.experiments} - {page.activity for page in pages}:
            raise LessonError(self.path, 1, f"no page shows '{min(unused)}', which {module.name} declares.")
        return found
