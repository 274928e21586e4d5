"""What every drill shares: one skill on one model, as a question that takes working."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, ClassVar

from tui_infer.core.floats import infinities_allowed
from tui_infer.course.answers import Judgement, Mark, Question, Standing, Step, WorkingLine, mark_working, split_working
from tui_infer.course.drills.letters import own_letter, with_theta, with_y
from tui_infer.course.drills.marking.clauses import respelt
from tui_infer.course.drills.marking.judging import judge
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.lines import Reading
from tui_infer.course.drills.marking.moments import Moment
from tui_infer.course.drills.marking.points import Points, Value
from tui_infer.course.drills.marking.quantities import Quantity
from tui_infer.course.drills.marking.task import Slate
from tui_infer.course.drills.marking.terms import ESTIMATE, THETA, Term
from tui_infer.course.drills.model import Model
from tui_infer.course.drills.worked import Move, NoClosedForm
from tui_infer.errors import UserError
from tui_infer.expressions import Expression, Forks, parse, spelt_out

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation

_LONGEST_LINE = 400  # characters: several times the longest line of any solution
_REMEMBERED = 200  # lines, so that each is judged once however many follow it
_UNFINISHED = "No closed form was found from here on. Your own working is still marked, by its values."


class DoesNotApply(UserError):
    """The model has no such thing as the skill asks for."""


class Drill(Question):
    """A skill gives the `request`, the names of what is `wanted`, its `hints`, and the `moves` of a solution.

    Everything is worked out when it is first needed, so that marking never waits for the solution's algebra.
    """

    kind = "drill"
    skill: ClassVar[str]
    endings: ClassVar[Mapping[str, Expression]] = {"": THETA, "_hat": ESTIMATE}  # of θ, or of the model's own letter

    __eq__, __hash__, __repr__ = object.__eq__, object.__hash__, object.__repr__

    def __init__(self, model: Model, seed: int = 0) -> None:
        self.model, self.law, self.seed = model, model.law, seed
        self._key = _true_key(model)
        self._judged: dict[tuple[str, ...], tuple[Judgement, Slate]] = {}
        if reason := infinities_allowed(self.obstacle)():
            raise DoesNotApply(f"the skill '{self.skill}' does not apply to this model. {reason}")

    @property
    @abstractmethod
    def request(self) -> str: ...

    @property
    @abstractmethod
    def wanted(self) -> tuple[str, ...]: ...

    @abstractmethod
    def moves(self, algebra: Derivation) -> Iterator[Move]:
        """Raises NoClosedForm where it can go no further."""

    def obstacle(self) -> str:
        """Why the skill does not apply, if it does not."""
        return ""

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        """Names of its own, beside the key's."""
        return {}

    def points(self, key: Key) -> Points:
        return self._points.knowing(theta_hat=key.estimate)

    def moment(self, key: Key, term: Term, variance: bool) -> Value:
        """What E(term), or var(term), means."""
        return Moment(self.law, term, variance)

    def rewritten(self, text: str) -> str:
        """A line with the skill's own notation put in terms of its names."""
        return text

    def shortfall(self, term: Term) -> str:
        """What a true formula for the answer still lacks."""
        if not term.is_explicit or term.uses("theta_hat"):
            return "True. Now write it out for this model."
        return ""

    @property
    def takes_equation(self) -> bool:
        return False

    @cached_property
    def names(self) -> Collection[str]:
        """Those to which the skill gives a meaning, and which a typed model may have used too."""
        return set(map(spelt_out, self.quantities(self._key)))

    def in_our_letters(self, text: str) -> str:
        return with_y(with_theta(text, self.model, self.names), self.model, self.names)

    @cached_property
    def letters(self) -> Mapping[str, Expression]:
        own = parse(self.model.parameter)
        stems = {"theta": THETA}
        if own.operands:  # it is a square
            stems[own.operands[0].name] = parse("sqrt(theta)")
        elif (letter := own_letter(self.model)) and letter not in self.names:
            stems[letter] = THETA
        return {
            stem + ending: value.substitute({"theta": meaning})
            for stem, value in stems.items()
            for ending, meaning in self.endings.items()
        }

    @cached_property
    def _points(self) -> Points:
        return Points.of(self.model)

    @cached_property
    def prompt(self) -> str:
        model = self.model
        kind = "probability function" if self.law.step else "density"
        renamed = [
            f"{ours} is your {parse(theirs)}"
            for ours, theirs in (("y", model.variable), ("θ", model.parameter))
            if str(parse(theirs)) != ours
        ]
        story = model.story or (f"Here {' and '.join(renamed)}." if renamed else "")
        return (
            f"{story} The n observations are independent, each with {kind}\n\n".lstrip()
            + f"{model.displayed},\n\n"
            + f"where {model.range.shown}. {self.request}"
        )

    @property
    def takes_working(self) -> bool:
        return True

    @cached_property
    @infinities_allowed
    def worked(self) -> list[Move]:
        """The solution, as far as the marker accepts it."""
        moves: list[Move] = []
        try:
            for move in self.moves(_derivation(self.model)):
                if not any(move) or (move.line and move.line in (each.line for each in moves)):
                    continue
                if move.line and not self.accepts(*(each.line for each in moves), move.line):
                    raise NoClosedForm
                moves.append(move)
        except (NoClosedForm, UserError, NotImplementedError):
            moves.append(Move(_UNFINISHED))
        return moves

    def accepts(self, *lines: str) -> bool:
        """Whether the last of these lines is true."""
        steps = self.mark("\n".join(filter(None, lines))).steps
        return bool(steps) and steps[-1].standing in (Standing.TRUE, Standing.ANSWER)

    @cached_property
    def solution(self) -> str:
        blocks: list[str] = []
        for reason, line in self.worked:
            if reason:
                blocks.append(reason)
            if line and reason:
                blocks.append(f"    {line}")
            elif line:
                blocks[-1] += f"\n    {line}"
        return "\n\n".join(blocks)

    def model_answer(self) -> str:
        """Empty if no closed form was found."""
        lines = "\n".join(each.line for each in self.worked if each.line)
        steps = self.mark(lines).steps
        return next((step.line.claim for step in reversed(steps) if step.standing is Standing.ANSWER), "")

    @infinities_allowed
    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        return mark_working(text, self._judge)

    def _judge(self, line: WorkingLine, above: Sequence[Step]) -> Judgement:
        path = (*(f"{step.line.number} {step.line.claim}" for step in above), f"{line.number} {line.claim}")
        if path not in self._judged:
            if len(self._judged) > _REMEMBERED:
                self._judged = {each: found for each, found in self._judged.items() if each == path[: len(each)]}
            self._judged[path] = self._in_either_sense(line, self._slate(path[:-1]))
        return self._judged[path][0]

    def _in_either_sense(self, line: WorkingLine, slate: Slate) -> tuple[Judgement, Slate]:
        """A letter that both the model and the skill have is the model's, unless only the skill's makes it true."""
        found = self.judged(self._prepared(line), line.number, slate)
        letter = own_letter(self.model)
        if found[0].standing is Standing.WRONG and letter in self.names and line.claim.split("=")[-1].strip() != letter:
            with suppress(UserError):
                other = self.judged(self.rewritten(respelt(line.claim)), line.number, slate)
                return other if other[0].standing in (Standing.TRUE, Standing.ANSWER) else found
        return found

    def _prepared(self, line: WorkingLine) -> str:
        if len(line.claim) > _LONGEST_LINE:
            raise UserError(f"a line of a drill may have {_LONGEST_LINE} characters. Put each step on its own line.")
        return self.rewritten(respelt(self.in_our_letters(line.claim)))

    def judged(self, text: str, number: int, slate: Slate) -> tuple[Judgement, Slate]:
        return judge(self, self._key, text, number, slate)

    def _slate(self, path: tuple[str, ...]) -> Slate:
        """After the last of these lines that could be read."""
        kept = (path[:count] for count in range(len(path), 0, -1))
        return next((self._judged[each][1] for each in kept if each in self._judged), Slate())

    @infinities_allowed
    def _read_back(self, text: str) -> str:
        *above, last = split_working(text)
        if above:
            self._mark("\n".join(text.splitlines()[: last.number - 1]), {})
        slate = self._slate(tuple(f"{line.number} {line.claim}" for line in above))
        return self.shown(self._prepared(last), slate)

    def shown(self, text: str, slate: Slate) -> str:
        return Reading(self, self._key, slate, Forks()).shown(text)

    def _faults_of_form(self) -> Iterator[str]:
        if not self.model_answer():
            yield "its worked solution does not reach the answer"


_true_key = lru_cache(maxsize=8)(Key)  # one for all the skills of a model


@lru_cache(maxsize=8)
def _derivation(model: Model) -> Derivation:
    from tui_infer.course.drills.symbolic import Derivation

    return Derivation(model)
