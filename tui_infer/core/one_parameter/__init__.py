"""A model with one parameter, known only by its density, support and range, and all that can be derived from it."""

from tui_infer.core.one_parameter.complete import Complete, Extreme, Total, complete_statistic
from tui_infer.core.one_parameter.forms import (
    CONJUGATES,
    Conjugate,
    conjugate,
    has_closed_form,
    is_combination,
    moving_edge,
    rank,
    rational,
)
from tui_infer.core.one_parameter.law import Law
from tui_infer.core.one_parameter.ordering import Ordering, has_monotone_ratio, orderings
from tui_infer.core.one_parameter.posteriors import posterior_mean
from tui_infer.core.one_parameter.quadrature import Rule
from tui_infer.core.one_parameter.samples import Samples, draw_samples
from tui_infer.core.one_parameter.sufficiency import Pair, Statistic, Sufficiency
from tui_infer.core.one_parameter.supremum import Supremum, find_supremum

__all__ = [
    "CONJUGATES", "Complete", "Conjugate", "Extreme", "Law", "Ordering", "Pair", "Rule", "Samples", "Statistic",
    "Sufficiency", "Supremum", "Total", "complete_statistic", "conjugate", "draw_samples", "find_supremum",
    "has_closed_form", "has_monotone_ratio", "is_combination", "moving_edge", "orderings", "posterior_mean", "rank",
    "rational",
]  # fmt: skip
