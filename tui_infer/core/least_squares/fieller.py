"""Where a fitted straight line crosses zero, and Fieller's confidence set for that point."""

import math

from tui_infer.core.least_squares.linear import LinearFit

Pieces = list[tuple[float, float]]


def line_root(fit: LinearFit) -> float:
    """−α/β for the fit of α + βx. A level line has none."""
    intercept, slope = map(float, fit.estimate)
    return 0.0 - intercept / slope if slope else math.nan


def root_set(fit: LinearFit, quantile: float) -> Pieces:
    """The x at which α + βx is within `quantile` standard errors of zero: an interval, two rays or the whole line."""
    if fit.rss == 0:  # the line is known exactly, unless it is so only for want of degrees of freedom
        if not fit.df or not fit.estimate.any():
            return [(-math.inf, math.inf)]
        return [(line_root(fit), line_root(fit))] if fit.estimate[1] else []
    # About the weighted mean of x, the height and slope of the line are uncorrelated.
    (height_unit, shear), (_, slope_unit) = fit.basis.to_coefficients.tolist()
    centre, unit = -shear / slope_unit, height_unit / slope_unit
    height, slope = (fit.coordinates / fit.sigma).tolist()
    return [(centre + unit * low, centre + unit * high) for low, high in fieller_set(height, slope, quantile)]


def fieller_set(height: float, slope: float, quantile: float) -> Pieces:
    """The u with (height + slope u)² ≤ quantile² (1 + u²), for two uncorrelated estimates of standard error 1."""
    lead = (slope - quantile) * (slope + quantile)
    constant = (height - quantile) * (height + quantile)
    if lead + height * height <= 0:
        return [(-math.inf, math.inf)]
    # The roots of the quadratic, in the form that does not cancel.
    half = -height * slope - math.copysign(quantile * math.sqrt(lead + height * height), height * slope)
    if lead == 0:
        return [(-math.inf, constant / half)] if half < 0 else [(constant / half, math.inf)]
    low, high = sorted((half / lead, constant / half))
    return [(low, high)] if lead > 0 else [(-math.inf, low), (high, math.inf)]
