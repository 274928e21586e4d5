"""Lists and grids that are read with what to call them."""

from dataclasses import dataclass
from typing import NamedTuple, cast

from tui_infer.core.arrays import Array
from tui_infer.inputs.fields.base import Reading
from tui_infer.inputs.fields.lists import Grid, Numbers, names_a_column
from tui_infer.inputs.labels import Labels, frame_labels
from tui_infer.inputs.typed import read_labelled_rows


class Named(NamedTuple):
    name: str
    values: Array


@dataclass(frozen=True, kw_only=True)
class NamedNumbers(Numbers):
    """It is called by its column, or else by the field."""

    keep_missing: bool = True

    def read(self, given: object, reading: Reading) -> Named | None:
        values = cast(Array | None, super().read(given, reading))
        if values is None:
            return None
        text = given.strip() if isinstance(given, str) else ""
        return Named(text if text and reading.data and names_a_column(text, reading.data) else self.name, values)


@dataclass(frozen=True, kw_only=True)
class LabelledGrid(Grid):
    """As a grid, with the labels that were pasted with it, or that a data frame has."""

    def read(self, given: object, reading: Reading) -> tuple[Array, Labels] | None:
        cells = cast(Array | None, super().read(given, reading))
        if cells is None:
            return None
        if isinstance(given, str):
            return cells, read_labelled_rows(given)[1]
        return cells, frame_labels(given)
