"""An exercise: a line that is not a command is an answer."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from string import ascii_lowercase

from tui_infer.course import layout
from tui_infer.course.answers import Proof, Prose, Standing, Task, Verdict
from tui_infer.errors import UserError
from tui_infer.plain.console import Command, Console
from tui_infer.plain.folds import offered
from tui_infer.plain.proof import Proving
from tui_infer.plain.working import LINE_COMMAND, mended, numbered
from tui_infer.report.lines import Line
from tui_infer.study.assembly import Assembly
from tui_infer.study.practice import Practice


class Asking:
    def __init__(self, console: Console, practice: Practice) -> None:
        self._console, self._paper, self._practice = console, console.paper, practice
        is_proof = isinstance(practice.question, Proof)
        self._proving = Proving(console, self._assembly, practice.draft, self._submit) if is_proof else None
        self._kept = ""  # working to go on from, though its last line is wrong

    @property
    def commands(self) -> list[Command]:
        mark = Command("mark", "mark your proof", lambda _: self._submit(self._assembly().text))
        erase = Command("erase", "clear what you have written", lambda _: self._practice.draft(""))
        return [
            *([mark, *self._proving.commands] if self._proving else []),
            *([erase] if isinstance(self._practice.question, Prose | Proof) else []),
            *(self._working_commands if self._practice.question.takes_working else []),
            Command("hint", "give the next hint", lambda _: self._hint()),
            Command("solution", "give the solution", lambda _: self._solution()),
            Command("again", "start afresh, with new numbers if there are any", lambda _: self._again()),
        ]

    @property
    def _working_commands(self) -> list[Command]:
        return [
            Command("keep", "keep a wrong line of working, and go on from it", lambda _: self._keep()),
            Command(*LINE_COMMAND, lambda text: self._submit(mended(self._practice.round.text, text))),
            Command("erase", "clear your working", lambda _: self._practice.draft("")),
        ]

    def ask(self) -> None:
        practice, paper = self._practice, self._paper
        question, round = practice.question, practice.round
        how = self._proving.how if self._proving else question.instructions()
        self._console.show(
            layout.question_lines(question, paper),
            paper.say(f"Start from: {question.start}") if isinstance(question, Task) else [],
            layout.hint_lines(question, round.hints, paper),
            self._so_far() if round.text else [],
            layout.mark_lines(practice.mark, paper) if practice.mark else [],
            [] if round.finished else paper.say(f"{how} Or type hint, solution, scratch, calc or next."),
        )
        self._ending()

    def _assembly(self) -> Assembly:
        assert isinstance(self._practice.question, Proof)
        return Assembly(self._practice.question, self._practice.round.text)

    def _so_far(self) -> list[Line]:
        if self._proving:
            return self._proving.so_far()
        practice, text = self._practice, self._practice.round.text
        if not (practice.question.takes_working and "\n" in text):
            return self._paper.say(f"Your answer so far: {text}")
        return numbered("" if practice.mark else text, self._paper)

    def answer(self, text: str) -> None:
        practice = self._practice
        if isinstance(practice.question, Prose):
            self._write(text, practice.question)
        elif self._proving:
            self._proving.take(text)
        elif practice.question.takes_working and not practice.round.finished:
            self._submit("\n".join([*self._standing_rows(text), text]), listed="\n" in text)
        else:
            self._submit(text)

    def _standing_rows(self, new: str) -> list[str]:
        """A new line takes the place of a last one that is wrong or unreadable, unless it goes on from that."""
        text = self._practice.round.text
        rows, steps = text.splitlines(), self._practice.steps_of(text)
        goes_on = text == self._kept or (new.startswith("=") and steps and not steps[-1].line.continues)
        if goes_on or (steps and steps[-1].standing not in (Standing.WRONG, Standing.UNREAD)):
            return rows
        return rows[: steps[-1].line.number - 1] if steps else rows[:-1]

    def _keep(self) -> None:
        self._kept = self._practice.round.text
        self._console.say(f"Type line {len(self._kept.splitlines()) + 1}.")

    def _submit(self, text: str, listed: bool = True) -> None:
        """With `listed`, every line of working is read out with its mark, and not only the verdict."""
        practice = self._practice
        practice.submit(text)
        assert practice.mark
        mark, paper, reading = practice.mark, self._paper, []
        if (mark.steps or mark.verdict is not Verdict.UNMARKED) and not practice.question.listed:
            with suppress(UserError):
                reading = layout.read_back_lines(practice.question, text, paper, "Read as")
        self._console.show(reading, layout.mark_lines(mark if listed else replace(mark, steps=mark.steps[-1:]), paper))
        if mark.steps and not practice.round.finished and mark.verdict is Verdict.WRONG:
            last = mark.steps[-1]
            if last.standing in (Standing.WRONG, Standing.UNREAD):
                self._console.say(
                    f"Type {f'line {last.line.number}' if mark.steps[1:] else 'it'} again, or keep to go on from it."
                )
            else:
                self._console.say("To mend a line, type line, its number and the new text.")
        if practice.mark.verdict is Verdict.RIGHT:
            self._console.show(offered(practice.page.after, practice.page, self._paper))

    def _write(self, first: str, question: Prose) -> None:
        """The new lines are added to what was written before, and each is saved as it comes."""
        practice = self._practice
        if practice.round.finished:
            practice.renew()
        if first != ".":
            self._console.say("Go on writing. A line with only a full stop ends your answer.")
            for line in chain([first], self._console.read_lines()):
                practice.draft(f"{practice.round.text}\n{line}".lstrip("\n"))
        practice.submit(practice.round.text)
        letters = ascii_lowercase[: len(question.points)]
        self._console.show(
            layout.labelled("A model answer.", question.solution, self._paper),
            layout.lettered(zip(letters, question.points, strict=True), self._paper),
            self._paper.say("Type the letters of the points that your answer made, or none."),
        )
        self._console.converse("points", [], lambda text: self._assess(text.lower(), letters))

    def _assess(self, text: str, letters: str) -> bool:
        if text != "none" and not re.fullmatch(f"[{letters} ,;]+", text):
            raise UserError(f"Type letters from a to {letters[-1]}, or none.")
        self._practice.assess([text != "none" and letter in text for letter in letters])
        self._ending()
        return True

    def _hint(self) -> None:
        practice = self._practice
        if not practice.hints_left:
            raise UserError("There are no more hints. Type solution for the solution.")
        practice.hint()
        count = practice.round.hints
        self._console.show(layout.labelled(f"Hint {count}.", practice.question.hints[count - 1], self._paper))

    def _solution(self) -> None:
        self._practice.show_solution()
        self._ending()

    def _again(self) -> None:
        self._practice.renew()
        self.ask()

    def _ending(self) -> None:
        practice, paper = self._practice, self._paper
        round = practice.round
        self._console.show(
            layout.solution_lines(practice.question, paper) if round.shown else [],
            paper.say(f"Self-assessed: {round.assessment.outcome}.") if round.assessment else [],
            offered(practice.page.after, practice.page, paper) if round.finished else [],
        )
