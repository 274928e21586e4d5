import math

import numpy as np
import pytest
from scipy import stats

from tui_infer.core.distributions import StudentisedRange


@pytest.mark.parametrize("df", [1, 2.5, 12, 400, 1e7, math.inf])
def test_the_range_of_two_is_root_two_times_the_size_of_t_even_far_out(df):
    x, law = np.array([1e-3, 0.5, 3, 9, 30]), StudentisedRange(2, df)
    assert law.sf(x) == pytest.approx(2 * stats.t.sf(x / math.sqrt(2), df), rel=1e-9, abs=0)
    assert law.cdf(x) == pytest.approx(1 - 2 * stats.t.sf(x / math.sqrt(2), df), rel=1e-9, abs=0)


@pytest.mark.parametrize(("means", "df", "x"), [(3, 1, 20), (3, 12, 3.77), (10, 5, 2), (40, 200, 6), (500, 30, 7)])
def test_the_tails_are_those_of_adaptive_quadrature(means, df, x):
    law, below = StudentisedRange(means, df), stats.studentized_range.cdf(x, means, df)
    assert (law.cdf(x), law.sf(x)) == pytest.approx((below, 1 - below), rel=1e-8)


@pytest.mark.parametrize(
    ("means", "df", "point"), [(3, 12, 3.773), (5, 20, 4.232), (10, math.inf, 4.474), (3, 1, 26.98)]
)
def test_five_per_cent_points_are_those_of_harters_tables(means, df, point):
    assert StudentisedRange(means, df).quantile(0.95) == pytest.approx(point, rel=2e-4)


def test_quantiles_invert_the_tails_and_the_ends_are_kept():
    law = StudentisedRange(6, 9)
    for p in (1e-12, 0.3, 0.9):
        assert (law.cdf(law.quantile(p)), law.sf(law.upper_quantile(p))) == pytest.approx((p, p), rel=1e-9, abs=0)
    np.testing.assert_equal(law.sf(np.array([-1, 0, 1e300, math.inf, math.nan])), [1, 1, 0, 0, math.nan])
    assert (law.quantile(0), law.quantile(1)) == (0, math.inf)
