import numpy as np
import pytest

from tui_infer.core.elementary.midrange import coverage_given, half_width, half_width_given


def test_two_observations():
    assert half_width(2, 0.95) == pytest.approx(0.388197, abs=1e-6)
    assert coverage_given(np.array([0, 0.223607, 1]), 0.388197) == pytest.approx([0.776394, 1, 1])


def test_both_intervals_cover_as_stated_and_one_does_so_at_each_range():
    y = np.random.default_rng(8).uniform(-0.5, 0.5, (60_000, 4))
    spread, error = np.ptp(y, axis=1), abs(y.max(axis=1) + y.min(axis=1)) / 2
    fixed, close = error <= half_width(4, 0.8), spread < 0.4
    assert fixed.mean() == pytest.approx(0.8, abs=0.01)
    assert fixed[close].mean() == pytest.approx(coverage_given(spread[close], half_width(4, 0.8)).mean(), abs=0.02)
    assert (error <= half_width_given(spread, 0.8))[close].mean() == pytest.approx(0.8, abs=0.02)
