import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import ask, assert_says, keyed, numbers_in, right, shows
from tui_infer.core.decision import leave_one_out
from tui_infer.core.smoothing import density_score, kernel_density, local_weights, monotone_fit, reference_bandwidth
from tui_infer.course.kit import dataset

LESSON = "smoothing"
ERUPTIONS = dataset("faithful").numbers("eruptions")
TIME, JOLT = dataset("motorcycle").numbers("time"), dataset("motorcycle").numbers("acceleration")


def test_the_reference_rule_minimises_the_exact_error_in_the_limit():
    assert reference_bandwidth(1, 1) == pytest.approx(1.059224)
    n = 1e10

    def error(h):  # Marron and Wand (1992), times 2√π
        return 1 / (n * h) + (1 - 1 / n) / np.sqrt(1 + h * h) - 2 / np.sqrt(1 + h * h / 2) + 1

    grid = np.linspace(0.005, 0.02, 3000)
    assert grid[error(grid).argmin()] == pytest.approx(reference_bandwidth(1, n), rel=0.002)


def test_the_density_and_its_score():
    y, grid = ERUPTIONS[:20], np.linspace(-1, 8, 2000)
    density = stats.gaussian_kde(y, 0.3 / y.std(ddof=1))(grid)
    assert kernel_density(y, grid, 0.3) == pytest.approx(density)
    left_out = np.mean([stats.norm.pdf(y[i], np.delete(y, i), 0.3).mean() for i in range(20)])
    assert density_score(y, 0.3) == pytest.approx(np.trapezoid(density**2, grid) - 2 * left_out)


def test_old_faithful():
    sd, left = ERUPTIONS.std(ddof=1), np.linspace(1.5, 2.5, 100)
    assert_says(
        LESSON, "deviation of «1.14» minutes. The normal reference rule gives h = «0.39»", sd, 1.059224 * sd / 272**0.2
    )
    assert "least near h = 0.1." in shows(f"{LESSON}/geyser")  # R's bw.ucv gives 0.102
    assert 0.45 < kernel_density(ERUPTIONS, left, 0.39).max() / kernel_density(ERUPTIONS, left, 0.1).max() < 0.55
    assert np.ptp([density_score(ERUPTIONS, h) for h in (0.07, 0.1, 0.15)]) < 0.005


@pytest.mark.parametrize("degree", [0, 1])
def test_local_fits_and_their_short_cut_agree_with_refitting(degree):
    def fit(x, y, at):
        return np.polyfit(x - at, y, degree, w=np.sqrt(stats.norm.pdf(x, at, 2)))[-1]

    x, y = TIME[::4], JOLT[::4]
    smoother = local_weights(x, x, 2, line=bool(degree))
    assert smoother @ y == pytest.approx([fit(x, y, at) for at in x])
    errors = [y[i] - fit(np.delete(x, i), np.delete(y, i), at) for i, at in enumerate(x)]
    assert leave_one_out(y - smoother @ y, smoother.diagonal()) == pytest.approx(np.mean(np.square(errors)))


def test_the_crash():
    smoothers = {h: local_weights(TIME, TIME, h) for h in (0.5, 1.3, 1.5, 1.7, 5)}
    assert min(smoothers, key=lambda h: leave_one_out(JOLT - smoothers[h] @ JOLT, smoothers[h].diagonal())) == 1.5
    troughs = {h: (each @ JOLT).min() for h, each in smoothers.items()}
    assert_says(LESSON, "at «−110» g with h = 1.5, and at «−124» g", troughs[1.5], troughs[0.5])
    assert troughs[5] / troughs[1.5] < 2 / 3
    assert "at 21 ms" in shows(f"{LESSON}/jolt", h=1.5)
    mean, line = (local_weights(TIME, np.array([10.0]), 3, each)[0] @ JOLT for each in (False, True))
    assert mean < line - 3
    assert_says(LESSON, "Φ(−2.46) = «0.92»", stats.ncx2.cdf(1.96**2, 1, 0.25))
    assert_says(LESSON, "the chance is «0.48»", stats.ncx2.cdf(1.96**2, 1, 4))


def constrained(x, y):
    """The monotone fit, as a start and steps that are not negative. The responses are positive."""
    steps = 1.0 * (x[:, None] >= np.unique(x))
    return np.cumsum(optimize.nnls(steps, y)[0])


def test_the_monotone_fit():
    speed, distance = dataset("cars").numbers("speed"), dataset("cars").numbers("dist")
    assert monotone_fit(speed, distance)[1] == pytest.approx(constrained(speed, distance))


def test_the_derivations():
    assert keyed(f"{LESSON}/edge", rho=2, h=0.3, n=9) == pytest.approx(stats.expon.cdf(0.3, scale=0.5) / 0.6)
    x = np.arange(-3, 4)
    error = np.mean(2 * x + 0.5 * x**2) ** 2 + 4 / 7
    assert keyed(f"{LESSON}/moving-average", a=1, b=2, c=0.5, k=3, sigma=2) == pytest.approx(error)
    h = np.geomspace(0.01, 1, 5000)
    small, large = (np.min(h**4 + 1 / (n * h**3)) for n in (1e3, 1e4))
    assert keyed(f"{LESSON}/dimensions", p=3) == pytest.approx(np.log10(small / large), rel=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_the_numbers(seed):
    kernels = {"¾": lambda u: 0.75 * (1 - u * u), "|u|": lambda u: 1 - abs(u), "½": lambda u: 0.5}
    kernel = next(each for name, each in kernels.items() if name in ask(f"{LESSON}/other-kernel", seed).prompt)
    n, sd, *_ = numbers_in(f"{LESSON}/other-kernel", seed)
    kappa, roughness = (
        integrate.quad(each, -1, 1)[0] for each in (lambda u: u * u * kernel(u), lambda u: kernel(u) ** 2)
    )
    z = np.linspace(-8, 8, 400)
    bend = np.trapezoid(((z * z - 1) * stats.norm.pdf(z) / sd**3) ** 2, sd * z)
    best = optimize.minimize_scalar(lambda h: kappa**2 * bend * h**4 / 4 + roughness / (n * h), bounds=(0.1, 20))
    assert right(f"{LESSON}/other-kernel", f"{best.x:.4f}", seed)

    y, x = numbers_in(f"{LESSON}/by-hand", seed)[4:8], np.arange(4)
    mean, line = (np.polyfit(x, y, degree, w=np.sqrt(1 - x / 3))[-1] for degree in (0, 1))
    assert right(f"{LESSON}/by-hand", f"{mean:.4f}; {line:.4f}", seed)

    y = np.array(numbers_in(f"{LESSON}/pool", seed))
    assert right(f"{LESSON}/pool", f"{constrained(np.arange(6), y)[3]:.4f}", seed)
