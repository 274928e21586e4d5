"""Exact inference on tables, the binomial index and empirical Bayes. Ours is the whole calculator each time."""

from functools import partial

import numpy as np
from scipy import optimize, stats
from scipy.stats.contingency import odds_ratio

from benchmarks.harness import Row, best_time, r_time
from tui_infer import calculate


def ours(name, **fields):
    return best_time(partial(calculate, name, **fields))


def r_vector(values):
    return "c(" + ",\n".join(map(str, np.ravel(values).tolist())) + ")"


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
    yield Row("2×2, small, exact interval", ours("two-by-two", table=small), "SciPy odds_ratio, fisher_exact", peer)

    large = [[50_200, 49_900], [49_800, 50_100]]
    peer = r_time(f"x <- matrix({r_vector(large)}, 2)", "fisher.test(x)")
    yield Row("2×2, 50,000 in each cell", ours("two-by-two", table=large), "R fisher.test", peer)

    for strata, size in ((200, 40), (5, 20), (10, 4000)):
        a, c = rng.binomial(size // 2, [[0.5], [0.45]], (2, strata))
        tables = np.column_stack([a, size // 2 - a, c, size // 2 - c])
        peer = r_time(f"x <- array({r_vector(tables)}, c(2, 2, {strata}))", "mantelhaen.test(x, exact = TRUE)")
        yield Row(f"{strata} strata of {size:,}, exact", ours("stratified", tables=tables), "R mantelhaen.test", peer)

    counts = rng.poisson(3, 100)
    peer = r_time(f"y <- {r_vector(counts)}", "chisq.test(y, simulate.p.value = TRUE, B = 1e4)")
    yield Row("Poisson fit, 100 counts, exact", ours("poisson-fit", counts=counts), "R, 10,000 draws", peer, None)

    y = rng.binomial(60, 0.4, 1000)
    search = "nu <- max(y):1000; which.max(sapply(nu, function(n) sum(dbinom(y, n, mean(y) / n, log = TRUE))))"
    peer = r_time(f"y <- {r_vector(y)}", search)
    yield Row("Binomial index, 1,000 counts", ours("binomial-index", y=y), "R, a search to 1,000", peer)

    for units in (8, 1000):
        se = rng.uniform(0.5, 2, units)
        y = rng.normal(0, np.sqrt(4 + se**2))
        peer = best_time(partial(scipy_shrinkage, y, se))
        yield Row(f"Empirical Bayes, {units:,} units", ours("empirical-bayes", estimates=y, se=se), "SciPy", peer)
