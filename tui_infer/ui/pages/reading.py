"""Pages that are only read."""

from collections.abc import Sequence

from tui_infer.report.lines import Line, Paper, Span, stacked
from tui_infer.report.prose import prose
from tui_infer.ui.frame.arrange import cut
from tui_infer.ui.frame.theme import ACCENT
from tui_infer.ui.frame.view import Body, Key, Pane, Room


class ProsePage(Pane):
    """`offers` are ways on from the page, each listed under the prose by its key."""

    def __init__(self, markdown: str, offers: Sequence[Key] = ()) -> None:
        self._markdown, self._offers = markdown, offers

    def body(self, room: Room) -> Body:
        paper = room.prose
        lines = stacked(prose(self._markdown, paper), [_offer(key, paper) for key in self._offers])
        return Body(lines if len(lines) == room.height else [(), *lines])  # a blank line is not worth a scroll

    def bindings(self) -> list[Key]:
        return list(self._offers)


class BrokenPage(Pane):
    def __init__(self, markdown: str, fault: str) -> None:
        self._markdown, self._fault = markdown, fault

    def body(self, room: Room) -> Body:
        paper = room.prose
        fault = [*paper.say("This page has a fault, but you can go on to the next.", "wrong"), *paper.say(self._fault)]
        return Body([(), *stacked(prose(self._markdown, paper), fault)])


def _offer(key: Key, paper: Paper) -> Line:
    return cut([Span(f"  {key.names}  ", ACCENT), Span(key.help)], paper, paper.width)
