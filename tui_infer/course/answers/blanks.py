"""Several labelled answers in one."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

from tui_infer.course.answers.brackets import split_outside_brackets, unwrapped, with_letters_bracketed
from tui_infer.course.answers.formula import Formula
from tui_infer.course.answers.interval import Interval
from tui_infer.course.answers.number import Number
from tui_infer.course.answers.question import Mark, Question, Verdict
from tui_infer.course.answers.units import unit_of_all
from tui_infer.course.answers.wording import INEQUALITY, RELATION, in_symbols, lead_in
from tui_infer.errors import UserError, quoted
from tui_infer.expressions import find_symbol, spelt_out

# In the order they are tried: a bare comma between digits may be a decimal one.
_SEPARATORS = (
    "\n",
    "[;\n]",
    r";|,(?!\d)|(?<!\d),|\band\b|\. (?=[^\W\d])",
    r"(?<=[\d%])\s+(?=[-−]?[\d.])",
    ",",
    r"(?<=[\d%)])\s+(?=[^\W\d]\S* ?=|\([a-z]\) )",
    r"\b(?:as|at|when|with|for|gives|giving)\b",
)
# A label may have = in it. A mere space will do after a word or a letter in brackets, or before a number.
_AFTER_A_LABEL = (
    rf"{RELATION}| (?=[-−]?[\d.]+( ?%)?$)|(?<=[a-z]{{4}}) (?=[\w(])(?!.*{RELATION})|(?<=^\([a-z]\)) (?![*/^×÷])"
)
_NAME_AND_NUMBER = re.compile(r"([a-zA-Z.-]{2,}(?:\([\w ]+\))?) ([-−]?[\d.]+%?)")
_SYNONYMS = {
    "standard error": "se",
    "standard deviation": "sd",
    r"s\.([de])\.?": r"s\1",
    "var": "variance",
    "ci": "interval",
    "odds ratio": "or",
    "cut[- ]off": "cutoff",
    "min(imum)?": "least",
}


@dataclass(frozen=True, kw_only=True)
class Blanks(Question):
    """A blank's `carry` may name the labels of the blanks before it. Its prompt, if any, is another name for it."""

    kind = "blanks"

    blanks: Mapping[str, Question]

    def __post_init__(self) -> None:
        """A blank's label is all that it asks, unless it has a prompt."""
        asked = {label: replace(blank, prompt=blank.prompt or label) for label, blank in self.blanks.items()}
        asked |= {label: replace(blank, one_line=True) for label, blank in asked.items() if isinstance(blank, Formula)}
        for label, blank in asked.items():
            if isinstance(blank, Number | Interval) and blank.unit is None:
                asked[label] = replace(blank, unit=unit_of_all(self.prompt))
        object.__setattr__(self, "blanks", asked)

    def how_to_type(self) -> str:
        symbols = dict.fromkeys(name for blank in self.blanks.values() for name in getattr(blank, "symbols", ()))
        return f"Type, with ; between them: {'; '.join(self.blanks)}." + (
            f" Use {', '.join(symbols)}." if symbols else ""
        )

    def model_answer(self) -> str:
        return "; ".join(f"{label} = {blank.model_answer()}" for label, blank in self.blanks.items())

    def _read_back(self, text: str) -> str:
        return "; ".join(f"{label} = {shown}" for label, shown in self._each(Question.read_back, text).items())

    def _value_text(self, text: str) -> str:
        return "; ".join(self._each(Question.value_text, text).values())

    def _each(self, read: Callable[[Question, str], str], text: str) -> dict[str, str]:
        results = {}
        for label, typed in self._filled(text).items():
            try:
                results[label] = read(self.blanks[label], typed)
            except UserError as error:
                raise UserError(f"for {label}, {error.message}") from None
        return results

    def _filled(self, text: str) -> dict[str, str]:
        """Each blank's text. Labelled answers may come in any order, and the rest fill the other blanks in turn."""
        labelled: dict[str, str] = {}
        unlabelled = []
        for piece in self._pieces(text):
            label, typed = self._labelled(piece)
            if label in labelled:
                raise UserError(f"{quoted(label)} is given twice.")
            if label is None:
                unlabelled.append(typed)
            else:
                labelled[label] = typed
        filled = {label: labelled[label] if label in labelled else unlabelled.pop(0) for label in self.blanks}
        return {label: self._without_echo(typed, filled) for label, typed in filled.items()}

    def _without_echo(self, text: str, filled: Mapping[str, str]) -> str:
        """Less a condition that only repeats another blank's answer, as in "μ → 0; ratio → 1 as μ → 0"."""
        if echo := re.fullmatch(r"(.+?),? (?:as|at|when) (.+)", text):
            label, typed = self._labelled(echo[2])
            if label and typed.strip("=→ ") == filled[label].strip("=→ "):
                return echo[1]
        return text

    def _pieces(self, text: str) -> list[str]:
        text = re.sub(r"^(\[1\] +|c(?=\())", "", text)  # as R prints or writes a vector
        text = with_letters_bracketed(text) if "(a)" in self.blanks else text
        if list(self.blanks) == ["mean", "variance"]:
            text = re.sub(r"^([^=~∼]*[~∼=] ?)? ?N(?=\()", "", text)
        if len(self.blanks) == 2 and (aside := re.fullmatch(r"(.+) \((\w+[ =].+)\)", text)):  # 0.1 (se 0.02)
            text = f"{aside[1]}; {aside[2]}" if self._labelled(aside[2])[0] and ";" not in text else text
        if (both := re.fullmatch(r"\(([^=]+,[^=]+)\) ?= ?(\(.+\))", text)) and unwrapped(both[2]) != both[2]:
            names = split_outside_brackets(",", both[1])  # (mean, sd) = (2, 3)
            if len(names) == len(self.blanks):
                return [f"{name} = {value}" for name, value in zip(names, self._pieces(both[2]), strict=True)]
        count = 1
        for separator in _SEPARATORS:
            whole = unwrapped(text) if len(self.blanks) > 1 else text
            pieces = [piece for piece in split_outside_brackets(separator, whole) if piece]
            while len(pieces) > len(self.blanks) and (place := _condition_among(pieces)):
                pieces[place - 1 : place + 1] = [f"{pieces[place - 1]}, {pieces[place]}"]
            if len(pieces) == len(self.blanks):
                return pieces
            count = len(pieces)
            if count > 1 and separator != "\n" and not (separator == "[;\n]" and count < len(self.blanks)):
                break
        raise UserError(f"give {len(self.blanks)} answers, not {count}, with ; between them: {'; '.join(self.blanks)}.")

    def _labelled(self, piece: str) -> tuple[str | None, str]:
        """The blank that a piece names, if any, and the piece less that name."""
        names = {name: label for label, blank in self.blanks.items() for name in (blank.prompt, label)}
        labels = {"".join(name.split()): label for name, label in names.items()}
        piece = in_symbols(piece)
        if (after := re.fullmatch(r"(.+) \(([^()]{3,})\)", piece)) and after[2] in self.blanks:  # 54 (mean)
            return after[2], after[1]
        if (after := re.fullmatch(r"(.+) for (the [\w ]+)", piece)) and (label := self._called(after[2])):
            return label, after[1]
        for sign in reversed(list(re.finditer(_AFTER_A_LABEL, piece[: 3 * max(map(len, names)) + 20]))):
            if found := find_symbol("".join(piece[: sign.start()].split()), labels):
                return labels[found], piece[sign.start() :].strip()
        if (spaced := _NAME_AND_NUMBER.fullmatch(piece)) and (label := self._called(spaced[1])):
            return label, f"{spaced[1]} = {spaced[2]}"
        return self._called(_subject(piece) or lead_in(piece)), piece

    def _called(self, name: str) -> str | None:
        """The one blank whose label has no word that the name lacks."""
        fitting = [label for label in self.blanks if _words(label) and _words(label) <= _words(name)]
        return fitting[0] if len(fitting) == 1 else None

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        known, marks = dict(earlier), {}
        values = self._each(Question.value_text, text)  # one unreadable blank leaves them all unmarked
        for label, typed in self._filled(text).items():
            marks[label] = self.blanks[label].mark(typed, known)
            known[label] = values[label]
        if wrong := [label for label, mark in marks.items() if mark.verdict is Verdict.WRONG]:
            self._check_order(text, wrong)
        return combined(marks)

    def _check_order(self, text: str, wrong: list[str]) -> None:
        """Names that are not the labels give a second reading, in which the answers come in another order."""
        strange = [typed for label, typed in map(self._labelled, self._pieces(text)) if not label and _subject(typed)]
        for label, typed in product(wrong, strange):
            if self.blanks[label].mark(typed).verdict is Verdict.RIGHT:
                names = "; ".join(self.blanks)
                raise UserError(f"it is not clear which answer is which. Keep to these names, or their order: {names}.")

    def _faults_of_form(self) -> Iterator[str]:
        if not self.blanks:
            yield "there are no blanks"
        for label, blank in self.blanks.items():
            if blank.kind not in ("number", "interval", "formula"):
                yield f"{label}: a blank must be a number, an interval or a formula"
            yield from (f"{label}: {fault}" for fault in blank.faults())


def combined(marks: Mapping[str, Mark]) -> Mark:
    """One mark from those of the blanks, by label."""
    parts = tuple(replace(mark, message=f"{label}: {mark.message}") for label, mark in marks.items())
    verdicts = [part.verdict for part in parts]
    if Verdict.WRONG in verdicts:
        return Mark(Verdict.WRONG, f"{verdicts.count(Verdict.RIGHT)} of {len(parts)} right.", parts)
    if Verdict.UNMARKED in verdicts:
        coarse = all(part.only_figures for part in parts if part.verdict is Verdict.UNMARKED)
        need = "give more figures" if coarse else "not all of it can be marked"
        return Mark(Verdict.UNMARKED, f"Nothing is wrong so far, but {need}.", parts)
    return Mark(Verdict.RIGHT, "Right.", parts)


def _condition_among(pieces: list[str]) -> int:
    """The place of the first inequality after the first piece, or 0. It may belong to the piece before it."""
    return next((place for place, piece in enumerate(pieces) if place and re.search(f"(?<!-){INEQUALITY}", piece)), 0)


def _subject(piece: str) -> str:
    """What stands before its first relation, if it has one."""
    first, *rest = split_outside_brackets(RELATION, piece)
    return first if rest else ""


def _words(name: str) -> set[str]:
    """The words of a name such as "posterior var(μ)", apart from its brackets. Arithmetic has none."""
    name = re.sub(r"\(.*\)|_?hat\b", "", spelt_out(name).lower())
    for words, short in _SYNONYMS.items():
        name = re.sub(rf"\b{words}(?!\w)", short, name)
    singular = re.sub(r"\Bs\b", "", name)
    return set() if re.search("[+*/]| - ", name) else set(re.findall(r"\w+", singular))
