"""`contingency` and `correlation`, whole, beside peers that are asked for less: no exact interval for a correlation."""

from contextlib import suppress
from functools import partial

import numpy as np
from scipy import stats

from benchmarks.harness import Row, best_time, ours, r_time, r_vector


def scipy_correlations(x, y):
    return stats.pearsonr(x, y).confidence_interval(), stats.spearmanr(x, y)


def rows():
    rng = np.random.default_rng(15)

    def table(shape, total):
        counts = rng.multinomial(total, np.full(np.prod(shape), 1 / np.prod(shape))).reshape(shape)
        return counts, f"x <- matrix({r_vector(counts)}, {shape[0]}, byrow = TRUE)"

    for shape, total in (((3, 3), 30), ((4, 4), 100), ((5, 5), 50)):
        counts, setup = table(shape, total)
        peer = r_time(setup, "chisq.test(x); fisher.test(x, workspace = 2e7)")
        with suppress(RuntimeError):  # the usual workspace is quicker to clear, where it is enough
            peer = peer and min(peer, r_time(setup, "chisq.test(x); fisher.test(x)"))
        name = f"`contingency`, {shape[0]}×{shape[1]} of {total}, exact"
        yield Row(name, ours("contingency", table=counts), "R fisher.test, chisq.test", peer)

    counts, setup = table((4, 4), 600)
    peer = r_time(setup, "fisher.test(x, simulate.p.value = TRUE, B = 99999)")
    yield Row("`contingency`, 4×4 of 600, 99,999 simulated", ours("contingency", table=counts), "R fisher.test", peer)

    x, noise = rng.normal(size=(2, 1_000_000))
    peer = best_time(partial(scipy_correlations, x, y := x + noise))
    yield Row("`correlation`, n = 1,000,000", ours("correlation", x=x, y=y), "SciPy pearsonr, spearmanr", peer)
