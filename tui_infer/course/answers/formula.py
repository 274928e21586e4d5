"""A formula as the answer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers.calculated import Calculated
from tui_infer.course.answers.closeness import Closeness
from tui_infer.course.answers.mistakes import name_mistake
from tui_infer.course.answers.numerals import right_hand_side, with_decimal_points
from tui_infer.course.answers.question import Mark, Verdict
from tui_infer.course.answers.sampling import FEWEST_POINTS, Sample, Values
from tui_infer.errors import UserError
from tui_infer.expressions import Expression, parse

_DECIMAL = re.compile(r"[0-9]*\.[0-9]+")
_MOST_DECIMALS = 4
_PLUS_A_CONSTANT = re.compile(r"\+\s*([cC]|(?:a )?const(?:ant)?)$")


@dataclass(frozen=True)
class _Reading:
    formula: Expression
    sampled: Values


@dataclass(frozen=True, kw_only=True)
class Formula(Calculated[str, _Reading]):
    """`symbols` gives each symbol's range, over which formulas are compared by value.

    With `up_to_constant_in`, the answer may be out by a term that is free of that parameter, or of those parameters.
    """

    kind = "formula"

    symbols: Mapping[str, tuple[float, float]]
    up_to_constant_in: str | Sequence[str] | None = None

    @property
    def _parameters(self) -> Sequence[str]:
        names = self.up_to_constant_in or ()
        return [names] if isinstance(names, str) else names

    @cached_property
    def _sample(self) -> Sample:
        return Sample(self.symbols, self._parameters)

    def how_to_type(self) -> str:
        optional = f" Terms free of {' and '.join(self._parameters)} are optional." if self._parameters else ""
        return f"Type a formula in {', '.join(self.symbols)}.{optional}"

    def _parse(self, text: str) -> Expression:
        text = right_hand_side(text)
        if self._parameters and (found := _PLUS_A_CONSTANT.search(text)) and found[1] not in self.symbols:
            text = text[: found.start()]
        return parse(with_decimal_points(text), [*self.symbols, *self._roots])

    @cached_property
    def _roots(self) -> dict[str, str]:
        """Where a variance is a symbol (sigma2), its root is one too, so that σ² and σ⁴ can be typed."""
        roots = [root for root in ("sigma", "tau", "s") if self.symbols.keys().isdisjoint([root, f"{root}1"])]
        return {root: f"{root}2" for root in roots if f"{root}2" in self.symbols}

    def _read(self, text: str) -> _Reading:
        formula = self._parse(text).substitute({root: parse(f"√{square}") for root, square in self._roots.items()})
        return _Reading(formula, self._sample.evaluate(formula))

    def _read_back(self, text: str) -> str:
        return str(self._parse(text).substitute({square: parse(f"{root}²") for root, square in self._roots.items()}))

    def _written(self, target: str, style: str = ".6g") -> str:
        return target

    def _carried(self, text: str) -> str:
        return f"({text})"

    def _closeness(self, reading: _Reading, target: str) -> Closeness:
        return Closeness.EQUAL if self._sample.agree(reading.sampled, self._read(target).sampled) else Closeness.FAR

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        mark = super()._mark(text, earlier)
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
            return bool((self._sample.gap(typed, self._read(self.answer).sampled) <= 1.01 * reach).all())

    def _diagnosis(self, reading: _Reading) -> str | None:
        true = self._read(self.answer)

        def matches(mistaken: Array, tolerance: float | None = None) -> bool:
            return self._sample.agree(reading.sampled, replace(true.sampled, values=mistaken), tolerance)

        if not np.isfinite(reading.sampled.values).any():
            return "That has no finite value here. Look for division by zero, or the root or log of a negative number."
        if named := name_mistake(matches, true.sampled.values, self._sample.points.get("n")):
            return named
        if self._is_right_but_for_n(reading, true):
            return "Nearly: n is out by one. Check where it should be n, and where n − 1 or n + 1."
        if matches(true.sampled.values, tolerance=2e-3):
            return "Very close, but not equal."
        if missing := [
            name for name in self.symbols if name not in reading.formula.symbols and self._needs(name, true)
        ]:
            return f"That is not it. The answer depends on {' and '.join(missing)}, and yours does not."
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
            sampled = self._read(target).sampled
        except UserError as error:
            return f"cannot be read: {error}"
        if np.sum(~np.isnan(sampled.values).any(axis=0) & ~sampled.lost) < 2 * FEWEST_POINTS:
            return "has no value (nan, or overflow) over most of the symbols' ranges"
        return None

    def _faults_of_form(self) -> Iterator[str]:
        faults = [f"{name} has no range in symbols" for name in self._parameters if name not in self.symbols]
        for name, (low, high) in self.symbols.items():
            if not -np.inf < low < high < np.inf:
                faults.append(f"the range of {name} must be finite, with its lower end first")
        yield from faults or super()._faults_of_form()

    def _faults_of_marking(self) -> Iterator[str]:
        yield from super()._faults_of_marking()
        if self._parameters and self.mark("0") == self.mark(self.answer):
            yield f"the answer is free of {' and '.join(self._parameters)}, so any constant is marked right"
