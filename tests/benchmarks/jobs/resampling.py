"""The bootstrap, permutation tests, power and adjusted p-values. Ours is the whole calculator each time.

SciPy's statistics are vectorised. Its permutation test gives no limits, and ours does.
"""

from functools import partial

import numpy as np
from scipy import stats

from benchmarks.harness import Row, best_time, ours, r_time

PEERS = {
    "mean(y)/mean(x)": lambda y, x, axis: y.mean(axis) / x.mean(axis),
    "median(y)": lambda y, x, axis: np.median(y, axis),
}


def difference(first, second, axis):
    return first.mean(axis) - second.mean(axis)


def rows():
    rng = np.random.default_rng(6)

    x = rng.gamma(2, size=500)
    y = x + rng.gamma(2, size=500)
    for text, statistic in PEERS.items():
        peer = best_time(partial(stats.bootstrap, (y, x), statistic, paired=True, n_resamples=20_000))
        mine = ours("bootstrap", data={"x": x, "y": y}, statistic=text, reps=20_000)
        yield Row(f"`bootstrap`, BCa for {text}, 500 rows, 20,000 resamples", mine, "SciPy bootstrap", peer)

    for n, paired, reps in [(10, False, np.inf), (250, False, 20_000), (500, True, 20_000)]:
        samples, kind = rng.normal(size=(2, n)), "samples" if paired else "independent"
        peer = best_time(partial(stats.permutation_test, samples, difference, permutation_type=kind, n_resamples=reps))
        mine = ours("permutation", first=samples[0], second=samples[1], paired=paired, reps=min(reps, 20_000))
        job = f"{n} pairs" if paired else f"two samples of {n}"
        yield Row(f"`permutation`, {job}, {f'{reps:,} drawn' if n > 20 else 'exact'}", mine, "SciPy", peer)

    mine = ours("power", design="two-means", difference=0.3, sd=1, power=0.9)
    peer = r_time("", "power.t.test(delta = 0.3, power = 0.9, strict = TRUE)")
    yield Row("`power`, a sample size for two means", mine, "R power.t.test", peer)

    peer = r_time("p <- runif(1e6)", 'for (m in c("bonferroni", "holm", "BH", "BY")) p.adjust(p, m)')
    yield Row("`multiple-tests`, 1,000,000 p-values", ours("multiple-tests", p=rng.random(10**6)), "R p.adjust", peer)
