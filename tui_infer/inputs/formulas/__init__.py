"""Wilkinson's model formulas, such as `y ~ dose * sex`, turned into model matrices."""

from tui_infer.inputs.formulas.design import Design, build_design
from tui_infer.inputs.formulas.terms import split_formula

__all__ = ["Design", "build_design", "split_formula"]
