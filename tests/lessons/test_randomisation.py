import math
import re
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer import calculate
from tui_infer.course.kit import dataset

LESSON = "randomisation"
D = dataset("darwin").numbers("difference")


def totals(d):
    return np.array(list(product((1, -1), repeat=len(d)))) @ d


def test_darwins_maize():
    exact, student = calculate("permutation", first=D, paired=True).values, stats.ttest_1samp(D, 0)
    assert exact["p_greater"] * 32768 == (totals(D) >= 314).sum() == 863
    assert_says(LESSON, "total is «314» and their mean «20.9»", D.sum(), D.mean())
    assert_says(LESSON, "t = «2.15», and a two-sided p of «0.0497»", student.statistic, student.pvalue)
    assert_says(LESSON, "«863» are at least 314, and as many are at most −314", (totals(D) <= -314).sum())
    assert_says(LESSON, "So the two-sided p-value is «0.0527»", exact["p_value"])
    assert_says(LESSON, "| «124» | «108» | «26» | «10» | «−10» | «−26» |", *sorted(totals(D[:3]))[:1:-1])
    z = D.sum() / math.sqrt(D @ D)
    assert_says(LESSON, "√«26518» = «1.93», whose two tails hold «0.054»", D @ D, z, 2 * stats.norm.sf(z))
    assert z * math.sqrt(14 / (15 - z * z)) == pytest.approx(student.statistic)
    limits = exact["lower"], exact["upper"], *student.confidence_interval()
    assert_says(LESSON, "are «−0.17» and «41.0», beside Student's «0.03» and «41.8»", *limits)
    subsets = np.array(list(product((0, 1), repeat=15)))[1:]
    assert np.sort(subsets @ D / subsets.sum(axis=1))[[818, -819]] == pytest.approx(limits[:2])
    assert "exact p-value is 0.0527, and Student's is 0.0497" in shows("randomisation/flips")


def test_the_other_figures():
    ranks = stats.wilcoxon(D, alternative="greater")
    assert_says(
        LESSON, "«96» for Darwin, out of a possible 120, with a two-sided p of «0.041»", ranks[0], 2 * ranks.pvalue
    )
    assert_says(LESSON, "«13» of 15 are positive, and p = «0.007»", (D > 0).sum(), stats.binomtest(13, 15).pvalue)
    plants = calculate("permutation", data="plant_growth", y="weight", group="group", where="group != 'trt1'").values
    assert_says(LESSON, "by «0.494» on average. Of the «184,756» ways", -plants["estimate"], math.comb(20, 10))
    assert_says(
        LESSON, "«8,930» give a difference as large in size. So p = «0.048»", plants["count"], plants["p_value"]
    )
    assert_says(LESSON, "«0.007» with B = 999, and «0.002» with", *np.sqrt(0.05 * 0.95 / np.array([999, 9999])))
    assert_says(LESSON, "3/π = «0.955»", 3 / math.pi)
    assert_says(LESSON, "at least «0.864»", 108 / 125)


def test_the_variance_of_a_treated_total_and_of_a_rank_sum():
    for y in (D[:8], np.arange(1, 9)):
        sums = [sum(each) for each in combinations(y, 3)]
        assert keyed("randomisation/variance", N=8, m=3, v=y.var(ddof=1)) == pytest.approx(np.var(sums))
    assert (np.mean(sums), np.var(sums)) == pytest.approx((3 * 9 / 2, 3 * 5 * 9 / 12))


@pytest.mark.parametrize("seed", range(6))
def test_the_seeded_exercises_by_enumeration(seed):
    d = np.array(numbers_in("randomisation/signs", seed))
    count = (totals(d) >= d.sum()).sum()
    assert right("randomisation/signs", count / 64, seed)
    assert "permutes across pairs" in feedback("randomisation/signs", count / 924, seed)

    _, *y, _ = numbers_in("randomisation/rank-sum", seed)
    test = stats.mannwhitneyu(y[:3], y[3:], alternative="greater", method="exact")
    assert right("randomisation/rank-sum", f"{test.statistic + 6}; {test.pvalue}", seed)

    pairs, families, _, treated = map(int, numbers_in("randomisation/design", seed))
    assert right("randomisation/design", f"1/{2**pairs}; 1/{math.comb(families, treated)}", seed)

    draws, level, *_ = numbers_in("randomisation/plus-one", seed)
    b = np.arange(draws + 1)
    sizes = np.mean(b / draws <= level), np.mean((1 + b) / (draws + 1) <= level)
    assert right("randomisation/plus-one", f"{sizes[0]}; {sizes[1]}", seed)
    assert sizes[0] > level >= sizes[1]

    d, shifts = np.array(numbers_in("randomisation/interval", seed)[:5]), np.arange(-10, 40, 0.25)
    kept = [shift for shift in shifts if np.mean(abs(totals(d - shift)) >= abs((d - shift).sum())) > 1 / 8]
    assert ask("randomisation/interval", seed).answer == pytest.approx((kept[0], kept[-1]))


def test_unequal_spreads_break_the_plain_test_and_not_the_studentised_one():
    def rates(ratio):
        found = re.search(r"rejects ([\d.]+)% .* statistic ([\d.]+)%", shows("randomisation/spreads", ratio=ratio))
        return float(found[1]), float(found[2])

    assert rates(4) == pytest.approx((200 * stats.norm.sf(1.96 * math.sqrt(0.5 / 1.625)), 5), abs=3)
    assert rates(1) == pytest.approx((5, 5), abs=1.2)
    assert rates(0.25)[0] < 0.5
