"""Cox and Reid's adjustment of the profile likelihood for the estimation of nuisance parameters."""

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array
from tui_infer.core.likelihood.fit import Fit
from tui_infer.core.likelihood.intervals import chart_of
from tui_infer.core.likelihood.matrices import restrict
from tui_infer.core.roots import walk_to_root

_NUDGE = 1e-4  # in standard errors


@np.errstate(all="ignore")
def cox_reid(fit: Fit, name: str, values: ArrayLike) -> Array:
    """The profile log likelihood less ½ log det j_λλ.

    It depends on how the nuisance parameters are written: `reparameterise` to make them orthogonal to this one first.
    """
    held = fit.given(**{name: values})
    return held.loglik - np.log(np.linalg.det(restrict(held.information, held.interior))) / 2


@np.errstate(all="ignore")
def cox_reid_estimate(fit: Fit, name: str) -> float:
    """The maximum of `cox_reid` nearest the estimate from one sample, or NaN if that is on a bound."""
    if np.isnan(fit.se[name]):
        return np.nan
    chart = chart_of(fit, name)
    stride = min(float(fit.se[name] / chart.slope), 1)

    def rise(distance: float) -> float:
        either_side = chart.travel(distance + stride * np.array([-_NUDGE, _NUDGE]))
        return float(np.diff(cox_reid(fit, name, either_side))[0])

    peak = walk_to_root(rise, 0, np.copysign(stride, rise(0)), tolerance=1e-9 * stride)
    return float(chart.travel(np.asarray(peak)))
