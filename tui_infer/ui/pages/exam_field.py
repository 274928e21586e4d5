"""One answer in an exam, which is read back but not marked."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.message import Message
from textual.widget import Widget

from tui_infer.course.answers import Choice, Proof
from tui_infer.course.exams.problem import Item
from tui_infer.errors import UserError
from tui_infer.report.lines import Line, Paper
from tui_infer.report.prose import sentence
from tui_infer.study.exams import pages
from tui_infer.study.exams.sitting import Place, Sitting
from tui_infer.ui.answers.proof_editor import ProofEditor
from tui_infer.ui.answers.working_editor import WorkingEditor
from tui_infer.ui.widgets.editor import Editor
from tui_infer.ui.widgets.entry import Entry
from tui_infer.ui.widgets.lines import Lines
from tui_infer.ui.widgets.picker import Picker


class Changed(Message):
    """An answer or a mark has."""


class Field(VerticalGroup):
    """One answer, with how it is read."""

    DEFAULT_CSS = "Field Entry { width: 1fr; }"

    def __init__(self, sitting: Sitting, place: Place, item: Item, indent: int) -> None:
        super().__init__()
        self._sitting, self._place, self._item, self._indent = sitting, place, item, indent
        self._text = sitting.text(place, item)
        self._reading = Lines(partial(pages.reading_lines, item, self._text))
        self._editor: WorkingEditor | ProofEditor | None = None
        if isinstance(item.question, Proof):
            self._editor = ProofEditor(item.question, self._text, self._edited)
        elif item.question.takes_working:
            self._editor = WorkingEditor(self._text, self._edited, item.label or "Answer", indent)
        self._text = self._editor.text if self._editor else self._text

    @property
    def in_hand(self) -> list[Widget]:
        return self._editor.in_hand if isinstance(self._editor, ProofEditor) else [self]

    def compose(self) -> ComposeResult:
        question = self._item.question
        if self._editor:
            yield self._editor
        elif isinstance(question, Choice):
            yield Picker(question.listed, question.several, self._picked(question))
            if question.several:
                yield Lines(lambda paper: paper.say("Tick every one that applies.", "faint"))
        elif question.kind == "prose":
            yield Editor(self._text)
        else:
            label = Lines(lambda paper: paper.wrap(sentence(self._item.label or "Answer", "strong")))
            label.styles.width = self._indent
            self._reading.styles.padding = (0, 0, 0, self._indent + 1)
            entry = Entry(self._text.replace("\n", "; "))
            self._text = entry.value
            yield HorizontalGroup(label, entry)
            yield self._reading

    def on_mount(self) -> None:
        self._show()

    def enter(self) -> bool:
        """Go to the next line or blank, unless the answer is done with."""
        editor = self._editor
        if not isinstance(editor, WorkingEditor):
            return bool(editor and editor.go_to_a_gap())
        if not (goes_on := bool(editor.so_far)):
            editor.drop_if_empty()
        elif not editor.open_above():
            editor.go_on()
        self._edited()
        return goes_on

    def _edited(self) -> None:
        assert self._editor
        self._show()
        self._write(self._editor.text)
        self.post_message(Changed())

    def _show(self) -> None:
        if isinstance(self._editor, ProofEditor):
            self._editor.show()
        elif self._editor:
            is_between = self._editor.text and not self._editor.so_far
            self._editor.show(_between if is_between else partial(pages.reading_lines, self._item, self._editor.so_far))

    def _picked(self, question: Choice) -> list[str]:
        """The line-by-line tutor may have stored them in any way that can be read, or that cannot."""
        try:
            return question.read_back(self._text).split(", ")
        except UserError:
            return []

    @on(Entry.Changed)
    def _typed(self, event: Entry.Changed) -> None:
        if not self._editor:
            self._write(event.value)

    @on(Editor.Changed)
    def _wrote(self, event: Editor.Changed) -> None:
        self._write(event.text_area.text)

    @on(Picker.Picked)
    def _chose(self) -> None:
        self._write(" ".join(sorted(self.query_one(Picker).picked)))

    def _write(self, text: str) -> None:
        if text != self._text:  # an Input says that it has changed as it is mounted
            self._text = text
            self._sitting.write(self._place, self._item, text)
            if self._reading.is_attached:
                self._reading.show(partial(pages.reading_lines, self._item, text))
            self.post_message(Changed())


def _between(paper: Paper) -> list[Line]:
    return paper.say("Type another line, or press Enter to go on. The last is your answer.", "faint")
