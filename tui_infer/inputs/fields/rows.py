"""Fields that say which rows count, how many times, and as what."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError, printable, quoted
from tui_infer.inputs.fields.base import Field, Reading
from tui_infer.inputs.fields.lists import Numbers
from tui_infer.inputs.fields.scalars import Text

_MOST_CASES = 1e15  # so that a float counts them exactly


@dataclass(frozen=True)
class Where(Text):
    """A condition that picks the data's rows. The other fields, and the function, see only those."""

    metavar: ClassVar[str] = "CONDITION"
    turn: ClassVar[int] = 1

    def convert(self, given: object, reading: Reading) -> str:
        from tui_infer.inputs.computed import condition_holds

        text = super().convert(given, reading)
        if reading.data is None:
            raise UserError("this picks rows of the data, so give the data too.")
        holds = condition_holds(text, reading.data)
        kept, unknown = holds == 1, int(np.count_nonzero(np.isnan(holds)))
        if not kept.any():
            raise UserError(f"{quoted(text)} holds in none of the {len(kept):,} rows. At least 1 must be kept.")
        reading.keep(kept)
        reading.data.is_read = False
        count = f"{reading.data.rows:,} of the {len(kept):,} rows {'was' if reading.data.rows == 1 else 'were'}"
        reading.picked = f"{count} kept, where {printable(text)}."
        if unknown:
            reading.picked += f" That is not known in {unknown:,} of the others, which have missing values."
        return text


@dataclass(frozen=True, kw_only=True)
class Frequency(Numbers):
    """How many rows each row stands for. The function gets whole numbers of at least 1, or None.

    Rows whose frequency is 0 or missing are taken out of the data, and out of any typed lists, before the other
    fields are read. A formula's design has the frequencies of its own rows, and `.` leaves their column out.
    """

    turn: ClassVar[int] = 2

    def convert(self, given: object, reading: Reading) -> Array:
        values, data = super().convert(given, reading), reading.data
        if data is not None and len(values) != data.rows:
            raise UserError(f"there are {len(values):,}, and the data have {data.rows:,} rows. Give one for each row.")
        kept = values > 0
        if not kept.any():
            raise UserError("every frequency is 0, which leaves no rows. At least 1 must be positive.")
        if (total := values[kept].sum()) > _MOST_CASES:
            raise UserError(f"they add up to {total:.3g}, and the limit is {_MOST_CASES:.0e}.")
        reading.left_out[self.name] = int(np.isnan(values).sum())
        reading.keep(kept)
        reading.frequency = values[kept]
        if reading.data is not None:
            column = given.strip() if isinstance(given, str) else ""
            reading.data.weigh(reading.frequency, column if reading.data.has(column) else None)
        return reading.frequency


@dataclass(frozen=True)
class Label(Field):
    """One of a column's values. In Python it may be a number, or a truth value for 0 or 1."""

    metavar: ClassVar[str] = "LABEL"

    def convert(self, given: object, reading: Reading) -> str:
        text = str(int(given) if isinstance(given, bool | np.bool_) else given).strip()
        return text[1:-1] if len(text) > 2 and text[0] == text[-1] in "'\"" else text


WHERE = Where("where", "the rows to keep, as: age >= 18 and arm in ('a', 'b')", optional=True, rare=True)
FREQUENCY = Frequency(
    "frequency",
    "how many times each row counts: a column or a list",
    low=0,
    whole=True,
    keep_missing=True,
    optional=True,
    rare=True,
)
EVENT = Label(
    "event", "the outcome that is a success; by default 1, or the later of two in order", optional=True, rare=True
)
