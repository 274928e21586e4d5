"""Wilkinson's model formulas, such as `y ~ dose * sex`, turned into model matrices."""

from tui_infer.inputs.formulas.bars import has_random_term, read_random_term
from tui_infer.inputs.formulas.design import Design, build_design
from tui_infer.inputs.formulas.terms import split_formula
from tui_infer.inputs.formulas.values import among_levels

__all__ = ["Design", "among_levels", "build_design", "has_random_term", "read_random_term", "split_formula"]
