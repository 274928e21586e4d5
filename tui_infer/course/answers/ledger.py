"""What a learner's working has said so far: the names that it defines, and the lines that are known to be false."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from tui_infer.course.answers.consequences import Mean, carries
from tui_infer.course.answers.quantities import SCORES, derivatives, key, parted
from tui_infer.course.answers.question import Mark, Standing
from tui_infer.course.answers.sides import Scope, logarithm
from tui_infer.course.answers.wording import without_constant
from tui_infer.errors import UserError
from tui_infer.expressions import Expression, Forks, other_readings, parse

_A_LOG_LIKELIHOOD = re.compile("l(P|p|A|CR|C|c|M)?")  # or a profile, adjusted, conditional or marginal one
_LONGEST_REREAD = 200  # characters, of a side whose other readings are tried
_MOST_PARTS = 600  # of a side with its names written out: each definition could double it
_LATEST = 3  # of the false lines, which are the ones that a new line is traced to


@dataclass(frozen=True)
class Goal:
    """`names` are the keys that mean the answer. `mark` marks a line as if it were the only one."""

    answer: Expression
    names: Collection[str]
    given: Mapping[str, Expression]  # by the author
    traps: Sequence[Expression]
    scope: Scope
    mark: Callable[[str], Mark]

    @cached_property
    def known(self) -> dict[str, Expression]:
        """The true values, by key, with the derivatives of any function."""
        known: dict[str, Expression] = {}
        for name, value in self.given.items():
            head, argument = parted(key(name))
            known |= {key(name): value, head: value, **dict(_derived(head, argument, value))}
        return known

    @cached_property
    def parameter(self) -> str:
        """The argument that l or U has when none is written, if that is clear."""
        return next(filter(None, [*(parted(key(name))[1] for name in self.given), *self.scope.parameters]), "")

    def is_called(self, label: str) -> bool:
        name = key(label)
        head, argument = parted(name)
        is_usual = argument in self.scope.own and name not in map(key, self.given)  # not i(θ), where i(φ) is wanted
        return not label or name in self.names or f"{name}hat" in self.names or (is_usual and head in self.names)

    def optional(self, label: str) -> list[str]:
        """The parameters, if terms free of them may be left out of this quantity."""
        if self.is_called(label):
            return list(self.scope.parameters)
        name, argument = parted(key(label))
        parameter = argument or self.parameter
        return [parameter] if parameter and _A_LOG_LIKELIHOOD.fullmatch(name) else []

    def meaning(self, label: str) -> Expression | None:
        """The true value of a name, unless that is unknown or is taken at some other argument."""
        name, argument = parted(key(label))
        true = self.known.get(key(label)) or self.known.get(name)
        if true is None or not argument:
            return true
        declared = {parted(key(each))[1] for each in self.given} - {""}  # l(w) is not l(v), though w is in it
        return true if argument in true.symbols and argument in (declared or true.symbols) else None

    def equals(self, typed: Expression, label: str, true: Expression) -> bool | None:
        """Whether it will do as the known quantity of that name. A likelihood may drop a factor."""
        agrees = self.scope.agree(typed, true, self.optional(label))
        if agrees is False and parted(key(label))[0] == "L":
            return bool(self.scope.agree(logarithm(typed), logarithm(true), [self.parameter]))
        return agrees

    def name_of(self, value: Expression) -> str:
        """The known quantity that has this value, if any. A derivative that is a mere number is passed over."""
        names = {true: name for name, true in self.given.items()}
        for name, true in self.known.items():
            if true.symbols:
                names.setdefault(true, name)
        return next((name for true, name in names.items() if self.equals(value, name, true)), "")

    def is_trap(self, value: Expression) -> bool:
        return any(self.scope.agree(value, trap, self.scope.parameters) for trap in self.traps)

    def unknown(self, formula: Expression) -> str:
        """Its one symbol that the question lacks, if that means the answer."""
        others = list(self.scope.others(formula))
        return others[0] if len(others) == 1 and self.is_called(others[0]) else ""

    def has_root(self, residual: Expression, root: Expression) -> bool | None:
        return self.scope.is_root(root, residual, unknown) if (unknown := self.unknown(residual)) else None


@dataclass(frozen=True)
class Side:
    """Of an equals sign. Its `value` has the learner's own names written out, whose keys are in `uses`."""

    text: str
    value: Expression
    line: int
    uses: Collection[str] = ()
    standing: Standing = Standing.UNCHECKED


class Ledger:
    """A false line is remembered as it was typed, so that what follows from it can be seen."""

    def __init__(self, goal: Goal) -> None:
        self._goal, self._scope = goal, goal.scope
        self.defined: dict[str, Side] = {}
        self.implied: dict[str, Side] = {}  # the derivatives of the learner's own functions
        self._slips: list[tuple[Side, Expression]] = []  # each with its true value
        self._equations: list[Side] = []  # that the answer does not satisfy, as left less right

    def read(self, text: str, line: int, forks: Forks | None = None) -> Side | None:
        """None if it has no value here, as E(Y) has not. Raises UserError if it cannot be read."""
        defined = {name: side.value for name, side in self.defined.items() if not self._goal.is_called(name)}
        read = self._scope.read(without_constant(text, [*self._scope.own, *self.defined]), defined, forks or Forks())
        if read is None or (read[1] and _size(read[0]) > _MOST_PARTS):
            return None
        return Side(text, self._scope.without_idle(read[0]) if read[1] else read[0], line, read[1])

    def other_readings(self, side: Side) -> Iterator[Expression]:
        if len(side.text) <= _LONGEST_REREAD:
            others = other_readings(lambda forks: self.read(side.text, side.line, forks))
            yield from (each.value for each in others if each)

    def define(self, label: str, side: Side) -> None:
        name, argument = parted(key(label))
        if name and name not in map(key, self._scope.own):
            self.defined |= {name: side, key(label): side}
            true = self._goal.known.get(name)
            if true is not None and argument in true.symbols and self._goal.meaning(label) is None:
                return  # l(w) is l(v) at a point, and its slope in w is no score
            if (argument := argument or self._goal.parameter) in side.value.symbols:
                self.implied |= {each: replace(side, value=new) for each, new in _derived(name, argument, side.value)}

    def sources(self, side: Side, label: str, before: Side | None) -> Iterator[Side]:
        """What stands above, and this side either repeats or uses."""
        name = parted(key(label))[0]
        for each in (before, self.implied.get(name), self.defined.get(name)):
            if each and self._scope.agree(side.value, each.value, self._goal.optional(label)):
                yield each
        yield from (self.defined[each] for each in side.uses)

    def blame(self, side: Side, true: Expression, label: str, before: Side | None) -> int | None:
        """Note a false side, and return the number of a false line that explains it."""

        def suspects() -> Iterator[Side]:
            yield from self.sources(side, label, before)
            if true is self._goal.answer:
                yield from (each for each in self._solved() if self._goal.has_root(each.value, side.value))
            for slip, its_true in self._slips[::-1][:_LATEST]:
                if carries(self._scope, (slip.value, its_true), (side.value, true), self._goal.optional(label)):
                    yield slip
            yield from self._averaged(side, label)

        spoilt = self._spoilt
        source = next((each.line for each in suspects() if each.line in spoilt), None) if spoilt else None
        self._slips.append((side, true))
        return source

    def _averaged(self, side: Side, label: str) -> Iterator[Side]:
        """The lines from which this side comes by taking an expectation, or by setting the score's to zero."""
        scope, own = self._scope, self.implied | self.defined
        believed = {name: Side("", value, 0) for name, value in self._goal.known.items()} | own
        sources = [slip for slip, _ in self._slips[::-1][:_LATEST]]
        sources += [believed[name] for name in ("j", "l''") if name in believed]
        for name, said in believed.items():
            if mean := Mean.named(scope, name, said.value):
                for source in sources:
                    if self._spoilt & {source.line, said.line} and mean.leads(source.value, side.value):
                        yield from (source, said)
        if mean := Mean.named(scope, key(label), side.value):
            yield from (own[name] for name in SCORES if name in own and mean.annuls(own[name].value))

    def blame_equation(self, residual: Side) -> int | None:
        """Note a false equation, and return the number of a false line that has the same root."""
        unknown, spoilt = self._goal.unknown(residual.value), self._spoilt
        earlier = [each for each in self._solved() if each.line in spoilt]
        self._equations.append(residual)
        for each in earlier:
            renamed = each.value.substitute({self._goal.unknown(each.value): parse(unknown)})
            with suppress(UserError):  # some functions have no derivative
                if self._scope.share_root(renamed, residual.value, unknown, self._goal.answer):
                    return each.line
        return None

    @property
    def _spoilt(self) -> set[int]:
        return {each.line for each in (*self._equations, *(slip for slip, _ in self._slips))}

    def _solved(self) -> list[Side]:
        """What the learner may be setting to zero: their latest false equation, or their own score."""
        scores = (self.defined.get(name) or self.implied.get(name) for name in (*SCORES, f"dl/d{self._goal.parameter}"))
        return [
            *self._equations[-1:],
            *dict.fromkeys(replace(s, uses=()) for s in scores if s and self._goal.unknown(s.value)),
        ]


def _size(formula: Expression) -> int:
    """As it would be written, with each repeated part in full."""
    sizes: dict[int, int] = {}
    pending = [formula]
    while pending:
        if waiting := [each for each in pending[-1].operands if id(each) not in sizes]:
            pending += waiting
        else:
            node = pending.pop()
            sizes[id(node)] = 1 + sum(sizes[id(each)] for each in node.operands)
    return sizes[id(formula)]


def _derived(name: str, argument: str, value: Expression) -> Iterator[tuple[str, Expression]]:
    if name == "L":
        name, value = "l", logarithm(value)
        yield name, value
    with suppress(UserError):  # some functions have no derivative
        if argument:
            slopes = [value, value.derivative(argument)]
            slopes.append(slopes[1].derivative(argument))
            for each, order, sign in derivatives(name, argument):
                yield each, slopes[order] if sign > 0 else Expression("neg", (slopes[order],))
