"""An answer that may have working, with each line marked as it is entered."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.binding import Binding

from tui_infer.course import layout
from tui_infer.course.answers import Mark, Standing, Step, Verdict
from tui_infer.errors import UserError
from tui_infer.report.lines import Line, Paper, Span
from tui_infer.study.practice import Practice
from tui_infer.ui.answers.answer import MarkedAnswer
from tui_infer.ui.answers.working_editor import WorkingEditor
from tui_infer.ui.widgets.ink import nothing

_TO_MEND = (Standing.WRONG, Standing.UNREAD)


class WorkedAnswer(MarkedAnswer):
    BINDINGS = [
        Binding("enter", "mark", "mark", tooltip="mark this line; at the start of one, put a new line above it")
    ]

    def __init__(self, practice: Practice) -> None:
        super().__init__(practice)
        self._editor = editor = WorkingEditor(practice.round.text, self._edited)
        self._steps = practice.mark.steps if practice.mark else practice.steps_of("\n".join(editor.rows[:-1]))
        self._marked = list(editor.rows)  # the rows that the steps are of

    @property
    def text(self) -> str:
        return self._editor.text

    def controls(self) -> ComposeResult:
        yield self._editor

    @property
    def shown_mark(self) -> Mark | None:
        """Each line's own mark is beside it already."""
        mark = self.practice.mark
        return mark and replace(mark, steps=mark.steps[-1:])

    def show(self) -> None:
        super().show()
        finished = self.practice.round.finished
        self._editor.show(nothing if finished else self._reading, self._step, finished)

    def _step(self, number: int) -> Step | None:
        """A line's mark lasts until it, or a line above it, is changed."""
        is_current = self._editor.rows[:number] == self._marked[:number]
        return next((step for step in self._steps if step.line.number == number and is_current), None)

    def _reading(self, paper: Paper) -> list[Line]:
        editor = self._editor
        question, mark, step = self.practice.question, self.practice.mark, self._step(editor.at + 1)
        if not editor.so_far:
            back = [Span(" ↑ goes back to an earlier line.", "faint")] if self.text else []
            return paper.wrap([*layout.how_to_type(question, "faint", working=not self.text), *back])
        try:
            lines = layout.read_back_lines(question, editor.so_far, paper)
        except UserError as error:
            lines = [] if mark and mark.verdict is Verdict.UNMARKED else paper.say(error.message, "faint")
        if mark and step and step.standing is Standing.WRONG and editor.rows[1:]:
            lines += paper.say("Mend this line, or press Enter again to go on from it.", "faint")
        return lines

    def action_mark(self) -> None:
        """The cursor stays on a line that should be mended, unless Enter is pressed on it again."""
        editor, practice = self._editor, self.practice
        if not editor.open_above():
            is_again = practice.mark is not None
            editor.drop_if_empty()
            practice.submit(self.text)
            self._steps, self._marked = practice.mark.steps if practice.mark else (), list(editor.rows)
            step = self._step(editor.at + 1)
            if self.text and not practice.round.finished and (is_again or not step or step.standing not in _TO_MEND):
                editor.go_on()
        self._changed()

    def _edited(self) -> None:
        if not self.practice.round.finished:
            self.practice.draft(self.text)
        self._changed()
