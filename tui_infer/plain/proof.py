"""Putting a proof together, a step at a time."""

from collections.abc import Callable

from tui_infer.course.answers.proof_steps import Pick, cited_in
from tui_infer.course.proof_layout import offer_lines, step_lines
from tui_infer.errors import UserError
from tui_infer.plain.console import Command, Console
from tui_infer.report.lines import Line
from tui_infer.study.assembly import Assembly


class Proving:
    """`so_far` gives the proof, and `draft` keeps its text. `submit` takes a whole answer, and `ending` is the command
    that says that the proof is done."""

    def __init__(
        self,
        console: Console,
        so_far: Callable[[], Assembly],
        draft: Callable[[str], None],
        submit: Callable[[str], None],
        ending: str = "mark",
    ) -> None:
        self._console, self._assembly, self._draft, self._submit, self._ending = console, so_far, draft, submit, ending

    @property
    def how(self) -> str:
        return (
            f"The proof has {len(self._assembly().proof.true_steps)} steps. Type a letter to add that step, and you "
            f"are asked for its blanks. Type {self._ending} when you have them all, and help for ways to change them."
        )

    @property
    def commands(self) -> list[Command]:
        return [
            Command("proof", "read your proof so far", lambda _: self._console.show(self.so_far())),
            Command("steps", "read the conditions, and the steps that are left", lambda _: self._offer()),
            Command("remove LETTER", "take that step out; to change its blanks, type its letter alone", self._remove),
            Command("move LETTER N", "make that step the Nth", self._move),
        ]

    def take(self, line: str) -> None:
        """A line with enough steps is a whole answer. Any other adds its steps, or fills them in again."""
        assembly = self._assembly()
        picks = assembly.proof.picks(line)
        if len(picks) >= len(assembly.proof.true_steps):
            self._submit(line)
            return
        for pick in picks:
            again = pick.letter in assembly.order and pick == Pick(pick.letter)
            self._put(assembly, pick)
            self._ask_for_blanks(assembly, pick.letter, again)
        self._console.show(
            step_lines(assembly.proof, [assembly.filled[pick.letter] for pick in picks], self._console.paper),
            self._console.paper.say(
                f"You have {assembly.tally}." + f" Type {self._ending} when you are ready." * (not assembly.is_short)
            ),
        )

    def so_far(self) -> list[Line]:
        assembly, paper = self._assembly(), self._console.paper
        steps = step_lines(assembly.proof, map(assembly.filled.__getitem__, assembly.order), paper)
        return [*paper.say(f"Your proof, with {assembly.tally}" + (":" if steps else ".")), *steps]

    def _put(self, assembly: Assembly, pick: Pick) -> None:
        assembly.put(pick)
        self._draft(assembly.text)

    def _ask_for_blanks(self, assembly: Assembly, letter: str, again: bool) -> None:
        """An empty line leaves a blank as it is."""
        proof, pick, console = assembly.proof, assembly.filled[letter], self._console
        formula, uses = proof.by_letter[letter].formula, proof.by_letter[letter].uses

        def fill(text: str) -> bool:
            if text and formula:
                formula.read_back(text)
                self._put(assembly, Pick(letter, formula=text))
            return True

        def cite(text: str) -> bool:
            if text and not set(cited_in(text) or "0") <= proof.by_number.keys():
                raise UserError(f"Type the number of each condition that it uses, from 1 to {len(proof.by_number)}.")
            self._put(assembly, Pick(letter, cited_in(text)))
            return True

        asks_formula, asks_conditions = formula and (again or not pick.formula), uses and (again or not pick.cited)
        if asks_formula or asks_conditions:
            console.show(step_lines(proof, [pick], console.paper))
        if formula and asks_formula:
            console.converse(f"formula in {', '.join(formula.symbols)}", [], fill)
        if asks_conditions:
            console.converse("by which conditions", [], cite)

    def _offer(self) -> None:
        assembly = self._assembly()
        self._console.show(offer_lines(assembly.proof, self._console.paper, assembly.left))

    def _remove(self, text: str) -> None:
        assembly = self._assembly()
        for pick in assembly.proof.picks(text):
            assembly.order.remove(_letter_in(assembly, pick.letter))
        self._draft(assembly.text)
        self._console.show(self.so_far())

    def _move(self, text: str) -> None:
        assembly, (letter, _, place) = self._assembly(), text.lower().replace(" to ", " ").partition(" ")
        letter, places = _letter_in(assembly, letter), [str(count + 1) for count in range(len(assembly.order))]
        if place.strip() not in places:
            raise UserError(f"Give its new place, from 1 to {len(places)}, as in: move {letter} 1")
        assembly.move(letter, places.index(place.strip()))
        self._draft(assembly.text)
        self._console.show(self.so_far())


def _letter_in(assembly: Assembly, letter: str) -> str:
    if letter not in assembly.order:
        raise UserError(f"Name a step of your proof, which has {', '.join(assembly.order) or 'none yet'}.")
    return letter
