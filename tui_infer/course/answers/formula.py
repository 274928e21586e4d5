"""A formula as the answer."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers.calculated import Calculated
from tui_infer.course.answers.closeness import Closeness
from tui_infer.course.answers.derivation import Derivation
from tui_infer.course.answers.ledger import Goal
from tui_infer.course.answers.mistakes import name_mistake
from tui_infer.course.answers.numerals import with_decimal_points
from tui_infer.course.answers.quantities import key, names_asked_for
from tui_infer.course.answers.question import NOT_IT, Mark, Verdict, unmarked
from tui_infer.course.answers.sampling import FEWEST_POINTS, ROUNDING, Sample, Values, is_rounded
from tui_infer.course.answers.sides import Scope
from tui_infer.course.answers.statements import Statement
from tui_infer.course.answers.wording import INEQUALITY, without_constant
from tui_infer.course.answers.working import mark_working, split_working
from tui_infer.errors import UserError
from tui_infer.expressions import EACH, Expression, Forks, parse

_VERY_CLOSE = 2e-3  # relative: a wrong formula this near is an approximation, and is told so
_DECIMAL = re.compile(r"[0-9]*\.[0-9]+")
_MOST_DECIMALS = 4
_A_SUM = re.compile(r"[Σ∑Π∏]|\b(sum|prod)(?![a-z])(?!\(d[a-z])")
_NATURAL_ENDS = (-np.inf, 0, 1, np.inf)


@dataclass(frozen=True)
class _Reading:
    formula: Expression
    sample: Sample
    typed: Expression  # before the root of a variance was written as one

    @cached_property
    def sampled(self) -> Values:
        return self.sample.evaluate(self.formula)


@dataclass(frozen=True, kw_only=True)
class Formula(Calculated[str, _Reading]):
    """`symbols` gives each symbol's range, over which formulas are compared by value.

    With `up_to_constant_in`, the answer may be out by a term that is free of that parameter, or of those parameters.

    `sample` gives the range of the observations, as {"y": (0.5, 4)}. Then n, ȳ and sums over the sample may be typed,
    and `statistics` says what any of the symbols stand for, as {"t": "sum(y)"}. `defined` has letters that are short
    for formulas in the symbols, as {"Z": "ybar sqrt(n)"}.

    The learner may show working. `known` has what its lines can be held to, as {"l(mu)": "t log(mu) - n mu"}, which
    gives the score and the observed information too. `called` has names for the answer that the prompt does not give.
    """

    kind = "formula"

    symbols: Mapping[str, tuple[float, float]]
    up_to_constant_in: str | Sequence[str] | None = None
    sample: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    statistics: Mapping[str, str] = field(default_factory=dict)
    defined: Mapping[str, str] = field(default_factory=dict)
    known: Mapping[str, str] = field(default_factory=dict)
    called: Sequence[str] = ()
    one_line: bool = False

    @property
    def takes_working(self) -> bool:
        return not self.one_line

    @property
    def _parameters(self) -> Sequence[str]:
        names = self.up_to_constant_in or ()
        return [names] if isinstance(names, str) else names

    @cached_property
    def _sample(self) -> Sample:
        return self._scope.points(parameters=self._parameters)

    @cached_property
    def _scope(self) -> Scope:
        statistics = {name: parse(text, (), sample=self.sample) for name, text in self.statistics.items()}
        spellings = dict(
            (f"{root}2", parse(f"{root}²")) if root in self.symbols else (root, parse(f"√{root}2"))
            for root in self._spreads
        )
        spellings |= {name: parse(text, self.symbols, sample=self.sample) for name, text in self.defined.items()}
        constants = ["e"] if re.search("1 − π|π is", self.prompt) else ["e", "pi"]  # π may be a probability
        working = " ".join(self.known.values())
        return Scope(self.symbols, self._parameters, self.sample, statistics, spellings, constants, working)

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        if self.one_line:
            return super()._mark(text, earlier)
        lines = split_working(text)
        is_broken = lines[1:] and all(line.text[0] in "-−" and "=" not in line.text for line in lines[1:])
        if is_broken and (whole := self._mark(" ".join(text.split()), earlier)).verdict is Verdict.RIGHT:
            return whole
        return mark_working(text, self._derivation(text, earlier))

    def _derivation(self, text: str, earlier: Mapping[str, str] = {}) -> Derivation:
        @cache
        def mark_alone(line: str) -> Mark:
            try:
                return Calculated._mark(self, line, earlier)
            except UserError as error:
                return unmarked(error)

        names = {*names_asked_for(self.prompt), *map(key, self.called)} - {*map(key, self.known)}
        traps = [self._target(trap.answer).formula for trap in self.traps]
        goal = Goal(self._target(self.answer).formula, names, self._known, traps, self._scope, mark_alone)
        return Derivation(goal, split_working(text))

    def known_in(self, working: str) -> list[str]:
        """The names of the `known` quantities whose values the working gives."""
        return self._derivation(working).given() if working and self.known else []

    @cached_property
    def _known(self) -> dict[str, Expression]:
        read = {name: self._scope.read(text, {}, Forks()) for name, text in self.known.items()}
        if unread := [name for name, found in read.items() if not found]:
            raise UserError(f"the known {unread[0]} is not a formula.")
        return {name: found[0] for name, found in read.items() if found}

    def _read_back(self, text: str) -> str:
        with suppress(UserError):
            if not self.one_line and (derivation := self._derivation(text)).ends_in_a_step:
                return derivation.shown()
        return self._last_line(text, Derivation.shown)

    def _value_text(self, text: str) -> str:
        return self._last_line(text, lambda derivation: str(derivation.value()))

    def _last_line(self, text: str, as_working: Callable[[Derivation], str]) -> str:
        if self.one_line:
            return super()._read_back(text)
        try:
            return super()._read_back(split_working(text)[-1].claim)
        except UserError:
            with suppress(UserError):
                return as_working(self._derivation(text))
            raise

    @cached_property
    def _names(self) -> list[str]:
        return list(dict.fromkeys([*self.symbols, *self.statistics, *self.defined]))

    def how_to_type(self) -> str:
        optional = f" Terms free of {' and '.join(self._parameters)} are optional." if self._parameters else ""
        names = ", ".join(dict.fromkeys([*self._names, *(["n"] if self.sample else [])]))
        if self.sample and not self.statistics:
            letter = next(iter(self.sample))
            names += f" and the sample, as in {letter}bar or sum({' '.join(each + EACH for each in self.sample)}^2)"
        return f"Type a formula in {names}.{optional}"

    def _statement(self, text: str, forks: Forks) -> Statement[_Reading]:
        if self._parameters:
            text = without_constant(text, self.symbols)
        return super()._statement(text, forks)

    @cached_property
    def _spreads(self) -> list[str]:
        """Where just one of a variance (sigma2) and its root is a symbol, the other may be typed too."""
        roots = [root for root in ("sigma", "tau", "s") if f"{root}1" not in self.symbols]
        return [root for root in roots if (root in self.symbols) != (f"{root}2" in self.symbols)]

    def _value(self, text: str, forks: Forks) -> _Reading:
        others = self._scope.spellings
        text, names = with_decimal_points(text, forks), [*self._names, *others]
        if self._parameters and not self.sample and _A_SUM.search(text):
            typed = parse(text, names, forks, sample="yx")
            formula = self._without_data(typed, names)
        else:
            formula = typed = parse(text, names, forks, self.sample)
        return _Reading(formula.substitute(others) if others else formula, self._sample, typed)

    def _without_data(self, formula: Expression, names: Sequence[str]) -> Expression:
        """Where the question declares no sample, a sum over one can only be an optional term, such as Σ log(yᵢ!)."""
        if formula.symbols <= {*names}:
            return formula
        if formula.symbols.isdisjoint(self._parameters):
            return parse("0")
        if formula.head in ("+", "neg"):
            return Expression(formula.head, tuple(self._without_data(each, names) for each in formula.operands))
        raise UserError(
            f"write the terms that involve {' or '.join(self._parameters)} with just {', '.join(self.symbols)}. "
            "A sum over the data may stand only as a term of its own."
        )

    @cached_property
    def _target(self) -> Callable[[str], _Reading]:
        """Reads an author's formula, once."""
        return cache(self._read)

    def _shown(self, reading: _Reading) -> str:
        return str(reading.typed.substitute({f"{root}2": parse(f"{root}²") for root in self._spreads}))

    def _is_same(self, first: _Reading, second: _Reading, rounding: bool) -> bool:
        rounded = rounding and (is_rounded(first.formula) or is_rounded(second.formula))
        return self._sample.agree(first.sampled, second.sampled, ROUNDING if rounded else None)

    def _finest(self, readings: Sequence[_Reading]) -> _Reading:
        return next((each for each in reversed(readings) if not is_rounded(each.formula)), readings[-1])

    def _holds(self, condition: str, reading: _Reading) -> bool:
        """An inequality must hold all over the ranges. They do not say where a symbol's values end, so a number in it
        must be a natural end, or one at which the formula itself ends."""
        parts = re.split(f"({INEQUALITY})", condition)
        try:
            sides = [self._value(side, Forks()).formula for side in parts[::2]]
        except UserError:
            return False

        def is_true(left: Expression, sign: str, right: Expression) -> bool:
            low, high = (left, right) if sign in "<≤" else (right, left)
            ordered = np.all(low.evaluate(self._sample.points) <= high.evaluate(self._sample.points))
            return bool(ordered) and is_end(left, right) and is_end(right, left)

        def is_end(end: Expression, other: Expression) -> bool:
            if end.symbols or (value := float(end.evaluate({}))) in _NATURAL_ENDS:
                return True
            return not np.isfinite(reading.formula.evaluate({**self._sample.points, other.name: value})).any()

        return len(sides) > 1 and all(map(is_true, sides, parts[1::2], sides[1:]))

    def _written(self, target: str, style: str = ".6g") -> str:
        return target

    def _carried(self, text: str) -> str:
        return f"({text})"

    def _closeness(self, reading: _Reading, target: str) -> Closeness:
        return Closeness.EQUAL if self._sample.agree(reading.sampled, self._target(target).sampled) else Closeness.FAR

    def _judged(self, text: str, reading: _Reading, follows: Sequence[str]) -> Mark:
        mark = super()._judged(text, reading, follows)
        if mark.verdict is Verdict.WRONG and self._is_right_but_for_rounding(text):
            return Mark(Verdict.UNMARKED, "Right but for a rounded constant. Type it exactly, as 1/3 or log(2).")
        return mark

    def _is_right_but_for_rounding(self, text: str) -> bool:
        """Whether the answer is within reach of its decimals, each moved by half a unit in its last place."""
        decimals = [found for found in _DECIMAL.finditer(text) if len(found[0].replace(".", "").lstrip("0")) >= 3]
        if not 0 < len(decimals) <= _MOST_DECIMALS:
            return False
        typed = self._read(text).sampled
        moved = (self._read(f"{text[: found.end()]}5{text[found.end() :]}").sampled for found in decimals)
        with np.errstate(all="ignore"):
            reach = sum(self._sample.gap(each, typed) for each in moved)
            return bool((self._sample.gap(typed, self._target(self.answer).sampled) <= 1.01 * reach).all())

    def _diagnosis(self, reading: _Reading) -> str | None:
        true = self._target(self.answer)

        def matches(mistaken: Array, tolerance: float | None = None) -> bool:
            return self._sample.agree(reading.sampled, replace(true.sampled, values=mistaken), tolerance)

        if not np.isfinite(reading.sampled.values).any():
            return "That has no finite value here. Look for division by zero, or the root or log of a negative number."
        if named := name_mistake(matches, true.sampled.values, self._sample.points.get("n")):
            return named
        if self._is_right_but_for_n(reading, true):
            return "Nearly: n is out by one. Check where it should be n, and where n − 1 or n + 1."
        if matches(true.sampled.values, tolerance=_VERY_CLOSE):
            return "Very close, but not equal."
        absent = [name for name in self.symbols if name not in reading.formula.symbols]
        if self.sample:  # which may bring in n, or a statistic, under another name
            absent = [name for name in absent if name != "n" and name not in self.statistics]
        if missing := [name for name in absent if self._needs(name, true)]:
            return f"{NOT_IT} The answer depends on {' and '.join(missing)}, and yours does not."
        return None

    def _is_right_but_for_n(self, reading: _Reading, true: _Reading) -> bool:
        if "n" not in reading.formula.symbols:
            return False
        shifted = (reading.formula.substitute({"n": parse(text)}) for text in ("n - 1", "n + 1"))
        return any(self._sample.agree(self._sample.evaluate(each), true.sampled) for each in shifted)

    def _needs(self, name: str, true: _Reading) -> bool:
        """Whether the symbol matters to the answer, and is not just in a term that cancels or may be dropped."""
        held = true.formula.substitute({name: sum(self.symbols[name]) / 2})
        return not self._sample.agree(self._sample.evaluate(held), true.sampled)

    def _flaw(self, target: str) -> str | None:
        try:
            sampled = self._target(target).sampled
        except UserError as error:
            return f"cannot be read: {error}"
        if np.sum(~np.isnan(sampled.values).any(axis=0) & ~sampled.lost) < 2 * FEWEST_POINTS:
            return "has no value (nan, or overflow) over most of the symbols' ranges"
        return None

    def _faults_of_form(self) -> Iterator[str]:
        faults = [f"{name} has no range in symbols" for name in self._parameters if name not in self.symbols]
        for name, (low, high) in {**self.symbols, **self.sample}.items():
            if not -np.inf < low < high < np.inf:
                faults.append(f"the range of {name} must be finite, with its lower end first")
        yield from faults or super()._faults_of_form()

    def _faults_of_marking(self) -> Iterator[str]:
        yield from super()._faults_of_marking()
        if self._parameters and self.mark("0") == self.mark(self.answer):
            yield f"the answer is free of {' and '.join(self._parameters)}, so any constant is marked right"
