"""A table too long to be worth a dictionary for each row."""

from collections.abc import Iterator, Mapping

from tui_infer.core.arrays import Array, Integers


class LongTable(Mapping[str, Mapping[str, float]]):
    """Rows named by increasing whole numbers, each made from the `columns` when it is asked for."""

    def __init__(self, numbers: Integers, columns: Mapping[str, Array]) -> None:
        self._numbers, self.columns = numbers, columns

    def __getitem__(self, row: str) -> dict[str, float]:
        place = self._numbers.searchsorted(int(row)) if isinstance(row, str) and row.isdecimal() else len(self)
        if place == len(self) or str(self._numbers[place]) != row:
            raise KeyError(row)
        return {name: column.item(place) for name, column in self.columns.items()}

    def __iter__(self) -> Iterator[str]:
        return map(str, self._numbers.tolist())

    def __len__(self) -> int:
        return len(self._numbers)

    def __repr__(self) -> str:
        return f"<{len(self):,} rows of {', '.join(self.columns)}>"
