import numpy as np
import pytest
from pytest import approx
from scipy import linalg, optimize, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.distributions import F
from tui_infer.core.least_squares.linear import fit_linear
from tui_infer.course.kit import dataset

LESSON = "linear-hypotheses"
PLANTS = dataset("plant_growth").numbers("weight").reshape(3, 10)
S2 = PLANTS.var(axis=1, ddof=1).mean()
seeds = pytest.mark.parametrize("seed", range(3))


def rss(z, y):
    return np.sum((y - z @ np.linalg.lstsq(z, y)[0]) ** 2)


def test_the_analysis_of_variance():
    fit = fit_linear(np.repeat([[1.0, 0, 0], [1, 1, 0], [1, 0, 1]], 10, axis=0), PLANTS.ravel())
    extra, r = fit.extra_squares([1, 2])
    statistic = extra / r / fit.sigma**2
    assert (statistic, F(r, fit.df).sf(statistic)) == approx((4.846088, 0.015910), abs=1e-6)
    assert_says(LESSON, "F = «4.846», and p = «0.016»", *stats.f_oneway(*PLANTS))
    assert_says(
        LESSON, "«3.766» | 2 | «1.883» | | Within groups | «10.492» | 27 | «0.389»", extra, extra / 2, 27 * S2, S2
    )
    assert_says(LESSON, "«14.258» | 29", 30 * PLANTS.var())
    means, se = PLANTS.mean(axis=1), np.sqrt(S2 / 5)
    for i, row in ((1, "«4.661» | «−0.371» | «0.279» | «−1.33»"), (2, "«5.526» | «0.494» | «0.279» | «1.77»")):
        assert_says(LESSON, row, means[i], means[i] - means[0], se, (means[i] - means[0]) / se)


def test_the_three_intervals():
    gap, se = np.ptp(PLANTS.mean(axis=1)), np.sqrt(S2 / 5)
    for row, reach in (
        ("«2.05» | «0.29» to «1.44»", stats.t.ppf(0.975, 27)),
        ("«2.48» | «0.17» to «1.56»", 3.506426 / np.sqrt(2)),  # R's qtukey(0.95, 3, 27)
        ("«2.59» | «0.14» to «1.59»", np.sqrt(2 * stats.f.ppf(0.95, 2, 27))),
    ):
        assert_says(LESSON, row, reach, gap - reach * se, gap + reach * se)


def test_the_experiments_settle_their_guesses():
    one, ten = (stats.ncf.sf(stats.f.ppf(0.95, r, 27), r, 27, 8) for r in (1, 10))
    assert_says(LESSON, "found «78»%", 100 * one)
    assert ten == approx(1 / 3, abs=0.02)
    assert f"power {ten:.0%}" in shows(f"{LESSON}/dilute")
    moved = stats.f_oneway(*(PLANTS - PLANTS.mean(axis=1, keepdims=True) + [[0], [0.6], [0.6]]))
    for words in ("2.15 and 2.15", f"F = {moved.statistic:.2f}", "inside the ellipse, and outside the rectangle"):
        assert words in shows(f"{LESSON}/ellipse")
    assert "outside the ellipse" in shows(f"{LESSON}/ellipse", first=-0.3)


def test_parallel_lines():
    x, w = np.array([1.0, 2, 6]), np.array([0.0, 3, 4, 9])
    z = np.column_stack([linalg.block_diag(np.ones((3, 1)), np.ones((4, 1))), np.r_[x, w]])
    distance = rss(z, np.r_[1 + 0.5 * x, 4 + 1.2 * w])
    assert keyed(f"{LESSON}/parallel", A=3 * x.var(), B=4 * w.var(), d=0.7, sigma=2) == approx(distance / 4)


@seeds
def test_the_numbers(seed):
    each, doses, line, free = numbers_in(f"{LESSON}/lack-of-fit", seed)
    statistic = (line - free) / (doses - 2) / (free / (doses * each - doses))
    assert right(f"{LESSON}/lack-of-fit", f"{doses - 2}; {statistic}", seed)
    k, m, sigma, gap = numbers_in(f"{LESSON}/worst-case", seed)
    least = optimize.minimize(lambda others: k * m * np.var([0, gap, *others]) / sigma**2, np.ones(int(k) - 2))
    assert ask(f"{LESSON}/worst-case", seed).answer == approx(least.fun)
    _, a, b, rho = numbers_in(f"{LESSON}/two-ts", seed)
    z = np.linalg.cholesky(np.linalg.inv([[1, rho], [rho, 1]])).T  # so that the estimates have this covariance
    assert right(f"{LESSON}/two-ts", np.sum((z @ [a, b]) ** 2) / 2, seed)
    assert "Two small t's" in feedback(f"{LESSON}/two-ts", (a**2 + b**2) / 2, seed)


def test_the_simultaneous_intervals_have_their_level():
    m, *means, s = numbers_in(f"{LESSON}/after-looking")[:6]
    tukey, scheffe = (np.ptp(blank.answer) / 2 / s for blank in ask(f"{LESSON}/after-looking").blanks.values())
    y = np.random.default_rng(0).standard_normal((20_000, 4, int(m)))
    errors = y.mean(axis=2) / np.sqrt(y.var(axis=2, ddof=1).mean(axis=1, keepdims=True))
    assert np.mean(np.ptp(errors, axis=1) < tukey) == approx(0.95, abs=0.005)
    assert np.mean(2 * errors.std(axis=1) < scheffe) == approx(0.95, abs=0.005)  # the worst contrast of length 1
    assert np.mean(ask(f"{LESSON}/after-looking").blanks["Scheffé"].answer) == approx(np.dot(means, [-1, -1, 1, 1]) / 2)
