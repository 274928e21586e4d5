"""Everything that a lesson's module needs, apart from the statistics in `tui_infer.core`."""

from numpy.random import Generator, default_rng

from tui_infer.core.arrays import Array
from tui_infer.course.activities import exercise, experiment, figure
from tui_infer.course.answers import (
    Blanks,
    Carry,
    Choice,
    FalseStep,
    Formula,
    Interval,
    Number,
    Option,
    Order,
    Proof,
    Prose,
    Task,
    Trap,
    TrueStep,
    formulas_in,
)
from tui_infer.course.carrying import derivative, entries, solved, substituted, value_at
from tui_infer.course.exams.problem import Part, Problem
from tui_infer.errors import UserError
from tui_infer.inputs.datasets import dataset
from tui_infer.inputs.fields import LEVEL, SEED, Data, Flag, Grid, Numbers, Real, Select, Whole
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Contours, Curve, Histogram, HLine, Intervals, Mark, Plot, Points, Shade, Spikes, VLine

# fmt: off
__all__ = [  # noqa: RUF022
    "exercise", "experiment", "figure", "Part", "Problem",
    "Blanks", "Carry", "Choice", "Formula", "Interval", "Number", "Option", "Order", "Prose", "Task", "Trap",
    "FalseStep", "Proof", "TrueStep", "formulas_in",
    "derivative", "entries", "solved", "substituted", "value_at",
    "LEVEL", "SEED", "Data", "Flag", "Grid", "Numbers", "Real", "Select", "Whole",
    "Notice", "Report", "UserError", "interval", "number", "percent", "plural",
    "Contours", "Curve", "Histogram", "HLine", "Intervals", "Mark", "Plot", "Points", "Shade", "Spikes", "VLine",
    "Array", "Generator", "dataset", "default_rng",
]
# fmt: on
