"""Working: an answer in several lines, each with a mark of its own. The last line is the answer.

A kind of question joins in with a judge of one line, and the screens, `--plain` and `answer` do the rest:

    @property
    def takes_working(self):
        return True

    def _mark(self, text, earlier):
        return mark_working(text, self._judge)

    def _read_back(self, text):  # it gets the lines down to the one that is being typed
        return shown(split_working(text)[-1].claim)

    def _judge(self, line: WorkingLine, above: Sequence[Step]) -> Judgement: ...

A judge that cannot decide says UNCHECKED, and one that cannot read raises UserError. Neither is ever called wrong.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.answers.question import NOT_IT, Judgement, Mark, Standing, Step, Verdict, WorkingLine, unmarked
from tui_infer.course.answers.wording import THEREFORE, is_name, is_prose
from tui_infer.errors import UserError

MOST_LINES = 40
Judge = Callable[[WorkingLine, Sequence[Step]], Judgement]

_EQUALS = r"(?<![<>!=])=(?![>=<])|[≈∝≡]"
_CONTINUES = re.compile(r"=(?![><])|[≈∝≡→]|->")
_UNFINISHED = re.compile(r"(?:[=+*/(−-]|\^)$(?<!0\+)(?<!0\^\+)")
_NUMBERED = re.compile(r"^(?:\d{1,2}[.):]|\(\d{1,2}\)) +(?=[^\W\d]|=)")
_NEW_CLAIM = rf"{THEREFORE}|⇒|;|,|:|\band\b"


def split_working(text: str) -> list[WorkingLine]:
    """The lines that are not blank. One that starts with +, * or / runs on from the last, as does the rest of "a +"."""
    rows = [(number, row.strip()) for number, row in enumerate(text.splitlines(), 1) if row.strip()]
    if len(rows) > MOST_LINES:
        raise UserError(f"that is {len(rows)} lines of working, and the limit is {MOST_LINES}.")
    if rows[1:] and all(_NUMBERED.match(row) for _, row in rows):
        rows = [(number, _NUMBERED.sub("", row)) for number, row in rows]
    lines: list[WorkingLine] = []
    for number, row in rows:
        if lines and (_UNFINISHED.search(lines[-1].text) or row[0] in "+*/"):
            begun = lines.pop()
            number, row = begun.number, f"{begun.text} {row}"
        continues = bool(lines and _CONTINUES.match(row))
        lines.append(WorkingLine(number, row, continues, _subject(lines[-1]) if continues else ""))
    return lines


def _subject(line: WorkingLine) -> str:
    """What a line that starts with = would go on to speak of."""
    claims = [each for each in split_outside_brackets(_NEW_CLAIM, line.text) if re.search(_EQUALS, each)]
    if not claims:
        return line.text if is_name(line.text) and not line.continues else line.subject
    return split_outside_brackets(_EQUALS, claims[-1])[0] or line.subject


def mark_working(text: str, judge: Judge) -> Mark:
    """Wrong if any line is, and right if the last is the answer. A lone line's message is the judge's own."""
    steps: list[Step] = []
    for line in split_working(text):
        try:
            judgement = judge(line, steps)
        except UserError as error:
            is_remark = line.text.endswith(":") or ("=" not in line.text and _has_words(line.text))
            judgement = Judgement(Standing.UNCHECKED if is_remark else Standing.UNREAD, unmarked(error).message)
        steps.append(Step(line, judgement))
    return Mark(*_Summary(steps).verdict(), steps=tuple(steps))


def _has_words(text: str) -> bool:
    return sum(map(is_prose, text.rstrip(".").split())) > 1


@dataclass(frozen=True)
class _Summary:
    steps: Sequence[Step]

    def verdict(self) -> tuple[Verdict, str]:
        last = self.steps[-1]
        if wrong := self._with(Standing.WRONG):
            return Verdict.WRONG, self._slip(wrong[0]) if self.steps[1:] else last.why or NOT_IT
        if last.standing is Standing.ANSWER:
            passed = self._with(Standing.UNCHECKED, Standing.UNREAD)
            aside = f" {_named(passed)} {'were' if passed[1:] else 'was'} not checked." if passed else ""
            return Verdict.RIGHT, (last.why or "Right.") + aside
        if last.standing is Standing.UNREAD:
            return Verdict.UNMARKED, f"In line {last.line.number}: {last.why}" if self.steps[1:] else last.why
        if reached := self._with(Standing.ANSWER):
            return Verdict.UNMARKED, f"Nothing is wrong, but end with the answer. {_named(reached[-1:])} has it."
        if last.standing is Standing.TRUE:
            return Verdict.UNMARKED, f"{last.why or 'True.'} That is not yet the answer: go on."
        return Verdict.UNMARKED, last.why or f"{last.note} It is not yet the answer."

    def _with(self, *standings: Standing) -> list[Step]:
        return [step for step in self.steps if step.standing in standings]

    def _slip(self, first: Step) -> str:
        spoilt, following = {first.line.number}, []
        for step in self._with(Standing.FOLLOWS):
            if step.line.number > first.line.number and step.judgement.source in (None, *spoilt):
                spoilt.add(step.line.number)
                following.append(step)
        said = [f"The first slip is in line {first.line.number}.", first.why]
        if following:
            said.append(f"{_named(following)} {'follow' if following[1:] else 'follows'} from it.")
        if self.steps[-1].standing is Standing.ANSWER:
            said.append("Your last line is the right answer, so mend the slip or take it out.")
        return " ".join(filter(None, said))


def _named(steps: Sequence[Step]) -> str:
    *most, last = (str(step.line.number) for step in steps)
    return f"Lines {', '.join(most)} and {last}" if most else f"Line {last}"
