"""Expressions in a table's columns: arithmetic, and conditions that may compare a column with a label or a date."""

from tui_infer.inputs.computed.binding import read_computed
from tui_infer.inputs.computed.columns import condition_holds, find_column
from tui_infer.inputs.computed.summaries import read_summarised
from tui_infer.inputs.computed.values import Computed

__all__ = ["Computed", "condition_holds", "find_column", "read_computed", "read_summarised"]
