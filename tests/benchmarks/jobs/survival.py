"""survival, and glm with strata, beside R's survival package. Ours has profile limits too, and Cox's has its check."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.harness import Row, best_time, r_time_on
from tui_infer import calculate

_TERMS = "x1 + x2 + x3 + x4"


def rows():
    rng = np.random.default_rng()
    for n in (20_000, 200_000):
        frame, eta = _predictors(rng, n)
        failure, censoring = 300 * rng.weibull(1.3, n) * np.exp(-eta), rng.uniform(0, 1000, n)
        frame["t"], frame["e"] = np.ceil(np.minimum(failure, censoring)), 1 * (failure < censoring)
        for model, peer in (("cox", "coxph"), ("weibull", "survreg")):
            ours = best_time(
                partial(calculate, "survival", data=frame, formula=f"t ~ {_TERMS}", status="e", model=model)
            )
            theirs = r_time_on(frame, "survival", f"drop1({peer}(Surv(t, e) ~ {_TERMS}, d), test = 'Chisq')")
            yield Row(f"survival, {model}, each term tested, {n:,} rows with ties", ours, f"R {peer}, drop1", theirs)

    for sets, size in ((5000, 4), (100, 200)):
        frame, eta = _predictors(rng, sets * size)
        frame["s"] = np.arange(sets * size) // size
        chosen = (eta + rng.gumbel(size=len(eta))).reshape(sets, size)
        frame["y"] = 1 * (chosen == chosen.max(axis=1)[:, None]).ravel() if size == 4 else rng.binomial(1, expit(eta))
        ours = best_time(partial(calculate, "glm", data=frame, formula=f"y ~ {_TERMS}", family="binomial", strata="s"))
        work = f"drop1(clogit(y ~ {_TERMS} + strata(s), d), ~ {_TERMS}, test = 'Chisq')"
        job = f"glm with strata, each term tested, {sets:,} sets of {size}"
        yield Row(job, ours, "R clogit, drop1", r_time_on(frame, "survival", work))


def _predictors(rng, n):
    x = np.column_stack([rng.normal(size=(n, 3)), rng.integers(0, 2, n)])
    return pd.DataFrame(x, columns=_TERMS.split(" + ")), x @ rng.normal(0, 0.4, 4)
