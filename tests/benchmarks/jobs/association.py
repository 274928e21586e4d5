"""`contingency` and `correlation`, whole, beside peers that are asked for less: no exact interval for a correlation."""

from contextlib import suppress
from functools import partial

import numpy as np
from scipy import stats

from benchmarks.harness import Row, best_time, r_time
from benchmarks.jobs.exact import ours, r_vector


def scipy_correlations(x, y):
    return stats.pearsonr(x, y).confidence_interval(), stats.spearmanr(x, y)


def rows():
    rng = np.random.default_rng(15)

    def table(shape, total):
        counts = rng.multinomial(total, np.full(np.prod(shape), 1 / np.prod(shape))).reshape(shape)
        return counts, f"x <- matrix({r_vector(counts)}, {shape[0]}, byrow = TRUE)"

    for shape, total in (((3, 3), 30), ((3, 3), 300), ((2, 10), 200), ((3, 6), 100), ((4, 4), 100), ((5, 5), 50)):
        counts, setup = table(shape, total)
        peer = r_time(setup, "chisq.test(x); fisher.test(x, workspace = 2e7)")
        with suppress(RuntimeError):  # the usual workspace is quicker to clear, where it is enough
            peer = peer and min(peer, r_time(setup, "chisq.test(x); fisher.test(x)"))
        name = f"{shape[0]}×{shape[1]} of {total}, exact"
        yield Row(name, ours("contingency", table=counts), "R fisher.test, chisq.test", peer)

    for total in (600, 1_000_000):
        counts, setup = table((4, 4), total)
        peer = r_time(setup, "fisher.test(x, simulate.p.value = TRUE, B = 99999)")
        yield Row(f"4×4 of {total:,}, 99,999 simulated", ours("contingency", table=counts), "R fisher.test", peer)

    for n in (30, 1_000_000):
        x, noise = rng.normal(size=(2, n))
        y = x + noise
        mine = ours("correlation", x=x, y=y)
        yield Row(
            f"correlation, n = {n:,}", mine, "SciPy pearsonr, spearmanr", best_time(partial(scipy_correlations, x, y))
        )
        peer = r_time(
            f"x <- rnorm({n}); y <- x + rnorm({n})", "cor.test(x, y); cor.test(x, y, method = 's', exact = FALSE)"
        )
        yield Row(f"correlation, n = {n:,}", mine, "R cor.test, twice", peer)
