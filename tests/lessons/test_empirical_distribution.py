import re

import numpy as np
import pytest
from scipy import optimize, stats

from support.lessons import ask, assert_says, keyed, numbers_in, right, shows
from tui_infer.core.empirical import (
    band_half_width,
    empirical_cdf,
    kolmogorov_distance,
    quantile_coverage,
)
from tui_infer.core.resampling import jackknife
from tui_infer.course.kit import dataset

LESSON = "empirical-distribution"
DAYS = np.sort(dataset("absences").numbers("days"))


def test_the_band():
    assert band_half_width(100) == pytest.approx(0.135810, abs=5e-7)
    assert_says(LESSON, "ε is «0.136» for n = 100, and «0.112» for", band_half_width(100), band_half_width(DAYS.size))
    assert_says(LESSON, "«104» missed at most 20 days", np.sum(DAYS <= 20))
    assert_says(LESSON, "is «0.712» ± «0.073»", empirical_cdf(DAYS, 20), 1.96 * stats.sem(DAYS <= 20, ddof=0))
    assert (np.sum(DAYS == 0), DAYS[-1], DAYS.size) == (9, 81, 146)


@pytest.mark.parametrize("n", [100, 400])
def test_nine_intervals_fall_short_where_the_band_does_not(n):
    nine, band = map(int, re.findall(r"(\d+)%", shows(f"{LESSON}/band", n=n))[:2])
    assert nine == pytest.approx(70, abs=5)
    assert band == pytest.approx(100 * stats.kstwo(n).cdf(band_half_width(n)), abs=2)
    assert_says(LESSON, "right «63»% of the time", 100 * 0.95**9)


def test_kolmogorovs_test():
    waits = dataset("aircondit7").numbers("hours")
    d = kolmogorov_distance(stats.expon(scale=100).cdf(waits))
    x = d * 24**0.5
    assert_says(LESSON, "D = «0.232», so D√n = «1.13» and p is about «0.15»", d, x, stats.kstwobign.sf(x))
    assert_says(LESSON, "the 5% point is «1.36»", stats.kstwobign.isf(0.05))
    by_mean = 2 * stats.gamma(24, scale=100).cdf(waits.sum())
    assert_says(LESSON, "«64» hours, gives an exact two-sided p of «0.05»", waits.mean(), by_mean)


def test_limits_for_the_median():
    assert quantile_coverage(10, 2, 9) == pytest.approx(0.978516, abs=5e-7)
    assert_says(LESSON, "22/1024 = «0.9785»", quantile_coverage(10, 2, 9))
    phrase = "median is «11» days. Ranks 61 and 86 have coverage «96.2»%, and give «8» to «14» days"
    assert_says(LESSON, phrase, np.median(DAYS), 100 * quantile_coverage(146, 61, 86), DAYS[60], DAYS[85])


def test_the_standard_error_of_the_standard_deviation():
    sd, se = DAYS.std(), jackknife(lambda y: y.std(axis=-1), DAYS).se
    influence = ((DAYS - DAYS.mean()) ** 2 - sd**2) / (2 * sd)
    assert_says(LESSON, "is «16.2» days, and its jackknife standard error is «1.39»", sd, se)
    assert_says(
        LESSON, "gives «1.36». Normal theory would give σ/√(2n), or «0.95»", stats.sem(influence, ddof=0), sd / 292**0.5
    )


def test_the_jackknife_fails_for_the_median():
    def middle(**fields):
        return [float(each) for each in re.findall(r"\d\.\d\d", shows(f"{LESSON}/jackknife-median", **fields))[:2]]

    assert middle() == pytest.approx(stats.expon.ppf([0.1, 0.9]), rel=0.25, abs=0.06)
    assert middle(estimator="mean") == pytest.approx(np.sqrt(stats.chi2(79).ppf([0.1, 0.9]) / 79), abs=0.03)
    assert list(DAYS[72:74]) == [11, 11]
    assert jackknife(lambda y: np.median(y, axis=-1), DAYS).se == 0


def test_the_derivations():
    cells = stats.multinomial(7, [0.2, 0.4, 0.4]).cov()
    assert keyed(f"{LESSON}/covariance", a=0.2, b=0.6, n=7) == pytest.approx(cells[0, :2].sum() / 49)

    def size(share):
        sizes, chances = np.array([1, 2, 5, 7]), np.array([*(1 - share) * np.array([0.3, 0.5, 0.2]), share])
        return chances @ sizes**2 / (chances @ sizes)

    slope = (size(1e-6) - size(-1e-6)) / 2e-6
    assert keyed(f"{LESSON}/influence", y=7, mu=2.3, T=size(0)) == pytest.approx(slope)


@pytest.mark.parametrize("seed", range(6))
def test_the_seeded_answers(seed):
    n, count, _, _, level = numbers_in(f"{LESSON}/read-band", seed)
    half = optimize.brentq(lambda e: 2 * np.exp(-2 * n * e**2) - 1 + level / 100, 0, 1)
    assert right(f"{LESSON}/read-band", f"{count / n} ± {2 * half}", seed)
    assert count / n > 2 * half

    darts = numbers_in(f"{LESSON}/distance", seed)[:5]
    assert right(f"{LESSON}/distance", stats.kstest(darts, lambda y: (y / 20) ** 2).statistic, seed)

    n, p, rank = numbers_in(f"{LESSON}/quartile", seed)
    assert right(f"{LESSON}/quartile", stats.beta(1, n).cdf(p) - stats.beta(rank, n + 1 - rank).cdf(p), seed)

    y = np.array(numbers_in(f"{LESSON}/by-hand", seed))
    pseudo = 3 * y.mean() ** 2 - 2 * ((y.sum() - y) / 2) ** 2
    blanks = ask(f"{LESSON}/by-hand", seed).blanks
    assert (blanks["bias"].answer, blanks["se"].answer) == pytest.approx((y.var(ddof=1) / 3, stats.sem(pseudo)))
