"""Reading out lines of working, and changing one."""

from tui_infer.course import layout
from tui_infer.errors import UserError
from tui_infer.report.lines import Line, Paper
from tui_infer.report.numbers import plural

LINE_COMMAND = "line N TEXT", "put TEXT in place of line N of your working; with no text, take it out"


def numbered(working: str, paper: Paper) -> list[Line]:
    rows = [(number, row, None) for number, row in enumerate(working.splitlines(), 1)]
    return [*paper.say("Your working so far:"), *layout.working_lines(rows, paper)]


def mended(working: str, change: str) -> str:
    """`change` is a line's number, and its new text."""
    rows, (number, _, new) = working.splitlines(), change.partition(" ")
    if not (number.isdecimal() and 1 <= int(number[:9]) <= len(rows)):
        raise UserError(f"Your working has {plural(len(rows), 'line')}. Type line, its number, and the new text.")
    rows[int(number) - 1 : int(number)] = [new] if new else []
    return "\n".join(rows)
