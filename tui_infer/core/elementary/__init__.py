"""Inference with exact answers: normal means, a proportion and a rate."""

from tui_infer.core.elementary import midrange, proportion, two_means
from tui_infer.core.elementary.limits import Limits, equal_tails
from tui_infer.core.elementary.normal_mean import NormalSample, summarise
from tui_infer.core.elementary.pivot import Pivot
from tui_infer.core.elementary.rate import Counts, Waits, dispersion

__all__ = [
    "Counts", "Limits", "NormalSample", "Pivot", "Waits", "dispersion", "equal_tails", "midrange", "proportion",
    "summarise", "two_means",
]  # fmt: skip
