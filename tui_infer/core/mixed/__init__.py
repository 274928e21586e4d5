"""The linear mixed model with one grouping factor: y = Xβ + Zb + ε, where each group draws its own b from N(0, G)."""

from tui_infer.core.mixed.fit import MixedFit, fit_mixed
from tui_infer.core.mixed.groups import Groups
from tui_infer.core.mixed.limits import sd_limits
from tui_infer.core.mixed.satterthwaite import Satterthwaite

__all__ = ["Groups", "MixedFit", "Satterthwaite", "fit_mixed", "sd_limits"]
