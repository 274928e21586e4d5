"""The plot of several intervals for one quantity, one above another."""

from collections.abc import Mapping

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.elementary import Limits
from tui_infer.report.plot import Intervals, Mark, Plot, Points, VLine


def stacked_intervals(
    rows: Mapping[str, Limits | Array], estimate: float, null: float | None, *, x: str, caption: str
) -> Plot:
    """A named row for each interval or list of observations. The null is drawn unless it would squeeze them."""
    marks: list[Mark] = []
    for at, row in enumerate(rows.values()):
        marks.append(Intervals(*row, at=at) if isinstance(row, Limits) else Points(row, at))
    marks.append(VLine(estimate, "estimate"))
    ends = np.hstack([[estimate], *rows.values()])
    low, high = np.nanmin(ends), np.nanmax(ends)
    if null is not None and low - (high - low) <= null <= high + (high - low):
        marks.append(VLine(null, "null"))
    return Plot(marks, x=x, caption=caption, rows=list(rows))
