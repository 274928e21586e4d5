import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from tui_infer.core.resampling import Groups, Pairs, PermutationTest

DARWIN = np.array([49, -67, 8, 16, 6, 23, 28, 41, 14, 29, 56, 24, 75, 60, -48.0])


def run(design, null=0.0, reps=9999, seed=1, **options):
    test = PermutationTest(design, null, **options)
    for _ in test.run(reps, np.random.default_rng(seed)):
        pass
    return test


def by_hand(x, y, paired, null):
    """The three p-values, in exact arithmetic."""
    x, y = [int(each) - null for each in x], [int(each) for each in y]
    if paired:
        sums = [sum(each) for each in itertools.product(*[(a - b, b - a) for a, b in zip(x, y, strict=True)])]
    else:
        sums = [sum(each) - Fraction(sum(x + y) * len(x), len(x + y)) for each in itertools.combinations(x + y, len(x))]
    return np.mean([(abs(each) >= abs(sums[0]), each >= sums[0], each <= sums[0]) for each in sums], axis=0)


def test_darwins_plants_have_fishers_count():
    test = run(Pairs(DARWIN, np.zeros(15)))
    assert (test.size, test.p_greater * test.size, test.count) == (32768, 863, 1726)


@pytest.mark.parametrize("seed", range(30))
def test_tied_data_in_any_units_and_origin_have_the_p_values_of_exact_arithmetic(seed):
    rng = np.random.default_rng(seed)
    paired, m, null = seed % 3 == 0, rng.integers(1, 7), int(rng.integers(-2, 3))
    x, y = rng.integers(0, 6, m), rng.integers(0, 6, m if seed % 3 < 2 else rng.integers(1, 8))
    expected = by_hand(x, y, paired, null)
    for scale, origin, off in [(1, 0, 0), (0.1, 0, 0), (0.01, 1e9, 0), (1e-200, 0, 0), (1e200, 0, 0), (0.1, 273.15, 1)]:
        first, second = (each * scale + origin - off * origin for each in (x, y))
        test = run((Pairs if paired else Groups)(first, second), null * scale)
        assert (test.p_value, test.p_greater, test.p_less) == pytest.approx(expected)


def test_an_outlier_does_not_make_ties_of_the_rest():
    x, y = np.array([10**10, 1, 5, 8]), np.array([2, 3, 4, 7, 0])
    assert run(Groups(x * 1.0, y * 1.0)).p_value == pytest.approx(by_hand(x, y, False, 0)[0])


@pytest.mark.parametrize("most_listed", [1, 1e6])
@pytest.mark.parametrize("design", [Pairs(DARWIN[:10], DARWIN[5:]), Groups(DARWIN[:6], DARWIN[6:])])
@pytest.mark.parametrize("level", [0.8, 0.9, 0.95])
def test_a_limit_is_the_last_shift_that_is_not_rejected(design, most_listed, level):
    lower, upper = run(design, reps=999, most_listed=most_listed).limits(level)
    for limit, beyond in ((lower.value, -1e-5), (upper.value, 1e-5)):
        inside, outside = (run(design, limit + step, 999, most_listed=most_listed) for step in (0, beyond))
        assert inside.p_value > round(1 - level, 9) >= outside.p_value


def test_too_few_arrangements_reject_no_shift():
    assert [each.value for each in run(Pairs(DARWIN[:5], np.zeros(5))).limits(0.95)] == [-math.inf, math.inf]
    assert [each.value for each in run(Pairs(DARWIN[:6], np.zeros(6))).limits(0.95)] == pytest.approx([-67, 49])


@pytest.mark.parametrize("design", [Pairs(DARWIN, np.zeros(15)), Groups(DARWIN[:6], DARWIN[6:])])
def test_drawn_arrangements_estimate_the_listed_ones(design):
    exact, drawn = run(design), run(design, reps=300_000, most_listed=1)
    assert drawn.size == 300_001
    assert abs(drawn.p_value - exact.p_value) < 4 * drawn.error(drawn.p_value)
    assert [each.value for each in drawn.limits(0.9)] == pytest.approx(
        [each.value for each in exact.limits(0.9)], abs=1
    )


def test_tables_of_frequencies_give_fishers_test_and_the_sign_test():
    outcomes = np.array([1.0, 0])
    fisher = run(Groups(outcomes, outcomes, (np.array([6e4, 4e4]), np.array([2.98e4, 2.02e4]))))
    assert fisher.p_greater == pytest.approx(stats.hypergeom.sf(59_999, 150_000, 89_800, 100_000), abs=0.01)
    signs = run(Pairs(outcomes, 1 - outcomes, np.array([530.0, 470])))
    assert signs.p_value == pytest.approx(stats.binomtest(530, 1000).pvalue, abs=0.01)


def test_a_simulated_p_value_is_never_zero():
    assert run(Groups(np.arange(40.0), np.arange(40.0) + 100), reps=99).p_value == 0.01
