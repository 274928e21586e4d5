"""Sitting an exam line by line: a line that is not a command is the answer that was asked for."""

import re
from itertools import chain
from string import ascii_lowercase

from tui_infer.course import layout
from tui_infer.course.answers import Proof
from tui_infer.course.exams.layout import prompt_lines
from tui_infer.course.exams.marking import unreadable
from tui_infer.errors import UserError, quoted
from tui_infer.plain.console import Command, Console
from tui_infer.plain.proof import Proving
from tui_infer.plain.working import LINE_COMMAND, mended, numbered
from tui_infer.report.lines import Span
from tui_infer.report.prose import prose, sentence
from tui_infer.study.assembly import Assembly
from tui_infer.study.exams import pages
from tui_infer.study.exams.sitting import Place, Sitting

_PART = re.compile(r"(\d{0,3}) ?\(?([a-z]?)\)?")


def take_exam(console: Console, sitting: Sitting) -> None:
    try:
        if not sitting.paper.handed_in:
            _Writing(console, sitting).run()
    finally:
        sitting.pause()
    _go_through(console, sitting)


def _named(sitting: Sitting, here: Place, text: str) -> Place:
    """The part that "2c" names. A number alone is that problem's first, and a letter alone is in this problem."""
    if found := _PART.fullmatch(text.lower()):
        name = f"{found[1] or here.number}({found[2] or 'a'})"
        for place in sitting.places:
            if place.name == name:
                return place
    raise UserError(f"There is no part {quoted(text)}. They run from 1a to {sitting.places[-1].name}.")


class _Writing:
    def __init__(self, console: Console, sitting: Sitting) -> None:
        self._console, self._paper, self._sitting = console, console.paper, sitting
        self._asks = [(place, item) for place in sitting.places for item in place.items]
        self._at = 0  # among the asks; one past the last is the end of the paper
        self._shown: Place | None = None

    def run(self) -> None:
        sitting = self._sitting
        self._pause()
        self._turn_to(sitting.places[sitting.paper.place])
        commands = [
            Command("next", "go to the next answer, as Enter alone does", lambda _: self._turn(1)),
            Command("back", "go to the answer before", lambda _: self._turn(-1)),
            Command("part N", "go to a part, such as 2c, or with no name say how each stands", self._jump),
            Command("repeat", "read the problem and this part again", lambda _: self._repeat()),
            Command("erase", "clear this answer", lambda _: self._erase()),
            Command("pause", "stop the clock", lambda _: self._pause()),
            Command("finish", "hand in the paper, and have it marked", lambda _: self._finish()),
        ]
        while not sitting.paper.handed_in:
            name = self._ask()
            self._console.converse(f"{name}, {sitting.paper.time_left}", [*self._own_commands(), *commands], self._take)

    def _own_commands(self) -> list[Command]:
        """Those for the kind of answer in hand."""
        if self._at == len(self._asks):
            return []
        if proving := self._proving():
            return proving.commands
        is_worked = self._asks[self._at][1].question.takes_working
        return [Command(*LINE_COMMAND, self._mend)] if is_worked else []

    @property
    def _text(self) -> str:
        return self._sitting.text(*self._asks[self._at])

    def _write(self, text: str) -> None:
        self._sitting.write(*self._asks[self._at], text)

    def _proving(self) -> Proving | None:
        if not isinstance(proof := self._asks[self._at][1].question, Proof):
            return None
        return Proving(self._console, lambda: Assembly(proof, self._text), self._write, self._take_whole, "next")

    def _take_whole(self, text: str) -> None:
        self._write(text)
        self._read_back()

    def _read_back(self) -> None:
        self._console.show(pages.reading_lines(self._asks[self._at][1], self._text, self._paper, "Read as"))

    def _mend(self, change: str) -> None:
        self._write(mended(self._text, change))
        self._console.show(numbered(self._text, self._paper))
        self._read_back()

    def _add_line(self, line: str) -> None:
        """It takes the place of a last line that cannot be read."""
        item, rows = self._asks[self._at][1], self._text.splitlines()
        self._take_whole("\n".join([*(rows[:-1] if unreadable(item, self._text) else rows), line]))
        if unreadable(item, self._text):
            self._console.say("Type it again, or press Enter to leave it for now.")
        else:
            self._console.say(f"Type line {len(self._text.splitlines()) + 1}, or press Enter to go on.")

    def _ask(self) -> str:
        sitting, paper = self._sitting, self._paper
        if self._at == len(self._asks):
            sitting.go(sitting.paper.place)
            self._console.say("That is the end of the paper. Type finish to hand it in, or part and a name to go back.")
            self._shown = None
            return "end"
        place, item = self._asks[self._at]
        sitting.go(sitting.places.index(place))
        if not self._shown or self._shown.id != place.id:
            self._console.show(
                paper.say(f"Problem {place.number}: {place.problem.title}"), prose(place.problem.stem, paper)
            )
        if self._shown is not place:
            self._console.show(prompt_lines(place.letter, place.part, paper), layout.listed_lines(item.question, paper))
        self._shown, text = place, sitting.text(place, item)
        label = sentence(f"For {item.label}: ") if item.label else []
        how, so_far = layout.how_to_type(item.question), paper.say(f"Your answer so far: {text}")
        if proving := self._proving():
            how, so_far = [Span(proving.how)], proving.so_far()
        elif item.question.takes_working:
            so_far = numbered(text, paper)
        elif item.question.kind == "prose":
            how = sentence("Write in your own words.")
        self._console.show([*paper.wrap([*label, *how]), *(so_far if text else [])])
        return place.name

    def _take(self, text: str) -> bool:
        if not text:
            return self._turn(1)
        if self._at == len(self._asks):
            raise UserError(f"{quoted(text)} is not a command here. Type finish, or help.")
        sitting, (place, item) = self._sitting, self._asks[self._at]
        if text.lower() in ("hint", "solution"):
            raise UserError("There are no hints or solutions until you type finish.")
        proving = self._proving()
        if proving or item.question.takes_working:
            proving.take(text) if proving else self._add_line(text)
            return False
        if item.question.kind != "prose":
            sitting.write(place, item, text)
        elif text != ".":
            self._console.say("Go on writing. A line with only a full stop ends your answer.")
            for line in chain([text], self._console.read_lines()):
                sitting.write(place, item, f"{sitting.text(place, item)}\n{line}".lstrip("\n"))
        self._read_back()
        if unreadable(item, self._text):
            self._console.say("Type it again, or press Enter to leave it for now.")
            return False
        return self._turn(1)

    def _turn(self, by: int) -> bool:
        self._at = min(max(self._at + by, 0), len(self._asks))
        return True

    def _turn_to(self, place: Place) -> bool:
        self._at = self._asks.index((place, place.items[0]))
        return True

    def _jump(self, name: str) -> bool:
        if not name:
            self._console.show(pages.ending_lines(self._sitting, self._paper))
            return False
        return self._turn_to(_named(self._sitting, self._sitting.places[self._sitting.paper.place], name))

    def _repeat(self) -> bool:
        self._shown = None
        return True

    def _erase(self) -> bool:
        if self._at < len(self._asks):
            self._write("")
        return True

    def _pause(self) -> bool:
        self._sitting.pause()
        how = "Press Enter to start the clock. Then type an answer, or help for the commands."
        self._console.show(pages.cover_lines(self._sitting, self._paper), self._paper.say(how))
        self._console.converse("paused", [], lambda _: True)
        return self._repeat()

    def _finish(self) -> bool:
        question = "Type yes to hand in, after which nothing can be changed; or press Enter to go on."
        self._console.show(pages.ending_lines(self._sitting, self._paper), self._paper.say(question))
        if self._console.read("\nhand in> ").strip().lower() in ("y", "yes"):
            self._sitting.hand_in()
        return True


def _go_through(console: Console, sitting: Sitting) -> None:
    """The marks, and then each part with its solution."""
    at, paper = -1, console.paper  # before the first part comes the summary

    def turn(to: int) -> bool:
        nonlocal at
        at = max(to, -1)
        return True

    def jump(name: str) -> bool:
        return turn(sitting.places.index(_named(sitting, sitting.places[max(at, 0)], name)) if name else -1)

    def take(text: str) -> bool:
        if not text:
            return turn(at + 1)
        letters = ascii_lowercase[: len(pages.points(sitting, sitting.places[at])) if at >= 0 else 0]
        if not letters:
            raise UserError(f"{quoted(text)} is not a command here. Press Enter to go on, or type help.")
        if (text := text.lower()) != "none" and not re.fullmatch(f"[{letters} ,;]+", text):
            raise UserError(f"Type letters from a to {letters[-1]}, or none.")
        sitting.assess(sitting.places[at], [text != "none" and letter in text for letter in letters])
        console.say(f"Self-assessed. You now have {sitting.paper.score} marks.")
        return False

    commands = [
        Command("next", "go to the next part, as Enter alone does", lambda _: turn(at + 1)),
        Command("back", "go to the part before", lambda _: turn(at - 1)),
        Command("part N", "go to a part, such as 2c, or with no name give the marks", jump),
    ]
    while at < len(sitting.places):
        if at < 0:
            console.show(pages.summary_lines(sitting, paper), paper.say("Press Enter to go through the solutions."))
        else:
            place = sitting.places[at]
            points = [text for text, _ in pages.points(sitting, place)]
            console.show(
                paper.say(f"{place.name}: {place.problem.title}"),
                prose(place.problem.stem, paper) if place.letter == "a" else [],
                prompt_lines(place.letter, place.part, paper),
                pages.marked_lines(sitting, place, paper),
                layout.lettered(zip(ascii_lowercase, points, strict=False), paper),
                paper.say("Type the letters of those that are true of your answer, or none.") if points else [],
            )
        console.converse("marks" if at < 0 else sitting.places[at].name, commands, take)
    console.say(f"That is the end of the paper: {sitting.paper.score} marks.")
