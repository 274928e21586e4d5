"""A tool's fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

from textual import events, getters, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.message import Message
from textual.widgets import Collapsible, Label

from tui_infer.errors import UserError
from tui_infer.inputs.fields import Data, Field, Flag, Grid, Select
from tui_infer.inputs.tables import DataTable
from tui_infer.study.filling import Filling, home_for_paste
from tui_infer.ui.forms.controls import Switch, Typed
from tui_infer.ui.forms.flow import Flow
from tui_infer.ui.forms.grid import Counts
from tui_infer.ui.forms.source import Source
from tui_infer.ui.shell import Shell
from tui_infer.ui.widgets.lines import Lines

_WIDEST_FOLD = 30


class Row(HorizontalGroup):
    """A field's label and its control."""

    DEFAULT_CSS = """
    Row {
        width: auto;
        & > Label { padding-right: 1; }
        &.-at-fault > Label { color: $error; text-style: bold; }
    }
    """
    app = getters.app(Shell)

    def __init__(self, field: Field, text: str) -> None:
        super().__init__()
        self.field, self.label = field, field.label or field.name
        self.control = _control(field, text)

    def compose(self) -> ComposeResult:
        yield Label(self.app.spell(self.label), markup=False, classes="of-grid" * isinstance(self.control, Counts))
        yield self.control

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.children[0]:
            self.enter()

    def enter(self) -> None:
        self.screen.set_focus(next(each for each in self.query("*") if each.focusable), scroll_visible=False)


class Form(Flow):
    """It keeps a Filling and its controls in step."""

    app = getters.app(Shell)
    BINDINGS = [
        Binding("tab", "move(1)", "field", tooltip="go to the next field", key_display="tab"),
        Binding("shift+tab", "move(-1)", tooltip="go to the field before", key_display="shift+tab"),
    ]

    @dataclass
    class Changed(Message):
        example_over: bool

    def __init__(self, fields: Sequence[Field], filling: Filling, folds: bool = False) -> None:
        super().__init__()
        self.filling, self._folds = filling, folds
        self.rows = {field.name: Row(field, filling.given[field.name]) for field in fields}
        self.error: UserError | None = None
        self.data: DataTable | None = None

    def compose(self) -> ComposeResult:
        rare = [row for row in self.rows.values() if row.field.rare and self._folds]
        yield from (row for row in self.rows.values() if row not in rare)
        if rare:
            unused = all(self.filling.given[row.field.name] == row.field.start for row in rare)
            names = shorten(
                ", ".join(row.label for row in rare), _WIDEST_FOLD, placeholder=" …", break_on_hyphens=False
            )
            yield Collapsible(Flow(*rare), title=self.app.spell(f"more: {names}"), collapsed=unused)
        yield Lines(id="error")

    @property
    def current(self) -> Row | None:
        focused = self.screen.focused
        return next((each for each in focused.ancestors if isinstance(each, Row)), None) if focused else None

    @property
    def help(self) -> str:
        return f"{row.label}: {row.field.help}" if (row := self.current) and row.field.help else ""

    def fill(self) -> None:
        """Show what the Filling holds."""
        for name, row in self.rows.items():
            if row.control.text != self.filling.given[name]:
                row.control.set(self.filling.given[name])

    def show(self, data: DataTable | None, error: UserError | None) -> None:
        """Take what reading the fields gave: the table, and the fault if there was one."""
        if data is not self.data:
            self.call_later(self.refresh_bindings)  # there may be other columns to step through
        self.data, self.error = data, error
        for name, row in self.rows.items():
            row.control.data = data
            row.set_class(bool(error and error.field == name), "-at-fault")
        if not error or (isinstance(typing := self.screen.focused, Source) and typing.completion):
            self.query_one("#error", Lines).show()
            return
        blamed = self.rows.get(error.field or "")
        message = f"{blamed.label}: {error.message}" if blamed else str(error)
        self.query_one("#error", Lines).show(lambda paper: paper.say(message, "warning", "✗ "))
        if blamed and blamed.field.rare and self._folds:
            self.query_one(Collapsible).collapsed = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return len(self.rows) > 1 or any(isinstance(row.control, Counts) for row in self.rows.values())

    def action_move(self, by: int) -> None:
        (self.screen.focus_next if by > 0 else self.screen.focus_previous)()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        if row := self.current:
            home = home_for_paste(event.text, row.field, [each.field for each in self.rows.values()])
            try:
                self.rows[home.name].control.paste(event.text)
            except UserError as error:
                self.app.say(str(error), "error")

    @on(Typed.Changed)
    @on(Switch.Changed)
    def _changed(self, event: Typed.Changed | Switch.Changed) -> None:
        event.stop()
        if not event.control.is_attached:
            return
        row = event.control.query_ancestor(Row)
        if (text := row.control.text) != self.filling.given[row.field.name]:
            emptied = self.filling.change(row.field.name, text)
            self.fill()
            self.post_message(self.Changed(example_over=bool(emptied)))


def _control(field: Field, text: str) -> Typed | Switch | Counts:
    if isinstance(field, Grid) and field.rows and field.columns:
        return Counts(field, text)
    if isinstance(field, Select | Flag):
        return Switch(field, text)
    return Source(field, text) if isinstance(field, Data) else Typed(field, text)
