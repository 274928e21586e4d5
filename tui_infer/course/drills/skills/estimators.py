"""What the skills that ask for an estimator δ share."""

import re
from contextlib import suppress

from tui_infer.course.answers import Judgement, Standing
from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.marking.task import Slate
from tui_infer.errors import UserError

_OF_THE_DATA = r"(\([xyXYT]\))?"
_NAME = re.compile(
    r"^((the )?(U?MVUE?|u?mvue|([Bb]ayes |best )?(rule|estimat(or|e)))|d\*?|ψ[̂̃]|θ̃|psi_?hat|(psi|theta)_?tilde"
    rf"|(θ̂|θ|theta_?hat)_(B|Bayes|U)){_OF_THE_DATA}(?= ?=)"
)


def with_delta(text: str) -> str:
    return re.sub(rf"(\bdelta|δ)(\*(?= ?[=(])|_?[Bπ])?{_OF_THE_DATA}", "δ", _NAME.sub("δ", text))


class FindsEstimator(Drill):
    wanted: tuple[str, ...] = ("δ",)

    def judged(self, text: str, number: int, slate: Slate) -> tuple[Judgement, Slate]:
        """People call any estimator θ̂."""
        if found := re.match(r"(θ̂|theta_?hat) ?=", text):
            with suppress(UserError):
                judged = super().judged(f"δ ={text[found.end() :]}", number, slate)
                if judged[0].standing is not Standing.WRONG:
                    return judged
                if super().judged(text, number, slate)[0].standing is Standing.WRONG:
                    return judged
        return super().judged(text, number, slate)
