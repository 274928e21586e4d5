"""A line being typed. Unlike Textual's Input it keeps a paste whole, and can stand anywhere in a line of text."""

from tui_infer.errors import printable
from tui_infer.report.lines import Line, Paper, Span, Style, width
from tui_infer.report.numbers import plural
from tui_infer.ui.frame.arrange import cut
from tui_infer.ui.frame.theme import ACCENT, CURSOR


class Entry:
    def __init__(self, text: str = "") -> None:
        self.set(text)

    def set(self, text: str, selected: bool = False) -> None:
        """Typing replaces what is `selected`. A paste of several lines always is: it is one thing."""
        self.text, self.cursor = text, len(text)
        self.selected = bool(text) and (selected or "\n" in text)

    def insert(self, text: str) -> None:
        if self.selected or "\n" in text:
            self.set(text)
        else:
            self.text = self.text[: self.cursor] + text + self.text[self.cursor :]
            self.cursor += len(text)

    def paste(self, text: str) -> None:
        self.insert(text.replace("\r\n", "\n").replace("\r", "\n").strip("\n"))

    def edit(self, key: str, character: str) -> bool:
        if character:
            self.insert(character)
        elif (target := self._moves().get(key)) is not None:
            self.cursor, self.selected = target, "\n" in self.text
        elif (target := self._deletions().get(key)) is not None:
            start, end = (0, len(self.text)) if self.selected else sorted((self.cursor, target))
            self.set(self.text[:start] + self.text[end:])
            self.cursor = start
        else:
            return False
        return True

    def box(self, paper: Paper, least: int, most: int, focused: bool, ghost: str = "") -> Line:
        """The text in brackets, from `least` to `most` columns wide. `ghost` is shown faintly after it."""
        if "\n" in self.text:
            lines = plural(self.text.count("\n") + 1, "pasted line")
            spans: Line = [Span(lines, CURSOR if focused else "emphasis")]
        elif focused and not self.selected:
            spans = self._around_cursor(paper, most, ghost)
        else:
            spans = [Span(self.text[: 2 * most], CURSOR if focused else ""), Span(ghost, "faint")]
        spans = cut(spans, paper, most)
        room = max(least - sum(width(span.text) for span in spans), 0)
        edge: Style = ACCENT if focused else "faint"
        return [Span("[ ", edge), *spans, Span(" " * room), Span("]" if room else " ]", edge)]

    def _around_cursor(self, paper: Paper, most: int, ghost: str) -> Line:
        before = paper.spell(self.text[max(self.cursor - most, 0) : self.cursor])
        after = printable(self.text[self.cursor : self.cursor + most])
        while before and width(before) > most - (8 if after or ghost else 1):
            before = before[1:]
        rest = after or ghost or " "
        return [Span(before), Span(rest[0], CURSOR), Span(rest[1:], "" if after else "faint")]

    def _moves(self) -> dict[str, int]:
        end = len(self.text)
        return {"left": max(self.cursor - 1, 0), "right": min(self.cursor + 1, end), "home": 0, "end": end}

    def _deletions(self) -> dict[str, int]:
        moves = self._moves()
        kept = self.text[: self.cursor].rstrip().rpartition(" ")
        word = len(kept[0] + kept[1])
        return {
            "backspace": moves["left"],
            "delete": moves["right"],
            "ctrl+u": 0,
            "ctrl+k": moves["end"],
            "ctrl+w": word,
        }
