"""An exam problem as its author writes it: a stem, and lettered parts that carry marks."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from math import ceil
from string import ascii_lowercase

from tui_infer.course.answers import Blanks, Formula, Question
from tui_infer.errors import UserError, unknown

MINUTES_A_MARK = 1.5


@dataclass(frozen=True)
class Part:
    """`marks` has one number for each blank, if there are blanks. Each page to `reread` is "lesson/Its title"."""

    question: Question
    _: KW_ONLY
    marks: int | Sequence[int]
    reread: Sequence[str]

    @property
    def shares(self) -> Sequence[int]:
        return [self.marks] if isinstance(self.marks, int) else self.marks

    @property
    def worth(self) -> int:
        return sum(self.shares)


@dataclass(frozen=True)
class Item:
    """One thing to answer: a whole part, or one of its blanks. Each is marked alone, so any may be left out."""

    part: str
    label: str  # of the blank
    question: Question
    worth: int

    @property
    def name(self) -> str:
        """By which a later `Carry` knows it."""
        return self.label or self.part


@dataclass(frozen=True)
class Problem:
    """`stem` is the Markdown that all the parts share."""

    title: str
    stem: str
    parts: Sequence[Part]

    @cached_property
    def by_letter(self) -> dict[str, Part]:
        return dict(zip(ascii_lowercase, self.parts, strict=False))

    @cached_property
    def items(self) -> list[Item]:
        items = []
        for letter, part in self.by_letter.items():
            asked = _apart(part.question) if isinstance(part.question, Blanks) else {"": part.question}
            items += [Item(letter, *each, worth) for each, worth in zip(asked.items(), part.shares, strict=False)]
        return items

    @property
    def worth(self) -> int:
        return sum(part.worth for part in self.parts)

    @property
    def minutes(self) -> int:
        return ceil(MINUTES_A_MARK * self.worth)

    @property
    def lessons(self) -> list[str]:
        return list(dict.fromkeys(page.partition("/")[0] for part in self.parts for page in part.reread))

    def part(self, letter: str) -> Part:
        if letter not in self.by_letter:
            raise unknown("part", letter, self.by_letter)
        return self.by_letter[letter]

    def items_of(self, letter: str) -> list[Item]:
        return [item for item in self.items if item.part == letter]

    def carried(self, own: Mapping[str, str]) -> dict[str, str]:
        """What a `Carry` works from: the learner's `own` answers by name, and the true one where there is none."""
        values = {}
        for item in self.items:
            for text in (item.question.model_answer(), own.get(item.name, "")):
                with suppress(UserError):
                    values[item.name] = item.question.value_text(text)
        return values


def _apart(question: Blanks) -> dict[str, Question]:
    """Here each blank has a field of its own, so a formula may have working."""
    return {
        label: replace(blank, one_line=False) if isinstance(blank, Formula) else blank
        for label, blank in question.blanks.items()
    }
