"""A page with an exercise."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from tui_infer.course import layout
from tui_infer.study.practice import Practice
from tui_infer.ui.answers import Answer, answer_for
from tui_infer.ui.pages.sheet import Sheet
from tui_infer.ui.widgets.ink import LayOut, nothing
from tui_infer.ui.widgets.lines import Lines
from tui_infer.ui.widgets.passage import passage

_RENEWALS = {  # what the footer calls Ctrl+R, and what it does
    "": "start afresh, with new numbers if there are any",
    "new numbers": "start afresh with new numbers, for every step of a problem",
    "new model": "start afresh on another model",
    "try again": "try it again",
    "rewrite": "go back to your answer and improve it",
}


class ExerciseSheet(Sheet):
    """The question and its hints. The widget for its kind of answer does the rest."""

    BINDINGS = [
        Binding("ctrl+t", "hint", "hint", tooltip="show the next hint"),
        Binding("f6", "scratchpad", "scratch", tooltip="open the scratchpad", priority=True),
        *(Binding("ctrl+r", f"renew({label!r})", label, tooltip=does) for label, does in _RENEWALS.items()),
    ]

    def __init__(self, practice: Practice) -> None:
        super().__init__()
        self.practice = practice
        self._answer = answer_for(practice)

    def compose(self) -> ComposeResult:
        texts = self.practice.page.text, self.practice.question.prompt
        yield passage("\n\n".join(texts), "F8")
        yield Lines(self._hints(), id="hints", classes="block")
        yield self._answer

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "scratchpad":  # a proof's own keys fill the footer, and F6 works there all the same
            return self.practice.question.kind != "proof"
        if action == "renew":
            return parameters == (self._renewal,)
        return self.practice.hints_left > 0 if action == "hint" else super().check_action(action, parameters)

    @property
    def _renewal(self) -> str:
        if not self.practice.round.finished:
            return ""
        if self.practice.question.kind == "prose":
            return "rewrite"
        renewed = "new model" if self.practice.question.kind == "drill" else "new numbers"
        return renewed if self.practice.exercise.seeded else "try again"

    async def action_scratchpad(self) -> None:
        await self.app.run_action("scratchpad")

    def action_hint(self) -> None:
        self.practice.hint()
        hints = self.query_one("#hints", Lines)
        hints.show(self._hints())
        self.reveal(self._answer, hints)
        self.refresh_bindings()

    async def action_renew(self, label: str) -> None:
        self.practice.renew()
        self._answer = answer_for(self.practice)
        await self.recompose()
        self.take_focus()
        self.scroll_home(animate=False)

    @on(Answer.Changed)
    def _changed(self, event: Answer.Changed) -> None:
        if not (self.screen.focused and self.screen.focused.focusable):
            self.take_focus()
        self.reveal(*event.parts)
        self.refresh_bindings()

    def _hints(self) -> LayOut:
        count = self.practice.round.hints
        return partial(layout.hint_lines, self.practice.question, count) if count else nothing
