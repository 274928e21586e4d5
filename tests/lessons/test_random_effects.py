import math

import numpy as np
import pytest
from scipy import integrate, linalg, optimize, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer import calculate
from tui_infer.course.kit import dataset

LESSON = "random-effects"
DYE = dataset("dyestuff").numbers("yield").reshape(6, 5)
SLEEP = dataset("sleep_deprivation").numbers("reaction").reshape(18, 10)


def sleepers(terms, **fields):
    return calculate("mixed", data="sleep_deprivation", formula=f"reaction ~ {terms}", **fields)


def sds(report):
    return [row["sd"] for row in report.tables["variances"].values()]


def test_the_dye():
    reml, ml = (calculate("mixed", data="dyestuff", formula="yield ~ (1 | batch)", method=m) for m in ("reml", "ml"))
    assert (sds(reml)[0], sds(ml)[0]) == pytest.approx((42.0006, 37.2603), abs=1e-4)
    means, within = DYE.mean(axis=1), DYE.var(axis=1, ddof=1).mean()
    between, shrunk = 5 * means.var(ddof=1), DYE.mean() + reml.tables["effects"]["E"]["Intercept"]
    assert_says(LESSON, "average «1527.5» grams", DYE.mean())
    assert_says(LESSON, "error of «11.5». The six batch means give «19.4»", stats.sem(DYE.ravel()), stats.sem(means))
    assert_says(LESSON, "M_W = «2451» and M_B = «11,272»", within, between)
    assert_says(LESSON, "τ̂ = «37.3», and not «42.0»", sds(ml)[0], sds(reml)[0])
    assert_says(LESSON, "σ̃ = «49.5»", sds(reml)[1])
    assert_says(
        LESSON, "B = «0.22», and batch E is predicted at «1584» and not «1600»", within / between, shrunk, means[4]
    )


def test_the_sleepers():
    fit, slopes = sleepers("days + (days | subject)"), np.polyfit(range(10), SLEEP.T, 1)[0]
    (level, slope, sigma), days = sds(fit), fit.tables["coefficients"]["days"]
    assert_says(LESSON, "are «24.7» ms and «5.92» ms a day", level, slope)
    assert_says(LESSON, "«0.07», and σ̃ = «25.6»", fit.tables["correlations"]["Intercept, days"]["estimate"], sigma)
    assert_says(LESSON, "= «82.5». So β̂ = «10.5»", 10 * np.var(range(10)), slopes.mean())
    assert_says(LESSON, "= «35.1» + «7.9»", slope**2, sigma**2 / 82.5)
    assert_says(LESSON, "√(«43.0»/18) = «1.55»", slopes.var(ddof=1), days["se"])
    assert_says(LESSON, "slope d = «17»", days["df"])
    assert_says(LESSON, "reports «0.80»", sleepers("days + (1 | subject)").tables["coefficients"]["days"]["se"])
    assert_says(LESSON, "sandwich standard error of «1.50»", slopes.std() / math.sqrt(18))

    def rise(term, method):
        larger, smaller = (sleepers(f"{x} + (days | subject)", method=method).values["loglik"] for x in (term, 1))
        return 2 * (larger - smaller)

    assert_says(LESSON, "«26.2» if time is in days, and «11.7»", rise("days", "reml"), rise("I(1440*days)", "reml"))
    assert_says(LESSON, "gives «23.5» in any units", rise("I(1440*days)", "ml"))


def test_the_restricted_likelihood_is_that_of_the_contrasts():
    random = np.random.default_rng(1)
    z, root, y = random.normal(size=(7, 2)), random.normal(size=(7, 9)), random.normal(size=7)
    v, k = root @ root.T, linalg.null_space(z.T)
    w = np.linalg.inv(v)
    r = y - z @ np.linalg.solve(z.T @ w @ z, z.T @ w @ y)
    stated = math.log(linalg.det(v) * linalg.det(z.T @ w @ z) / linalg.det(z.T @ z)) + r @ w @ r
    density = stats.multivariate_normal(cov=k.T @ v @ k).logpdf(k.T @ y)
    assert stated + 5 * math.log(2 * math.pi) == pytest.approx(-2 * density)


@pytest.mark.parametrize("seen", range(3, 10))
def test_the_shrunk_lines_beat_the_separate_and_from_five_days_the_pooled(seen):
    figures = shows(f"{LESSON}/lines", seen=seen).partition("(ms):")[2].partition(".")[0]
    shrunk, separate, pooled = (float(part.split()[1]) for part in figures.split(","))
    own = np.polyval(np.polyfit(range(seen), SLEEP[:, :seen].T, 1), np.arange(seen, 10)[:, None]).T
    assert separate == round(math.sqrt(np.mean((own - SLEEP[:, seen:]) ** 2)))
    assert shrunk < separate
    assert (shrunk < pooled) == (seen >= 5)


@pytest.mark.parametrize("seed", range(4))
def test_the_seeded_exercises(seed):
    k, r, between, within = numbers_in(f"{LESSON}/intraclass", seed)[:4]

    def chance(rho, p):
        return stats.f.sf(between / within / (1 + r * rho / (1 - rho)), k - 1, k * (r - 1)) - p

    lower, upper = (optimize.brentq(chance, 0, 0.999, args=(p,)) for p in (0.025, 0.975))
    assert right(f"{LESSON}/intraclass", f"{(between - within) / r}; ({lower:.3f}, {upper:.3f})", seed)

    figures = numbers_in(f"{LESSON}/unequal", seed)
    sizes, means, (tau2, sigma2) = np.array(figures[:3], int), figures[3:6], figures[6:]
    g, y = np.repeat(range(3), sizes), np.repeat(means, sizes)
    w = np.linalg.inv(tau2 * (g[:, None] == g) + sigma2 * np.eye(len(g)))
    mu = (w @ y).sum() / w.sum()
    assert right(f"{LESSON}/unequal", f"{mu}; {mu + tau2 * (w @ (y - mu))[0]}", seed)


def test_comparing_fixed_effects_by_reml_is_named():
    small, large, without, with_it = numbers_in(f"{LESSON}/compare")[:4]
    change = (
        sleepers("I(1000*days) + (1 | subject)").values["loglik"] - sleepers("days + (1 | subject)").values["loglik"]
    )
    assert right(f"{LESSON}/compare", f"{2 * (large - small)}; {change}")
    assert "fixed effects by REML" in feedback(f"{LESSON}/compare", f"{2 * (with_it - without)}; {change}")


def test_the_derivations():
    def least(f):
        return optimize.minimize_scalar(f, bounds=(0.01, 50), method="bounded").x

    best = least(lambda r: (1.5**2 + 9 / r) / (600 / (20 + 2 * r)))
    assert keyed(f"{LESSON}/budget", sigma=3, tau=1.5, c=20, d=2, M=600) == pytest.approx(best, 1e-4)

    def restricted(tau2):
        w, y = 1 / (tau2 + np.array([0.5, 2])), np.array([0, 4])
        return -np.log(w).sum() + w @ (y - w @ y / w.sum()) ** 2 + np.log(w.sum())

    assert keyed(f"{LESSON}/two-laboratories", d=4, a=0.5, b=2) == pytest.approx(least(restricted), 1e-4)
    share = integrate.fixed_quad(lambda a: stats.norm.cdf(0.8 + a) * stats.norm.pdf(a, scale=2), -14, 14, n=80)[0]
    assert keyed(f"{LESSON}/probit", beta=0.8, tau=2, alpha=0) == pytest.approx(stats.norm.ppf(share))


def test_the_proofs_mean_squared_error():
    k, v, tau2 = 4, 2.0, 3.0
    b = v / (v + tau2)
    weights = (1 - b) * np.eye(k)[0] + b / k
    error = v * weights @ weights + tau2 * np.sum((weights - np.eye(k)[0]) ** 2)
    assert ask(f"{LESSON}/prediction-proof").steps[4].formula.answer == "(1 - B) v + B v/k"
    assert error == pytest.approx((1 - b) * v + b * v / k)
