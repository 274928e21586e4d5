"""The phrases that many calculators share."""

from collections.abc import Mapping, Sequence

from tui_infer.core.elementary import Limits
from tui_infer.core.floats import TINY
from tui_infer.errors import quoted
from tui_infer.report.numbers import number

_MOST_NAMED = 8  # in one sentence
_STRENGTHS = ((0.001, "very strong"), (0.01, "strong"), (0.05, "moderate"), (0.1, "weak"))  # by custom


def evidence(p_value: float, subject: str, null: float) -> str:
    """As "There is strong evidence against a mean of 0 (p = 0.0028)."."""
    return f"There is {strength(p_value)} evidence against {subject} of {given(null)} ({p_is(p_value)})."


def strength(p_value: float) -> str:
    return next((words for cut, words in _STRENGTHS if p_value < cut), "little or no")


def p_is(p_value: float) -> str:
    """As "p = 0.0028". One that has underflowed is not called 0."""
    return "p < 1e-300" if p_value < TINY else f"p = {number(p_value, 2)}"


def joined(words: Sequence[str]) -> str:
    """As "a, b and c", cut short if there are many."""
    shown = list(words[:_MOST_NAMED])
    if len(words) > _MOST_NAMED:
        shown.append(f"{len(words) - _MOST_NAMED:,} more")
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else shown[0]


def listed(names: Sequence[str]) -> str:
    """As "'a', 'b' and 'c'"."""
    return joined([quoted(name) for name in names])


def given(value: float) -> str:
    """A number that the user typed, with all of its figures."""
    return number(value, 15)


def stated(null: Mapping[str, float]) -> str:
    """A hypothesis, as "shape = 1, rate = 2"."""
    return ", ".join(f"{name} = {given(value)}" for name, value in null.items())


def estimate_in(estimate: float, limits: Limits) -> str:
    """An estimate, with as many figures as its interval needs."""
    return number(estimate, within=limits.upper - limits.lower)
