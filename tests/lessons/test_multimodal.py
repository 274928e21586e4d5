import re

import numpy as np
import pytest
from scipy import optimize, stats

from support.lessons import assert_says, feedback, numbers_in, right, shows
from tui_infer.inputs.datasets import dataset

ERUPTIONS = dataset("faithful").numbers("eruptions")


def test_the_modes_are_at_root_eight():
    peak = optimize.minimize_scalar(lambda t: -stats.cauchy.logpdf([-3, 3], t).sum(), bounds=(1, 5)).x
    assert right("multimodal/modes", peak)
    assert right("multimodal/modes", "sqrt(8)")
    assert "minimum" in feedback("multimodal/modes", 0)


def test_the_curvature_is_the_sum_of_two():
    assert right("multimodal/curvature", "2 (2/(1 + a^2) - 4a^2/(1 + a^2)^2)")


@pytest.mark.parametrize("seed", range(3))
def test_the_set_in_pieces(seed):
    a = numbers_in("multimodal/pieces", seed)[0]
    peak = np.sqrt(a * a - 1)

    def excess(t):
        return 2 * (stats.cauchy.logpdf([-a, a], peak) - stats.cauchy.logpdf([-a, a], t)).sum() - stats.chi2.isf(
            0.05, 1
        )

    near, far = optimize.brentq(excess, 0, peak), optimize.brentq(excess, peak, 50)
    assert right("multimodal/pieces", f"({-far}, {-near}) U ({near}, {far})", seed)


def test_the_decoy():
    assert right("multimodal/decoy", "0 10 20 20.5")
    assert "as high as any" in feedback("multimodal/decoy", "-20 0 0.5 20")


@pytest.mark.parametrize("seed", range(3))
def test_how_narrow(seed):
    k, gap, _ = numbers_in("multimodal/how-narrow", seed)
    x = optimize.brentq(lambda x: k * (stats.norm.logpdf(0, 0, 10**-x) - stats.norm.logpdf(0)) - gap, 0, 50)
    assert right("multimodal/how-narrow", x, seed)


def by_em(means):
    y, share, sd = ERUPTIONS[:, None], 0.5, 1
    for _ in range(80):
        parts = share * stats.norm.pdf(y, means, sd)
        weights = parts / parts.sum(axis=1, keepdims=True)
        share, means = weights.mean(axis=0), (weights * y).sum(axis=0) / weights.sum(axis=0)
        sd = np.sqrt((weights * (y - means) ** 2).sum(axis=0) / weights.sum(axis=0))
    return share[0], np.log(parts.sum(axis=1)).sum(), means


def test_the_geyser():
    share, loglik, means = by_em([2, 4.5])
    assert_says("multimodal", "a share of «0.35» and log likelihood «−276.4»", share, loglik)
    assert_says("multimodal", "ends with «0.5» and «−421.4»", *by_em([3, 3])[:2])
    assert_says(
        "multimodal", "«35»% of eruptions are short, with mean «2.02» minutes against «4.27»", 100 * share, *means
    )
    assert_says("multimodal", "recorded «8» times", np.sum(ERUPTIONS == 4.5))
    assert_says("multimodal", "the other «264» values", np.sum(ERUPTIONS != 4.5))
    silly, sensible = (-float(each) for each in re.findall(r"−([0-9]{3}\.?[0-9]*)", shows("multimodal/spike"))[:2])
    assert silly > sensible == pytest.approx(loglik, abs=0.05)
    assert "adds 2.3 to" in shows("multimodal/spike", centre=5.1)
    assert "adds 0 to" in shows("multimodal/spike", centre=3)


def test_the_peak_splits_and_then_the_set():
    assert "one peak" in shows("multimodal/pull-apart", a=1)
    assert "two peaks, at ±7.94" in shows("multimodal/pull-apart", a=8)
    assert [shows("multimodal/pull-apart", a=a).count(" to ") for a in (5, 5.1, 8)] == [1, 2, 2]


@pytest.mark.parametrize(("start", "end"), [(3, "peak at 2.828"), (1.5, "minimum"), (2, "infinity"), (4, "infinity")])
def test_where_newton_goes(start, end):
    assert end in shows("multimodal/newton", start=start)
