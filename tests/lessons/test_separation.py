import numpy as np
import pytest
from scipy import optimize, special, stats

from support.lessons import assert_says, feedback, numbers_in, right, shows
from tui_infer.inputs.datasets import dataset

DATA = dataset("endometrial")
Z, Y = np.column_stack([np.ones(79), *map(DATA.numbers, ("NV", "PI", "EH"))]), DATA.numbers("HG")
CUT = stats.chi2.isf(0.05, 1)


def test_none_of_five_against_five_of_five():
    assert right("separation/two-groups", "inf; log(121)")
    assert "logarithm" in feedback("separation/two-groups", "inf; 121")
    z, y = np.column_stack([np.ones(10), np.repeat([0, 1], 5)]), np.repeat([0, 1], 5)
    assert right("separation/two-groups", f"inf; {optimize.minimize(deviance, [0, 0], (z, y, True)).x[1]}")
    assert right("separation/half", "logit((2y + 1)/(2n + 2))")


def test_which_are_separated():
    found = []
    cases = [("001011", 1), ("111110", 1), ("001100", 1), ("001100", 2), ("010100", 2)]
    for letter, (outcomes, degree) in zip("abcde", cases, strict=True):
        signed = np.vander(np.arange(1, 7), degree + 1) * [[2 * int(each) - 1] for each in outcomes]
        if optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(6), bounds=(-1, 1)).fun < -1e-9:
            found.append(letter)
    assert right("separation/which", " ".join(found))


@pytest.mark.parametrize("seed", range(4))
def test_the_seeded_exercises(seed):
    n, *chances = numbers_in("separation/chance", seed)[:3]
    mixed = stats.binom.pmf(np.arange(1, n)[:, None], n, chances).sum(axis=0)
    assert right("separation/chance", 1 - mixed.prod(), seed)
    n = numbers_in("separation/lower-limit", seed)[0]
    lower = optimize.brentq(lambda beta: 2 * stats.binom.logpmf(n, n, special.expit(beta)) + CUT, -5, 9)
    assert right("separation/lower-limit", f"({lower}, inf)", seed)
    t = numbers_in("separation/no-events", seed)[0]
    best = optimize.minimize_scalar(lambda b: -stats.poisson.logpmf(0, t * np.exp(b)) - b / 2, bounds=(-9, 0)).x
    assert right("separation/no-events", best, seed)


def deviance(beta, z, y, penalised):
    eta = z @ beta
    information = (z.T * special.expit(eta) * special.expit(-eta)) @ z
    return 2 * (np.logaddexp(0, eta) - y * eta).sum() - (np.linalg.slogdet(information)[1] if penalised else 0)


def profile(psi, penalised):
    return optimize.minimize(lambda rest: deviance(np.insert(rest, 1, psi), Z, Y, penalised), [4, 0, -3]).fun


def test_the_table_and_what_r_prints():
    counts = [np.sum((Z[:, 1] == nv) & (grade == Y)) for nv in (1, 0) for grade in (1, 0)]
    assert_says("separation", "present | «13» | «0» | | NV absent | «17» | «49»", *counts)
    # R's glm(HG ~ NV + PI + EH, binomial), by default and with epsilon = 1e-12
    assert_says("separation", "of «18.2», with a standard error of «1716» and p = «0.99»", 18.18556, 1715.751, 0.99154)
    assert_says("separation", "becomes «27.2»", 27.18555)


def test_the_profile():
    top = profile(40, False)
    lower, w = optimize.brentq(lambda psi: profile(psi, False) - top - CUT, 0, 3, xtol=1e-5), profile(0, False) - top
    assert_says("separation", "from «1.28» to ∞", lower)
    assert_says(
        "separation", "at least «3.6». At ψ = 0, W_L = «9.36» and p = «0.002»", np.exp(lower), w, stats.chi2.sf(w, 1)
    )
    assert "1.28 to ∞" in shows("separation/profile")


def test_firths_fit():
    fit = optimize.minimize(deviance, [4, 2, 0, -3], (Z, Y, True))
    limits = [optimize.brentq(lambda psi: profile(psi, True) - fit.fun - CUT, 3, end, xtol=1e-4) for end in (0, 9)]
    assert_says("separation", "estimate is «2.93», an odds ratio of «19»", fit.x[1], np.exp(fit.x[1]))
    assert_says("separation", "interval of «0.61» to «7.85»", *limits)
    assert "0.61 to 7.85" in shows("separation/profile", method="firth")


def test_the_slope_escapes_at_the_tie():
    assert "infinite" in shows("separation/escape", last=6)
    ratios = [float(shows("separation/escape", last=z).split("slope/se, is ")[1][:4].strip(". ")) for z in (8, 7, 6.01)]
    assert ratios[0] > ratios[1] > ratios[2] > 0
