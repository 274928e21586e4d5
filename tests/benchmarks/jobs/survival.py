"""survival, and glm with strata, beside R's survival package. Ours has profile limits too, and Cox's has its check."""

import numpy as np
import pandas as pd

from benchmarks.harness import Row, ours, r_time_on

_TERMS = "x1 + x2 + x3 + x4"


def rows():
    rng = np.random.default_rng()
    for n in (20_000, 200_000):
        frame, eta = _predictors(rng, n)
        failure, censoring = 300 * rng.weibull(1.3, n) * np.exp(-eta), rng.uniform(0, 1000, n)
        frame["t"], frame["e"] = np.ceil(np.minimum(failure, censoring)), 1 * (failure < censoring)
        for model, peer in (("cox", "coxph"), ("weibull", "survreg")):
            mine = ours("survival", data=frame, formula=f"t ~ {_TERMS}", status="e", model=model)
            theirs = r_time_on(frame, "survival", f"drop1({peer}(Surv(t, e) ~ {_TERMS}, d), test = 'Chisq')")
            yield Row(f"`survival`, {model.title()}, {n:,} rows with ties", mine, f"R {peer}, drop1", theirs)

    frame, eta = _predictors(rng, 20_000)
    chosen = (eta + rng.gumbel(size=len(eta))).reshape(-1, 4)
    frame["s"], frame["y"] = np.arange(len(eta)) // 4, 1 * (chosen == chosen.max(axis=1)[:, None]).ravel()
    mine = ours("glm", data=frame, formula=f"y ~ {_TERMS}", family="binomial", strata="s")
    theirs = r_time_on(frame, "survival", f"drop1(clogit(y ~ {_TERMS} + strata(s), d), ~ {_TERMS}, test = 'Chisq')")
    yield Row("`glm` with `strata`, 5,000 sets of 4", mine, "R clogit, drop1", theirs)


def _predictors(rng, n):
    x = np.column_stack([rng.normal(size=(n, 3)), rng.integers(0, 2, n)])
    return pd.DataFrame(x, columns=_TERMS.split(" + ")), x @ rng.normal(0, 0.4, 4)
