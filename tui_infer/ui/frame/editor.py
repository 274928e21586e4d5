"""The text editor for written answers."""

from rich.segment import Segment
from textual.binding import Binding
from textual.strip import Strip
from textual.widgets import TextArea

from tui_infer.errors import printable

_ACTIONS = {binding.key: binding.action for binding in Binding.make_bindings(TextArea.BINDINGS)}
_ACTIONS["ctrl+underscore"] = "undo"  # as in a shell, since Ctrl+Z suspends


class Editor(TextArea):
    """Keys are applied here and now, not queued, so the last word typed cannot be overtaken by turning the page."""

    DEFAULT_CSS = """
    Editor, Editor:focus {
        position: absolute; border: none; padding: 0; scrollbar-size: 0 0;
        & .text-area--cursor { color: ansi_default; background: ansi_default; text-style: reverse; }
    }
    """

    def __init__(self, ascii: bool) -> None:
        super().__init__(highlight_cursor_line=False)
        self.cursor_blink = self.match_cursor_bracket = False
        self._ascii = ascii
        self._owner: object = None

    def show(self, text: str, place: tuple[int, int, int, int] | None, owner: object) -> None:
        """Stand at a column and row with a width and height, or hide. A new `owner` starts with nothing to undo."""
        self.display = place is not None
        if place is None:
            return
        self.styles.offset, self.styles.width, self.styles.height = place[:2], place[2], place[3]
        if owner is not self._owner:
            self._owner = owner
            self.load_text(text)
            self.move_cursor(self.document.end)
        self.focus(scroll_visible=False)

    def write(self, text: str) -> None:
        clean = "\n".join(map(printable, f"{text} ".splitlines()))[:-1]
        self.replace(clean, *self.selection, maintain_selection_offset=False)

    async def press(self, key: str, character: str) -> None:
        if character or key == "enter":
            self.write(character or "\n")
        elif key in _ACTIONS:
            await self.run_action(_ACTIONS[key])

    def render_line(self, y: int) -> Strip:
        strip = super().render_line(y)
        if not self._ascii:
            return strip
        return Strip(Segment(text.encode("ascii", "replace").decode(), style) for text, style, _ in strip)
