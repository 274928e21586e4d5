"""Inference by recomputing a statistic on other versions of the data."""

from tui_infer.core.resampling.bootstrap import GROUPS, Bootstrap, bca_level
from tui_infer.core.resampling.jackknife import Jackknife, jackknife
from tui_infer.core.resampling.law import Limit, SimulatedLaw
from tui_infer.core.resampling.permutation import MOST_SHUFFLED, Groups, Pairs, PermutationTest
from tui_infer.core.resampling.resamples import Resamples, Terms, distinct_rows

__all__ = [
    "GROUPS",
    "MOST_SHUFFLED",
    "Bootstrap",
    "Groups",
    "Jackknife",
    "Limit",
    "Pairs",
    "PermutationTest",
    "Resamples",
    "SimulatedLaw",
    "Terms",
    "bca_level",
    "distinct_rows",
    "jackknife",
]  # fmt: skip
