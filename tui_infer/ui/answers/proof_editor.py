"""A proof, put together from a list of steps. A step that is picked moves up from the list into the proof."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from textual import events, getters, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.widget import Widget

from tui_infer.course import layout, proof_layout
from tui_infer.course.answers import Mark, Proof
from tui_infer.course.answers.proof_steps import Pick
from tui_infer.errors import UserError
from tui_infer.report.lines import Line, Paper, Span, Style, line_width
from tui_infer.report.prose import inline
from tui_infer.study.assembly import Assembly
from tui_infer.ui.answers.step_row import StepRow
from tui_infer.ui.shell import Shell
from tui_infer.ui.widgets.arrange import spread
from tui_infer.ui.widgets.entry import Entry
from tui_infer.ui.widgets.ink import KEY, clickable, nothing
from tui_infer.ui.widgets.lines import Lines

_GAP = Span("   ")
_CHANGES = (("<", "earlier", "shift(-1)"), (">", "later", "shift(1)"), ("del", "remove", "remove"))


class _Buttons(Lines):
    """Lines whose clickable words run the answer's actions."""

    ALLOW_SELECT = False

    async def action_answer(self, action: str) -> None:
        await self.query_ancestor(ProofEditor).run_action(action)


def _button(text: str, action: str, style: Style) -> Span:
    return clickable(text, f"answer({action!r})", style)


class Board(VerticalGroup, can_focus=True):
    """It has the keys whenever no blank does."""

    BINDINGS = [
        Binding("a", "letter", "pick", tooltip="put a step in by its letter, or take it out", key_display="a b …"),
        Binding("1", "number", tooltip="cite that condition for this step, or take it back", key_display="1 2 …"),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.has_focus


class ProofEditor(VerticalGroup):
    """It marks nothing. `edited` is called at each change, and should call `show`."""

    DEFAULT_CSS = "ProofEditor #conditions { margin-bottom: 1; }"
    app = getters.app(Shell)
    BINDINGS = [
        Binding("tab", "blank(1)", "blank", tooltip="go to the next blank, and from the last back to the steps"),
        Binding("shift+tab", "blank(-1)"),
        Binding("up", "point(-1)", tooltip="move among the steps", key_display="↑↓"),
        Binding("down", "point(1)"),
        Binding("space", "toggle_step", tooltip="put this step in, or take it out"),
        Binding("less_than_sign", "shift(-1)", tooltip="move this step earlier", key_display="<"),
        Binding("shift+up", "shift(-1)", tooltip="move this step earlier"),
        Binding("greater_than_sign", "shift(1)", tooltip="move this step later", key_display=">"),
        Binding("shift+down", "shift(1)", tooltip="move this step later"),
        Binding("delete,backspace", "remove", tooltip="take this step out"),
    ]

    def __init__(self, proof: Proof, text: str, edited: Callable[[], None]) -> None:
        super().__init__()
        self._proof, self._assembly, self._edited = proof, Assembly(proof, text), edited
        self._mark: Mark | None = None
        self._finished = False
        self._rows = {letter: StepRow(self._proof, letter) for letter in self._proof.by_letter}
        self._heading, self._verdict, self._left = _Buttons(), Lines(), Lines(classes="block")
        self.board = Board(self._heading, self._verdict, self._left, *self._rows.values())
        self._at = ""  # the letter of the step that keys act on
        self._notes: dict[Pick, list[Mark]] = {}  # from the last mark: each stays until its own step is changed

    @property
    def text(self) -> str:
        return self._assembly.text

    @property
    def in_hand(self) -> list[Widget]:
        """What to keep in view. While a blank is typed, the theorem may stay there."""
        return [*([self] if self.board.has_focus else []), *([self._rows[self._at]] if self._at else [])]

    def compose(self) -> ComposeResult:
        yield _Buttons(self._conditions if self._proof.conditions else nothing, id="conditions")
        yield self.board

    def on_mount(self) -> None:
        self._fill()
        self.show(self._mark, self._finished)

    def show(self, mark: Mark | None = None, finished: bool = False) -> None:
        order, self._mark, self._finished = self._assembly.order, mark, finished
        if mark:
            self._notes = {self._assembly.filled[letter]: marks for letter, marks in self._proof.notes(mark).items()}
        self._verdict.show(partial(layout.mark_lines, replace(mark, parts=())) if mark else nothing)
        self._heading.show(nothing if finished and not order else self._heading_lines)
        self._left.show(nothing if finished else lambda paper: paper.say(proof_layout.TO_PICK, "strong"))
        self.board.can_focus = not finished
        for letter, row in self._rows.items():
            row.display = letter in order or not finished
            notes = self._notes.get(self._assembly.filled[letter], []) if letter in order else []
            row.show(letter in order, letter == self._at and not finished, finished, notes)
        rows = [self._rows[letter] for letter in (*order, *self._assembly.left)]
        wanted = [self._heading, *rows[: len(order)], self._verdict, self._left, *rows[len(order) :]]
        if wanted != list(self.board.children):
            self.board.sort_children(key=wanted.index)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        needs = {"blank": self._fields, "point": True, "toggle_step": self._at}
        return not self._finished and bool(needs.get(action, self._at in self._assembly.order))

    def on_key(self, event: events.Key) -> None:
        sign = (event.character or "").lower()
        if self.board.has_focus and (sign in self._rows or sign in self._proof.by_number):
            event.stop()
            self._toggle(sign) if sign in self._rows else self.action_cite(sign)

    def on_paste(self, event: events.Paste) -> None:
        """A whole answer, as `tui-infer answer` takes it."""
        try:
            self._assembly.start_from(event.text)
        except UserError as error:
            self.app.say(error.message, "warning")
        self._fill()
        self._edited()

    def go_to_a_gap(self) -> bool:
        """Empty blanks come first, and from the last of them an unfinished proof goes back to its steps."""
        focused = self.screen.focused
        if empty := [field for field in self._fields if not field.value.strip() and field is not focused]:
            later = self._fields[self._fields.index(focused) :] if focused in self._fields else self._fields
            next((field for field in later if field in empty), empty[0]).focus(scroll_visible=False)
        elif self._assembly.is_short and focused is not self.board:
            self.board.focus(scroll_visible=False)
        else:
            return False
        return True

    def turn_to(self, mark: Mark | None, finished: bool) -> list[Widget]:
        """Point at the first step that a new mark speaks of. Returns what to bring into view."""
        noted = self._proof.notes(mark) if mark else {}
        self._at = next(iter(noted), self._at)
        self.screen.set_focus(None if finished else self.board, scroll_visible=False)
        return [self, self._verdict, *(self._rows[letter] for letter in reversed(noted))]

    def action_blank(self, by: int) -> None:
        ring, focused = [self.board, *self._fields], self.screen.focused
        own = self._rows[self._at].fields if self._at in self._assembly.order else []
        if own and focused is self.board and by > 0:
            own[0].focus(scroll_visible=False)
        else:
            ring[((ring.index(focused) if focused in ring else 0) + by) % len(ring)].focus(scroll_visible=False)

    def action_point(self, by: int) -> None:
        letters = [*self._assembly.order, *self._assembly.left]
        self._point_at(letters[(letters.index(self._at) + by) % len(letters) if self._at else 0])

    def action_toggle_step(self) -> None:
        self._toggle(self._at)

    def action_remove(self) -> None:
        """The pointer stays in the proof, so that the key can be pressed again."""
        order = self._assembly.order
        place = order.index(self._at)
        order.remove(self._at)
        self._point_at(order[min(place, len(order) - 1)] if order else "")

    def action_shift(self, by: int) -> None:
        self._assembly.move(self._at, self._assembly.order.index(self._at) + by)
        self._notes = {}
        self._point_at(self._at)

    def action_cite(self, number: str) -> None:
        if self._at in self._assembly.order and self._proof.by_letter[self._at].uses:
            pick = self._assembly.filled[self._at]
            self._assembly.filled[self._at] = pick._replace(cited=tuple(sorted({*pick.cited} ^ {number})))
            self._fill()
            self._edited()

    @on(StepRow.Clicked)
    def _clicked(self, event: StepRow.Clicked) -> None:
        if not self._finished:
            self._assembly.put(Pick(event.letter))
            self._point_at(event.letter)

    @on(Entry.Changed)
    @on(events.DescendantFocus)
    @on(events.DescendantBlur)
    def _in_a_blank(self) -> None:
        for row in self._rows.values():
            if any(field.has_focus for field in row.fields):
                self._at, self._assembly.filled[row.letter] = row.letter, row.pick
                self._edited()
                return
        self.show(self._mark, self._finished)

    @property
    def _fields(self) -> list[Entry]:
        return [field for letter in self._assembly.order for field in self._rows[letter].fields]

    def _fill(self) -> None:
        for letter, row in self._rows.items():
            row.fill(self._assembly.filled[letter])

    def _toggle(self, letter: str) -> None:
        order = self._assembly.order
        order.remove(letter) if letter in order else order.append(letter)
        self._point_at(letter)

    def _point_at(self, letter: str) -> None:
        self._at = letter
        self.screen.set_focus(self.board, scroll_visible=False)
        self._edited()

    def _heading_lines(self, paper: Paper) -> list[Line]:
        left, right = [Span("Your proof", "strong")], []
        if not self._finished:
            left.append(Span(f"  {self._assembly.tally}", "faint"))
            right = [Span("press a step's letter, or click it", "faint")] * (not self._assembly.order)
        for key, word, action in _CHANGES if self.check_action("shift", ()) else ():
            name = key if self.board.has_focus else " " * len(key)  # in a blank, the key would type
            right += [_GAP, _button(name, action, KEY), _button(f" {word}", action, "faint")]
        return [spread(left, right, paper)]

    def _conditions(self, paper: Paper) -> list[Line]:
        """Beside their heading if they all fit there, and otherwise in a list. A click cites one."""
        lines: list[Line] = [[Span("Conditions", "strong")]]
        for number, text in self._proof.numbered:
            wrapped = paper.wrap(inline(text), f"  {number}) ")
            lines += [
                [_button(span.text, f"cite({number!r})", span.style if at else KEY) for at, span in enumerate(row)]
                for row in wrapped
            ]
        together = [span for line in lines for span in line]
        return [together] if line_width(together) <= paper.width else lines
