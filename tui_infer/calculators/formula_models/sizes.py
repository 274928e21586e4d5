"""The field for how much each row counts: its weight, its trials or its exposure."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError
from tui_infer.inputs.fields import Field, Numbers, Reading
from tui_infer.report.model import Notice
from tui_infer.report.numbers import plural


class Sizes(NamedTuple):
    """Each row's weight, trials or exposure, with the field and the column, if any, that they came from."""

    values: Array
    field: str
    columns: tuple[str, ...]


@dataclass(frozen=True)
class SizeField(Field):
    metavar = "COLUMN"

    def convert(self, given: object, reading: Reading) -> Sizes:
        data = reading.data
        assert data is not None
        values = Numbers(self.name, low=0, keep_missing=True, one_for_all=True).convert(given, reading)
        if values.size not in (1, data.rows):
            raise UserError(f"there are {values.size:,} for {plural(data.rows, 'row')}. Give one, or one for each row.")
        if not (values > 0).any():
            raise UserError("every value is 0, which leaves nothing to fit. Give some rows a positive one.")
        columns = (given.strip(),) if isinstance(given, str) and data.has(given.strip()) else ()
        return Sizes(np.broadcast_to(values, data.rows), self.name, columns)


def empty_rows(count: int, size: str) -> list[Notice]:
    """The warning, if one is due, that counts the rows whose `size` is 0."""
    message = f"{plural(count, 'row has', 'rows have')} {size} 0, and no part in the fit."
    return [Notice(code="zero-weight", message=message)] if count else []
