"""A conversation: lines out, a line or a paste in, and the words that are commands."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tui_infer.errors import UserError, failure
from tui_infer.plain.keyboard import Keyboard
from tui_infer.report.lines import Line, Paper, plain_text, stacked
from tui_infer.study.progress import Progress


class Command(NamedTuple):
    """`usage` is the word to type, and then in capitals what may follow it. An action returns True to move on."""

    usage: str
    help: str
    action: Callable[[str], bool | None]


class Leave(BaseException):
    """Unwinds to the map, or with `quit` out of the tutor, past the handlers of ordinary failures."""

    def __init__(self, quit: bool = False) -> None:
        self.quit = quit


class Console:
    def __init__(self, paper: Paper, progress: Progress) -> None:
        self.paper, self.progress = paper, progress
        self.everywhere: list[Command] = []
        self._keyboard = Keyboard()

    def show(self, *blocks: Sequence[Line]) -> None:
        if lines := stacked(*blocks):
            print(f"\n{plain_text(lines)}")

    def say(self, *texts: str) -> None:
        """Each on a line of its own."""
        self.show([line for text in texts for line in self.paper.say(text)])

    def read(self, prompt: str, commands: Sequence[Command] = ()) -> str:
        """A line, or all the lines of a paste."""
        if news := self.progress.news():
            self.say(news)
        while True:
            try:
                return self._keyboard.read(prompt, lambda line: _command(line, commands))
            except UserError as error:
                self.say(str(error))
            except EOFError:
                print()
                raise Leave(quit=True) from None

    def read_lines(self) -> Iterator[str]:
        """Up to one that has only a full stop."""
        while (line := self.read("")).strip() != ".":
            yield line

    def converse(self, prompt: str, commands: Sequence[Command], otherwise: Callable[[str], bool | None]) -> None:
        """Take lines until one moves on. Whatever is not a command, even an empty line, goes to `otherwise`."""
        commands = [*commands, *self.everywhere]
        commands.append(Command("help", "list these commands", lambda _: self._help(commands)))
        while True:
            text = self.read(f"\n{prompt}> ", commands).strip("\n")
            pasted = "\n" in text  # its first cell may be empty, so it is not stripped
            command = None if pasted else _command(text, commands)
            if self.attempt(command or partial(otherwise, text if pasted else text.strip())):
                return

    def attempt(self, action: Callable[[], bool | None]) -> bool | None:
        """A failure is told, and the conversation goes on."""
        try:
            return action()
        except BrokenPipeError:
            raise
        except Exception as error:
            self.say(failure(error))
            return None

    def _help(self, commands: Sequence[Command]) -> None:
        self.say(*(f"{each.usage}: {each.help}." for each in commands))


def _command(line: str, commands: Sequence[Command]) -> Callable[[], bool | None] | None:
    word, _, rest = line.strip().partition(" ")
    named = (each for each in commands if each.usage.split()[0] == word.lower())
    return next((partial(each.action, rest.strip()) for each in named if " " in each.usage or not rest), None)
