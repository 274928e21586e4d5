"""Lines of working: one field, which moves from line to line, with the other lines round it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup
from textual.message import Message

from tui_infer.course import layout
from tui_infer.course.answers import Step
from tui_infer.errors import printable
from tui_infer.report.prose import sentence
from tui_infer.ui.widgets.entry import Entry
from tui_infer.ui.widgets.ink import LayOut, nothing
from tui_infer.ui.widgets.lines import Lines

_ANSWER = "Answer"
LABEL_WIDTH = 7  # of "Line 10"


class LineEntry(Entry):
    @dataclass
    class Pasted(Message):
        rows: list[str]  # after the first

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        first, *rest = [printable(" ".join(row.split())) for row in event.text.splitlines() if row.strip()] or [""]
        self.replace(first, *self.selection)
        if rest:
            self.post_message(self.Pasted(rest))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Backspace on an empty line takes the line away."""
        return bool(self.value) if action == "delete_left" else super().check_action(action, parameters)


class WorkingEditor(VerticalGroup):
    """It marks nothing. `changed` is called when the learner types or moves, and should call `show`."""

    DEFAULT_CSS = "WorkingEditor LineEntry { width: 1fr; max-width: 80; }"
    BINDINGS = [
        Binding("up", "move(-1)", tooltip="go to the line above"),
        Binding("down", "move(1)", tooltip="go to the line below"),
        Binding("backspace", "move(-1)"),
    ]

    def __init__(self, text: str, changed: Callable[[], None], label: str = _ANSWER, indent: int = LABEL_WIDTH) -> None:
        super().__init__()
        self.rows = [printable(row) for row in text.splitlines() if row.strip()] or [""]
        self.at = len(self.rows) - 1
        self._changed, self._name_alone, self._entry = changed, label, LineEntry(self.rows[-1])
        self._above, self._label, self._reading, self._below = Lines(), Lines(), Lines(), Lines()
        self._heading = Lines()
        self._typing = HorizontalGroup(self._label, self._entry)
        self._label.styles.width, self._reading.styles.padding = indent, (0, 0, 0, indent + 1)

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._above, self._typing, self._reading, self._below)

    @property
    def text(self) -> str:
        return "\n".join(row for row in self.rows if row.strip())

    @property
    def so_far(self) -> str:
        """Down to the line in hand, or nothing if that is empty."""
        return "\n".join(self.rows[: self.at + 1]) if self.rows[self.at].strip() else ""

    def show(self, reading: LayOut, step: Callable[[int], Step | None] = lambda _: None, done: bool = False) -> None:
        """`step` gives a line's mark by its number. Working that is `done` is only listed."""
        rows, at = list(enumerate(self.rows, 1)), self.at
        done = done and len(rows) > 1
        self._typing.display = not done
        for lines, part in ((self._above, rows if done else rows[:at]), (self._below, [] if done else rows[at + 1 :])):
            marked = [(number, row, step(number)) for number, row in part if row.strip()]
            lines.show(partial(layout.working_lines, marked) if marked else nothing)
        label = f"Line {at + 1}".replace(" ", " " * (at < 9)) if rows[1:] else self._name_alone
        is_told_apart = rows[1:] and self._name_alone != _ANSWER  # from the other blanks
        self._heading.show(
            (lambda paper: paper.wrap(sentence(self._name_alone, "strong"))) if is_told_apart else nothing
        )
        self._label.show(lambda paper: paper.wrap(sentence(label, "strong")))
        self._reading.show(reading)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "move" or (self.at > 0 if parameters == (-1,) else bool(self.rows[self.at + 1 :]))

    def action_move(self, by: int) -> None:
        self._go(self.at + by)
        self._changed()

    def open_above(self) -> bool:
        """Put in a line, if the cursor is at the start of one."""
        if is_wanted := bool(self.rows[1:] and self._entry.value and self._entry.cursor_position == 0):
            self.rows.insert(self.at, "")
            self._go(self.at)
        return is_wanted

    def drop_if_empty(self) -> None:
        if not self.so_far and self.rows[1:]:
            self._go(self.at - 1 if self.at else 1)

    def go_on(self) -> None:
        self.rows += [""] * (self.at == len(self.rows) - 1)
        self._go(self.at + 1)

    def _go(self, to: int) -> None:
        """An empty line that is left behind goes."""
        if to != self.at and not self.rows[self.at].strip():
            del self.rows[self.at]
            to -= to > self.at
        self.at = to
        with self._entry.prevent(Entry.Changed):
            self._entry.value = self.rows[to]
        self._entry.cursor_position = len(self.rows[to])

    @on(Entry.Changed)
    def _typed(self, event: Entry.Changed) -> None:
        event.stop()
        if self._entry.value != self.rows[self.at]:
            self.rows[self.at] = self._entry.value
            self._changed()

    @on(LineEntry.Pasted)
    def _pasted(self, event: LineEntry.Pasted) -> None:
        self.rows[self.at : self.at + 1] = [self._entry.value, *event.rows]
        self._go(self.at + len(event.rows))
        self._changed()
