"""The conditional routine against enumeration in exact fractions, its defining equations and R."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tui_infer.core.conditional.family import split_family, table_family
from tui_infer.core.conditional.inference import Inference, p_values
from tui_infer.errors import UserError


def enumerated(tables, odds=1):
    """The law of the total of the first cells, in exact fractions."""
    weights = {0: 1}
    for a, b, c, d in np.reshape(tables, (-1, 4)).tolist():
        own = {a + k: math.comb(a + b, a + k) * math.comb(c + d, c - k) for k in range(-min(a, d), min(b, c) + 1)}
        total = {}
        for (x, u), (y, v) in product(weights.items(), own.items()):
            total[x + y] = total.get(x + y, 0) + u * v
        weights = total
    weights = {x: weight * Fraction(odds) ** (x - min(weights)) for x, weight in weights.items()}
    whole = sum(weights.values())
    return {x: weight / whole for x, weight in weights.items()}


def tails(law, seen):
    parts = (
        [p for p in law.values() if p <= law[seen]],
        [p for x, p in law.items() if x <= seen],
        [p for x, p in law.items() if x >= seen],
    )
    return [float(sum(part)) for part in parts]


def answers(tables, level=0.95):
    inference = Inference(table_family(tables), level)
    return np.array([inference.estimate, *inference.limits(), *inference.limits(mid_p=True)])


def random_tables(seed, strata, most):
    return np.random.default_rng(seed).integers(0, most, (strata, 4))


def assert_p_values(tables, odds=1):
    family = table_family(tables)
    found = list(vars(p_values(family, math.log(odds))).values())
    assert found == approx(tails(enumerated(tables, odds), family.observed), rel=1e-11, abs=0), tables


def test_every_small_table_matches_enumeration():
    for table in product(range(6), repeat=4):
        assert_p_values(table)


@pytest.mark.parametrize("odds", [1, 2, Fraction(1, 3)])
@pytest.mark.parametrize(("strata", "most"), [(1, 12), (1, 200), (2, 4), (3, 9), (40, 3)])
def test_p_values_match_enumeration(strata, most, odds):
    for seed in range(12):
        assert_p_values(random_tables(seed, strata, most), odds)


@pytest.mark.parametrize(
    "tables",
    [
        [31, 0, 2, 140],
        [400, 0, 3, 400],
        [300, 900, 800, 310],
        [[9, 1, 1, 9]] * 40,  # symmetric, so the far tail ties with the near one
        [[200, 1, 2, 150], [120, 2, 0, 90], [3, 3, 3, 3]],
        [[1, 0, 0, 1]] * 700 + [[0, 1, 1, 0]] * 10,
    ],
)
def test_tiny_p_values_keep_their_digits(tables):
    assert_p_values(tables)


@pytest.mark.parametrize("tables", [[10**6, 5, 5, 10**6], [[3000, 10, 10, 3000]] * 3, [[1, 0, 0, 1]] * 1100])
def test_p_values_that_underflow_are_zero_on_the_right_side(tables):
    assert list(vars(p_values(table_family(tables))).values()) == [0, 1, 0]
    assert list(vars(p_values(table_family(np.reshape(tables, (-1, 4))[:, [1, 0, 3, 2]]))).values()) == [0, 0, 1]


@pytest.mark.parametrize("n", [5000, 3 * 10**6, 10**8])
def test_a_near_tie_is_no_tie(n):
    # The next table is more probable, by the factor n²/(n² − 1), and is the only one that is.
    mode = stats.hypergeom.pmf(n - 1, 4 * n - 2, 2 * n - 2, 2 * n - 2)
    assert 1 - p_values(table_family([n - 2, n, n, n])).two_sided == approx(mode, rel=1e-6)


def test_the_lady_tasting_tea():
    assert p_values(table_family([3, 1, 1, 3])).greater == approx(17 / 70)
    from_r = [6.4083196582, 0.211735595447, 626.243530589, 0.310054881719, 308.556771581]
    assert np.exp(answers([3, 1, 1, 3])) == approx(from_r, rel=1e-9)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ([80, 270, 1, 1200], [354.2689628, 61.18836223, 14228.06204]),
        ([3000000, 2994000, 2994000, 3000000], [1.004012032, 1.001740546, 1.006288669]),
    ],
)
def test_limits_match_high_precision_arithmetic(table, expected):
    assert np.exp(answers(table)[:3]) == approx(expected, rel=2e-9)


@pytest.mark.parametrize("level", [1e-6, 0.5, 0.95, 1 - 1e-14])
@pytest.mark.parametrize(
    "tables",
    [[2, 15, 10, 3], [1, 60, 70, 1], [1, 5000, 90, 30000], random_tables(1, 3, 30), random_tables(2, 20, 4)],
)
def test_estimate_and_limits_solve_their_equations(tables, level):
    null, seen = enumerated(tables), table_family(tables).observed
    offsets = np.array(list(null)) - seen
    log_null = np.array([math.log(p.numerator) - math.log(p.denominator) for p in null.values()])

    def chances(psi):
        weights = np.exp(log_null + psi * offsets - max(log_null + psi * offsets))
        return weights / weights.sum()

    estimate, lower, upper, mid_lower, mid_upper = answers(tables, level)
    assert chances(estimate) @ offsets == approx(0, abs=1e-9)
    mid = (np.sign(offsets) + 1) / 2
    found = (
        chances(lower) @ (offsets >= 0),
        chances(upper) @ (offsets <= 0),
        chances(mid_lower) @ mid,
        chances(mid_upper) @ (1 - mid),
    )
    assert found == approx([(1 - level) / 2] * 4, rel=1e-9, abs=0)


@pytest.mark.parametrize(("first", "second"), [(0, 9), (1, 10**9), (150, 86), (4 * 10**6, 10**6)])
@pytest.mark.parametrize("level", [0.95, 1 - 1e-12])
def test_two_counts_give_the_limits_of_clopper_and_pearson(first, second, level):
    tail = (1 - level) / 2
    lower, upper = Inference(split_family(first, second), level).limits()
    assert stats.binom.cdf(first, first + second, 1 / (1 + math.exp(-upper))) == approx(tail, rel=1e-6, abs=0)
    beyond = stats.binom.sf(first - 1, first + second, 1 / (1 + math.exp(-lower))) if first else tail
    assert beyond == approx(tail, rel=1e-6, abs=0)
    assert (lower == -math.inf) == (first == 0)


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_exact_intervals_cover_at_their_level_or_above(level):
    outcomes = np.array(list(product(range(8), range(6))))
    limits = np.array([answers([a, 7 - a, c, 5 - c], level)[1:3] for a, c in outcomes])
    coverages = []
    for p, q in product(np.linspace(0.03, 0.97, 15), repeat=2):
        psi = math.log(p / (1 - p) * (1 - q) / q)
        chances = stats.binom.pmf(outcomes, [7, 5], [p, q]).prod(1)
        coverages.append(chances @ ((limits[:, 0] <= psi) & (psi <= limits[:, 1])))
    assert level <= min(coverages) < 0.995


@pytest.mark.parametrize(("strata", "most"), [(1, 3), (1, 10**5), (4, 3), (30, 50), (3, 10**5)])
def test_swapping_rows_inverts_the_answer(strata, most):
    for seed in range(5):
        tables = random_tables(seed, strata, most)
        swapped = -answers(tables[:, [2, 3, 0, 1]])[[0, 2, 1, 4, 3]]
        assert answers(tables) == approx(swapped, abs=1e-10, nan_ok=True)


def test_strata_without_information_change_nothing():
    padded = [[0, 6, 0, 5], [18, 2, 11, 9], [2, 0, 5, 0], [0, 0, 0, 0]]
    assert answers(padded) == approx(answers([18, 2, 11, 9]), rel=1e-11)


def test_strata_that_are_pairs_give_the_binomial_answer():
    pairs = [[1, 0, 0, 1]] * 1500 + [[0, 1, 1, 0]] * 1301 + [[1, 0, 1, 0]] * 99
    assert answers(pairs)[0] == approx(math.log(1500 / 1301), rel=1e-10)
    assert p_values(table_family(pairs)).two_sided == approx(stats.binomtest(1500, 2801).pvalue, rel=1e-10)


@pytest.mark.parametrize("depth", [72, 600])
def test_the_law_of_large_strata_is_the_plain_convolution_far_into_its_tails(depth):
    tables = [[90000, 70000, 60000, 80000], [20000, 10**7, 25000, 10**7]]
    one, other = (table_family(table).law(0.1, depth) for table in tables)
    plain = np.convolve(one.probabilities, other.probabilities)
    law = table_family(tables).law(0.1, depth)
    sure = law.log_weights > 45 - depth
    assert law.probabilities[sure] / plain[law.support[sure] - one.first - other.first] == approx(1, rel=1e-12)


def test_the_law_at_any_psi_is_the_generalised_hypergeometric():
    law = table_family([12, 8, 9, 21]).law(1.3)
    expected = stats.nchypergeom_fisher(50, 20, 21, math.exp(1.3))
    assert law.probabilities == approx(expected.pmf(law.support), rel=1e-9)
    assert (law.mean, law.variance) == approx((expected.mean(), expected.var()))


@pytest.mark.parametrize("level", [1e-300, 1 - 1e-16])
def test_an_empty_cell_has_one_finite_limit_at_any_level(level):
    estimate, lower, upper, mid_lower, mid_upper = answers([7, 0, 2, 5], level)
    assert estimate == upper == mid_upper == math.inf
    assert -math.inf < lower < mid_lower


def test_an_empty_margin_says_nothing():
    assert answers([0, 4, 0, 9]) == approx([math.nan, -math.inf, math.inf, -math.inf, math.inf], nan_ok=True)


def test_too_large_a_cell_is_refused():
    with pytest.raises(UserError, match="at most 1,000,000,000"):
        table_family([1, 2, 3, 2 * 10**9])
