"""Exact inference on tables, the binomial index and empirical Bayes. Ours is the whole calculator each time."""

from functools import partial

import numpy as np
from scipy import optimize, stats
from scipy.stats.contingency import odds_ratio

from benchmarks.harness import Row, best_time, ours, r_time, r_vector


def scipy_table(table):
    return odds_ratio(table).confidence_interval(), stats.fisher_exact(table)


def scipy_shrinkage(y, se):
    def loss(parameters):
        return -stats.norm.logpdf(y, parameters[0], np.sqrt(se**2 + parameters[1])).sum()

    return optimize.minimize(loss, [y.mean(), y.var()], bounds=[(None, None), (0, None)])


def rows():
    rng = np.random.default_rng(5)

    small = [[18, 2], [11, 9]]
    peer = best_time(partial(scipy_table, small))
    yield Row("`two-by-two`, 40 cases, exact", ours("two-by-two", table=small), "SciPy odds_ratio, fisher_exact", peer)

    for strata, size in ((5, 20), (200, 40)):
        a, c = rng.binomial(size // 2, [[0.5], [0.45]], (2, strata))
        tables = np.column_stack([a, size // 2 - a, c, size // 2 - c])
        peer = r_time(f"x <- array({r_vector(tables)}, c(2, 2, {strata}))", "mantelhaen.test(x, exact = TRUE)")
        yield Row(
            f"`stratified`, {strata} strata of {size}", ours("stratified", tables=tables), "R mantelhaen.test", peer
        )

    y = rng.binomial(60, 0.4, 1000)
    search = "nu <- max(y):1000; which.max(sapply(nu, function(n) sum(dbinom(y, n, mean(y) / n, log = TRUE))))"
    peer = r_time(f"y <- {r_vector(y)}", search)
    yield Row("`binomial-index`, 1,000 counts", ours("binomial-index", y=y), "R, a search to 1,000", peer)

    se = rng.uniform(0.5, 2, 1000)
    y = rng.normal(0, np.sqrt(4 + se**2))
    peer = best_time(partial(scipy_shrinkage, y, se))
    yield Row("`empirical-bayes`, 1,000 units", ours("empirical-bayes", estimates=y, se=se), "SciPy minimize", peer)
