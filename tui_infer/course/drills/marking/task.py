"""What the judge of a line is given: the drill, and all that the lines above have left."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from tui_infer.course.drills.marking.conditions import Inequality
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.points import Points, Value
from tui_infer.course.drills.marking.quantities import Quantity
from tui_infer.course.drills.marking.terms import Term
from tui_infer.course.drills.model import Model
from tui_infer.expressions import Expression


class Task(Protocol):
    """What the judge needs to know of a drill."""

    model: Model

    @property
    def wanted(self) -> tuple[str, ...]: ...
    @property
    def letters(self) -> Mapping[str, Expression]: ...
    @property
    def takes_equation(self) -> bool: ...
    def quantities(self, key: Key) -> Mapping[str, Quantity]: ...
    def points(self, key: Key) -> Points: ...
    def moment(self, key: Key, term: Term, variance: bool) -> Value: ...
    def shortfall(self, term: Term) -> str: ...


@dataclass(frozen=True)
class Slate:
    """What the lines so far have `given` truly, `defined`, and got wrong, and the line of the latest such slip."""

    given: Mapping[str, Term] = field(default_factory=dict)
    defined: Mapping[str, Expression] = field(default_factory=dict)
    conditions: tuple[Inequality, ...] = ()
    beliefs: Mapping[str, Term] = field(default_factory=dict)
    source: int | None = None
    subject: str = ""
