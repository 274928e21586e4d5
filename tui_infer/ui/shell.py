"""The stack of screens, and the frame around the one on top. It takes keys and gives lines, and knows no Textual."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from tui_infer.course.loader import Course
from tui_infer.errors import failure
from tui_infer.report.lines import Line, Paper, Span, Style
from tui_infer.study.progress import Progress
from tui_infer.ui.frame.arrange import spelt, spread
from tui_infer.ui.frame.keys import Help, footer, working
from tui_infer.ui.frame.theme import ACCENT
from tui_infer.ui.frame.view import Body, Key, Room, View, arrows
from tui_infer.ui.frame.worker import WarmUp, Worker
from tui_infer.ui.routes import Routes

_MARGIN = 2
_WIDEST = 156
_FRAME_ROWS = 4
_OVERLAP = 2  # rows that stay in view when paging


class Terminal(Protocol):
    def wake(self, delay: float = 0) -> None:
        """Paint again. It may be called from any thread."""

    def copy_to_clipboard(self, text: str) -> None: ...

    def suspend_job(self) -> None: ...

    def exit(self) -> None: ...


class Shell:
    def __init__(self, course: Course, progress: Progress, ascii: bool, terminal: Terminal) -> None:
        self.course, self.progress, self.ascii, self.terminal = course, progress, ascii, terminal
        self.worker, self.warm_up, self.open = Worker(), WarmUp(), Routes(self)
        self.views: list[View] = []
        self.editor_place: tuple[int, int, int, int] | None = None  # column, row, width and height
        self._notice = Span("")
        self._body, self._height = Body(()), 1
        self._room: Room | None = None
        self._follow = False

    @property
    def view(self) -> View:
        return self.views[-1]

    @property
    def theme(self) -> str:
        return "light" if self.progress.settings.get("theme") == "light" else "dark"

    @property
    def more_below(self) -> bool:
        return self.view.top + self._height < len(self._body.lines)

    def push(self, view: View) -> None:
        self.views.append(view)

    def back(self) -> None:
        self.views.pop().pane.close()
        self.view.resume()

    def say(self, message: str, style: Style = ACCENT) -> None:
        """Show a message until the next key."""
        self._notice = Span(message, style)

    def page(self, direction: int) -> bool:
        """Scroll by a screenful, if there is anywhere to go."""
        top, stop = self.view.top, self._body.stop
        target = top + direction * max(self._height - _OVERLAP, 1)
        self.view.top = self._within(stop if min(top, target) < stop < max(top, target) else target)
        return self.view.top != top

    def press(self, name: str, character: str) -> bool:
        """Act on a key. False leaves it to the editor."""
        self._notice = Span("")
        pane = self.view.pane
        key = next((key for key in self._keys() if name in key.names.split()), None)
        self._follow = any(name in each.names.split() for each in pane.bindings())
        with self._guard():
            if character != "?" and pane.edit(name, character):
                self._follow = True
            elif key:
                key.action()
            else:
                return False
            if self._follow:
                pane.acted()
        self._follow &= pane is self.view.pane
        return True

    def paste(self, text: str) -> None:
        self._follow = True
        with self._guard():
            self.view.pane.paste(text)
            self.view.pane.acted()

    def frame(self, columns: int, rows: int) -> list[Line]:
        if self.view.load and self.warm_up.done:
            self.view.load()
        height = max(rows - _FRAME_ROWS, 1)
        editor = max(height // 2 - 1, 1) if self.view.pane.writing is not None else 0
        widest = Paper(min(max(columns - 2 * _MARGIN, 10), _WIDEST), self.ascii)
        room = Room(widest, max(height - editor - bool(editor), 1))
        self._lay_out(room)
        paper = room.paper if self._body.wide else room.prose
        margin = max((columns - paper.width) // 2, 0)
        lines = [*self._header(paper), *self._in_view(paper), self._rule(paper)]
        self.editor_place = (margin, len(lines), paper.width, editor) if editor else None
        if editor:
            lines += [*[()] * editor, spread((), (), paper, ruled=True)]
        return [spelt([Span(" " * margin), *line], paper) for line in [*lines, footer(self._keys(), paper)]]

    def _in_view(self, paper: Paper) -> list[Line]:
        """The body as far as it is scrolled, with any message over its last rows."""
        if news := self.progress.news():
            self.say(news, "warning")
        notice: list[Line] = [(), *paper.wrap([self._notice])][-self._height :] if self._notice.text else []
        rows = self._height - len(notice)
        shown = self._body.lines[self.view.top : self.view.top + rows]
        return [*shown, *[()] * (rows - len(shown)), *notice]

    def _lay_out(self, room: Room) -> None:
        view = self.view
        try:
            self._body = view.pane.body(room)
        except Exception as error:
            self._body = Body([(), *room.prose.say(failure(error), "wrong")])
        resized, self._room = self._room not in (None, room), room
        self._height = room.height
        if (self._follow or resized) and (focus := self._body.focus):
            view.top = min(max(view.top, focus.stop - room.height), focus.start)
        view.top, self._follow = self._within(view.top), False

    def _within(self, top: int) -> int:
        return max(min(top, len(self._body.lines) - self._height), 0)

    def _header(self, paper: Paper) -> list[Line]:
        upper, lower = self.view.corner()
        return [
            spread([Span(self.view.place, "faint")], upper, paper),
            spread([Span(self.view.title, "heading")], lower, paper, ruled=True),
        ]

    def _rule(self, paper: Paper) -> Line:
        unsaved = [Span(" not saving ", "warning")] if self.progress.store.trouble else []
        more = [Span("v more" if paper.ascii else "↓ more", "heading")] if self.more_below or self._body.more else []
        return spread(self._body.status, [*unsaved, *more], paper, ruled=True)

    def _keys(self) -> list[Key]:
        view, writing = self.view, self.view.pane.writing is not None
        keys = [*view.pane.bindings(), *view.moves()]
        if len(self.views) > 1:
            way_back = ("map", "go to the course map") if len(self.views) == 2 else ("back", "go back")
            keys.append(Key("escape", self.back, *way_back))
        if not writing:
            keys += arrows(self._scroll, "", "scroll by a line")
        keys += [
            Key("ctrl+g", self.open.glossary, help="look up a term or a symbol in the glossary"),
            Key("f2", self._switch_theme, help="switch between colours for a dark and a light terminal"),
            Key("question_mark f1", lambda: self.push(Help(self, self._keys())), "help"),
            Key("ctrl+z", self.terminal.suspend_job, help="suspend, until you type fg"),
            Key("ctrl+c", self.terminal.exit, help="quit: your progress is saved as you go"),
        ]
        return working(keys, view.pane.typing, writing)

    def _scroll(self, rows: int) -> None:
        self.view.top += rows

    def _switch_theme(self) -> None:
        self.progress.record("setting", "", "theme", text="dark" if self.theme == "light" else "light")
        self.say(f"Colours for a {self.theme} terminal.")

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """A fault in one lesson or calculator must not end the program."""
        try:
            yield
        except Exception as error:
            self.say(failure(error), "wrong")
