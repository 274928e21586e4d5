"""What all kinds of question share."""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import ClassVar, Self, TypeVar

from tui_infer.errors import UserError, quoted
from tui_infer.expressions import as_typed, refuse_if_long, without_latex

Item = TypeVar("Item")
NOT_IT = "That is not it."  # for a wrong answer, when there is no more to say of why
_ALIGNMENT = re.compile(
    r"&(?= ?[=\\])|\\\\ *$|\\(begin|end)\{(align|eqnarray)\w*\*?\}", re.MULTILINE
)  # of LaTeX's lines


class Verdict(Enum):
    RIGHT = "right"
    WRONG = "wrong"
    UNMARKED = "unmarked"  # unreadable, too coarse, or prose: it costs no attempt


class Standing(Enum):
    """Of one line of working."""

    ANSWER = "the answer"
    TRUE = "true"  # but not yet the answer
    WRONG = "wrong"
    FOLLOWS = "follows"  # from a line that is wrong, or was not checked
    UNCHECKED = "not checked"
    UNREAD = "not read"  # or read in two ways, or too coarse: it should be typed again


@dataclass(frozen=True)
class WorkingLine:
    """One that `continues` starts with =, and has the `subject` of the line above, if that has one."""

    number: int
    text: str
    continues: bool = False
    subject: str = ""

    @property
    def claim(self) -> str:
        """The line as it would stand alone."""
        if self.subject or not self.continues:
            return f"{self.subject} {self.text}".strip()
        return self.text.removeprefix("->").lstrip("=≈∝≡→ ")


@dataclass(frozen=True)
class Judgement:
    """`why` is whole sentences, such as the likely slip. `source` is the number of the line that this follows from."""

    standing: Standing
    why: str = ""
    source: int | None = None


@dataclass(frozen=True)
class Step:
    line: WorkingLine
    judgement: Judgement

    @property
    def standing(self) -> Standing:
        return self.judgement.standing

    @property
    def why(self) -> str:
        return self.judgement.why

    @property
    def label(self) -> str:
        """Its standing, in a few words."""
        is_traced = self.standing is Standing.FOLLOWS and self.judgement.source
        return f"follows from {self.judgement.source}" if is_traced else self.standing.value

    @property
    def note(self) -> str:
        """Its standing as a sentence, unless the judge gave a better one."""
        if self.standing is Standing.FOLLOWS:
            return self.why or f"That follows from {f'line {n}' if (n := self.judgement.source) else 'a line above'}."
        return self.why or f"That is {self.standing.value}."


@dataclass(frozen=True)
class Mark:
    """`message` is whole sentences. `parts` has each blank's mark, in order, with its label in the message.

    `steps` has each line's mark, if the question takes working. With `only_figures`, an answer that is not right has
    nothing against it but too few figures, or a slip in the last.
    """

    verdict: Verdict
    message: str
    parts: tuple["Mark", ...] = ()
    steps: tuple[Step, ...] = field(default=(), compare=False)
    only_figures: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Question(ABC):
    """`prompt`, `hints` and `solution` are Markdown."""

    kind: ClassVar[str]

    prompt: str = ""
    _: KW_ONLY
    hints: Sequence[str] = ()
    solution: str = ""

    @property
    def takes_working(self) -> bool:
        """Whether the answer may be several lines, each with its own mark: see `working`."""
        return False

    @property
    def listed(self) -> Sequence[tuple[str, str]]:
        """The letters and texts to show under the prompt."""
        return ()

    def shuffled(self, seed: int) -> Self:
        """With its options, if it has any, in an order that the seed settles."""
        return self

    @abstractmethod
    def how_to_type(self) -> str:
        """One short line of instruction."""

    def instructions(self) -> str:
        return self.how_to_type() + " You may show working, one step a line." * self.takes_working

    @abstractmethod
    def model_answer(self) -> str:
        """Text that is marked right."""

    def read_back(self, text: str) -> str:
        """How `text` is understood. Raises UserError if it is not."""
        return self._read_back(self._typed(text))

    def value_text(self, text: str) -> str:
        """`text` in the plain form that a later step takes in `earlier`. Raises UserError if it cannot be read."""
        return self._value_text(self._typed(text))

    def mark(self, text: str, earlier: Mapping[str, str] = {}) -> Mark:
        """Mark `text`. `earlier` has the learner's own answers to earlier steps, by id."""
        try:
            return self._mark(self._typed(text), earlier)
        except UserError as error:
            return unmarked(error)

    def faults(self) -> list[str]:
        """What is wrong with the question itself."""
        try:
            return list(self._faults_of_form()) or list(self._faults_of_marking())
        except UserError as error:
            return [f"it cannot be marked: {error}"]

    def _typed(self, text: str) -> str:
        refuse_if_long(text)
        rows = _ALIGNMENT.sub("", text).strip().splitlines() if self.takes_working else [text]
        if not (text := "\n".join(without_latex(as_typed(row).strip()) for row in rows)).strip():
            raise UserError("type an answer first.")
        return text

    @abstractmethod
    def _read_back(self, text: str) -> str: ...

    @abstractmethod
    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark: ...

    def _value_text(self, text: str) -> str:
        return self._read_back(text)

    @abstractmethod
    def _faults_of_form(self) -> Iterator[str]:
        """Faults that make it pointless to try marking."""

    def _faults_of_marking(self) -> Iterator[str]:
        yield from self._unless_right("the model answer", self.model_answer())

    def _unless_right(self, what: str, text: str) -> Iterator[str]:
        mark = self.mark(text)
        if mark.verdict is not Verdict.RIGHT:
            yield f"{what}, {quoted(text)}, is not marked right: {mark.message}"


def unmarked(error: UserError) -> Mark:
    return Mark(Verdict.UNMARKED, error.message[:1].upper() + error.message[1:])


def in_random_order(items: Sequence[Item], rng: random.Random) -> list[Item]:
    return sorted(items, key=lambda _: rng.random())  # of its methods, only random() is the same in every Python
