"""`compare`, `predict` and `against` beside R, each with its fit. R's glm predictions have no profiles."""

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.harness import Row, best_time, r_time_on
from tui_infer import calculate

_CASES = pd.DataFrame({"g": "level 0", "x": np.linspace(-1, 1, 10)})
_NEW = "data.frame(g = 'level 0', x = seq(-1, 1, length.out = 10))"
_FITS = {
    "regression": ({"formula": "y ~ g + x"}, "m <- lm(y ~ g + x, d); summary(m); confint(m); drop1(m, test = 'F')"),
    "glm": ({"formula": "b ~ g + x", "family": "binomial"}, "m <- glm(b ~ g + x, binomial, d); confint(m)"),
}
_REQUESTS = {
    "compare": ("g", "emmeans", "e <- emmeans(m, 'g'); summary(e); summary(pairs(e), infer = TRUE)"),
    "predict": (_CASES, "MASS", f"predict(m, {_NEW}, se.fit = TRUE)"),
    "against": ("x", "MASS", "anova(update(m, . ~ x), m); AIC(m)"),
}


def rows():
    rng = np.random.default_rng()
    for n, levels in ((120, 4), (10_000, 10)):
        g, x = np.arange(n) % levels, rng.normal(size=n)
        eta = rng.normal(0, 0.3, levels)[g] + x / 2
        frame = pd.DataFrame(
            {"g": [f"level {k}" for k in g], "x": x, "y": rng.normal(eta), "b": rng.binomial(1, expit(eta))}
        )
        for name, (fields, fit) in _FITS.items():
            for field, (value, package, work) in _REQUESTS.items():
                ours = _ours(name, data=frame, **fields, **{field: value})
                theirs = r_time_on(frame, package, f"{fit}; {work}")
                yield Row(
                    f"{name}, {field}, {n:,} rows in {levels} levels",
                    ours,
                    "R emmeans" if package == "emmeans" else "R",
                    theirs,
                )

    frame["f"] = rng.integers(1, 10**7, len(frame))
    for name, (fields, _) in _FITS.items():
        ours, once = _ours(name, data=frame, frequency="f", **fields), _ours(name, data=frame, **fields)
        yield Row(f"{name}, frequencies in the millions", ours, "the same rows, once each", once, target=1.25)


def _ours(name, **fields):
    return best_time(lambda: calculate(name, **fields))
