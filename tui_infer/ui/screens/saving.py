"""Asking where to save a result."""

import threading
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup

from tui_infer.calculators.result import PICTURES, Destination, FileInTheWayError, Result
from tui_infer.errors import failure
from tui_infer.report.lines import Paper, Style
from tui_infer.ui.screens.dialog import Dialog
from tui_infer.ui.widgets.entry import Entry
from tui_infer.ui.widgets.lines import Lines

_ADVICE = (
    "The ending says what to write: .png, .svg or .pdf for the plots, and .md, .csv, .json or .txt for the figures. "
    "As in plot.png#2, a number picks one plot."
)


class SaveScreen(Dialog):
    DEFAULT_CSS = "SaveScreen Entry { margin: 1 0; }"
    BINDINGS = [Binding("enter", "save(False)"), Binding("ctrl+o", "save(True)")]

    def __init__(self, result: Result, name: str) -> None:
        super().__init__()
        self._result, self._suggested = result, name
        self._existing: str | None = None  # the name of the file that Ctrl+O would replace
        self._saving = False

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Save the result as", "enter saves, esc does not"
            yield Entry(self._suggested, select_on_focus=True)
            yield Lines(lambda paper: paper.say(_ADVICE, "faint"))

    def on_input_changed(self) -> None:
        self._existing = None
        self._tell(_ADVICE, "faint")

    def action_save(self, replace: bool) -> None:
        if self._saving:
            return
        name = self.query_one(Entry).value.strip()
        try:
            destination = Destination.named(name, self._result.data, replace and name == self._existing)
            self.app.progress.store.keep_clear_of(destination.path)
        except FileInTheWayError:
            self._existing = name
            self._tell("That file exists. Ctrl+O replaces it; or type another name.", "warning")
            return
        except Exception as error:
            self._tell(failure(error), "warning")
            return
        self._saving = True
        if destination.ending in PICTURES:  # importing matplotlib would keep keys waiting
            self._tell("Drawing…", "faint")
            self.app.runner.submit(partial(self._draw, destination))
        else:  # plotext is for this thread only
            self._finish(destination, self._content(destination))

    def _draw(self, destination: Destination, _: threading.Event) -> None:
        self.app.call_from_thread(self._finish, destination, self._content(destination))

    def _content(self, destination: Destination) -> bytes | Exception:
        try:
            return self._result.content(destination, Paper(ascii=self.app.ascii))
        except Exception as error:
            return error

    def _finish(self, destination: Destination, content: bytes | Exception) -> None:
        self._saving = False
        if not self.is_active:  # Esc came first
            return
        try:
            if isinstance(content, Exception):
                raise content
            destination.write(content)
        except Exception as error:
            self._tell(failure(error), "warning")
        else:
            self.dismiss()
            self.app.say(f"Saved to {destination.path}")

    def _tell(self, message: str, style: Style) -> None:
        self.query_one(Lines).show(lambda paper: paper.say(message[:1].upper() + message[1:], style))
