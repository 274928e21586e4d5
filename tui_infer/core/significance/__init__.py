"""The theory of tests: the best ones, their power, and many of them at once."""

from tui_infer.core.significance.multiplicity import AdjustedPValues, rejects
from tui_infer.core.significance.optimal import most_powerful, unbiased_cut_offs
from tui_infer.core.significance.power import exact_proportions_power, proportions_power, sample_size, t_power

__all__ = [
    "AdjustedPValues", "exact_proportions_power", "most_powerful", "proportions_power", "rejects", "sample_size",
    "t_power", "unbiased_cut_offs",
]  # fmt: skip
