"""`compare` and `predict` beside R, each with its fit."""

import numpy as np
import pandas as pd

from benchmarks.harness import Row, ours, r_time_on

_CASES = pd.DataFrame({"g": "level 0", "x": np.linspace(-1, 1, 10)})
_NEW = "data.frame(g = 'level 0', x = seq(-1, 1, length.out = 10))"
_FIT = "m <- lm(y ~ g + x, d); summary(m); confint(m); drop1(m, test = 'F')"
_REQUESTS = {
    "compare": ("g", "emmeans", "R emmeans", "e <- emmeans(m, 'g'); summary(e); summary(pairs(e), infer = TRUE)"),
    "predict": (_CASES, "stats", "R predict", f"predict(m, {_NEW}, se.fit = TRUE)"),
}


def rows():
    rng = np.random.default_rng()
    g, x = np.arange(120) % 4, rng.normal(size=120)
    frame = pd.DataFrame({"g": [f"level {k}" for k in g], "x": x, "y": rng.normal(rng.normal(0, 0.3, 4)[g] + x / 2)})
    for field, (value, package, peer, work) in _REQUESTS.items():
        mine = ours("regression", data=frame, formula="y ~ g + x", **{field: value})
        yield Row(f"`regression` with `{field}`, 120 rows", mine, peer, r_time_on(frame, package, f"{_FIT}; {work}"))
