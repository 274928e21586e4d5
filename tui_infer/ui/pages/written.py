"""An exercise answered in prose, which the learner marks against a model answer."""

from string import ascii_lowercase

from tui_infer.course import layout
from tui_infer.course.answers import Prose
from tui_infer.report.lines import Span, stacked
from tui_infer.report.numbers import plural
from tui_infer.report.prose import prose
from tui_infer.study.practice import Practice
from tui_infer.ui.frame.view import Body, Key, Pane, Room
from tui_infer.ui.pages.exercise import asking
from tui_infer.ui.pages.picker import Picker


class WrittenPage(Pane):
    def __init__(self, practice: Practice) -> None:
        self.practice = practice
        self._picker = self._points()
        self._just_sent = False

    @property
    def writing(self) -> str | None:
        return None if self.practice.round.finished else self.practice.round.text

    def wrote(self, text: str) -> None:
        self.practice.draft(text)

    def body(self, room: Room) -> Body:
        paper, practice = room.prose, self.practice
        asked = [(), *asking(practice, paper)]
        if self.writing is not None:
            status = [Span(f"Your answer, saved as you type: {plural(len(self.writing.split()), 'word')}", "faint")]
            return Body(asked, range(len(asked) - 1, len(asked)), status=status)
        yours = [line for row in practice.round.text.splitlines() for line in paper.say(row, first="  ")]
        above = [*stacked(asked, [[Span("Your answer", "strong")], *yours] if yours else []), ()]
        model = [*layout.labelled("A model answer.", practice.question.solution, paper), ()]
        assessment = practice.round.assessment
        points = [
            *paper.say("Tick the points that your answer made.", "strong"),
            *self._picker.lines(paper),
            *paper.say(f"Self-assessed: {assessment.outcome}." if assessment else "Not yet self-assessed.", "faint"),
        ]
        start = len(above) + (0 if self._just_sent else len(model))
        self._just_sent = False
        lines = stacked([*above, *model, *points], prose(practice.page.after, paper))
        return Body(lines, range(start, len(above + model + points)))

    def bindings(self) -> list[Key]:
        practice = self.practice
        if self.writing is not None:
            hint = [Key("ctrl+t", practice.hint, "hint", "show the next hint")] if practice.hints_left else []
            return [Key("ctrl+o", self._send, "compare", "finish, and compare with a model answer"), *hint]
        none = Key("0", lambda: practice.assess(self._ticks()), "none", "say that it made none of the points")
        rewrite = Key("ctrl+r", self._rewrite, "rewrite", "go back to your answer and improve it")
        return [*self._picker.bindings(), *([] if practice.round.assessment else [none]), rewrite]

    def edit(self, key: str, character: str) -> bool:
        return self.writing is None and self._picker.pick(character.lower())

    def acted(self) -> None:
        if self._ticks() != self.practice.ticks:
            self.practice.assess(self._ticks())

    def _ticks(self) -> list[bool]:
        return [letter in self._picker.picked for letter in self._picker.letters]

    def _points(self) -> Picker:
        question = self.practice.question
        assert isinstance(question, Prose)
        ticked = [letter for letter, tick in zip(ascii_lowercase, self.practice.ticks, strict=False) if tick]
        return Picker(list(zip(ascii_lowercase, question.points, strict=False)), several=True, picked=ticked)

    def _send(self) -> None:
        if self.practice.round.text.strip():
            self.practice.submit(self.practice.round.text)
        else:
            self.practice.show_solution()
        self._just_sent = True

    def _rewrite(self) -> None:
        self.practice.renew()
        self._picker = self._points()
