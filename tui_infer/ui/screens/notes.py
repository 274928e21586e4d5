"""Writing a note on a page, and the list of notes."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup

from tui_infer.errors import printable
from tui_infer.report.lines import Span
from tui_infer.study.notebook import Note
from tui_infer.study.notes import Edit, note_lines
from tui_infer.ui.screens.dialog import Dialog
from tui_infer.ui.screens.finder import Finder
from tui_infer.ui.widgets.editor import Editor
from tui_infer.ui.widgets.menu import Item


class NoteScreen(Dialog):
    BINDINGS = [Binding("f7", "dismiss", priority=True)]  # in the editor it would select everything

    def __init__(self, lesson: str, page: str) -> None:
        super().__init__()
        self._edit = Edit(self.app.progress, lesson, page)

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Your note on this page", "saved as you type; esc closes"
            yield Editor(self._edit.text, "Write your note here")

    @on(Editor.Changed)
    def _wrote(self, event: Editor.Changed) -> None:
        self._edit.write(event.text_area.text)


class NotesScreen(Finder):
    def __init__(self) -> None:
        items = [_item(note) for note in self.app.progress.notebook.notes(self.app.course)]
        super().__init__(["Notes"], items or [Item([Span("You have no notes yet. F7 writes one on any page.")])])


def opening(note: Note) -> str:
    """The action that opens its page, or if that has gone, the note itself."""
    return f"app.{'lesson' if note.on_course else 'note'}({note.lesson!r}, {note.page!r})"


def _item(note: Note) -> Item:
    label = [Span(printable(note.gist)), Span(f"  {note.place}", "faint")]
    return Item(label, opening(note), about=partial(note_lines, note.place, note.text), text=note.text)
