"""A tool's fields, flowing along as few lines as they need."""

from collections.abc import Mapping, Sequence

from tui_infer.errors import UserError
from tui_infer.inputs.fields import Data, Field, Grid
from tui_infer.inputs.tables import DataTable
from tui_infer.report.lines import Line, Paper, Span, Style, line_width
from tui_infer.study.filling import home_for_paste
from tui_infer.ui.forms.controls import Control, control
from tui_infer.ui.forms.grid import GridControl
from tui_infer.ui.frame.arrange import spelt
from tui_infer.ui.frame.view import Key, arrows

_GAP = Span("   ")


class Form:
    def __init__(self, fields: Sequence[Field], given: Mapping[str, str]) -> None:
        self.data: DataTable | None = None
        self.error: UserError | None = None
        self.controls = [_control(field, given.get(field.name, field.start)) for field in fields]
        # Start past the data, whose preview would push the plot out of view.
        filled = (index for index, field in enumerate(fields) if field.name in given and not isinstance(field, Data))
        self._at = next(filled, 0)
        if self.focused:
            self.focused.focus()

    @property
    def focused(self) -> Control | None:
        return self.controls[self._at] if self.controls else None

    @property
    def given(self) -> dict[str, str]:
        return {each.field.name: each.text for each in self.controls}

    @property
    def typing(self) -> bool:
        return bool(self.focused and self.focused.typing)

    @property
    def help(self) -> str:
        return f"{self.focused.label}: {self.focused.field.help}" if self.focused and self.focused.field.help else ""

    def edit(self, key: str, character: str) -> bool:
        return bool(self.focused and self.focused.edit(key, character))

    def paste(self, text: str) -> None:
        if self.focused:
            fields = [each.field for each in self.controls]
            home = self.controls[fields.index(home_for_paste(text, self.focused.field, fields))]
            home.paste(text)

    def fill(self, given: Mapping[str, str]) -> None:
        for at, each in enumerate(self.controls):
            if each.text != given[each.field.name]:
                self.controls[at] = _control(each.field, given[each.field.name])

    def bindings(self) -> list[Key]:
        keys = []
        if self.focused and self.focused.completion:
            keys.append(Key("tab right", lambda: None, "complete", "complete the name"))
        if self.focused and self.focused.stepped(1, self.data) is not None:
            keys += arrows(self._step, "change", "step this field's value, or type a new one")
        if len(self.controls) > 1 or isinstance(self.focused, GridControl):
            keys.append(Key("tab", lambda: self.move(1), "next field", "go to the next field"))
            keys.append(Key("shift+tab", lambda: self.move(-1), help="go to the field before"))
        return keys

    def move(self, by: int) -> None:
        if isinstance(self.focused, GridControl) and self.focused.move(by):
            return
        self._at = (self._at + by) % len(self.controls)
        arrived = self.controls[self._at]
        if isinstance(arrived, GridControl):
            arrived.entry = arrived.cells[0 if by > 0 else -1]
        arrived.focus()

    def lines(self, paper: Paper) -> list[Line]:
        """An error comes straight under the line that has its field."""
        lines: list[Line] = []
        blamed, flowing = None, False
        for each in self.controls:
            at_fault = bool(self.error and self.error.field == each.field.name)
            focused = each is self.focused
            style: Style = "wrong" if at_fault else "heading" if focused else ""
            if isinstance(each, GridControl):
                lines += each.lines(paper, focused, style)
            else:
                chip = spelt([Span(each.label, style), Span(" "), *each.box(paper, focused)], paper)
                if flowing and line_width([*lines[-1], _GAP, *chip]) <= paper.width:
                    chip = [*lines.pop(), _GAP, *chip]
                lines.append(chip)
            flowing = not isinstance(each, GridControl)
            if at_fault:
                blamed = len(lines), each.label
        if self.error and not (self.focused and self.focused.completion):
            row, label = blamed or (len(lines), self.error.field)
            lines[row:row] = paper.say(
                f"{label}: {self.error.message}" if label else self.error.message, "warning", "✗ "
            )
        return lines

    def _step(self, down: int) -> None:
        if self.focused and (text := self.focused.stepped(-down, self.data)) is not None:
            self.focused.set(text)


def _control(field: Field, text: str) -> Control:
    return (
        GridControl(field, text) if isinstance(field, Grid) and field.rows and field.columns else control(field, text)
    )
