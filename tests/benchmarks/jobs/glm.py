"""glm, gee and robust beside R. Each starts from a data frame and a formula, on fresh random data."""

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.harness import Row, ours, r_time_on

_TERMS = "y ~ x1 + x2 + x3 + x4 + x5"


def rows():
    rng = np.random.default_rng()
    for n in (200, 50_000):
        frame, eta = _predictors(rng, n)
        frame["y"] = rng.binomial(1, expit(eta))
        theirs = r_time_on(frame, "MASS", f"confint(glm({_TERMS}, binomial, d))")
        yield Row(f"`glm`, logistic, {n:,} rows", _ours("glm", frame, family="binomial"), "R glm, confint", theirs)

    for n in (200, 20_000):
        frame, eta = _predictors(rng, n)
        frame["y"] = rng.poisson(np.exp(eta + 1) * rng.gamma(2, 1 / 2, n))
        mine, work = _ours("glm", frame, family="negative-binomial"), f"confint(glm.nb({_TERMS}, d))"
        yield Row(f"`glm`, negative binomial, {n:,} rows", mine, "R glm.nb, confint", r_time_on(frame, "MASS", work))

    frame, eta = _predictors(rng, 5000)
    frame["id"] = np.arange(5000) // 5
    frame["y"] = rng.poisson(np.exp(eta) * rng.gamma(3, 1 / 3, 1000)[frame["id"]])
    job = "`gee`, Poisson, 1,000 clusters of 5"
    mine = _ours("gee", frame, family="poisson", cluster="id", correlation="exchangeable")
    work = f"geeglm({_TERMS}, poisson, d, id = id, corstr = 'exchangeable')"
    yield Row(job, mine, "R geeglm", r_time_on(frame, "geepack", work))

    for n in (200, 50_000):
        frame, eta = _predictors(rng, n)
        frame["y"] = eta + rng.standard_t(3, n)
        theirs = r_time_on(frame, "MASS", f"summary(rlm({_TERMS}, d))")
        yield Row(f"`robust`, {n:,} rows", _ours("robust", frame), "R rlm", theirs)


def _predictors(rng, n):
    x = rng.normal(size=(n, 5))
    return pd.DataFrame(x, columns=[f"x{j}" for j in range(1, 6)]), 0.3 + x @ rng.normal(0, 0.4, 5)


def _ours(name, frame, **fields):
    return ours(name, data=frame, formula=_TERMS, **fields)
