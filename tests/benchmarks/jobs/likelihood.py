"""`fit` and `coverage` beside R, which is asked for less: no sandwich or score interval, and any local mode."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, ours, r_time

_MLE2 = {
    "gamma": "function(a, b) -sum(dgamma(y, exp(a), exp(b), log = TRUE)), list(a = 0, b = -log(mean(y)))",
    "weibull": "function(a, b) -sum(dweibull(y, exp(a), exp(b), log = TRUE)), list(a = 0, b = log(mean(y)))",
}
_CAUCHY = """
    covered <- 0
    for (r in 1:10000) {{
        y <- rcauchy({n}); l <- function(m) -sum(log1p((y - m)^2))
        top <- optimize(l, median(y) + c(-5, 5), maximum = TRUE)
        covered <- covered + (2 * (top$objective - l(0)) <= 3.841459)
    }}
"""


def rows():
    rng = np.random.default_rng()
    yield _fit("gamma", rng.gamma(2.5, 3, 1000))
    yield _fit("weibull", 3 * rng.weibull(1.7, 100_000))
    yield _cauchy_coverage(10, int(rng.integers(10**6)))


def _fit(family, y):
    mine = ours("fit", family=family, y=y)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "y.txt")
        np.savetxt(path, y)
        theirs = r_time(f'library(bbmle); y <- scan("{path}", quiet = TRUE)', f"confint(mle2({_MLE2[family]}))")
    return Row(f"`fit`, {family}, n = {y.size:,}", mine, "R mle2, confint", theirs)


def _cauchy_coverage(n, seed):
    fields = {"family": "cauchy", "truth": "location=0", "fix": "scale=1", "n": n, "reps": 10_000, "seed": seed}
    mine = ours("coverage", **fields)
    theirs = r_time("", _CAUCHY.format(n=n))
    return Row(f"`coverage`, a Cauchy location, n = {n}, 10,000 replicates", mine, "R optimize loop", theirs)
