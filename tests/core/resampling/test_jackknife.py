from functools import partial

import numpy as np
import pytest
from scipy import stats

from tui_infer.core.resampling import Jackknife, jackknife

Y = np.random.default_rng(1).exponential(size=(3, 400))
MEAN = partial(np.mean, axis=-1)


def test_for_a_mean_it_gives_the_residuals_the_usual_error_and_a_sixth_of_the_skewness():
    found = jackknife(MEAN, Y)
    assert found.influence == pytest.approx(Y - Y.mean(axis=1, keepdims=True))
    assert found.se == pytest.approx(stats.sem(Y, axis=1))
    assert found.acceleration == pytest.approx(stats.skew(Y, axis=1) / 6 / 20)


def test_it_removes_the_bias_of_the_plug_in_variance():
    found = jackknife(partial(np.var, axis=-1), Y[0])
    assert found.estimate - found.bias == pytest.approx(Y[0].var(ddof=1))


def test_counts_stand_for_repeated_values():
    values, counts = np.array([1.0, 2, 7]), np.array([4, 1, 2])
    whole = jackknife(MEAN, np.repeat(values, counts))
    short = Jackknife(whole.estimate, (counts @ values - values) / 6, counts)
    assert (short.se, short.acceleration) == pytest.approx((whole.se, whole.acceleration))


def test_a_statistic_that_does_not_move_has_no_acceleration():
    assert jackknife(partial(np.median, axis=-1), [1, 2, 2, 2, 3]).acceleration == 0
