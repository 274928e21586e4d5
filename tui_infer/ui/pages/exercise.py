"""An exercise that is marked."""

from tui_infer.course import layout
from tui_infer.report.lines import Line, Paper, stacked
from tui_infer.report.prose import prose
from tui_infer.study.practice import Practice
from tui_infer.ui.frame.view import Body, Key, Pane, Room
from tui_infer.ui.pages.answers import answer_place


class ExercisePage(Pane):
    def __init__(self, practice: Practice) -> None:
        self.practice = practice
        self._answer = answer_place(practice.question, practice.round.text)
        self._just_renewed = self._just_hinted = False

    @property
    def typing(self) -> bool:
        return self._open and self._answer.typing

    @property
    def _open(self) -> bool:
        return not self.practice.round.finished

    def body(self, room: Room) -> Body:
        paper, practice = room.prose, self.practice
        asked = [(), *asking(practice, paper), ()]
        answer = self._answer.lines(paper, self._open, practice.mark is not None)
        mark = layout.mark_lines(practice.mark, paper) if practice.mark else []
        lines = [*asked, *stacked(answer, mark, self._ending(paper))]
        start = len(asked)
        if self._just_renewed:
            start = 0
        elif self._just_hinted:
            start -= len(layout.labelled("Hint 0.", practice.question.hints[practice.round.hints - 1], paper)) + 1
        elif mark and len(stacked(answer, mark)) > room.height:
            start += len(answer)
        self._just_renewed = self._just_hinted = False
        return Body(lines, range(start, len(lines)))

    def bindings(self) -> list[Key]:
        practice, keys = self.practice, []
        if self._open:
            keys += [Key("enter", self._submit, "mark", "mark your answer"), *self._answer.bindings()]
        if practice.hints_left:
            keys.append(Key("ctrl+t", self._hint, "hint", "show the next hint"))
        if not practice.round.shown:
            keys.append(Key("ctrl+o", practice.show_solution, "solution", "show the solution"))
        label = "new numbers" if practice.exercise.seeded else "try again"
        whole = ", for every step of this problem" if practice.exercise.problem else ""
        return [*keys, Key("ctrl+r", self._renew, "" if self._open else label, f"start afresh: {label}{whole}")]

    def edit(self, key: str, character: str) -> bool:
        return self._open and self._answer.edit(key, character)

    def paste(self, text: str) -> None:
        if self._open:
            self._answer.paste(text)

    def acted(self) -> None:
        if self._open:
            self.practice.draft(self._answer.text)

    def _ending(self, paper: Paper) -> list[Line]:
        practice = self.practice
        if self._open:
            return []
        solution = layout.solution_lines(practice.question, paper) if practice.round.shown else []
        again = "Ctrl+R tries it again" + (", with new numbers." if practice.exercise.seeded else ".")
        return stacked(
            solution, prose(practice.page.after, paper), [] if practice.round.solved else paper.say(again, "faint")
        )

    def _submit(self) -> None:
        if self._answer.ready():
            self.practice.submit(self._answer.text)

    def _hint(self) -> None:
        self.practice.hint()
        self._just_hinted = True

    def _renew(self) -> None:
        self.practice.renew()
        self._answer = answer_place(self.practice.question, "")
        self._just_renewed = True


def asking(practice: Practice, paper: Paper) -> list[Line]:
    """The page's prose, the question, and the hints given so far."""
    question = practice.question
    hints = layout.hint_lines(question, practice.round.hints, paper)
    return stacked(prose(practice.page.text, paper), prose(question.prompt, paper), hints)
