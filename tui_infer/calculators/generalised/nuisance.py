"""When a model for binary data has too many coefficients for maximum likelihood, as with one for each matched set.

With one for every m trials, the others are too large by about one part in m, however many rows there are: for pairs, a
log odds ratio is doubled (Andersen 1973; Breslow 1981). Linear and log-linear models have no such bias.
"""

from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.inputs.formulas import Design
from tui_infer.report.model import Notice
from tui_infer.report.numbers import plural

_MANY = 6  # coefficients; with fewer, the bias is that of any small sample, and is small beside the interval
_LARGE_SHARE = 0.1  # of an estimate; a smaller bias matters only once it is as large as a standard error


@dataclass(frozen=True)
class Crowding:
    coefficients: int
    trials: float
    sets: str  # the factor that has most of the coefficients, if one has

    @property
    def sentence(self) -> str:
        cause = f"a parameter for each level of {self.sets}" if self.sets else "so many parameters"
        return (
            f"These estimates should not be quoted as effects. With {cause} ({self.coefficients:,} coefficients for "
            f"{plural(self.trials, 'trial')}), maximum likelihood exaggerates them, and its intervals miss too often."
        )

    def warning(self, reduced: bool) -> Notice:
        """`reduced` says that the estimates are Firth's."""
        fault = (
            "Firth's method removes most of the bias that comes of so many parameters, but not all."
            if reduced
            else "The estimates are biased away from 0, and the p-values are too small. The method firth, in glm, "
            "removes most of the bias."
        )
        cure = (
            f"Conditioning on each set's total removes it: take {self.sets} out of the formula, and give it as glm's "
            "strata. The lesson matched-pairs shows why more sets do not help."
            if self.sets
            else "Fewer terms would also help."
        )
        return Notice(code="many-parameters", message=f"{fault} {cure}")


def crowding(design: Design, trials: float, dispersion: float, wald: Array) -> Crowding | None:
    """`wald` has each estimate over its standard error."""
    count = len(wald)
    share, largest = count * dispersion / trials, np.nanmax(np.abs(wald[design.has_intercept :]), initial=0)
    if count < _MANY or not (share >= _LARGE_SHARE or share * largest >= 1):
        return None
    sets = [name for name, levels in design.levels.items() if len(levels) > count / 2]
    return Crowding(count, trials, design.columns_of[sets[0]][0] if sets else "")
