import math
from functools import partial

import numpy as np
import pytest
from scipy import stats

from tui_infer.core.significance import exact_proportions_power, proportions_power, sample_size, t_power


def test_powers_and_sizes_are_those_of_r():
    """power.t.test and power.prop.test, with strict = TRUE."""
    assert t_power(3, 2, 1, 0.01) == pytest.approx(0.0531321592149)
    assert t_power(-0.1, 400, 2, 0.2) == pytest.approx(0.5560008445994)
    assert t_power(0.7, 9, 2, sides=1) == pytest.approx(0.4117939423401)
    assert proportions_power(0.1, 0.3, 7) == pytest.approx(0.1463868224143)
    assert proportions_power(0.03, 0.02, 900, sides=1) == pytest.approx(0.387336422014)
    assert sample_size(partial(t_power, 0.02, groups=2), 0.95) == 64975
    assert sample_size(partial(proportions_power, 0.1, 0.12), 0.8) == 3841


def test_power_runs_from_the_size_to_one():
    n = np.array([[2], [5], [1e4], [1e15]])
    power = t_power(np.array([0, 1e-9, 0.1, 3, 1e3, 1e5, 1e300]), n, 1, 1e-4)
    assert power[:, 0] == pytest.approx(1e-4)
    assert power[:, -1] == pytest.approx(1)
    assert (np.diff(power) > -1e-12).all()


def test_a_vast_effect_on_one_degree_of_freedom_has_a_half_normal_power():
    critical = 1 / math.tan(math.pi * 1e-6 / 2)
    for effect in (5e3, 1e4, 1e6):
        assert t_power(effect, 2, 1, 1e-6) == pytest.approx(math.erf(effect / critical))


def test_sample_sizes_at_both_extremes():
    assert sample_size(partial(t_power, 100), 0.8) == 2
    assert sample_size(partial(t_power, 1e-6), 0.975) == pytest.approx((2 * stats.norm.isf(0.025) / 1e-6) ** 2)
    assert sample_size(partial(t_power, 1e-9), 0.8) == math.inf


@pytest.mark.parametrize("sides", [1, 2])
@pytest.mark.parametrize("n", [1, 2, 7, 60, 400])
def test_exact_power_is_the_sum_over_every_table(n, sides):
    x, y = np.ogrid[: n + 1, : n + 1]
    z = (y - x) / np.sqrt(np.maximum((x + y) * (2 * n - x - y), 1) / (2 * n))
    for low, high, size in [(0.5, 0.75, 0.05), (0, 0.02, 0.3), (0.9, 1, 0.01), (0.3, 0.3, 0.05), (0, 1, 0.05)]:
        rejected = (z if sides == 1 else abs(z)) > stats.norm.isf(size / sides)
        total = (stats.binom.pmf(x, n, low) * stats.binom.pmf(y, n, high) * rejected).sum()
        assert exact_proportions_power(high, low, n, size, sides) == pytest.approx(total, abs=1e-13)


def test_exact_power_nears_the_approximation_in_huge_groups():
    assert exact_proportions_power(0.5, 0.5002, 10**8) == pytest.approx(proportions_power(0.5, 0.5002, 1e8), abs=1e-4)
