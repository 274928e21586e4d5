import numpy as np
import pytest
from scipy import stats

from tui_infer.core.empirical import (
    band_half_width,
    empirical_cdf,
    kolmogorov_distance,
    quantile_coverage,
)


def test_the_empirical_function_counts_ties_and_the_point_itself():
    assert empirical_cdf([3, 1, 3, 7], [0, 1, 2.9, 3, 7]) == pytest.approx([0, 0.25, 0.25, 0.75, 1])


@pytest.mark.parametrize("n", [1, 5, 40, 100])
def test_the_band_has_at_least_its_level(n):
    assert stats.kstwo(n).cdf(band_half_width(n, 0.9)) >= 0.9
    assert 2 * np.exp(-2 * n * band_half_width(n, 0.9) ** 2) == pytest.approx(0.1)


def test_distances_of_many_samples_at_once():
    u = np.random.default_rng(1).random((6, 9)).round(1)
    assert kolmogorov_distance(u) == pytest.approx([stats.kstest(row, "uniform").statistic for row in u])


@pytest.mark.parametrize(("n", "lower", "upper", "p"), [(10, 2, 9, 0.5), (30, 1, 7, 0.1), (8, 5, 8, 0.75)])
def test_coverage_of_a_quantile_by_the_beta_laws_of_order_statistics(n, lower, upper, p):
    expected = stats.beta(lower, n + 1 - lower).cdf(p) - stats.beta(upper, n + 1 - upper).cdf(p)
    assert quantile_coverage(n, lower, upper, p) == pytest.approx(expected)
