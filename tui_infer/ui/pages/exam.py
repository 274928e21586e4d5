"""The pages of an exam: a part to answer, a part that is marked, and those that are only read."""

from functools import partial
from string import ascii_lowercase

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.events import DescendantFocus

from tui_infer.course import layout
from tui_infer.course.answers import Choice, Proof
from tui_infer.course.exams.layout import prompt_lines
from tui_infer.report.lines import width
from tui_infer.report.prose import prose
from tui_infer.study.exams import pages
from tui_infer.study.exams.sitting import Place, Sitting
from tui_infer.ui.answers.working_editor import LABEL_WIDTH
from tui_infer.ui.pages.exam_field import Changed, Field
from tui_infer.ui.pages.sheet import Sheet
from tui_infer.ui.widgets.ink import LayOut
from tui_infer.ui.widgets.lines import Lines
from tui_infer.ui.widgets.picker import Picker

_WIDEST_LABEL = 24


class NoticeSheet(Sheet):
    def __init__(self, lay_out: LayOut) -> None:
        super().__init__()
        self._lay_out = lay_out

    def compose(self) -> ComposeResult:
        yield Lines(self._lay_out)


class _QuestionSheet(Sheet):
    """After a problem's first part, the stem gives way if there is not room for everything."""

    def __init__(self, sitting: Sitting, place: Place) -> None:
        super().__init__()
        self._sitting, self._place = sitting, place

    def question(self) -> ComposeResult:
        yield Lines(partial(prose, self._place.problem.stem))
        yield Lines(partial(prompt_lines, self._place.letter, self._place.part), classes="block")

    def take_focus(self) -> None:
        super().take_focus()
        if self._place.letter != "a" or self._sitting.paper.handed_in:
            self.reveal(*reversed(self.children[1:]))


class PartSheet(_QuestionSheet):
    BINDINGS = [
        Binding(
            "enter", "onward", "next", tooltip="go to the next line or blank, and from an empty line to the next answer"
        ),
        Binding("down", "move(1)", tooltip="move among this part's answers", key_display="↑↓"),
        Binding("up", "move(-1)"),
    ]

    _has_opened = False

    def compose(self) -> ComposeResult:
        place, question = self._place, self._place.part.question
        yield from self.question()
        if question.listed and not isinstance(question, Choice | Proof):
            yield Lines(partial(layout.listed_lines, question), classes="block")
        indent = max(
            min(max(width(self.app.spell(item.label)) for item in place.items), _WIDEST_LABEL) + 1, LABEL_WIDTH
        )
        yield VerticalGroup(*(Field(self._sitting, place, item, indent) for item in place.items), classes="block")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        works = {"move": len(self._place.items) > 1, "onward": self._place.part.question.kind != "prose"}
        return works[action] if action in works else super().check_action(action, parameters)

    def action_move(self, by: int) -> None:
        if by > 0:
            self.screen.focus_next()
        else:
            self.screen.focus_previous()

    async def action_onward(self) -> None:
        if any(field.enter() for field in self.query(Field) if field.has_focus_within):
            return
        if self.query(Field).last().has_focus_within:
            await self.screen.run_action("turn(1)")
        else:
            self.action_move(1)

    @on(DescendantFocus)
    def _focused(self) -> None:
        if self._has_opened:  # the first field takes the keys as the page opens, and must not scroll the prompt away
            self._follow()
        self._has_opened = True

    @on(Changed)
    def _follow(self) -> None:
        self.reveal(*(each for field in self.query(Field) if field.has_focus_within for each in field.in_hand))


class MarkedSheet(_QuestionSheet):
    BINDINGS = [Binding("0", "assess", "none", tooltip="say that none of the points is true of your answer")]

    def compose(self) -> ComposeResult:
        yield from self.question()
        yield Lines(partial(pages.marked_lines, self._sitting, self._place), id="marked", classes="block")
        if points := dict(zip(ascii_lowercase, pages.points(self._sitting, self._place), strict=False)):
            yield Lines(lambda paper: paper.say("Tick what is true of your answer.", "strong"), classes="block")
            ticked = [letter for letter, (_, tick) in points.items() if tick]
            yield Picker([(letter, text) for letter, (text, _) in points.items()], several=True, picked=ticked)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "assess":
            return any(result.pending for result in self._sitting.results(self._place))
        return super().check_action(action, parameters)

    @on(Picker.Picked)
    def action_assess(self) -> None:
        picker = self.query_one(Picker)
        self._sitting.assess(self._place, [letter in picker.picked for letter in picker.letters])
        self.query_one("#marked", Lines).show(partial(pages.marked_lines, self._sitting, self._place))
        self.reveal(picker)
        self.post_message(Changed())
