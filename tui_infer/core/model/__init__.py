"""What every kind of model has in common: its data, its fit, and the functions of its parameters."""

from tui_infer.core.model.combinations import Combinations
from tui_infer.core.model.fit import BEYOND_ROUNDING, Fit, Status
from tui_infer.core.model.interest import Interest
from tui_infer.core.model.observations import Observations, check_size
from tui_infer.core.model.ranges import POSITIVE, PROBABILITY, REAL, Range

__all__ = [
    "BEYOND_ROUNDING", "POSITIVE", "PROBABILITY", "REAL", "Combinations", "Fit", "Interest", "Observations", "Range",
    "Status", "check_size",
]  # fmt: skip
