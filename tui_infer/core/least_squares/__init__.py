"""Least squares, linear and nonlinear. Limits come from `tui_infer.core.inference`."""

from tui_infer.core.least_squares.curve import Curve, CurveFunction, Wave
from tui_infer.core.least_squares.fieller import Pieces, line_root, root_set
from tui_infer.core.least_squares.linear import LinearFit, fit_linear
from tui_infer.core.least_squares.nonlinear import CurveFit, fit_nonlinear, gauss_newton
from tui_infer.core.least_squares.quadratic import QuadraticFit
from tui_infer.core.least_squares.weighting import Whitener, by_covariance, by_weights, normal_loglik, unweighted

__all__ = [
    "Curve", "CurveFit", "CurveFunction", "LinearFit", "Pieces", "QuadraticFit", "Wave", "Whitener", "by_covariance",
    "by_weights", "fit_linear", "fit_nonlinear", "gauss_newton", "line_root", "normal_loglik", "root_set", "unweighted",
]  # fmt: skip
