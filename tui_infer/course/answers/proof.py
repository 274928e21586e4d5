"""A proof as the answer: its steps picked from among false ones, put in order, and filled in."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_lowercase
from typing import Literal, Self

from tui_infer.course.answers.formula import Formula
from tui_infer.course.answers.open_ended import Prose
from tui_infer.course.answers.proof_faults import faults_of_steps
from tui_infer.course.answers.proof_steps import BLANK, Credit, FalseStep, Pick, TrueStep, read_picks
from tui_infer.course.answers.question import Mark, Question, Verdict, in_random_order, unmarked
from tui_infer.errors import UserError
from tui_infer.report.indices import with_small_indices

Stage = Literal["pick", "complete", "write"]

_SHUFFLES = 50  # tried, for a lettering that does not itself spell the proof


@dataclass(frozen=True, kw_only=True)
class Proof(Question):
    """The `prompt` states the theorem. `steps` has the true ones in an order that works, and false ones anywhere.

    `conditions` are those that a step may cite, by id. Both lists are shown shuffled, in a way that `salt` changes.
    """

    kind = "proof"

    steps: Sequence[TrueStep | FalseStep]
    conditions: Mapping[str, str] = field(default_factory=dict)
    salt: int = 0

    def shuffled(self, seed: int) -> Self:
        return replace(self, salt=seed)

    @cached_property
    def true_steps(self) -> list[TrueStep]:
        return [step for step in self.steps if isinstance(step, TrueStep)]

    @cached_property
    def by_letter(self) -> dict[str, TrueStep | FalseStep]:
        rng = self._rng()
        for _ in range(_SHUFFLES):
            steps = in_random_order(self.steps, rng)
            true = [step for step in steps if isinstance(step, TrueStep)]
            false_last = all(isinstance(step, TrueStep) for step in steps[: len(true)])
            if not (false_last or _is_in_order(true) or _is_in_order(true[::-1])):
                break
        return dict(zip(ascii_lowercase, steps, strict=False))

    @cached_property
    def by_number(self) -> dict[str, str]:
        """The id of each condition."""
        return {str(count): id for count, id in enumerate(in_random_order(list(self.conditions), self._rng()), 1)}

    def _rng(self) -> random.Random:
        return random.Random("\n".join([str(self.salt), *(step.text for step in self.steps)]))

    @property
    def numbered(self) -> Sequence[tuple[str, str]]:
        return [(number, self.conditions[id]) for number, id in self.by_number.items()]

    @property
    def listed(self) -> Sequence[tuple[str, str]]:
        return [(letter, self.as_filled(Pick(letter))) for letter in self.by_letter]

    @cached_property
    def _shared_symbols(self) -> str:
        """Those of every blank, if they all have the same."""
        lists = {", ".join(sorted(step.formula.symbols)) for step in self.steps if step.formula}
        return lists.pop() if len(lists) == 1 else ""

    def as_filled(self, pick: Pick) -> str:
        """The step as Markdown, with what the pick gives, and a question mark for what it does not."""
        step = self.by_letter[pick.letter]
        by = f" `[by {', '.join(pick.cited) or '?'}]`" if step.uses else ""
        return step.text.replace(BLANK, self._blank(step.formula, pick.formula) if step.formula else "") + by

    def _blank(self, formula: Formula, typed: str) -> str:
        if not typed:
            return "`[?]`" if self._shared_symbols else f"`[? in {', '.join(formula.symbols)}]`"
        with suppress(UserError):
            typed = with_small_indices(formula.read_back(typed))
            if "^" in typed:  # it needs a row of its own, which prose gives it and code does not
                return typed
        return f"`{typed.replace('`', '')}`"

    def at_stage(self, stage: Stage) -> Question:
        """As a review asks it. After the first stage it is written out, and assessed against the steps."""
        if stage == "pick":
            return self
        steps = [self._in_words(step) for step in self.true_steps]
        given = range(1, len(steps) - 1, 2) if stage == "complete" else ()
        task = "Write the whole proof, and say which conditions it needs, and where."
        if given:
            outline = (f"{place + 1}. {step if place in given else '…'}" for place, step in enumerate(steps))
            task = "Write the steps that are missing, with the conditions that they need.\n\n" + "\n".join(outline)
        points = [step for place, step in enumerate(steps) if place not in given]
        solution = f"{self.solution} The steps are below.".strip()
        return Prose(f"{self.prompt}\n\n{task}", points=points, hints=self.hints, solution=solution)

    def _in_words(self, step: TrueStep) -> str:
        needs = "; ".join(self.conditions[id].removesuffix(".") for id in step.uses)
        blank = self._blank(step.formula, step.formula.answer) if step.formula else ""
        return step.text.replace(BLANK, blank) + f" *Needs:* {needs}." * bool(needs)

    def how_to_type(self) -> str:
        said = f"Type the letters of the {len(self.true_steps)} true steps, in order, with ; between them."
        cites, blanks = any(step.uses for step in self.steps), any(step.formula for step in self.steps)
        if cites:
            said += " For [by ?], add 'by' and the number of each condition used."
        if blanks:
            said += f" For [?], add a colon and a formula{' in ' * bool(self._shared_symbols)}{self._shared_symbols}."
        return f"{said} The form is: x; y{' by 1' * cites}; z{' by 2' * cites}{': formula' * blanks}"

    def model_answer(self) -> str:
        return "; ".join(map(str, self.model_picks))

    @cached_property
    def model_picks(self) -> list[Pick]:
        letters = {step.id: letter for letter, step in self.by_letter.items() if isinstance(step, TrueStep)}
        return [
            Pick(
                letters[step.id],
                tuple(number for number, id in self.by_number.items() if id in step.uses),
                step.formula.model_answer() if step.formula else "",
            )
            for step in self.true_steps
        ]

    def picks(self, text: str) -> list[Pick]:
        """Raises UserError if the text cannot be read as steps."""
        return read_picks(self._typed(text), self.by_letter)

    def notes(self, mark: Mark) -> dict[str, list[Mark]]:
        """The parts of a mark, by the letter of the step that each is about."""
        notes: dict[str, list[Mark]] = {}
        for part in mark.parts:
            label, _, message = part.message.partition(" ")
            notes.setdefault(label.strip("()"), []).append(replace(part, message=message))
        return notes

    def _read_back(self, text: str) -> str:
        def shown(pick: Pick) -> Pick:
            if mark := self._unreadable(pick):
                raise UserError(mark.message)
            return pick._replace(formula=self._formula_of(pick).read_back(pick.formula)) if pick.formula else pick

        return "; ".join(str(shown(pick)) for pick in self.picks(text))

    def _mark(self, text: str, earlier: Mapping[str, str]) -> Mark:
        """The argument is marked before its blanks, or trying those for nothing would tell which steps are true."""
        picks = self.picks(text)
        if unread := [mark for pick in picks if (mark := self._unreadable(pick))]:
            return Mark(Verdict.UNMARKED, "Not all of it can be read.", tuple(unread))
        steps = {pick.letter: self.by_letter[pick.letter] for pick in picks}
        true = {letter: step for letter, step in steps.items() if isinstance(step, TrueStep)}
        if false := [_wrong(letter, step.why) for letter, step in steps.items() if isinstance(step, FalseStep)]:
            count = "One step is" if len(false) == 1 else f"{len(false)} steps are"
            return Mark(Verdict.WRONG, f"{count} false.", tuple(false))
        if flaw := self._flaw_in_argument(true):
            return flaw
        parts = [mark for pick in picks for mark in self._filling_marks(pick, true[pick.letter])]
        parts = [part for part in parts if part.verdict is not Verdict.RIGHT]
        if any(part.verdict is Verdict.WRONG for part in parts):
            return Mark(
                Verdict.WRONG, "The steps and their order are right, but not all that you filled in.", (*parts,)
            )
        if parts:
            return Mark(Verdict.UNMARKED, "The steps and their order are right. Now finish filling them in.", (*parts,))
        return Mark(Verdict.RIGHT, "Right: that proves it.")

    def _unreadable(self, pick: Pick) -> Mark | None:
        """Alike for true and false steps. A formula may have swallowed the steps after it, for want of a semicolon."""
        try:
            if strange := [number for number in pick.cited if number not in self.by_number]:
                raise UserError(f"there is no condition {strange[0]}.")
            if pick.formula:
                self._formula_of(pick).read_back(pick.formula)
        except UserError as error:
            return Mark(Verdict.UNMARKED, f"({pick.letter}) {unmarked(error).message}")
        return None

    def _formula_of(self, pick: Pick) -> Formula:
        """The step's own words are its prompt, so that what they name may be typed before the formula."""
        step = self.by_letter[pick.letter]
        if not step.formula:
            raise UserError("this step has no blank, so give it no formula.")
        return replace(step.formula, prompt=step.formula.prompt or step.text, one_line=True)

    def share(self, text: str) -> float:
        """Of an exam's marks."""
        return max(sum(each.share for each in self.credits(text)), 0) / len(self.true_steps)

    def credits(self, text: str) -> Iterator[Credit]:
        """A true step in its place earns ½, or 1 if rightly filled in. A false one costs 1."""
        picks, seen = self.picks(text), set[str]()
        picked = {getattr(self.by_letter[pick.letter], "id", "") for pick in picks}
        for pick in picks:
            if isinstance(step := self.by_letter[pick.letter], FalseStep):
                yield Credit(pick, -1, f"False, which costs a share. {step.why}")
                continue
            if not picked.intersection(step.after) <= seen:
                yield Credit(pick, 0, "No share: it rests on a step that comes later.")
            elif flaws := [mark for mark in self._filling_marks(pick, step) if mark.verdict is not Verdict.RIGHT]:
                yield Credit(
                    pick, 0.5, " ".join(["Half a share.", *(mark.message.partition(" ")[2] for mark in flaws)])
                )
            else:
                yield Credit(pick, 1)
            seen.add(step.id)

    def unfilled(self, text: str) -> list[str]:
        """The letters of the picked steps, true or false, that still have a gap."""
        steps = [(pick, self.by_letter[pick.letter]) for pick in self.picks(text)]
        return [
            pick.letter for pick, step in steps if (step.uses and not pick.cited) or (step.formula and not pick.formula)
        ]

    def _flaw_in_argument(self, steps: Mapping[str, TrueStep]) -> Mark | None:
        picked = {step.id for step in steps.values()}
        shown: set[str] = set()
        missing = len(self.true_steps) - len(picked)
        lack = "one is missing" if missing == 1 else f"{missing} are missing"
        for letter, step in steps.items():
            if needed := set(step.after) - shown:
                where = "comes later in your proof" if needed <= picked else "you have left out"
                part = _wrong(letter, f"It rests on a step that {where}.")
                return Mark(Verdict.WRONG, f"Each step is true, but {lack if missing else 'not the order'}.", (part,))
            shown.add(step.id)
        return Mark(Verdict.WRONG, f"Right so far, but of the steps {lack}.") if missing else None

    def _filling_marks(self, pick: Pick, step: TrueStep) -> Iterator[Mark]:
        for mark in (self._citation_mark(pick, step), self._formula_mark(pick) if step.formula else None):
            if mark:
                yield Mark(mark.verdict, f"({pick.letter}) {mark.message}")

    def _formula_mark(self, pick: Pick) -> Mark:
        if not pick.formula:
            return Mark(Verdict.UNMARKED, "Give the formula for its blank.")
        mark = self._formula_of(pick).mark(pick.formula)
        return Mark(mark.verdict, f"Formula: {mark.message}")

    def _citation_mark(self, pick: Pick, step: TrueStep) -> Mark | None:
        if not step.uses:  # none was asked for, and the step may well rest on some through earlier steps
            return None
        if not pick.cited:
            return Mark(Verdict.UNMARKED, "Say which conditions it uses.")
        if idle := [number for number in pick.cited if self.by_number[number] not in (*step.uses, *step.may_use)]:
            return Mark(Verdict.WRONG, f"Condition {idle[0]} is not what this step needs.")
        if not set(step.uses) <= {self.by_number[number] for number in pick.cited}:
            return Mark(Verdict.WRONG, "It needs another condition as well.")
        return None

    def _faults_of_form(self) -> Iterator[str]:
        return faults_of_steps(self.steps, self.conditions)


def _wrong(letter: str, why: str) -> Mark:
    return Mark(Verdict.WRONG, f"({letter}) {why}")


def _is_in_order(steps: Sequence[TrueStep]) -> bool:
    return all(set(step.after) <= {each.id for each in steps[:place]} for place, step in enumerate(steps))
