"""An axis: its range, its round-numbered ticks, and where a value falls along it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array, blocks
from tui_infer.report.numbers import number

_FAR = 1e6  # in lengths of the axis: as good as infinite, yet safe in arithmetic
_HUGE = 1e300
_RESOLVED = 1e-13  # of its ends: a shorter range has too few floats in it to draw
_WHOLE = 1e-9  # a count of steps that is this near to a whole number is one, but for rounding
_MOST_STRETCH = 1.5
_WIDEST_GAP = 6  # rows between ticks
_ENOUGH_TICKS = 3


@dataclass(frozen=True)
class Axis:
    """On a log axis, `low` and `high` are base-10 logarithms."""

    low: float
    high: float
    log: bool = False
    whole: bool = False  # whether every value is a whole number, so that the ticks should be too
    step: float = 0  # between ticks, if that is settled

    @classmethod
    def fitted(cls, values: Array, limits: tuple[float, float] | None, log: bool, margin: float = 0) -> "Axis":
        """The axis with the given limits, where they are finite, and otherwise those of the values."""
        scaled = _scaled(values, log)
        scaled = scaled.ravel() if (finite := np.isfinite(scaled)).all() else scaled[finite]
        low, high = (float(scaled.min()), float(scaled.max())) if scaled.size else (0.0, 1.0)
        whole = not log and high - low >= 2 and not any((scaled[block] % 1).any() for block in blocks(scaled.size))
        spare = margin * high - margin * low
        low, high = low - spare, high + spare
        if limits is not None:
            given = _scaled(np.array(limits, dtype=float), log)
            low, high = np.where(np.isfinite(given), given, [low, high]).tolist()
        most = math.log10(_HUGE) if log else _HUGE
        low, high = np.clip([low, high], -most, most).tolist()
        if not high - low > max(_RESOLVED * abs(low), 1 / _HUGE):
            spare = abs(low) / 100 if abs(low) > 100 / _HUGE else 1
            low, high = low - spare, low + spare
        return cls(low, high, log, whole)

    def on_rows(self, rows: int) -> "Axis":
        """The same axis, stretched as little as it takes for its ticks to fall on evenly spaced rows."""
        if self.log:
            return self
        choices = [*self._stretched(rows, (1, 2, 5, 10, 20, 25, 50))]
        for candidates in (choices, self._stretched(rows, (4, 40))):  # less round, but better than two ticks
            if enough := [axis for axis in candidates if len(axis.marked(rows)) >= _ENOUGH_TICKS]:
                choices = enough
                break
        return min(choices, key=lambda axis: axis.high - axis.low, default=self)

    def _stretched(self, rows: int, multiples: Sequence[int]) -> Iterator["Axis"]:
        for step in _round_steps(self.high - self.low, rows, multiples):
            for gap in range(2, min(max(rows // 2, 2), _WIDEST_GAP) + 1):
                row = step / gap
                first = math.floor(self.low / row + _WHOLE)
                spare = first + rows - 1 - math.ceil(self.high / row - _WHOLE)
                if spare >= 0 and (rows - 1) * row < _MOST_STRETCH * (self.high - self.low):
                    first -= min(spare // 2, first) if first >= 0 else spare // 2  # centred, but not across zero
                    yield Axis(first * row, (first + rows - 1) * row, whole=self.whole, step=step)

    def place(self, values: Array) -> Array:
        """From 0 at one end to 1 at the other."""
        return np.clip((_scaled(values, self.log) - self.low) / (self.high - self.low), -_FAR, _FAR)

    def marked(self, most: int) -> list[float]:
        """The round values, at most so many, that get a tick."""
        if self.log and self.high - self.low > 1:
            return self._log_ticks(most)
        low, high = (10**self.low, 10**self.high) if self.log else (self.low, self.high)
        values = round_numbers(low, high, most, self.step)
        return [x for x in values if not self.whole or abs(x - round(x)) < _WHOLE]

    def ticks(self, most: int) -> dict[float, str]:
        """The places and labels of at most so many ticks."""
        values = self.marked(most)
        step = math.nan if self.log and self.high - self.low > 1 else float(np.diff(values).min(initial=math.inf))
        return {float(self.place(np.array(x))): number(x, within=10 * step) for x in values}

    def _log_ticks(self, most: int) -> list[float]:
        decades = range(math.floor(self.low), math.floor(self.high) + 1)
        for multiples in ((1, 2, 5), (1, 3), (1,)):
            inside = [m * 10.0**k for k in decades for m in multiples if self.low <= k + math.log10(m) <= self.high]
            if len(inside) <= most:
                return inside
        return [10**power for power in round_numbers(self.low, self.high, most) if power.is_integer()]


def _scaled(values: Array, log: bool) -> Array:
    return np.log10(np.maximum(values, 0)) if log else values


def _round_steps(length: float, most: int, multiples: Sequence[int] = (1, 2, 5, 10, 20, 50)) -> list[float]:
    """Round numbers, from the largest power of ten that goes into the length at least `most` times."""
    unit = 10.0 ** math.floor(math.log10(length / most))
    return [multiple * unit for multiple in multiples]


def round_numbers(low: float, high: float, most: int, settled: float = 0) -> list[float]:
    """The multiples, between the limits, of the smallest round step that gives no more than `most`."""
    for step in [settled] if settled else _round_steps(high - low, most):
        multiples = range(math.ceil(low / step - _WHOLE), math.floor(high / step + _WHOLE) + 1)
        if len(multiples) <= most:
            break
    return [k * step for k in multiples]
