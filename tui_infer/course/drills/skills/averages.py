"""An average over the sample for a question to be about: one whose mean and variance are simple, if any is."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.floats import TINY
from tui_infer.core.one_parameter import Law, rational
from tui_infer.course.drills.marking.points import Points
from tui_infer.expressions import Expression, compile_together, parse

NO_AVERAGE = "No simple average of the data has a finite variance, and a mean that changes steadily with θ."
_AVERAGES = {
    "y": "ȳ",
    "y²": "(Σyᵢ²)/n",
    "log y": "(Σ log yᵢ)/n",
    "y³": "(Σyᵢ³)/n",
    "1/y": "Σ(1/yᵢ)/n",
    "log(1 + y)": "{Σ log(1 + yᵢ)}/n",
}
_DEGREES = (3, 4)  # of the polynomials whose ratio is simple
_STEADY = 1e-9  # a relative change that is more than rounding


@dataclass(frozen=True)
class Average:
    """That of the function of one observation which is `named`."""

    law: Law
    named: str
    shown: str

    @cached_property
    def t(self) -> Expression:
        return parse(self.named)

    def moment(self, theta: Array, variance: bool = False) -> Array:
        t = compile_together([self.t])
        return self.law.expect(lambda y, _: t({"y": y})[0], theta, variance)

    def mean(self, points: Points) -> Array:
        return self.moment(points.theta)

    def variance(self, points: Points) -> Array:
        return self.moment(points.theta, variance=True)

    @property
    def is_informative(self) -> bool:
        means, variances = (self.moment(self.law.thetas, each) for each in (False, True))
        return bool(np.isfinite(variances).all()) and changes_steadily(means)

    @cached_property
    def is_simple(self) -> bool:
        thetas = self.law.many_thetas
        return all(rational(thetas, self.moment(thetas, each), *_DEGREES) for each in (False, True))


@lru_cache(maxsize=16)
def average_for(law: Law) -> Average | None:
    averages = [each for named, shown in _AVERAGES.items() if (each := Average(law, named, shown)).is_informative]
    return next((each for each in averages if each.is_simple), averages[0] if averages else None)


def changes_steadily(means: Array) -> bool:
    """Whether the means at successive θ all rise, or all fall."""
    steps = np.diff(means) / np.abs(means).max(initial=TINY)
    return bool(np.all(steps > _STEADY) or np.all(steps < -_STEADY))
