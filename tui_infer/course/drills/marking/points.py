"""Samples and values of θ at which formulas are compared, and what it is for two formulas to agree there."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.one_parameter import Samples
from tui_infer.course.drills.model import SIZES, Model
from tui_infer.errors import UserError
from tui_infer.report.numbers import number

CONSTANTS = ("a", "b", "c")  # of a prior or an estimator
_TOLERANCE = 1e-6  # relative: ten times the error that a quadrature is trusted with
_FLOOR = 1e-9  # of a typical value, for the points at which one cancels to nothing
_ROUNDING = 1e-13  # of the largest value: less than this is not typical, since it may stand for 0
_MOSTLY = 0.8  # of the points: a right formula may overflow at the rest, as a product of factorials does
_FEW = 28
_FEWEST = 6  # points that can settle anything
_MOVES = np.array([0, -1, 0.8])  # of θ, to see what is free of it


class Undecided(UserError):
    """The numerics cannot tell whether a line is true."""


@dataclass(frozen=True, eq=False)
class Points:
    """A sample is a row of `y`, padded with nan. `theta` may have leading axes. `moved` has rows of other θ that the
    samples allow, `known` the values of other symbols, and `index` each sample's place among all the model's."""

    y: Array
    theta: Array
    moved: Array
    known: Mapping[str, Array]
    index: Integers

    @staticmethod
    @lru_cache(maxsize=8)
    def of(model: Model) -> "Points":
        y = np.vstack([np.pad(each.y, ((0, 0), (0, max(SIZES) - n)), constant_values=np.nan)
                       for n, each in zip(SIZES, model.samples, strict=True)])  # fmt: skip
        moved = across(model, lambda samples: samples.between(_MOVES))
        theta = across(model, lambda samples: samples.theta)
        drawn = np.random.default_rng(0).uniform(0.6, 4, (len(CONSTANTS), len(y)))
        constants = drawn[:, np.cumsum(np.diff(theta, prepend=theta[0]) != 0)]  # one value for each θ and n
        return Points(y, theta, moved, dict(zip(CONSTANTS, constants, strict=True)), np.arange(len(y)))

    @cached_property
    def n(self) -> Array:
        return np.sum(~np.isnan(self.y), axis=-1).astype(float)

    @cached_property
    def values(self) -> dict[str, Array]:
        """A bare y is the first observation."""
        return {"theta": self.theta, "y_i": self.y, "y": self.y[:, 0], "n": self.n, **self.known}

    def at(self, theta: Array) -> Self:
        return replace(self, theta=theta)

    def knowing(self, **known: Array) -> Self:
        return replace(self, known={**self.known, **known})

    def where(self, kept: Mask | slice) -> "Points":
        known = {name: values[kept] for name, values in self.known.items()}
        return Points(self.y[kept], self.theta[..., kept], self.moved[:, kept], known, self.index[kept])

    def thinned(self) -> "Points":
        """Few enough to afford a new quadrature at each, and still of every size and from all over the range."""
        return self.where(slice(None, None, -(-len(self.y) // _FEW) | 1))

    def plainest(self, among: Mask) -> int:
        """The sample that makes the best example: short, and with values that are neither tiny nor huge."""
        awkward = np.nanmax(np.abs(np.log10(np.where(self.y == 0, 1, np.abs(self.y)))), axis=1)
        return int(np.where(among, self.n + awkward, np.inf).argmin())

    def sample(self, at: int) -> str:
        return shown_sample(self.y[at, : int(self.n[at])])


def across(model: Model, function: Callable[[Samples], Array]) -> Array:
    """A function of the samples of each size, side by side."""
    return np.concatenate([function(each) for each in model.samples], axis=-1)


def shown_sample(y: Array) -> str:
    return f"({', '.join(number(each, 3) for each in y)})"


Value = Callable[[Points], Array]
Likeness = Callable[[Value, Points], Array]  # what is left of a quantity when all that may differ is taken out


def exactly(value: Value, points: Points) -> Array:
    return value(points)


def but_for_a_term(value: Value, points: Points) -> Array:
    """One that is free of θ."""
    values = np.broadcast_to(value(points.at(points.moved)), points.moved.shape)
    return values[1:] - values[0]


def but_for_a_factor(value: Value, points: Points) -> Array:
    """One that is free of θ."""
    values = np.broadcast_to(value(points.at(points.moved)), points.moved.shape)
    return values[1:] / values[0]


def but_for_a_constant(value: Value, points: Points) -> Array:
    """A positive factor that is the same over the whole range, and for every sample of one size."""
    values = value(points)
    _, first, size = np.unique(points.n, return_index=True, return_inverse=True)
    return values / np.abs(values[first][size])


def agree(typed: Array, true: Array, tolerance: float = _TOLERANCE) -> bool:
    """Whether they are equal wherever `true` is known. Raises Undecided if too little is, or `typed` has gaps."""
    typed, true = np.broadcast_arrays(typed, true)
    typed, true = typed[np.isfinite(true)], true[np.isfinite(true)]
    if len(true) < _FEWEST:
        raise Undecided("that cannot be worked out accurately for this model. It may be infinite.")
    finite, size = np.isfinite(typed), np.abs(true)
    typical = np.median(size[size > _ROUNDING * size.max()]) if size.any() and typed.any() else 1
    close = np.abs(typed - true) <= tolerance * size + _FLOOR * typical
    if not finite.all() and close[finite].all() and finite.mean() > 1 / 2:
        if finite.mean() > _MOSTLY:
            return True
        raise UserError("that agrees where it has a value, but for some samples it has none. Write it another way.")
    return bool(close.all())


def surely_agree(typed: Array, true: Array, tolerance: float = _TOLERANCE) -> bool:
    try:
        return agree(typed, true, tolerance)
    except UserError:
        return False
