"""A line's standing: true, wrong, following from an earlier slip, or open to two readings."""

from contextlib import suppress
from dataclasses import replace

from tui_infer.course.answers import Judgement, Standing
from tui_infer.course.answers.wording import two_readings
from tui_infer.course.drills.marking.key import Key
from tui_infer.course.drills.marking.lines import Reading
from tui_infer.course.drills.marking.points import Undecided
from tui_infer.course.drills.marking.quantities import Slip
from tui_infer.course.drills.marking.task import Slate, Task
from tui_infer.errors import UserError
from tui_infer.expressions import Forks, other_readings


def judge(task: Task, key: Key, text: str, number: int, slate: Slate) -> tuple[Judgement, Slate]:
    """A line is wrong only if no reading of it is true, and it does not follow from an earlier slip."""
    reading = Reading(task, key, slate, Forks())
    try:
        return reading.judgement(text), reading.slate
    except Undecided as error:
        return Judgement(Standing.UNCHECKED, error.message[:1].upper() + error.message[1:]), slate
    except Slip as slip:
        if slate.beliefs:
            with suppress(Slip, UserError):
                believing = Reading(task, Key(task.model, slate.beliefs), slate, Forks())
                believing.judgement(text)
                return Judgement(Standing.FOLLOWS, source=slate.source), replace(slate, defined=believing.slate.defined)
        if reading.forks.met:
            _refuse_if_ambiguous(reading, text, slate)
        beliefs = {**slate.beliefs, slip.name: slip.term} if slip.term else slate.beliefs
        return Judgement(Standing.WRONG, slip.why()), replace(reading.slate, beliefs=beliefs, source=number)


def _refuse_if_ambiguous(reading: Reading, text: str, slate: Slate) -> None:
    def reread(forks: Forks) -> tuple[str, Forks]:
        return Reading(reading.task, reading.key, slate, forks).shown(text), forks

    with suppress(UserError):
        seen = [reread(Forks())[0]]
    for shown, forks in other_readings(reread):
        if shown not in seen:
            seen.append(shown)
            try:
                Reading(reading.task, reading.key, slate, Forks(forks.turns)).judgement(text)
            except (Slip, UserError):
                continue
            raise UserError(two_readings(seen[0], shown))
