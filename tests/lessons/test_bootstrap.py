import math
import re
from itertools import product

import numpy as np
import pytest
from scipy import integrate, stats

from support.lessons import ask, assert_says, course, feedback, keyed, numbers_in, right, shows, stated
from tui_infer import calculate
from tui_infer.core.resampling import Resamples, Terms, bca_level
from tui_infer.course.kit import dataset

LESSON = "bootstrap"
X, Y = (dataset("cities").numbers(name) for name in ("in_1920", "in_1930"))


def ratio_and_error(x, y):
    t = y.sum(axis=-1) / x.sum(axis=-1)
    return t, np.linalg.norm(y - t[..., None] * x, axis=-1) / x.sum(axis=-1)


def test_the_cities():
    t, s = ratio_and_error(X, Y)
    found = calculate("bootstrap", data="cities", statistic="mean(in_1930)/mean(in_1920)", reps=200_000)
    assert_says(LESSON, "t = ȳ/x̄ = «1.239»", t)
    assert_says(LESSON, "For the cities that is «0.034»", s)
    assert_says(LESSON, "the bias is «0.002»", found.values["bias"])
    assert stated(LESSON, "the standard error «0.035»") == pytest.approx([found.values["se"]], abs=6e-4)
    percentile, bca = (np.array([row["lower"], row["upper"]]) for row in found.tables["intervals"].values())
    rows = np.random.default_rng(1).integers(49, size=(100_000, 49))
    replicates, errors = ratio_and_error(X[rows], Y[rows])
    studentised = t - s * np.quantile((replicates - t) / errors, [0.975, 0.025])
    table = stated(LESSON, "| «1.160» to «1.300» | «1.178» to «1.318» | «1.182» to «1.322» | «1.181» to «1.323» |")
    assert table == pytest.approx([*(2 * t - percentile[::-1]), *percentile, *studentised, *bca], abs=0.0015)


def test_the_chance_that_a_resample_holds_the_maximum():
    drawn = np.arange(11)  # how often the largest of ten is drawn
    largest = Resamples(np.column_stack([10 - drawn, drawn])).max(Terms(np.array([0.0, 1])))
    assert stats.binom.pmf(drawn, 10, 0.1) @ largest == pytest.approx(0.651322, abs=1e-6)
    assert ask("bootstrap/maximum").blanks["largest"].answer == pytest.approx(0.651322, abs=1e-6)
    assert_says(LESSON, "1 − 1/e = «0.632»", 1 - 1 / math.e)
    seed = next(seed for seed in range(1, 50) if numbers_in("bootstrap/maximum", seed)[0] == 5)
    maxima = np.max(list(product(range(5), repeat=5)), axis=1)
    assert right("bootstrap/maximum", f"{np.mean(maxima == 4)}; {np.mean(maxima == 3)}", seed)


def test_the_two_derivations_against_sums_and_integrals():
    totals = np.arange(100)
    bias = stats.poisson.pmf(totals, 4 * 1.5) @ np.exp(-totals / 4) - math.exp(-1.5)
    assert keyed("bootstrap/zero-bias", m=1.5, n=4) == pytest.approx(bias)
    misses, _ = integrate.quad(stats.expon.pdf, 0, 1 / stats.expon.isf(0.025))
    assert keyed("bootstrap/one-wait", alpha=0.025) == pytest.approx(misses)
    assert_says("bootstrap/one-wait", "that is «0.237»", misses)


@pytest.mark.parametrize("p", [0.05, 0.975])
def test_the_bca_limit_is_exact_in_its_own_model(p):
    w, a, u = 0.2, 0.1, 1.3
    limit = stats.norm.ppf(bca_level(p, stats.norm.cdf(w), a), u - w * (1 + a * u), 1 + a * u)
    assert stats.norm.sf(u, limit - w * (1 + a * limit), 1 + a * limit) == pytest.approx(p)


@pytest.mark.parametrize("seed", range(4))
def test_the_seeded_exercises(seed):
    _, below, a, *_ = numbers_in("bootstrap/bca", seed)
    w, z = stats.norm.ppf([below / 1000, 0.05])
    assert right("bootstrap/bca", stats.norm.cdf(w + 1 / (1 / (w + z) - a)), seed)
    t, s, _, _, low, high, left, top, _ = numbers_in("bootstrap/limits", seed)
    assert right("bootstrap/limits", f"({2 * t - high}, {2 * t - low}); ({t - s * top}, {t - s * left})", seed)
    _, b, sd, *_ = numbers_in("bootstrap/more-resamples", seed)
    assert right("bootstrap/more-resamples", f"{sd}; {sd / 2}; {sd / b**0.5}", seed)
    assert "more resamples for more data" in feedback("bootstrap/more-resamples", f"{sd / 10}; {sd / 2}; 1", seed)


def test_kolmogorovs_distance_with_fitted_parameters():
    logs = np.log(Y)
    table = stats.kstest(logs, "norm", (logs.mean(), logs.std(ddof=1)))
    assert_says(LESSON, "D = «0.144», and Kolmogorov's table gives p = «0.240»", table.statistic, table.pvalue)
    z = stats.zscore(np.sort(np.random.default_rng(1).normal(size=(40_000, 49))), axis=1, ddof=1)
    distances = abs(stats.norm.cdf(z) - (np.arange(49) + 0.5) / 49).max(axis=1) + 0.5 / 49
    assert stated(LESSON, "reach D is p = «0.013»") == pytest.approx([np.mean(distances >= table.statistic)], abs=0.002)
    assert np.mean(distances > stats.kstwo(49).isf(0.05)) < 0.001


def test_more_resamples_leave_a_small_samples_bootstrap_too_narrow():
    def spread(**fields):
        caption = course().lesson(LESSON).experiment("two-worlds").run(fields).plots()[0].caption
        return float(re.search(r"([\d.]+)%", caption)[1])

    assert spread() < 70 > spread(b=100)
    assert np.mean([spread(b=100, sample=sample) < 100 for sample in range(1, 61)]) > 0.6


def test_the_upper_limits_improve_from_basic_to_studentised():
    def upper(**fields):
        text = shows("bootstrap/tails", **fields).partition("of the time")[0]
        return [float(each) for each in re.findall(r"([\d.]+)%", text)]

    basic, percentile, bca, studentised = upper()
    assert basic > percentile > bca > studentised > 5
    *others, studentised = upper(law="normal", n=10)
    assert min(others) > 6 > studentised > 4
