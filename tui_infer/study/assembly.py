"""A proof that the learner is putting together, and how much of it a review gives."""

from contextlib import suppress

from tui_infer.course.answers import Proof
from tui_infer.course.answers.proof import Stage
from tui_infer.course.answers.proof_steps import Pick
from tui_infer.errors import UserError
from tui_infer.study.rounds import History

_STAGES: tuple[Stage, ...] = ("pick", "complete", "write")


def stage_due(history: History) -> Stage:
    """One further for each stage that is solved unaided, and one back for each miss."""
    level = 0
    for round in history.graded:
        if round.grade == "missed":
            level = max(level - 1, 0)
        elif round.grade == "solved" and round.detail.get("stage") == _STAGES[level]:
            level = min(level + 1, len(_STAGES) - 1)
    return _STAGES[level]


class Assembly:
    """`order` has the letters of the steps that are in. One that is taken out keeps what was typed in it."""

    def __init__(self, proof: Proof, text: str = "") -> None:
        self.proof = proof
        self.order: list[str] = []
        self.filled = {letter: Pick(letter) for letter in proof.by_letter}
        with suppress(UserError):  # nothing is typed yet, or the lesson has changed
            self.start_from(text)

    @property
    def text(self) -> str:
        return "; ".join(str(self.filled[letter]) for letter in self.order)

    @property
    def left(self) -> list[str]:
        return [letter for letter in self.filled if letter not in self.order]

    @property
    def is_short(self) -> bool:
        return len(self.order) < len(self.proof.true_steps)

    @property
    def tally(self) -> str:
        have, wanted = len(self.order), len(self.proof.true_steps)
        return f"{have} of {wanted} steps" if have <= wanted else f"{have} steps, {have - wanted} too many"

    def start_from(self, text: str) -> None:
        picks = self.proof.picks(text)
        self.order = []
        for pick in picks:
            self.put(pick)

    def put(self, pick: Pick) -> None:
        """At the end, unless it is in already. What it leaves unsaid stays as it was, and it fills only real blanks."""
        old, step = self.filled[pick.letter], self.proof.by_letter[pick.letter]
        cited, formula = pick.cited or old.cited, pick.formula or old.formula
        self.filled[pick.letter] = Pick(pick.letter, cited if step.uses else (), formula if step.formula else "")
        if pick.letter not in self.order:
            self.order.append(pick.letter)

    def move(self, letter: str, place: int) -> None:
        self.order.remove(letter)
        self.order.insert(max(place, 0), letter)
