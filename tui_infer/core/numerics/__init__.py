"""Numerical methods that know nothing of any model: matrices, roots, Newton's method and the search for other peaks."""

from tui_infer.core.floats import EPSILON, SUM_ROUNDING, infinities_allowed
from tui_infer.core.numerics.basis import Basis, cholesky_qr, orthogonalise, orthogonalise_differences
from tui_infer.core.numerics.coordinates import Unconstrained
from tui_infer.core.numerics.differences import Function, by_differences
from tui_infer.core.numerics.equations import Root, Terms, solve
from tui_infer.core.numerics.matrices import (
    SINGULAR,
    decompose,
    diagonal,
    inverse,
    inverse_root,
    null_space,
    quadratic,
    restrict,
    row_lengths,
    solve_definite,
    times,
)
from tui_infer.core.numerics.multipliers import Penalised, Penalty, maximise_holding
from tui_infer.core.numerics.newton import newton
from tui_infer.core.numerics.objective import Maxima, Objective, Smooth, one_sample
from tui_infer.core.numerics.peaks import TIE, distinct_peaks, is_copy, local_maxima, multistart, nearest
from tui_infer.core.numerics.roots import find_root, find_root_from
from tui_infer.core.numerics.sandwich import FULL_LEVERAGE, full_leverage_directions, sandwich, vanished

__all__ = [
    "EPSILON",
    "FULL_LEVERAGE",
    "SINGULAR",
    "SUM_ROUNDING",
    "TIE",
    "Basis",
    "Function",
    "Maxima",
    "Objective",
    "Penalised",
    "Penalty",
    "Root",
    "Smooth",
    "Terms",
    "Unconstrained",
    "by_differences",
    "cholesky_qr",
    "decompose",
    "diagonal",
    "distinct_peaks",
    "find_root",
    "find_root_from",
    "full_leverage_directions",
    "infinities_allowed",
    "inverse",
    "inverse_root",
    "is_copy",
    "local_maxima",
    "maximise_holding",
    "multistart",
    "nearest",
    "newton",
    "null_space",
    "one_sample",
    "orthogonalise",
    "orthogonalise_differences",
    "quadratic",
    "restrict",
    "row_lengths",
    "sandwich",
    "solve",
    "solve_definite",
    "times",
    "vanished",
]  # fmt: skip
