"""Marking working that is handed in whole: the answer that it comes to, and the key steps that it has on the way."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

from tui_infer.course.answers import Formula, Mark, Standing, Verdict
from tui_infer.errors import UserError

THE_ANSWER = "the answer, before it was spoilt"


def final_mark(question: Formula, text: str, earlier: Mapping[str, str]) -> Mark:
    """The last line is the answer, whatever its name, unless it only checks one above. No slip spoils a right one."""
    mark = question.mark(text, earlier)
    if not mark.steps:
        return mark
    last = mark.steps[-1]
    stated = next((step for step in reversed(mark.steps) if step.standing is not Standing.TRUE), last)
    if stated.standing is Standing.ANSWER:
        slip = next((step for step in mark.steps if step.standing is Standing.WRONG), None)
        aside = f" Line {slip.line.number} is wrong, at no cost. {slip.why}" if slip else ""
        return replace(mark, verdict=Verdict.RIGHT, message=(stated.why or "Right.") + aside)
    if mark.verdict is Verdict.WRONG and last.standing not in (Standing.UNCHECKED, Standing.UNREAD):
        return mark
    if last.standing is Standing.TRUE:
        return replace(mark, verdict=Verdict.WRONG, message="The last line is true, but stops short of the answer.")
    is_doubtful = any(step.standing is Standing.ANSWER for step in mark.steps) or last.standing is Standing.UNREAD
    if not is_doubtful and (alone := _last_alone(question, text, earlier)):
        return mark if mark.verdict is Verdict.WRONG else replace(alone, steps=mark.steps)
    return replace(mark, verdict=Verdict.UNMARKED)


def _last_alone(question: Formula, text: str, earlier: Mapping[str, str]) -> Mark | None:
    """The mark of the last line's value, if that is wrong as the answer."""
    try:
        mark = replace(question, one_line=True).mark(question.value_text(text), earlier)
    except UserError:
        return None
    return mark if mark.verdict is Verdict.WRONG else None


def key_steps(question: Formula, mark: Mark) -> list[str]:
    """Those that come before the first slip. Only the author's `known` quantities count, and each only once."""
    sound = list(takewhile(lambda step: step.standing is not Standing.WRONG, mark.steps))
    reached = any(step.standing is Standing.ANSWER for step in sound)
    return question.known_in("\n".join(step.line.text for step in sound)) + [THE_ANSWER] * reached
