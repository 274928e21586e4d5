"""The bootstrap, permutation tests, power and adjusted p-values. Ours is the whole calculator each time.

SciPy's statistics are vectorised. Its permutation test gives no limits, and ours does.
"""

from functools import partial

import numpy as np
from scipy import stats

from benchmarks.harness import Row, best_time, r_time
from tui_infer import calculate

PEERS = {
    "mean(y)/mean(x)": lambda y, x, axis: y.mean(axis) / x.mean(axis),
    "median(y)": lambda y, x, axis: np.median(y, axis),
    "cor(x, y)": lambda y, x, axis: stats.pearsonr(x, y, axis=axis).statistic,
}


def ours(name, **fields):
    return best_time(partial(calculate, name, **fields))


def difference(first, second, axis):
    return first.mean(axis) - second.mean(axis)


def rows():
    rng = np.random.default_rng(6)

    for text, n, reps in [
        ("mean(y)/mean(x)", 500, 20_000),
        ("mean(y)/mean(x)", 20, 10_000),
        ("mean(y)/mean(x)", 10_000, 2_000),
        ("median(y)", 500, 20_000),
        ("cor(x, y)", 500, 20_000),
    ]:
        x = rng.gamma(2, size=n)
        y = x + rng.gamma(2, size=n)
        batch = None if n * reps <= 10**7 else 200  # or its jackknife takes gigabytes
        peer = best_time(partial(stats.bootstrap, (y, x), PEERS[text], paired=True, n_resamples=reps, batch=batch))
        mine = ours("bootstrap", data={"x": x, "y": y}, statistic=text, reps=reps)
        yield Row(f"BCa limits for {text}, {n:,} rows, {reps:,} resamples", mine, "SciPy bootstrap", peer)

    for n, paired, reps in [(10, False, np.inf), (15, True, np.inf), (250, False, 20_000), (500, True, 20_000)]:
        samples, kind = rng.normal(size=(2, n)), "samples" if paired else "independent"
        peer = best_time(partial(stats.permutation_test, samples, difference, permutation_type=kind, n_resamples=reps))
        mine = ours("permutation", first=samples[0], second=samples[1], paired=paired, reps=min(reps, 20_000))
        job = f"{n} pairs" if paired else f"two samples of {n}"
        yield Row(f"Permutation, {job}, {f'{reps:,} drawn' if n > 20 else 'exact'}", mine, "SciPy", peer)

    mine = ours("power", design="two-means", difference=0.3, sd=1, power=0.9)
    peer = r_time("", "power.t.test(delta = 0.3, power = 0.9, strict = TRUE)")
    yield Row("Sample size for two means", mine, "R power.t.test", peer, None)

    for tests in (100, 10**6):
        peer = r_time(f"p <- runif({tests})", 'for (m in c("bonferroni", "holm", "BH", "BY")) p.adjust(p, m)')
        mine = ours("multiple-tests", p=rng.random(tests))
        yield Row(f"Four adjustments of {tests:,} p-values", mine, "R p.adjust", peer, 0.5 if tests > 100 else None)
