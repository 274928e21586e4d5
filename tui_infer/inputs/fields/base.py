"""What all fields have in common."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, ClassVar

from tui_infer.errors import UserError, laid_at

if TYPE_CHECKING:
    from tui_infer.core.arrays import Array, Mask
    from tui_infer.inputs.tables import DataTable


@dataclass
class Reading:
    """What the fields of one form share while they are read."""

    given: Mapping[str, object] = field(default_factory=dict)  # every field's text or value
    data: DataTable | None = None
    left_out: dict[str, int] = field(default_factory=dict)  # missing values dropped, by field
    kept: Mask | None = None  # which of the rows given are left, if a field has picked some
    frequency: Array | None = None  # of each row that is left
    picked: str = ""  # what to say of the rows that a condition kept

    def keep(self, rows: Mask) -> None:
        """Go on with only these of the rows that are left."""
        if self.kept is None:
            self.kept = rows.copy()
        else:
            self.kept[self.kept.copy()] = rows
        if self.data is not None and not rows.all():
            self.data = self.data.part(rows.nonzero()[0])

    def left_of(self, values: Array) -> Array:
        """A typed list has a value for every row that was given, and loses the same rows as the data."""
        if self.kept is None:
            return values
        if self.data is not None:
            self.data.is_read = True  # its rows have had their use
        if len(values) != len(self.kept):
            rows = "frequencies" if self.data is None else "rows of data"
            raise UserError(f"there are {len(values):,} values for {len(self.kept):,} {rows}. Give one for each.")
        return values[self.kept]


@dataclass(frozen=True)
class Field:
    """A field left blank takes its `default`; failing that it is None if `optional`, and otherwise an error."""

    name: str
    help: str = ""
    _: KW_ONLY
    default: str | float | None = None
    optional: bool = False
    label: str = ""  # shown in a form in place of the name, as "σ" for "sigma"
    rare: bool = False  # a calculator's form keeps it folded away until it is wanted

    metavar: ClassVar[str] = "TEXT"
    turn: ClassVar[int] = 3  # the data are read first, and then the fields that pick their rows

    @property
    def start(self) -> str:
        """The default, as it would be typed."""
        return "" if self.default is None else str(self.default)

    def read(self, given: object, reading: Reading) -> object:
        with laid_at(self.name, always=True):
            if is_blank(given):
                return self.blank(reading) if self.default is None else self.convert(self.default, reading)
            return self.convert(given, reading)

    def blank(self, reading: Reading) -> object:
        if self.optional:
            return None
        raise UserError(f"this is needed: give {self.help or 'a value'}.")

    def convert(self, given: object, reading: Reading) -> object:
        raise NotImplementedError

    def stepped(self, text: str, direction: int) -> str | None:
        """The text after an arrow key (`direction` is 1 or −1), or None if this field does not step."""
        return None

    def extremes(self) -> Sequence[str]:
        """The values at the field's limits, at which `tui-infer check` runs an experiment."""
        return ()


def is_blank(given: object) -> bool:
    return given is None or (isinstance(given, str) and (not given or given.isspace()))
