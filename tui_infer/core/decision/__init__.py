"""Risk functions of decision rules."""

from tui_infer.core.decision.risk import binomial_risk, divisor_risk, normal_risk, risk_set_corners, two_state_risks

__all__ = ["binomial_risk", "divisor_risk", "normal_risk", "risk_set_corners", "two_state_risks"]
