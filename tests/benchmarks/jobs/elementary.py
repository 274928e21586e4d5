"""The five elementary calculators beside scipy.stats, which is asked for no more than they give."""

import numpy as np
from scipy import stats

from benchmarks.harness import Row, best_time
from tui_infer import calculate


def rows():
    rng = np.random.default_rng()
    for n in (12, 1_000_000):
        first, second = rng.normal(10, 2, (2, n))
        exposure = rng.uniform(1, 5, n)
        counts = rng.poisson(2 * exposure).astype(float)
        yield _row(f"normal-mean, n = {n:,}", _normal_mean, y=first)
        yield _row(f"two-means, n = {n:,}", _two_means, first=first, second=second)
        yield _row(f"two-means paired, n = {n:,}", _paired, first=first, second=second, paired=True)
        yield _row(f"rate, n = {n:,}", _rate, counts=counts, exposure=exposure)
    for trials in (40, 10**9):
        yield _row(
            f"proportion, n = {trials:,}", _proportion, successes=rng.binomial(trials, 0.3), trials=trials, null=0.3
        )
    yield _row("distribution, t", _t, family="t", parameters={"df": 9}, x=rng.normal(), p=rng.uniform())
    mean = 1e9
    yield _row(
        "distribution, Poisson", _poisson, family="poisson", parameters={"mean": mean}, x=rng.poisson(mean), p=0.9
    )


def _row(job, peer, **fields):
    name = job.split()[0].rstrip(",")
    ours = best_time(lambda: calculate(name, **fields), budget=0.3)
    return Row(job, ours, "scipy.stats", best_time(lambda: peer(**fields), budget=0.3))


def _normal_mean(y):
    return stats.ttest_1samp(y, 0).confidence_interval(), stats.chi2.ppf([0.025, 0.975], y.size - 1)


def _two_means(first, second):
    return [stats.ttest_ind(first, second, equal_var=equal).confidence_interval() for equal in (False, True)]


def _paired(first, second, paired):
    return stats.ttest_rel(first, second).confidence_interval()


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


def _poisson(family, parameters, x, p):
    law, mean = stats.poisson, parameters["mean"]
    return law.cdf(x, mean), law.sf(x, mean), law.pmf(x, mean), law.ppf(p, mean), law.isf(p, mean)
