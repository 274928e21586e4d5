"""A proof as an exercise's answer, with its marks beside the steps."""

from textual.app import ComposeResult

from tui_infer.course import proof_layout
from tui_infer.course.answers import Proof
from tui_infer.report.lines import Line, Paper, stacked
from tui_infer.study.practice import Practice
from tui_infer.ui.answers.answer import MarkedAnswer
from tui_infer.ui.answers.proof_editor import ProofEditor


class ProvedAnswer(MarkedAnswer):
    def __init__(self, practice: Practice) -> None:
        super().__init__(practice)
        assert isinstance(practice.question, Proof)
        self._proof = practice.question
        self._editor = ProofEditor(self._proof, practice.round.text, self._edited)

    @property
    def text(self) -> str:
        return self._editor.text

    @property
    def shown_mark(self) -> None:
        """The editor has it, under the proof."""

    def controls(self) -> ComposeResult:
        yield self._editor

    def show(self) -> None:
        super().show()
        self._editor.show(self.practice.mark, self.practice.round.finished)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.practice.round.finished

    def action_mark(self) -> None:
        if not self._editor.go_to_a_gap():
            super().action_mark()

    def _edited(self) -> None:
        if not self.practice.round.finished:
            self.practice.draft(self.text)
        self.show()
        self.post_message(self.Changed(self._editor.in_hand))

    def _changed(self) -> None:
        """After a mark, or the solution."""
        round, ending = self.practice.round, self.query_one("#ending")
        noted = self._editor.turn_to(self.practice.mark, round.finished)
        self.show()
        parts = noted if not round.finished else [ending, self._editor.board] if round.solved else [ending]
        self.post_message(self.Changed(parts))

    def _ending(self, paper: Paper) -> list[Line]:
        false = proof_layout.false_step_lines(self._proof, paper) if self.practice.round.solved else []
        return stacked(super()._ending(paper), false)
