"""Two groups of rows, told apart by a column."""

from tui_infer.errors import UserError, quoted
from tui_infer.inputs.tables import Factor

_MOST_NAMED = 6


def two_groups(factor: Factor, name: str) -> tuple[str, ...]:
    """The levels of the column `name`, which was given in the field `group`, having checked that there are two."""
    levels = factor.levels
    if len(levels) != 2:
        listed = ", ".join(map(quoted, levels[:_MOST_NAMED])) + ", …" * (len(levels) > _MOST_NAMED)
        cure = "Keep two of them with where." if len(levels) > 2 else "Choose a column that has 2 levels."
        raise UserError(f"{quoted(name)} must take two values, but takes {len(levels):,}: {listed}. {cure}", "group")
    return levels
