"""An estimator by the method of moments, and its efficiency."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.one_parameter import rational
from tui_infer.course.answers import Judgement, Standing
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.marking.key import EQUATION, Key
from tui_infer.course.drills.marking.lines import Reading
from tui_infer.course.drills.marking.points import (
    Points,
    Value,
)
from tui_infer.course.drills.marking.quantities import Mistake, Quantity
from tui_infer.course.drills.marking.task import Slate
from tui_infer.course.drills.marking.terms import ESTIMATE
from tui_infer.course.drills.model import FEWEST_THETAS
from tui_infer.course.drills.skills.averages import changes_steadily
from tui_infer.course.drills.skills.information import Information, by_integration, not_regular, with_information
from tui_infer.course.drills.worked import LEFT_UNSOLVED, Move, NoClosedForm
from tui_infer.errors import UserError
from tui_infer.expressions import Forks

if TYPE_CHECKING:
    from tui_infer.course.drills.symbolic import Derivation


_SCALES = (lambda x: x, np.exp, np.log, np.square)


class Moments(Drill):
    """Its samples are adjusted so that their moment is exactly that of a known θ, which is then the estimate."""

    skill = "moments"
    wanted: tuple[str, ...] = ("theta_hat",)
    endings: ClassVar = {**Drill.endings, "_tilde": ESTIMATE}

    @cached_property
    def power(self) -> int:
        """That of the first moment which identifies θ, or 0 if neither of the first two does."""
        for power in (1, 2):
            means = self._moment(self.law.thetas, power)
            means = means[np.isfinite(means)]
            if len(means) >= FEWEST_THETAS and changes_steadily(means):
                return power
        return 0

    def _moment(self, theta: Array, power: int) -> Array:
        return self.law.expect(lambda y, _: y**power, theta)

    @property
    def _names(self) -> tuple[str, str]:
        """The moment, and the sample's."""
        return ("y", "ȳ") if self.power == 1 else ("y²", "Σyᵢ²/n")

    @cached_property
    def takes_equation(self) -> bool:
        thetas = self.law.many_thetas
        means = self._moment(thetas, self.power)
        with np.errstate(all="ignore"):
            fits = (
                rational(x(thetas), of(means), degree, degree) for x in _SCALES for of in _SCALES for degree in (1, 2)
            )
            return not any(fits)

    @property
    def request(self) -> str:
        otherwise = " If you find no closed form, give the equation." * self.takes_equation
        where = "" if np.isfinite(self._moment(self.law.thetas, self.power)).all() else ", where that is finite"
        return f"Find the moment estimator θ̃, which equates {self._names[1]} to E({self._names[0]}){where}.{otherwise}"

    @property
    def hints(self) -> Sequence[str]:
        return [
            f"Work out E({self._names[0]}) as a function of θ.",
            f"Set that equal to {self._names[1]}, and solve for θ.",
        ]

    def obstacle(self) -> str:
        return "" if self.power else "Neither E(y) nor E(y²) is finite and changes steadily with θ."

    def how_to_type(self) -> str:
        return f"Type theta_tilde = …, using {'ybar' if self.power == 1 else 'mean(y^2)'}."

    @cached_property
    def _points(self) -> Points:
        drawn = Points.of(self.model)
        y = self._adjusted(drawn)
        extremes = np.column_stack([np.fmin.reduce(y, axis=1), np.fmax.reduce(y, axis=1)])
        kept = replace(drawn, y=y).knowing(theta_hat=drawn.theta).where(self.law.margin(extremes, drawn.theta) >= 0)
        others = np.array([np.roll(kept.theta, 5 * turn) for turn in (1, 2, 3)])
        return replace(kept, theta=others[0], moved=others)

    @infinities_allowed
    def _adjusted(self, drawn: Points) -> Array:
        """Stretched from an end of the support, so as to stay within it, or else shifted."""
        wanted, own = self._moment(drawn.theta, self.power)[:, None], np.nanmean(drawn.y**self.power, axis=1)[:, None]
        if self.power == 2:
            return drawn.y * np.sqrt(wanted / own)
        low, high = self.law.ends(drawn.theta[:, None])
        end = np.where(np.isfinite(low) & ((wanted < own) | np.isinf(high)), low, high)
        return np.where(np.isfinite(end), end + (drawn.y - end) * (wanted - end) / (own - end), drawn.y + wanted - own)

    def points(self, key: Key) -> Points:
        return self._points.knowing(theta_hat=key.own_estimate(self._points)) if key.has_own_estimate else self._points

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        moment = Mistake(
            lambda at: np.nanmean(at.y**self.power, axis=1),
            f"That estimates E({self._names[0]}), which is not θ. Solve the equation for θ.",
        )
        return {"theta_hat": Quantity("the moment estimator", lambda at: at.known["theta_hat"], mistakes=[moment])}

    def judged(self, text: str, number: int, slate: Slate) -> tuple[Judgement, Slate]:
        """A wrong moment leads to an equation of its own."""
        judgement, after = super().judged(text, number, slate)
        if judgement.standing is Standing.WRONG and (found := re.fullmatch(r"E ?[(\[][^=]*=(?:.*=)?(.*)", text)):
            with suppress(UserError):
                gap = Reading(self, self._key, slate, Forks()).read(f"({found[1]}) - mean(y^{self.power})")
                after = replace(after, beliefs={**after.beliefs, EQUATION: gap})
        return judgement, after

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        mean = algebra.mean(algebra.y**self.power)
        yield self._to_mean(algebra)
        yield Move("Equate that to the sample's moment:", f"{algebra.write(mean)} = {self._names[1]}")
        own = algebra.summed(algebra.y**self.power) / algebra.n
        for root in algebra.solutions(mean - own)[1]:
            if self.accepts(line := f"θ̃ = {algebra.write(algebra.of_means(root))}"):
                yield Move("Solve for θ:", line)
                return
        if not self.takes_equation:
            raise NoClosedForm
        yield Move(LEFT_UNSOLVED)

    def _to_mean(self, algebra: Derivation) -> Move:
        t = algebra.y**self.power
        line = f"E({self._names[0]}) = {algebra.write(algebra.mean(t))}"
        if algebra.is_exponential and algebra.statistics == [t]:
            return Move(f"One observation's score is {algebra.write(algebra.unit_score)}. That has mean zero, so", line)
        return Move(f"{by_integration(self.law)} gives", line)


class Efficiency(Moments):
    skill, wanted = "efficiency", ("eff",)
    takes_equation = False

    @property
    def request(self) -> str:
        t, own = self._names
        where = "" if np.isfinite(self._variance(self.law.thetas)).all() else f", where var({t}) is finite"
        inside = ", for θ inside the range" * self.model.may_reach_a_bound
        return f"The estimator θ̃ equates {own} to E({t}). Give its asymptotic efficiency relative to θ̂{inside}{where}."

    @property
    def hints(self) -> Sequence[str]:
        t = self._names[0]
        return [
            f"Find E({t}) and var({t}).",
            f"By the delta method, n var(θ̃) tends to v, which is var({t}) over the squared slope of E({t}) in θ.",
            "For θ̂ the limit is n/i. The efficiency is that over v.",
        ]

    def obstacle(self) -> str:
        if reason := super().obstacle() or not_regular(self.law):
            return reason
        if np.isfinite(self._variance(self.law.thetas)).sum() < FEWEST_THETAS:
            return f"The variance of {self._names[0]} is not finite over enough of the range."
        return ""

    def how_to_type(self) -> str:
        return "Type eff = …, in theta."

    def rewritten(self, text: str) -> str:
        return re.sub(r"^(ARE|are|e|Eff|(the )?efficiency|eff\(\S+\)) ?=", "eff =", text)

    def _variance(self, theta: Array) -> Array:
        """The slope of a mean is its covariance with the score."""
        slope = self.law.expect(lambda y, at: y**self.power * self.law.score(y, at), theta)
        return self.law.expect(lambda y, _: y**self.power, theta, variance=True) / slope**2

    def quantities(self, key: Key) -> Mapping[str, Quantity]:
        v: Value = key.beliefs.get("v") or (lambda at: self._variance(at.theta))
        mistakes = [
            Mistake(lambda at: v(at) * key.unit_information(at), "That is upside down: an efficiency is at most 1."),
            Mistake(v, "That is the limit of n var(θ̃). Compare it with that for θ̂."),
        ]
        return {
            **super().quantities(key),
            "v": Quantity("the limit of n var(θ̃)", v),
            "eff": Quantity("the efficiency", lambda at: 1 / (v(at) * key.unit_information(at)), mistakes=mistakes),
        }

    def judged(self, text: str, number: int, slate: Slate) -> tuple[Judgement, Slate]:
        """A line may be about the maximum likelihood estimate instead."""
        found = super().judged(text, number, slate)
        if found[0].standing is Standing.WRONG and re.search("[=<>]", text) and not re.search("θ̃|tilde|eff", text):
            with suppress(UserError):
                if Information(self.model).judged(text, number, Slate())[0].standing is Standing.TRUE:
                    return Judgement(Standing.TRUE), slate
        return found

    def moves(self, algebra: Derivation) -> Iterator[Move]:
        write, t, name = algebra.write, algebra.y**self.power, self._names[0]
        slope, variance = algebra.tidy(algebra.mean(t).diff(algebra.theta)), algebra.variance(t)
        yield from with_information(algebra)
        yield Move("The moment estimator rests on", f"E({name}) = {write(algebra.mean(t))}")
        yield Move(
            "" if algebra.in_observed != [t] else "The moment estimator rests on that mean, and on",
            f"var({name}) = {write(variance)}",
        )
        v = algebra.tidy(variance / slope**2)
        yield Move(
            f"The slope of E({name}) in θ is {write(slope)}. By the delta method, n var(θ̃) tends to var({name}) over "
            "the square of that:",
            f"v = {write(v)}",
        )
        yield Move("For θ̂ the limit is n/i, and the efficiency is the ratio:", "eff = n/(i v)")
        efficiency = algebra.tidy((algebra.n / (algebra.information * v)).cancel())
        yield Move("", f"= {write(efficiency)}")
