"""A report's plots, each drawn once for a size. Only the interface's thread draws, as plotext needs."""

from collections.abc import Sequence
from functools import lru_cache

from tui_infer.errors import failure
from tui_infer.report.draw import draw
from tui_infer.report.lines import Line, Paper, Span, stacked
from tui_infer.report.plot import Plot

_LEAST_ROWS = 16  # for each of several plots, with its caption
_MOST_ROWS = 34


class Gallery:
    def __init__(self, plots: Sequence[Plot] = (), first: int = 0) -> None:
        self.plots = plots
        self.first = first if first < len(plots) else 0
        self._drawn = lru_cache(maxsize=8)(self._draw)

    def turn(self) -> None:
        self.first = (self.first + 1) % len(self.plots)

    def plot(self, paper: Paper, height: int, offset: int = 0) -> list[Line]:
        return self._drawn((self.first + offset) % len(self.plots), paper, height) if self.plots else []

    def caption(self, paper: Paper, offset: int = 0) -> list[Line]:
        if not self.plots:
            return []
        index = (self.first + offset) % len(self.plots)
        which = f"Plot {index + 1} of {len(self.plots)}. " if len(self.plots) > 1 else ""
        text = which + self.plots[index].caption
        return paper.wrap([Span(text, "faint")]) if text else []

    def captioned(self, paper: Paper, height: int) -> list[Line]:
        return [*self.plot(paper, height), *self.caption(paper)]

    def column(self, paper: Paper, height: int) -> list[Line]:
        """As many as fit, one under another."""
        count = min(len(self.plots), max(height // _LEAST_ROWS, 1))
        blocks = []
        for offset in range(count):
            caption = self.caption(paper, offset)
            rows = min(height // count - max(len(caption), 3) - 1, _MOST_ROWS)
            blocks.append([*self.plot(paper, rows, offset), *caption])
        return stacked(*blocks)

    def _draw(self, index: int, paper: Paper, height: int) -> list[Line]:
        try:
            return draw(self.plots[index], paper, height)
        except Exception as error:
            return paper.say(failure(error), "wrong")
