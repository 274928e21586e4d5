import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import ask, assert_says, keyed, numbers_in, right, shows
from tui_infer.core.distributions import Beta, ChiSquared
from tui_infer.core.significance import unbiased_cut_offs
from tui_infer.course.kit import dataset
from tui_infer.expressions import parse

LESSON = "similar-tests"


def flat_cut_offs(law):
    """For a pivot with an unknown scale: the pair that holds 95%, with the same c f(c) at each end."""

    def pair(tail):
        return np.array([law.ppf(tail), law.isf(0.05 - tail)])

    return pair(optimize.brentq(lambda tail: np.diff(pair(tail) * law.pdf(pair(tail)))[0], 0.01, 0.049))


def test_a_variance_on_nine_degrees_of_freedom():
    unbiased, equal = unbiased_cut_offs(ChiSquared(9), ChiSquared(11), 0.05), ChiSquared(9).quantile([0.025, 0.975])
    assert unbiased == pytest.approx((2.953215, 20.30495), rel=3e-7)
    assert equal == pytest.approx((2.700389, 19.02277), rel=3e-7)
    assert_says(LESSON, "c₁ = «2.70» and c₂ = «19.02»", *equal)
    assert_says(LESSON, "up, to «2.95» and «20.30»", *unbiased)


@pytest.mark.parametrize("df", [2, 9])
def test_the_dip(df):
    low, high = stats.chi2.interval(0.95, df)
    dip = optimize.minimize_scalar(lambda r: stats.chi2.cdf(low / r, df) + stats.chi2.sf(high / r, df), bounds=(0.1, 2))
    assert f"falls to {dip.fun:.2%}, at r = {dip.x:.2f}" in shows(f"{LESSON}/two-curves", df=df)


def test_michelson():
    variances = dataset("michelson").numbers("speed").reshape(5, 20).var(axis=1, ddof=1)
    first, rest = variances[0], variances[1:].mean()
    assert_says(LESSON, "of «105» km/s. Pooled over the other four, it is «64»", np.sqrt(first), np.sqrt(rest))
    assert_says(LESSON, "F = s₁²/s₂² = «2.66»", first / rest)
    shares, law = np.array(unbiased_cut_offs(Beta(9.5, 38), Beta(10.5, 38), 0.05)), stats.f(19, 76)
    assert 4 * shares / (1 - shares) == pytest.approx(flat_cut_offs(law))
    phrase = "from «0.459» to «1.96», where equal tails give «0.446» to «1.91»"
    assert_says(LESSON, phrase, *flat_cut_offs(law), *law.interval(0.95))


def test_fisher_s_test():
    law = stats.hypergeom(8, 4, 4)
    assert_says(LESSON, "(3.5 − 1)/16 = «0.156»", (0.05 - law.pmf(4)) / law.pmf(3))
    a, c = np.ogrid[:11, :11]
    rejected = stats.hypergeom.sf(a - 1, 20, a + c, 10) <= 0.05
    counts = stats.binom.pmf(a, 10, np.linspace(0.01, 0.99, 99))
    assert f"at most {np.einsum('ap,ac,cp->p', counts, rejected, counts).max():.1%}" in shows(f"{LESSON}/two-sizes")


def test_t_is_a_function_of_w():
    y = dataset("sleep").numbers("gain")
    w = y.sum() / np.sqrt(10 * y @ y)
    assert w * 3 / np.sqrt(1 - w * w) == pytest.approx(stats.ttest_1samp(y, 0).statistic)


def test_the_derivations():
    def power(theta, a=0.1, b=0.8):
        return stats.beta.cdf(a, theta, 1) + stats.beta.sf(b, theta, 1)

    name = f"{LESSON}/flat"
    assert keyed(name, "power", a=0.1, b=0.8, theta=2.5) == pytest.approx(power(2.5))
    assert keyed(name, "slope", a=0.1, b=0.8) == pytest.approx((power(1 + 1e-5) - power(1 - 1e-5)) / 2e-5)
    assert_says(name, "a = «0.0085» and b = «0.9585»", *np.exp(-flat_cut_offs(stats.expon))[::-1])

    name, cut = f"{LESSON}/two-waits", stats.f.isf(0.1, 2, 2)
    assert keyed(name, "c", alpha=0.1) == pytest.approx(cut / (1 + cut))
    beyond = integrate.quad(lambda y: np.exp(-y) * np.exp(-cut * y / 3), 0, np.inf)[0]
    assert keyed(name, "power", alpha=0.1, r=3) == pytest.approx(beyond)

    total = parse(ask(f"{LESSON}/coin-proof").true_steps[2].formula.answer, ["mu", "v"])
    counts = stats.poisson.pmf(range(4), 1.5)
    assert total.evaluate({"mu": 1.5, "v": 3}) == pytest.approx(counts @ counts[::-1])


@pytest.mark.parametrize("seed", range(8))
def test_the_seeded_answers(seed):
    first, second, years, _ = numbers_in(f"{LESSON}/top-up", seed)
    law = stats.binom(int(first + second), 1 / (1 + years))
    chance = (0.05 - law.sf(first)) / law.pmf(first)
    assert first > 1
    assert 0 < chance < 1
    assert right(f"{LESSON}/top-up", chance, seed)

    n, total, *_ = numbers_in(f"{LESSON}/interval", seed)
    high, low = total / flat_cut_offs(stats.gamma(n))
    assert right(f"{LESSON}/interval", f"({low:.5g}, {high:.5g})", seed)
