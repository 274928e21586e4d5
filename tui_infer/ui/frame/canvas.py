"""The one widget that paints lines."""

from collections.abc import Mapping, Sequence

from rich.segment import Segment
from rich.style import Style as Look
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_infer.report.lines import Line


class Canvas(Widget):
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self._looks: Mapping[str, Look] = {}

    def show(self, lines: Sequence[Line], looks: Mapping[str, Look]) -> None:
        """Only the rows that have changed are sent to the terminal."""
        old, self.lines = self.lines, lines
        if looks is not self._looks or len(lines) != len(old):
            self._looks = looks
            self.refresh()
        elif changed := [Region(0, row, self.size.width, 1) for row, line in enumerate(lines) if line != old[row]]:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else ()
        segments = [Segment(text, self._looks[style]) for text, style in line]
        return Strip(segments).adjust_cell_length(self.size.width, Look.null()).simplify()
