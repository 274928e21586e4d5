"""The five elementary calculators beside scipy.stats, which is asked for no more than they give."""

import numpy as np
from scipy import stats

from benchmarks.harness import Row, best_time, ours


def rows():
    rng = np.random.default_rng()
    first, second = rng.normal(10, 2, (2, 1_000_000))
    exposure = rng.uniform(1, 5, 1_000_000)
    yield _row("normal-mean", "n = 12", _normal_mean, y=first[:12])
    yield _row("two-means", "n = 1,000,000", _two_means, first=first, second=second)
    yield _row("rate", "n = 1,000,000", _rate, counts=rng.poisson(2 * exposure).astype(float), exposure=exposure)
    yield _row("proportion", "n = 40", _proportion, successes=rng.binomial(40, 0.3), trials=40, null=0.3)
    yield _row("distribution", "Student's t", _t, family="t", parameters={"df": 9}, x=rng.normal(), p=rng.uniform())


def _row(name, size, peer, **fields):
    return Row(f"`{name}`, {size}", ours(name, **fields), "scipy.stats", best_time(lambda: peer(**fields)))


def _normal_mean(y):
    return stats.ttest_1samp(y, 0).confidence_interval(), stats.chi2.ppf([0.025, 0.975], y.size - 1)


def _two_means(first, second):
    return [stats.ttest_ind(first, second, equal_var=equal).confidence_interval() for equal in (False, True)]


def _rate(counts, exposure):
    total, time = counts.sum(), exposure.sum()
    limits = stats.gamma.ppf([0.025, 0.975], [total, total + 1], scale=1 / time)
    return limits, stats.chisquare(counts, exposure * (total / time))


def _proportion(successes, trials, null):
    test = stats.binomtest(successes, trials, null)
    return test.proportion_ci(), test.proportion_ci(method="wilson")


def _t(family, parameters, x, p):
    df = parameters["df"]
    return stats.t.cdf(x, df), stats.t.sf(x, df), stats.t.pdf(x, df), stats.t.ppf(p, df), stats.t.isf(p, df)
