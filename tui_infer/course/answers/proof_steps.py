"""The steps of a proof, as an author declares them and as a learner types them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from string import digits
from typing import Any, NamedTuple

from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.answers.calculated import Trap
from tui_infer.course.answers.formula import Formula
from tui_infer.errors import UserError, quoted
from tui_infer.expressions import parse, spelt_out

BLANK = "___"

_CITING = r"\b(?:by|using|uses)\b(?: +conditions?)?"
_NUMBERS = r"[ (]*\d+\)?(?:(?:[ ,&]|and)+\(?\d+\)?)*"
_COMMA_BEFORE_A_STEP = r",(?= *[a-z]\b)"
_CITED_LAST = re.compile(rf"{_CITING}({_NUMBERS})\.?$", re.IGNORECASE)
_ROUND_THE_LETTERS = re.compile(rf"{_CITING}|\b(?:and|then|steps?|conditions?)\b|[-\s,.&+>→()\[\]]")


@dataclass(frozen=True)
class TrueStep:
    """A true step, whose `text` is one paragraph of Markdown, with `___` where its `formula` is to be typed.

    `after` names the steps that it rests on, and `uses` the conditions that the learner must cite for it. Those in
    `may_use` are neither asked for nor held against them. Each is a list of ids, or ids with spaces between them.
    """

    id: str
    text: str
    _: KW_ONLY
    after: Sequence[str] = ()
    formula: Formula | None = None
    uses: Sequence[str] = ()
    may_use: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("after", "uses", "may_use"):
            if isinstance(ids := getattr(self, name), str):
                object.__setattr__(self, name, ids.replace(",", " ").split())
        _withhold_what_is_asked(self)


@dataclass(frozen=True)
class FalseStep:
    """`why` is what a learner who picks it is told. Its `formula` and `uses` only make it look like a true step."""

    text: str
    why: str
    _: KW_ONLY
    formula: Formula | None = None
    uses: Sequence[str] = ()

    def __post_init__(self) -> None:
        _withhold_what_is_asked(self)


def formulas_in(
    symbols: Mapping[str, tuple[float, float]], defined: Mapping[str, str] = {}, **shared: Any
) -> Callable[..., Formula]:
    """A maker of a proof's blanks, which share these symbols, and the letters that are `defined` in terms of them.

    `only` names the symbols that one blank offers, if not all. `where` defines more letters for that blank alone.
    """

    def blank(answer: str, *traps: Trap, only: str = "", where: Mapping[str, str] = {}) -> Formula:
        offered = {name: symbols[name] for name in only.split() or symbols}
        withheld = symbols.keys() - offered.keys()
        letters = {
            name: text
            for name, text in {**defined, **where}.items()
            if withheld.isdisjoint(parse(text, symbols, sample=shared.get("sample", ())).symbols)
        }
        return Formula(answer=answer, symbols=offered, defined=letters, traps=traps, **shared)

    return blank


def _withhold_what_is_asked(step: TrueStep | FalseStep) -> None:
    """In "d = ___", the letter d is no answer."""
    formula, text = step.formula, spelt_out(step.text)
    for name in formula.defined if formula else ():
        if formula and re.search(rf"(?:^|[a-z,.:] ){re.escape(name)} = {BLANK}", text):
            symbols = {each: span for each, span in formula.symbols.items() if each != name}
            defined = {each: value for each, value in formula.defined.items() if each != name}
            object.__setattr__(step, "formula", replace(formula, symbols=symbols, defined=defined))


class Pick(NamedTuple):
    """A step in the learner's proof, with the numbers of the conditions cited for it, and what fills its blank."""

    letter: str
    cited: tuple[str, ...] = ()
    formula: str = ""

    def __str__(self) -> str:
        by = f" by {', '.join(self.cited)}" if self.cited else ""
        return f"{self.letter}{by}{': ' * bool(self.formula)}{self.formula}"


class Credit(NamedTuple):
    """What a step earns in an exam, where a whole share is 1, and why if it is less."""

    pick: Pick
    share: float
    why: str = ""


def cited_in(text: str) -> tuple[str, ...]:
    """The numbers of conditions, each of which is one digit."""
    return tuple(dict.fromkeys(re.findall("[0-9]", text)))


def read_picks(text: str, letters: Collection[str]) -> list[Pick]:
    """From text such as "c; a by 2; d by 1: n/theta". Steps with no formula need only spaces between them."""
    pieces = (piece for row in text.splitlines() for piece in split_outside_brackets(f";|{_COMMA_BEFORE_A_STEP}", row))
    picks = [pick for piece in pieces if piece for pick in _picks(piece, letters)]
    if not picks:
        raise UserError("give the letters of the steps, in order.")
    for place, pick in enumerate(picks):
        if any(pick.letter == earlier.letter for earlier in picks[:place]):
            raise UserError(f"use each step once: {pick.letter} is repeated.")
    return picks


def _picks(piece: str, letters: Collection[str]) -> list[Pick]:
    head, formula = [*re.split("[:=]", piece, maxsplit=1), ""][:2]
    if late := _CITED_LAST.search(formula := formula.strip()):
        head, formula = f"{head} {late[1]}", formula[: late.start()].rstrip(" ,")
    picks: list[Pick] = []
    for sign in re.findall(r"\S", _ROUND_THE_LETTERS.sub(" ", head.lower())) or [""]:
        if sign in letters:
            picks.append(Pick(sign))
        elif sign in digits and sign and picks:
            picks[-1] = picks[-1]._replace(cited=cited_in("".join([*picks[-1].cited, sign])))
        else:
            raise UserError(
                f"{quoted(piece.strip())} is not a step. Give its letter, from a to {max(letters)}, then any "
                "condition and formula, as in 'a by 1: formula'."
            )
    return [*picks[:-1], picks[-1]._replace(formula=formula)]
