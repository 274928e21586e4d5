"""An exercise that is in no lesson, such as a drill, dressed as one so that it can be practised."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property

from tui_infer.course.activities import Activities, Exercise
from tui_infer.course.answers import Question
from tui_infer.course.lesson import Lesson


def lesson_of_one(lesson: Lesson, ask: Callable[[int], Question], varies: bool) -> Lesson:
    """The lesson, with its one page's question given by `ask`, which takes the seed."""
    lone = _Lone(lesson.pages[0].activity, ask, varies=varies)
    return _OfOne(**{each.name: getattr(lesson, each.name) for each in fields(lesson)}, lone=lone)


@dataclass(frozen=True)
class _Lone(Exercise):
    varies: bool = False

    @property
    def seeded(self) -> bool:
        return self.varies

    def ask(self, seed: int, as_written: bool = False) -> Question:
        return self.function(seed)


@dataclass(frozen=True, eq=False)
class _OfOne(Lesson):
    lone: Exercise = field(kw_only=True)

    @cached_property
    def activities(self) -> Activities:
        return Activities({self.lone.id: self.lone}, {})
