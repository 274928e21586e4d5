"""Comparing formulas by their values at points spread over the symbols' ranges."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.floats import TINY
from tui_infer.expressions import EACH, Expression, compile_together, per_observation, walk

POINTS = 240
FEWEST_POINTS = 24
ROUNDING = 5e-3  # relative: what a constant may be out by, at three figures
SIZES = (3, 10)  # of samples: odd and even, and small enough for a product not to overflow
# Equal formulas agree almost to the last bit wherever little cancels, and roughly everywhere. A near miss, however
# near, fails the first test; a formula that is wrong on part of the range fails the second.
_TIGHT, _SHARE_TIGHT = 1e-11, 1 / 3
_LOOSE, _FLOOR = 1e-6, 1e-13
_CAN_OVERFLOW = ("*", "/", "^", "exp", "factorial", "gamma", "dnorm")


@dataclass(frozen=True)
class Values:
    """A formula's values, and where they are `lost` because some part of it left the range of floating point."""

    values: Array
    lost: Mask


def is_rounded(formula: Expression) -> bool:
    """Whether it has a decimal such as 0.693, as opposed to 0.5."""
    return any(node.value * 16 % 1 and node.value not in (np.pi, np.e) for node in walk([formula]))


class Sample:
    """Fixed points, in two rows. The rows differ only in the `parameters`, if any, and then the change is compared.

    With `observations`, each point has a sample too, of its own size n, and the `statistics` are worked out from that.
    """

    def __init__(
        self,
        ranges: Mapping[str, tuple[float, float]],
        parameters: Collection[str],
        observations: Mapping[str, tuple[float, float]] = {},
        statistics: Mapping[str, Expression] = {},
    ) -> None:
        rng = np.random.default_rng(0)
        self._parameters = parameters
        self.points = {
            name: rng.uniform(low, high, (2 if name in parameters else 1, POINTS))
            for name, (low, high) in sorted(ranges.items())
        }
        if observations:
            fewest, most = ranges.get("n", SIZES)
            sizes = np.floor(rng.uniform(np.ceil(fewest), np.floor(most) + 1, (1, POINTS)))
            absent = np.arange(sizes.max()) >= sizes[..., None]
            self.points["n"] = sizes
            for letter, (low, high) in sorted(observations.items()):
                self.points[letter + EACH] = np.where(absent, np.nan, rng.uniform(low, high, absent.shape))
        self.points |= {name: formula.evaluate(self.points) for name, formula in statistics.items()}

    def evaluate(self, formula: Expression) -> Values:
        formula = self._without_constants(formula)
        inner = per_observation(formula) - {formula}
        nodes = [node for node in walk([formula]) if node not in inner]
        places = {node: place for place, node in enumerate(nodes)}
        values = np.array(compile_together(nodes)(self.points))
        sizes = np.abs(values)
        ordinary = (sizes > TINY) & (sizes < 1 / TINY)
        lost = np.zeros((2, POINTS), dtype=bool)
        for place in np.flatnonzero(~ordinary.reshape(len(nodes), -1).all(axis=1)):
            if nodes[place].head in _CAN_OVERFLOW and inner.isdisjoint(nodes[place].operands):
                from_ordinary = ordinary[[places[each] for each in nodes[place].operands]].all(axis=0)
                lost |= from_ordinary & ~ordinary[place] & ~np.isnan(values[place])
        return Values(np.broadcast_to(values[-1], lost.shape), lost[0] | lost[1])

    def _without_constants(self, formula: Expression) -> Expression:
        """Terms that are free of the parameters can only add rounding error."""
        if not self._parameters or formula.head != "+":
            return formula
        terms = tuple(term for term in formula.operands if not term.symbols.isdisjoint(self._parameters))
        return Expression("+", terms) if terms else formula

    @np.errstate(all="ignore")
    def gap(self, first: Values, second: Values) -> Array:
        """How far apart they are at each point, apart from any term that is free of the parameters."""
        gaps = first.values - second.values
        return np.abs(gaps[0] - gaps[1] if self._parameters else gaps[0])

    def agree(self, typed: Values, true: Values, tolerance: float | None = None) -> bool:
        """Whether they are equal wherever `true` is defined: exactly, or to within a relative `tolerance`."""
        if np.isinf(true.values).all() and not true.lost.any():
            return bool((typed.values == true.values).all())
        usable = np.isfinite(true.values).all(axis=0) & ~true.lost & ~typed.lost
        if usable.sum() < FEWEST_POINTS:
            return False
        error = self.gap(typed, true)[usable]
        size = np.abs(true.values[:, usable]).max(axis=0)
        if not size.any():
            size = np.ones_like(size)
        everywhere = (error <= (tolerance or _LOOSE) * size + _FLOOR * size.max()).all()
        return bool(everywhere and np.mean(error <= (tolerance or _TIGHT) * size) >= _SHARE_TIGHT)
