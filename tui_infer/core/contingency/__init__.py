"""Independence in a two-way table: the χ² statistics, and the test given both margins, exact or simulated."""

from tui_infer.core.contingency.exact import exact_test
from tui_infer.core.contingency.simulation import can_simulate, simulated_test
from tui_infer.core.contingency.table import Independence, PValue

__all__ = ["Independence", "PValue", "can_simulate", "exact_test", "simulated_test"]
