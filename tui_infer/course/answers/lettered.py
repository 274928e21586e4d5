"""Questions that are answered with letters: choices, and steps to put in order."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Self

from tui_infer.course.answers.question import Mark, Question, Verdict, in_random_order
from tui_infer.errors import UserError, quoted

_ROUND_THE_LETTERS = re.compile(
    r"^(i think )?((the|my) )?(answers?|order|it)( is| are|['’]s|:)|^i think\b|\b(because|since) .*"
    r"|\b(and|then|options?|both|only)\b|[-\s,;.&+>→()\[\]{}]"
)
_BY_PLACE = re.compile(r"(?<!\S)\([a-h]\)|\b[Oo]ptions? [a-hA-H]\b|\bof the above\b")


@dataclass(frozen=True)
class Option:
    """`why` is what a learner who picks it is told."""

    text: str
    why: str
    right: bool = False


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    kind = "choice"

    options: Sequence[Option]
    several: bool = False
    keep_order: bool = False

    def shuffled(self, seed: int) -> Self:
        """Options stay as they are if any text refers to one by its place."""
        texts = [self.prompt, self.solution, *self.hints, *(f"{each.text} {each.why}" for each in self.options)]
        if self.keep_order or any(map(_BY_PLACE.search, texts)):
            return self
        return replace(self, options=in_random_order(self.options, random.Random(seed)))

    @property
    def listed(self) -> Sequence[tuple[str, str]]:
        return [(letter, option.text) for letter, option in self._by_letter.items()]

    @property
    def _by_letter(self) -> dict[str, Option]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    def how_to_type(self) -> str:
        return f"Type {'every letter that applies' if self.several else 'one letter'}, from {_span(self)}."

    def model_answer(self) -> str:
        return " ".join(letter for letter, option in self._by_letter.items() if option.right)

    def _picked(self, text: str) -> list[str]:
        spelt = [letter for letter, shown in self.listed if len(text) > 1 and _words(shown) == _words(text)]
        picked = spelt or sorted(set(_letters(text, self)))
        if len(picked) > 1 and not self.several:
            raise UserError(f"pick just one letter, from {_span(self)}.")
        return picked

    def _read_back(self, text: str) -> str:
        return ", ".join(self._picked(text))

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        picked = {letter: self._by_letter[letter] for letter in self._picked(text)}
        wrong = {letter: option for letter, option in picked.items() if not option.right}
        whys = " ".join(
            f"({letter}) {each.why}" if self.several else each.why for letter, each in (wrong or picked).items()
        )
        if wrong:
            return Mark(Verdict.WRONG, whys)
        if self.several and len(picked) < sum(option.right for option in self.options):
            return Mark(Verdict.WRONG, f"What you picked is right, but there is more to pick. {whys}")
        return Mark(Verdict.RIGHT, whys if re.match(r"(Right|Yes|Correct)\b", whys) else f"Right. {whys}".strip())

    def _faults_of_form(self) -> Iterator[str]:
        yield from _faults_of_list([option.text for option in self.options], "options")
        right = sum(option.right for option in self.options)
        if right == 0 or (right > 1 and not self.several):
            yield f"{right} options are right, where {'at least' if self.several else 'exactly'} one should be"
        yield from (f"the option {quoted(each.text)} has no why" for each in self.options if not each.why.strip())


@dataclass(frozen=True, kw_only=True)
class Order(Question):
    """`steps` are in the right order. They are shown scrambled, in a way that they and `salt` settle."""

    kind = "order"

    steps: Sequence[str]
    salt: str = ""

    def shuffled(self, seed: int) -> Self:
        return replace(self, salt=str(seed))

    @property
    def _scramble(self) -> list[int]:
        """The step that each letter stands for."""
        rng = random.Random("\n".join(self.steps) + self.salt)
        order = in_order = list(range(len(self.steps)))
        while order == in_order and len(order) > 1:
            order = in_random_order(in_order, rng)
        return order

    @property
    def listed(self) -> Sequence[tuple[str, str]]:
        return [(letter, self.steps[step]) for letter, step in zip(ascii_lowercase, self._scramble, strict=False)]

    def how_to_type(self) -> str:
        return f"Type all the letters, {_span(self)}, in the order of the steps."

    def model_answer(self) -> str:
        return " ".join(letter for _, letter in sorted(zip(self._scramble, ascii_lowercase, strict=False)))

    def _sequence(self, text: str) -> list[str]:
        typed = _letters(text, self)
        for letter, _ in self.listed:
            if typed.count(letter) != 1:
                raise UserError(f"use each letter once: {letter} is {'repeated' if letter in typed else 'missing'}.")
        return typed

    def _read_back(self, text: str) -> str:
        return " → ".join(self._sequence(text))

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        typed = self._sequence(text)
        for place, (letter, right) in enumerate(zip(typed, self.model_answer().split(), strict=True)):
            if letter != right and place == 0:
                return Mark(Verdict.WRONG, f"Step ({letter}) does not come first.")
            if letter != right:
                return Mark(Verdict.WRONG, f"Right as far as ({typed[place - 1]}), but ({letter}) does not come next.")
        return Mark(Verdict.RIGHT, "Right.")

    def _faults_of_form(self) -> Iterator[str]:
        return _faults_of_list(self.steps, "steps")


def _span(question: Question) -> str:
    return f"a to {question.listed[-1][0]}"


def _words(text: str) -> str:
    return " ".join(text.lower().split()).removesuffix(".")


def _letters(text: str, question: Question) -> list[str]:
    letters = list(_ROUND_THE_LETTERS.sub("", text.lower()))
    if not letters or not set(letters) <= dict(question.listed).keys():
        raise UserError(f"{quoted(text)} is not among the letters {_span(question)}.")
    return letters


def _faults_of_list(texts: Sequence[str], what: str) -> Iterator[str]:
    if not 2 <= len(texts) <= len(ascii_lowercase):
        yield f"there must be from 2 to {len(ascii_lowercase)} {what}, not {len(texts)}"
    if len(set(texts)) < len(texts):
        yield f"two of the {what} are the same"
