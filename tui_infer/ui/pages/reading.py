"""Pages that are only read."""

from collections.abc import Sequence

from tui_infer.report.lines import Span, stacked
from tui_infer.report.prose import prose
from tui_infer.ui.frame.theme import ACCENT
from tui_infer.ui.frame.view import Body, Key, Pane, Room


class ProsePage(Pane):
    """`offers` are ways on from the page. They are named in the rule under it, where they take no row."""

    def __init__(self, markdown: str, offers: Sequence[tuple[Key, str]] = ()) -> None:
        self._markdown, self._offers = markdown, offers

    def body(self, room: Room) -> Body:
        lines = prose(self._markdown, room.prose)
        named = ((Span("   "), Span(key.names, ACCENT), Span(f" {name}")) for key, name in self._offers)
        status = [span for offer in named for span in offer][1:]
        blank = [] if len(lines) == room.height else [()]  # it is not worth a scroll
        return Body([*blank, *lines], status=status)

    def bindings(self) -> list[Key]:
        return [key for key, _ in self._offers]


class BrokenPage(Pane):
    def __init__(self, markdown: str, fault: str) -> None:
        self._markdown, self._fault = markdown, fault

    def body(self, room: Room) -> Body:
        paper = room.prose
        fault = [*paper.say("This page has a fault, but you can go on to the next.", "wrong"), *paper.say(self._fault)]
        return Body([(), *stacked(prose(self._markdown, paper), fault)])
