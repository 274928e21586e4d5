"""Several labelled answers in one."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from tui_infer.course.answers.brackets import split_outside_brackets, unwrapped
from tui_infer.course.answers.question import Mark, Question, Verdict
from tui_infer.errors import UserError, quoted
from tui_infer.expressions import find_symbol

# In the order they are tried: a bare comma between digits may be a decimal one.
_OTHER_SEPARATORS = (";", r",(?!\d)|(?<!\d),|\band\b", r"(?<=[\d%])\s+(?=[-−]?[\d.])", ",")


@dataclass(frozen=True, kw_only=True)
class Blanks(Question):
    """A blank's `carry` may name the labels of the blanks before it."""

    kind = "blanks"

    blanks: Mapping[str, Question]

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
        return {label: labelled[label] if label in labelled else unlabelled.pop(0) for label in self.blanks}

    def _pieces(self, text: str) -> list[str]:
        pieces = [piece for piece in split_outside_brackets("[;\n]", text) if piece]
        for separator in _OTHER_SEPARATORS:
            if len(pieces) == 1 < len(self.blanks):
                pieces = split_outside_brackets(separator, unwrapped(pieces[0]))
        if len(pieces) != len(self.blanks):
            wanted = "; ".join(self.blanks)
            raise UserError(f"give {len(self.blanks)} answers, not {len(pieces)}, with ; between them: {wanted}.")
        return pieces

    def _labelled(self, piece: str) -> tuple[str | None, str]:
        labels = {"".join(label.split()): label for label in self.blanks}
        longest = max(map(len, self.blanks))
        for sign in reversed(list(re.finditer("[=:≈]", piece[: 3 * longest + 20]))):  # a label may have = in it
            if found := find_symbol("".join(piece[: sign.start()].split()), labels):
                return labels[found], piece[sign.end() :]
        return None, piece

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        known, parts = dict(earlier), []
        values = self._each(Question.value_text, text)  # one unreadable blank leaves them all unmarked
        for label, typed in self._filled(text).items():
            mark = self.blanks[label].mark(typed, known)
            parts.append(replace(mark, message=f"{label}: {mark.message}"))
            known[label] = values[label]
        verdicts = [part.verdict for part in parts]
        if Verdict.WRONG in verdicts:
            return Mark(Verdict.WRONG, f"{verdicts.count(Verdict.RIGHT)} of {len(parts)} right.", tuple(parts))
        if Verdict.UNMARKED in verdicts:
            return Mark(Verdict.UNMARKED, "Nothing is wrong so far, but give more figures.", tuple(parts))
        return Mark(Verdict.RIGHT, "Right.", tuple(parts))

    def _faults_of_form(self) -> Iterator[str]:
        if not self.blanks:
            yield "there are no blanks"
        for label, blank in self.blanks.items():
            if blank.kind not in ("number", "interval", "formula"):
                yield f"{label}: a blank must be a number, an interval or a formula"
            yield from (f"{label}: {fault}" for fault in blank.faults())
