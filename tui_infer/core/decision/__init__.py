"""Risk functions of decision rules, and the shrinking of many normal means."""

from tui_infer.core.decision.risk import binomial_risk, normal_risk, risk_set_corners, two_state_risks
from tui_infer.core.decision.stein import Shrunk, james_stein, james_stein_risk, ridge, soft_threshold, tuned_threshold

__all__ = [
    "Shrunk", "binomial_risk", "james_stein", "james_stein_risk", "normal_risk", "ridge",
    "risk_set_corners", "soft_threshold", "tuned_threshold", "two_state_risks",
]  # fmt: skip
