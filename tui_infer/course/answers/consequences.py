"""Whether a false line is what an earlier false line leads to."""

import re
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers.sampling import FEWEST_POINTS, Sample, Values
from tui_infer.course.answers.sides import Scope
from tui_infer.expressions import EACH, Expression

_POWERS = (1, -1, 2, -2, 0.5, -0.5)
_A_MEAN = re.compile(r"E\(([A-Za-z])(?:i|1)?([2-4]?)\)")  # as a key spells E(Y) or E(Yᵢ²)
_CANCELLED = 1e-9  # relative: what rounding leaves of terms that cancel


@np.errstate(all="ignore")
def carries(
    scope: Scope, slip: tuple[Expression, Expression], later: tuple[Expression, Expression], optional: list[str]
) -> bool:
    """Whether a later pair of a typed and a true value is out as an earlier pair is: by the same term, by a power of
    the same factor, or by what a logarithm or an exponential makes of these."""
    for parameters in ([], optional) if optional else ([],):
        points = scope.points(*slip, *later, parameters=parameters)
        typed, true = (each.evaluate(points.points) for each in slip)
        given, target = map(points.evaluate, later)
        terms = [typed - true, true - typed, *(k * np.log(typed / true) for k in _POWERS)]
        factors = [np.exp(typed - true), np.exp(true - typed), *((typed / true) ** k for k in _POWERS)]
        moved = [*(target.values + each for each in terms), *(target.values * each for each in factors)]
        if any(points.agree(given, Values(each, target.lost)) for each in moved):
            return True
    return False


@dataclass(frozen=True)
class Mean:
    """That a `power` of the variable with this `letter` has the expectation `value`.

    It decides the expectation of a formula only if the formula is linear in that power.
    """

    scope: Scope
    letter: str
    power: int
    value: Expression

    @classmethod
    def named(cls, scope: Scope, name: str, value: Expression) -> "Mean | None":
        found = _A_MEAN.fullmatch(name)
        return cls(scope, found[1], int(found[2] or 1), value) if found else None

    @np.errstate(all="ignore")
    def leads(self, formula: Expression, later: Expression) -> bool:
        """Whether `later` is the formula's expectation, or n times that, with either sign."""
        points = self.scope.points(formula, later, self.value)
        if (mean := self._of(formula, points)) is None:
            return False
        given = points.evaluate(later)
        multiples = (sign * size * mean for sign in (1, -1) for size in (1, points.points.get("n", 1)))
        return any(
            points.agree(given, Values(np.broadcast_to(each, given.values.shape), given.lost)) for each in multiples
        )

    @np.errstate(all="ignore")
    def annuls(self, formula: Expression) -> bool:
        """Whether the formula's expectation is zero."""
        points = self.scope.points(formula, self.value)
        mean = self._of(formula, points)
        return mean is not None and _vanishes(mean, np.nanmax(np.abs(formula.evaluate(points.points))))

    def _of(self, formula: Expression, points: Sample) -> Array | None:
        used = formula.substitute(self.scope.statistics) if self.letter.lower() in self.scope.sample else formula
        names = [self.letter.lower() + EACH, self.letter, self.letter.lower()]
        if not (symbol := next((name for name in names if name in used.symbols), "")):
            return None

        def at(powers: Array) -> Array:
            return used.evaluate({**points.points, symbol: powers ** (1 / self.power)})

        one = points.points[symbol] ** self.power
        other = one * np.random.default_rng(0).uniform(0.5, 1.5, one.shape)
        ends = at(one), at(other)
        if not _vanishes(ends[0] + ends[1] - 2 * at((one + other) / 2), np.abs(ends[0]) + np.abs(ends[1])):
            return None
        mean = np.asarray(self.value.evaluate(points.points))
        return at(0 * one + (mean[..., None] if symbol.endswith(EACH) else mean))  # a sample keeps its size


def _vanishes(values: Array, size: Array) -> bool:
    known = np.isfinite(values)
    return bool(known.sum() >= FEWEST_POINTS and (np.abs(values) <= _CANCELLED * size)[known].all())
