"""Times to an event, some censored on the right: curves, the log-rank test, Cox's model and parametric regression.

>>> import numpy as np
>>> curve = kaplan_meier(np.array([1.0, 2, 3, 4]), np.array([False, True, False, False]))
>>> print(curve.surviving)  # also .at_risk, .se, .limits(level), .at(times) and .median(level)
[0.75  0.75  0.375 0.   ]

`cox_model` and `accelerated_model` give models for `tui_infer.core.concave.fit_concave`.
"""

from tui_infer.core.survival.accelerated import ERRORS, Accelerated, accelerated_model
from tui_infer.core.survival.comparison import LogRank, log_rank
from tui_infer.core.survival.cox import Cox, cox_model
from tui_infer.core.survival.curves import Survivor, kaplan_meier
from tui_infer.core.survival.proportionality import Drift, drift, effects_by_period
from tui_infer.core.survival.risk_sets import tied

__all__ = [
    "ERRORS", "Accelerated", "Cox", "Drift", "LogRank", "Survivor", "accelerated_model", "cox_model", "drift",
    "effects_by_period", "kaplan_meier", "log_rank", "tied",
]  # fmt: skip
