"""A minimal sufficient statistic."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers import Judgement, Standing
from tui_infer.course.answers.brackets import split_outside_brackets, unwrapped
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.lines import Reading
from tui_infer.course.drills.marking.points import shown_sample
from tui_infer.course.drills.marking.quantities import Quantity, without_value
from tui_infer.course.drills.marking.task import Slate
from tui_infer.course.drills.marking.terms import Term
from tui_infer.course.drills.skills.log_likelihood import to_loglik
from tui_infer.course.drills.worked import Move
from tui_infer.errors import UserError
from tui_infer.expressions import Expression, Forks, other_readings, parse, rewrite, spelt_out

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation


_WORKING = re.compile(r"(L|l|l''|f|log f|U|u|j|i|i1|θ̂|theta_?hat|E|var)(\([^=]*\))? ?[=∝]|[^.…]*[<>≤≥][^.…]*$")
_DOTS = r"(\.\.\.?|…)"
_WHOLE_SAMPLE = [
    (
        r"(the )?(vector of |set of )?(order(ed)? (statistics?|sample|data|values)|sorted (sample|data))( of y)?",
        "sorted(y)",
    ),
    (rf"[xy]_?\{{?[(₍][1₁][)₎][^=]*{_DOTS}[^=]*?[(₍][nₙ][)₎]\}}?", "sorted(y)"),
    (rf"^\(?[xy]_?[1₁],[^=]*{_DOTS}, ?[xy]_?[nₙ]\)?$|(the )?(whole|entire|full) (sample|data)", "y"),
    (r" = (a )?(minimal )?sufficient.*|^(the )?(a )?(minimal )?sufficient statistic(:| =)", ""),
]
_SORTED = re.compile(r"sort(?:ed)?\((.*)\)")
_ANSWER_NAMES = ("T", "t", "S", "s")
_OF_THE_DATA = ("n", "y", "ybar", "xbar", "sum", "prod", "mean", "median", "max", "min")
_MOST_PARTS = 8


@dataclass(frozen=True)
class _Part:
    term: Term
    is_sorted: bool

    def __str__(self) -> str:
        return f"sorted({self.term})" if self.is_sorted else str(self.term)

    def __call__(self, y: Array) -> Array:
        if self.term.uses("y"):
            values = self.term.formula.evaluate({"y": y, "n": y.shape[-1]})
            return np.sort(values, axis=-1) if self.is_sorted else values
        return np.broadcast_to(self.term.formula.evaluate({"y_i": y, "n": y.shape[-1]}), y.shape[:-1])[..., None]


class Sufficient(Drill):
    skill, wanted = "sufficient", ("T",)
    request = "Give a minimal sufficient statistic for θ."
    hints = (
        "Write down the log likelihood, with the values of θ at which the likelihood is positive.",
        "What must you know of the sample to draw it, apart from its height? That much is sufficient.",
        "It is minimal if you could read it back from the drawing. If no few sums will do, try sorted(y).",
    )

    def how_to_type(self) -> str:
        return "Type a statistic such as sum(y_i^2), a tuple such as (median(y), ybar), or sorted(…)."

    @cached_property
    def letters(self) -> Mapping[str, Expression]:
        return {"s": parse("sqrt(Σ(yᵢ − ȳ)²/(n − 1))", [], sample="y"), **super().letters}

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        return {"T": Quantity("a minimal sufficient statistic", without_value)}

    def rewritten(self, text: str) -> str:
        return rewrite(text, _WHOLE_SAMPLE, re.IGNORECASE).strip()

    def shown(self, text: str, slate: Slate) -> str:
        if _WORKING.match(text):
            return super().shown(text, slate)
        parts = self._parts(text, slate, Forks())
        return f"({', '.join(map(str, parts))})" if parts[1:] else str(parts[0])

    def judged(self, text: str, number: int, slate: Slate) -> tuple[Judgement, Slate]:
        if _WORKING.match(text):
            return super().judged(text, number, slate)
        parts = self._parts(text, slate, Forks())
        name = found[1] if (found := re.match(r"([A-Za-z]\w*)(\([^=]*\))? ?=", spelt_out(text))) else ""
        is_own = not parts[1:] and name not in ("", *_OF_THE_DATA, *_ANSWER_NAMES)
        if is_own and not parts[0].is_sorted:
            slate = replace(slate, defined={**slate.defined, name: parts[0].term.formula})
        if not (flaw := self._flaw(parts)):
            return Judgement(Standing.ANSWER), slate
        if is_own:
            return Judgement(Standing.UNCHECKED, f"That is taken to define {name}."), slate
        for other in other_readings(lambda forks: self._parts(text, slate, forks)):
            with suppress(UserError):
                if list(map(str, other)) == list(map(str, parts)) or self._flaw(other):
                    continue
                return Judgement(
                    Standing.UNREAD, f"That can also be read as {', '.join(map(str, other))}. Add brackets."
                ), slate
        return Judgement(Standing.WRONG, flaw), slate

    def _parts(self, text: str, slate: Slate, forks: Forks) -> list[_Part]:
        items = split_outside_brackets(r",|;|\band\b", unwrapped(split_outside_brackets("=", text)[-1]))
        if text.count("=") > 1 and len(split_outside_brackets(r",|;|\band\b", text)) > 1:
            items = split_outside_brackets(r",|;|\band\b", text)  # each has a name of its own
        if len(items) > _MOST_PARTS:
            raise UserError(f"a statistic may have {_MOST_PARTS} parts here.")
        reading, parts = Reading(self, self._key, slate, forks), []
        for item in (split_outside_brackets("=", each)[-1] for each in items):
            inner = _SORTED.fullmatch(item)
            parts.append(_Part(reading.read(inner[1] if inner else item), bool(inner)))
        if not all(each.term.is_explicit and not each.term.uses("theta_hat") for each in parts):
            raise UserError("write the statistic out, in terms of the data.")
        if any(each.term.uses("y") and each.term.uses("y_i") for each in parts):
            raise UserError("that mixes one observation with a sum. Give each as a part of its own.")
        return parts

    def _flaw(self, parts: list[_Part]) -> str:
        if any(each.term.uses("theta") for each in parts):
            return "A statistic is a function of the data alone: it cannot have θ in it."
        try:
            pair = self.model.sufficiency.counterexample(lambda y: np.concatenate([each(y) for each in parts], axis=-1))
        except ArithmeticError:
            raise UserError(
                "that could not be settled: for some samples it has no value. Write it another way."
            ) from None
        if pair is None:
            return ""
        samples = f"the samples {shown_sample(pair.first)} and {shown_sample(pair.second)}"
        if not pair.proportional:
            return f"That is not sufficient: it is the same for {samples}, but their likelihoods differ in shape."
        return f"That is sufficient, but not minimal: it tells apart {samples}, whose likelihoods are proportional."

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        yield from to_loglik(algebra)
        write = algebra.write
        if algebra.products is None:
            reason = "θ cannot be brought outside the sum, and no few totals settle l. Its shape gives back"
            if self.accepts("sorted(y)"):
                yield Move(f"{reason} every observation, though not their order. So", "T = sorted(y)")
            elif self.accepts("sorted(|y|)"):
                yield Move(
                    f"{reason} the size of every observation, though not their signs or order. So", "T = sorted(|y|)"
                )
            else:
                part = write(algebra.inner_statistic)
                yield Move(f"{reason} {part} for every observation, and no more. So", f"T = sorted({part})")
            return
        sums = [write(algebra.summed(t)) for t in algebra.statistics]
        parts = [*sums, *self._extremes(algebra, within_range=False)]
        if self.law.moves and not self.accepts(", ".join(parts)):
            parts = [*sums, *self._extremes(algebra, within_range=True)]
        reason = (
            f"The data enter only through {' and '.join(parts)}, so samples that agree in that much "
            "have proportional likelihoods. Otherwise the ratio of two likelihoods changes with θ. So"
        )
        yield Move(reason, f"T = ({', '.join(parts)})" if parts[1:] else f"T = {''.join(parts)}")

    def _extremes(self, algebra: Derivation, within_range: bool) -> Iterator[str]:
        """What sets each edge of the likelihood. Beyond the range, one edge is as good as another."""
        sides = (("max", self.model.range.low), ("min", self.model.range.high))
        for (tightest, bound), edges in zip(sides, algebra.edges, strict=True):
            for edge in edges:
                if within_range:
                    yield f"{tightest}({algebra.write(edge)}, {bound})"
                else:
                    yield algebra.write(edge) if len(edge.free_symbols) > 1 else str(*edge.free_symbols)
