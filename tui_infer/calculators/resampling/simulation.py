"""The number of random draws, and the picture of their law."""

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError
from tui_infer.inputs.fields import Whole
from tui_infer.report.plot import Histogram, Limits, Mark, Spikes

_MOST_VALUES = 10**11  # drawn in all: some minutes of work
_MOST_SPIKES = 60  # that a plot can keep apart
_OUTLYING = 0.0005  # the share at each end that may be left out of a plot
_BINS = 36
_GRID = 1e-9  # of the range, within which values are one


def reps_field(help: str, default: int) -> Whole:
    stops = [10**k - (10_000 - default) for k in range(2, 7)]
    return Whole("reps", help, default=default, low=9, high=10**9, stops=stops)


def refuse_long_run(reps: int, cost: int) -> None:
    """Each draw works through `cost` values."""
    if reps * cost > _MOST_VALUES:
        raise UserError(f"{reps:,} is too many for data of this size: give at most {_MOST_VALUES // cost:,}.", "reps")


def law_marks(values: Array, inner: Limits, label: str) -> tuple[list[Mark], str]:
    """The law of some values, with those outside `inner` set apart under `label`; and the name of its height."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return [], "probability"
    low, high = np.quantile(finite, [_OUTLYING, 1 - _OUTLYING], method="nearest")
    step = _GRID * (high - low) or np.spacing(abs(high))
    _, first, counts = np.unique(np.round((finite - low) / step), return_index=True, return_counts=True)
    if counts.size <= _MOST_SPIKES:
        places, shares = finite[first], counts / values.size
        beyond = (places < inner[0]) | (places > inner[1])
        return [Spikes(places[~beyond], shares[~beyond]), Spikes(places[beyond], shares[beyond], label)], "probability"
    gap = np.median(np.diff(finite[first]))  # each bar holds as many points of a lattice, or some would stand out
    edges = low - gap / 2 + gap * np.ceil((high - low + gap) / gap / _BINS) * np.arange(_BINS + 1)
    edges = np.unique(edges[: edges.searchsorted(high) + 1])
    return [Histogram(values, bins=edges), Histogram(values, label, edges, outside=inner)], "density"
