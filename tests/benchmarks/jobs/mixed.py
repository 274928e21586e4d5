"""Random slopes with Satterthwaite's tests, beside lmerTest, which is asked for less: no profile limits."""

import numpy as np
import pandas as pd

from benchmarks.harness import Row, ours, r_time_on

FORMULA = "y ~ x + arm + (x | g)"


def frame(groups, size=10):
    random = np.random.default_rng(groups)
    g = np.repeat(np.arange(groups), size)
    x, effects = random.uniform(0, 9, len(g)), random.normal(size=(groups, 2)) @ [[2, 0.1], [0, 0.4]]
    y = 10 + x + g % 2 + effects[g, 0] + effects[g, 1] * x + random.normal(size=len(g))
    return pd.DataFrame({"y": y, "x": x, "arm": np.array(["a", "b"])[g % 2], "g": g})


def rows():
    for groups in (500, 5000):
        data = frame(groups)
        mine = ours("mixed", data=data, formula=FORMULA)
        theirs = r_time_on(data, "lmerTest", f"f <- lmer({FORMULA}, d); summary(f); anova(f, type = 2); ranef(f)")
        yield Row(f"`mixed`, random slopes, {groups:,} groups of 10", mine, "R lmerTest", theirs)
