import mpmath
import numpy as np
import pytest
from scipy import stats

from tui_infer.core.distributions import NoncentralChiSquared, NoncentralF, NoncentralT, StudentT

PAIRS = [
    (NoncentralChiSquared(1, 4), stats.ncx2(1, 4)),
    (NoncentralChiSquared(7, 0.01), stats.ncx2(7, 0.01)),
    (NoncentralChiSquared(3, 70), stats.ncx2(3, 70)),
    (NoncentralChiSquared(40, 5000), stats.ncx2(40, 5000)),
    (NoncentralF(2, 27, 9.7), stats.ncf(2, 27, 9.7)),
    (NoncentralF(1, 5, 300), stats.ncf(1, 5, 300)),
    (NoncentralT(3, 1.5), stats.nct(3, 1.5)),
    (NoncentralT(38, -3.2), stats.nct(38, -3.2)),
]


@pytest.mark.parametrize(("law", "peer"), PAIRS, ids=[repr(law) for law, _ in PAIRS])
def test_the_body_of_each_law_is_scipys(law, peer):
    p = np.array([1e-4, 0.05, 0.5, 0.9, 0.9999])
    x = peer.ppf(p)
    assert law.cdf(x) == pytest.approx(p, rel=1e-9)
    assert law.sf(x) == pytest.approx(1 - p, rel=1e-9)
    assert law.density(x) == pytest.approx(peer.pdf(x), rel=1e-8)
    assert law.quantile(p) == pytest.approx(x, rel=1e-8)
    assert law.upper_quantile(0.1) == pytest.approx(x[3], rel=1e-8)
    assert (law.expectation(), law.variance()) == pytest.approx(peer.stats())
    assert stats.kstest(law.sample(np.random.default_rng(1), 2000), peer.cdf).pvalue > 0.001


@pytest.mark.parametrize(("root", "mean"), [(1e-3, 9), (2, 30), (25, 2), (60, 35), (1000, 1030), (1030, 1000)])
def test_far_tails_on_one_degree_of_freedom_are_those_of_a_squared_normal(root, mean):
    law = NoncentralChiSquared(1, mean**2)
    with mpmath.workdps(40):
        inside, outside = mpmath.ncdf(root, mean) - mpmath.ncdf(-root, mean), mpmath.ncdf(-root, -mean)
        outside += mpmath.ncdf(-root, mean)
    assert (law.cdf(root**2), law.sf(root**2)) == pytest.approx((float(inside), float(outside)), rel=1e-9, abs=0)


@pytest.mark.parametrize("x", [-1e6, -60, -2, -0.1, 0.1, 2, 60, 1e4])
@pytest.mark.parametrize("delta", [0.1, 3, 8, 25])
def test_far_tails_on_two_degrees_of_freedom_have_a_closed_form(x, delta):
    with mpmath.workdps(200):
        r, d = mpmath.mpf(x) / mpmath.sqrt(2 + mpmath.mpf(x) ** 2), mpmath.mpf(delta)
        below = mpmath.ncdf(-d) + r * mpmath.exp(-d * d * (1 - r * r) / 2) * mpmath.ncdf(r * d)
        tails = pytest.approx((float(below), float(1 - below)), rel=1e-9, abs=0)
    assert (NoncentralT(2, delta).cdf(x), NoncentralT(2, delta).sf(x)) == tails
    assert (NoncentralT(2, -delta).sf(-x), NoncentralT(2, -delta).cdf(-x)) == tails


@pytest.mark.parametrize("df", [1, 4, 30, 1e4, 1e9])
def test_the_square_of_t_is_f_and_no_noncentrality_is_the_central_law(df):
    x, delta = np.array([[0.3], [2], [15]]), np.array([0, 0.5, 4, 12])
    t, f = NoncentralT(df, delta), NoncentralF(1, df, delta**2)
    assert t.sf(x) + t.cdf(-x) == pytest.approx(f.sf(x * x), rel=1e-6, abs=0)
    assert t.density(x) + t.density(-x) == pytest.approx(2 * x * f.density(x * x), rel=1e-8, abs=0)
    assert NoncentralT(df, 1e-12).cdf(-x) == pytest.approx(StudentT(df).cdf(-x), rel=1e-8, abs=0)
