"""glm, gee and robust beside R and statsmodels. Each starts from a data frame and a formula, on fresh random data."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import expit

from benchmarks.harness import Row, best_time, r_time_on
from tui_infer import calculate

_TERMS = "y ~ x1 + x2 + x3 + x4 + x5"


def rows():
    rng = np.random.default_rng()
    for n in (200, 50_000):
        frame, eta = _predictors(rng, n)
        frame["y"] = rng.binomial(1, expit(eta))
        theirs = r_time_on(frame, "MASS", f"confint(glm({_TERMS}, binomial, d))")
        yield Row(f"glm, logistic with profiles, {n:,} rows", _ours("glm", frame, family="binomial"), "R glm", theirs)

    for n in (200, 20_000):
        frame, eta = _predictors(rng, n)
        frame["y"] = rng.poisson(np.exp(eta + 1) * rng.gamma(2, 1 / 2, n))
        ours, work = _ours("glm", frame, family="negative-binomial"), f"confint(glm.nb({_TERMS}, d))"
        yield Row(f"glm, negative binomial with profiles, {n:,} rows", ours, "R glm.nb", r_time_on(frame, "MASS", work))

    for levels, method in ((200, "ml"), (50, "firth")):
        frame, eta = _predictors(rng, 10 * levels)
        frame["g"] = [f"level {row // 10}" for row in range(len(frame))]
        frame["y"] = rng.binomial(1, expit(eta))
        fields = {"data": frame, "formula": "y ~ x1 + g", "family": "binomial", "method": method}
        ours = best_time(lambda fields=fields: calculate("glm", **fields))
        yield Row(f"glm, {method}, with profiles of {levels} levels of 10 rows", ours)

    frame, eta = _predictors(rng, 5000)
    frame["id"] = np.arange(5000) // 5
    frame["y"] = rng.poisson(np.exp(eta) * rng.gamma(3, 1 / 3, 1000)[frame["id"]])
    job = "gee, Poisson, 1,000 clusters of 5"
    ours = _ours("gee", frame, family="poisson", cluster="id", correlation="exchangeable")
    work = f"geeglm({_TERMS}, poisson, d, id = id, corstr = 'exchangeable')"
    yield Row(job, ours, "R geeglm", r_time_on(frame, "geepack", work))
    yield Row(job, ours, "statsmodels", best_time(lambda: _statsmodels_gee(frame)))

    for n in (200, 50_000):
        frame, eta = _predictors(rng, n)
        frame["y"] = eta + rng.standard_t(3, n)
        theirs = r_time_on(frame, "MASS", f"summary(rlm({_TERMS}, d))")
        yield Row(f"robust, {n:,} rows", _ours("robust", frame), "R rlm", theirs)


def _predictors(rng, n):
    x = rng.normal(size=(n, 5))
    return pd.DataFrame(x, columns=[f"x{j}" for j in range(1, 6)]), 0.3 + x @ rng.normal(0, 0.4, 5)


def _ours(name, frame, **fields):
    return best_time(lambda: calculate(name, data=frame, formula=_TERMS, **fields))


def _statsmodels_gee(frame):
    working = sm.cov_struct.Exchangeable()
    return sm.GEE.from_formula(_TERMS, "id", frame, family=sm.families.Poisson(), cov_struct=working).fit()
