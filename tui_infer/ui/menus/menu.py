"""A list to pick from, with a few words on the highlighted item."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tui_infer.report.lines import Line, Paper, Span
from tui_infer.report.numbers import plural
from tui_infer.study.search import search
from tui_infer.ui.frame.arrange import beside, cut, spread
from tui_infer.ui.frame.entry import Entry
from tui_infer.ui.frame.view import Body, Key, Room, View, arrows

if TYPE_CHECKING:
    from tui_infer.ui.shell import Shell

_ABOUT_ROWS = 4
_LEAP = 10


class Item(NamedTuple):
    label: str
    open: Callable[[], object]
    note: Line = ()  # at the right
    about: Callable[[Paper], list[Line]] | None = None
    group: str = ""
    text: str = ""  # searched, as well as the label


class Menu(View):
    def __init__(self, shell: Shell, items: Sequence[Item], cursor: int = 0) -> None:
        super().__init__(shell)
        self.items, self.cursor = items, cursor
        self._first = 0  # of the rows in view

    def body(self, room: Room) -> Body:
        described = any(item.about for item in self.items)
        columns = room.columns if described else None
        paper, side = columns or (room.prose, room.prose)
        describe = self.items[self.cursor].about if self.items else None
        about = describe(side) if describe else []
        above = self.above(paper)
        below = [()] if columns or not described else [(), *about, *[()] * (_ABOUT_ROWS - len(about))]
        rows, more = self._window(paper, max(room.height - len(above) - len(below), 3))
        lines = [*above, *rows, *below]
        if columns:
            lines = beside(lines, [(), *about], paper.width)
        return Body(lines, range(len(above), len(above) + len(rows)), wide=bool(columns), more=more)

    def above(self, paper: Paper) -> list[Line]:
        return [()]

    def bindings(self) -> list[Key]:
        if not self.items:
            return []
        return [
            *arrows(self._move, "move", "move through the list"),
            Key("enter", self.pick, "open", "open what is highlighted"),
            Key("pagedown", lambda: self._move(_LEAP), help="move further down"),
            Key("pageup", lambda: self._move(-_LEAP), help="move further up"),
            Key("home", lambda: self._move(-len(self.items))),
            Key("end", lambda: self._move(len(self.items))),
        ]

    def pick(self) -> None:
        self.items[self.cursor].open()

    def _move(self, by: int) -> None:
        self.cursor = min(max(self.cursor + by, 0), len(self.items) - 1)

    def _window(self, paper: Paper, height: int) -> tuple[list[Line], bool]:
        """The rows around the cursor, and whether there are more below them."""
        rows: list[int | str] = []
        for index, item in enumerate(self.items):
            if item.group != (self.items[index - 1].group if index else ""):
                rows += ["", item.group] if rows else [item.group]
            rows.append(index)
        at = rows.index(self.cursor) if rows else 0
        self._first = max(min(max(self._first, at + 2 - height), at - 1, len(rows) - height), 0)
        lines = [self._row(row, paper) for row in rows[self._first : self._first + height]]
        return [*lines, *[()] * (height - len(lines))], self._first + height < len(rows)

    def _row(self, row: int | str, paper: Paper) -> Line:
        if isinstance(row, str):
            return cut([Span(row, "strong")], paper, paper.width)
        item = self.items[row]
        label = Span(f"› {item.label}", "heading") if row == self.cursor else Span(f"  {item.label}")
        return spread([label], item.note, paper)


class Finder(Menu):
    """A menu that is narrowed by typing. Unless it `stays`, it closes as an item opens."""

    def __init__(self, shell: Shell, title: str, items: Sequence[Item], cursor: int = 0, stays: bool = False) -> None:
        super().__init__(shell, items, cursor)
        self.place, self.title = shell.view.place, title
        self._all, self._stays, self._query = items, stays, Entry()

    @property
    def typing(self) -> bool:
        return True

    def above(self, paper: Paper) -> list[Line]:
        ghost = "" if self._query.text else " type to search"
        box = self._query.box(paper, paper.width // 2, paper.width // 2, focused=True, ghost=ghost)
        found = plural(len(self.items), "match", "matches") if self.items else "nothing found"
        return [(), spread(box, [Span(found if self._query.text or not self.items else "", "faint")], paper), ()]

    def edit(self, key: str, character: str) -> bool:
        if taken := self._query.edit(key, character):
            self._narrow()
        return taken

    def paste(self, text: str) -> None:
        self._query.insert(" ".join(text[:200].split()))
        self._narrow()

    def pick(self) -> None:
        if not self._stays:
            self.shell.back()
        super().pick()

    def _narrow(self) -> None:
        self.items = search(self._query.text, ((item, item.label, item.text) for item in self._all))
        self.cursor = 0
