"""What a screen must offer to be shown: lines, and the keys that work on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tui_infer.report.lines import Line, Paper
from tui_infer.ui.frame.arrange import GUTTER, PROSE

if TYPE_CHECKING:
    from tui_infer.ui.shell import Shell

_WIDEST_PROSE = 84
_NARROWEST_SIDE = 44


class Key(NamedTuple):
    names: str  # as Textual has them, with spaces between; the footer shows the first
    action: Callable[[], object]
    label: str = ""  # for the footer
    help: str = ""
    shown: str = ""  # in place of the names, as "↑↓"


def arrows(move: Callable[[int], object], label: str, help: str) -> list[Key]:
    """`move` gets −1 for up and 1 for down."""
    return [Key("up", lambda: move(-1), label, help, "↑↓"), Key("down", lambda: move(1))]


@dataclass(frozen=True)
class Room:
    """The space between the header and the footer."""

    paper: Paper
    height: int

    @property
    def prose(self) -> Paper:
        """A readable width."""
        return Paper(min(self.paper.width, _WIDEST_PROSE), self.paper.ascii)

    @property
    def columns(self) -> tuple[Paper, Paper] | None:
        """Text on the left and a side beside it, if there is the width."""
        side = self.paper.width - PROSE - GUTTER
        return (Paper(PROSE, self.paper.ascii), Paper(side, self.paper.ascii)) if side >= _NARROWEST_SIDE else None


@dataclass
class Body:
    lines: Sequence[Line]
    focus: range = range(0)  # the rows that come into view when the learner acts
    stop: int = 0  # a row that paging will not pass without resting at the top
    status: Line = ()
    wide: bool = False  # whether it takes the whole width, and not that of prose
    more: bool = False  # whether a list that scrolls for itself has more below


class Pane:
    """Something to read and act on."""

    @property
    def typing(self) -> bool:
        """Whether a line is being typed."""
        return False

    @property
    def writing(self) -> str | None:
        """The text for the editor, while one is wanted."""
        return None

    def body(self, room: Room) -> Body:
        raise NotImplementedError

    def bindings(self) -> list[Key]:
        return []

    def edit(self, key: str, character: str) -> bool:
        """Take a key as typing, if it is wanted."""
        return False

    def paste(self, text: str) -> None:
        pass

    def acted(self) -> None:
        """Called after each of its own keys and each paste."""

    def wrote(self, text: str) -> None:
        """Take what is now in the editor."""

    def close(self) -> None:
        pass


class View(Pane):
    """A whole screen."""

    place = ""
    title = ""
    load: Callable[[], None] | None = None  # what remains to be done once the heavy modules are imported

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.top = 0  # how far it is scrolled

    @property
    def pane(self) -> Pane:
        return self

    def corner(self) -> tuple[Line, Line]:
        """What stands to the right of the place, and of the title."""
        return (), ()

    def moves(self) -> list[Key]:
        """The keys that lead away from the pane's focus."""
        shell = self.shell
        return [
            Key("pagedown", lambda: shell.page(1), "more" if shell.more_below else "", "scroll down"),
            Key("pageup", lambda: shell.page(-1), help="scroll up"),
        ]

    def resume(self) -> None:
        """Called on coming back from a screen that lay over this one."""
