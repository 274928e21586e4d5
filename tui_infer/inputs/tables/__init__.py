"""Tables of data, and finding them in text, workbooks and data frames."""

from tui_infer.inputs.tables.events import Events, plain_events, read_events
from tui_infer.inputs.tables.levels import Factor
from tui_infer.inputs.tables.table import ROW_NAMES, ColumnSummary, DataTable

__all__ = ["ROW_NAMES", "ColumnSummary", "DataTable", "Events", "Factor", "plain_events", "read_events"]
