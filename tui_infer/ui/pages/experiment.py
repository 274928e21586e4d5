"""Pages with a plot: a figure in the prose, or an experiment that is guessed at and then run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_infer.calculators.declaration import Tool
from tui_infer.course import layout
from tui_infer.course.lesson import Page
from tui_infer.report.lines import Line, Paper, Span, stacked
from tui_infer.report.prose import prose
from tui_infer.study.visit import Visit
from tui_infer.ui.forms.bench import Bench
from tui_infer.ui.forms.gallery import Gallery
from tui_infer.ui.frame.arrange import beside
from tui_infer.ui.frame.view import Body, Key, Pane, Room
from tui_infer.ui.pages.picker import Picker

if TYPE_CHECKING:
    from tui_infer.ui.shell import Shell

_FIGURE_ROWS = 15
_LEAST_ROWS = 9
_ROWS_FOR_A_CAPTION = 12
_MOST_ROWS = 24


class FigurePage(Pane):
    def __init__(self, page: Page, tool: Tool) -> None:
        self._page = page
        self._gallery = Gallery(tool.run({}).plots())

    def body(self, room: Room) -> Body:
        paper = room.prose
        above, below = prose(self._page.text, paper), prose(self._page.after, paper)
        rows = max(min(_FIGURE_ROWS, room.height - 3), room.height // 2 - 4)
        spare = room.height - len(stacked(above, self._gallery.caption(paper), below))
        if _LEAST_ROWS < spare <= rows:  # a smaller plot keeps the question under it in view
            return Body(stacked(above, self._gallery.captioned(paper, spare), below))
        return Body(
            [(), *stacked(above, self._gallery.captioned(paper, rows), below)], stop=len(above) + 2 if above else 0
        )


class ExperimentPage(Pane):
    def __init__(self, shell: Shell, visit: Visit, settings: dict[str, str]) -> None:
        self._visit, self._page, self._settings = visit, visit.page, settings
        self._bench = Bench(shell, visit.lesson.experiment(self._page.activity), settings)
        self._picker = Picker(layout.guess_options(self._page.guess)) if self._page.guess else None
        self._text_rows: dict[Room, int] = {}  # the most yet, so that the plot keeps its height as sentences change
        if not self._guessing:
            self._bench.run()

    @property
    def _guessing(self) -> Picker | None:
        return self._picker if self._visit.guessed is None else None

    @property
    def typing(self) -> bool:
        return not self._guessing and self._bench.form.typing

    def body(self, room: Room) -> Body:
        if picker := self._guessing:
            return self._guess_body(picker, room.prose)
        bench, columns = self._bench, room.columns
        bench.collect()
        paper = columns[0] if columns else room.prose
        above = [(), *prose(self._page.text, paper), ()] if self._page.text else [()]
        below = stacked(
            layout.verdict_lines(self._page.guess, self._visit.guessed, paper), prose(self._page.after, paper)
        )
        status = bench.status() or [Span(bench.form.help, "faint")]
        if columns:
            panel = stacked(bench.form.lines(paper), bench.summary(paper), bench.figures(paper))
            left = [*above, *stacked(panel, below)]
            plots = bench.plots(columns[1], room.height - 1)
            start = len(above) if len(above) + len(panel) > room.height else 1
            lines = beside(left, [*[()] * start, *plots], paper.width)
            return Body(lines, range(start, start + room.height - 1), start, status, wide=True)
        panel, caption = self._panel(room)
        focus = range(len(above), len(above) + len(panel))
        return Body([*above, *stacked(panel, caption, below)], focus, len(above), status)

    def bindings(self) -> list[Key]:
        if picker := self._guessing:
            return [*picker.bindings(), Key("enter", self._commit, "commit" * bool(picker.picked), "commit to a guess")]
        return self._bench.bindings()

    def edit(self, key: str, character: str) -> bool:
        if not (picker := self._guessing):
            return self._bench.form.edit(key, character)
        if picked := picker.pick(character.lower()):
            self._commit()
        return picked

    def paste(self, text: str) -> None:
        if not self._guessing:
            self._bench.form.paste(text)

    def acted(self) -> None:
        if not self._guessing:
            self._bench.follow_form()
            self._settings.update(self._bench.form.given)

    def close(self) -> None:
        self._bench.cancel()

    def _commit(self) -> None:
        if self._picker and self._picker.picked:
            self._visit.guess(self._picker.letters.index(min(self._picker.picked)))

    def _guess_body(self, picker: Picker, paper: Paper) -> Body:
        assert self._page.guess
        guess = [*layout.labelled("Guess first.", self._page.guess.question, paper), *picker.lines(paper)]
        lines = [(), *stacked(prose(self._page.text, paper), guess)]
        return Body(lines, range(len(lines) - len(guess), len(lines)))

    def _panel(self, room: Room) -> tuple[list[Line], list[Line]]:
        """The form, the plot and the figures, to fill the screen; and the caption, if it must follow them."""
        bench, paper = self._bench, room.prose
        form, caption = bench.form.lines(paper), bench.caption(paper)
        text = [*bench.summary(paper), *bench.figures(paper)]
        self._text_rows[room] = max(self._text_rows.get(room, 0), len(text))
        spare = room.height - len(form) - self._text_rows[room] - 1
        if spare - len(caption) > _ROWS_FOR_A_CAPTION:
            plot = bench.plot(paper, min(spare - len(caption) - 1, _MOST_ROWS))
            panel, caption = stacked(form, [*plot, *caption], text), []
        else:
            panel = stacked(form, [*bench.plot(paper, max(spare, _LEAST_ROWS)), *text])
        waiting = [()] * (room.height - len(panel)) if not bench.result else []
        return [*panel, *waiting], caption
