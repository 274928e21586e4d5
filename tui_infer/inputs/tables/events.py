"""A column of outcomes as events and non-events."""

from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError, quoted, unknown
from tui_infer.inputs.tables.levels import Factor, same_level

_MOST_NAMED = 6
_PLAIN = {"0": 0.0, "no": 0.0, "false": 0.0, "1": 1.0, "yes": 1.0, "true": 1.0}


class Events(NamedTuple):
    happened: Array  # 1 or 0, and nan where the outcome is missing
    label: str  # of the event, for the result to say
    others: str  # what it is set against


def plain_events(factor: Factor) -> tuple[Array, list[str]]:
    """1 for 1, yes or true, 0 for their opposites and nan for the rest; and the levels that are none of those."""
    meanings = [_PLAIN.get(level.casefold(), np.nan) for level in factor.levels]
    return np.array([*meanings, np.nan])[factor.codes], [x for x in factor.levels if x.casefold() not in _PLAIN]


def read_events(factor: Factor, event: str | None, what: str, field: str) -> Events:
    """The rows at the level `event`, against all the rest. With no `event` it is 1, or the later of two levels.

    `what` names the column, and `field` is the one that gave it.
    """
    levels = ("0", "1") if set(factor.levels) <= {"0", "1"} else factor.levels
    if not factor.levels:
        raise UserError(f"{what} has no values. Choose another column.", field)
    if event is None and len(levels) == 1:
        raise UserError(f"every outcome is {quoted(levels[0])}. Say which outcome is a success.", "event")
    if event is None and len(levels) > 2:
        listed = ", ".join(map(quoted, levels[:_MOST_NAMED])) + ", …" * (len(levels) > _MOST_NAMED)
        cure = "Give an event to set against the rest, or keep two of them with where."
        raise UserError(f"{what} must take two values, but takes {len(levels):,}: {listed}. {cure}", field)
    label = levels[-1] if event is None else same_level(event, levels)
    if label is None and len(levels) > 1:
        raise unknown("outcome", str(event), levels, "event")
    label = label or str(event)  # it never happened
    others = [level for level in levels if level != label]
    happened = np.array([*(level == label for level in factor.levels), np.nan])[factor.codes]
    return Events(happened, label, " or ".join(others) if 0 < len(others) <= _MOST_NAMED else "any other")
