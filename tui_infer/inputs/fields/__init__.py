"""The fields of a calculator or an experiment. Each reads typed text, or a Python value, as what the function takes."""

from tui_infer.inputs.fields.base import Field, Reading
from tui_infer.inputs.fields.lists import ENCODING, Assignments, Column, Data, Grid, Numbers, Outcomes, column_for
from tui_infer.inputs.fields.named import LabelledGrid, Named, NamedNumbers
from tui_infer.inputs.fields.rows import EVENT, FREQUENCY, WHERE, Label
from tui_infer.inputs.fields.scalars import LEVEL, SEED, Flag, Real, Select, Text, Whole

__all__ = [
    "ENCODING",
    "EVENT",
    "FREQUENCY",
    "LEVEL",
    "SEED",
    "WHERE",
    "Assignments",
    "Column",
    "Data",
    "Field",
    "Flag",
    "Grid",
    "Label",
    "LabelledGrid",
    "Named",
    "NamedNumbers",
    "Numbers",
    "Outcomes",
    "Reading",
    "Real",
    "Select",
    "Text",
    "Whole",
    "column_for",
]
