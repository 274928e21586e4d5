import re

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import assert_says, keyed, numbers_in, right, shows
from tui_infer import calculate
from tui_infer.course.kit import dataset

LESSON = "missing-data"
COUNTS = np.array([125, 18, 20, 34])


def figures(text):
    return [float(each.replace("−", "-")) for each in re.findall(r"−?\d+\.\d+", text)]


def linkage(theta):
    return COUNTS @ np.log([2 + theta, 1 - theta, 1 - theta, theta])


def curvature(f, at, h=1e-4):
    return (2 * f(at) - f(at + h) - f(at - h)) / h**2


def test_the_sleepers():
    early, late = dataset("sleep_deprivation").numbers("reaction").reshape(18, 10)[:, [5, 9]].T
    stay = early <= 320
    line, stricter = (np.polyfit(early[early <= c], late[early <= c], 1) for c in (320, 300))
    assert_says(LESSON, "The «11» who stay average «319.5»", stay.sum(), late[stay].mean())
    parts = line[0], early.mean(), early[stay].mean(), np.polyval(line, early.mean())
    assert_says(LESSON, "«1.154» × («308.5» − «277.5») = «355.3»", *parts)
    assert_says(LESSON, "the mean was «350.9»", late.mean())
    assert_says(LESSON, "would have given «397»", np.polyval(stricter, early.mean()))


def test_the_linkage_steps_limit_and_rate():
    top = optimize.minimize_scalar(lambda t: -linkage(t), bracket=(0.5, 0.6, 0.9), tol=1e-10).x
    steps = [figures(shows(f"{LESSON}/climb", start=0.5, steps=k))[:4] for k in (1, 2, 3, 7)]
    assert steps[0][1:3] == pytest.approx([0.608247, 0.626821], abs=5e-5)
    assert_says(LESSON, "= «0.6082». From there we get «0.6243», then «0.6265»", *(step[1] for step in steps[:3]))
    assert_says(LESSON, "in the limit «0.6268»", top)
    x = 125 * top / (2 + top)
    observed, complete = curvature(linkage, top), curvature(lambda t: (x + 34) * np.log(t) + 38 * np.log(1 - t), top)
    assert (top, 1 - observed / complete) == pytest.approx((0.626821, 0.132779), abs=1e-6)
    assert_says(LESSON, "j_C = «435.3» and j = «377.5», and the fraction is «0.133»", complete, observed, steps[3][3])
    assert_says(LESSON, "1/√j = «0.051»", observed**-0.5)
    assert_says(LESSON, "1/√j_C = «0.048»", complete**-0.5)
    assert complete - observed == pytest.approx(stats.binom.var(125, top / (2 + top)) / top**2, 1e-5)  # Louis's formula
    assert figures(shows(f"{LESSON}/climb", steps=8, last=1))[3] > 0.5


def test_the_biases_of_the_three_mechanisms():
    coin, first, second = (figures(shows(f"{LESSON}/losses", by=by)) for by in ("coin", "Y1", "Y2"))
    half, variance = -stats.halfnorm.mean(), stats.halfnorm.var()
    slope = 0.7 * variance / (0.49 * variance + 0.51)  # of Y₂ on Y₁, among the pairs with Y₂ < 0
    expected = [0, 0, 0.7 * half, 0, half, half * (1 - 0.7 * slope)]
    assert [*coin[:2], *first[:2], *second[:2]] == pytest.approx(expected, abs=0.03)
    assert coin[-1] < coin[-2]
    assert first[-1] > first[-2]
    assert second[1] < figures(shows(f"{LESSON}/losses", rho=0.95))[1] < 0


def test_the_geyser():
    y = dataset("faithful").numbers("eruptions")
    p, means, sds = np.array([0.5, 0.5]), np.array([2.0, 4]), np.ones(2)
    for _ in range(60):
        joint = p * stats.norm.pdf(y[:, None], means, sds)
        w = joint / joint.sum(axis=1, keepdims=True)
        p, means = w.mean(axis=0), y @ w / w.sum(axis=0)
        sds = np.sqrt(np.average((y[:, None] - means) ** 2, axis=0, weights=w))
    assert_says(LESSON, "p = «0.35», with means «2.02» and «4.27»", p[0], *means)
    single = calculate("fit", y=y, family="normal").values["loglik"]
    assert_says(LESSON, "«145» below", np.log(joint.sum(axis=1)).sum() - single)


def test_the_step_maximises_the_expected_log_likelihood():
    s, m, n, c, t = 50, 4, 15, 9, 6

    def expected(theta):
        unseen = integrate.quad(lambda x: (np.log(theta) + x / theta) * np.exp((c - x) / t) / t, c, np.inf)[0]
        return (n - m) * np.log(theta) + s / theta + m * unseen

    best = optimize.minimize_scalar(expected, bounds=(1, 30), method="bounded").x
    assert keyed(f"{LESSON}/step", s=s, m=m, n=n, c=c, t=t) == pytest.approx(best, 1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_seeded_exercises(seed):
    young, old, a, yes, b, also = numbers_in(f"{LESSON}/survey", seed)
    n, weighted = young + old, yes * young / a + also * old / b  # each reply stands for those like it
    assert right(f"{LESSON}/survey", f"{weighted / n}; ({(yes + also) / n}, {1 - (a - yes + b - also) / n})", seed)

    first, second, third, naive = numbers_in(f"{LESSON}/rate", seed)
    limit = (first * third - second**2) / (first + third - 2 * second)  # Aitken's
    assert right(f"{LESSON}/rate", f"{limit}; {naive / np.sqrt(1 - (third - limit) / (second - limit))}", seed)

    _, *y, p, u, v, w = numbers_in(f"{LESSON}/mixture-step", seed)
    chances = 1 / (1 + (1 - p) / p / np.array([u, v, w]))
    assert right(f"{LESSON}/mixture-step", f"{chances.mean()}; {np.average(y, weights=chances)}", seed)
