"""`regression` and `nonlinear`, from columns in memory and a typed formula to every figure of the report."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.optimize import brentq, curve_fit
from scipy.stats import t as student

from benchmarks.harness import Row, best_time, ours

START = {"a": 1.5, "b": 4.0, "k": 0.5}


def rows():
    for size, width in ((50, 3), (100_000, 3), (1_000_000, 10)):
        yield linear_row(size, width)
    for size in (50, 100_000):
        data = decay_data(size)
        mine = ours("nonlinear", data=data, formula="y ~ a + b*exp(-k*x)", start=START)
        theirs = best_time(lambda data=data: profile_curve_fit(**data))
        yield Row(f"`nonlinear`, {size:,} rows", mine, "curve_fit, profiled with brentq", theirs)


def linear_row(size, width):
    rng = np.random.default_rng(size)
    data = {f"x{index}": rng.normal(10, 3, size) for index in range(width)}
    formula = "y ~ " + " + ".join(data)
    data["y"] = sum(data.values()) + rng.normal(size=size)
    frame = pd.DataFrame(data)

    def theirs():  # all that we report but the tests of terms
        fit = smf.ols(formula, frame).fit()
        return fit.conf_int(), fit.pvalues, fit.HC0_se, fit.rsquared

    mine = ours("regression", data=frame, formula=formula)
    return Row(f"`regression`, {size:,} rows by {width}", mine, "statsmodels", best_time(theirs))


def decay(x, a, b, k):
    return a + b * np.exp(-k * x)


def decay_data(size):
    rng = np.random.default_rng(size)
    x = rng.uniform(0, 10, size)
    return {"x": x, "y": decay(x, 1, 5, 0.35) + rng.normal(0, 0.2, size)}


def profile_curve_fit(x, y):
    """The same six limits, to a millionth of a standard error, each bracketed about its Wald limit."""
    estimate, covariance = curve_fit(decay, x, y, list(START.values()))
    df, se = len(x) - 3, np.sqrt(covariance.diagonal())
    quantile = student.isf(0.025, df)
    cut_off = ((y - decay(x, *estimate)) ** 2).sum() * (1 + quantile**2 / df)

    def excess(errors, index):
        guess = estimate + errors * covariance[index] / se[index]

        def held(x, *others):
            return decay(x, *others[:index], guess[index], *others[index:])

        residuals = curve_fit(held, x, y, np.delete(guess, index), full_output=True)[2]["fvec"]
        return residuals @ residuals - cut_off

    return [
        estimate[index] + se[index] * brentq(excess, 0.7 * wald, 1.4 * wald, args=(index,), xtol=1e-6)
        for index in range(3)
        for wald in (-quantile, quantile)
    ]
