"""How each kind of field is shown and changed."""

from collections.abc import Sequence

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Select

from tui_infer.inputs.fields import Column, Field, Numbers, Real
from tui_infer.inputs.tables import DataTable
from tui_infer.report.lines import width
from tui_infer.report.numbers import plural
from tui_infer.ui.widgets.entry import Entry

_LONGEST_SHOWN = 2000  # characters: Input lays out its whole text at every key
_FEW, _MOST_LISTED = 6, 40
_NAMING_COLUMNS = ("formula", "cells", "where")
_STEP = "step this field's value"


class Control:
    """What a Form asks of the widget for a field."""

    field: Field
    data: DataTable | None = None  # whose columns the field may name

    @property
    def text(self) -> str:
        raise NotImplementedError

    def set(self, text: str) -> None:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        raise NotImplementedError

    def advice(self) -> str:
        """What could be given here."""
        return ""

    def listing(self, heading: str, names: Sequence[str]) -> str:
        """From just before the one that is chosen, since the line may be cut short."""
        start = max(names.index(self.text) - 2, 0) if self.text in names and len(names) > _FEW else 0
        listed = [*["…"] * bool(start), *names[start : start + _MOST_LISTED]]
        return f"{heading}: {', '.join(listed)}" if names else ""


class Typed(Control, Entry):
    """The arrow keys step it, or go through the columns on offer. A paste of several lines is held whole, unseen."""

    DEFAULT_CSS = """
    Typed { width: 13; max-width: 56; }
    Typed.number { width: 9; }
    Typed.-long { width: auto; }
    """
    BINDINGS = [
        Binding("up", "step(1)", "change", tooltip=f"{_STEP}, or type a new one", key_display="↑↓"),
        Binding("down", "step(-1)"),
    ]

    def __init__(self, field: Field, text: str) -> None:
        self.field, self._block = field, ""
        super().__init__(self._shown(text), field.start, select_on_focus=True)
        self.set_class(isinstance(field, Real), "number", update=False)  # it is styled when it is mounted
        self.watch_value(self.value)

    @property
    def text(self) -> str:
        return self._block or self.value

    def set(self, text: str) -> None:
        self.value = self._shown(text)
        self.select_all()
        self.post_message(self.Changed(self, self.value))  # one block may look like another

    def paste(self, text: str) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n").strip("\n")
        if _is_block(text):
            self.set(text)
        else:
            self.replace(text, *self.selection)

    def replace(self, text: str, start: int, end: int) -> None:
        """A block is one thing: any edit replaces it."""
        if self._block:
            self._block, start, end = "", 0, len(self.value)
        super().replace(text, start, end)

    def offers(self) -> Sequence[str]:
        data = self.data
        if data is None or not (isinstance(self.field, Numbers) or self.field.metavar == Column.metavar):
            return ()
        return [name for name in data.names if isinstance(self.field, Column) or data.is_numeric(name)]

    def advice(self) -> str:
        if isinstance(self.field, Numbers):
            return self.listing("Numbers, or one of the data's columns", self.offers())
        names = self.data.names if self.data and self.field.name in _NAMING_COLUMNS else self.offers()
        return self.listing("The data's columns", names)

    def watch_value(self, value: str) -> None:
        """Only a long value gets the width `auto`, which has the screen laid out again at every key."""
        self.set_class(width(value) > (7 if self.has_class("number") else 11), "-long")

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()  # the form decides which field it belongs in

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._stepped(1) is not None if action == "step" else super().check_action(action, parameters)

    def action_step(self, direction: int) -> None:
        if (text := self._stepped(direction)) is not None:
            self.set(text)

    def _stepped(self, direction: int) -> str | None:
        """Up is 1. It makes a number larger, and goes back through a list."""
        if offers := self.offers():
            return offers[(offers.index(self.text) - direction if self.text in offers else 0) % len(offers)]
        return self.field.stepped(self.text, direction)

    def _shown(self, text: str) -> str:
        self._block = text if _is_block(text) else ""
        return plural(text.count("\n") + 1, "pasted line") if self._block else text


class Switch(Control, Select[str], inherit_bindings=False):
    """One of a few options. A letter goes to the next that begins with it."""

    BINDINGS = [
        Binding("up", "step(-1)", "change", tooltip=_STEP, key_display="↑↓"),
        Binding("left", "step(-1)"),
        Binding("down,right", "step(1)"),
        Binding("space", "show_overlay", tooltip="list this field's options"),
        Binding("backspace", "reset", tooltip="go back to this field's default, or to none"),
        Binding("delete,ctrl+u", "reset"),
    ]

    def __init__(self, field: Field, text: str) -> None:
        self.field = field
        options = list(
            dict.fromkeys(
                [field.start, *field.extremes(), text] if not field.start else [*field.extremes(), field.start, text]
            )
        )
        labels = [self.app.spell(option or "–") for option in options]  # type: ignore[attr-defined]
        super().__init__(zip(map(Content, labels), options, strict=True), allow_blank=False, value=text)
        self.styles.width = max(map(width, labels)) + 4

    @property
    def text(self) -> str:
        return self.selection or ""

    def set(self, text: str) -> None:
        self.value = text

    def paste(self, text: str) -> None:
        if text.strip() in self.field.extremes():
            self.set(text.strip())

    def advice(self) -> str:
        return self.listing("Choose from", self.field.extremes())

    def on_key(self, event: events.Key) -> None:
        letter = event.character.lower() if event.character and event.is_printable else None
        if matches := [each for each in self.field.extremes() if letter and each.lower().startswith(letter)]:
            event.stop()
            self.set(matches[(matches.index(self.text) + 1) % len(matches)] if self.text in matches else matches[0])

    def action_step(self, direction: int) -> None:
        self.set(self.field.stepped(self.text, direction) or "")

    def action_reset(self) -> None:
        self.set(self.field.start)


def _is_block(text: str) -> bool:
    return len(text) > _LONGEST_SHOWN or not text.isprintable()
