"""A conversation: lines out, one line in, and the words that are commands."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tui_infer.errors import failure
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
        self.paper, self._progress = paper, progress
        self.everywhere: list[Command] = []

    def show(self, *blocks: Sequence[Line]) -> None:
        if lines := stacked(*blocks):
            print(f"\n{plain_text(lines)}")

    def say(self, *texts: str) -> None:
        """Each on a line of its own."""
        self.show([line for text in texts for line in self.paper.say(text)])

    def read(self, prompt: str) -> str:
        if news := self._progress.news():
            self.say(news)
        print(prompt, end="", flush=True)
        line = sys.stdin.buffer.readline().decode(errors="replace")
        if not line:
            print()
            raise Leave(quit=True)
        return line.rstrip("\r\n")

    def read_lines(self) -> Iterator[str]:
        """Up to one that has only a full stop."""
        while (line := self.read("")).strip() != ".":
            yield line

    def converse(self, prompt: str, commands: Sequence[Command], otherwise: Callable[[str], bool | None]) -> None:
        """Take lines until one moves on. A line that is not a command, even an empty one, goes to `otherwise`."""
        commands = [*commands, *self.everywhere]
        commands.append(Command("help", "list these commands", lambda _: self._help(commands)))
        while True:
            line = self.read(f"\n{prompt}> ").strip()
            word, _, rest = line.partition(" ")
            named = (each for each in commands if each.usage.split()[0] == word.lower())
            command = next((each for each in named if " " in each.usage or not rest), None)
            try:
                if command.action(rest.strip()) if command else otherwise(line):
                    return
            except BrokenPipeError:
                raise
            except Exception as error:
                self.say(failure(error))

    def _help(self, commands: Sequence[Command]) -> None:
        self.say(*(f"{each.usage}: {each.help}." for each in commands))
