"""Risk functions of decision rules, the shrinking of many normal means, and the choice among models."""

from tui_infer.core.decision.risk import binomial_risk, normal_risk, risk_set_corners, two_state_risks
from tui_infer.core.decision.selection import coverage_after_selection, criteria, leave_one_out
from tui_infer.core.decision.stein import Shrunk, james_stein, james_stein_risk, ridge, soft_threshold, tuned_threshold

__all__ = [
    "Shrunk", "binomial_risk", "coverage_after_selection", "criteria", "james_stein", "james_stein_risk",
    "leave_one_out", "normal_risk", "ridge", "risk_set_corners", "soft_threshold", "tuned_threshold", "two_state_risks",
]  # fmt: skip
