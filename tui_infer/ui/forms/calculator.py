"""A calculator's screen."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.errors import UserError
from tui_infer.inputs.datasets import datasets
from tui_infer.inputs.fields import Data
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Line, Paper, Span, pad, plain_text, stacked, width
from tui_infer.report.prose import prose
from tui_infer.ui.forms.bench import Bench
from tui_infer.ui.forms.saving import SaveView
from tui_infer.ui.frame.arrange import beside, cut
from tui_infer.ui.frame.view import Body, Key, Room, View

if TYPE_CHECKING:
    from tui_infer.ui.shell import Shell

_LEAST_ROWS, _FAIR_ROWS, _PLOT_ROWS = 9, 12, 15
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 3, 20
_SHORTER = {"change": "step", "next field": "field", "next plot": "plot"}  # this footer is crowded
_LONGEST_VALUE = 200
_STATUS_SPARE = 10  # columns, for "more"


class CalculatorView(View):
    def __init__(self, shell: Shell, name: str) -> None:
        super().__init__(shell)
        self.calculator = find_calculator(name)
        self.place, self.title = f"Calculators › {name}", calculator_purposes()[name].removesuffix(".")
        self.bench = Bench(shell, self.calculator, self.calculator.example, example=True)
        self._turned = False  # whether the last key asked for another plot, which must then be in view

    @property
    def typing(self) -> bool:
        return self.bench.form.typing

    def body(self, room: Room) -> Body:
        """The form, the sentence and the plot share the first screen. The figures follow, or go beside the plot."""
        bench, columns = self.bench, room.columns
        bench.collect()
        paper = columns[0] if columns else room.prose
        form = [*bench.form.lines(paper), *self._advice(paper)]
        command, summary = self._command(paper), bench.summary(paper)
        head = stacked([*form, *command], summary)
        figures, method = bench.figures(paper), prose(f"**Method.** {self.calculator.notes}", paper)
        status = bench.status() or [Span(bench.form.help if _fits_status(bench.form.help, paper) else "", "faint")]
        if columns:
            plots = [(), *bench.plots(columns[1], room.height - 1)]
            lines = beside([(), *stacked(head, figures, method)], plots, paper.width)
            return Body(lines, range(len(form) + 1), 0, status, wide=True)
        if len(head) + _FAIR_ROWS > room.height:  # the plot needs the rows, so a long command waits for the figures
            head = [*form, cut([Span(" ".join(self._pieces()), "code")], paper, paper.width), *summary]
            figures = stacked(figures, command if len(command) > 1 else [])
        plot = bench.plot(paper, min(max(room.height - len(head), _LEAST_ROWS), _PLOT_ROWS))
        top = [*head, *plot]
        focus = range(len(head), len(top)) if self._turned else range(len(form))
        self._turned = False
        return Body(stacked([*top, *bench.caption(paper)], figures, method), focus, 0, status)

    def bindings(self) -> list[Key]:
        form = self.bench.form
        cleared = all(form.given[field.name] == field.start for field in self.calculator.fields)
        refill = ("example", "fill in the worked example") if cleared else ("clear", "clear the form")
        return [
            *(key._replace(label=_SHORTER.get(key.label, key.label)) for key in self.bench.bindings()),
            Key("enter", lambda: form.move(1)),
            Key("ctrl+r", lambda: self._refill(example=cleared), *refill),
        ]

    def moves(self) -> list[Key]:
        keys = [
            Key("ctrl+y", self._copy, "copy", "copy the result, with the command that repeats it"),
            Key("ctrl+o", self._save, "save", "save the result to a file"),
        ]
        if lesson := self.shell.course.by_id.get(self.calculator.lesson):
            keys.append(Key("ctrl+l", lambda: self.shell.open.lesson(lesson), "lesson", f"learn why: {lesson.title}"))
        return [*super().moves(), *keys]

    def edit(self, key: str, character: str) -> bool:
        self._turned = key == "ctrl+f"
        return self.bench.form.edit(key, character)

    def paste(self, text: str) -> None:
        self.bench.form.paste(text)

    def acted(self) -> None:
        self.bench.follow_form()

    def close(self) -> None:
        self.bench.cancel()

    def _refill(self, example: bool) -> None:
        self.bench = Bench(self.shell, self.calculator, self.calculator.example if example else {}, example)

    def _advice(self, paper: Paper) -> list[Line]:
        """What the focused field is for and what it could hold; for the data, also what was read."""
        form = self.bench.form
        if not (focused := form.focused):
            return []
        lines = [] if _fits_status(form.help, paper) else paper.say(form.help, "faint")
        if isinstance(focused.field, Data) and form.data:
            known = datasets().get(focused.text.strip())
            about = paper.say(f"{form.data.description}. {known.description if known else ''}", "faint")
            return about + _preview([form.data.names, *form.data.preview(_PREVIEW_ROWS)], paper)
        if advice := focused.advice(form.data):
            lines.append(cut([Span(advice, "faint")], paper, paper.width))
        return lines

    def _pieces(self) -> list[str]:
        """The command's name, and then each option. A long value is cut short here, but not in a copy."""
        given = {name: _shortened(text) for name, text in self.bench.form.given.items()}
        words = [shlex.quote(word) for word in shlex.split(self.calculator.command(given))]
        return [" ".join(["$", *words[:3]]), *map(" ".join, zip(words[3::2], words[4::2], strict=True))]

    def _command(self, paper: Paper) -> list[Line]:
        """Broken between options, as a shell takes it."""
        name, *options = self._pieces()
        rows = [name]
        for option in options:
            if width(paper.spell(f"{rows[-1]} {option} \\")) <= paper.width:
                rows[-1] += f" {option}"
            else:
                rows[-1:] = [rows[-1] + " \\", f"    {option}"]
        return [cut([Span(row, "code")], paper, paper.width) for row in rows]

    def _result_text(self, plot_height: int) -> str:
        self.bench.collect()
        if not (self.bench.current and self.bench.result):
            raise UserError("There is no finished result for these values yet.")
        lines = report_lines(self.bench.result.report, Paper(ascii=self.shell.ascii), plot_height)
        return f"{plain_text(lines)}\n\n{self.calculator.command(self.bench.form.given)}\n"

    def _copy(self) -> None:
        self.shell.terminal.copy_to_clipboard(self._result_text(0))
        self.shell.say("Copied, if your terminal allows it. If it does not, Ctrl+O saves to a file.")

    def _save(self) -> None:
        self.shell.push(SaveView(self.shell, self._result_text(_PLOT_ROWS), f"{self.calculator.name}.txt"))


def _shortened(text: str) -> str:
    start = text[:_LONGEST_VALUE].partition("\n")[0]
    return text if start == text else f"{start} …"


def _fits_status(help: str, paper: Paper) -> bool:
    """Help that does not is shown under the form instead."""
    return width(paper.spell(help)) <= paper.width - _STATUS_SPARE


def _preview(rows: Sequence[Sequence[str]], paper: Paper) -> list[Line]:
    cells = [[paper.spell(cell[:24]) for cell in row[:_PREVIEW_COLUMNS]] for row in rows]
    sizes = [max(map(width, column)) + 2 for column in zip(*cells, strict=True)]
    texts = ["".join(pad(cell, size, right=True) for cell, size in zip(row, sizes, strict=True)) for row in cells]
    return [cut([Span(text, "faint")], paper, paper.width) for text in texts]
