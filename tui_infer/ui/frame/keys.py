"""Telling the learner which keys work: in the footer, and in full."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tui_infer.report.lines import Line, Paper, Span, line_width, pad, stacked
from tui_infer.ui.frame.arrange import spelt
from tui_infer.ui.frame.theme import ACCENT
from tui_infer.ui.frame.view import Body, Key, Room, View

if TYPE_CHECKING:
    from tui_infer.ui.shell import Shell

_NAMES = {"pagedown": "pgdn", "pageup": "pgup", "escape": "esc", "question_mark": "?", "slash": "/"}
_ALWAYS_SHOWN = ("esc", "?", "f1")
_GAP = 3


def working(keys: Sequence[Key], typing: bool, writing: bool) -> list[Key]:
    """Each key with only the names that reach it: not those that an earlier key takes, or that typing does."""
    taken = {"left", "right", "home", "end", "space"} if typing or writing else set()
    taken |= {"enter", "question_mark"} if writing else set()
    kept = []
    for key in keys:
        if names := [name for name in key.names.split() if name not in taken]:
            kept.append(key._replace(names=" ".join(names)))
            taken.update(names)
    return kept


def footer(keys: Sequence[Key], paper: Paper) -> Line:
    """Keys are dropped from the end until the rest fit, but never the way out or the way to help."""
    shown = [(_names(key, paper)[0].replace("ctrl+", "^"), key.label) for key in keys if key.label]

    def laid_out(gap: int) -> Line:
        pairs = ((Span(" " * gap), Span(name, ACCENT), Span(f" {label}", "faint")) for name, label in shown)
        return spelt([span for pair in pairs for span in pair][1:], paper)

    spare = [each for each in shown if each[0] not in _ALWAYS_SHOWN]
    while spare and line_width(laid_out(_GAP - 1)) > paper.width:
        shown.remove(spare.pop())
    return laid_out(_GAP if line_width(laid_out(_GAP)) <= paper.width else _GAP - 1)


class Help(View):
    title = "Keys"

    def __init__(self, shell: Shell, keys: Sequence[Key]) -> None:
        super().__init__(shell)
        self.place = shell.view.place
        self._listed = [key for key in keys if key.help]

    def body(self, room: Room) -> Body:
        paper = room.prose
        rows = [(", ".join(_names(key, paper)), key.help) for key in self._listed]
        size = max(len(names) for names, _ in rows) + _GAP
        lines = [line for names, help in rows for line in paper.say(help, first=pad(names, size))]
        table = [[Span(line[0].text, ACCENT), *line[1:]] for line in lines]
        return Body([(), *stacked(table, paper.say("In the footer, ^ stands for Ctrl.", "faint"))])

    def bindings(self) -> list[Key]:
        return [Key("question_mark f1 enter", self.shell.back)]


def _names(key: Key, paper: Paper) -> list[str]:
    if key.shown:
        return [key.shown.replace("↑↓", "up/dn") if paper.ascii else key.shown]
    return [_NAMES.get(name, name) for name in key.names.split()]
