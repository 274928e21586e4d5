import itertools
import math

import numpy as np
import pytest
from scipy import stats

from tui_infer.core.resampling import Bootstrap, Resamples, SimulatedLaw, Terms, distinct_rows

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SUMMARIES = {
    "mean": np.mean,
    "sum": np.sum,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "sd": lambda x: np.std(x, ddof=1),
    "var": lambda x: np.var(x, ddof=1),
}


def run(statistic, counts, reps, seed=1):
    bootstrap = Bootstrap(statistic, np.asarray(counts))
    for _ in bootstrap.run(reps, np.random.default_rng(seed)):
        pass
    return bootstrap


def mean_of(y):
    terms = Terms(np.asarray(y, dtype=float))
    return lambda resamples: resamples.mean(terms)


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("origin", [0, 1e8])
def test_summaries_of_counts_are_those_of_the_rows_themselves(own, origin):
    rng = np.random.default_rng(2)
    counts = rng.multinomial(9, np.ones(7) / 7, 40)
    x, y = rng.normal(origin, 1, (2, 40, 7) if own else (2, 7))
    x[..., 3] *= 1e6
    rows = [[np.repeat(np.broadcast_to(z, (40, 7))[i], counts[i]) for z in (x, y)] for i in range(40)]
    if own:
        x[counts == 0] = np.nan
    resamples, first, second = Resamples(counts), Terms(x), Terms(y)
    for name, summary in SUMMARIES.items():
        assert getattr(resamples, name)(first) == pytest.approx([summary(a) for a, _ in rows], rel=1e-9)
    for p in (0, 0.1, 0.75, 1):
        assert resamples.quantile(first, p) == pytest.approx([np.quantile(a, p) for a, _ in rows], rel=1e-12)
    assert resamples.cov(first, second) == pytest.approx([np.cov(*each)[0, 1] for each in rows])
    assert resamples.cor(first, second) == pytest.approx([np.corrcoef(*each)[0, 1] for each in rows])


def test_equal_values_have_no_spread_and_no_correlation_and_no_rows_have_no_summary():
    x, resamples = Terms(np.array([0.1, 0.1, 0.7, 5])), Resamples(np.array([[1, 2, 0, 0], [0, 0, 0, 0]]))
    assert resamples.sd(x)[0] == 0
    assert np.isnan(resamples.cor(x, Terms(np.arange(4.0)))).all()
    assert all(np.isnan(getattr(resamples, name)(x)[1]) for name in SUMMARIES.keys() - {"sum"})


@pytest.mark.parametrize("counts", [[1, 1, 1, 1], [3, 1, 5, 2], [300, 100, 5, 2000]])
def test_each_way_of_drawing_gives_the_mean_its_exact_bootstrap_error(counts):
    y = np.array([1.0, 2, 4, 9])
    found, cases = run(mean_of(y), counts, 40_000), np.repeat(y, counts)
    assert abs(found.se - cases.std() / math.sqrt(cases.size)) < 4 * found.se_error
    assert abs(found.bias) < 4 * found.se / 200
    assert found.jackknife.acceleration == pytest.approx(stats.skew(cases) / 6 / math.sqrt(cases.size))


def test_ties_with_the_estimate_count_half_in_any_units():
    y = np.array([1, 2, 3, 4, 10])
    sums = np.array([sum(each) for each in itertools.product(y, repeat=5)])
    shares = [run(mean_of(y * scale + origin), [1] * 5, 20_000).share_below for scale, origin in [(1, 0), (0.1, 1e6)]]
    assert shares[0] == shares[1] == pytest.approx(np.mean(sums < 20) + np.mean(sums == 20) / 2, abs=0.012)


def test_the_monte_carlo_errors_are_the_spread_from_seed_to_seed():
    statistic = mean_of(np.random.default_rng(3).exponential(size=20))
    runs = [run(statistic, [1] * 20, 2000, seed) for seed in range(120)]
    for figure in (lambda b: b.bca(0.025), lambda b: b.bca(0.9), lambda b: b.percentile(0.975)):
        values, errors, _ = np.array([figure(each) for each in runs]).T
        assert errors.mean() == pytest.approx(values.std(), rel=0.2)
    assert np.mean([each.se_error for each in runs]) == pytest.approx(np.std([each.se for each in runs]), rel=0.2)


def test_many_rows_are_left_out_in_groups_with_the_same_acceleration():
    y = np.random.default_rng(4).lognormal(0, 1.5, 5000)
    found = run(mean_of(y), [1] * y.size, 2)
    assert found.jackknife.left_out.size == 400
    assert found.jackknife.acceleration == pytest.approx(stats.skew(y) / 6 / math.sqrt(y.size), abs=0.004)


def test_a_law_holds_only_its_first_values_whenever_it_is_read():
    values = np.random.default_rng(5).normal(size=(200, 500))
    values[:, 0] = np.nan
    read, unread = SimulatedLaw(kept=4000, mark=0.3), SimulatedLaw(kept=4000, mark=0.3)
    for block in values:
        read.add(block)
        read.quantile(0.5)
        unread.add(block)
    assert (read.held.size, read.size, read.undefined) == (3992, 99_800, 200)
    assert read.count(0.3) == (values <= 0.3).sum()
    assert read.ordered(read.size) == np.nanmax(values)
    for p in (0.025, 0.5, 0.9):
        assert read.quantile(p) == unread.quantile(p)
        assert np.mean(values[:, 1:] <= read.quantile(p)) == pytest.approx(p, abs=0.002)


def test_distinct_rows_do_not_depend_on_order_or_on_frequencies():
    long = distinct_rows([np.array([2.0, 1, 2, 2]), np.array([5.0, 6, 4, 5])])
    short = distinct_rows([np.array([2.0, 2, 1]), np.array([5.0, 4, 6])], np.array([2.0, 1, 1]))
    assert [each.tolist() for each in long] == [each.tolist() for each in short] == [[[1, 2, 2], [6, 4, 5]], [1, 1, 2]]
