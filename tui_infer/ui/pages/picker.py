"""Lettered options, picked by letter or by the arrow keys."""

from collections.abc import Iterable, Sequence

from tui_infer.report.lines import Line, Paper, Span
from tui_infer.report.prose import inline
from tui_infer.ui.frame.view import Key, arrows


class Picker:
    """Nothing is picked at first, so that paging on with Enter cannot answer by accident."""

    def __init__(self, options: Sequence[tuple[str, str]], several: bool = False, picked: Iterable[str] = ()) -> None:
        self.options, self.several = options, several
        self.letters = [letter for letter, _ in options]
        self.picked = set(picked) & set(self.letters)
        self._cursor = self.letters.index(min(self.picked)) if self.picked else -1

    def pick(self, letter: str) -> bool:
        if letter not in self.letters:
            return False
        self._cursor = self.letters.index(letter)
        self.picked = self.picked ^ {letter} if self.several else {letter}
        return True

    def move(self, by: int) -> None:
        self._cursor = (self._cursor + by) % len(self.letters) if self._cursor >= 0 else 0
        if not self.several:
            self.pick(self.letters[self._cursor])

    def bindings(self) -> list[Key]:
        verb, span = "tick" if self.several else "pick", f"a-{self.letters[-1]}"
        keys = [
            Key("a", lambda: None, verb, f"{verb} an option", span),
            *arrows(self.move, "", "move among the options"),
        ]
        if self.several and self._cursor >= 0:
            keys.append(Key("space", lambda: self.pick(self.letters[self._cursor]), help="tick or untick this one"))
        return keys

    def lines(self, paper: Paper, active: bool = True) -> list[Line]:
        lines: list[Line] = []
        for index, (letter, text) in enumerate(self.options):
            here, picked = active and index == self._cursor, letter in self.picked
            box = ("[x] " if picked else "[ ] ") if self.several else ""
            first = f"{'›' if here or (picked and not self.several) else ' '} {box}{letter}) "
            for line in paper.wrap(inline(text, "strong" if picked else ""), first):
                lines.append([Span(line[0].text, "heading" if here or picked else "faint"), *line[1:]])
        return lines
