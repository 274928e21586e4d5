"""The published data sets that come with the product."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from tui_infer.errors import unknown

if TYPE_CHECKING:
    from tui_infer.inputs.tables import DataTable

_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class DatasetInfo:
    description: str
    source: str
    columns: Mapping[str, str]  # what each one means


@cache
def datasets() -> Mapping[str, DatasetInfo]:
    catalogue = tomllib.loads((_FOLDER / "catalogue.toml").read_text(encoding="utf-8"))
    return MappingProxyType({name: DatasetInfo(**entry) for name, entry in catalogue.items()})


@cache
def dataset(name: str) -> "DataTable":
    from tui_infer.inputs.tables.delimited import read_text  # here, so that listing the sets needs no NumPy

    if name not in datasets():
        raise unknown("data set", name, datasets())
    return read_text((_FOLDER / f"{name}.csv").read_bytes(), f"the bundled set '{name}'")
