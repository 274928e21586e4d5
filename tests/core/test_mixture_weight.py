import numpy as np
import pytest
from scipy import optimize

from tui_infer.core.mixture_weight import best_weight


def test_the_ends_are_exact():
    assert best_weight(np.array([[0.5, 1.4], [0.9, 3.0], [1.0, 1.0]])).tolist() == [0, 1, 0]


@pytest.mark.parametrize("shift", [0.3, 1, 4])
def test_it_maximises_the_likelihood(shift):
    rng = np.random.default_rng(1)
    y = rng.normal(size=(30, 20)) + shift * (rng.random((30, 20)) < 0.2)
    ratios = np.exp(shift * y - shift**2 / 2)
    for row, weight in zip(ratios, best_weight(ratios), strict=True):
        found = optimize.minimize_scalar(lambda t, r: -np.log(1 - t + t * r).sum(), bounds=(0, 1), args=(row,))
        assert weight == pytest.approx(found.x, abs=2e-5)
