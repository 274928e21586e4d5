import re
from math import log, pi, sqrt

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from support.lessons import ask, assert_says, keyed, numbers_in, shows
from tui_infer.core.glm import BINOMIAL, fit_glm, linear_model
from tui_infer.core.inference import Hypothesis, likelihood_set, rstar_limits
from tui_infer.core.likelihood import family, maximise
from tui_infer.course.kit import dataset

LESSON = "modified-root"


def star(r, q):
    return r + log(q / r) / r


def figures(text):
    return [float(each.replace("−", "-")) for each in re.findall(r"−?\d+\.\d+", text)]


def test_the_gamma_shape():
    fit = maximise(family("gamma"), [1, 2, 3, 5, 9])
    [plain], modified = likelihood_set(fit, "shape"), rstar_limits(fit, fit.interest("shape"), 0.95)
    assert (*plain, *modified) == pytest.approx((0.521816, 5.401022, 0.321104, 4.428181), abs=1e-6)
    shape, se, z = float(fit.estimate["shape"]), float(fit.se["shape"]), stats.norm.ppf(0.975)
    assert_says(LESSON, "α̂ = «2.026», with standard error «1.191»", shape, se)
    table = "«−0.31» | «4.36» | | r | «0.52» | «5.40» | | r* | «0.32» | «4.43»"
    assert_says(LESSON, table, shape - z * se, shape + z * se, *plain, *modified)
    parts = log((shape - plain[0]) / se / z) / z, log(plain[0] / shape) / 2 / z
    assert_says(LESSON, "is «−0.22» and the nuisance adjustment «−0.35»", *parts)
    assert Hypothesis(fit, {"shape": plain[0]}).rstar == pytest.approx(z + sum(parts))


def test_five_waits():
    r, q = sqrt(2 * (10 - 5 * log(3))), sqrt(45) * 2 / 3
    assert -Hypothesis(maximise(family("exponential"), [1, 2, 3, 4, 5]), {"rate": 1}).rstar == pytest.approx(star(r, q))
    assert_says(LESSON, "q = «4.472», r = «3.002» and r* = «3.135»", q, r, star(r, q))
    table = "«0.068» | | r | «0.00134» | | r* | «0.000859» | | The exact gamma law | «0.000857»"
    assert_says(LESSON, table, *stats.norm.sf([2 * sqrt(5) / 3, r, star(r, q)]), stats.gamma.sf(15, 5))


def test_bartletts_factor():
    def size(cut):
        ends = [optimize.brentq(lambda m: 4 * (m - 1 - log(m)) - cut, *side) for side in ((1e-6, 1), (1, 20))]
        return 100 * (1 - np.diff(stats.gamma.cdf(ends, 2, scale=0.5))[0])

    assert_says(LESSON, "size «5.9»%. After the correction it has «5.0»%", size(3.84), size(3.84 * 13 / 12))
    n, p = 4000, 3
    mean = n * (special.digamma((n - p + 1) / 2) - special.digamma((n - p) / 2))
    assert keyed(f"{LESSON}/bartlett", p=p) == pytest.approx(n * (mean - 1), abs=0.01)


def test_urea():
    data = dataset("urine")
    x = np.column_stack([np.ones(77), *map(data.numbers, ["gravity", "ph", "osmolarity", "conductivity", "calcium"])])
    y = data.numbers("crystals")
    full, held = (fit_glm(linear_model(each, y, BINOMIAL)) for each in (np.c_[x, data.numbers("urea")], x))
    top, bottom = (np.linalg.det((x.T * fit.fitted * (1 - fit.fitted)) @ x) for fit in (full, held))
    w, r, c = full.estimate[-1] / full.se[-1], -sqrt(held.deviance - full.deviance), sqrt(top / bottom)
    assert_says(LESSON, "Of «77» specimens of urine, «33» held", y.size, y.sum())
    assert_says(LESSON, "w = «−1.986», r = «−2.133» and C = «0.689»", w, r, c)
    assert_says(LESSON, "+ «0.033» + «0.175» = «−1.925»", log(w / r) / r, log(c) / r, star(r, w * c))
    assert_says(LESSON, "«0.047» | | Likelihood ratio | «0.033»", *2 * stats.norm.cdf([w, r]))
    assert_says(LESSON, "p-value is «0.054»", 2 * stats.norm.cdf(star(r, w * c)))


def test_the_crystals():
    def shifts(**fields):
        limits = np.reshape(figures(shows(f"{LESSON}/crystals", **fields))[:4], (2, 2))
        return limits[1] - limits[0]

    assert (shifts() < 2 * shifts(others=False)).all()
    assert (shifts(others=False) < 0).all()
    _, plain, _, modified = figures(shows(f"{LESSON}/crystals", term="urea"))[:4]
    assert plain < 0 < modified


def test_each_tail_with_three_observations():
    _, wald_high, low, high, *modified = figures(shows(f"{LESSON}/tails"))[:6]
    assert wald_high == 0
    assert low < 1
    assert high == pytest.approx(15, abs=1.2)
    assert modified == pytest.approx([2.5, 2.5], abs=1)


def test_the_derivations():
    n, m, mu = 6, 2.2, 1.2
    root = star((m - mu) * sqrt(n / m) / mu, keyed(f"{LESSON}/canonical-q", n=n, m=m, mu=mu))
    assert stats.norm.sf(root) == pytest.approx(stats.invgauss(mu / n, scale=n).sf(m), rel=0.02)
    n, p, u = 60, 3, 1.4
    q = (u - 1) * sqrt(n / 2) * keyed(f"{LESSON}/nuisance-factor", u=u, v=1, p=p)
    assert stats.norm.sf(star(sqrt(n * (u - 1 - log(u))), q)) == pytest.approx(stats.chi2.sf(n * u, n - p), rel=0.02)

    def by_variance(mu):
        """With σ² as λ the Jacobian is 1."""
        v = 1.5**2 + (0.4 - mu) ** 2
        return -7 / 2 * log(v) - log(7 / (2 * v**2)) / 2

    key = [keyed(f"{LESSON}/modified-profile", mu=mu, m=0.4, s=1.5, n=7) for mu in (0, 2)]
    assert key[1] - key[0] == pytest.approx(by_variance(2) - by_variance(0))


def test_the_density_of_the_root_in_a_location_model():
    """For the logistic law, m = ¼, j = ½ and U = tanh(x/2) = √{1 − exp(−r²/2)}."""
    c = sqrt(2 * pi / 0.5) / 4
    area = integrate.quad(lambda r: c * stats.norm.pdf(r) * r * sqrt(0.5 / -np.expm1(-r * r / 2)), 0, 12)[0]
    assert area == pytest.approx(0.5)


@pytest.mark.parametrize("seed", range(4))
def test_the_numbers(seed):
    y, *_, theta = numbers_in(f"{LESSON}/cauchy", seed)
    loglik, blanks = stats.cauchy(y).logpdf, ask(f"{LESSON}/cauchy", seed).blanks
    r, q = sqrt(2 * (loglik(y) - loglik(theta))), (loglik(theta + 1e-5) - loglik(theta - 1e-5)) / 2e-5 / sqrt(2)
    assert [each.answer for each in blanks.values()] == pytest.approx([r, q, stats.norm.sf(star(r, q))])
    estimate, se, _, rise, top, bottom, _ = numbers_in(f"{LESSON}/two-fits", seed)
    assert ask(f"{LESSON}/two-fits", seed).answer == pytest.approx(star(sqrt(rise), estimate / se * sqrt(top / bottom)))
