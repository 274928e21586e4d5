"""The statistic and the direction of the most powerful test."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from tui_infer.core.one_parameter import Ordering, has_monotone_ratio, moving_edge, orderings
from tui_infer.course.answers import Judgement, Standing
from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.answers.wording import INEQUALITY
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.lines import Reading
from tui_infer.course.drills.marking.points import Points, shown_sample
from tui_infer.course.drills.marking.quantities import Quantity, without_value
from tui_infer.course.drills.marking.task import Slate
from tui_infer.course.drills.marking.terms import Term
from tui_infer.course.drills.skills.log_likelihood import to_loglik
from tui_infer.course.drills.worked import Move, NoClosedForm
from tui_infer.errors import UserError
from tui_infer.expressions import Forks, parse, rewrite

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation

_JOINT = r"⇒|;|,"
_SPELLINGS = [
    (r",? (where|with|for( some| a)?( constant)?) (cut_off|[ckC])\b.*", ""),
    (r"^(?:\w ?= ?)?\{(?:[xy] ?[:|])?(.*[<>≤≥].*)\}$", r"\1"),
    (r"(\b([Ww]e|and) )?\b[Rr]eject( H_?[0₀]| the null)?( (if and only if|iff?|when|for)\b)? ?", ""),
    (r"(?:^|(?<=[,;⇒] ))(?:large|big|high) (?:values of )?(.+)", r"\1 > cut_off"),
    (r"(?:^|(?<=[,;⇒] ))(?:small|low) (?:values of )?(.+)", r"\1 < cut_off"),
    (r",?( =)?( too)? (large|big|high)( enough)?$", " > cut_off"),
    (r",?( =)?( too)? (small|low)( enough)?$", " < cut_off"),
]
_CUT_OFF = re.compile(
    r"(?<![\w.])(cut_off|alpha|α|[ckCKqtz](_\{[^{}]*\}|_\([^()]*\)|_\w+|[\d₀-₉α*'′]+)?)(?![\w\u0304])"
)
_ABOUT_THETA = r"(θ|theta)(?![\d₀₁_h\u0302])|^(U|j|l'')(?!\()"  # as a line of working is, and a test is not
_MOSTLY = 0.8  # of the samples: those on which a statistic must have a value


class BestTest(Drill):
    """A statistic is right if it puts samples in the order that the likelihood ratio does."""

    skill, wanted = "best-test", ("test",)
    endings: ClassVar = {**Drill.endings, "0": parse("theta0"), "1": parse("theta1")}

    @cached_property
    def _is_monotone(self) -> bool:
        return has_monotone_ratio(self.law)

    @property
    def _upwards(self) -> bool:
        return not self.seed % 2

    @property
    def _sign(self) -> str:
        return ">" if self._upwards else "<"

    @cached_property
    def _orderings(self) -> list[Ordering]:
        return orderings(self.law, self._upwards)

    def obstacle(self) -> str:
        if self.law.moves and not self._is_monotone:
            return "The support moves with θ, and the likelihood ratio is not monotone in any one extreme."
        return ""

    @property
    def request(self) -> str:
        if self._is_monotone:
            test = f"the uniformly most powerful test of θ = θ₀ against θ {self._sign} θ₀ that a monotone ratio gives"
        else:
            test = f"the most powerful test of θ = θ₀ against θ = θ₁, where θ₁ {self._sign} θ₀"
        return f"Find {test}. Give its statistic, and say whether it rejects above or below a cut-off c."

    @property
    def hints(self) -> Sequence[str]:
        first = "By Neyman and Pearson's lemma, the best test against one θ₁ rejects when L(θ₁)/L(θ₀) is large."
        if self.law.moves:
            return [first, "Which samples are possible under one of θ₀ and θ₁, but not under the other?"]
        last = f"The data enter through one statistic. With θ₁ {self._sign} θ₀, what is the sign of its coefficient?"
        return [
            first,
            "Take logs. Terms that are free of the data can go into the cut-off.",
            *[last] * self._is_monotone,
        ]

    def how_to_type(self) -> str:
        return f"Type an inequality such as sum(y_i^2) < c{'' if self._is_monotone else ', using theta0 and theta1'}."

    def in_our_letters(self, text: str) -> str:
        """A c or k that stands alone is the cut-off, even if a typed model has the letter too."""
        return super().in_our_letters(re.sub(r"([<>≤≥]=? ?)[ck](?= *($|,| where))", r"\1cut_off", text))

    def rewritten(self, text: str) -> str:
        return rewrite(text, _SPELLINGS).strip()

    def points(self, key: Key) -> Points:
        points = super().points(key)
        null, alternative = np.sort(points.moved[:2], axis=0)[:: 1 if self._upwards else -1]
        return points.knowing(theta0=null, theta1=alternative)

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        return {"test": _Undirected("the test", without_value)}

    def _region(self, text: str, slate: Slate) -> tuple[Term, str] | None:
        """The statistic, and > or <, if the text compares a function of the data with something free of them."""
        reading = Reading(self, self._key, slate, Forks())

        def is_known(name: str) -> bool:
            return name in slate.defined or name in (self.model.variable, f"{self.model.variable}_i")

        def read(side: str) -> Term:
            kept = _CUT_OFF.sub(lambda found: found[0] if is_known(found[0]) else "(1/3)", side)
            return reading.read(split_outside_brackets("=", kept)[-1])

        first, sign, second = split_outside_brackets(INEQUALITY, text, keep=True)
        left, right = read(first), read(second)
        has_data = [each.uses("y", "y_i", "theta_hat") for each in (left, right)]
        if not any(has_data):
            return None
        if all(has_data) or left.uses("theta") or right.uses("theta"):
            raise UserError("put the data on one side, and a cut-off c on the other. Neither can have θ in it.")
        return (left if has_data[0] else right), ">" if (sign in ">≥") == has_data[0] else "<"

    def shown(self, text: str, slate: Slate) -> str:
        lead, test = _parts(text)
        if region := test and self._region(test, self.judged(lead, 0, slate)[1] if lead else slate):
            return f"reject if {region[0]} {region[1]} c"
        return super().shown(text, slate)

    def judged(self, text: str, number: int, slate: Slate) -> tuple[Judgement, Slate]:
        lead, test = _parts(text)
        before, after = self.judged(lead, number, slate) if lead else (None, slate)
        if before and before.standing is Standing.WRONG:
            return before, after
        if not (region := test and self._region(test, after)):
            return super().judged(text, number, slate)
        term, sign = region
        if flaw := self._flaw(term, 1 if sign == ">" else -1):
            return Judgement(Standing.WRONG, flaw), after
        if not term.is_explicit:
            return Judgement(Standing.TRUE, self.shortfall(term)), after
        if self._is_monotone and term.uses("theta1"):
            return Judgement(Standing.TRUE, "True. Now show that one test serves for every θ₁: take θ₁ out."), after
        return Judgement(Standing.ANSWER), after

    def _flaw(self, term: Term, sign: int) -> str:
        if term.uses("theta_hat", "y"):
            raise UserError("write the statistic out for the whole sample, as in sum(y_i) or ybar.")
        found = {}
        for each in self._orderings:
            null, alternative = (np.full(len(each.y), theta) for theta in (each.null, each.alternative))
            known = {"theta0": null, "theta1": alternative}
            values = sign * term(Points(each.y, null, null[None], known, np.arange(len(null))))
            if np.isnan(values).mean() > 1 - _MOSTLY:
                raise UserError("that has no value for many samples. Write it another way.")
            disorder = each.disorder(values)
            found[disorder.kind if disorder else ""] = disorder
        if found.keys() - {"tied"} == {"backwards"}:
            return "The statistic will do, but the direction is wrong: those are the samples that favour θ₀."
        if disorder := found.get("crossed") or found.get("backwards") or found.get("tied"):
            samples = f"{shown_sample(disorder.first)} and {shown_sample(disorder.second)}"
            if disorder.kind == "tied":
                raise UserError(f"that cannot tell apart the samples {samples}, as the likelihood ratio does.")
            return f"That does not rank samples as the likelihood ratio does: compare {samples}."
        return ""

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        yield from to_loglik(algebra)
        write, lemma = algebra.write, "By Neyman and Pearson's lemma, the best test rejects when this is large"
        if (side := moving_edge(self.law)) is not None:
            edge = write(algebra.edges[side][0])
            yield Move(
                f"Where both are positive, the ratio of two likelihoods is free of the data. But when {edge} is "
                f"{'small' if side else 'large'} enough, only the {'smaller' if side else 'larger'} θ is possible. So "
                f"the ratio is monotone in {edge}, and by Karlin and Rubin's theorem the test rejects when",
                f"{edge} {self._sign} c",
            )
            return
        null, alternative = algebra.symbol("θ₀"), algebra.symbol("θ₁")
        yield Move("The log of the likelihood ratio is", f"l(θ₁) − l(θ₀) = {write(algebra.rise(null, alternative))}")
        if not self._is_monotone:
            varying = algebra.rise(null, alternative, data_only=True)
            yield Move(f"{lemma}. With any constant taken into the cut-off, that is when", f"{write(varying)} > c")
            return
        phi, t, _ = algebra.canonical
        low, high = (phi.subs(algebra.theta, theta) for theta in self.law.thetas[:2])
        if not (high - low).is_real:
            raise NoClosedForm
        is_positive, total = bool(high > low) == self._upwards, write(algebra.summed(t))
        yield Move(
            f"{lemma}. For every θ₁ {self._sign} θ₀ the coefficient of {total} is "
            f"{'positive' if is_positive else 'negative'}, so one test is best against them all. It rejects when",
            f"{total} {'>' if is_positive else '<'} c",
        )


def _parts(text: str) -> tuple[str, str]:
    """What leads up to a test, as in "T = Σy, so T > c", and the test. Both are empty if there is none."""
    *lead, last = split_outside_brackets(_JOINT, text, keep=True)
    if len(split_outside_brackets(INEQUALITY, last)) != 2 or re.search(_ABOUT_THETA, last):
        return "", ""
    return " ".join(lead[:-1]).strip(" ,;⇒"), last


class _Undirected(Quantity):
    def check(self, term: Term, points: Points, given: Mapping[str, Term]) -> None:
        raise UserError("say when the test rejects, as in sum(y) > c.")
