"""How large a table may be."""

from tui_infer.errors import UserError

MOST_BYTES = 500_000_000
LONGEST_LINE = 1 << 20
MOST_ROWS = 5_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 50_000_000
MOST_SHEET_CELLS = 12_000_000


def check_size(count: int, most: int, what: str) -> None:
    if count > most:
        raise UserError(f"there are more than {most:,} {what}, which is the limit. Keep only the part that you need.")
